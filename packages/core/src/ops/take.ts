// Functions that are indexing under another name.

import type { Device } from "../device/device.ts";
import { isInexact } from "../dtypes.ts";
import { IndexError, ShapeError, show } from "../errors.ts";
import { Value } from "../graph/value.ts";
import { HostList } from "../io/from-host.ts";
import { checkAxis } from "../layout/shape.ts";
import { flatNonzero, positionsIn } from "../scans/compaction.ts";
import { counterFor } from "../scans/launch.ts";
import { checkChoice, optionsOrFirst, requireRank } from "./arguments.ts";
import { at, lyingAlong, ravel } from "./axis-views.ts";
import { cast, copy } from "./cast.ts";
import { remainder } from "./elementwise.ts";
import { checkIndex, Positions } from "./index-plan.ts";
import { assign, get, set } from "./indexing.ts";
import { asValue, deviceOf, homeOf, operandOf, valueFor } from "./operand.ts";
import { clip } from "./select.ts";
import { withShape } from "./views.ts";

const upTo = (axis: number): string[] => new Array<string>(axis).fill(":");

/** Plain whole numbers become int64. A fraction stays one, so that indexing refuses it. */
export function wholeNumbers(operation: string, device: Device, given: unknown): Value {
  const operand = operandOf(operation, device, given);
  const isWhole =
    !(operand instanceof Value) &&
    (operand.kind === "whole" || (operand instanceof HostList && operand.numbers.length === 0));
  return valueFor(operation, device, operand, isWhole ? "int64" : undefined);
}

/** An array and indices into it, either of which may be plain data, on one device. */
function withIndices(operation: string, array: unknown, given: unknown): [x: Value, indices: Value] {
  const device = deviceOf(operation, [array, given]);
  const x =
    array instanceof Value || homeOf(array)
      ? asValue(operation, array)
      : valueFor(operation, device, operandOf(operation, device, array));
  const indices = wholeNumbers(operation, x.device, given);
  if (indices.dtype === "bool")
    throw new IndexError(`${operation}: the indices must be whole numbers, not bools. Use get() or set() for a mask.`);
  return [x, indices];
}

/** A list is checked on the host, so that the call itself throws. */
const listOr = (given: unknown, indices: Value): unknown => (Array.isArray(given) ? given : indices);

/** The slices at valid positions along an axis. */
export const takeAt = (x: Value, positions: Value, axis = 0): Value =>
  get(x, [...upTo(axis), new Positions(positions)]);

export function take(array: unknown, given: unknown, axisOrOptions?: unknown): Value {
  const options = optionsOrFirst("take", axisOrOptions, ["axis", "mode"]);
  const mode = checkChoice("take", "mode", options.mode, ["raise", "wrap", "clip"]);
  const [whole, indices] = withIndices("take", array, given);
  const x = options.axis == null ? ravel(whole) : whole;
  const axis = checkAxis("take", options.axis ?? 0, x.shape.length);
  const length = x.shape[axis];
  if (mode === "raise" && typeof given === "number") return copy(at(x, axis, checkIndex("take", given, axis, length)));
  if (mode === "raise" || length === 0) return get(x, [...upTo(axis), listOr(given, indices)], "take");
  const wide = isInexact(indices.dtype) || indices.dtype === "uint64" ? indices : cast(indices, "int64");
  return get(x, [...upTo(axis), mode === "wrap" ? remainder.of(wide, length) : clip(wide, 0, length - 1)], "take");
}

/** The indices on their axis, and each other axis's own positions. */
function alongAxis(operation: string, x: Value, indices: Value, list: unknown, given: unknown): unknown[] {
  const rank = x.shape.length;
  const axis = checkAxis(operation, given ?? -1, rank);
  if (indices.shape.length !== rank) {
    throw new ShapeError(
      `${operation}: the indices, of shape ${show(indices.shape)}, need as many dimensions as the array's ${show(x.shape)}.`,
    );
  }
  return x.shape.map((length, each) =>
    each === axis
      ? listOr(list, indices)
      : new Positions(lyingAlong(positionsIn(x.device, [length], counterFor(length)), each, rank)),
  );
}

export function takeAlongAxis(array: unknown, given: unknown, options?: unknown): Value {
  const { axis } = optionsOrFirst("takeAlongAxis", options, ["axis"]);
  const [whole, indices] = withIndices("takeAlongAxis", array, given);
  const x = axis === null ? ravel(whole) : whole;
  return get(x, alongAxis("takeAlongAxis", x, indices, given, axis), "takeAlongAxis");
}

export function putAlongAxis(target: unknown, given: unknown, values: unknown, options?: unknown): void {
  const name = "putAlongAxis";
  if (!(target instanceof Value)) throw new TypeError(`${name}: it writes to an array, not to ${show(target)}.`);
  const { axis } = optionsOrFirst(name, options, ["axis"]);
  const [, indices] = withIndices(name, target, given);
  const x = axis === null ? ravel(target) : target;
  set(x, alongAxis(name, x, indices, given, axis), values, name);
  // Flattening has made a copy of a view that has gaps.
  if (x.storage !== target.storage) assign(name, target, withShape(x, target.shape));
}

/** Vectors of indices or bools, each laid along an axis of its own, so that together they index a block. */
export function ix(...vectors: unknown[]): Value[] {
  const device = deviceOf("ix", vectors);
  return vectors.map((given, axis) => {
    const vector = requireRank("ix", wholeNumbers("ix", device, given), 1, 1);
    return lyingAlong(vector.dtype === "bool" ? flatNonzero(vector) : copy(vector), axis, vectors.length);
  });
}
