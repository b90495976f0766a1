import type { Term } from "@lanewise/compiler";
import {
  bytesOf,
  cellsOf,
  extended,
  identityOf,
  innerExtent,
  KernelTemplate,
  type Runtime,
  refreshed,
  resultDTypes,
  type ScanJob,
  type ScanPlan,
  ScanSource,
  scanInParts,
  writeElement,
} from "@lanewise/core";
import { compact } from "./compact.ts";
import { inLanes } from "./scan-lanes.ts";
import { BLOCK, type Context, eachLine, type Variant, walkTask } from "./scan-tasks.ts";
import { MOST_SQUARE_SIDE } from "./squares.ts";
import { isWorthStreaming, READING_AHEAD } from "./streaming.ts";
import { CHEAP, type CpuGeometry, firstLanes, vectorLoop, vectorsFor, widthFor } from "./vectors.ts";

// The split into parts depends on none of the machine's numbers, so that the thread count cannot change a result.
/** Elements in a task. */
const TASK_LENGTH = 2 ** 16;
/** Not a power of two, so that parts which are read side by side do not compete for the same cache sets. */
const PART_LENGTH = 2 ** 14 + 3 * BLOCK;
/** This many tasks keep the threads busy, so the lines stay whole and are read only once. */
const ENOUGH_TASKS = 8;
/** A mask that takes one element in this many is packed in vectors. Each set of their lanes has a row in a table. */
const DENSE = 256;
const MOST_PACKED_LANES = 8;
/** Shorter lines leave most of a square empty. */
const SHORTEST_IN_LANES = 16;
/** Lines whose states a task keeps in the cache together, and the rows that it reads side by side. */
const TILE = 1024;
const ROWS_AT_ONCE = 4;

/** The lanes share a part, and are combined at its end. */
const totalsAlong = new KernelTemplate<Variant, Context>("scanTotals", (source, variant) => {
  // A compaction's totals do not use its values, but would still fetch them.
  const hints = variant.program.results.length === 1 ? READING_AHEAD : {};
  const { program, scanner, width } = variant;
  const { builder } = source;
  const scan = new ScanSource(source, variant);
  eachLine(source, scan, (start, line, part) =>
    builder.lanes(width, (lane) => {
      const state = scan.stateBefore(line, part);
      scan.along.walk(start, ...scan.rangeOf(part), ({ offsets, begin, end }) => {
        const fold = (first: Term): void => {
          const element = writeElement(
            source,
            program,
            scan.along.advance(offsets, scan.along.inner, first.add(lane)),
            hints,
          );
          state.set(scanner.fold(state.get(), [element]));
        };
        const tail = end.sub(end.sub(begin).rem(width));
        builder.for(begin, tail, BLOCK * width, (first) => {
          builder.for(first, first.add(BLOCK * width).min(tail), width, fold);
          state.set(refreshed(scanner, state.get()));
        });
        if (width > 1) firstLanes(lane, end.sub(tail), () => fold(tail));
      });
      const total = scan.combineLanes(state.get(), width).map((term) => term.firstLane());
      scan.storeTotal(line, part, total);
    }),
  );
});

/** One element after another. A costly input is first computed in vectors, a block at a time. */
const along = new KernelTemplate<Variant, Context>("scanAlong", (source, variant) => {
  const { program, scanner, width } = variant;
  const { builder } = source;
  const scan = new ScanSource(source, variant);
  const isStaged = width > 1 && program.cost > CHEAP;
  const tiles = isStaged ? resultDTypes(program).map((dtype) => builder.scratch("private", dtype, BLOCK)) : [];
  eachLine(source, scan, (start, line, part) => {
    const state = scan.stateBefore(line, part);
    scan.along.walk(start, ...scan.rangeOf(part), ({ offsets, begin, end }) =>
      builder.for(begin, end, BLOCK, (first) => {
        const last = first.add(BLOCK).min(end);
        const at = (position: Term): Term[] => scan.along.advance(offsets, scan.along.inner, position);
        if (isStaged) {
          vectorLoop(builder, vectorsFor(program, width), [first, last], (position) => {
            for (const [result, term] of writeElement(source, program, at(position)).entries())
              builder.store(tiles[result], position.sub(first), term);
          });
        }
        builder.for(first, last, 1, (position) => {
          const element = isStaged
            ? tiles.map((tile) => builder.load(tile, position.sub(first)))
            : writeElement(source, program, at(position));
          state.set(scanner.fold(state.get(), [element]));
          scan.emit(at(position), element, state.get());
        });
        state.set(refreshed(scanner, state.get()));
      }),
    );
  });
});

/** Each lane has a line of its own. */
const across = new KernelTemplate<Variant, Context>("scanAcross", (source, variant) => {
  const { program, scanner, width } = variant;
  const { builder } = source;
  const scan = new ScanSource(source, variant);
  const tiles = scanner.state.map((dtype) => builder.scratch("private", dtype, TILE));
  walkTask(source, scan, (lines, part) => {
    const [firstRow, endRow] = scan.rangeOf(part);
    builder.for(firstRow, endRow, ROWS_AT_ONCE, (top) => {
      const bottom = top.add(ROWS_AT_ONCE).min(endRow);
      vectorLoop(builder, { width, masksTail: true }, [lines.begin, lines.end], (at) => {
        const start = scan.lines.advance(lines.offsets, scan.lines.inner, at);
        const [line, cell] = [lines.first.add(at), at.sub(lines.begin)];
        const state = cellsOf(builder, identityOf(builder, scanner));
        builder.if(
          top.gt(firstRow),
          () => state.set(tiles.map((tile) => builder.load(tile, cell))),
          () => state.set(scan.stateBefore(line, part).get()),
        );
        builder.for(top, bottom, 1, (row) => {
          const offsets = scan.along.locate(start, row);
          const element = writeElement(source, program, offsets);
          state.set(scanner.fold(state.get(), [element]));
          scan.emit(offsets, element, state.get());
        });
        for (const [piece, term] of refreshed(scanner, state.get()).entries()) builder.store(tiles[piece], cell, term);
        if (variant.writes === "totals") builder.if(bottom.eq(endRow), () => scan.storeTotal(line, part, state.get()));
      });
    });
  });
});

/** A state of one piece takes one instruction an element, which is less than transposing does. */
function suitsLanes({ scanner, along, length }: ScanJob, lanes: number, stretches: number): boolean {
  return (
    lanes >= 4 &&
    stretches >= lanes &&
    along.extents.length === 1 &&
    length >= SHORTEST_IN_LANES &&
    scanner.state.length > 1
  );
}

function planFor(geometry: CpuGeometry, runtime: Runtime, job: ScanJob): ScanPlan {
  const { program, scanner, lineCount, length } = job;
  const columns = innerExtent(job.lines);
  const isAcross = !job.runsAlong && columns >= 8;
  const linesPerTask = isAcross ? TILE : Math.ceil(TASK_LENGTH / length);
  const tasksPerPart = Math.ceil(lineCount / linesPerTask);
  // Across lines the work is all in vectors, so a second pass pays only where the lines are very long.
  const rows = isAcross ? Math.ceil((64 * TASK_LENGTH) / Math.min(lineCount, TILE)) : PART_LENGTH;
  // Skipping what a sparse mask leaves out is as quick as counting it.
  const isSparse = job.writes === "compact" && length < 128 * TASK_LENGTH && 32 * job.outputs[0].size < length;
  const staysWhole = scanner.prefersOrder || isSparse || tasksPerPart >= ENOUGH_TASKS || length < 2 * rows;
  const width = widthFor(geometry, Math.max(program.widestBytes, ...scanner.state.map(bytesOf)));
  const work = lineCount * length * (program.cost + 2 * scanner.state.length);
  return {
    partLength: staysWhole ? length : rows,
    launch(variant, context) {
      const { writes } = variant;
      const lanes = Math.min(width, MOST_SQUARE_SIDE);
      const stretches = lineCount * context.parts;
      if (writes === "results" && !isAcross && suitsLanes(job, lanes, stretches)) {
        const isAligned =
          job.outputOffset === 0 &&
          job.outputs[0].size === lineCount * length &&
          (lineCount === 1 || length % lanes === 0);
        const streams = isAligned && job.runsAlong && isWorthStreaming(job.outputs[0].bytes);
        const stretchesPerTask = lanes * Math.ceil(TASK_LENGTH / lanes / context.partLength);
        inLanes.launch(
          runtime,
          extended(variant, { width: lanes, streams }),
          extended(context, { stretchesPerTask }),
          Math.ceil(stretches / stretchesPerTask),
          work,
        );
        return;
      }
      if (writes === "compact") {
        const lanes = Math.min(widthFor(geometry, program.widestBytes), MOST_PACKED_LANES);
        const packedLanes = lanes >= 4 && DENSE * job.outputs[0].size >= length ? lanes : 0;
        const own = extended(variant, { width: widthFor(geometry, 1), packedLanes });
        compact.launch(runtime, own, extended(context, { linesPerTask }), tasksPerPart * context.parts, work);
        return;
      }
      const template = isAcross ? across : writes === "totals" ? totalsAlong : along;
      const own = extended(variant, { width: job.writes === "compact" ? widthFor(geometry, 1) : width });
      template.launch(runtime, own, extended(context, { linesPerTask }), tasksPerPart * context.parts, work);
    },
  };
}

export function scan(geometry: CpuGeometry, runtime: Runtime, job: ScanJob): void {
  scanInParts(runtime, job, (each) => planFor(geometry, runtime, each));
}
