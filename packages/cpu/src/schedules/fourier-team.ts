import type { Memory, Term } from "@lanewise/compiler";
import { type Pair, type Points, type Precision, singlePoints, type Team } from "@lanewise/core";
import type { Bundles } from "./fourier-bundles.ts";
import { countTo } from "./sort/network.ts";
import { transposed } from "./squares.ts";

/** The points of a lone line that are taken together. The span of each stage but the last is most often a multiple. */
const RUN = 4;
/** The shuffles that take a run's parts apart, and those that put them back. Each is one instruction, in its type. */
const SHUFFLES = {
  float32: {
    apart: [
      [0, 2, 4, 6],
      [1, 3, 5, 7],
    ],
    back: [
      [0, 4, 1, 5],
      [2, 6, 3, 7],
    ],
  },
  float64: {
    apart: [
      [0, 4, 2, 6],
      [1, 5, 3, 7],
    ],
    back: [
      [0, 4, 2, 6],
      [1, 5, 3, 7],
    ],
  },
};

export interface TeamVariant {
  readonly precision: Precision;
  readonly width: number;
  /** Whether lanes take neighbouring butterflies of a lone line. */
  readonly takesRuns: boolean;
}

/** Runs of the lone line that starts at this place in scratch. */
function runsOf(precision: Precision, scratch: Memory, start: Term, lane: Term): Points {
  const { builder } = lane;
  const { apart, back } = SHUFFLES[precision];
  const lookUp = (memory: Memory, at: Term): Pair => {
    const [low, high] = [0, RUN].map((half) => builder.load(memory, at.add(half).add(lane)));
    return [low.mix(high, apart[0]), low.mix(high, apart[1])];
  };
  return {
    lookUp,
    read: (slot) => lookUp(scratch, start.add(slot)),
    write(slot, [real, imaginary]) {
      for (const [half, order] of back.entries())
        builder.store(
          scratch,
          start
            .add(slot)
            .add(half * RUN)
            .add(lane),
          real.mix(imaginary, order),
        );
    },
  };
}

/** One thread, on the bundle that starts with this line. */
export function teamFor({ precision, width, takesRuns }: TeamVariant, bundles: Bundles, first: Term): Team {
  const { builder } = first;
  const zero = builder.index(0);
  const team: Team = {
    sweep(outer, inner, body) {
      const run = (block: Term): void =>
        builder.for(0, inner, 1, (at) => builder.lanes(width, (lane) => body(bundles.line(first, lane), at, block)));
      if (outer === 1) run(zero);
      else builder.for(0, outer, 1, run);
    },
    settle() {},
    locals: (length) => builder.scratch(width > 1 ? "lane" : "private", precision, length),
  };
  if (!takesRuns) return team;
  return {
    ...team,
    mapBlocks(slot, blocks, length, body) {
      const taken = blocks.sub(blocks.rem(RUN));
      builder.for(0, taken, RUN, (block) =>
        builder.lanes(RUN, (lane) => {
          const start = bundles.at(first, slot.add(block.mul(2 * length)), lane);
          const squares = countTo((2 * length) / RUN).map((square) =>
            countTo(RUN).map((row) => start.add(2 * length * row + RUN * square)),
          );
          const parts = squares.flatMap((rows) => transposed(rows.map((row) => builder.load(bundles.memory, row))));
          const results = body(countTo(length).map((point): Pair => [parts[2 * point], parts[2 * point + 1]])).flat();
          for (const [square, rows] of squares.entries()) {
            const vectors = transposed(results.slice(RUN * square, RUN * (square + 1)));
            for (const [row, vector] of vectors.entries()) builder.store(bundles.memory, rows[row], vector);
          }
        }),
      );
      return taken;
    },
    sweepRuns(outer, inner, body) {
      const [start, tail] = [bundles.at(first, zero, zero), inner.sub(inner.rem(RUN))];
      builder.for(0, outer, 1, (block) => {
        builder.for(0, tail, RUN, (at) =>
          builder.lanes(RUN, (lane) => body(runsOf(precision, bundles.memory, start, lane), at, block)),
        );
        builder.for(tail, inner, 1, (at) => body(singlePoints(bundles.line(first, zero)), at, block));
      });
    },
  };
}
