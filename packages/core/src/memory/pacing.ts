import { canAffordFull, heapBytes } from "./collector.ts";
import type { Pool } from "./pool.ts";

const MEBIBYTE = 2 ** 20;
const AMPLE_BYTES = 256 * MEBIBYTE;
/** Roughly what kernels write. */
const BYTES_PER_MS = 10 * MEBIBYTE;
const MOST_ARRAYS_PER_COLLECTION = 8;
/** A loop that makes this many arrays between collections is unlikely to keep one for two of them. */
const MANY_ARRAYS = 8;
/** An allocation this many times smaller than another is a scrap beside it, until there are many in a row. */
const SCRAP = 16;
const MOST_SCRAPS = 16;
/** From this size on, an application's own heap makes collections slow. */
const LARGE_HEAP_BYTES = 128 * MEBIBYTE;
/** The share of a loop's time that each kind of collection may then take. */
export const COLLECTING_SHARE = 1 / 25;
/** Old garbage may grow by this much for each byte of the heap, while a full collection would cost too much. */
const SLACK_PER_HEAP_BYTE = { bytes: 8, handles: 1 / 1024 };
const OLD_HANDLES = 16_384;

const isHeapLarge = (): boolean => heapBytes() > LARGE_HEAP_BYTES;

/**
 * Decides when a young collection is due. Frequent ones let a loop reuse memory that is still in the cache. But they take
 * time, and an array that outlives two of them grows old, so that only a full collection can free it.
 */
export class Pacing {
  /** What has been allocated since the last collection: in all, and at most at once. */
  bytes = 0;
  largest = 0;
  private scrapsInRow = 0;
  /** What was allocated before the last collection, if that came between calls. The next waits for nearly as much. */
  private bytesInRound = 0;
  private arraysPerCollection = 1;
  private collectionMs = 0.1;
  private collectedAt = 0;

  noteAllocation(bytes: number): void {
    this.bytes += bytes;
    this.scrapsInRow = bytes * SCRAP < this.largest ? this.scrapsInRow + 1 : 0;
    if (bytes > this.largest) this.largest = bytes;
  }

  /** What is given back by hand is no garbage. */
  noteRelease(bytes: number): void {
    this.bytes = Math.max(0, this.bytes - bytes);
  }

  /** `wereOld` says that many dead arrays turned out to need a full collection, if there was one. */
  noteCollection(ms: number, isBetweenCalls: boolean, wereOld: boolean | undefined): void {
    // One slow collection should not cost a long run of fresh memory. Beside a large heap, the slow ones are what counts.
    this.collectionMs = isHeapLarge() ? 0.75 * this.collectionMs + 0.25 * ms : Math.min(ms, 1.25 * this.collectionMs);
    const arrays = this.arraysPerCollection * (wereOld === undefined ? 0.99 : wereOld ? 2 : 1);
    this.arraysPerCollection = Math.min(Math.max(arrays, 1), MOST_ARRAYS_PER_COLLECTION);
    this.bytesInRound = isBetweenCalls ? Math.min(this.bytes, AMPLE_BYTES) : 0;
    this.collectedAt = performance.now();
    this.bytes = 0;
    this.largest = 0;
  }

  /**
   * Collecting should take a tenth of a loop's time at most, whether the loop waits for its work or only queues it. With
   * small arrays it may take a quarter, since their next results then go to memory that is still in the cache.
   * Beside a large heap that no longer pays.
   */
  isDue(pool: Pool, wanted: number): boolean {
    const { bytes, largest } = this;
    const garbage = bytes + wanted;
    if (garbage > pool.limit / 4) return true;
    if (garbage <= Math.min(pool.garbageBytes, AMPLE_BYTES)) return false;
    if (bytes <= Math.max(0.75 * this.bytesInRound, wanted / SCRAP)) return false;
    // Collecting for a scrap beside a large array would only age that array, which is most likely still in use.
    if (wanted * SCRAP < largest && this.scrapsInRow < MOST_SCRAPS) return false;
    if (garbage <= Math.min(this.arraysPerCollection * largest, AMPLE_BYTES)) return false;
    const elapsedMs = performance.now() - this.collectedAt;
    // A large GPU may gather more than is ample, but only in a loop so quick that collecting would hold it up.
    if (garbage <= pool.garbageBytes) return elapsedMs > 20 * this.collectionMs;
    const workMs = Math.max(garbage / BYTES_PER_MS, elapsedMs);
    if (isHeapLarge()) return garbage > AMPLE_BYTES + heapBytes() || this.isAffordable();
    return garbage > AMPLE_BYTES || workMs > (garbage > MANY_ARRAYS * largest ? 4 : 10) * this.collectionMs;
  }

  /** Whether a collection now would keep to its share of the time. Beside a small heap, one always does. */
  isAffordable(): boolean {
    return !isHeapLarge() || COLLECTING_SHARE * (performance.now() - this.collectedAt) > this.collectionMs;
  }
}

/** What arrays hold, dead or alive. */
export interface Holdings {
  readonly bytes: number;
  readonly handles: number;
}

/** Decides when a full collection is due: once the holdings have doubled, unless the last one was long and is recent. */
export class FullPacing {
  private bytes = 0;
  private handles = 0;

  /** The least that has been held since the last full collection. */
  get settledBytes(): number {
    return this.bytes;
  }

  noteFullCollection({ bytes, handles }: Holdings): void {
    this.bytes = bytes;
    this.handles = handles;
  }

  /** Follows the live set down. */
  noteSweep({ bytes, handles }: Holdings): void {
    this.bytes = Math.min(this.bytes, bytes);
    this.handles = Math.min(this.handles, handles);
  }

  isDue(pool: Pool, { bytes, handles }: Holdings): boolean {
    const grown = bytes - this.bytes;
    if (grown > pool.limit / 4) return true;
    const excessBytes = grown - Math.max(AMPLE_BYTES, this.bytes);
    const excessHandles = handles - 2 * this.handles - OLD_HANDLES;
    if (excessBytes <= 0 && excessHandles <= 0) return false;
    const heap = heapBytes();
    if (!isHeapLarge() || canAffordFull(COLLECTING_SHARE)) return true;
    return excessBytes > SLACK_PER_HEAP_BYTE.bytes * heap || excessHandles > SLACK_PER_HEAP_BYTE.handles * heap;
  }
}
