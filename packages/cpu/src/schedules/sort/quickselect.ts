import type { Term } from "@lanewise/compiler";
import { type Buffer, KernelTemplate, type Key, precedes, type Runtime, SortEnds, type SortJob } from "@lanewise/core";
import { vectorLoop } from "../vectors.ts";
import { Block } from "./block.ts";
import { bracket } from "./bracket.ts";
import { Items, type ItemVariant, readItem, writeItem } from "./items.ts";
import { countTo } from "./network.ts";
import { drawSample, LEAST_SAMPLE, MOST_SAMPLE, samplingOf } from "./sample.ts";

export const MOST_RANKS = 4;
/** A range of up to this many vectors is sorted outright. */
const FINAL_VECTORS = 32;
/** From this length on, a first pass sets most of a row aside. It lists positions, which must fit a word. */
const BRACKETED = [2 ** 11, 2 ** 31];
const MOST_TASKS = 64;

interface Context {
  readonly job: SortJob;
  readonly ranks: readonly number[];
  readonly rowsPerTask: number;
  /** Room for one row's items in each task. */
  readonly room: readonly Buffer[];
}

/** Moves the items that pass to the front of a range, without a branch, and returns where they end. */
function split(items: Items, [begin, end]: readonly Term[], passes: (item: Key) => Term): Term {
  const { builder } = begin;
  const boundary = builder.variable(begin);
  const place = (at: Term): void => {
    const item = items.load(at);
    items.store(at, items.load(boundary.get()));
    items.store(boundary.get(), item);
    boundary.set(boundary.get().add(passes(item).to("index")));
  };
  const tail = end.sub(end.sub(begin).rem(4));
  builder.for(begin, tail, 4, (at) => countTo(4).forEach((step) => void place(at.add(step))));
  builder.for(tail, end, 1, place);
  return boundary.get();
}

const template = new KernelTemplate<ItemVariant, Context>("quickselect", (source, variant) => {
  const { builder } = source;
  const ends = new SortEnds(source, variant);
  const items = new Items(builder, variant, (at) => source.buffer(`room${at}`, variant.word, ({ room }) => room[at]));
  const block = new Block(builder, variant, MOST_SAMPLE);
  const ranks = builder.scratch("private", "int64", MOST_RANKS);
  for (const at of countTo(MOST_RANKS)) {
    const rank = source.index(`rank${at}`, (context) => context.ranks[at] ?? 0);
    builder.store(ranks, at, rank.to("int64"));
  }
  const [zero, task] = [builder.index(0), builder.position("group")];
  const perTask = source.index("rowsPerTask", (context) => context.rowsPerTask);
  const rankCount = source.index("rankCount", (context) => context.ranks.length);
  const rankAt = (at: Term): Term => builder.load(ranks, at).to("index");
  const base = task.mul(ends.length);

  /** Narrows a range until `target` is in place, and returns the end of what is known to be in place with it. */
  function select(target: Term, range: readonly Term[]): Term {
    const [low, high] = range.map((bound) => builder.variable(bound));
    builder.while(
      () => low.get().le(target),
      () => {
        const [begin, end] = [low.get(), high.get()];
        const size = end.sub(begin);
        const isFinal = size.le(Math.max(FINAL_VECTORS * variant.width, LEAST_SAMPLE));
        const { count: sampleSize, deviation } = samplingOf(size);
        const count = isFinal.select(size, sampleSize);
        builder.if(
          isFinal,
          () => vectorLoop(builder, variant, [zero, size], (at) => block.store(at, items.load(begin.add(at)))),
          () => drawSample(size, count, (at, position) => block.store(at, items.load(begin.add(position)))),
        );
        const height = block.sortAll(count);
        builder.if(
          isFinal,
          () => {
            block.forEachRanked(count, height, (rank, item) => items.store(begin.add(rank), item));
            low.set(end);
          },
          () => {
            // A pivot a little nearer the middle than the target most likely leaves the target on the short side.
            const [estimate, middle] = [target.sub(begin).mul(count).div(size), count.div(2)];
            const nearer = middle.max(estimate.sub(deviation)).min(estimate.add(deviation));
            const pivot = block.ranked(nearer, height);
            const boundary = split(items, [begin, end], (item) => precedes(item, pivot));
            builder.if(
              boundary.eq(begin),
              () => low.set(split(items, [begin, end], (item) => precedes(pivot, item).not())),
              () => {
                low.set(target.lt(boundary).select(begin, boundary));
                high.set(target.lt(boundary).select(boundary, end));
              },
            );
          },
        );
      },
    );
    return low.get();
  }

  builder.for(task.mul(perTask), task.add(1).mul(perTask).min(ends.rows), 1, (row) => {
    const origin = row.mul(ends.length);
    const wanted = [zero, rankCount.sub(1)].map(rankAt);
    const [first, last] = [zero, ends.length].map((bound) => builder.variable(bound));
    const [undecided] = items.memories;
    builder.if(ends.length.ge(BRACKETED[0]).and(ends.length.lt(BRACKETED[1])), () => {
      const [begin, end] = bracket({ ends, variant, origin, block, undecided, base }, wanted);
      builder.if(begin.le(wanted[0]).and(wanted[1].lt(end)), () => {
        first.set(begin);
        last.set(end);
      });
    });
    const [skipped, count] = [first.get(), last.get().sub(first.get())];
    const stage = (positionOf: (at: Term) => Term) => (): void =>
      vectorLoop(builder, variant, [zero, count], (at) => {
        const position = positionOf(at);
        items.store(base.add(at), readItem(ends, variant, origin.add(position), position));
      });
    builder.if(
      count.eq(ends.length),
      stage((at) => at),
      stage((at) => builder.load(undecided, base.add(at)).to("index")),
    );
    const settled = builder.variable(base);
    builder.for(0, rankCount, 1, (at) =>
      settled.set(select(base.add(rankAt(at)).sub(skipped), [settled.get(), base.add(count)])),
    );
    vectorLoop(builder, variant, [zero, count], (at) =>
      writeItem(ends, variant, origin.add(skipped).add(at), items.load(base.add(at))),
    );
  });
});

/** Partitions each row on one thread, around pivots from sorted samples. */
export function quickselect(runtime: Runtime, variant: ItemVariant, job: SortJob, ranks: readonly number[]): void {
  const { rows, length } = job;
  const rowsPerTask = Math.ceil(rows / MOST_TASKS);
  const tasks = Math.ceil(rows / rowsPerTask);
  const room = countTo(variant.words).map(() => runtime.allocate(variant.word, tasks * length));
  template.launch(runtime, variant, { job, ranks, rowsPerTask, room }, tasks, 8 * rows * length);
  for (const buffer of room) buffer.disown();
}
