import type { Term } from "@lanewise/compiler";
import {
  type Buffer,
  bytesOf,
  KernelTemplate,
  precedes,
  type Runtime,
  SortEnds,
  type SortJob,
  type Source,
  selectKey,
  takenFromFirst,
} from "@lanewise/core";
import { vectorLoop } from "../vectors.ts";
import { Block } from "./block.ts";
import { Items, type ItemVariant, readItem, writeItem } from "./items.ts";
import { countTo, mergeLanes, mergeRegisters, shuffled, sumOfLanes } from "./network.ts";

const BLOCK_BYTES = 2 ** 15;
/** Without vectors, merging overtakes the network much sooner. */
const SCALAR_BLOCK = 128;
/** A task takes about this many items, in whole rows if they are short. */
const TASK_ITEMS = 2 ** 12;
/** Up to this length, each lane sorts a row of its own. */
const SHORT_ROW = 256;
/** Sorting an item takes about as long as this many steps of a map. */
const WORK_PER_ITEM = 16;

const blockLengthOf = ({ word, words, width }: ItemVariant): number =>
  width === 1 ? SCALAR_BLOCK : 2 ** Math.floor(Math.log2(BLOCK_BYTES / (words * bytesOf(word))));

/** How many items one step of a merge takes. */
const chunkOf = ({ words, width }: ItemVariant): number => (words === 1 ? 8 : 4) * width;

/** Each block has room for a chunk of padding after it, so that a merge can read past the end of a run. */
const blockPitchOf = (variant: ItemVariant): number => blockLengthOf(variant) + chunkOf(variant);

interface Pass {
  readonly job: SortJob;
  readonly blocksPerRow: number;
  readonly blocksPerRun: number;
  readonly blocksPerTask: number;
  readonly rowPitch: number;
  /** Whether it writes the job's output, and not runs. */
  readonly isLast: boolean;
  readonly from: readonly Buffer[];
  readonly to: readonly Buffer[];
}

function open(source: Source<Pass>, variant: ItemVariant) {
  const { builder } = source;
  const runs = (side: "from" | "to"): Items =>
    new Items(builder, variant, (at) => source.buffer(`${side}${at}`, variant.word, (pass) => pass[side][at]));
  const to = runs("to");
  return {
    ends: new SortEnds(source, variant),
    runs,
    to,
    blocksPerRow: source.index("blocksPerRow", (pass) => pass.blocksPerRow),
    rowPitch: source.index("rowPitch", (pass) => pass.rowPitch),
    isLast: source.scalar("isLast", "bool", (pass) => pass.isLast),
    endRun: (end: Term): void =>
      builder.for(end, end.add(chunkOf(variant)), variant.width, (at) =>
        builder.lanes(variant.width, (lane) => to.store(at.add(lane), to.padding)),
      ),
  };
}

const sortBlocks = new KernelTemplate<ItemVariant, Pass>("sortBlocks", (source, variant) => {
  const { builder } = source;
  const { ends, to, blocksPerRow, rowPitch, isLast, endRun } = open(source, variant);
  const blockLength = blockLengthOf(variant);
  const block = new Block(builder, variant, blockLength);
  const perTask = source.index("blocksPerTask", (pass) => pass.blocksPerTask);
  const first = builder.position("group").mul(perTask);
  builder.for(first, first.add(perTask).min(ends.rows.mul(blocksPerRow)), 1, (number) => {
    const [row, inRow] = [number.div(blocksPerRow), number.rem(blocksPerRow)];
    const front = inRow.mul(blockLength);
    const [origin, count] = [row.mul(ends.length).add(front), ends.length.sub(front).min(blockLength)];
    vectorLoop(builder, variant, [builder.index(0), count], (at) =>
      block.store(at, readItem(ends, variant, origin.add(at), front.add(at))),
    );
    const height = block.sortAll(count);
    builder.if(
      isLast,
      () => block.forEachRanked(count, height, (rank, item) => writeItem(ends, variant, origin.add(rank), item)),
      () => {
        const run = row.mul(rowPitch).add(inRow.mul(blockPitchOf(variant)));
        block.forEachRanked(count, height, (rank, item) => to.store(run.add(rank), item));
        endRun(run.add(count));
      },
    );
  });
});

/** A task makes one block's worth of the merge of two runs. */
const mergeRuns = new KernelTemplate<ItemVariant, Pass>("mergeRuns", (source, variant) => {
  const { builder } = source;
  const { width, word } = variant;
  const { ends, runs, to, blocksPerRow, rowPitch, isLast, endRun } = open(source, variant);
  const [blockLength, blockPitch, chunk] = [blockLengthOf(variant), blockPitchOf(variant), chunkOf(variant)];
  const from = runs("from");
  const staged = new Items(builder, variant, () => builder.scratch("private", word, blockLength));
  const blocksPerRun = source.index("blocksPerRun", (pass) => pass.blocksPerRun);
  const task = builder.position("group");
  const [row, inRow] = [task.div(blocksPerRow), task.rem(blocksPerRow)];
  const inPair = inRow.rem(blocksPerRun.mul(2));
  const [runLength, left] = [blocksPerRun.mul(blockLength), ends.length.sub(inRow.sub(inPair).mul(blockLength))];
  const lengths = [left.min(runLength), left.sub(runLength).max(0).min(runLength)];
  const first = row.mul(rowPitch).add(inRow.sub(inPair).mul(blockPitch));
  // A run without a partner is merged with its own padding.
  const second = first.add(lengths[1].gt(0).select(blocksPerRun.mul(blockPitch), lengths[0]));
  const [skipped, total] = [inPair.mul(blockLength), lengths[0].add(lengths[1])];
  const count = total.sub(skipped).min(blockLength);
  const taken = takenFromFirst(skipped, lengths, (inSecond, inFirst) =>
    precedes(from.load(second.add(inSecond)), from.load(first.add(inFirst))),
  );
  const heads = [first.add(taken), second.add(skipped).sub(taken)].map((head) => builder.variable(head));
  const [firstEnd, secondEnd, target] = [first.add(lengths[0]), second.add(lengths[1]), first.add(skipped)];

  // The lesser of each item of one chunk and its mirror image in the other are the next chunk, as a bitonic sequence.
  builder.for(0, count, chunk, (done) =>
    builder.lanes(width, (lane) => {
      const [a, b] = heads.map((head) => head.get());
      let tally = builder.constant(word, 0);
      const keys = countTo(chunk / width).map((vector) => {
        const own = from.load(a.add(vector * width).add(lane));
        const other = shuffled(from.load(b.add(chunk - (vector + 1) * width).add(lane)), width - 1);
        const takesOther = precedes(other, own);
        tally = tally.add(takesOther.to(word));
        return word === "int32" ? [own[0].min(other[0])] : selectKey(takesOther, other, own);
      });
      const ofSecond = sumOfLanes(tally, width).to("index");
      // Padding can tie with the greatest items, and be taken in their place.
      heads[0].set(a.add(chunk).sub(ofSecond).min(firstEnd));
      heads[1].set(b.add(ofSecond).min(secondEnd));
      mergeRegisters(keys);
      const merged = countTo(keys.length / 2).flatMap((at) =>
        mergeLanes([keys[2 * at], keys[2 * at + 1]], lane, width),
      );
      const storeIn = (items: Items, front: Term) => (): void => {
        for (const [vector, key] of merged.entries()) items.store(front.add(vector * width).add(lane), key);
      };
      builder.if(isLast, storeIn(staged, done), storeIn(to, target.add(done)));
    }),
  );
  const origin = row.mul(ends.length).add(skipped);
  builder.if(
    isLast,
    () =>
      vectorLoop(builder, variant, [builder.index(0), count], (at) =>
        writeItem(ends, variant, origin.add(at), staged.load(at)),
      ),
    () => builder.if(skipped.add(count).eq(total), () => endRun(first.add(total))),
  );
});

const sortShortRows = new KernelTemplate<ItemVariant, { job: SortJob; rowsPerTask: number }>(
  "sortShortRows",
  (source, variant) => {
    const { builder } = source;
    const { width } = variant;
    const ends = new SortEnds(source, variant);
    const block = new Block(builder, variant, SHORT_ROW * width);
    const perTask = source.index("rowsPerTask", (context) => context.rowsPerTask);
    const begin = builder.position("group").mul(perTask);
    // The last task takes the leftover rows too, and its last vector of rows overlaps the one before.
    const end = begin.add(perTask.mul(2)).gt(ends.rows).select(ends.rows, begin.add(perTask));
    builder.for(begin, end, width, (next) => {
      const firstRow = next.min(end.sub(width));
      const forEachItem = (visit: (cell: Term, at: Term, position: Term) => void): void =>
        builder.for(0, ends.length, 1, (position) =>
          builder.lanes(width, (lane) =>
            visit(position.mul(width).add(lane), firstRow.add(lane).mul(ends.length).add(position), position),
          ),
        );
      forEachItem((cell, at, position) => block.store(cell, readItem(ends, variant, at, position)));
      block.sortColumns(ends.length);
      forEachItem((cell, at) => writeItem(ends, variant, at, block.load(cell)));
    });
  },
);

/** Networks sort blocks that fit the first-level cache, and passes of vector merges join them. All tasks are of one size. */
export function mergeSort(runtime: Runtime, variant: ItemVariant, job: SortJob): void {
  const { rows, length } = job;
  const { width, word, words } = variant;
  const work = rows * length * WORK_PER_ITEM;
  if (length <= SHORT_ROW && rows >= width && width > 1) {
    const rowsPerTask = Math.ceil(TASK_ITEMS / length / width) * width;
    sortShortRows.launch(runtime, variant, { job, rowsPerTask }, Math.max(1, Math.floor(rows / rowsPerTask)), work);
    return;
  }
  const blocksPerRow = Math.ceil(length / blockLengthOf(variant));
  const blocksPerTask = blocksPerRow > 1 ? 1 : Math.ceil(TASK_ITEMS / length);
  const rowPitch = (Math.ceil(length / chunkOf(variant)) + blocksPerRow) * chunkOf(variant);
  const spare = (leastBlocks: number): Buffer[] =>
    blocksPerRow >= leastBlocks
      ? countTo(words).map(() => runtime.allocate(word, rows * rowPitch))
      : countTo(words).map(() => job.output);
  const [from, to] = [spare(3), spare(2)];
  let pass: Pass = {
    job,
    blocksPerRow,
    blocksPerRun: 1,
    blocksPerTask,
    rowPitch,
    isLast: blocksPerRow === 1,
    from,
    to,
  };
  sortBlocks.launch(runtime, variant, pass, Math.ceil((rows * blocksPerRow) / blocksPerTask), work);
  for (let blocksPerRun = 1; blocksPerRun < blocksPerRow; blocksPerRun *= 2) {
    pass = { ...pass, blocksPerRun, isLast: 2 * blocksPerRun >= blocksPerRow, from: pass.to, to: pass.from };
    mergeRuns.launch(runtime, variant, pass, rows * blocksPerRow, work / 4);
  }
  for (const buffer of [...from, ...to]) if (buffer !== job.output) buffer.disown();
}
