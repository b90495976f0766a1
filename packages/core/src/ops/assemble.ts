import type { Device } from "../device/device.ts";
import type { DType } from "../dtypes.ts";
import { nodeOf } from "../graph/build.ts";
import { computeInto } from "../graph/evaluate.ts";
import { releaseOperands } from "../graph/nodes.ts";
import { Storage, Value } from "../graph/value.ts";
import { axesByStride, isContiguous, type Layout, rowMajorStrides } from "../layout/layout.ts";
import { axesOf, type Shape, sizeOf } from "../layout/shape.ts";
import { joinChecks, regionOf } from "../memory/buffer.ts";
import { castNode } from "./cast.ts";

/** Writes an array, converted and broadcast, to a view of the new one. It may be another part of that. */
export type Place = (to: Value, from: Value) => void;

/** Strides without gaps, whose axes lie in memory in the order of the model's. Its repeated and single axes stay put. */
function stridesLike(model: Layout, shape: Shape): readonly number[] | undefined {
  if (shape.length < 2 || isContiguous(model)) return undefined;
  const moving = axesOf(shape).filter((axis) => model.shape[axis] > 1 && model.strides[axis] !== 0);
  const sorted = axesByStride(model.strides, [...moving]);
  const order = axesOf(shape).map((axis) => sorted[moving.indexOf(axis)] ?? axis);
  const strides = rowMajorStrides(order.map((axis) => shape[axis]));
  return shape.map((_, axis) => strides[order.indexOf(axis)]);
}

/**
 * A new array that `fill` writes piece by piece, and must cover. Pending pieces are computed straight into place.
 * Unlike a write to a user's array, it waits for no check: a piece that fails spoils the whole.
 * It is laid out like the `model`, if there is one, so that transposed pieces need no transposing copy.
 */
export function assemble(
  device: Device,
  dtype: DType,
  shape: Shape,
  model: Layout | undefined,
  fill: (whole: Value, place: Place) => void,
): Value {
  const buffer = device.runtime.allocate(dtype, sizeOf(shape));
  const whole = new Value(new Storage(device, buffer), shape, model && stridesLike(model, shape));
  fill(whole, (to, from) => {
    if (to.size === 0) return;
    const node = castNode(device, nodeOf(from), dtype, to.shape);
    const checks = computeInto(device, regionOf(buffer, to), node);
    buffer.checks = joinChecks(buffer.checks, checks);
    releaseOperands(node);
  });
  return whole;
}
