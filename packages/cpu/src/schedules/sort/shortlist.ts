import type { Term } from "@lanewise/compiler";
import { KernelTemplate, precedes, type Runtime, SortEnds, type SortJob } from "@lanewise/core";
import { vectorLoop } from "../vectors.ts";
import { Block } from "./block.ts";
import { Items, type ItemVariant, readItem, writeItem } from "./items.ts";
import { countTo, sumOfLanes } from "./network.ts";

const MOST_NEEDED = 512;
const LEAST_LIST = 32;
/** How many elements are looked at between two checks of the list's length. */
const BATCH = 32;
const MOST_STRETCHES = 256;
const TASK_ELEMENTS = 2 ** 14;

interface Context {
  readonly job: SortJob;
  readonly rowsPerTask: number;
  /** A power of two. */
  readonly stretches: number;
}

const template = new KernelTemplate<ItemVariant, Context>("shortlist", (source, variant) => {
  const { builder } = source;
  const ends = new SortEnds(source, variant);
  const room = 2 * MOST_NEEDED;
  const block = new Block(builder, variant, room);
  const list = new Items(builder, variant, () => builder.scratch("private", variant.word, room));
  const perTask = source.index("rowsPerTask", (context) => context.rowsPerTask);
  const stretches = source.index("stretches", (context) => context.stretches);
  const hop = source.index("hop", (context) => Math.floor(0.382 * context.stretches) | 1);
  const stretch = source.index("stretch", ({ job, stretches }) => Math.ceil(job.length / stretches / BATCH) * BATCH);
  const limit = ends.needed
    .mul(2)
    .max(LEAST_LIST)
    .min(room - BATCH);
  const [zero, firstRow] = [builder.index(0), builder.position("group").mul(perTask)];

  builder.for(firstRow, firstRow.add(perTask).min(ends.rows), 1, (row) => {
    const origin = row.mul(ends.length);
    const itemAt = (position: Term) => readItem(ends, variant, origin.add(position), position);
    const listed = builder.variable(zero);
    const worst = list.padding.map((word) => builder.variable(word));
    const prune = (): void => {
      vectorLoop(builder, variant, [zero, listed.get()], (at) => block.store(at, list.load(at)));
      block.forEachRanked(ends.needed, block.sortAll(listed.get()), (rank, item) => list.store(rank, item));
      listed.set(ends.needed);
      for (const [at, word] of list.load(ends.needed.sub(1)).entries()) worst[at].set(word);
    };
    // Stretches are taken out of order, or each element of a sorted row would beat those before it. One more turn prunes.
    builder.for(0, stretches.add(1), 1, (turn) => {
      const isOver = turn.eq(stretches);
      const next = builder.variable(turn.mul(hop).rem(stretches).mul(stretch));
      const end = isOver.select(0, next.get().add(stretch).min(ends.length));
      const owesPruning = builder.variable(isOver);
      builder.while(
        () => next.get().lt(end).or(owesPruning.get()),
        () => {
          const [first, bar] = [next.get(), worst.map((word) => word.get())];
          const mayEnter = builder.variable(builder.constant("bool", true));
          builder.if(first.add(BATCH).le(end), () =>
            builder.lanes(variant.width, (lane) => {
              const entrants = countTo(BATCH / variant.width).map((vector) =>
                precedes(itemAt(first.add(vector * variant.width).add(lane)), bar).to(variant.word),
              );
              mayEnter.set(
                sumOfLanes(
                  entrants.reduce((some, other) => some.or(other)),
                  variant.width,
                ).ne(0),
              );
            }),
          );
          builder.if(mayEnter.get(), () => {
            const last = first.add(BATCH).min(end);
            vectorLoop(builder, variant, [first, last.max(first)], (at) => block.store(at.sub(first), itemAt(at)));
            builder.for(0, last.sub(first), 1, (at) => {
              const item = block.load(at);
              list.store(listed.get(), item);
              listed.set(listed.get().add(precedes(item, bar).to("index")));
            });
            builder.if(listed.get().ge(limit).or(isOver), prune);
          });
          next.set(first.add(BATCH));
          owesPruning.set(false);
        },
      );
    });
    vectorLoop(builder, variant, [zero, ends.needed], (rank) =>
      writeItem(ends, variant, origin.add(rank), list.load(rank)),
    );
  });
});

/** Whether so few positions are needed that most elements can be passed over at a glance. */
export const suitsShortlist = ({ givesPositions, needed, length }: SortJob): boolean =>
  givesPositions && needed <= MOST_NEEDED && length >= 64 * Math.max(needed, 4);

/** Sorts only the needed front of each row: it lists what beats the worst of the best so far, and prunes a full list. */
export function shortlist(runtime: Runtime, variant: ItemVariant, job: SortJob): void {
  const { rows, length } = job;
  const rowsPerTask = Math.ceil(TASK_ELEMENTS / length);
  const stretches = Math.min(2 ** Math.floor(Math.log2(length / (4 * BATCH))), MOST_STRETCHES);
  template.launch(runtime, variant, { job, rowsPerTask, stretches }, Math.ceil(rows / rowsPerTask), 2 * rows * length);
}
