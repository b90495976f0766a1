import type { Term } from "@lanewise/compiler";
import {
  accumulator,
  batchFor,
  ceilDivide,
  formOf,
  innerExtent,
  KernelTemplate,
  type ReductionContext,
  type ReductionPass,
  ReductionSource,
  type ReductionVariant,
  type Run,
  type Runtime,
  type Source,
  writeElement,
} from "@lanewise/core";
import { acrossLanes, foldAlong, foldWidth, LANE_LENGTH } from "./fold.ts";
import { isWorthStreaming, READING_AHEAD } from "./streaming.ts";
import { CHEAP, type CpuGeometry, vectorLoop, vectorsFor } from "./vectors.ts";

// The split into parts depends on none of the machine's numbers, so that the thread count cannot change a result.
/** Elements in a task. */
const TASK_LENGTH = 2 ** 16;
/** Outputs whose states a task keeps in the cache together. */
const TILE = 1024;
/** Rows that are read side by side before the states go back to the tile. */
const ROWS_AT_ONCE = 8;
const SHORT_ROWS_AT_ONCE = 32;
/** A core gets more from memory by reading this many runs than by reading one. */
const STREAMS = 4;

interface Context extends ReductionContext {
  readonly outputsPerTask: number;
  readonly rowsAtOnce: number;
}

interface Variant extends ReductionVariant {
  readonly width: number;
  /** Whether the rows are so short that reading them is reading one long run. */
  readonly hasShortRows: boolean;
  /** Where memory is the limit, how a task reads from several places at once. */
  readonly streaming: "none" | "withinRuns" | "acrossOutputs";
}

/** Walks the task's outputs, giving the part of their elements that it reduces. */
function walkTask(
  source: Source<Context>,
  reduction: ReductionSource<Context>,
  visit: (outputs: Run, part: Term) => void,
): void {
  const { kept } = reduction;
  const length = source.index("outputsPerTask", ({ outputsPerTask }) => outputsPerTask);
  const tasksPerPart = source.index("tasksPerPart", (context) =>
    Math.ceil(context.pass.outputCount / context.outputsPerTask),
  );
  const task = source.builder.position("group");
  const [part, first] = [task.div(tasksPerPart), task.rem(tasksPerPart).mul(length)];
  kept.walk(reduction.offsets, first, first.add(length).min(kept.size()), (outputs) => visit(outputs, part));
}

/** The lanes share one output, and are combined at its end. */
const along = new KernelTemplate<Variant, Context>("reduceAlong", (source, variant) => {
  const { program, reducer, width } = variant;
  const { builder } = source;
  const reduction = new ReductionSource(source, variant);
  const { kept, reduced } = reduction;
  const batch = batchFor(program, 8);
  const streams = variant.streaming === "withinRuns" ? Math.min(batch, STREAMS) : 1;
  const together = variant.streaming === "acrossOutputs" ? STREAMS : 1;
  const hints = variant.streaming === "none" ? READING_AHEAD : {};

  walkTask(source, reduction, (outputs, part) => {
    const spacing = ceilDivide(outputs.end.sub(outputs.begin), together);
    builder.for(outputs.begin, outputs.begin.add(spacing), 1, (output) =>
      builder.lanes(width, (lane) => {
        // Past the last output, that one is computed again.
        const own = Array.from({ length: together }, (_, at) => ({
          start: kept.advance(outputs.offsets, kept.inner, output.add(spacing.mul(at)).min(outputs.end.sub(1))),
          state: accumulator(builder, reducer),
        }));
        const origin = reduction.offsets.map(() => builder.index(0));
        reduced.walk(origin, ...reduction.rangeOf(part), ({ offsets, begin, end }) => {
          const lines = own.map(({ start, state }) => {
            const run = start.map((offset, access) => offset.add(offsets[access]));
            return {
              state,
              elementAt: (at: Term) => writeElement(source, program, reduced.advance(run, reduced.inner, at), hints),
            };
          });
          foldAlong({ reducer, lane, width, batch, streams }, [begin, end], lines);
        });
        for (const { start, state } of own) reduction.store(start, part, acrossLanes(reducer, state, width));
      }),
    );
  });
});

/** Each lane has an output of its own. */
const across = new KernelTemplate<Variant, Context>("reduceAcross", (source, variant) => {
  const { program, reducer, width } = variant;
  const { builder } = source;
  const reduction = new ReductionSource(source, variant);
  const { kept, reduced } = reduction;
  const batch = batchFor(program, 4);
  const tiles = reducer.state.map((dtype) => builder.scratch("private", dtype, TILE));
  const rowsAtOnce = source.index("rowsAtOnce", (context) => context.rowsAtOnce);

  walkTask(source, reduction, (outputs, part) => {
    const [firstRow, endRow] = reduction.rangeOf(part);
    builder.for(firstRow, endRow, rowsAtOnce, (top) => {
      const bottom = top.add(rowsAtOnce).min(endRow);
      vectorLoop(builder, vectorsFor(program, width), [outputs.begin, outputs.end], (output) => {
        const start = kept.advance(outputs.offsets, kept.inner, output);
        const cell = output.sub(outputs.begin);
        const state = accumulator(builder, reducer);
        builder.if(top.gt(firstRow), () => state.set(tiles.map((tile) => builder.load(tile, cell))));
        reduced.walk(start, top, bottom, ({ offsets, begin, end }) => {
          const fold = (first: Term, count: number): void => {
            const rows = Array.from({ length: count }, (_, at) =>
              reduced.advance(offsets, reduced.inner, first.add(at)),
            );
            const elements = rows.map((row) =>
              writeElement(source, program, row, variant.hasShortRows ? READING_AHEAD : {}),
            );
            state.set(reducer.fold(state.get(), elements));
          };
          const batchesEnd = end.sub(end.sub(begin).rem(batch));
          builder.for(begin, batchesEnd, batch, (first) => fold(first, batch));
          builder.for(batchesEnd, end, 1, (first) => fold(first, 1));
        });
        const suspend = (): void => {
          for (const [piece, term] of state.get().entries()) builder.store(tiles[piece], cell, term);
        };
        builder.if(bottom.lt(endRow), suspend, () => reduction.store(start, part, state.get()));
      });
    });
  });
});

function streamingFor(
  { program, reducer, reduced, count, outputCount }: ReductionPass,
  partLength: number,
  outputsPerTask: number,
): Variant["streaming"] {
  if (reducer.state.length > 2 || program.direct.length !== 1) return "none";
  if (count > partLength) return innerExtent(reduced) >= partLength ? "withinRuns" : "none";
  const isLarge = isWorthStreaming(count * outputCount * program.narrowestBytes);
  return isLarge && program.cost <= CHEAP && outputsPerTask >= STREAMS ? "acrossOutputs" : "none";
}

export function reduce(geometry: CpuGeometry, runtime: Runtime, pass: ReductionPass): void {
  const { fusion, program, reducer, count, outputCount } = pass;
  const width = foldWidth(geometry, reducer, program.widestBytes);
  const [run, columns] = [innerExtent(pass.reduced), innerExtent(pass.kept)];
  // Combining the lanes costs about as much as a few vectors do.
  const isAlong =
    outputCount === 1 || (pass.runsAlongReduced && run >= (count >= 4 * width || columns < width ? width : Infinity));

  const outputsPerTask = isAlong ? Math.ceil(TASK_LENGTH / count) : TILE;
  const tasksPerPart = Math.ceil(outputCount / outputsPerTask);
  const rowsForWork = Math.max(256, Math.ceil((4 * TASK_LENGTH) / Math.min(outputCount, TILE)));
  const partLength = isAlong
    ? Math.min(TASK_LENGTH, 2 * LANE_LENGTH * width)
    : tasksPerPart >= 64
      ? LANE_LENGTH
      : Math.min(rowsForWork, LANE_LENGTH);
  const parts = Math.ceil(count / partLength);
  // Rows that are short, or whose elements share cache lines, can be read to the end for one vector after another.
  const hasShortRows = !isAlong && !pass.runsAlongReduced && columns <= 16 * width;
  const rowsAtOnce = pass.runsAlongReduced ? partLength : hasShortRows ? SHORT_ROWS_AT_ONCE : ROWS_AT_ONCE;

  const variant: Variant = {
    program,
    reducer,
    kept: formOf(pass.kept),
    reduced: formOf(pass.reduced),
    isPartial: parts > 1 || pass.keepsState,
    width,
    hasShortRows,
    streaming: isAlong ? streamingFor(pass, partLength, outputsPerTask) : "none",
  };
  const context = { fusion, pass, outputs: pass.outputsFor(parts), partLength, outputsPerTask, rowsAtOnce };
  const work = count * outputCount * (program.cost + reducer.state.length);
  (isAlong ? along : across).launch(runtime, variant, context, tasksPerPart * parts, work);
}
