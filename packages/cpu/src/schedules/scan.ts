import type { Term } from "@lanewise/compiler";
import {
  bytesOf,
  cellsOf,
  identityOf,
  innerExtent,
  KernelTemplate,
  type Run,
  type Runtime,
  refreshed,
  resultDTypes,
  type ScanContext,
  type ScanJob,
  type ScanPlan,
  ScanSource,
  type ScanVariant,
  type Source,
  scanInParts,
  writeElement,
} from "@lanewise/core";
import { BLOCK, inLanes } from "./scan-lanes.ts";
import { READING_AHEAD } from "./streaming.ts";
import { CHEAP, type CpuGeometry, firstLanes, vectorLoop, vectorsFor, widthFor } from "./vectors.ts";

// The split into parts depends on none of the machine's numbers, so that the thread count cannot change a result.
/** Elements in a task. */
const TASK_LENGTH = 2 ** 16;
/** Not a power of two, so that parts which are read side by side do not compete for the same cache sets. */
const PART_LENGTH = 2 ** 14 + 3 * BLOCK;
/** This many tasks keep the threads busy, so the lines stay whole and are read only once. */
const ENOUGH_TASKS = 8;
/** Shorter lines leave most of a square empty. */
const SHORTEST_IN_LANES = 16;
/** A square of more lanes would not fit the registers. */
const MOST_SCAN_LANES = 8;
/** Lines whose states a task keeps in the cache together, and the rows that it reads side by side. */
const TILE = 1024;
const ROWS_AT_ONCE = 4;

interface Context extends ScanContext {
  readonly linesPerTask: number;
}

interface Variant extends ScanVariant {
  readonly width: number;
}

/** Walks the task's lines, giving the part of them that it scans. */
function walkTask(source: Source<Context>, scan: ScanSource<Context>, visit: (lines: Run, part: Term) => void): void {
  const length = source.index("linesPerTask", ({ linesPerTask }) => linesPerTask);
  const tasksPerPart = source.index("tasksPerPart", (context) => Math.ceil(context.lineCount / context.linesPerTask));
  const task = source.builder.position("group");
  const [part, first] = [task.div(tasksPerPart), task.rem(tasksPerPart).mul(length)];
  scan.lines.walk(scan.offsets, first, first.add(length).min(scan.lines.size()), (lines) => visit(lines, part));
}

function eachLine(
  source: Source<Context>,
  scan: ScanSource<Context>,
  visit: (start: Term[], line: Term, part: Term) => void,
): void {
  walkTask(source, scan, ({ offsets, begin, end, first }, part) =>
    source.builder.for(begin, end, 1, (at) =>
      visit(scan.lines.advance(offsets, scan.lines.inner, at), first.add(at), part),
    ),
  );
}

/** The lanes share a part, and are combined at its end. */
const totalsAlong = new KernelTemplate<Variant, Context>("scanTotals", (source, variant) => {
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
            READING_AHEAD,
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

/**
 * Counts a block's chosen elements in vectors. Then it writes every element up to the last of them, and moves on in the
 * output only after a chosen one, so that there is no branch to mispredict.
 */
const compact = new KernelTemplate<Variant, Context>("compact", (source, variant) => {
  const { program, width } = variant;
  const { builder } = source;
  const scan = new ScanSource(source, variant);
  eachLine(source, scan, (start, line, part) => {
    const next = builder.variable(scan.stateBefore(line, part).get()[0].to("index"));
    scan.along.walk(start, ...scan.rangeOf(part), ({ offsets, begin, end }) =>
      builder.for(begin, end, BLOCK, (first) => {
        const element = (position: Term): Term[] =>
          writeElement(source, program, scan.along.advance(offsets, scan.along.inner, position));
        const last = first.add(BLOCK).min(end);
        const tail = last.sub(last.sub(first).rem(width));
        const stop = builder.variable(next.get());
        builder.lanes(width, (lane) => {
          const count = builder.variable(builder.constant("uint8", 0));
          builder.for(first, tail, width, (at) => count.set(count.get().add(element(at.add(lane))[0].to("uint8"))));
          stop.set(stop.get().add(scan.combineLanes([count.get()], width)[0].firstLane().to("index")));
        });
        builder.for(tail, last, 1, (at) => stop.set(stop.get().add(element(at)[0].to("index"))));
        const position = builder.variable(first);
        builder.while(
          () => next.get().lt(stop.get()),
          () => {
            const [isChosen, value] = element(position.get());
            scan.store(next.get(), [value]);
            next.set(next.get().add(isChosen.to("index")));
            position.set(position.get().add(1));
          },
        );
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
  const isReal = !scanner.dtype.startsWith("complex");
  return (
    lanes >= 4 &&
    stretches >= lanes &&
    along.extents.length === 1 &&
    length >= SHORTEST_IN_LANES &&
    isReal &&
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
      const lanes = Math.min(width, MOST_SCAN_LANES);
      const stretches = lineCount * context.parts;
      if (writes === "results" && !isAcross && suitsLanes(job, lanes, stretches)) {
        const stretchesPerTask = lanes * Math.ceil(TASK_LENGTH / lanes / context.partLength);
        inLanes.launch(
          runtime,
          { ...variant, width: lanes },
          { ...context, stretchesPerTask },
          Math.ceil(stretches / stretchesPerTask),
          work,
        );
        return;
      }
      const template = writes === "compact" ? compact : isAcross ? across : writes === "totals" ? totalsAlong : along;
      const own = { ...variant, width: job.writes === "compact" ? widthFor(geometry, 1) : width };
      template.launch(runtime, own, { ...context, linesPerTask }, tasksPerPart * context.parts, work);
    },
  };
}

export function scan(geometry: CpuGeometry, runtime: Runtime, job: ScanJob): void {
  scanInParts(runtime, job, (each) => planFor(geometry, runtime, each));
}
