import type { Builder, Term } from "@lanewise/compiler";
import { bytesOf, type DType } from "../dtypes.ts";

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
  /** The sum of indices times the strides from `slot` on. */
  | { readonly kind: "displace"; readonly operands: readonly number[]; readonly slot: number }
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
  /** The loads and stores that follow their layouts, so that they can be tiled or aligned. */
  readonly direct: readonly MemoryStep[];
  /** The access that decides the order of the loops: the first store's. */
  readonly target: number | undefined;
  readonly scatters: boolean;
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
    this.direct = memory.filter((step) => step.displacement === undefined);
    this.target = memory.find((step) => step.kind === "store")?.access;
    this.scatters = memory.some((step) => step.kind === "store" && step.displacement !== undefined);
    this.hasLoop = steps.some((step) => step.kind === "call" && step.call.hasLoop);
    this.cost = steps.reduce((cost, step) => cost + costOf(step), 0);
    this.widestBytes = Math.max(...steps.map(widestBytesOf));
    this.narrowestBytes = Math.min(this.widestBytes, ...memory.map(({ dtype }) => bytesOf(dtype)));
  }
}

function costOf(step: Step): number {
  if (step.kind === "apply") return step.operation.cost;
  if (step.kind === "call") return step.call.cost;
  return step.kind === "constant" ? 0 : step.kind === "displace" ? 8 : 1;
}

/** A constant is the same in all lanes, so its own width does not count. */
function widestBytesOf(step: Step): number {
  if (step.kind === "displace" || step.kind === "constant") return 1;
  if (step.kind === "call") return step.call.widestBytes;
  return Math.max(...[step.dtype, ...(step.kind === "apply" ? step.operation.inputs : [])].map(bytesOf));
}
