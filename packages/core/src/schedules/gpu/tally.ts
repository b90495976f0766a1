import type { Runtime } from "../../device/runtime.ts";
import { firstOffsets, writeElement } from "../../kernels/element.ts";
import { Loops } from "../../kernels/loops.ts";
import { formOf } from "../../kernels/nest.ts";
import { KernelTemplate } from "../../kernels/template.ts";
import { TALLY_UNIT, type TallyJob, type TallyVariant, tableFor } from "../tally.ts";
import { type GpuGeometry, groupSizeOf, indexBitsFor, indexBitsOf } from "./geometry.ts";

/** The most bins that a group counts in shared memory first. */
const SHARED_BINS = 4100;
/** Loads that a thread has in flight at once. */
const BATCH = 4;

interface Variant extends TallyVariant {
  readonly groupSize: number;
  readonly indexBits: 32 | 64;
  readonly isShared: boolean;
}

/** Each group counts one stretch of the elements. Integer atomics give the same in any order. */
const template = new KernelTemplate<Variant, TallyJob>("tally", (source, variant) => {
  const { program, groupSize, isShared } = variant;
  const { builder } = source;
  source.groupSize = groupSize;
  source.indexBits = variant.indexBits;
  const loops = new Loops(source, "loop", variant.form, ({ nest }) => nest);
  const offsets = firstOffsets(source, loops.accessCount);
  const tables = source.buffer("tables", "int32", (job) => job.tables);
  const bins = source.index("bins", (job) => job.bins);
  const [thread, begin] = [builder.position("thread"), builder.position("group").mul(TALLY_UNIT)];
  const end = begin.add(TALLY_UNIT).min(loops.size());
  const table = tableFor(source, begin);
  const shared = isShared ? builder.scratch("shared", "int32", SHARED_BINS) : undefined;

  if (shared) {
    builder.for(thread, bins, groupSize, (bin) => builder.store(shared, bin, 0));
    builder.barrier();
  }
  builder.for(begin.add(thread), end, BATCH * groupSize, (first) => {
    const positions = Array.from({ length: BATCH }, (_, at) => first.add(at * groupSize));
    const found = positions.map((at) => writeElement(source, program, loops.locate(offsets, at.min(end.sub(1))))[0]);
    for (const [at, bin] of found.entries()) {
      const place = shared ? bin.to("index") : table.add(bin.to("index"));
      builder.if(positions[at].lt(end), () => builder.atomic("add", shared ?? tables, place, 1));
    }
  });
  if (!shared) return;
  builder.barrier();
  builder.for(thread, bins, groupSize, (bin) => {
    const count = builder.load(shared, bin);
    builder.if(count.gt(0), () => builder.atomic("add", tables, table.add(bin), count));
  });
});

export function tally(geometry: GpuGeometry, runtime: Runtime, job: TallyJob): void {
  const { program, size, bins, tables } = job;
  const variant = {
    program,
    form: formOf(job.nest),
    dtype: tables.dtype,
    groupSize: groupSizeOf(geometry),
    indexBits: Math.max(indexBitsOf(job.fusion), indexBitsFor(tables.size)) as 32 | 64,
    isShared: bins <= SHARED_BINS && 4 * SHARED_BINS <= geometry.sharedBytes,
  };
  template.launch(runtime, variant, job, Math.ceil(size / TALLY_UNIT), size * program.cost);
}
