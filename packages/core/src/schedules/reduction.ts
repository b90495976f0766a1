import { type Builder, realOf, type Term } from "@lanewise/compiler";
import type { Runtime } from "../device/runtime.ts";
import { firstOffsets } from "../kernels/element.ts";
import { type Access, Fusion } from "../kernels/fusion.ts";
import { Loops } from "../kernels/loops.ts";
import { firstStridesOf, type NestForm, nestOver } from "../kernels/nest.ts";
import { Plans } from "../kernels/plans.ts";
import type { Program } from "../kernels/program.ts";
import { identityOf, merging, type Reducer, type State } from "../kernels/reducers.ts";
import type { Source } from "../kernels/template.ts";
import { axesByStride, rowMajor } from "../layout/layout.ts";
import { axesOf, type Shape, sizeOf } from "../layout/shape.ts";
import { type Buffer, regionOf } from "../memory/buffer.ts";
import type { ReductionPass, Schedules } from "./schedules.ts";

export interface Reduction {
  readonly fusion: Fusion;
  readonly results: readonly number[];
  readonly axes: readonly number[];
  readonly reducer: Reducer;
  readonly divisor: number;
  readonly output: Buffer;
  /** If given, these get the pieces of the unfinished state. `output` is the first. */
  readonly states?: readonly Buffer[] | undefined;
}

const REPEATED = Number.MAX_VALUE;

/** The strides of the access that touches the most memory, which the loops should follow. */
export function dominantStrides(accesses: readonly Access[], shape: Shape): number[] {
  let [best, most] = [rowMajor(shape).strides as number[], 1];
  for (const access of accesses) {
    if (!access.buffer) continue;
    const strides = firstStridesOf(access, shape);
    const touched = sizeOf(shape.filter((_, axis) => strides[axis] !== 0));
    // Along an axis that it repeats on, the access has no preference, so such axes go outside.
    if (touched > most) [best, most] = [strides.map((stride) => stride || REPEATED), touched];
  }
  return best;
}

const plans = new Plans(({ shape, accesses: inputs }, _, axes) => {
  const strides = dominantStrides(inputs, shape);
  const order = axesByStride(strides, axesOf(shape)).filter((axis) => shape[axis] > 1);
  const accesses = [...inputs, rowMajor(shape.map((length, axis) => (axes.includes(axis) ? 1 : length)))];
  const runsAlongReduced = axes.includes(order[order.length - 1]);
  const kept = order.filter((axis) => !axes.includes(axis));
  // As in the distances between all pairs: in the output's order, a row of the input is used again while it is at hand.
  if (runsAlongReduced && kept.some((axis) => strides[axis] === REPEATED)) kept.sort((a, b) => a - b);
  const reduced = order.filter((axis) => axes.includes(axis));
  return { kept: nestOver(shape, kept, accesses), reduced: nestOver(shape, reduced, accesses), runsAlongReduced };
});

/** Reduces non-empty axes, in as many passes as the schedule needs to merge its parts. */
export function reduce(runtime: Runtime, schedules: Schedules, reduction: Reduction): void {
  const { fusion, axes, reducer, divisor, output, states } = reduction;
  const program = fusion.program(reduction.results);
  const { kept, reduced, runsAlongReduced } = plans.for(fusion, program, axes);
  let partials: Buffer[] = [];
  schedules.reduce(runtime, {
    fusion,
    program,
    reducer,
    divisor,
    kept,
    reduced,
    outputCount: output.size,
    count: sizeOf(fusion.shape) / output.size,
    runsAlongReduced,
    keepsState: states !== undefined,
    outputsFor(parts) {
      if (parts === 1) return states ?? [output];
      partials = reducer.state.map((dtype) => runtime.allocate(dtype, parts * output.size));
      return partials;
    },
  });
  if (partials.length > 0)
    mergeParts(runtime, schedules, partials, { reducer: merging(reducer), divisor, output, states });
}

/** Reduces scratch buffers, each of which holds several outputs' worth, one after another, and releases them. */
export function mergeParts(
  runtime: Runtime,
  schedules: Schedules,
  partials: readonly Buffer[],
  into: Pick<Reduction, "reducer" | "divisor" | "output" | "states">,
): void {
  const layout = rowMajor([partials[0].size / into.output.size, into.output.size]);
  const fusion = new Fusion(layout.shape);
  const results = partials.map((buffer) => fusion.load(regionOf(buffer, layout)));
  const { reducer, divisor, output, states } = into;
  reduce(runtime, schedules, { fusion, results, axes: [0], reducer, divisor, output, states });
  for (const buffer of partials) buffer.disown();
}

/** What every reduction kernel is specialised on. */
export interface ReductionVariant {
  readonly program: Program;
  readonly reducer: Reducer;
  readonly kept: NestForm;
  readonly reduced: NestForm;
  readonly isPartial: boolean;
}

export interface ReductionContext {
  readonly fusion: Fusion;
  readonly pass: ReductionPass;
  readonly outputs: readonly Buffer[];
  readonly partLength: number;
}

/** The parts of a reduction kernel that do not depend on how it spreads its work. */
export class ReductionSource<Context extends ReductionContext> {
  readonly kept: Loops<Context>;
  readonly reduced: Loops<Context>;
  readonly offsets: Term[];
  private readonly source: Source<Context>;
  private readonly variant: ReductionVariant;

  constructor(source: Source<Context>, variant: ReductionVariant) {
    this.source = source;
    this.variant = variant;
    this.kept = new Loops(source, "kept", variant.kept, ({ pass }) => pass.kept);
    this.reduced = new Loops(source, "reduced", variant.reduced, ({ pass }) => pass.reduced);
    this.offsets = [...firstOffsets(source, this.kept.accessCount - 1), source.builder.index(0)];
  }

  /** The flat numbers of the elements in a part. */
  rangeOf(part: Term): [begin: Term, end: Term] {
    const length = this.source.index("partLength", ({ partLength }) => partLength);
    const begin = part.mul(length);
    return [begin, begin.add(length).min(this.reduced.size())];
  }

  /** Writes one part's state, or the finished result, for the output that `offsets` have reached. */
  store(offsets: Term[], part: Term, state: State): void {
    const { source } = this;
    const { reducer, isPartial } = this.variant;
    const at = offsets[offsets.length - 1].add(part.mul(this.kept.size()));
    const divisor = (): Term => source.scalar("divisor", realOf(reducer.dtype), ({ pass }) => pass.divisor);
    for (const [piece, term] of (isPartial ? state : [reducer.finish(state, divisor)]).entries()) {
      const dtype = isPartial ? reducer.state[piece] : reducer.dtype;
      const memory = source.buffer(`output${piece}`, dtype, ({ outputs }) => outputs[piece]);
      source.builder.store(memory, at, term);
    }
  }
}

export interface Accumulator {
  get(): State;
  set(state: State): void;
}

/** A mutable state, which starts as the identity. */
export function accumulator(builder: Builder, reducer: Reducer): Accumulator {
  const cells = identityOf(builder, reducer).map((term) => builder.variable(term));
  return {
    get: () => cells.map((cell) => cell.get()),
    set(state) {
      for (const [piece, cell] of cells.entries()) cell.set(state[piece]);
    },
  };
}

/** Combines the states of the lanes or threads whose numbers differ in the bits from `from` up to `below`. */
export function combineLanes(reducer: Reducer, state: State, from: number, below: number): State {
  if (from >= below) return state;
  const partner = state.map((term) => term.shuffleXor(from));
  return combineLanes(reducer, reducer.combine(state, partner), 2 * from, below);
}

/** How many elements to fold at once. Each is a copy of the program, so a costly one gets fewer. */
export const batchFor = ({ cost }: { readonly cost: number }, most: number): number =>
  cost > 64 ? 1 : cost > 24 ? 2 : most;
