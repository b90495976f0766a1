import { isComplex } from "@lanewise/compiler";
import { widened } from "../dtypes.ts";
import { IndexError, show } from "../errors.ts";
import { indexOutOfRange } from "../graph/fuse.ts";
import { Value } from "../graph/value.ts";
import { HostList, isTypedArray } from "../io/from-host.ts";
import type { Selection } from "../layout/selection.ts";
import { broadcastPair, checkLimits, SCALAR, type Shape } from "../layout/shape.ts";
import { cast } from "./cast.ts";
import { deviceOf } from "./operand.ts";
import { parseSlice, Slice } from "./slice.ts";

/** An index array, with the axis that it indexes as the user counts it. A list has been checked and made non-negative. */
export interface ArrayIndex {
  readonly values: Value | HostList;
  readonly axis: number;
  readonly length: number;
}

/** Indices taken apart: the view that the basic ones give, and what the index arrays select from that. */
export interface IndexPlan {
  readonly view: Value;
  readonly arrays: readonly ArrayIndex[];
  readonly selection: Selection | undefined;
}

export function checkIndex(operation: string, index: number | bigint, axis: number, length: number): number {
  const position = Number(index);
  if (Number.isInteger(position) && position >= -length && position < length)
    return position < 0 ? position + length : position;
  throw indexOutOfRange(operation, index, axis, length);
}

function arrayIndex(operation: string, x: Value, given: unknown, axis: number): ArrayIndex {
  if (!(given instanceof Value || Array.isArray(given) || isTypedArray(given))) {
    throw new IndexError(
      `${operation}: ${show(given)} is not an index. Use a whole number, a slice, null, "...", a list or an array.`,
    );
  }
  deviceOf(operation, [x, given]);
  const length = x.shape[axis];
  const values = given instanceof Value ? cast(given, widened(given.dtype)) : indexList(operation, given);
  if (values instanceof Value ? values.dtype === "bool" : values.kind === "boolean") {
    throw new IndexError(`${operation}: masks are not supported as indices. Use where(), or whole numbers.`);
  }
  if (values instanceof Value ? isComplex(values.dtype) : values.kind === "complex")
    throw new IndexError(`${operation}: a complex number is not an index.`);
  if (values instanceof HostList) {
    const { numbers } = values;
    for (let at = 0; at < numbers.length; at++) numbers[at] = checkIndex(operation, numbers[at], axis, length);
  } else if (length === 0 && values.size > 0) {
    throw new IndexError(`${operation}: axis ${axis} is empty, so every index is out of range.`);
  }
  return { values, axis, length };
}

function indexList(operation: string, given: unknown): HostList {
  try {
    return new HostList(operation, given);
  } catch (error) {
    throw error instanceof TypeError ? new IndexError(error.message) : error;
  }
}

/** Applies NumPy's rules to a list of indices. */
export function planIndex(operation: string, x: Value, indices: readonly unknown[]): IndexPlan {
  const rank = x.shape.length;
  let [consumed, ellipses] = [0, 0];
  for (const index of indices) {
    if (index === "...") ellipses++;
    else if (index !== null) consumed++;
  }
  if (ellipses > 1) throw new IndexError(`${operation}: there can be only one "...".`);
  if (consumed > rank)
    throw new IndexError(`${operation}: ${consumed} indices are too many for the shape ${show(x.shape)}.`);

  const shape: number[] = [];
  const strides: number[] = [];
  const arrays: ArrayIndex[] = [];
  const selected: number[] = [];
  let { offset } = x;
  let axis = 0;
  const keep = (length: number, step: number): void => {
    shape.push(length);
    strides.push(length > 1 ? x.strides[axis] * step : x.strides[axis]);
    axis++;
  };
  // Beside index arrays, integers count as such too. Their axes stay in place only if they all stand together.
  let [position, runs, wasAdvanced] = [0, 0, false];

  for (const index of indices) {
    const isAdvanced = index !== null && typeof index !== "string" && !(index instanceof Slice);
    if (isAdvanced && !wasAdvanced) position = runs++ === 0 ? shape.length : 0;
    wasAdvanced = isAdvanced;

    if (typeof index === "number" || typeof index === "bigint") {
      offset += checkIndex(operation, index, axis, x.shape[axis]) * x.strides[axis++];
    } else if (index === null) {
      shape.push(1);
      strides.push(1);
    } else if (index === "...") {
      for (let count = consumed; count < rank; count++) keep(x.shape[axis], 1);
    } else if (typeof index === "string" || index instanceof Slice) {
      const slice = typeof index === "string" ? parseSlice(operation, index) : index;
      const [first, count] = slice.within(x.shape[axis]);
      offset += first * x.strides[axis];
      keep(count, slice.step);
    } else {
      arrays.push(arrayIndex(operation, x, index, axis));
      selected.push(shape.length);
      keep(x.shape[axis], 1);
    }
  }
  while (axis < rank) keep(x.shape[axis], 1);

  const view = x.view({ shape: shape.length > rank ? checkLimits(operation, shape) : shape, strides, offset });
  const selection =
    arrays.length === 0 ? undefined : { axes: selected, indexShape: commonShape(operation, arrays), position };
  return { view, arrays, selection };
}

function commonShape(operation: string, arrays: readonly ArrayIndex[]): Shape {
  const shapes = arrays.map(({ values }) => values.shape);
  const shape = shapes.reduce<Shape | undefined>((joined, next) => joined && broadcastPair(joined, next), SCALAR);
  if (shape) return shape;
  throw new IndexError(
    `${operation}: index arrays of the shapes ${shapes.map(show).join(" and ")} do not broadcast together.`,
  );
}
