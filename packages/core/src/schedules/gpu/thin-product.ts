import type { Term } from "@lanewise/compiler";
import type { ProductSize } from "../../device/blas.ts";
import type { Runtime } from "../../device/runtime.ts";
import { addTerms } from "../../kernels/reducers.ts";
import { KernelTemplate } from "../../kernels/template.ts";
import { extended } from "../../records.ts";
import { locateTile, multiplyAdd, type ProductVariant, productVariantOf, tileCount } from "../product.ts";
import type { ProductJob } from "../schedules.ts";
import type { GpuGeometry } from "./geometry.ts";
import { productIndexBits } from "./product.ts";

/** Four threads share a tile of this side, and each keeps a quarter of it in registers. */
const TILE = 8;
const PER_THREAD = 4;
const QUARTERS = 4;
const SUBGROUPS = 2;
/** Steps along the inner dimension whose loads are in flight together. */
const UNROLL = 4;

const LONGEST_SIDE = 16;
const LEAST_DEPTH = 2 ** 17;

/** A small result from long factors, such as a covariance. Reading the factors is all that it should cost. */
export const isThin = ({ m, n, k }: ProductSize): boolean =>
  Math.min(m, n) > 1 && Math.max(m, n) <= LONGEST_SIDE && k >= LEAST_DEPTH;

interface Variant extends ProductVariant {
  readonly subgroupSize: number;
  readonly indexBits: 32 | 64;
}

/** A group takes one tile and one part. Its threads take turns along the inner dimension, and add up at the end. */
const template = new KernelTemplate<Variant, ProductJob>("thinProduct", (source, variant) => {
  const { dtype, subgroupSize } = variant;
  const { builder } = source;
  source.groupSize = SUBGROUPS * subgroupSize;
  source.indexBits = variant.indexBits;
  const { a, b, put, rows, columns, depth } = locateTile(source, variant, { rows: TILE, columns: TILE });
  const thread = builder.position("thread");
  const [quarter, turn, turns] = [thread.rem(QUARTERS), thread.div(QUARTERS), source.groupSize / QUARTERS];
  const own = (first: Term): Term[] => Array.from({ length: PER_THREAD }, (_, at) => first.add(2 * at));
  const [ownRows, ownColumns] = [own(rows[0].add(quarter.div(2))), own(columns[0].add(quarter.rem(2)))];
  const cells = ownRows.flatMap((row, i) =>
    ownColumns.map((column, j) => ({ row, column, i, j, total: builder.variable(builder.constant(dtype, 0)) })),
  );

  // Past the edge a thread repeats the last row or column, and keeps nothing of it.
  const [readRows, readColumns] = [
    ownRows.map((row) => row.min(rows[1].sub(1))),
    ownColumns.map((column) => column.min(columns[1].sub(1))),
  ];
  const next = builder.variable(depth[0].add(turn));
  for (const count of [UNROLL, 1]) {
    const fits = (): Term =>
      next
        .get()
        .add((count - 1) * turns)
        .lt(depth[1]);
    builder.while(fits, () => {
      const first = next.get();
      const steps = Array.from({ length: count }, (_, at) => first.add(at * turns)).map((k) => [
        readRows.map((row) => a(row, k)),
        readColumns.map((column) => b(k, column)),
      ]);
      for (const { i, j, total } of cells)
        total.set(steps.reduce((sum, [left, right]) => multiplyAdd(left[i], right[j], sum), total.get()));
      next.set(first.add(count * turns));
    });
  }

  const handed = builder.scratch("shared", dtype, TILE * TILE);
  const placeOf = (cell: number): Term => quarter.add(cell * QUARTERS);
  const sums = cells.map(({ total }) => {
    let sum = total.get();
    for (let distance = QUARTERS; distance < subgroupSize; distance *= 2) sum = addTerms(sum, sum.shuffleXor(distance));
    return sum;
  });
  builder.if(turn.eq(turns / SUBGROUPS), () => {
    for (const [cell, sum] of sums.entries()) builder.store(handed, placeOf(cell), sum);
  });
  builder.barrier();
  for (const [cell, { row, column }] of cells.entries()) {
    builder.if(turn.eq(0).and(row.lt(rows[1])).and(column.lt(columns[1])), () =>
      put(row, column, addTerms(sums[cell], builder.load(handed, placeOf(cell)))),
    );
  }
});

export function thinProduct({ subgroupSize }: GpuGeometry, runtime: Runtime, job: ProductJob): void {
  const variant = extended(productVariantOf(job), { subgroupSize, indexBits: productIndexBits(job) });
  template.launch(runtime, variant, job, tileCount(job, TILE, TILE), job.batches * job.m * job.n * job.k);
}
