import type { Term } from "@lanewise/compiler";
import { type Buffer, KernelTemplate, type Key, precedes, type Runtime, SortEnds, type SortJob } from "@lanewise/core";
import { vectorLoop } from "../vectors.ts";
import { Block } from "./block.ts";
import { Items, type ItemVariant, readItem, writeItem } from "./items.ts";
import { countTo } from "./network.ts";

export const MOST_RANKS = 4;
/** A range of up to this many vectors is sorted outright. */
const FINAL_VECTORS = 32;
const LEAST_SAMPLE = 32;
const MOST_SAMPLE = 1024;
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
  const base = task.mul(ends.length);

  /** Narrows the range around `target`, and empties it at the end of what is in its final place. */
  function select(target: Term, from: Term): Term {
    const [low, high] = [from, base.add(ends.length)].map((bound) => builder.variable(bound));
    const random = builder.variable(builder.constant("uint32", 1));
    builder.while(
      () => low.get().le(target),
      () => {
        const [begin, end] = [low.get(), high.get()];
        const size = end.sub(begin);
        const isFinal = size.le(Math.max(FINAL_VECTORS * variant.width, LEAST_SAMPLE));
        const [sampleSize, margin] = [LEAST_SAMPLE, 3].map((start) => builder.variable(builder.index(start)));
        builder.while(
          () => sampleSize.get().mul(64).lt(size).and(sampleSize.get().lt(MOST_SAMPLE)),
          () => {
            sampleSize.set(sampleSize.get().mul(2));
            margin.set(margin.get().mul(3).div(2));
          },
        );
        const count = isFinal.select(size, sampleSize.get());
        const spacing = size.div(count);
        builder.if(
          isFinal,
          () => vectorLoop(builder, variant, [zero, size], (at) => block.store(at, items.load(begin.add(at)))),
          // One item from anywhere in each stretch, so that no period in the data can bias the sample.
          () =>
            builder.for(0, count, 1, (at) => {
              random.set(random.get().mul(1664525).add(1013904223));
              const within = random.get().shr(16).to("int64").mul(spacing.to("int64")).shr(16).to("index");
              block.store(at, items.load(begin.add(at.mul(spacing)).add(within)));
            }),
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
            const nearer = middle.max(estimate.sub(margin.get())).min(estimate.add(margin.get()));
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
    vectorLoop(builder, variant, [zero, ends.length], (at) =>
      items.store(base.add(at), readItem(ends, variant, origin.add(at), at)),
    );
    const settled = builder.variable(base);
    builder.for(
      0,
      source.index("rankCount", (context) => context.ranks.length),
      1,
      (at) => settled.set(select(base.add(builder.load(ranks, at).to("index")), settled.get())),
    );
    vectorLoop(builder, variant, [zero, ends.needed], (at) =>
      writeItem(ends, variant, origin.add(at), items.load(base.add(at))),
    );
  });
});

/** Partitions each row on one thread, around pivots from sorted samples. It takes about one pass and a half for a rank. */
export function quickselect(runtime: Runtime, variant: ItemVariant, job: SortJob, ranks: readonly number[]): void {
  const { rows, length } = job;
  const rowsPerTask = Math.ceil(rows / MOST_TASKS);
  const tasks = Math.ceil(rows / rowsPerTask);
  const room = countTo(variant.words).map(() => runtime.allocate(variant.word, tasks * length));
  template.launch(runtime, variant, { job, ranks, rowsPerTask, room }, tasks, 8 * rows * length);
  for (const buffer of room) buffer.disown();
}
