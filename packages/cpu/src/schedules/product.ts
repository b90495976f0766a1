import {
  bytesOf,
  extended,
  KernelTemplate,
  locateTile,
  multiplyAdd,
  type ProductJob,
  type ProductVariant,
  productVariantOf,
  type Runtime,
  tileCount,
} from "@lanewise/core";
import { type CpuGeometry, vectorLoop, widthFor } from "./vectors.ts";

/** A task's block of A, this many rows by `DEPTH`, stays in the second-level cache. */
const TASK_ROWS = 192;
const TASK_COLUMNS = 256;
/** A panel of B, this deep, stays in the first-level cache. */
const DEPTH = 256;

interface Variant extends ProductVariant {
  readonly width: number;
  /** The block of C that is kept in registers: its rows, and its vectors across. */
  readonly rows: number;
  readonly vectors: number;
  readonly bIsContiguous: boolean;
}

const template = new KernelTemplate<Variant, ProductJob>("product", (source, variant) => {
  const { dtype, width, bIsContiguous } = variant;
  const { builder } = source;
  const { a, b, put, rows, columns, depth } = locateTile(source, variant, {
    rows: TASK_ROWS,
    columns: TASK_COLUMNS,
    bIsContiguous,
  });
  const breadth = variant.vectors * width;
  const panel = builder.scratch("private", dtype, DEPTH * breadth);
  const block = builder.scratch("private", dtype, variant.rows * breadth);
  const count = (length: number): number[] => Array.from({ length }, (_, at) => at);
  const zero = builder.index(0);

  builder.for(depth[0], depth[1], DEPTH, (front) => {
    const levels = depth[1].sub(front).min(DEPTH);
    builder.for(columns[0], columns[1], breadth, (left) => {
      const used = columns[1].sub(left).min(breadth);
      builder.for(0, levels, 1, (level) => {
        // Whatever lay in the spare columns might be subnormal, and so slow.
        builder.if(used.lt(breadth), () =>
          builder.for(0, breadth, width, (first) =>
            builder.lanes(width, (lane) => builder.store(panel, level.mul(breadth).add(first).add(lane), 0)),
          ),
        );
        vectorLoop(builder, { width, masksTail: bIsContiguous }, [zero, used], (column) =>
          builder.store(panel, level.mul(breadth).add(column), b(front.add(level), left.add(column))),
        );
      });

      builder.for(rows[0], rows[1], variant.rows, (top) => {
        // Rows past the end repeat the last, and are never stored.
        const ownRows = count(variant.rows).map((row) => top.add(row).min(rows[1].sub(1)));
        builder.lanes(width, (lane) => {
          const totals = ownRows.map(() =>
            count(variant.vectors).map(() => builder.variable(builder.constant(dtype, 0))),
          );
          builder.for(0, levels, 1, (level) => {
            const right = count(variant.vectors).map((vector) =>
              builder.load(
                panel,
                level
                  .mul(breadth)
                  .add(vector * width)
                  .add(lane),
              ),
            );
            for (const [row, line] of totals.entries()) {
              const factor = a(ownRows[row], front.add(level));
              for (const [vector, total] of line.entries()) total.set(multiplyAdd(factor, right[vector], total.get()));
            }
          });
          for (const [at, total] of totals.flat().entries()) builder.store(block, lane.add(at * width), total.get());
        });

        builder.for(0, rows[1].sub(top).min(variant.rows), 1, (row) =>
          vectorLoop(builder, { width }, [zero, used], (column) =>
            put(top.add(row), left.add(column), builder.load(block, row.mul(breadth).add(column)), front.gt(depth[0])),
          ),
        );
      });
    });
  });
});

export function product(geometry: CpuGeometry, runtime: Runtime, job: ProductJob): void {
  const { m, n, k, batches, dtype } = job;
  const widest = widthFor(geometry, Math.max(bytesOf(dtype), 4));
  const width = n <= 4 ? Math.min(widest, 4) : n <= 8 ? Math.min(widest, 8) : widest;
  const vectors = n <= width ? 1 : geometry.vectorRegisters >= 32 && n > 2 * width ? 4 : 2;
  const rows = m <= 4 || (vectors > 1 && m === 8) ? 4 : vectors === 1 ? 8 : 6;
  const variant = extended(productVariantOf(job), { width, rows, vectors, bIsContiguous: job.b.columnStride === 1 });
  template.launch(runtime, variant, job, tileCount(job, TASK_ROWS, TASK_COLUMNS), batches * (m * n * k + 256));
}
