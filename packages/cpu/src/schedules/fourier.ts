import type { Builder, Memory, Term } from "@lanewise/compiler";
import {
  bytesOf,
  ceilDivide,
  type FourierContext,
  type FourierLimits,
  type FourierPass,
  type FourierVariant,
  fourierGroups,
  fourierVariant,
  fourierWork,
  innerExtent,
  innerStrides,
  isDenseSide,
  KernelTemplate,
  LineTransform,
  locateLines,
  type PassSide,
  type Precision,
  type Runtime,
  type Team,
  type TileSide,
} from "@lanewise/core";
import { countTo } from "./sort/network.ts";
import { type CpuGeometry, widthFor } from "./vectors.ts";

// Each lane has a line of its own, so a slot is a vector and butterflies shuffle nothing. A tile is a few such bundles.

const SCRATCH_BYTES = 2 ** 19;
const MOST_POINTS = 8192;
/** What stays in the first-level and in the second-level cache, beside the tables. */
const NEAR_BYTES = 2 ** 14;
const TILE_BYTES = 2 ** 18;
/** Lines that lie side by side are read so many vectors at a time, since each row is another page. */
const BUNDLES_ACROSS = 4;
/** Room for the slots that lines have beyond a power of two. */
const SPARE_SLOTS = 64;

/**
 * How a side is moved in whole vectors. Dense lines are transposed in squares. Neighbouring complex lines have their
 * parts sorted out, and neighbouring real ones are vectors as they are. Any others go number by number.
 */
type Arrangement = "dense" | "complexColumns" | "realColumns" | "strided";

interface Variant extends FourierVariant {
  readonly width: number;
  readonly capacity: number;
  readonly reads: Arrangement;
  readonly writes: Arrangement;
}

export function fourierLimits(geometry: CpuGeometry, precision: Precision): FourierLimits {
  const lanes = widthFor(geometry, bytesOf(precision));
  const pointBytes = 2 * lanes * bytesOf(precision);
  const points = Math.min(SCRATCH_BYTES / pointBytes, MOST_POINTS);
  return { points, columnPoints: points / 2, cachePoints: NEAR_BYTES / pointBytes, lonePoints: 256, lanes };
}

function transposed(rows: readonly Term[]): readonly Term[] {
  const lanes = countTo(rows.length);
  let square = rows;
  for (let bit = 1; bit < rows.length; bit *= 2) {
    square = square.map((_, row, before) => {
      const order = lanes.map((lane) => (lane & bit ? rows.length : 0) + (lane & ~bit) + (row & bit));
      return before[row & ~bit].mix(before[row | bit], order);
    });
  }
  return square;
}

/** A few vectors of one bundle, as they lie in memory and as the slots of `numbers`. */
interface Piece {
  readonly numbers: readonly Term[];
  readonly places: readonly Term[];
  toSlots(vectors: readonly Term[]): readonly Term[];
  toMemory(vectors: readonly Term[]): readonly Term[];
}

function pieceOf(side: TileSide, arrangement: Arrangement, width: number, number: Term, line: Term, lane: Term): Piece {
  const lanes = countTo(width);
  if (arrangement === "dense") {
    const places = lanes.map((row) => side.start.add(line.add(row).mul(side.lineStride)).add(number).add(lane));
    return { numbers: lanes.map((at) => number.add(at)), places, toSlots: transposed, toMemory: transposed };
  }
  if (arrangement === "complexColumns") {
    const first = side.at(number).add(line.mul(2));
    const mixed = (from: (lane: number, half: number) => number) => (vectors: readonly Term[]) =>
      [0, 1].map((half) =>
        vectors[0].mix(
          vectors[1],
          lanes.map((each) => from(each, half)),
        ),
      );
    return {
      numbers: [number, number.add(1)],
      places: [first.add(lane), first.add(width).add(lane)],
      toSlots: mixed((each, part) => 2 * each + part),
      toMemory: mixed((each, half) => (each % 2) * width + ((half * width + each) >> 1)),
    };
  }
  const place = side.at(number).add(line.add(lane).mul(arrangement === "realColumns" ? 1 : side.lineStride));
  return { numbers: [number], places: [place], toSlots: (same) => same, toMemory: (same) => same };
}

/** A tile's lines in the cache. */
class Bundles {
  readonly memory: Memory;
  private readonly builder: Builder;
  private readonly width: number;
  private readonly lines: Term;
  private readonly slots: Term;
  /** The lines that are in full bundles. */
  private readonly bundled: Term;

  constructor({ precision, width, capacity }: Variant, lines: Term, slots: Term) {
    this.builder = lines.builder;
    this.memory = this.builder.scratch("private", precision, capacity * width);
    this.width = width;
    this.lines = lines;
    this.slots = slots;
    this.bundled = lines.sub(lines.rem(width));
  }

  /** Where a slot is, in the bundle that starts with this line. */
  at(first: Term, slot: Term, lane: Term): Term {
    return first.mul(this.slots).add(slot.mul(this.width)).add(lane);
  }

  load(side: TileSide, arrangement: Arrangement): void {
    const { builder, memory, width, bundled } = this;
    this.eachPiece(side, arrangement, ({ places, toSlots }, slots) => {
      const vectors = toSlots(places.map((place) => builder.load(side.memory, place)));
      for (const [at, vector] of vectors.entries()) builder.store(memory, slots[at], vector);
    });
    // Whatever lay in idle lanes might be subnormal, and so slow.
    builder.if(bundled.lt(this.lines), () =>
      builder.for(0, side.count, 1, (number) =>
        builder.lanes(width, (lane) => builder.store(memory, this.at(bundled, side.slotOf(number), lane), 0)),
      ),
    );
    this.eachLeftover(side, (place, slot) => builder.store(memory, slot, builder.load(side.memory, place)));
  }

  store(side: TileSide, arrangement: Arrangement, scale: Term): void {
    const { builder, memory } = this;
    const scaled = (slot: Term): Term => builder.load(memory, slot).mul(scale);
    this.eachPiece(side, arrangement, ({ places, toMemory }, slots) => {
      for (const [at, vector] of toMemory(slots.map(scaled)).entries()) builder.store(side.memory, places[at], vector);
    });
    this.eachLeftover(side, (place, slot) => builder.store(side.memory, place, scaled(slot)));
  }

  private eachPiece(side: TileSide, arrangement: Arrangement, visit: (piece: Piece, slots: Term[]) => void): void {
    const { builder, width, bundled } = this;
    const move = (number: Term, first: Term): void =>
      builder.lanes(width, (lane) => {
        const piece = pieceOf(side, arrangement, width, number, first, lane);
        const slots = piece.numbers.map((each) => this.at(first, side.slotOf(each), lane));
        visit(piece, slots);
      });
    if (arrangement === "dense") {
      // The last square overlaps the one before.
      const last = side.count.sub(width);
      builder.for(0, bundled, width, (first) => builder.for(0, side.count, width, (at) => move(at.min(last), first)));
      return;
    }
    builder.if(bundled.gt(0), () =>
      builder.for(0, side.count, arrangement === "complexColumns" ? 2 : 1, (number) =>
        builder.for(0, bundled, width, (first) => move(number, first)),
      ),
    );
  }

  private eachLeftover(side: TileSide, visit: (place: Term, slot: Term) => void): void {
    const { builder, bundled } = this;
    if (this.width === 1) return;
    builder.for(bundled, this.lines, 1, (line) =>
      builder.for(0, side.count, 1, (number) =>
        visit(side.at(number).add(line.mul(side.lineStride)), this.at(bundled, side.slotOf(number), line.sub(bundled))),
      ),
    );
  }
}

const template = new KernelTemplate<Variant, FourierContext>("fourier", (source, variant) => {
  const { builder } = source;
  const { precision, width } = variant;
  const { lines, input, output, number, scale } = locateLines(source, variant);
  const slots = source.index("slots", ({ pass }) => pass.plan.slots);
  const bundles = new Bundles(variant, lines, slots);

  bundles.load(input, variant.reads);
  builder.for(0, ceilDivide(lines, width), 1, (bundle) => {
    const first = bundle.mul(width);
    const team: Team = {
      sweep(outer, inner, body) {
        const run = (block: Term): void =>
          builder.for(0, inner, 1, (at) =>
            builder.lanes(width, (lane) => {
              const get = (slot: Term): Term => builder.load(bundles.memory, bundles.at(first, slot, lane));
              body(
                {
                  first,
                  lane,
                  get,
                  set: (slot, to) => builder.store(bundles.memory, bundles.at(first, slot, lane), to),
                },
                at,
                block,
              );
            }),
          );
        if (outer === 1) run(builder.index(0));
        else builder.for(0, outer, 1, run);
      },
      settle() {},
      locals: (length) => builder.scratch("lane", precision, length),
    };
    new LineTransform(source, variant, team).write(number);
  });
  bundles.store(output, variant.writes, scale);
});

function arrangementOf(side: PassSide, lineStride: number, width: number): Arrangement {
  if (width === 1) return "strided";
  if (isDenseSide(side) && side.count >= width) return "dense";
  if (side.gap === 1 && lineStride === 2 && side.count % 2 === 0) return "complexColumns";
  return lineStride === 1 ? "realColumns" : "strided";
}

export function fourier(geometry: CpuGeometry, runtime: Runtime, pass: FourierPass): void {
  const { plan, lines } = pass;
  const { lanes: width, points } = fourierLimits(geometry, plan.precision);
  const capacity = 2 * points + SPARE_SLOTS;
  const strides = innerStrides(lines);
  const reads = arrangementOf(pass.input, strides[0], width);
  const writes = arrangementOf(pass.output, strides[1], width);

  const bundleBytes = (plan.slots - 2) * width * bytesOf(plan.precision);
  const across = reads === "dense" && writes === "dense" ? 1 : Math.min(BUNDLES_ACROSS, TILE_BYTES / bundleBytes);
  const wanted = Math.min(Math.max(across, NEAR_BYTES / bundleBytes), capacity / plan.slots, innerExtent(lines));
  const tile = width * Math.max(Math.floor(wanted), 1);
  const variant = Object.assign(fourierVariant(pass), { width, capacity, reads, writes });
  template.launch(runtime, variant, { pass, tile }, fourierGroups(pass, tile), fourierWork(pass));
}
