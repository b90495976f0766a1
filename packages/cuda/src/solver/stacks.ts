import { OutOfMemoryError, type SolverCall, UnrepeatableError } from "@lanewise/core";
import type { Cublas } from "../cublas.ts";
import { CUBLAS } from "../cublas-library.ts";
import type { Cusolver } from "../cusolver.ts";
import type { Queue } from "../queue.ts";

export interface Tools {
  readonly cublas: Cublas;
  readonly cusolver: Cusolver;
  readonly queue: Queue;
}

/** The most entries in one batched call. It bounds the workspace, and some routines fail at twice as many. */
export const PIECE = 2 ** 14;
export const INT_BYTES = 4;

/** The address of each entry of a stack. */
export type Entries = (entry: number) => number;

export function entriesOf(address: number, entryBytes: number): Entries {
  return (entry) => address + entry * entryBytes;
}

/** An array of the entries' addresses in device memory, as most batched routines want. */
export function pointersTo(queue: Queue, call: SolverCall<number>, entries: Entries): Entries {
  const halves = new Uint32Array(2 * call.batches);
  for (let entry = 0; entry < call.batches; entry++) {
    halves[2 * entry] = entries(entry);
    halves[2 * entry + 1] = entries(entry) / 2 ** 32;
  }
  const address = call.workspace(halves.byteLength);
  queue.upload(address, new Uint8Array(halves.buffer));
  return entriesOf(address, 8);
}

/** A batched routine gives each matrix few threads, which pays only if the matrices are many for their size. */
export const suitsBatching = (batches: number, side: number): boolean =>
  batches > 1 && side <= Math.min(256, 16 * batches);

/** Queues work on up to `most` entries at a time. All the memory for it must have been found by now. */
export function inPieces(batches: number, most: number, work: (first: number, count: number) => void): void {
  try {
    for (let first = 0; first < batches; first += most) work(first, Math.min(most, batches - first));
  } catch (error) {
    throw error instanceof OutOfMemoryError ? new UnrepeatableError(error.message) : error;
  }
}

export const fillOf = (upper: boolean): number =>
  upper ? CUBLAS.CUBLAS_FILL_MODE_UPPER : CUBLAS.CUBLAS_FILL_MODE_LOWER;
