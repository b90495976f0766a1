import { addon } from "@lanewise/native";
import { counters } from "../device/stats.ts";
import { OutOfMemoryError } from "../errors.ts";
import { collectAll, collectYoung } from "./collector.ts";
import { type Block, openPools, type Pool } from "./pool.ts";

const MEBIBYTE = 2 ** 20;
const LEAST_HANDLES = 4096;
const MOST_ARRAYS_PER_COLLECTION = 8;
/** A loop that makes this many arrays between collections is unlikely to keep one for two of them. */
const MANY_ARRAYS = 8;
const SCRAP = 16;
const IDLE_MS = 500;
const WORTH_A_PAUSE_BYTES = 32 * MEBIBYTE;
const AMPLE_BYTES = 256 * MEBIBYTE;
/** Roughly what kernels write. */
const BYTES_PER_MS = 10 * MEBIBYTE;

function showBytes(count: number): string {
  const power = Math.min(Math.max(Math.floor(Math.log2(count) / 10), 1), 4);
  return `${(count / 1024 ** power).toFixed(1)} ${"KMGT"[power - 1]}iB`;
}

/**
 * Returns blocks to their pools once their owners are dead, even within a loop that never yields, where no finalizer
 * would run. Each owner has a weak handle; after so many allocations we force a collection and poll the handles.
 *
 * Blocks are reclaimed only inside `take` and `makeRoom`, or from the event loop. So an owner must stay referenced until its launch is queued, and no code
 * keeps a block's memory, without its owner, across an allocation.
 */
class Reclaimer {
  private readonly blocks: (Block | undefined)[] = [];
  private liveHandles = 0;
  private handleBudget = LEAST_HANDLES;
  private bytesSinceCollection = 0;
  private largestSinceCollection = 0;
  private collectionMs = 0.1;
  private collectedAt = 0;
  private isActive = false;
  private idleTimer: NodeJS.Timeout | undefined;
  private bytesAfterFullCollection = 0;
  /** With few, a loop reuses memory that is still in the cache. With too few, its arrays outlive two and grow old. */
  private arraysPerCollection = 1;
  /** Objects that outlive two young collections need a full one. These are the sizes at which it is due. */
  private readonly fullCollectionAt = { bytes: AMPLE_BYTES, handles: 4 * LEAST_HANDLES };

  take(pool: Pool, bytes: number, device: string): Block {
    if (--this.handleBudget < 0 || this.isDue(pool, bytes)) this.collect();
    const block = pool.take(bytes) ?? this.takeUnderPressure(pool, bytes, device);
    if (!this.isActive) this.noteActivity();
    this.bytesSinceCollection += bytes;
    if (bytes > this.largestSinceCollection) this.largestSinceCollection = bytes;
    return block;
  }

  /** Gives the device all that a pool can spare, for a driver that needs memory of its own. */
  makeRoom(pool: Pool): void {
    this.collectInFull();
    pool.trim(0);
  }

  /** Ties a block to the life of `owner`. Returns the handle that `release` takes. */
  watch(owner: object, block: Block): number {
    const handle = addon().watch(owner);
    this.blocks[handle] = block;
    this.liveHandles++;
    return handle;
  }

  release(handle: number): void {
    addon().forget(handle);
    this.giveBack(handle);
  }

  /**
   * Collecting should take a tenth of a loop's time at most, whether the loop waits for its work or only queues it. With
   * small arrays it may take a quarter, since their next results then go to memory that is still in the cache.
   */
  private isDue(pool: Pool, bytes: number): boolean {
    const garbage = this.bytesSinceCollection + bytes;
    if (garbage > pool.limit / 4) return true;
    // Collecting for a scrap beside a large array would only age that array, which is most likely still in use.
    const largest = this.largestSinceCollection;
    if (bytes < largest / SCRAP && garbage < 1.5 * largest) return false;
    const forArrays = Math.min(this.arraysPerCollection * largest, AMPLE_BYTES);
    if (garbage <= Math.min(pool.garbageBytes, AMPLE_BYTES) || garbage <= forArrays) return false;
    const elapsedMs = performance.now() - this.collectedAt;
    // A large GPU may gather more than is ample, but only in a loop so quick that collecting would hold it up.
    if (garbage <= pool.garbageBytes) return elapsedMs > 20 * this.collectionMs;
    const workMs = Math.max(garbage / BYTES_PER_MS, elapsedMs);
    return garbage > AMPLE_BYTES || workMs > (garbage > MANY_ARRAYS * largest ? 4 : 10) * this.collectionMs;
  }

  private collect(): void {
    const start = performance.now();
    collectYoung();
    const pools = this.sweep();
    // One slow collection should not cost a long run of fresh memory.
    this.collectionMs = Math.min(performance.now() - start, 1.25 * this.collectionMs);
    const { liveBytes } = counters;
    if (liveBytes > this.fullCollectionAt.bytes || this.liveHandles > this.fullCollectionAt.handles) {
      for (const pool of this.collectInFull()) pools.add(pool);
      const wereDying = counters.liveBytes < 0.75 * liveBytes;
      this.arraysPerCollection = Math.min(this.arraysPerCollection * (wereDying ? 2 : 1), MOST_ARRAYS_PER_COLLECTION);
    } else {
      this.arraysPerCollection = Math.max(1, 0.99 * this.arraysPerCollection);
    }
    for (const pool of pools) pool.trim();
    this.handleBudget = Math.max(LEAST_HANDLES, this.liveHandles);
    this.collectedAt = performance.now();
    this.bytesSinceCollection = 0;
    this.largestSinceCollection = 0;
    // Follows the live set down as well as up.
    const { bytes, handles } = this.fullCollectionAt;
    this.scheduleFullCollection(bytes, handles);
  }

  private noteActivity(): void {
    this.isActive = true;
    this.idleTimer ??= setInterval(() => this.whenIdle(), IDLE_MS).unref();
  }

  /** An idle process allocates nothing, so nothing else would ever take its dead arrays. */
  private whenIdle(): void {
    const wasActive = this.isActive;
    this.isActive = false;
    if (wasActive) return;
    if (counters.liveBytes > this.bytesAfterFullCollection + WORTH_A_PAUSE_BYTES) this.collectInFull();
    else this.sweep();
    for (const pool of openPools) pool.trimIfIdle();
    // Live arrays may yet die in the runtime's own collections.
    if (counters.liveBytes + counters.pooledBytes > WORTH_A_PAUSE_BYTES) return;
    clearInterval(this.idleTimer);
    this.idleTimer = undefined;
  }

  private collectInFull(): Set<Pool> {
    collectAll();
    const pools = this.sweep();
    this.bytesAfterFullCollection = counters.liveBytes;
    this.scheduleFullCollection(Infinity, Infinity);
    return pools;
  }

  private scheduleFullCollection(mostBytes: number, mostHandles: number): void {
    const { liveBytes } = counters;
    this.fullCollectionAt.bytes = Math.min(mostBytes, liveBytes + Math.max(AMPLE_BYTES, liveBytes));
    this.fullCollectionAt.handles = Math.min(mostHandles, 4 * LEAST_HANDLES + 2 * this.liveHandles);
  }

  private takeUnderPressure(pool: Pool, bytes: number, device: string): Block {
    const remedies = [() => this.collect(), () => this.collectInFull(), () => pool.trim(0)];
    for (const remedy of bytes > pool.limit ? [] : remedies) {
      remedy();
      const block = pool.take(bytes);
      if (block) return block;
    }
    throw new OutOfMemoryError(
      `Cannot allocate ${showBytes(bytes)} on ${device}, where arrays hold ${showBytes(pool.liveBytes)} of at most ` +
        `${showBytes(pool.limit)}. Drop or dispose of arrays that are no longer needed, or work in smaller pieces.`,
    );
  }

  private sweep(): Set<Pool> {
    const pools = new Set<Pool>();
    for (const handle of addon().sweep()) pools.add(this.giveBack(handle));
    this.bytesAfterFullCollection = Math.min(this.bytesAfterFullCollection, counters.liveBytes);
    return pools;
  }

  private giveBack(handle: number): Pool {
    const block = this.blocks[handle] as Block;
    this.blocks[handle] = undefined;
    this.liveHandles--;
    block.pool.give(block);
    return block.pool;
  }
}

export const reclaimer = new Reclaimer();
