import type { Memory, Term } from "@lanewise/compiler";
import { precedes, type SortEnds, selectKey } from "@lanewise/core";
import { vectorLoop } from "../vectors.ts";
import type { Block } from "./block.ts";
import { type ItemVariant, readItem } from "./items.ts";
import { drawSample, samplingOf } from "./sample.ts";

/** So many elements are classified a vector at a time, and then moved one by one. */
const BATCH = 512;

interface Row {
  readonly ends: Pick<SortEnds<never>, "key" | "length" | "carry">;
  readonly variant: ItemVariant;
  readonly origin: Term;
  readonly block: Block;
  /** Takes the positions of the undecided elements, from `base` on. */
  readonly undecided: Memory;
  readonly base: Term;
}

/**
 * Floyd and Rivest's first step. Two items of a sample all but surely enclose the wanted ranks, and what lies outside
 * them goes straight to its end of the output. Returns the range of ranks that is left, which may yet miss those wanted.
 */
export function bracket({ ends, variant, origin, block, undecided, base }: Row, ranks: readonly Term[]): Term[] {
  const { builder } = origin;
  const { length } = ends;
  const itemAt = (position: Term) => readItem(ends, variant, origin.add(position), position);
  const { count, deviation } = samplingOf(length);
  drawSample(length, count, (at, position) => block.store(at, itemAt(position)));
  const height = block.sortAll(count);
  const [low, high] = ranks.map((rank, side) => {
    const inSample = rank
      .mul(count)
      .div(length)
      .add(deviation.mul(side === 0 ? -5 : 5).div(2));
    const clamped = inSample.max(0).min(count.sub(1));
    const farthest = side === 0 ? block.padding.map((word) => word.not()) : block.padding;
    return selectKey(clamped.eq(inSample), block.ranked(clamped, height), farthest);
  });

  const [isLow, isHigh] = [low, high].map(() => builder.scratch("private", variant.word, BATCH));
  const [front, back, listed] = [origin, origin.add(length).sub(1), base].map((start) => builder.variable(start));
  builder.for(0, length, BATCH, (first) => {
    const batch = [builder.index(0), length.sub(first).min(BATCH)] as const;
    vectorLoop(builder, variant, batch, (at) => {
      const item = itemAt(first.add(at));
      builder.store(isLow, at, precedes(item, low).to(variant.word));
      builder.store(isHigh, at, precedes(high, item).to(variant.word));
    });
    // Each element is written to all three places, and only the right one moves on.
    builder.for(...batch, 1, (at) => {
      const position = first.add(at);
      const [goesFront, goesBack] = [isLow, isHigh].map((flags) => builder.load(flags, at).to("index"));
      ends.carry(origin.add(position), position, [front.get(), back.get()]);
      builder.store(undecided, listed.get(), position.to(variant.word));
      front.set(front.get().add(goesFront));
      back.set(back.get().sub(goesBack));
      listed.set(listed.get().add(1).sub(goesFront).sub(goesBack));
    });
  });
  return [front.get().sub(origin), back.get().add(1).sub(origin)];
}
