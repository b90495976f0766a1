import type { Builder, Term } from "@lanewise/compiler";
import { bytesOf, type DType } from "../dtypes.ts";
import type { Reducer } from "./reducers.ts";

/** An elementwise function at one choice of dtypes. Its identity is part of a kernel's key. */
export interface Operation {
  /** What the operands are converted to, safely, before `lower` sees them. An operand without an entry stays as it is. */
  readonly inputs: readonly DType[];
  readonly dtype: DType;
  /** Roughly how many instructions it takes. */
  readonly cost: number;
  lower(...operands: Term[]): Term;
}

/** A user's function at one choice of types. Its identity is part of a kernel's key. */
export interface Call {
  /** Of its results. */
  readonly dtypes: readonly DType[];
  readonly cost: number;
  readonly widestBytes: number;
  readonly hasLoop: boolean;
  /** Explains the evidence of a failure. A function that cannot fail has none. */
  readonly explain: ((evidence: BigInt64Array) => Error) | undefined;
  write(builder: Builder, operands: Term[], report: (evidence: Term[]) => void): Term[];
}

export type StoreMode = "plain" | "atomicMax";

/**
 * One step of the work for one element. `access` numbers a layout that the loops walk, and `slot` an argument;
 * other numbers name earlier steps. A `displacement` moves an access off its layout, for gathers and scatters.
 */
export type Step =
  | { readonly kind: "constant"; readonly dtype: DType; readonly slot: number }
  /** The position that the access has reached, as a value. */
  | { readonly kind: "ramp"; readonly dtype: DType; readonly access: number }
  | { readonly kind: "load"; readonly dtype: DType; readonly access: number; readonly displacement?: number }
  | {
      readonly kind: "apply";
      readonly dtype: DType;
      readonly operation: Operation;
      readonly operands: readonly number[];
    }
  /** Has the first result as its value. The slot is that of its check. */
  | { readonly kind: "call"; readonly call: Call; readonly operands: readonly number[]; readonly slot: number }
  /** One of a call's results. */
  | { readonly kind: "result"; readonly dtype: DType; readonly of: number; readonly index: number }
  /** A user's index made non-negative, or 0 with a failed check. */
  | { readonly kind: "checkIndex"; readonly dtype: DType; readonly operand: number; readonly slot: number }
  /** The sum of indices times the strides from `slot` on, of which the last may be known to be 1. */
  | {
      readonly kind: "displace";
      readonly operands: readonly number[];
      readonly slot: number;
      readonly endsInOne: boolean;
    }
  /**
   * Reduces `count` rounds of the steps since `from`, which nothing else uses. In each round the accesses from `access`
   * on move: by 0, by 1, or for 2 by an argument. The slot is the divisor's, and the strides follow it.
   */
  | {
      readonly kind: "unrolled";
      readonly dtype: DType;
      readonly reducer: Reducer;
      readonly count: number;
      readonly from: number;
      readonly results: readonly number[];
      readonly access: number;
      readonly moves: readonly number[];
      readonly slot: number;
    }
  /** The reduction of `results` over the element's whole row. The slot is the divisor's. */
  | {
      readonly kind: "row";
      readonly dtype: DType;
      readonly reducer: Reducer;
      readonly results: readonly number[];
      readonly slot: number;
    }
  | {
      readonly kind: "store";
      readonly dtype: DType;
      readonly access: number;
      readonly value: number;
      readonly mode: StoreMode;
      readonly displacement?: number;
      readonly guard?: number;
    };

export type MemoryStep = Extract<Step, { kind: "load" | "store" }>;

/** The structure of fused elementwise work, without its data. Equal programs are the same object. */
export class Program {
  readonly steps: readonly Step[];
  /** The steps whose values a reduction takes. */
  readonly results: readonly number[];
  /** For each step, how many times an element runs it: more than once within an unrolled reduction. */
  readonly rounds: readonly number[];
  /** The steps outside unrolled reductions. */
  readonly outer: readonly number[];
  /** The loads and stores that follow their layouts, so that they can be tiled or aligned. */
  readonly direct: readonly MemoryStep[];
  /** The access that decides the order of the loops: the first store's. */
  readonly target: number | undefined;
  readonly scatters: boolean;
  /** Whether it has loads that are not direct. */
  readonly gathers: boolean;
  /** Whether a user's function in it loops. */
  readonly hasLoop: boolean;
  readonly cost: number;
  readonly widestBytes: number;
  /** Among the loads and stores. */
  readonly narrowestBytes: number;

  constructor(steps: readonly Step[], results: readonly number[]) {
    const memory = steps.filter((step) => step.kind === "load" || step.kind === "store");
    this.steps = steps;
    this.results = results;
    const rounds = steps.map(() => 0);
    for (const [at, step] of steps.entries()) if (step.kind === "unrolled") rounds.fill(step.count, step.from, at);
    this.outer = [...steps.keys()].filter((at) => rounds[at] === 0);
    this.rounds = rounds.map((count) => count || 1);
    this.direct = memory.filter((step) => step.displacement === undefined && rounds[steps.indexOf(step)] === 0);
    this.target = memory.find((step) => step.kind === "store")?.access;
    this.scatters = memory.some((step) => step.kind === "store" && step.displacement !== undefined);
    this.gathers = memory.some((step) => step.kind === "load" && !this.direct.includes(step));
    this.hasLoop = steps.some((step) => step.kind === "call" && step.call.hasLoop);
    this.cost = steps.reduce((cost, step, at) => cost + this.rounds[at] * costOf(step), 0);
    this.widestBytes = Math.max(...steps.map(widestBytesOf));
    this.narrowestBytes = Math.min(this.widestBytes, ...memory.map(({ dtype }) => bytesOf(dtype)));
  }
}

export function costOf(step: Step): number {
  if (step.kind === "unrolled") return step.count;
  if (step.kind === "apply") return step.operation.cost;
  if (step.kind === "call") return step.call.cost;
  return step.kind === "constant" ? 0 : step.kind === "displace" ? 8 : 1;
}

/** A constant is the same in all lanes, so its own width does not count. */
export function widestBytesOf(step: Step): number {
  if (step.kind === "displace" || step.kind === "constant") return 1;
  if (step.kind === "call") return step.call.widestBytes;
  if (step.kind === "unrolled" || step.kind === "row")
    return Math.max(...[step.dtype, ...step.reducer.state].map(bytesOf));
  return Math.max(...[step.dtype, ...(step.kind === "apply" ? step.operation.inputs : [])].map(bytesOf));
}
