import { bytesOf, type DType } from "../dtypes.ts";
import { type Layout, sameLayout } from "../layout/layout.ts";
import { type Shape, sizeOf } from "../layout/shape.ts";
import { canAffordFull, survivorsOf } from "./collector.ts";
import { COLLECTING_SHARE } from "./pacing.ts";
import type { Block } from "./pool.ts";
import { reclaimer } from "./reclaim.ts";

/** A check that a kernel makes, such as that an index is in range. */
export interface Check {
  /** Rises with each check. Lists of checks are in this order. */
  readonly serial: number;
  /** Undefined while the result is still on the device, and null once the check has passed. */
  failure: Error | null | undefined;
}

export const NO_CHECKS: readonly Check[] = [];

/** The checks of both lists that have not passed. Of those known to have failed, one is enough. */
export function joinChecks(a: readonly Check[], b: readonly Check[]): readonly Check[] {
  if (b.length === 0 || a === b) return a;
  const open: Check[] = [];
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    const check = j === b.length || (i < a.length && a[i].serial <= b[j].serial) ? a[i++] : b[j++];
    if (check.failure) return [check];
    if (check.failure === undefined && check !== open[open.length - 1]) open.push(check);
  }
  return open;
}

const PRUNE_FROM = 256;
const PRUNE_IN_FULL_FROM = 4096;
const PRUNE_AT_ANY_COST_FROM = 2 ** 19;
const RECENT_READS = 4;

let buffersMade = 0;

/** A layout whose elements may be of another dtype than its buffer's. */
export type TypedLayout = Layout & { readonly dtype?: DType };

/** Device memory. It goes back to its pool when it is released, or when its storage and all its reads are dead. */
export class Buffer {
  readonly id = buffersMade++;
  readonly dtype: DType;
  readonly size: number;
  readonly bytes: number;
  /** The driver's handle. */
  memory: unknown;
  /** The regions that pending expressions may read. It lists no expressions, so it keeps none alive. */
  reads: Read[] = [];
  /** The checks on which the contents depend. */
  checks = NO_CHECKS;
  /** How many partial writes it has had. */
  writes = 0;
  private isOwned = true;
  private pruneAt = PRUNE_FROM;
  private readonly handle: number;

  constructor(block: Block, dtype: DType, size: number, bytes: number) {
    this.dtype = dtype;
    this.size = size;
    this.bytes = bytes;
    this.memory = block.memory;
    this.handle = reclaimer.watch(this, block);
  }

  /** A tracked read of a region. A recent identical one is reused, so that a kernel loads it once. */
  read(layout: TypedLayout): Read {
    const { reads } = this;
    const { dtype = this.dtype } = layout;
    for (let at = reads.length - 1; at >= 0 && at >= reads.length - RECENT_READS; at--) {
      const read = reads[at];
      if (read.writesBefore === this.writes && read.dtype === dtype && sameLayout(read, layout)) return read;
    }
    if (reads.length >= this.pruneAt) {
      const isLong = reads.length >= PRUNE_IN_FULL_FROM;
      this.dropDeadReads(isLong && (reads.length >= PRUNE_AT_ANY_COST_FROM || canAffordFull(COLLECTING_SHARE)));
      this.pruneAt = Math.max(PRUNE_FROM, 2 * this.reads.length);
    }
    const read = new Read(this, layout);
    this.reads.push(read);
    return read;
  }

  /** Forgets the reads that no living expression has, as far as a young or a full collection can tell. */
  dropDeadReads(inFull: boolean): void {
    this.reads = survivorsOf(this.takeUsedReads(), inFull).filter((read) => read !== undefined);
  }

  /** Says that no storage has the buffer any more. It is released as soon as nothing reads it. */
  disown(): void {
    this.isOwned = false;
    this.releaseIfUnused();
  }

  releaseIfUnused(): void {
    if (this.isOwned || this.memory === undefined || this.reads.some((read) => read.users > 0)) return;
    this.memory = undefined;
    reclaimer.release(this.handle);
  }

  private takeUsedReads(): Read[] {
    for (const read of this.reads) read.isDropped = read.users === 0;
    const used = this.reads.filter((read) => !read.isDropped);
    this.reads.length = 0;
    return used;
  }
}

/** A layout in a buffer. */
export interface Region extends Layout {
  readonly buffer: Buffer;
  readonly dtype: DType;
  /** The strides that it had before its elements were moved, if they were. */
  readonly firstStrides: readonly number[];
  /** The checks on which its elements depend. */
  readonly checks: readonly Check[];
}

/** The leaf of an expression: a region as it was when the read was made. A write moves it out of the way. */
export class Read implements Region {
  readonly kind = "read";
  readonly dtype: DType;
  readonly shape: Shape;
  readonly size: number;
  buffer: Buffer;
  strides: readonly number[];
  offset: number;
  checks: readonly Check[];
  /** Pending expressions that have it as an operand. Dead ones count too. */
  users = 0;
  /** Whether its buffer took it off the list while it had no users. */
  isDropped = false;
  readonly writesBefore: number;
  /** Scratch for the walk that fuses an expression. */
  visit = 0;
  step = 0;

  // Whether a read has been moved can depend on the collector. Decisions that affect rounding go by these instead.
  readonly firstStrides: readonly number[];
  readonly firstBuffer: number;
  readonly pinnedBytes: number;

  constructor(buffer: Buffer, layout: TypedLayout, firstStrides = layout.strides, checks = buffer.checks) {
    this.dtype = layout.dtype ?? buffer.dtype;
    this.shape = layout.shape;
    this.size = sizeOf(layout.shape);
    this.buffer = buffer;
    this.strides = layout.strides;
    this.offset = layout.offset;
    this.checks = checks;
    this.writesBefore = buffer.writes;
    this.firstStrides = firstStrides;
    this.firstBuffer = buffer.id;
    this.pinnedBytes = buffer.bytes;
  }

  get bytes(): number {
    return this.size * bytesOf(this.dtype);
  }

  addUser(): void {
    this.users++;
    if (!this.isDropped) return;
    this.isDropped = false;
    this.buffer.reads.push(this);
  }

  /** Follows the elements to a copy. The caller takes the read off the old buffer's list. */
  moveTo(buffer: Buffer, { strides, offset }: Layout): void {
    this.buffer = buffer;
    this.strides = strides;
    this.offset = offset;
    buffer.reads.push(this);
  }
}

export function regionOf(
  buffer: Buffer,
  { shape, strides, offset, dtype = buffer.dtype }: TypedLayout,
  firstStrides = strides,
  checks = buffer.checks,
): Region {
  return { buffer, dtype, shape, strides, offset, firstStrides, checks };
}
