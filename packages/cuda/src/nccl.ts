import {
  type ByteRange,
  bytesOf,
  type Message,
  type SumType,
  type Transport,
  type TransportLibrary,
} from "@lanewise/core";
import type { SharedLibrary } from "@lanewise/native";
import type { Context } from "./context.ts";
import { type Handle, UUID_FUNCTION } from "./driver-api.ts";
import { LibraryApi } from "./libraries.ts";
import { NCCL, NCCL_LIBRARY, type NcclFunction } from "./nccl-library.ts";

const TYPES = { int32: NCCL.ncclInt32, int64: NCCL.ncclInt64, float32: NCCL.ncclFloat32, float64: NCCL.ncclFloat64 };

const startOf = ({ memory, byteOffset }: ByteRange<number>): number => memory + byteOffset;

/** One rank's calls, on its GPU's stream. */
class Communicator implements Transport<number> {
  private readonly api: LibraryApi<NcclFunction>;
  private readonly context: Context;
  private readonly handle: Handle;
  private readonly rank: number;

  constructor(api: LibraryApi<NcclFunction>, context: Context, handle: Handle, rank: number) {
    this.api = api;
    this.context = context;
    this.handle = handle;
    this.rank = rank;
  }

  allSum(type: SumType, from: ByteRange<number>, to: ByteRange<number>): void {
    this.queue("ncclAllReduce", startOf(from), startOf(to), to.bytes / bytesOf(type), TYPES[type], NCCL.ncclSum);
  }

  scatterSum(type: SumType, from: ByteRange<number>, to: ByteRange<number>): void {
    this.queue("ncclReduceScatter", startOf(from), startOf(to), to.bytes / bytesOf(type), TYPES[type], NCCL.ncclSum);
  }

  broadcast(range: ByteRange<number>, root: number): void {
    this.queue("ncclBroadcast", startOf(range), startOf(range), range.bytes, NCCL.ncclUint8, root);
  }

  allGather(memory: number, bytesOfRanks: readonly number[]): void {
    const [block] = bytesOfRanks;
    if (bytesOfRanks.every((bytes) => bytes === block)) {
      if (block > 0) this.queue("ncclAllGather", memory + this.rank * block, memory, block, NCCL.ncclUint8);
      return;
    }
    // NCCL gathers only blocks of one size.
    this.together(() => {
      let byteOffset = 0;
      for (const [root, bytes] of bytesOfRanks.entries()) {
        if (bytes > 0) this.broadcast({ memory, byteOffset, bytes }, root);
        byteOffset += bytes;
      }
    });
  }

  exchange(sends: readonly Message<number>[], receives: readonly Message<number>[]): void {
    if (sends.length + receives.length === 0) return;
    this.together(() => {
      for (const each of sends) this.queue("ncclSend", startOf(each), each.bytes, NCCL.ncclUint8, each.peer);
      for (const each of receives) this.queue("ncclRecv", startOf(each), each.bytes, NCCL.ncclUint8, each.peer);
    });
  }

  private queue(name: NcclFunction, ...args: number[]): void {
    this.context.loss.check();
    this.api.call(name, ...args, this.handle, this.context.stream);
  }

  private together(calls: () => void): void {
    this.api.call("ncclGroupStart");
    try {
      calls();
    } catch (error) {
      // An open group would swallow the thread's later calls.
      this.api.raw.ncclGroupEnd();
      throw error;
    }
    this.api.call("ncclGroupEnd");
  }
}

/** NCCL on one GPU. */
export class Nccl implements TransportLibrary<number> {
  readonly deviceId: string;
  private readonly api: LibraryApi<NcclFunction>;
  private readonly context: Context;
  private readonly communicators: Handle[] = [];

  constructor(file: SharedLibrary, context: Context) {
    this.api = new LibraryApi(NCCL_LIBRARY, file, context);
    this.context = context;
    const uuid = Buffer.alloc(16);
    context.call(UUID_FUNCTION, uuid, context.device);
    this.deviceId = uuid.toString("hex");
  }

  invite(): Uint8Array {
    const id = new Uint8Array(NCCL.NCCL_UNIQUE_ID_BYTES);
    this.api.call("ncclGetUniqueId", id);
    return id;
  }

  join(invitation: Uint8Array, rank: number, size: number): Transport<number> {
    const { api, context } = this;
    const handle = api.create("ncclCommInitRank", "ncclCommDestroy", size, invitation, rank);
    this.communicators.push(handle);
    return new Communicator(api, context, handle, rank);
  }

  /** `ncclCommDestroy` may wait for this machine's other ranks to call it, and for work that a lost GPU will never do. */
  release(): void {
    const { api, context } = this;
    for (const handle of this.communicators.splice(0))
      context.release(api, "ncclCommDestroy", handle, context.loss.isDeclared ? "ncclCommAbort" : undefined);
  }
}
