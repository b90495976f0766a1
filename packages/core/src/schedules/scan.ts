import type { AccessHints, Builder, Memory, Term } from "@lanewise/compiler";
import type { Runtime } from "../device/runtime.ts";
import type { DType } from "../dtypes.ts";
import { firstOffsets } from "../kernels/element.ts";
import { Fusion } from "../kernels/fusion.ts";
import { Loops } from "../kernels/loops.ts";
import { formOf, type Nest, type NestForm, nestOver } from "../kernels/nest.ts";
import type { Program } from "../kernels/program.ts";
import { identityOf, merging, type State } from "../kernels/reducers.ts";
import { refreshed, type Scanner } from "../kernels/scanners.ts";
import type { Source } from "../kernels/template.ts";
import { type Layout, rowMajor } from "../layout/layout.ts";
import { type Buffer, regionOf } from "../memory/buffer.ts";
import { extended } from "../records.ts";

/**
 * What a scan writes after each element: the result, or each piece of the state. To `compact`, it counts the elements
 * whose first result is true, and writes their second results one after another.
 */
export type ScanOutput = "results" | "states" | "compact";

/** Lines that are each scanned. Both nests have one access more than the fusion: the output's. */
export interface ScanJob {
  readonly fusion: Fusion;
  readonly program: Program;
  readonly scanner: Scanner;
  readonly lines: Nest;
  readonly along: Nest;
  readonly lineCount: number;
  readonly length: number;
  /** Whether a line's elements are neighbours in memory. */
  readonly runsAlong: boolean;
  readonly writes: ScanOutput;
  readonly outputs: readonly Buffer[];
  readonly outputOffset: number;
}

/** One launch over some parts of every line. */
export interface ScanContext extends ScanJob {
  readonly partLength: number;
  readonly parts: number;
  /** The states at the ends of all parts but the last, for one part after another. */
  readonly ends: readonly Buffer[];
}

/** What every scan kernel is specialised on. One that writes `totals` only reduces whole parts, into `ends`. */
export interface ScanVariant {
  readonly program: Program;
  readonly scanner: Scanner;
  readonly lines: NestForm;
  readonly along: NestForm;
  readonly writes: ScanOutput | "totals";
  readonly outputDType: DType;
  readonly hasParts: boolean;
}

/** How a family of devices scans one job. */
export interface ScanPlan {
  readonly partLength: number;
  launch(variant: ScanVariant, context: ScanContext): void;
}

/** The loops for scanning the axes `along`, in that order. The other axes are `across`, outermost first. */
export function scanLoops(
  { shape, accesses }: Fusion,
  across: readonly number[],
  along: readonly number[],
  output: Layout,
): Pick<ScanJob, "lines" | "along" | "lineCount" | "length" | "outputOffset"> {
  const sizeAlong = (axes: readonly number[]): number => axes.reduce((size, axis) => size * shape[axis], 1);
  return {
    lines: nestOver(shape, across, [...accesses, output]),
    along: nestOver(shape, along, [...accesses, output]),
    lineCount: sizeAlong(across),
    length: sizeAlong(along),
    outputOffset: output.offset,
  };
}

/** Reduces the parts of each line, scans their totals, and scans each part from there. No part waits for another. */
export function scanInParts(runtime: Runtime, job: ScanJob, planFor: (job: ScanJob) => ScanPlan): void {
  const { program, scanner, lineCount, writes } = job;
  const { partLength, launch } = planFor(job);
  const parts = Math.ceil(job.length / partLength);
  const variant = {
    program,
    scanner,
    lines: formOf(job.lines),
    along: formOf(job.along),
    writes,
    outputDType: job.outputs[0].dtype,
    hasParts: parts > 1,
  };
  if (parts === 1) {
    launch(variant, extended(job, { partLength, parts, ends: [] }));
    return;
  }
  const layout = rowMajor([parts - 1, lineCount]);
  const states = (): Buffer[] => scanner.state.map((dtype) => runtime.allocate(dtype, (parts - 1) * lineCount));
  const [totals, ends] = [states(), states()];
  launch({ ...variant, writes: "totals" }, extended(job, { partLength, parts: parts - 1, ends: totals }));
  const fusion = new Fusion(layout.shape);
  const ofTotals: ScanJob = {
    fusion,
    program: fusion.program(totals.map((buffer) => fusion.load(regionOf(buffer, layout)))),
    scanner: merging(scanner),
    ...scanLoops(fusion, [1], [0], layout),
    runsAlong: lineCount === 1,
    writes: "states",
    outputs: ends,
  };
  scanInParts(runtime, ofTotals, planFor);
  launch(variant, extended(job, { partLength, parts, ends }));
  for (const buffer of [...totals, ...ends]) buffer.disown();
}

/** Several mutable terms. */
export interface Cells {
  get(): Term[];
  set(terms: Term[]): void;
}

export function cellsOf(builder: Builder, initial: Term[]): Cells {
  const cells = initial.map((term) => builder.variable(term));
  return {
    get: () => cells.map((cell) => cell.get()),
    set(terms) {
      for (const [at, cell] of cells.entries()) cell.set(terms[at]);
    },
  };
}

/** The dtypes of a program's results. */
export const resultDTypes = ({ steps, results }: Program): DType[] =>
  results.map((result) => {
    const step = steps[result];
    return step.kind === "call" ? step.call.dtypes[0] : (step as { dtype: DType }).dtype;
  });

/** The parts of a scan kernel that do not depend on how it spreads its work. */
export class ScanSource<Context extends ScanContext> {
  readonly lines: Loops<Context>;
  readonly along: Loops<Context>;
  readonly offsets: Term[];
  readonly partLength: Term;
  private readonly source: Source<Context>;
  private readonly variant: ScanVariant;

  constructor(source: Source<Context>, variant: ScanVariant) {
    this.source = source;
    this.variant = variant;
    this.lines = new Loops(source, "lines", variant.lines, ({ lines }) => lines);
    this.along = new Loops(source, "along", variant.along, ({ along }) => along);
    const output = source.index("outputOffset", ({ outputOffset }) => outputOffset);
    this.offsets = [...firstOffsets(source, this.lines.accessCount - 1), output];
    this.partLength = source.index("partLength", ({ partLength }) => partLength);
  }

  rangeOf(part: Term): [begin: Term, end: Term] {
    const begin = part.mul(this.partLength);
    return [begin, begin.add(this.partLength).min(this.along.size())];
  }

  /** A mutable state, which starts as that before a part. */
  stateBefore(line: Term, part: Term): Cells {
    const { builder } = this.source;
    const { scanner, hasParts, writes } = this.variant;
    const state = cellsOf(builder, identityOf(builder, scanner));
    if (hasParts && writes !== "totals") {
      const at = part.sub(1).mul(this.lines.size()).add(line);
      builder.if(part.gt(0), () => state.set(this.ends().map((memory) => builder.load(memory, at))));
    }
    return state;
  }

  /** Combines the states of `count` neighbouring lanes or threads. */
  combineLanes(state: State, count: number): State {
    if (count === 1) return state;
    const partner = state.map((term) => term.shuffleXor(count / 2));
    return this.combineLanes(this.variant.scanner.combine(state, partner), count / 2);
  }

  storeTotal(line: Term, part: Term, state: State): void {
    const at = part.mul(this.lines.size()).add(line);
    const total = refreshed(this.variant.scanner, state);
    for (const [piece, memory] of this.ends().entries()) this.source.builder.store(memory, at, total[piece]);
  }

  /** What goes to each output, for an element and the state after it. */
  written(element: Term[], state: State): Term[] {
    const { scanner, writes, outputDType } = this.variant;
    if (writes === "states") return state;
    if (writes === "compact") return [element[1]];
    return [scanner.finish(state, () => this.source.builder.index(1)).to(outputDType)];
  }

  store(at: Term, terms: Term[], hints?: AccessHints): void {
    for (const [piece, term] of terms.entries()) {
      const memory = this.source.buffer(`output${piece}`, term.type as DType, ({ outputs }) => outputs[piece]);
      this.source.builder.store(memory, at, term, hints);
    }
  }

  /** Writes what is due after the element that `offsets` have reached. */
  emit(offsets: Term[], element: Term[], state: State): void {
    const { writes } = this.variant;
    if (writes === "totals") return;
    const terms = this.written(element, state);
    if (writes === "compact") this.source.builder.if(element[0], () => this.store(state[0].to("index").sub(1), terms));
    else this.store(offsets[offsets.length - 1], terms);
  }

  private ends(): Memory[] {
    const { state } = this.variant.scanner;
    return state.map((dtype, piece) => this.source.buffer(`ends${piece}`, dtype, ({ ends }) => ends[piece]));
  }
}
