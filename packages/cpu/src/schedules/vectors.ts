import type { Builder, Term } from "@lanewise/compiler";
import type { Program } from "@lanewise/core";

/** What the CPU schedules need to know of a processor. One without SIMD has vectors of one byte. */
export interface CpuGeometry {
  readonly vectorBytes: number;
  readonly vectorRegisters: number;
}

const MOST_LANES = 32;
const NARROW_VECTOR_BYTES = 32;
/** Up to this cost, leftover elements are quicker one by one than under a mask, and compile faster. */
export const CHEAP = 16;

export const widthFor = ({ vectorBytes }: CpuGeometry, elementBytes: number): number =>
  Math.min(Math.max(vectorBytes / elementBytes, 1), MOST_LANES);

export const doubled = (geometry: CpuGeometry, width: number): number => Math.min(2 * width, widthFor(geometry, 1));

export interface Vectors {
  readonly width: number;
  readonly masksTail?: boolean;
  /** A narrower masked tail is less code to compile. */
  readonly tailWidth?: number;
}

export const vectorsFor = (program: Program, width: number): Vectors => ({
  width,
  // Under a mask, each access that is not contiguous takes a branch for each lane.
  masksTail: program.cost > CHEAP && !program.gathers,
  tailWidth: width * program.widestBytes > NARROW_VECTOR_BYTES ? width / 2 : width,
});

/** Runs `body` only in the lanes below `count`. */
export function firstLanes(lane: Term, count: Term, body: () => void): void {
  lane.builder.if(lane.to("int32").lt(count.to("int32")), body);
}

/** Runs a one-lane body for each position in a range, a vector at a time. `isWhole` is false for the leftovers. */
export function vectorLoop(
  builder: Builder,
  { width, masksTail, tailWidth = width }: Vectors,
  [begin, end]: readonly [Term, Term],
  body: (position: Term, isWhole: boolean) => void,
): void {
  const left = width === 1 ? builder.index(0) : end.sub(begin).rem(width);
  const tail = end.sub(left);
  builder.for(begin, tail, width, (first) => builder.lanes(width, (lane) => body(first.add(lane), true)));
  if (width === 1) return;
  const masked = (first: Term): void =>
    builder.lanes(tailWidth, (lane) => firstLanes(lane, end.sub(first), () => body(first.add(lane), false)));
  builder.for(tail, end, masksTail ? tailWidth : 1, masksTail ? masked : (position) => body(position, false));
}
