/** Some bytes of a device's memory. */
export interface ByteRange<Memory> {
  readonly memory: Memory;
  readonly byteOffset: number;
  readonly bytes: number;
}

/** Bytes for another rank, or from one. */
export interface Message<Memory> extends ByteRange<Memory> {
  readonly peer: number;
}

export type SumType = "int32" | "int64" | "float32" | "float64";

/**
 * A library that moves one kind of memory between the ranks of a job. Each call is in order with the device's other work.
 * The ranks have agreed on it beforehand, so their sizes match. No range is empty, unless it is said that it may be.
 */
export interface Transport<Memory> {
  /** Gives every rank the sums of their elements. `from` may be `to`. */
  allSum(type: SumType, from: ByteRange<Memory>, to: ByteRange<Memory>): void;
  /** `from` has a block for each rank, of the size of `to`, which gets the sums of this rank's. */
  scatterSum(type: SumType, from: ByteRange<Memory>, to: ByteRange<Memory>): void;
  broadcast(range: ByteRange<Memory>, root: number): void;
  /** `memory` has a block for each rank, one after another, and each rank has filled its own. Some may be empty. */
  allGather(memory: Memory, bytesOfRanks: readonly number[]): void;
  /** Makes all of these at once, so that none waits for another. Those between two ranks pair up in order. */
  exchange(sends: readonly Message<Memory>[], receives: readonly Message<Memory>[]): void;
}

/** A vendor's way to a `Transport` between devices. */
export interface TransportLibrary<Memory> {
  /** The same in all processes that have this very device, since it may have only one rank. */
  readonly deviceId: string;
  /** One rank makes an invitation, and every rank joins with it. */
  invite(): Uint8Array;
  /** Waits for all ranks. The transport ends with the device. */
  join(invitation: Uint8Array, rank: number, size: number): Transport<Memory>;
}

/** Copies between two devices of one process, with no wait on the host. */
export interface Peer<Memory> {
  /**
   * Queues a copy from another device's memory, after the work queued on both, and before what either queues next.
   * It gives false, and does nothing, for a peer of another backend.
   */
  copyFrom(source: Peer<unknown>, from: ByteRange<unknown>, to: Memory): boolean;
}
