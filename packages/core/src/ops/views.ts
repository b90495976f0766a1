import { bytesOf, checkDType } from "../dtypes.ts";
import { ShapeError, show } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { broadcastLayout, pickAxes, reshapeLayout, rowMajor, withLastTwoSwapped } from "../layout/layout.ts";
import { axesOf, broadcastsTo, checkAxes, checkLimits, checkShape, type Shape } from "../layout/shape.ts";
import { copy } from "./cast.ts";
import { checkFlag, checkOptions, isPlainObject } from "./options.ts";

/** The `axis` argument, given on its own or in options. */
function axisArgument(operation: string, given: unknown): unknown {
  return isPlainObject(given) ? checkOptions(operation, given, ["axis"]).axis : given;
}

export function transpose(x: Value, axes?: unknown, operation = "transpose"): Value {
  const order = axes === undefined ? axesOf(x.shape).reverse() : checkAxes(operation, axes, x.shape.length);
  if (order.length !== x.shape.length) {
    throw new ShapeError(
      `${operation}: ${show(axes)} is not one list of every axis of an array of shape ${show(x.shape)}.`,
    );
  }
  return x.view(pickAxes(x, order));
}

export function matrixTranspose(x: Value): Value {
  const rank = x.shape.length;
  if (rank < 2)
    throw new ShapeError(`matrixTranspose: it needs two dimensions at least, not the shape ${show(x.shape)}.`);
  return x.view(withLastTwoSwapped(x));
}

/** A view where strides allow it, and otherwise a copy. The shape is known to fit. */
export function withShape(x: Value, shape: Shape): Value {
  const layout = reshapeLayout(x, shape);
  return layout ? x.view(layout) : copy(x).view(rowMajor(shape));
}

export function reshape(x: Value, given: unknown, options?: unknown): Value {
  if (typeof options === "number")
    throw new TypeError(`reshape: give the lengths as one list, as in reshape([${given}, ${options}]).`);
  const shape = checkShape("reshape", given, x.size);
  const copies = checkOptions("reshape", options, ["copy"]).copy ?? undefined;
  if (copies === false && !reshapeLayout(x, shape)) {
    throw new ShapeError(
      `reshape: this view cannot take the shape ${show(shape)} without a copy. Leave out { copy: false }.`,
    );
  }
  return withShape(checkFlag("reshape", "copy", copies) ? copy(x) : x, shape);
}

export function broadcastTo(x: Value, given: unknown): Value {
  const shape = checkShape("broadcastTo", given);
  if (!broadcastsTo(x.shape, shape)) {
    throw new ShapeError(`broadcastTo: the shape ${show(x.shape)} does not broadcast to ${show(shape)}.`);
  }
  return x.view(broadcastLayout(x, shape));
}

export function expandDims(x: Value, given?: unknown): Value {
  const axis = axisArgument("expandDims", given) ?? 0;
  const added = checkAxes("expandDims", axis, x.shape.length + (Array.isArray(axis) ? axis.length : 1));
  const shape = added.sort((a, b) => a - b).reduce((grown, at) => grown.toSpliced(at, 0, 1), x.shape);
  return withShape(x, checkLimits("expandDims", shape));
}

export function squeeze(x: Value, given?: unknown): Value {
  const axis = axisArgument("squeeze", given);
  const axes = axesOf(x.shape);
  const dropped = axis == null ? axes.filter((at) => x.shape[at] === 1) : checkAxes("squeeze", axis, axes.length);
  if (dropped.some((at) => x.shape[at] !== 1)) {
    throw new ShapeError(`squeeze: the axis ${show(axis)} of the shape ${show(x.shape)} does not have length 1.`);
  }
  const kept = axes.filter((at) => !dropped.includes(at));
  return x.view(pickAxes(x, kept));
}

export function flip(x: Value, given?: unknown): Value {
  const axes = checkAxes("flip", axisArgument("flip", given) ?? axesOf(x.shape), x.shape.length);
  return x.view({
    shape: x.shape,
    strides: x.strides.map((stride, axis) => (axes.includes(axis) ? 0 - stride : stride)),
    offset: axes.reduce((offset, axis) => offset + Math.max(x.shape[axis] - 1, 0) * x.strides[axis], x.offset),
  });
}

/** The same bytes as elements of another dtype. If that has another size, the last axis grows or shrinks. */
export function reinterpret(x: Value, given: unknown): Value {
  const dtype = x.device.require("view", checkDType("view", given));
  const ratio = bytesOf(x.dtype) / bytesOf(dtype);
  if (ratio === 1) return x.view(x, dtype);
  const last = x.shape.length - 1;
  const shape = x.shape.map((length, axis) => (axis === last ? length * ratio : length));
  const strides = x.strides.map((stride, axis) => (axis === last || x.shape[axis] <= 1 ? 1 : stride * ratio));
  const offset = x.size === 0 ? 0 : x.offset * ratio;
  const isDense = last >= 0 && (x.strides[last] === 1 || x.shape[last] <= 1);
  if (isDense && [...shape, ...strides, offset].every(Number.isInteger))
    return x.view({ shape, strides, offset }, dtype);
  throw new ShapeError(
    `view: ${x.dtype} of the shape ${show(x.shape)} cannot be seen as ${dtype}. The last axis must be contiguous, ` +
      `and each row must start and end on a whole ${dtype}. A copy() has contiguous rows.`,
  );
}
