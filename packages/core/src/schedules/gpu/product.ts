import type { Memory, Term } from "@lanewise/compiler";
import type { Runtime } from "../../device/runtime.ts";
import { KernelTemplate } from "../../kernels/template.ts";
import { extended } from "../../records.ts";
import { locateTile, multiplyAdd, type ProductVariant, productVariantOf, tileCount } from "../product.ts";
import type { ProductJob } from "../schedules.ts";
import { type GpuGeometry, groupSizeOf, indexBitsFor, lengthIn } from "./geometry.ts";

/** A thread keeps a square of this side in registers. */
const PER_THREAD = 4;
/** How much of the inner dimension is in shared memory at once. */
const DEPTH = 8;

interface Variant extends ProductVariant {
  /** A group is a square of threads with this side. */
  readonly side: number;
  readonly indexBits: 32 | 64;
  /** Whether each factor is contiguous along the inner dimension, which neighbouring threads should then follow. */
  readonly aRunsDeep: boolean;
  readonly bRunsDeep: boolean;
}

const template = new KernelTemplate<Variant, ProductJob>("product", (source, variant) => {
  const { dtype, side } = variant;
  const { builder } = source;
  const [tile, groupSize] = [side * PER_THREAD, side * side];
  source.groupSize = groupSize;
  source.indexBits = variant.indexBits;
  const { a, b, put, rows, columns, depth } = locateTile(source, variant, { rows: tile, columns: tile });
  const thread = builder.position("thread");
  const own = (first: Term): Term[] => Array.from({ length: PER_THREAD }, (_, at) => first.add(at * side));
  const [ownRows, ownColumns] = [own(thread.div(side)), own(thread.rem(side))];
  const totals = ownRows.map(() => ownColumns.map(() => builder.variable(builder.constant(dtype, 0))));
  const pitch = tile + 1;
  const [aTile, bTile] = [a, b].map(() => builder.scratch("shared", dtype, DEPTH * pitch));

  builder.for(depth[0], depth[1], DEPTH, (front) => {
    // Both tiles are padded with zeros past the inner dimension, so the padding adds nothing, not even a NaN.
    const stage = (into: Memory, range: [Term, Term], runsDeep: boolean, load: (at: Term, k: Term) => Term): void =>
      builder.for(thread, DEPTH * tile, groupSize, (cell) => {
        const [level, place] = runsDeep ? [cell.rem(DEPTH), cell.div(DEPTH)] : [cell.div(tile), cell.rem(tile)];
        const [at, k] = [range[0].add(place), front.add(level)];
        const value = builder.variable(builder.constant(dtype, 0));
        builder.if(at.lt(range[1]).and(k.lt(depth[1])), () => value.set(load(at, k)));
        builder.store(into, level.mul(pitch).add(place), value.get());
      });
    stage(aTile, rows, variant.aRunsDeep, a);
    stage(bTile, columns, variant.bRunsDeep, (column, k) => b(k, column));
    builder.barrier();
    builder.for(0, DEPTH * pitch, pitch, (level) => {
      const left = ownRows.map((row) => builder.load(aTile, level.add(row)));
      const right = ownColumns.map((column) => builder.load(bTile, level.add(column)));
      for (const [i, line] of totals.entries()) {
        for (const [j, total] of line.entries()) total.set(multiplyAdd(left[i], right[j], total.get()));
      }
    });
    builder.barrier();
  });

  for (const [i, line] of totals.entries()) {
    for (const [j, total] of line.entries()) {
      const [row, column] = [rows[0].add(ownRows[i]), columns[0].add(ownColumns[j])];
      builder.if(row.lt(rows[1]).and(column.lt(columns[1])), () => put(row, column, total.get()));
    }
  }
});

export const productIndexBits = ({ a, b, c, dtype, k }: ProductJob): 32 | 64 =>
  indexBitsFor(...[a, b, c].map(({ buffer }) => lengthIn(buffer, dtype)), k);

export function product(geometry: GpuGeometry, runtime: Runtime, job: ProductJob): void {
  const { a, b } = job;
  const side = 2 ** Math.floor(Math.log2(groupSizeOf(geometry)) / 2);
  const variant = extended(productVariantOf(job), {
    side,
    indexBits: productIndexBits(job),
    aRunsDeep: a.columnStride === 1,
    bRunsDeep: b.rowStride === 1,
  });
  const tile = side * PER_THREAD;
  template.launch(runtime, variant, job, tileCount(job, tile, tile), job.batches * job.m * job.n * job.k);
}
