import { frontend } from "@lanewise/compiler";
import type { Runtime } from "../device/runtime.ts";
import { IndexError } from "../errors.ts";
import { Fusion } from "../kernels/fusion.ts";
import { type AxisMap, applyAxisMap } from "../layout/axis-map.ts";
import { selectFrom } from "../layout/selection.ts";
import type { Shape } from "../layout/shape.ts";
import { Read, regionOf } from "../memory/buffer.ts";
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
  private readonly walk = ++walks;

  constructor(runtime: Runtime, shape: Shape) {
    this.runtime = runtime;
    this.fusion = new Fusion(shape);
  }

  /** The step that gives the node's value. */
  stepOf(given: Node): number {
    const node = current(given);
    if (node.kind === "constant") return this.fusion.constant(node.dtype, node.value);
    if (node.kind === "ramp") return this.fusion.ramp(node.dtype, node);
    if (node.visit !== this.walk) {
      node.step = node.kind === "read" ? this.fusion.load(node) : this.compute(node);
      node.visit = this.walk;
    }
    return node.step;
  }

  stepsOf(nodes: readonly Node[]): number[] {
    const steps = new Array<number>(nodes.length);
    for (let at = 0; at < nodes.length; at++) steps[at] = this.stepOf(nodes[at]);
    return steps;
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
        return fusion.call(call, this.stepsOf(operands), call.explain && this.runtime.checks.add(call.explain));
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
          regionOf(buffer, { ...layout, dtype: source.dtype }, first.strides, source.checks),
          displacement,
        );
      }
      default:
        throw new Error(`A ${work.kind} must be stored before it is used.`);
    }
  }

  private checkIndex({ operands: [index], dtype }: Pending, axis: number, length: number): number {
    const step = this.stepOf(index);
    return this.fusion.checkIndex(dtype, step, length, this.runtime.checks.add(explainer(index.dtype, axis, length)));
  }
}

// Made apart from the graph, so that a check keeps no expression alive.
function explainer(dtype: Node["dtype"], axis: number, length: number): (evidence: BigInt64Array) => Error {
  return (evidence) =>
    indexOutOfRange("index array", frontend.fromWord(evidence[0], dtype) as number | bigint, axis, length);
}

/** Whether a view of the node can be taken at its leaves. A view of checked work might skip the element that fails. */
export const isViewable = (node: Pending): boolean => !node.gathers && !node.makesChecks && !needsOwnLaunch(node);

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
    copy = new Read(node.buffer, { ...applyAxisMap(map, node), dtype: node.dtype }, first.strides, node.checks);
  } else if (node.work.kind === "view") {
    copy = throughView(throughView(node.operands[0], node.work.map, new Map()), map, copies);
  } else {
    node.use = "spent";
    const operands = node.operands.map((operand) => throughView(operand, map, copies));
    copy = new Pending(node.work, node.dtype, map.shape, operands);
  }
  copies.set(node, copy);
  return copy;
}
