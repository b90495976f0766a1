import {
  firstOffsets,
  formOf,
  KernelTemplate,
  Loops,
  type Runtime,
  resultDTypes,
  type TallyJob,
  type TallyVariant,
  tableFor,
  writeElement,
} from "@lanewise/core";
import { type CpuGeometry, vectorLoop, vectorsFor, widthFor } from "./vectors.ts";

const BLOCK = 256;

/** Each task has a part and its table to itself. It finds a block's bins in vectors, and counts them one by one. */
const template = new KernelTemplate<TallyVariant & { readonly width: number }, TallyJob>("tally", (source, variant) => {
  const { program, width, dtype } = variant;
  const { builder } = source;
  const loops = new Loops(source, "loop", variant.form, ({ nest }) => nest);
  const tables = source.buffer("tables", dtype, (job) => job.tables);
  const length = source.index("partLength", ({ partLength }) => partLength);
  const start = builder.position("group").mul(length);
  const table = tableFor(source, start);
  const tiles = resultDTypes(program).map((type) => builder.scratch("private", type, BLOCK));

  loops.walk(firstOffsets(source, loops.accessCount), start, start.add(length).min(loops.size()), (run) =>
    builder.for(run.begin, run.end, BLOCK, (first) => {
      const last = first.add(BLOCK).min(run.end);
      vectorLoop(builder, vectorsFor(program, width), [first, last], (position) => {
        const results = writeElement(source, program, loops.advance(run.offsets, loops.inner, position));
        for (const [at, term] of results.entries()) builder.store(tiles[at], position.sub(first), term);
      });
      builder.for(0, last.sub(first), 1, (cell) => {
        const [bin, weight] = tiles.map((tile) => builder.load(tile, cell));
        const place = table.add(bin.to("index"));
        builder.store(tables, place, builder.load(tables, place).add(weight?.to(dtype) ?? 1));
      });
    }),
  );
});

export function tally(geometry: CpuGeometry, runtime: Runtime, job: TallyJob): void {
  const { program, size, partLength, tables } = job;
  const width = widthFor(geometry, program.widestBytes);
  const variant = { program, form: formOf(job.nest), dtype: tables.dtype, width };
  template.launch(runtime, variant, job, Math.ceil(size / partLength), size * (program.cost + 4));
}
