import type { Term } from "@lanewise/compiler";
import {
  addTerms,
  bytesOf,
  ceilDivide,
  depthOf,
  extended,
  KernelTemplate,
  locateMatrices,
  multiplyAdd,
  type ProductJob,
  type ProductVariant,
  productExtent,
  productVariantOf,
  type Runtime,
} from "@lanewise/core";
import { type CpuGeometry, widthFor } from "./vectors.ts";

/** Up to these sides, an element of B is used too seldom to repay packing it. */
const LONGEST_SIDE = 16;
const MOST_ROWS = 8;
/** A sum starts afresh after this many terms, which keeps its error down. */
const DEPTH = 256;
/** An inner dimension up to this length is written out. */
const UNROLLED = 4;
/** Multiplications for a task. */
const TASK_WORK = 2 ** 16;

interface Variant extends ProductVariant {
  /** The block of C that is kept in registers. */
  readonly rows: number;
  readonly width: number;
  /** Whether that block is all of C. */
  readonly isOneBlock: boolean;
  /** The inner dimension's length if it is written out, and otherwise 0. */
  readonly levels: number;
  readonly bIsContiguous: boolean;
}

const entriesPerTask = ({ m, n, k }: ProductJob): number => Math.ceil(TASK_WORK / (m * n * k));

/** Small results, straight from the factors. A task takes one part of the inner dimension, for a run of batch entries. */
const template = new KernelTemplate<Variant, ProductJob>("directProduct", (source, variant) => {
  const { dtype, rows, width, levels, isOneBlock, bIsContiguous } = variant;
  const { builder } = source;
  const batches = productExtent(source, "batches");
  const run = source.index("run", entriesPerTask);
  const [task, runs] = [builder.position("group"), ceilDivide(batches, run)];
  const [first, part] = [task.rem(runs).mul(run), task.div(runs)];
  const [front, back] = depthOf(source, part);
  const zeros = () => Array.from({ length: rows }, () => builder.variable(builder.constant(dtype, 0)));
  // The last block is moved back to overlap the one before it, so that no access needs a mask.
  const blocks = (name: "m" | "n", step: number, body: (first: Term) => void): void => {
    const length = productExtent(source, name);
    if (isOneBlock) body(builder.index(0));
    else builder.for(0, length, step, (start) => body(start.min(length.sub(step))));
  };

  builder.for(first, first.add(run).min(batches), 1, (entry) => {
    const { a, b, put } = locateMatrices(source, variant, { entry, part, bIsContiguous });
    const block = (top: Term, column: Term): void => {
      const totals = zeros();
      const addLevel = (sums: typeof totals, level: Term): void => {
        const right = b(level, column);
        for (const [row, sum] of sums.entries()) sum.set(multiplyAdd(a(top.add(row), level), right, sum.get()));
      };
      for (let level = 0; level < levels; level++) addLevel(totals, builder.index(level));
      if (levels === 0) {
        builder.for(front, back, DEPTH, (start) => {
          const sums = zeros();
          builder.for(start, start.add(DEPTH).min(back), 1, (level) => addLevel(sums, level));
          for (const [row, total] of totals.entries()) total.set(addTerms(total.get(), sums[row].get()));
        });
      }
      for (const [row, total] of totals.entries()) put(top.add(row), column, total.get());
    };
    blocks("m", rows, (top) =>
      blocks("n", width, (left) => builder.lanes(width, (lane) => block(top, left.add(lane)))),
    );
  });
});

/** Blocks overlap, so a product that adds to its result is left to the other kernel. */
export const isDirect = ({ m, n, beta }: ProductJob): boolean => Math.max(m, n) <= LONGEST_SIDE && beta === 0;

export function directProduct(geometry: CpuGeometry, runtime: Runtime, job: ProductJob): void {
  const { m, n, k, batches, parts, dtype } = job;
  const width = Math.min(widthFor(geometry, Math.max(bytesOf(dtype), 4)), 2 ** Math.floor(Math.log2(n)));
  const rows = Math.ceil(m / Math.ceil(m / MOST_ROWS));
  const variant = extended(productVariantOf(job), {
    rows,
    width,
    isOneBlock: rows === m && width === n,
    levels: k <= UNROLLED && batches > 1 ? k : 0,
    bIsContiguous: job.b.columnStride === 1,
  });
  template.launch(runtime, variant, job, parts * Math.ceil(batches / entriesPerTask(job)), batches * m * n * (k + 4));
}
