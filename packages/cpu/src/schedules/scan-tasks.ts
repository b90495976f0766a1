import type { Term } from "@lanewise/compiler";
import type { Run, ScanContext, ScanSource, ScanVariant, Source } from "@lanewise/core";

/** Elements between refreshes of a state. Their count fits a byte. */
export const BLOCK = 128;

export interface Context extends ScanContext {
  readonly linesPerTask: number;
}

export interface Variant extends ScanVariant {
  readonly width: number;
}

/** Walks the task's lines, giving the part of them that it scans. */
export function walkTask(
  source: Source<Context>,
  scan: ScanSource<Context>,
  visit: (lines: Run, part: Term) => void,
): void {
  const length = source.index("linesPerTask", ({ linesPerTask }) => linesPerTask);
  const tasksPerPart = source.index("tasksPerPart", (context) => Math.ceil(context.lineCount / context.linesPerTask));
  const task = source.builder.position("group");
  const [part, first] = [task.div(tasksPerPart), task.rem(tasksPerPart).mul(length)];
  scan.lines.walk(scan.offsets, first, first.add(length).min(scan.lines.size()), (lines) => visit(lines, part));
}

export function eachLine(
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
