import type { Device } from "../device/device.ts";
import type { AxisMap } from "../layout/axis-map.ts";
import { type Shape, sizeOf } from "../layout/shape.ts";
import { newValue, pending } from "./build.ts";
import { isViewable } from "./fuse.ts";
import type { Node, ReduceWork } from "./nodes.ts";
import type { Value } from "./value.ts";

/** A kernel is compiled for each length that is written out, which only many results repay. */
const LEAST_UNROLLED_RESULTS = 1024;
const MOST_UNROLLED_COST = 400;

function isWorthUnrolling({ schedules }: Device, { axes }: ReduceWork, shape: Shape, operands: Node[]): boolean {
  const count = operands[0].shape[axes[0]];
  if (axes.length !== 1 || count > schedules.longestUnrolled || sizeOf(shape) < LEAST_UNROLLED_RESULTS) return false;
  let cost = 0;
  for (const operand of operands) {
    if (operand.kind === "pending" && (!isViewable(operand) || operand.unrolls)) return false;
    cost += operand.kind === "pending" ? operand.cost + operand.accesses : 1;
  }
  return count * cost <= MOST_UNROLLED_COST;
}

/** The view of an input that has the result's axes, and then the reduced one. */
function reducedAxisLast(from: Shape, reduced: number, result: Shape): AxisMap {
  const kept = result.map((_, at) => (result.length === from.length || at < reduced ? at : at + 1));
  const moves = [...kept.map((axis) => ({ axis, step: axis === reduced ? 0 : 1 })), { axis: reduced, step: 1 }];
  return { shape: [...result, from[reduced]], start: from.map(() => 0), moves };
}

/** A reduction's value. One over a short axis is written out for each result, so that it fuses as elementwise work does. */
export function reduced(device: Device, work: ReduceWork, shape: Shape, operands: Node[]): Value {
  const { reducer, axes, divisor } = work;
  if (!isWorthUnrolling(device, work, shape, operands))
    return newValue(device, pending(device, work, reducer.dtype, shape, operands));
  const map = reducedAxisLast(operands[0].shape, axes[0], shape);
  const views = operands.map((operand) => pending(device, { kind: "view", map }, operand.dtype, map.shape, [operand]));
  const count = operands[0].shape[axes[0]];
  return newValue(device, pending(device, { kind: "unrolled", reducer, count, divisor }, reducer.dtype, shape, views));
}
