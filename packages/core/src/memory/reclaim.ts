import { addon } from "@lanewise/native";
import { counters } from "../device/stats.ts";
import { OutOfMemoryError } from "../errors.ts";
import { collectAll, collectYoung } from "./collector.ts";
import { AMPLE_BYTES, Pacing } from "./pacing.ts";
import { type Block, openPools, type Pool } from "./pool.ts";

const LEAST_HANDLES = 4096;
const IDLE_MS = 500;
const WORTH_A_PAUSE_BYTES = 32 * 2 ** 20;

function showBytes(count: number): string {
  const power = Math.min(Math.max(Math.floor(Math.log2(count) / 10), 1), 4);
  return `${(count / 1024 ** power).toFixed(1)} ${"KMGT"[power - 1]}iB`;
}

/**
 * Returns blocks to their pools once their owners are dead, even within a loop that never yields, where no finalizer
 * would run. Each owner has a weak handle; after so many allocations we force a collection and poll the handles.
 *
 * Blocks are reclaimed only inside `take`, `beforeBuilding` and `makeRoom`, or from the event loop. So an owner must stay
 * referenced until its launch is queued, and no code keeps a block's memory, without its owner, across an allocation.
 */
class Reclaimer {
  private readonly blocks: (Block | undefined)[] = [];
  private readonly pacing = new Pacing();
  /** That of the last allocation, until an expression is built. */
  private lastPool: Pool | undefined;
  private isBetweenCalls = false;
  private liveHandles = 0;
  private handleBudget = LEAST_HANDLES;
  private isActive = false;
  private idleTimer: NodeJS.Timeout | undefined;
  private bytesAfterFullCollection = 0;
  /** Objects that outlive two young collections need a full one. These are the sizes at which it is due. */
  private readonly fullCollectionAt = { bytes: AMPLE_BYTES, handles: 4 * LEAST_HANDLES };

  take(pool: Pool, bytes: number, device: string): Block {
    this.isBetweenCalls = false;
    if (--this.handleBudget < 0 || this.pacing.isDue(pool, bytes)) this.collect();
    const block = pool.take(bytes) ?? this.takeUnderPressure(pool, bytes, device);
    if (!this.isActive) this.noteActivity();
    this.lastPool = pool;
    this.pacing.noteAllocation(block.shelf.bytes);
    return block;
  }

  /** Says that a user's call has ended. */
  afterCall(): void {
    this.isBetweenCalls = true;
  }

  /**
   * Makes now, between two calls, the collection that another allocation like the last ones would. Within a call the new
   * array's own objects would live through it, so one that is kept for just the next round of a loop would grow old.
   */
  beforeBuilding(): void {
    const { lastPool, pacing } = this;
    if (!lastPool || !this.isBetweenCalls) return;
    this.lastPool = undefined;
    if (pacing.isDue(lastPool, pacing.largest)) this.collect();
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
    this.pacing.noteRelease((this.blocks[handle] as Block).shelf.bytes);
    this.giveBack(handle);
  }

  private collect(): void {
    const start = performance.now();
    collectYoung();
    const pools = this.sweep();
    const ms = performance.now() - start;
    const { liveBytes } = counters;
    const isInFull = liveBytes > this.fullCollectionAt.bytes || this.liveHandles > this.fullCollectionAt.handles;
    if (isInFull) for (const pool of this.collectInFull()) pools.add(pool);
    for (const pool of pools) pool.trim();
    this.handleBudget = Math.max(LEAST_HANDLES, this.liveHandles);
    this.pacing.noteCollection(ms, this.isBetweenCalls, isInFull ? counters.liveBytes < 0.75 * liveBytes : undefined);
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
