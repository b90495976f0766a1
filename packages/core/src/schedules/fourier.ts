import type { Input, Memory, Term } from "@lanewise/compiler";
import { ceilDivide, Loops } from "../kernels/loops.ts";
import { innerExtent, innerStrides } from "../kernels/nest.ts";
import type { Source } from "../kernels/template.ts";
import { sizeOf } from "../layout/shape.ts";
import type { Pair } from "./butterflies.ts";
import type { FourierPass, PassSide, Precision, RealStep, Repertoire } from "./fourier-pass.ts";

export interface FourierVariant {
  readonly precision: Precision;
  readonly repertoire: Repertoire;
  readonly realStep: RealStep;
  readonly convolves: boolean;
  /** Whether the lines of a tile have the same twiddles, or each its own. */
  readonly twiddles: "none" | "same" | "own";
  readonly rank: number;
}

export interface FourierContext {
  readonly pass: FourierPass;
  /** How many lines a group takes. */
  readonly tile: number;
}

export type FourierSource = Source<FourierContext>;

export const fourierVariant = ({ plan, lines, twiddles }: FourierPass): FourierVariant => ({
  precision: plan.precision,
  repertoire: plan.repertoire,
  realStep: plan.realStep,
  convolves: plan.convolution !== undefined,
  twiddles: !twiddles ? "none" : innerStrides(lines)[2] === 0 ? "same" : "own",
  rank: lines.extents.length,
});

export const fourierGroups = ({ lines }: FourierPass, tile: number): number =>
  (sizeOf(lines.extents) / innerExtent(lines)) * Math.ceil(innerExtent(lines) / tile);

export const fourierWork = ({ lines, plan }: FourierPass): number =>
  sizeOf(lines.extents) * plan.slots * (2 + Math.log2(plan.slots));

/** Whether a line's numbers lie side by side. */
export const isDenseSide = ({ step, gap }: PassSide): boolean => step === 2 && gap === 1;

/** The input or the output of a group's lines. */
export interface TileSide {
  readonly memory: Memory;
  readonly count: Term;
  readonly lineStride: Term;
  /** Where the first line starts, and where it has one of its numbers. */
  readonly start: Term;
  at(number: Term): Term;
  /** Where that number is in scratch. */
  slotOf(number: Term): Term;
}

/** The lines that a group takes. */
export interface Tile {
  readonly lines: Term;
  readonly input: TileSide;
  readonly output: TileSide;
  /** What the first line's twiddles go by. */
  readonly number: Term;
  readonly scale: Term;
}

/** One line in scratch. Its place in the tile is `first + lane`, where only `lane` differs within a vector. */
export interface ScratchLine {
  readonly first: Term;
  readonly lane: Term;
  get(slot: Term): Term;
  set(slot: Term, value: Input): void;
}

/** Points by where their real parts are: one, or as many neighbours as a vector holds. */
export interface Points {
  read(slot: Term): Pair;
  write(slot: Term, point: Pair): void;
  /** From a table of complex numbers. */
  lookUp(table: Memory, at: Term): Pair;
}

export const pairAt = (memory: Memory, at: Term, gap: Input = 1): Pair => [
  at.builder.load(memory, at),
  at.builder.load(memory, at.add(gap)),
];

export const read = (line: ScratchLine, slot: Term): Pair => [line.get(slot), line.get(slot.add(1))];

export function write(line: ScratchLine, slot: Term, [real, imaginary]: Pair): void {
  line.set(slot, real);
  line.set(slot.add(1), imaginary);
}

export const singlePoints = (line: ScratchLine): Points => ({
  read: (slot) => read(line, slot),
  write: (slot, point) => write(line, slot, point),
  lookUp: pairAt,
});

/** How a device spreads the work on a tile. */
export interface Team {
  /** Runs a body for each line and each pair of counters below these two, in any order. */
  sweep(outer: Input, inner: Input, body: (line: ScratchLine, inner: Term, outer: Term) => void): void;
  /** As `sweep`, for a body that moves on by one point with its inner counter, and so can take several at once. */
  sweepRuns?(outer: Term, inner: Term, body: (points: Points, inner: Term, outer: Term) => void): void;
  /**
   * Replaces blocks of `length` points, which follow each other from the slot `first`, several at once. It returns how
   * many it took, and leaves the rest.
   */
  mapBlocks?(first: Term, blocks: Term, length: number, body: (block: readonly Pair[]) => readonly Pair[]): Term;
  /** Lets later sweeps see what earlier ones wrote. */
  settle(): void;
  /** Memory that a body has to itself. */
  locals(length: number): Memory;
}

/** One of the whole numbers in the plan's table. */
export function planIndex(source: FourierSource, at: Term): Term {
  const indices = source.buffer("indices", "int32", ({ pass }) => pass.plan.indices);
  return source.builder.load(indices, at).to("index");
}

export const exitSlot = (source: FourierSource, number: Term): Term =>
  planIndex(source, source.index("exitsAt", ({ pass }) => pass.plan.exitsAt).add(number));

export const entrySlot = (source: FourierSource): Term => source.index("entry", ({ pass }) => pass.plan.entry);

export const spacingOf = (source: FourierSource): Term => source.index("spacing", ({ pass }) => pass.spacing);

export const inputCount = (source: FourierSource): Term => source.index("inputCount", ({ pass }) => pass.input.count);

export function locateLines(source: FourierSource, { precision, rank }: FourierVariant): Tile {
  const { builder } = source;
  const loops = new Loops(source, "lines", [rank, ...new Array(3 * rank).fill(2)], ({ pass }) => pass.lines);
  const tile = source.index("tile", (context) => context.tile);
  const extent = loops.extent(loops.inner);
  const [group, tiles] = [builder.position("group"), ceilDivide(extent, tile)];
  const row = group.div(tiles);
  const first = group.sub(row.mul(tiles)).mul(tile);
  const names = ["input", "output"] as const;
  const offsets = names.map((name) => source.index(`${name}Offset`, ({ pass }) => pass[name].offset));
  const starts = loops.advance(loops.locate([...offsets, builder.index(0)], row, loops.inner), loops.inner, first);

  const [input, output] = names.map((name, access): TileSide => {
    const field = (key: "step" | "gap"): Term => source.index(name + key, ({ pass }) => pass[name][key]);
    return {
      memory: source.buffer(name, precision, ({ pass }) => pass[name].buffer),
      count: source.index(`${name}Count`, ({ pass }) => pass[name].count),
      lineStride: loops.stride(loops.inner, access),
      start: starts[access],
      at: (number) => starts[access].add(number.div(2).mul(field("step"))).add(number.rem(2).mul(field("gap"))),
      slotOf: (number) =>
        name === "input" ? entrySlot(source).add(number.mul(spacingOf(source))) : exitSlot(source, number),
    };
  });
  const scale = source.scalar("scale", precision, ({ pass }) => pass.scale);
  return { lines: extent.sub(first).min(tile), input, output, number: starts[2], scale };
}
