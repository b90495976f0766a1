import type { Memory, Term } from "@lanewise/compiler";
import {
  accumulator,
  type Buffer,
  batchFor,
  bytesOf,
  costOf,
  divisorOf,
  dominantStrides,
  type Fusion,
  firstOffsets,
  formOf,
  innerStrides,
  KernelTemplate,
  Loops,
  type Nest,
  type NestForm,
  nestOver,
  type Program,
  type RowSchedule,
  type Step,
  sizeOf,
  widestBytesOf,
  writeSteps,
} from "@lanewise/core";
import { acrossLanes, foldAlong, foldWidth, LANE_LENGTH } from "./fold.ts";
import { READING_AHEAD, streamingHints, streamsOutput } from "./streaming.ts";
import { type CpuGeometry, doubled, vectorLoop, widthFor } from "./vectors.ts";

/** A row, and what is kept of it, stay in the second-level cache. Below the least, combining the lanes costs too much. */
const LONGEST_ROW = 2 ** 14;
const SHORTEST_ROW = 33;
/** A value that costs this much is kept for the row's later passes, instead of being computed again. */
const WORTH_KEEPING = 8;
const MOST_KEPT = 2;
const TASK_LENGTH = 2 ** 15;
/** A pass that computes fetches the rows to come meanwhile. */
const NEXT_ROWS = { hints: () => ({ ahead: 2 ** 14 }) };

interface Context {
  readonly fusion: Fusion;
  /** The last loop is along the rows. */
  readonly nest: Nest;
  readonly rowsPerTask: number;
  readonly outputs: readonly Buffer[];
}

interface Variant {
  readonly program: Program;
  readonly form: NestForm;
  readonly geometry: CpuGeometry;
  readonly streams: boolean;
}

function operandsOf(step: Step): readonly (number | undefined)[] {
  if ("operands" in step) return step.operands;
  if (step.kind === "store") return [step.value];
  if (step.kind === "result") return [step.of];
  if (step.kind === "checkIndex") return [step.operand];
  return step.kind === "load" ? [step.displacement] : [];
}

/** In order, the steps that give `wanted`, down to those whose values are at hand. */
function stepsFor({ steps }: Program, wanted: readonly number[], isAtHand: (step: number) => boolean): number[] {
  const needed = new Set(wanted.filter((step) => !isAtHand(step)));
  for (const step of needed) {
    for (const operand of operandsOf(steps[step])) if (operand !== undefined && !isAtHand(operand)) needed.add(operand);
  }
  return [...needed].sort((a, b) => a - b);
}

/** One pass over a row: a reduction, or the store at the end. */
interface Pass {
  readonly number: number;
  readonly wanted: readonly number[];
}

/** The costly values that one pass computes and a later one needs. */
function worthKeeping(program: Program, passes: readonly Pass[]): number[] {
  const { steps } = program;
  const isRow = (step: number): boolean => steps[step].kind === "row";
  const [computed, kept] = [new Set<number>(), new Set<number>()];
  for (const { wanted } of passes) {
    const own = stepsFor(program, wanted, (step) => isRow(step) || computed.has(step));
    for (const step of [...wanted, ...own.flatMap((each) => operandsOf(steps[each]))]) {
      if (step === undefined || !computed.has(step) || steps[step].kind !== "apply") continue;
      const below = stepsFor(program, [step], isRow).map((each) => steps[each]);
      const cost = below.reduce((sum, each) => sum + costOf(each), 0);
      if (cost >= WORTH_KEEPING && below.some(({ kind }) => kind === "load")) kept.add(step);
    }
    for (const step of own) computed.add(step);
  }
  return [...kept].slice(0, MOST_KEPT);
}

/** The grouping that a reduction would have in a kernel of its own, so that fusing it changes no bits. */
function asOnItsOwn(geometry: CpuGeometry, program: Program, { reducer, results }: Step & { kind: "row" }) {
  const steps = stepsFor(program, results, () => false).map((step) => program.steps[step]);
  // The results of other rows' reductions would be loaded.
  const widestBytes = Math.max(
    ...steps.map((step) => (step.kind === "row" ? bytesOf(step.dtype) : widestBytesOf(step))),
  );
  const cost = steps.reduce((sum, step) => sum + costOf(step), 0);
  return { width: foldWidth(geometry, reducer, widestBytes), batch: batchFor({ cost }, 8) };
}

const storeWidth = (geometry: CpuGeometry, { widestBytes }: Program): number =>
  doubled(geometry, widthFor(geometry, widestBytes));

/** A task takes some rows, and makes every pass over one of them before it begins the next. */
const template = new KernelTemplate<Variant, Context>("rows", (source, { program, form, geometry, streams }) => {
  const { builder } = source;
  const { steps } = program;
  const loops = new Loops(source, "loop", form, ({ nest }) => nest);
  const passes = steps.flatMap((step, number): Pass[] =>
    step.kind === "row"
      ? [{ number, wanted: step.results }]
      : step.kind === "store"
        ? [{ number, wanted: [number] }]
        : [],
  );
  const keep = (step: number): Memory =>
    builder.scratch("private", (steps[step] as Step & { kind: "apply" }).dtype, LONGEST_ROW);
  const kept = new Map(worthKeeping(program, passes).map((step) => [step, keep(step)]));
  const count = source.index("rowsPerTask", ({ rowsPerTask }) => rowsPerTask);
  const first = builder.position("group").mul(count);
  const along = [builder.index(0), loops.extent(loops.inner)] as const;

  builder.for(first, first.add(count).min(loops.size(loops.inner)), 1, (row) => {
    const start = loops.locate(firstOffsets(source, loops.accessCount), row, loops.inner);
    const totals: Term[] = [];
    const filled = new Set<number>();
    for (const [output, { number, wanted }] of passes.entries()) {
      const step = steps[number];
      const own = stepsFor(program, wanted, (each) => each in totals || filled.has(each));
      const elementAt = (position: Term, isWhole = false): Term[] => {
        const known = totals.slice();
        for (const each of filled) known[each] = builder.load(kept.get(each) as Memory, position);
        const offsets = loops.advance(start, loops.inner, position);
        const terms = writeSteps(
          source,
          program,
          own,
          offsets,
          known,
          step.kind === "store"
            ? { hints: streamingHints(streams && isWhole) }
            : output === 0
              ? READING_AHEAD
              : NEXT_ROWS,
        );
        for (const each of own) if (kept.has(each)) builder.store(kept.get(each) as Memory, position, terms[each]);
        return wanted.map((each) => terms[each]);
      };
      if (step.kind === "row") {
        const { reducer } = step;
        const { width, batch } = asOnItsOwn(geometry, program, step);
        const total = builder.variable(builder.constant(step.dtype, 0));
        builder.lanes(width, (lane) => {
          const state = accumulator(builder, reducer);
          foldAlong({ reducer, lane, width, batch }, along, [{ state, elementAt }]);
          total.set(reducer.finish(acrossLanes(reducer, state, width), () => divisorOf(source, step)));
        });
        totals[number] = total.get();
        builder.store(
          source.buffer(`output${output}`, step.dtype, ({ outputs }) => outputs[output]),
          row,
          totals[number],
        );
      } else {
        vectorLoop(builder, { width: storeWidth(geometry, program), masksTail: true }, along, elementAt);
      }
      for (const each of own) if (kept.has(each)) filled.add(each);
    }
  });
});

export function rowSchedule(geometry: CpuGeometry): RowSchedule {
  return {
    // Others would be grouped differently on their own: with a row to a lane, or in parts.
    takes: (length) =>
      length >= Math.max(SHORTEST_ROW, 4 * widthFor(geometry, 4)) &&
      length <= Math.min(LONGEST_ROW, 2 * LANE_LENGTH * widthFor(geometry, 8)),
    run(runtime, fusion, outputs) {
      const { shape, accesses } = fusion;
      const last = shape.length - 1;
      if (dominantStrides(accesses, shape)[last] !== 1) return false;
      const [outer, inner] = [[...shape.keys()].slice(0, last), [last]].map((axes) => nestOver(shape, axes, accesses));
      const nest = { extents: [...outer.extents, shape[last]], strides: [...outer.strides, innerStrides(inner)] };
      const program = fusion.program();
      const size = sizeOf(shape);
      const width = storeWidth(geometry, program);
      const streams = program.target !== undefined && streamsOutput(program, fusion, nest, size, width);
      const rowsPerTask = Math.ceil(TASK_LENGTH / shape[last]);
      const context = { fusion, nest, rowsPerTask, outputs: outputs() };
      const tasks = Math.ceil(size / shape[last] / rowsPerTask);
      template.launch(runtime, { program, form: formOf(nest), geometry, streams }, context, tasks, size * program.cost);
      return true;
    },
  };
}
