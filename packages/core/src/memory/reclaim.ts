import { addon } from "@lanewise/native";
import { counters } from "../device/stats.ts";
import { OutOfMemoryError, showBytes } from "../errors.ts";
import { canAffordFull, collectAll, collectYoung } from "./collector.ts";
import { Idleness } from "./idleness.ts";
import { COLLECTING_SHARE, FullPacing, type Holdings, Pacing } from "./pacing.ts";
import { type Block, openPools, type Pool } from "./pool.ts";

const LEAST_HANDLES = 4096;
const MOST_HANDLES_OVER = 16 * LEAST_HANDLES;
const WORTH_A_PAUSE_BYTES = 32 * 2 ** 20;
/** The share of an idle process's time that goes to looking for arrays that have died since it last looked. */
const IDLE_SHARE = 1 / 500;
const LONGEST_LOOK_GAP_MS = 30_000;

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
  private readonly fullPacing = new FullPacing();
  private readonly idleness = new Idleness((idleMs) => this.whenIdle(idleMs));
  /** That of the last allocation, until an expression is built. */
  private lastPool: Pool | undefined;
  private isBetweenCalls = false;
  private liveHandles = 0;
  private handleBudget = LEAST_HANDLES;
  /** How long the process had been idle when it was last collected for that. */
  private lookedAtMs = 0;

  take(pool: Pool, bytes: number, device: string): Block {
    this.isBetweenCalls = false;
    if (this.hasSpentHandles() || this.pacing.isDue(pool, bytes)) this.collect(pool);
    const block = pool.take(bytes) ?? this.takeUnderPressure(pool, bytes, device);
    this.idleness.noteActivity();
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
    if (pacing.isDue(lastPool, pacing.largest)) this.collect(lastPool);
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
    this.idleness.noteActivity();
  }

  private get holdings(): Holdings {
    return { bytes: counters.liveBytes, handles: this.liveHandles };
  }

  private hasSpentHandles(): boolean {
    return --this.handleBudget < 0 && (this.handleBudget < -MOST_HANDLES_OVER || this.pacing.isAffordable());
  }

  private collect(wanting: Pool): void {
    const start = performance.now();
    collectYoung();
    const pools = this.sweep();
    const ms = performance.now() - start;
    const { liveBytes } = counters;
    const isInFull = this.fullPacing.isDue(wanting, this.holdings);
    if (isInFull) for (const pool of this.collectInFull()) pools.add(pool);
    for (const pool of pools) pool.trim();
    this.handleBudget = Math.max(LEAST_HANDLES, this.liveHandles);
    this.pacing.noteCollection(ms, this.isBetweenCalls, isInFull ? counters.liveBytes < 0.75 * liveBytes : undefined);
  }

  /** An idle process allocates nothing, so nothing else would ever take its dead arrays. */
  private whenIdle(idleMs: number): boolean {
    if (idleMs <= this.lookedAtMs) this.lookedAtMs = 0;
    if (this.isWorthALook(idleMs)) {
      this.lookedAtMs = idleMs;
      this.collectInFull();
    } else {
      this.sweep();
    }
    const { pooledBytes } = counters;
    for (const pool of openPools) pool.trimIfIdle();
    if (counters.pooledBytes < pooledBytes) addon().trimHeap();
    return counters.liveBytes > WORTH_A_PAUSE_BYTES || counters.pooledBytes > 0;
  }

  /** At once for new arrays. Those that were alive at the last look may die at any time, so the looks thin out. */
  private isWorthALook(idleMs: number): boolean {
    const { liveBytes } = counters;
    if (liveBytes > this.fullPacing.settledBytes + WORTH_A_PAUSE_BYTES) return canAffordFull(COLLECTING_SHARE);
    const isTime = idleMs - this.lookedAtMs >= Math.min(this.lookedAtMs, LONGEST_LOOK_GAP_MS);
    return liveBytes > WORTH_A_PAUSE_BYTES && isTime && canAffordFull(IDLE_SHARE);
  }

  private collectInFull(): Set<Pool> {
    collectAll();
    const pools = this.sweep();
    this.fullPacing.noteFullCollection(this.holdings);
    return pools;
  }

  private takeUnderPressure(pool: Pool, bytes: number, device: string): Block {
    const remedies = [() => this.collect(pool), () => this.collectInFull(), () => pool.trim(0)];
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
    this.fullPacing.noteSweep(this.holdings);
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
