import type { Builder, Memory, Term } from "@lanewise/compiler";
import { isDenseSide, type PassSide, type ScratchLine, type TileSide } from "@lanewise/core";
import { countTo } from "./sort/network.ts";
import { transposed } from "./squares.ts";

/** How many numbers of a dense line are copied in a round, where lines go one by one. */
const LONE_STRETCH = 8;

/**
 * How a side is moved in whole vectors. Dense lines are transposed in squares, and a lone one goes by whole points.
 * Neighbouring complex lines have their parts sorted out, and neighbouring real ones are vectors as they are. Any
 * others go number by number.
 */
export type Arrangement = "dense" | "densePoints" | "complexColumns" | "realColumns" | "strided";

const isDense = (arrangement: Arrangement): boolean => arrangement === "dense" || arrangement === "densePoints";

const stretchOf = (width: number): number => (width === 1 ? LONE_STRETCH : width);

/** `hasPoints` says that the line is a lone one, and that each two of its numbers can move as one point. */
export function arrangementOf(side: PassSide, lineStride: number, width: number, hasPoints: boolean): Arrangement {
  if (isDenseSide(side) && side.count >= stretchOf(width))
    return hasPoints && side.count % 2 === 0 ? "densePoints" : "dense";
  if (width === 1) return "strided";
  if (side.gap === 1 && lineStride === 2 && side.count % 2 === 0) return "complexColumns";
  return lineStride === 1 ? "realColumns" : "strided";
}

const unchanged = (vectors: readonly Term[]): readonly Term[] => vectors;

/** A few vectors of one bundle, as they lie in memory and as the slots of `numbers`. */
interface Piece {
  readonly numbers: readonly Term[];
  readonly places: readonly Term[];
  toSlots(vectors: readonly Term[]): readonly Term[];
  toMemory(vectors: readonly Term[]): readonly Term[];
}

function pieceOf(side: TileSide, arrangement: Arrangement, width: number, number: Term, line: Term, lane: Term): Piece {
  const lanes = countTo(width);
  if (isDense(arrangement) && width === 1) {
    const step = arrangement === "densePoints" ? 2 : 1;
    const numbers = countTo(LONE_STRETCH / step).map((at) => number.add(at * step));
    const places = numbers.map((each) => side.start.add(line.mul(side.lineStride)).add(each).add(lane));
    return { numbers, places, toSlots: unchanged, toMemory: unchanged };
  }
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
  return { numbers: [number], places: [place], toSlots: unchanged, toMemory: unchanged };
}

/** A tile's lines in the cache. */
export class Bundles {
  readonly memory: Memory;
  private readonly builder: Builder;
  private readonly width: number;
  private readonly lines: Term;
  private readonly slots: Term;
  /** The lines that are in full bundles. */
  private readonly bundled: Term;

  constructor(memory: Memory, width: number, lines: Term, slots: Term) {
    this.builder = lines.builder;
    this.memory = memory;
    this.width = width;
    this.lines = lines;
    this.slots = slots;
    this.bundled = lines.sub(lines.rem(width));
  }

  /** Where a slot is, in the bundle that starts with this line. */
  at(first: Term, slot: Term, lane: Term): Term {
    return first.mul(this.slots).add(slot.mul(this.width)).add(lane);
  }

  line(first: Term, lane: Term): ScratchLine {
    const { builder, memory } = this;
    return {
      first,
      lane,
      get: (slot) => builder.load(memory, this.at(first, slot, lane)),
      set: (slot, value) => builder.store(memory, this.at(first, slot, lane), value),
    };
  }

  load(side: TileSide, arrangement: Arrangement): void {
    const { builder, memory, width, bundled } = this;
    this.eachPiece(side, arrangement, ({ places, toSlots }, slots) => {
      const vectors = toSlots(places.map((place) => builder.load(side.memory, place)));
      for (const [at, vector] of vectors.entries()) builder.store(memory, slots[at], vector);
    });
    if (width === 1) return;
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
      builder.lanes(arrangement === "densePoints" ? 2 : width, (lane) => {
        const piece = pieceOf(side, arrangement, width, number, first, lane);
        const slots = piece.numbers.map((each) => this.at(first, side.slotOf(each), lane));
        visit(piece, slots);
      });
    if (isDense(arrangement)) {
      // The last stretch overlaps the one before.
      const last = side.count.sub(stretchOf(width));
      builder.for(0, bundled, width, (first) =>
        builder.for(0, side.count, stretchOf(width), (at) => move(at.min(last), first)),
      );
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
