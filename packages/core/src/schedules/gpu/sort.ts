import type { Memory, Term } from "@lanewise/compiler";
import type { Runtime } from "../../device/runtime.ts";
import { bytesOf } from "../../dtypes.ts";
import { KernelTemplate, type Source } from "../../kernels/template.ts";
import type { Buffer } from "../../memory/buffer.ts";
import { extended } from "../../records.ts";
import type { Key } from "../sort-keys.ts";
import {
  type SearchJob,
  SortEnds,
  type SortingSchedules,
  type SortJob,
  takenFromFirst,
  writeSearch,
} from "../sorting.ts";
import { type GpuGeometry, groupSizeOf, indexBitsFor } from "./geometry.ts";
import { itemPrecedes, itemWordsOf, SortTile, type TileVariant } from "./sort-tile.ts";

const MOST_ITEMS_PER_THREAD = 11;
/** Beyond this, a thread's registers or a group's shared memory would leave room for few groups. */
const BYTES_PER_THREAD = 100;

/** One launch of a merge sort. It reads sorted runs of items, and writes longer ones or else the job's output. */
interface Pass {
  readonly job: SortJob;
  readonly tilesPerRow: number;
  /** A power of two. Rows that need less than a group share one. */
  readonly threadsPerRow: number;
  readonly tilesPerRun: number;
  readonly isLast: boolean;
  /** A buffer for each word of an item. */
  readonly from: readonly Buffer[];
  readonly to: readonly Buffer[];
  /** For each tile of a merge, how many items of the first run come before it. */
  readonly splits: Buffer;
}

function open(source: Source<Pass>, variant: TileVariant) {
  const { builder } = source;
  source.groupSize = variant.groupSize;
  source.indexBits = variant.indexBits;
  const ends = new SortEnds(source, variant);
  const items = (side: "from" | "to"): Memory[] =>
    itemWordsOf(variant).map((word, at) => source.buffer(`${side}${at}`, word, (pass) => pass[side][at]));
  return {
    ends,
    tilesPerRow: source.index("tilesPerRow", (pass) => pass.tilesPerRow),
    splits: (): Memory => source.buffer("splits", `int${variant.indexBits}`, (pass) => pass.splits),
    read: (at: Term): Key => items("from").map((memory) => builder.load(memory, at)),
    write: (at: Term, item: Key): void =>
      builder.if(
        source.scalar("isLast", "bool", (pass) => pass.isLast),
        () => ends.write(at, item[item.length - 1]),
        () => items("to").forEach((memory, word) => void builder.store(memory, at, item[word])),
      ),
  };
}

const sortTiles = new KernelTemplate<TileVariant, Pass>("sortTiles", (source, variant) => {
  const { builder } = source;
  const { itemsPerThread, groupSize } = variant;
  const { ends, tilesPerRow, write } = open(source, variant);
  const tile = new SortTile(builder, variant);
  const threadsPerRow = source.index("threadsPerRow", (pass) => pass.threadsPerRow);
  const rowShift = source.scalar("rowShift", "int32", (pass) => Math.log2(pass.threadsPerRow));
  const group = builder.position("group");
  const firstRow = group.div(tilesPerRow).mul(builder.index(groupSize).div(threadsPerRow));
  const front = group.rem(tilesPerRow).mul(tile.size);
  const ifInside = (cell: Term, visit: (at: Term, position: Term) => void): void => {
    const slot = cell.div(itemsPerThread).to("int32").shr(rowShift).to("index");
    const [row, position] = [firstRow.add(slot), front.add(cell).sub(slot.mul(threadsPerRow).mul(itemsPerThread))];
    builder.if(row.lt(ends.rows).and(position.lt(ends.length)), () =>
      visit(row.mul(ends.length).add(position), position),
    );
  };

  tile.fill((cell, keep) =>
    ifInside(cell, (at, position) => keep([...ends.key(at), position.to(`int${variant.indexBits}`)])),
  );
  tile.sortOwn();
  tile.publish();
  const threadsPerRun = builder.variable(builder.index(1));
  builder.while(
    () => threadsPerRun.get().lt(threadsPerRow),
    () => {
      const [pair, runLength] = [threadsPerRun.get().mul(2), threadsPerRun.get().mul(itemsPerThread)];
      const skipped = tile.thread.to("int32").and(pair.sub(1).to("int32")).to("index").mul(itemsPerThread);
      tile.merge(tile.own.sub(skipped), [runLength, runLength], skipped);
      tile.publish();
      threadsPerRun.set(pair);
    },
  );
  tile.drain(builder.index(tile.size), (cell) => ifInside(cell, (at) => write(at, tile.load(cell))));
});

/** The two runs of whose merge a tile is part. What lies past the needed items of a run was never written. */
function pairOf(source: Source<Pass>, variant: TileVariant, tile: Term) {
  const { ends, tilesPerRow } = open(source, variant);
  const tileSize = variant.groupSize * variant.itemsPerThread;
  const tilesPerRun = source.index("tilesPerRun", (pass) => pass.tilesPerRun);
  const [runLength, inRow] = [tilesPerRun.mul(tileSize), tile.rem(tilesPerRow)];
  const skipped = inRow.rem(tilesPerRun.mul(2)).mul(tileSize);
  const front = inRow.mul(tileSize).sub(skipped);
  const left = ends.length.sub(front);
  const lengths = [left, left.sub(runLength).max(0)].map((length) => length.min(runLength).min(ends.needed));
  const first = tile.div(tilesPerRow).mul(ends.length).add(front);
  return { first, second: first.add(runLength.min(left)), lengths, skipped, total: lengths[0].add(lengths[1]) };
}

// A launch of its own, since a whole group would otherwise wait for one thread's chain of loads.
const findSplits = new KernelTemplate<TileVariant, Pass>("findSplits", (source, variant) => {
  const { builder } = source;
  const { ends, tilesPerRow, read, splits } = open(source, variant);
  const tile = builder.position("group").mul(variant.groupSize).add(builder.position("thread"));
  builder.if(tile.lt(ends.rows.mul(tilesPerRow)), () => {
    const { first, second, lengths, skipped, total } = pairOf(source, variant, tile);
    const taken = takenFromFirst(skipped.min(total), lengths, (inSecond, inFirst) =>
      itemPrecedes(variant, read(second.add(inSecond)), read(first.add(inFirst))),
    );
    builder.store(splits(), tile, taken.to(splits().type));
  });
});

const mergeTiles = new KernelTemplate<TileVariant, Pass>("mergeTiles", (source, variant) => {
  const { builder } = source;
  const { ends, read, write, splits } = open(source, variant);
  const group = builder.position("group");
  const { first, second, lengths, skipped, total } = pairOf(source, variant, group);
  builder.if(skipped.lt(total.min(ends.needed)), () => {
    const tile = new SortTile(builder, variant);
    const count = total.sub(skipped).min(tile.size);
    const taken = builder.load(splits(), group).to("index");
    const takenAfter = builder.variable(lengths[0]);
    builder.if(skipped.add(count).lt(total), () => takenAfter.set(builder.load(splits(), group.add(1)).to("index")));
    const ofFirst = takenAfter.get().sub(taken);
    const origins = [first.add(taken), second.add(skipped).sub(taken).sub(ofFirst)];
    tile.fill((cell, keep) =>
      builder.if(cell.lt(count), () => keep(read(cell.lt(ofFirst).select(origins[0], origins[1]).add(cell)))),
    );
    tile.merge(builder.index(0), [ofFirst, count.sub(ofFirst)], tile.own.min(count));
    tile.publish();
    tile.drain(count, (cell) => write(first.add(skipped).add(cell), tile.load(cell)));
  });
});

/** A stable merge sort: groups sort tiles in shared memory, and each further pass merges pairs of runs a tile at a time. */
function sort(geometry: GpuGeometry, runtime: Runtime, job: SortJob): void {
  const { dtype, givesPositions, rows, length } = job;
  const size = rows * length;
  const groupSize = groupSizeOf(geometry);
  const base = { dtype, givesPositions, groupSize, indexBits: indexBitsFor(2 * size + job.input.offset) };
  const words = itemWordsOf(base);
  const itemBytes = words.reduce((sum, word) => sum + bytesOf(word), 0);
  const fitting = Math.floor(Math.min(BYTES_PER_THREAD, geometry.sharedBytes / groupSize) / itemBytes);
  const itemsPerThread = Math.min(MOST_ITEMS_PER_THREAD, (fitting - 1) | 1);
  const variant = extended(base, { itemsPerThread });
  const threadsPerRow = Math.min(groupSize, 2 ** Math.ceil(Math.log2(Math.ceil(length / itemsPerThread))));
  const tilesPerRow = Math.ceil(length / (groupSize * itemsPerThread));
  const tiles = Math.ceil((rows * threadsPerRow) / groupSize) * tilesPerRow;

  const spare = (leastTiles: number): Buffer[] =>
    words.map((word) => runtime.allocate(word, tilesPerRow >= leastTiles ? size : 1));
  const [from, to, splits] = [spare(3), spare(2), runtime.allocate(`int${base.indexBits}`, tiles)];
  let pass: Pass = { job, tilesPerRow, threadsPerRow, tilesPerRun: 1, isLast: tilesPerRow === 1, from, to, splits };
  sortTiles.launch(runtime, variant, pass, tiles, size);
  for (let tilesPerRun = 1; tilesPerRun < tilesPerRow; tilesPerRun *= 2) {
    pass = { ...pass, tilesPerRun, isLast: 2 * tilesPerRun >= tilesPerRow, from: pass.to, to: pass.from };
    findSplits.launch(runtime, variant, pass, Math.ceil(tiles / groupSize), tiles);
    mergeTiles.launch(runtime, variant, pass, tiles, size);
  }
  for (const buffer of [...from, ...to, splits]) buffer.disown();
}

const search = new KernelTemplate<Pick<TileVariant, "dtype" | "groupSize" | "indexBits">, SearchJob>(
  "search",
  (source, { dtype, groupSize, indexBits }) => {
    const { builder } = source;
    source.groupSize = groupSize;
    source.indexBits = indexBits;
    const at = builder.position("group").mul(groupSize).add(builder.position("thread"));
    builder.if(at.lt(source.index("count", (job) => job.output.size)), () => writeSearch(source, dtype, at));
  },
);

export const sortingSchedules = (geometry: GpuGeometry): SortingSchedules => ({
  sort: (runtime, job) => sort(geometry, runtime, job),
  search(runtime, job) {
    const { dtype, sorted, queries, length, output } = job;
    const groupSize = groupSizeOf(geometry);
    const indexBits = indexBitsFor(sorted.offset + length, queries.offset + output.size);
    search.launch(runtime, { dtype, groupSize, indexBits }, job, Math.ceil(output.size / groupSize), output.size);
  },
});
