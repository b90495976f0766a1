import type { Device } from "../device/device.ts";
import { compacted, gapsAround, type Layout, mayOverlap, rowMajor, spanOf } from "../layout/layout.ts";
import { sizeOf } from "../layout/shape.ts";
import { type Buffer, Read, regionOf } from "../memory/buffer.ts";
import { computeInto } from "./evaluate.ts";
import { type Storage, type Value, WORTH_COLLECTING_BYTES } from "./value.ts";

/** Copying a buffer this small costs less than working out which reads a write disturbs. */
const SMALL_BYTES = 16 * 1024;
/** A read that has outlived between one and two times this many writes is moved out, so that no write scans for long. */
const WRITES_PER_ROUND = 128;

export interface Overwrite {
  /** Where the write may land. */
  readonly region: Value;
  /** Whether it fills every element of the region. */
  readonly isFull: boolean;
  /** A read that the write itself uses once, element for element, so that it need not be kept. */
  readonly ownRead?: Read;
  /** Whether the write itself fills the rest of a new buffer. */
  readonly fillsGaps?: boolean;
}

/**
 * Gives the buffer that a write to a storage may go to, without changing what any pending expression will see.
 * That is the storage's own, with the reads in the way moved out; or a new one, for the caller to swap in.
 * It never computes a reader.
 */
export function bufferToWrite(storage: Storage, { region, isFull, ownRead, fillsGaps }: Overwrite): Buffer {
  const { device } = storage;
  const written = isFull ? sizeOf(region.shape) : 0;
  if (isFull && region.isWhole && storage.pending) return device.runtime.allocate(storage.dtype, storage.size);

  const buffer = storage.buffer();
  const isNeeded = (read: Read): boolean => read.size > 0 && read.users > (read === ownRead ? 1 : 0);
  buffer.writes++;
  if (buffer.reads.some(isNeeded)) {
    // Layouts in different dtypes cannot be compared, so reinterpreting views get the plain way.
    const isMixed =
      region.dtype !== buffer.dtype || buffer.reads.some((read) => read.dtype !== buffer.dtype && isNeeded(read));
    if (isMixed) return copyOf(device, buffer, [rowMajor([buffer.size])]);
    if (fillsGaps) return copyOf(device, buffer, []);
    const gaps = 2 * written >= buffer.size && gapsAround(region, buffer.size);
    if (buffer.bytes <= SMALL_BYTES && written < buffer.size) return copyOf(device, buffer, [rowMajor([buffer.size])]);
    if (gaps) return copyOf(device, buffer, gaps);
    moveReads(device, buffer, region, isNeeded);
  }
  return buffer;
}

function copyOf(device: Device, buffer: Buffer, parts: readonly Layout[]): Buffer {
  const copy = device.runtime.allocate(buffer.dtype, buffer.size);
  for (const part of parts) computeInto(device, regionOf(copy, part), new Read(buffer, part));
  copy.checks = buffer.checks;
  return copy;
}

function moveReads(device: Device, buffer: Buffer, region: Layout, isNeeded: (read: Read) => boolean): void {
  const endsRound = buffer.writes % WRITES_PER_ROUND === 0;
  const isStale = (read: Read): boolean => endsRound && buffer.writes - read.writesBefore > WRITES_PER_ROUND;
  const mustMove = (read: Read): boolean => isNeeded(read) && (isStale(read) || mayOverlap(region, read));

  const bytes = buffer.reads.reduce((sum, read) => sum + (mustMove(read) ? read.bytes : 0), 0);
  if (bytes >= WORTH_COLLECTING_BYTES || endsRound) buffer.dropDeadReads(false);
  if (bytes === 0) return;

  for (const group of groupsOf(buffer.reads.filter(mustMove))) {
    const copy = device.runtime.allocate(buffer.dtype, group.size);
    copy.checks = computeInto(device, regionOf(copy, group.to), new Read(buffer, group.from));
    for (const read of group.reads) read.moveTo(copy, group.place(read));
    buffer.reads = buffer.reads.filter((read) => read.buffer === buffer);
    copy.disown();
  }
}

/** Reads that one copy serves. */
interface Group {
  readonly reads: Read[];
  readonly size: number;
  readonly from: Layout;
  readonly to: Layout;
  place(read: Read): Layout;
}

/** Dense reads keep their strides, and share a copy where they meet, as a stencil's do. Each sparse one is packed. */
function groupsOf(reads: readonly Read[]): Group[] {
  const groups: Group[] = [];
  const runs: { first: number; last: number; reads: Read[] }[] = [];
  for (const read of reads.toSorted((a, b) => spanOf(a)[0] - spanOf(b)[0])) {
    const [first, last] = spanOf(read);
    const packed = compacted(read);
    const size = spanOf(packed)[1] + 1;
    const run = runs.at(-1);
    if (last - first + 1 > 2 * size)
      groups.push({ reads: [read], size, from: withoutRepeats(read), to: withoutRepeats(packed), place: () => packed });
    else if (!run || first > run.last + 1) runs.push({ first, last, reads: [read] });
    else {
      run.last = Math.max(run.last, last);
      run.reads.push(read);
    }
  }
  for (const { first, last, reads } of runs) {
    const to = rowMajor([last - first + 1]);
    const place = ({ shape, strides, offset }: Read): Layout => ({ shape, strides, offset: offset - first });
    groups.push({ reads, size: to.shape[0], from: { ...to, offset: first }, to, place });
  }
  return groups;
}

function withoutRepeats({ shape, strides, offset }: Layout): Layout {
  return { shape: shape.map((length, axis) => (strides[axis] === 0 ? 1 : length)), strides, offset };
}
