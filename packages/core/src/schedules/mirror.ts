import type { Runtime } from "../device/runtime.ts";
import type { DType } from "../dtypes.ts";
import { ceilDivide } from "../kernels/loops.ts";
import { KernelTemplate } from "../kernels/template.ts";
import type { Buffer } from "../memory/buffer.ts";

const TILE = 32;

/** A square matrix with contiguous rows, whose lower triangle is to be copied onto its upper one. */
export interface MirrorJob {
  readonly buffer: Buffer;
  readonly dtype: DType;
  readonly offset: number;
  readonly rowStride: number;
  readonly side: number;
}

interface Variant {
  readonly dtype: DType;
  readonly groupSize: number;
}

/** A group takes a tile, and its threads take turns along each row. */
const template = new KernelTemplate<Variant, MirrorJob>("mirror", (source, { dtype, groupSize }) => {
  const { builder } = source;
  source.groupSize = groupSize;
  const [offset, rowStride, side] = (["offset", "rowStride", "side"] as const).map((name) =>
    source.index(name, (job) => job[name]),
  );
  const matrix = source.buffer("matrix", dtype, (job) => job.buffer);
  const [group, tiles] = [builder.position("group"), ceilDivide(side, TILE)];
  const [top, left] = [group.div(tiles).mul(TILE), group.rem(tiles).mul(TILE)];
  const thread = groupSize === 1 ? 0 : builder.position("thread");
  builder.for(top, top.add(TILE).min(side), 1, (row) =>
    builder.for(left.max(row.add(1)).add(thread), left.add(TILE).min(side), groupSize, (column) => {
      const value = builder.load(matrix, offset.add(column.mul(rowStride)).add(row));
      builder.store(matrix, offset.add(row.mul(rowStride)).add(column), value);
    }),
  );
});

export function mirror(groupSize: number, runtime: Runtime, job: MirrorJob): void {
  template.launch(runtime, { dtype: job.dtype, groupSize }, job, Math.ceil(job.side / TILE) ** 2, 4 * job.side ** 2);
}
