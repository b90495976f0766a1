import type { Literal } from "@lanewise/compiler";
import type { DType } from "../dtypes.ts";
import type { Call, Operation } from "../kernels/program.ts";
import type { Reducer } from "../kernels/reducers.ts";
import type { AxisMap } from "../layout/axis-map.ts";
import type { Layout } from "../layout/layout.ts";
import type { Selection } from "../layout/selection.ts";
import { SCALAR, type Shape, sizeOf } from "../layout/shape.ts";
import type { Read } from "../memory/buffer.ts";
import type { ProductForm } from "../schedules/product-dispatch.ts";

/** A plain number, which reaches kernels as an argument. */
export class Constant {
  readonly kind = "constant";
  readonly shape = SCALAR;
  readonly dtype: DType;
  readonly value: Literal;

  constructor(dtype: DType, value: Literal) {
    this.dtype = dtype;
    this.value = value;
  }
}

/** Each element's own position in a layout, as in `arange`. */
export class Ramp implements Layout {
  readonly kind = "ramp";
  readonly dtype: DType;
  readonly shape: Shape;
  readonly strides: readonly number[];
  readonly offset: number;

  constructor(dtype: DType, { shape, strides, offset }: Layout) {
    this.dtype = dtype;
    this.shape = shape;
    this.strides = strides;
    this.offset = offset;
  }
}

/** The operations that a product can take in. */
export type Role = "add" | "subtract" | "multiply" | "conjugate" | "cast";

/** What a pending node does with its operands. Reductions and products need a launch of their own; the rest fuse. */
export type Work =
  /** The operands broadcast to the node's shape. */
  | ({ readonly kind: "apply"; readonly role?: Role } & Operation)
  | { readonly kind: "call"; readonly call: Call }
  | { readonly kind: "view"; readonly map: AxisMap }
  | { readonly kind: "checkIndex"; readonly axis: number; readonly length: number }
  /** The operands are a read, and then a valid index for each selected axis. */
  | { readonly kind: "gather"; readonly selection: Selection }
  /** The operands are the reducer's inputs, of which the first has the full shape. */
  | { readonly kind: "reduce"; readonly reducer: Reducer; readonly axes: readonly number[]; readonly divisor: number }
  /** A reduction that fuses. Its operands are views with the node's axes, and then the reduced one. */
  | { readonly kind: "unrolled"; readonly reducer: Reducer; readonly count: number; readonly divisor: number }
  /** The operands are two reads with the same batch axes, or one if the other is its transpose. */
  | ({ readonly kind: "product" } & ProductForm);

export type ElementwiseWork = Extract<Work, { kind: "apply" }>;

export type ReduceWork = Extract<Work, { kind: "reduce" }>;

export const elementwise = (operation: Operation, role?: Role): ElementwiseWork => ({
  kind: "apply",
  role,
  ...operation,
});

/** How much an expression holds. */
export interface Weight {
  nodes: number;
  /** Reads and ramps, each of which takes several of a kernel's arguments. */
  accesses: number;
  cost: number;
  pinnedBytes: number;
  /** The id and the size of the largest buffer that it keeps alive. */
  largestPin: number;
  largestPinBytes: number;
}

function addPin(weight: Weight, id: number, bytes: number): void {
  if (bytes <= weight.largestPinBytes) return;
  weight.largestPin = id;
  weight.largestPinBytes = bytes;
}

/** Adds a node to a weight: a leaf itself, or what a pending node says of its whole expression. */
export function addWeight(weight: Weight, node: Node): void {
  if (node.kind === "pending") {
    weight.nodes += node.nodes;
    weight.accesses += node.accesses;
    weight.cost += node.cost;
    weight.pinnedBytes += node.pinnedBytes;
    addPin(weight, node.largestPin, node.largestPinBytes);
    return;
  }
  weight.nodes++;
  if (node.kind !== "constant") weight.accesses++;
  if (node.kind !== "read") return;
  weight.pinnedBytes += node.pinnedBytes;
  addPin(weight, node.firstBuffer, node.pinnedBytes);
}

const COSTS = { view: 0, unrolled: 1, gather: 8, reduce: 8, product: 8, checkIndex: 12 };

export function costOf(work: Work): number {
  if (work.kind === "call") return work.call.cost;
  return work.kind === "apply" ? work.cost : COSTS[work.kind];
}

/** A value that has not been computed. Its weight is an upper bound, since shared operands count each time. */
export class Pending implements Weight {
  readonly kind = "pending";
  readonly work: Work;
  readonly dtype: DType;
  /** Changes only for a reduction of rows, which may gain a last axis of length 1. */
  shape: Shape;
  readonly size: number;
  /** Emptied once the node is stored. */
  operands: Node[];
  /** Where the value is, once it has been computed. Its users then count there. */
  stored: Read | undefined = undefined;
  /** Pending nodes that have it as an operand. */
  users = 0;
  /** Whether an array has it as its contents. */
  isOwned = false;
  /** It is `spent` once a kernel has computed it, or will through a view. Using it after that stores it. */
  use: "fresh" | "used" | "spent" = "fresh";
  /** Scratch for the walk that fuses an expression. */
  visit = 0;
  step = 0;
  nodes = 1;
  accesses = 0;
  cost: number;
  pinnedBytes = 0;
  largestPin = 0;
  largestPinBytes = 0;
  /** What the expression has in it. */
  gathers: boolean;
  makesChecks: boolean;
  unrolls: boolean;
  /** The shape of the rows that it reduces, or that pending reductions below it do, if one kernel may do it all. */
  rows: Shape | undefined = undefined;
  /** Whether it is a product, or has one below it that it may be folded into. */
  holdsProduct: boolean;
  /** Whether a second kernel is to compute it, or some of its expression. */
  recomputes = false;
  /** Whether it makes a check, or depends on one that has not passed. */
  mayFail: boolean;

  /** Takes over the list of operands. */
  constructor(work: Work, dtype: DType, shape: Shape, operands: Node[]) {
    this.work = work;
    this.dtype = dtype;
    this.shape = shape;
    this.size = sizeOf(shape);
    this.operands = operands;
    this.cost = costOf(work);
    this.gathers = work.kind === "gather";
    this.unrolls = work.kind === "unrolled";
    this.holdsProduct = work.kind === "product";
    this.makesChecks = work.kind === "checkIndex" || (work.kind === "call" && work.call.explain !== undefined);
    this.mayFail = this.makesChecks;
    for (let at = 0; at < operands.length; at++) {
      const operand = current(operands[at]);
      operands[at] = operand;
      addWeight(this, operand);
      if (operand.kind === "read") {
        operand.addUser();
        this.mayFail ||= operand.checks.length > 0 && operand.checks.some((check) => check.failure !== null);
      }
      if (operand.kind !== "pending") continue;
      operand.users++;
      this.mayFail ||= operand.mayFail;
      this.gathers ||= operand.gathers;
      this.unrolls ||= operand.unrolls;
      this.holdsProduct ||= operand.holdsProduct;
      this.recomputes ||= operand.recomputes;
      this.makesChecks ||= operand.makesChecks;
    }
    if (work.kind === "unrolled") this.cost *= work.count;
  }
}

export type Node = Read | Constant | Ramp | Pending;

/** A node, or the read that it has become. */
export const current = (node: Node): Node => (node.kind === "pending" && node.stored ? node.stored : node);

export const needsOwnLaunch = ({ work }: Pending): boolean => work.kind === "reduce" || work.kind === "product";

/** Lets go of the operands of a node that is stored or unwanted, and of whatever only they held. */
export function releaseOperands(node: Pending): void {
  const { operands } = node;
  node.operands = [];
  for (const given of operands) {
    const operand = current(given);
    if (operand.kind === "read") {
      if (--operand.users === 0) operand.buffer.releaseIfUnused();
    } else if (operand.kind === "pending" && --operand.users === 0 && !operand.isOwned) {
      releaseOperands(operand);
    }
  }
}
