import type { ByteRange, Peer } from "@lanewise/core";
import { Will } from "@lanewise/native";
import type { Context } from "./context.ts";
import { CU, type Handle } from "./driver-api.ts";

/** Without direct access the driver still copies, through the host's memory. Another thread may have enabled it. */
const HARMLESS: readonly number[] = [
  CU.CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED,
  CU.CUDA_ERROR_PEER_ACCESS_UNSUPPORTED,
  CU.CUDA_ERROR_TOO_MANY_PEERS,
];

function enableAccess(context: Context, other: Context): void {
  if (!context.get<number>("cuDeviceCanAccessPeer", context.device, other.device)) return;
  const status = context.api.raw.cuCtxEnablePeerAccess(other.handle, 0);
  if (!HARMLESS.includes(status)) context.check("cuCtxEnablePeerAccess", status);
}

/** It is later than the contexts' own wills, so a terminated worker waits for both streams before it frees for either. */
function willToDrain(contexts: readonly Context[]): Will {
  const will = new Will();
  for (const { api, handle, stream } of contexts) {
    will.first(`current ${handle}`, api.file.addressOf("cuCtxSetCurrent"), handle);
    will.first(`drain ${handle}`, api.file.addressOf("cuStreamSynchronize"), stream);
  }
  return will;
}

/** One GPU's side of the copies between GPUs. A copy runs on its target's stream. */
export class CudaPeer implements Peer<number> {
  private readonly context: Context;
  private readonly partners = new Map<CudaPeer, Will>();
  /** The GPUs whose work has gone into copies that are not yet known to have arrived whole. */
  private readonly unconfirmed = new Set<CudaPeer>();
  /** One will do, since a wait is for what the event had captured when the wait was queued. */
  private event: Handle = null;

  constructor(context: Context) {
    this.context = context;
  }

  copyFrom(source: Peer<unknown>, from: ByteRange<unknown>, to: number): boolean {
    if (!(source instanceof CudaPeer)) return false;
    const { context } = this;
    const address = (from.memory as number) + from.byteOffset;
    if (source === this) {
      context.call("cuMemcpyDtoDAsync_v2", to, address, from.bytes, context.stream);
      return true;
    }
    this.meet(source);
    this.follow(source);
    context.call("cuMemcpyPeerAsync", to, context.handle, address, source.context.handle, from.bytes, context.stream);
    try {
      // The source's pool may hand its block out again at once.
      source.follow(this);
    } catch (error) {
      context.drain();
      throw error;
    }
    for (const each of [source, ...source.unconfirmed]) if (each !== this) this.unconfirmed.add(each);
    return true;
  }

  /**
   * Comes after each wait for results. CUDA does not say that a copy from a GPU that has failed fails too, and nobody can
   * say what has been computed from it, so the target is lost with its source.
   */
  confirmArrivals(): void {
    if (this.unconfirmed.size === 0) return;
    const haveArrived = this.context.observe("cuEventQuery", this.event);
    try {
      for (const source of this.unconfirmed) source.context.detectLoss();
    } catch (error) {
      this.context.drain();
      throw this.context.loss.declare(
        `it was copying from a GPU that failed. ${(error as Error).message.split(". ")[0]}`,
      );
    }
    if (haveArrived) this.unconfirmed.clear();
  }

  /** Leaves no other stream waiting on this GPU, whose context is about to go. */
  part(): void {
    for (const [partner, will] of this.partners) {
      partner.context.drain();
      will.revokeAll();
      partner.partners.delete(this);
    }
    this.partners.clear();
  }

  release(): void {
    if (this.event !== null) this.context.release(this.context.api, "cuEventDestroy_v2", this.event);
  }

  private meet(other: CudaPeer): void {
    if (this.partners.has(other)) return;
    enableAccess(this.context, other.context);
    enableAccess(other.context, this.context);
    const will = willToDrain([this.context, other.context]);
    this.partners.set(other, will);
    other.partners.set(this, will);
  }

  /** Makes this stream wait for all that the other has queued so far. */
  private follow(other: CudaPeer): void {
    other.event ??= other.context.create("cuEventCreate", "cuEventDestroy_v2", CU.CU_EVENT_DISABLE_TIMING);
    other.context.call("cuEventRecord", other.event, other.context.stream);
    this.context.call("cuStreamWaitEvent", this.context.stream, other.event, 0);
  }
}
