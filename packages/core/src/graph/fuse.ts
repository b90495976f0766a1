import { frontend } from "@lanewise/compiler";
import type { Runtime } from "../device/runtime.ts";
import { IndexError } from "../errors.ts";
import { Fusion } from "../kernels/fusion.ts";
import { type AxisMap, applyAxisMap, withLastAxis } from "../layout/axis-map.ts";
import type { Layout } from "../layout/layout.ts";
import { selectFrom } from "../layout/selection.ts";
import type { Shape } from "../layout/shape.ts";
import { type Check, joinChecks, NO_CHECKS, Read, regionOf } from "../memory/buffer.ts";
import { extended } from "../records.ts";
import { current, type Node, needsOwnLaunch, Pending, Ramp } from "./nodes.ts";

let walks = 0;

export function indexOutOfRange(operation: string, index: number | bigint, axis: number, length: number): IndexError {
  const isWhole = typeof index === "bigint" || Number.isInteger(index);
  const fault = isWhole ? "is out of range" : "is not a whole number, so it is no index";
  return new IndexError(`${operation}: the index ${index} ${fault} for axis ${axis}, which has length ${length}.`);
}

/** Turns expressions into the steps of one kernel. A node that is shared becomes one step. */
export class Fuser {
  readonly fusion: Fusion;
  private readonly runtime: Runtime;
  /** The reductions of rows that it has taken in, which the kernel stores too. */
  readonly rowReductions: Pending[] = [];
  private readonly walk = ++walks;
  /** Within an unrolled reduction, how far each access moves along its axis. */
  private unrolledStrides: number[] | undefined;
  private ownChecks: Map<Node, Check> | undefined;

  constructor(runtime: Runtime, shape: Shape) {
    this.runtime = runtime;
    this.fusion = new Fusion(shape);
  }

  /** The step that gives the node's value. */
  stepOf(given: Node): number {
    const node = current(given);
    if (node.kind === "constant") return this.fusion.constant(node.dtype, node.value);
    if (node.kind === "ramp")
      return this.fusion.ramp(node.dtype, this.unrolledStrides ? this.firstAlongUnrolled(node) : node);
    if (node.visit !== this.walk) {
      node.step = node.kind === "read" ? this.load(node) : this.compute(node);
      node.visit = this.walk;
    }
    return node.step;
  }

  stepsOf(nodes: readonly Node[]): number[] {
    const steps = new Array<number>(nodes.length);
    for (let at = 0; at < nodes.length; at++) steps[at] = this.stepOf(nodes[at]);
    return steps;
  }

  /** Those of the kernel's checks on which one of its nodes depends. */
  checksOf(root: Pending): readonly Check[] {
    let checks = NO_CHECKS;
    if (this.fusion.checks.length === 0) return checks;
    const nodes = new Set<Node>([root]);
    for (const node of nodes) {
      const own = this.ownChecks?.get(node);
      if (own) checks = joinChecks(checks, [own]);
      if (node.kind === "read") checks = joinChecks(checks, node.checks);
      if (node.kind === "pending") for (const operand of node.operands) nodes.add(current(operand));
    }
    return checks;
  }

  private addCheck(node: Pending, explain: (evidence: BigInt64Array) => Error) {
    const check = this.runtime.checks.add(explain);
    this.ownChecks ??= new Map();
    this.ownChecks.set(node, check);
    return check;
  }

  private load(read: Read): number {
    if (!this.unrolledStrides) return this.fusion.load(read);
    const { buffer, dtype, firstStrides, checks } = read;
    return this.fusion.load(
      regionOf(buffer, extended(this.firstAlongUnrolled(read), { dtype }), firstStrides.slice(0, -1), checks),
    );
  }

  private firstAlongUnrolled({ shape, strides, offset }: Layout): Layout {
    this.unrolledStrides?.push(strides[strides.length - 1]);
    return { shape: shape.slice(0, -1), strides: strides.slice(0, -1), offset };
  }

  private compute(node: Pending): number {
    const { fusion } = this;
    const { work, operands } = node;
    node.use = "spent";
    switch (work.kind) {
      case "apply":
        return fusion.apply(work, this.stepsOf(operands));
      case "call": {
        const { call } = work;
        return fusion.call(call, this.stepsOf(operands), call.explain && this.addCheck(node, call.explain));
      }
      case "view":
        return this.stepOf(throughView(operands[0], work.map, new Map()));
      case "checkIndex":
        return this.checkIndex(node, work.axis, work.length);
      case "gather": {
        const source = operands[0] as Read;
        const [layout, strides] = selectFrom(source, work.selection);
        const { buffer, shape, firstStrides, offset } = source;
        const [first] =
          firstStrides === source.strides
            ? [layout]
            : selectFrom({ shape, strides: firstStrides, offset }, work.selection);
        const displacement = fusion.displace(this.stepsOf(operands.slice(1)), strides);
        return fusion.load(
          regionOf(buffer, extended(layout, { dtype: source.dtype }), first.strides, source.checks),
          displacement,
        );
      }
      case "unrolled": {
        const [from, strides] = [fusion.stepCount, []];
        this.unrolledStrides = strides;
        const results = this.stepsOf(operands);
        this.unrolledStrides = undefined;
        return fusion.unrolled(work, from, results, strides);
      }
      case "reduce": {
        const step = fusion.rowReduction(work.reducer, work.divisor, this.stepsOf(operands));
        this.rowReductions.push(node);
        return step;
      }
      default:
        throw new Error(`A ${work.kind} must be stored before it is used.`);
    }
  }

  private checkIndex(node: Pending, axis: number, length: number): number {
    const [index] = node.operands;
    const step = this.stepOf(index);
    return this.fusion.checkIndex(node.dtype, step, length, this.addCheck(node, explainer(index.dtype, axis, length)));
  }
}

// Made apart from the graph, so that a check keeps no expression alive.
function explainer(dtype: Node["dtype"], axis: number, length: number): (evidence: BigInt64Array) => Error {
  return (evidence) =>
    indexOutOfRange("index array", frontend.fromWord(evidence[0], dtype) as number | bigint, axis, length);
}

/** Whether a view of the node can be taken at its leaves. A view of checked work might skip the element that fails. */
export const isViewable = (node: Pending): boolean =>
  !node.gathers && !node.makesChecks && !node.rows && !needsOwnLaunch(node);

/** A copy of an expression with the view applied to its leaves. It is for one launch, so its reads are not tracked. */
function throughView(given: Node, map: AxisMap, copies: Map<Node, Node>): Node {
  const node = current(given);
  let copy = copies.get(node);
  if (copy) return copy;
  if (node.kind === "constant") {
    copy = node;
  } else if (node.kind === "ramp") {
    copy = new Ramp(node.dtype, applyAxisMap(map, node));
  } else if (node.kind === "read") {
    const first = applyAxisMap(map, { shape: node.shape, strides: node.firstStrides, offset: 0 });
    copy = new Read(node.buffer, extended(applyAxisMap(map, node), { dtype: node.dtype }), first.strides, node.checks);
  } else if (node.work.kind === "view") {
    copy = throughView(throughView(node.operands[0], node.work.map, new Map()), map, copies);
  } else if (node.work.kind === "unrolled") {
    node.use = "spent";
    const [inner, innerCopies] = [withLastAxis(map, node.work.count), new Map()];
    const operands = node.operands.map((operand) => throughView(operand, inner, innerCopies));
    copy = new Pending(node.work, node.dtype, map.shape, operands);
  } else {
    node.use = "spent";
    const operands = node.operands.map((operand) => throughView(operand, map, copies));
    copy = new Pending(node.work, node.dtype, map.shape, operands);
  }
  copies.set(node, copy);
  return copy;
}
