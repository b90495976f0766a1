import { addon } from "@lanewise/native";
import { counters } from "../device/stats.ts";
import { OutOfMemoryError } from "../errors.ts";
import { collectAll, collectYoung } from "./collector.ts";
import type { Block, Pool } from "./pool.ts";

const MEBIBYTE = 2 ** 20;
const LEAST_HANDLES = 4096;
const AMPLE_BYTES = 256 * MEBIBYTE;
/** About ten times what memory moves in a millisecond, which holds collecting to a tenth of a loop's time. */
const BYTES_PER_COLLECTING_MS = 100 * MEBIBYTE;

function showBytes(count: number): string {
  const power = Math.min(Math.max(Math.floor(Math.log2(count) / 10), 1), 4);
  return `${(count / 1024 ** power).toFixed(1)} ${"KMGT"[power - 1]}iB`;
}

/**
 * Returns blocks to their pools once their owners are dead, even within a loop that never yields, where no finalizer
 * would run. Each owner has a weak handle; after so many allocations we force a collection and poll the handles.
 *
 * Blocks are reclaimed only inside `take`. So an owner must stay referenced until its launch is queued, and no code
 * keeps a block's memory, without its owner, across an allocation.
 */
class Reclaimer {
  private readonly blocks: (Block | undefined)[] = [];
  private liveHandles = 0;
  private handleBudget = LEAST_HANDLES;
  private bytesSinceCollection = 0;
  private largestSinceCollection = 0;
  private collectionMs = 0;
  /** Objects that outlive two young collections need a full one. These are the sizes at which it is due. */
  private readonly fullCollectionAt = { bytes: AMPLE_BYTES, handles: 4 * LEAST_HANDLES };

  take(pool: Pool, bytes: number, device: string): Block {
    if (--this.handleBudget < 0 || this.bytesSinceCollection >= this.byteBudget(pool)) this.collect();
    const block = pool.take(bytes) ?? this.takeUnderPressure(pool, bytes, device);
    this.bytesSinceCollection += bytes;
    if (bytes > this.largestSinceCollection) this.largestSinceCollection = bytes;
    return block;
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

  // Several arrays to a collection, or a loop's current arrays would outlive two and grow old.
  private byteBudget(pool: Pool): number {
    const largest = this.largestSinceCollection;
    const wanted = Math.min(Math.max(8 * largest, this.collectionMs * BYTES_PER_COLLECTING_MS), AMPLE_BYTES);
    return Math.min(Math.max(pool.garbageBytes, wanted, 2 * largest), pool.limit / 4);
  }

  private collect(): void {
    const start = performance.now();
    collectYoung();
    const pools = this.sweep();
    this.collectionMs = performance.now() - start;
    if (counters.liveBytes > this.fullCollectionAt.bytes || this.liveHandles > this.fullCollectionAt.handles) {
      for (const pool of this.collectInFull()) pools.add(pool);
    }
    for (const pool of pools) pool.trim();
    this.handleBudget = Math.max(LEAST_HANDLES, this.liveHandles);
    this.bytesSinceCollection = 0;
    this.largestSinceCollection = 0;
    // Follows the live set down as well as up.
    const { bytes, handles } = this.fullCollectionAt;
    this.scheduleFullCollection(bytes, handles);
  }

  private collectInFull(): Set<Pool> {
    collectAll();
    const pools = this.sweep();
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
