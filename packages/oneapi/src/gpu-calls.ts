import { DeviceLoss } from "@lanewise/core";
import { Will } from "@lanewise/native";
import { type Call, type Handle, LevelZero, nameOfResult, ZE } from "./level-zero.ts";

const LOSSES: readonly number[] = [ZE.ZE_RESULT_ERROR_DEVICE_LOST, ZE.ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET];

/** The call that releases a handle, and the arguments that come before the handle in it. */
type Release = readonly [call: Call, ...args: Handle[]];

/** Level Zero for one GPU. It knows whether the GPU is lost, and how to release all that was made on it. */
export class GpuCalls extends LevelZero {
  readonly loss = new DeviceLoss();
  readonly will = new Will();
  private readonly device: Handle;
  private readonly owned = new Map<Handle, () => void>();
  private readonly waits: Call[] = [];

  constructor(api: LevelZero, device: Handle) {
    super(api.library);
    this.device = device;
  }

  /** Makes a call whose last parameter gives a handle. */
  make(call: Call, args: readonly unknown[], release: Release): Handle {
    const { handle, status } = this.attempt((out) => this.raw[call](...args, out), release);
    this.check(call, status);
    return handle as Handle;
  }

  /** Owns the handle that `call` writes to `out`, if it writes one. */
  attempt(call: (out: bigint) => number, [release, ...args]: Release): { handle: Handle | undefined; status: number } {
    let status: number = ZE.ZE_RESULT_SUCCESS;
    const made = this.will.create([this.library.addressOf(release), ...args], (out) => {
      status = call(out);
      // A build's log comes with a failure too.
      return status === ZE.ZE_RESULT_SUCCESS || release === "zeModuleBuildLogDestroy";
    });
    if (made) this.owned.set(made, () => this.raw[release](...args, made));
    else this.will.revoke(made);
    return { handle: made || undefined, status };
  }

  /** Nothing could be done about a failure, and the next call finds a loss. */
  release(handle: Handle): void {
    const release = this.owned.get(handle);
    this.owned.delete(handle);
    this.will.revoke(handle);
    release?.();
  }

  /** The last made goes first. */
  releaseAll(): void {
    this.revokeWaits();
    for (const handle of [...this.owned.keys()].reverse()) this.release(handle);
  }

  /** A step of waiting for the queue when a worker is terminated. */
  waitAtEnd(call: Call, ...args: bigint[]): void {
    this.waits.push(call);
    this.will.first(call, this.library.addressOf(call), ...args);
  }

  /** Gives up a device that cannot be waited for. If it still runs, its work may use anything, so nothing is released. */
  abandon(cause: string): Error {
    if (!this.loss.isDeclared) {
      this.will.revokeAll();
      this.owned.clear();
    }
    return this.loss.declare(cause);
  }

  /** Asks the device itself, and throws if it is lost. */
  checkDevice(): void {
    this.declareIfLost("zeDeviceGetStatus", this.raw.zeDeviceGetStatus(this.device));
    this.loss.check();
  }

  override check(name: string, status: number): void {
    if (status === ZE.ZE_RESULT_SUCCESS) return;
    this.declareIfLost(name, status);
    // Intel's driver says "out of memory" of any submission that fails, as one does after a hang.
    this.checkDevice();
    super.check(name, status);
  }

  private declareIfLost(name: string, status: number): void {
    if (!LOSSES.includes(status)) return;
    this.revokeWaits();
    throw this.loss.declare(`${name} gave ${nameOfResult(status)}`);
  }

  private revokeWaits(): void {
    for (const call of this.waits) this.will.revoke(call);
  }
}
