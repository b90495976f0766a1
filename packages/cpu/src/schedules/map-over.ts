import type { Term } from "@lanewise/compiler";
import {
  type Buffer,
  type Fusion,
  firstOffsets,
  formOf,
  KernelTemplate,
  Loops,
  type MemoryStep,
  memoryOf,
  type Nest,
  type NestForm,
  nestFollowing,
  Plans,
  type Program,
  type Schedules,
  sizeOf,
  writeElement,
} from "@lanewise/core";
import { mapWidth, taskLength } from "./map.ts";
import { type CpuGeometry, vectorLoop } from "./vectors.ts";

interface Context {
  readonly fusion: Fusion;
  readonly nest: Nest;
  readonly old: Buffer;
}

interface Variant {
  readonly program: Program;
  readonly form: NestForm;
  readonly width: number;
}

/** Each task takes a range of elements, and copies the gaps that lie between its first and the next task's. */
const template = new KernelTemplate<Variant, Context>("mapOver", (source, { program, form, width }) => {
  const { builder } = source;
  const loops = new Loops(source, "loop", form, ({ nest }) => nest);
  const store = program.steps.find(({ kind }) => kind === "store") as MemoryStep;
  const [old, target] = [source.buffer("old", store.dtype, (context) => context.old), memoryOf(source, store)];
  const starts = firstOffsets(source, loops.accessCount);
  const first = builder.position("group").mul(taskLength(program));
  const last = first.add(taskLength(program)).min(loops.size());
  const placeOf = (element: Term): Term => loops.locate(starts, element)[store.access];
  const reached = builder.variable(first.eq(0).select(0, placeOf(first)));
  const copyUpTo = (end: Term): void =>
    vectorLoop(builder, { width }, [reached.get(), end], (at) => builder.store(target, at, builder.load(old, at)));

  loops.walk(starts, first, last, ({ offsets, begin, end }) => {
    copyUpTo(offsets[store.access].add(begin));
    const write = (position: Term) => writeElement(source, program, loops.advance(offsets, loops.inner, position));
    // The buffer is new, so the first and the last vector may overlap those between, which are then aligned.
    const aligned = begin.sub(offsets[store.access].add(begin).rem(width));
    builder.if(
      end.sub(begin).ge(width),
      () =>
        builder.for(aligned, end, width, (at) =>
          builder.lanes(width, (lane) => write(at.max(begin).min(end.sub(width)).add(lane))),
        ),
      () => builder.for(begin, end, 1, write),
    );
    reached.set(offsets[store.access].add(end));
  });
  copyUpTo(
    last.eq(loops.size()).select(
      source.index("oldSize", (context) => context.old.size),
      placeOf(last),
    ),
  );
});

export function mapOver(geometry: CpuGeometry): Schedules["mapOver"] {
  const plans = new Plans(({ shape, accesses }, program) => {
    const nest = nestFollowing(shape, accesses, undefined);
    const size = sizeOf(shape);
    const variant = { program, form: formOf(nest), width: mapWidth(geometry, program, nest) };
    return { nest, launch: template.prepare(variant, Math.ceil(size / taskLength(program)), size * program.cost) };
  });
  return (runtime, fusion, old) => {
    const { nest, launch } = plans.for(fusion, fusion.program());
    launch(runtime, { fusion, nest, old });
  };
}
