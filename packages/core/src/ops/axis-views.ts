import { ShapeError, show } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { pickAxes } from "../layout/layout.ts";
import { axesOf, checkAxes, checkAxis } from "../layout/shape.ts";
import { copy } from "./cast.ts";
import { asValue } from "./operand.ts";
import { withShape } from "./views.ts";

/** The view of `count` positions of an axis, from `first` on. */
export function along(x: Value, axis: number, first: number, count: number): Value {
  const offset = count > 0 ? x.offset + first * x.strides[axis] : x.offset;
  return x.view({ shape: x.shape.with(axis, count), strides: x.strides, offset });
}

/** The view of one position of an axis, without that axis. */
export function at(x: Value, axis: number, position: number): Value {
  return x.view(pickAxes(along(x, axis, position, 1), axesOf(x.shape).toSpliced(axis, 1)));
}

/** A vector as a view that broadcasts along one axis of an array of this rank. */
export function lyingAlong(vector: Value, axis: number, rank: number): Value {
  return withShape(vector, new Array<number>(rank).fill(1).with(axis, vector.size));
}

/** A view with leading axes of length 1, so that it has this many at least. */
export function withRank(x: Value, rank: number): Value {
  const missing = rank - x.shape.length;
  return missing <= 0 ? x : withShape(x, [...new Array<number>(missing).fill(1), ...x.shape]);
}

export function ravel(given: unknown): Value {
  const x = asValue("ravel", given);
  return withShape(x, [x.size]);
}

export function flatten(given: unknown): Value {
  return ravel(copy(asValue("flatten", given)));
}

export function moveaxis(given: unknown, source: unknown, destination: unknown): Value {
  const x = asValue("moveaxis", given);
  const [from, to] = [source, destination].map((axes) => checkAxes("moveaxis", axes, x.shape.length));
  if (from.length !== to.length) {
    throw new ShapeError(`moveaxis: the axes ${show(source)} need as many destinations, not ${show(destination)}.`);
  }
  const others = axesOf(x.shape).filter((axis) => !from.includes(axis));
  const order = axesOf(x.shape).map((axis) => from[to.indexOf(axis)] ?? (others.shift() as number));
  return x.view(pickAxes(x, order));
}

export function swapaxes(given: unknown, first: unknown, second: unknown): Value {
  const x = asValue("swapaxes", given);
  const [a, b] = [first, second].map((axis) => checkAxis("swapaxes", axis, x.shape.length));
  return x.view(pickAxes(x, axesOf(x.shape).with(a, b).with(b, a)));
}
