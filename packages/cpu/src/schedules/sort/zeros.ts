import { bitsOf, type Term } from "@lanewise/compiler";
import { bytesOf, KernelTemplate, type Runtime, SortEnds, type SortJob, type SortVariant } from "@lanewise/core";
import { type CpuGeometry, vectorLoop, widthFor } from "../vectors.ts";

const TASK_ELEMENTS = 2 ** 14;

const bitsIn = (x: Term): Term => x.bitcast(`int${bitsOf(x.type) as 16 | 32 | 64}`);

const template = new KernelTemplate<SortVariant & { width: number }, { job: SortJob; rowsPerTask: number }>(
  "orderZeros",
  (source, variant) => {
    const { builder } = source;
    const ends = new SortEnds(source, variant);
    const { output } = ends;
    const perTask = source.index("rowsPerTask", (context) => context.rowsPerTask);
    const firstRow = builder.position("group").mul(perTask);
    const range = [firstRow.mul(ends.length), firstRow.add(perTask).min(ends.rows).mul(ends.length)] as const;
    const seen = builder.scratch("private", "bool", 1);
    builder.store(seen, 0, false);
    const negativeZero = -(2 ** (bitsOf(variant.dtype) - 1));
    vectorLoop(builder, variant, range, (at) =>
      builder.if(bitsIn(builder.load(output, at)).eq(negativeZero), () => builder.store(seen, 0, true)),
    );
    const isZero = (x: Term): Term => bitsIn(x).shl(1).eq(0);
    builder.if(builder.load(seen, 0), () =>
      builder.for(...range, ends.length, (front) => {
        const next = builder.variable(front);
        builder.for(front, front.add(ends.length), 1, (at) => {
          const element = ends.element(at);
          builder.if(isZero(element), () => {
            builder.while(
              () => isZero(builder.load(output, next.get())).not(),
              () => next.set(next.get().add(1)),
            );
            builder.store(output, next.get(), element);
            next.set(next.get().add(1));
          });
        });
      }),
    );
  },
);

/** Keys put −0 before 0. Where sorted rows have a −0, this writes their zeros again in the order of the input. */
export function orderZeros(geometry: CpuGeometry, runtime: Runtime, job: SortJob): void {
  const { dtype, rows, length } = job;
  const rowsPerTask = Math.ceil(TASK_ELEMENTS / length);
  const variant = { dtype, givesPositions: false, width: widthFor(geometry, bytesOf(dtype) / 2) };
  template.launch(runtime, variant, { job, rowsPerTask }, Math.ceil(rows / rowsPerTask), rows * length);
}
