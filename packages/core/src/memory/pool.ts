import type { Driver } from "../device/driver.ts";
import { countSetting } from "../device/settings.ts";
import { counters } from "../device/stats.ts";

const SMALLEST_BLOCK = 256;
const COARSEST_STEP = 32 * 2 ** 20;
const LEAST_KEPT = 512 * 2 ** 20;

/** Blocks of one size. */
interface Shelf {
  readonly bytes: number;
  readonly spare: Block[];
  lastUse: number;
}

export interface Block {
  readonly memory: unknown;
  readonly pool: Pool;
  readonly shelf: Shelf;
}

/** Rounds up by at most an eighth, so that arrays of nearly the same size share blocks. */
function blockSize(bytes: number): number {
  if (bytes <= SMALLEST_BLOCK) return SMALLEST_BLOCK;
  const step = bytes >= 8 * COARSEST_STEP ? COARSEST_STEP : Math.max(SMALLEST_BLOCK, 1 << (28 - Math.clz32(bytes)));
  return Math.ceil(bytes / step) * step;
}

export const openPools = new Set<Pool>();

/** Keeps one device's freed memory for reuse. The queue is in order, so a block can be reused at once. */
export class Pool {
  readonly limit: number;
  readonly garbageBytes: number;
  liveBytes = 0;
  awaitedReads = 0;
  private readonly mostSpareBytes: number;
  private spareBytes = 0;
  private clock = 0;
  private largest = 0;
  private readonly driver: Driver;
  private readonly shelves = new Map<number, Shelf>();
  private readonly blocks = new Set<Block>();

  constructor(driver: Driver) {
    this.driver = driver;
    this.limit = Math.min(driver.capabilities.memoryBytes, countSetting("LANEWISE_MEMORY_LIMIT") ?? Infinity);
    this.garbageBytes = driver.capabilities.garbageBytes;
    this.mostSpareBytes = driver.capabilities.mostSpareBytes ?? Infinity;
    openPools.add(this);
  }

  /** A block of at least this size, or nothing if the device or the limit leaves no room. */
  take(bytes: number): Block | undefined {
    if (bytes > this.limit) return undefined;
    const shelf = this.shelfFor(blockSize(bytes));
    shelf.lastUse = this.clock++;
    let block = shelf.spare.pop();
    if (block) this.account(0, -shelf.bytes);
    else block = this.grow(shelf);
    if (block) this.account(shelf.bytes, 0);
    return block;
  }

  give(block: Block): void {
    block.shelf.spare.push(block);
    this.account(-block.shelf.bytes, block.shelf.bytes);
  }

  /** Returns spare blocks to the device, those of the sizes longest unused first, until at most `keep` bytes are left. */
  trim(keep = this.spareLimit): void {
    if (this.spareBytes <= keep) return;
    this.driver.synchronize();
    for (const shelf of [...this.shelves.values()].sort((a, b) => a.lastUse - b.lastUse)) {
      while (this.spareBytes > keep && shelf.spare.length > 0) {
        const block = shelf.spare.pop() as Block;
        this.blocks.delete(block);
        this.account(0, -shelf.bytes);
        this.driver.free(block.memory);
      }
    }
  }

  /** Returns all spare blocks, unless that would mean waiting for the queue. */
  trimIfIdle(): void {
    if (this.spareBytes > 0 && this.driver.isIdle()) this.trim(0);
  }

  /** Frees every block, live ones too. */
  close(): void {
    openPools.delete(this);
    for (const block of this.blocks) this.driver.free(block.memory);
    this.blocks.clear();
  }

  // Room for what a loop drops between two collections, so that a steady loop never calls the driver.
  private get spareLimit(): number {
    const usual = Math.max(LEAST_KEPT, 2 * this.garbageBytes, 4 * this.largest);
    // Trimming waits for the queue, which would block the event loop that an awaited read is meant to leave free.
    return Math.min(this.awaitedReads > 0 ? 4 * usual : usual, this.mostSpareBytes);
  }

  private grow(shelf: Shelf): Block | undefined {
    const room = this.limit - this.liveBytes - shelf.bytes;
    if (room < 0) return undefined;
    // Decays, so that one huge array does not entitle the pool to hold its like for ever.
    this.largest = Math.max(shelf.bytes, this.largest - shelf.bytes);
    this.trim(Math.min(room, this.spareLimit));
    const memory = this.driver.allocate(shelf.bytes);
    if (memory === undefined) return undefined;
    const block = { memory, pool: this, shelf };
    this.blocks.add(block);
    return block;
  }

  private shelfFor(bytes: number): Shelf {
    let shelf = this.shelves.get(bytes);
    if (!shelf) {
      shelf = { bytes, spare: [], lastUse: 0 };
      this.shelves.set(bytes, shelf);
    }
    return shelf;
  }

  private account(live: number, spare: number): void {
    this.liveBytes += live;
    this.spareBytes += spare;
    counters.liveBytes += live;
    counters.pooledBytes += spare;
    if (counters.liveBytes > counters.peakBytes) counters.peakBytes = counters.liveBytes;
  }
}
