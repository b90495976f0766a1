import { isComplex } from "@lanewise/compiler";
import { widened } from "../dtypes.ts";
import { IndexError, show } from "../errors.ts";
import { indexOutOfRange } from "../graph/fuse.ts";
import { Value } from "../graph/value.ts";
import { HostList, isTypedArray } from "../io/from-host.ts";
import type { Selection } from "../layout/selection.ts";
import { broadcastPair, checkLimits, SCALAR, type Shape, sameNumbers } from "../layout/shape.ts";
import { coordinatesOf } from "../scans/compaction.ts";
import { withRank } from "./axis-views.ts";
import { cast } from "./cast.ts";
import { deviceOf } from "./operand.ts";
import { parseSlice, Slice } from "./slice.ts";

/** Positions that the library has made itself, so that they are in range and need no check. */
export class Positions {
  readonly values: Value;
  constructor(values: Value) {
    this.values = values;
  }
}

/** An index array, with the axis that it indexes as the user counts it. A list has been checked and made non-negative. */
export interface ArrayIndex {
  readonly values: Value | HostList;
  readonly axis: number;
  readonly length: number;
  /** A mask's coordinates are in range, and together they name no element twice. */
  readonly origin: "user" | "library" | "mask";
}

/** Bools for as many axes as they have. Those with none get an axis of length 1. */
export class Mask {
  readonly values: Value;
  constructor(values: Value) {
    this.values = values;
  }
}

/** Indices taken apart: the view that the basic ones give, and the others, each with its first axis in that view. */
export interface ParsedIndex {
  readonly view: Value;
  readonly advanced: readonly { readonly index: ArrayIndex | Mask; readonly at: number }[];
  /** Where the index arrays' axes go among the others. */
  readonly position: number;
}

/** The same, with masks turned into index arrays. */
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

const isBasic = (index: unknown): index is number | bigint | string | Slice | null =>
  typeof index === "string" ||
  typeof index === "number" ||
  index === null ||
  typeof index === "bigint" ||
  index instanceof Slice;

/** An index that is not a basic one, as an array, a list or a mask. */
function advancedIndex(operation: string, x: Value, given: unknown): Value | HostList | Mask | Positions {
  if (given instanceof Positions) return given;
  if (!(given instanceof Value || Array.isArray(given) || isTypedArray(given) || typeof given === "boolean")) {
    throw new IndexError(
      `${operation}: ${show(given)} is not an index. Use a whole number, a slice, null, "...", a list or an array.`,
    );
  }
  deviceOf(operation, [x, given]);
  if (given instanceof Value) return given.dtype === "bool" ? new Mask(given) : cast(given, widened(given.dtype));
  const list = indexList(operation, given);
  return list.kind === "boolean" ? new Mask(list.upload(x.device, "bool")) : list;
}

function checkMask(operation: string, x: Value, { shape }: Value, axis: number): void {
  const lengths = x.shape.slice(axis, axis + shape.length);
  if (sameNumbers(shape, lengths)) return;
  throw new IndexError(
    `${operation}: a mask of shape ${show(shape)} does not match the lengths ${show(lengths)} from axis ${axis} on.`,
  );
}

function arrayIndex(operation: string, x: Value, values: Value | HostList | Positions, axis: number): ArrayIndex {
  const length = x.shape[axis];
  if (values instanceof Positions) return { values: values.values, axis, length, origin: "library" };
  if (values instanceof Value ? isComplex(values.dtype) : values.kind === "complex")
    throw new IndexError(`${operation}: a complex number is not an index.`);
  if (values instanceof HostList) {
    const { numbers } = values;
    for (let at = 0; at < numbers.length; at++) numbers[at] = checkIndex(operation, numbers[at], axis, length);
  } else if (length === 0 && values.size > 0) {
    throw new IndexError(`${operation}: axis ${axis} is empty, so every index is out of range.`);
  }
  return { values, axis, length, origin: "user" };
}

function indexList(operation: string, given: unknown): HostList {
  try {
    return new HostList(operation, given);
  } catch (error) {
    throw error instanceof TypeError ? new IndexError(error.message) : error;
  }
}

/** Applies NumPy's rules to a list of indices. */
export function parseIndex(operation: string, x: Value, given: readonly unknown[]): ParsedIndex {
  const indices = given.every(isBasic)
    ? given
    : given.map((index) => (isBasic(index) ? index : advancedIndex(operation, x, index)));
  const rank = x.shape.length;
  let consumed = 0;
  let ellipses = 0;
  for (let at = 0; at < indices.length; at++) {
    const index = indices[at];
    if (index === "...") ellipses++;
    else if (index !== null) consumed += index instanceof Mask ? index.values.shape.length : 1;
  }
  if (ellipses > 1) throw new IndexError(`${operation}: there can be only one "...".`);
  if (consumed > rank)
    throw new IndexError(`${operation}: ${consumed} indices are too many for the shape ${show(x.shape)}.`);

  const shape: number[] = [];
  const strides: number[] = [];
  const advanced: ParsedIndex["advanced"][number][] = [];
  let { offset } = x;
  let axis = 0;
  const keep = (length: number, step: number): void => {
    shape.push(length);
    strides.push(length > 1 ? x.strides[axis] * step : x.strides[axis]);
    axis++;
  };
  const addAxis = (): void => {
    shape.push(1);
    strides.push(1);
  };
  // Beside index arrays, integers count as such too. Their axes stay in place only if they all stand together.
  let position = 0;
  let runs = 0;
  let wasAdvanced = false;

  for (let at = 0; at < indices.length; at++) {
    const index = indices[at];
    const isAdvanced = index !== null && typeof index !== "string" && !(index instanceof Slice);
    if (isAdvanced && !wasAdvanced) position = runs++ === 0 ? shape.length : 0;
    wasAdvanced = isAdvanced;

    if (typeof index === "number" || typeof index === "bigint") {
      offset += checkIndex(operation, index, axis, x.shape[axis]) * x.strides[axis++];
    } else if (index === null) {
      addAxis();
    } else if (index === "...") {
      for (let count = consumed; count < rank; count++) keep(x.shape[axis], 1);
    } else if (typeof index === "string" || index instanceof Slice) {
      const slice = typeof index === "string" ? parseSlice(operation, index) : index;
      const { first, count } = slice.within(x.shape[axis]);
      offset += first * x.strides[axis];
      keep(count, slice.step);
    } else if (index instanceof Mask) {
      checkMask(operation, x, index.values, axis);
      advanced.push({ index, at: shape.length });
      for (const length of index.values.shape) keep(length, 1);
      if (index.values.shape.length === 0) addAxis();
    } else {
      advanced.push({ index: arrayIndex(operation, x, index, axis), at: shape.length });
      keep(x.shape[axis], 1);
    }
  }
  while (axis < rank) keep(x.shape[axis], 1);

  const view = x.view({ shape: shape.length > rank ? checkLimits(operation, shape) : shape, strides, offset });
  return { view, advanced, position };
}

/** It waits for the count of each mask. */
export function planFrom(operation: string, { view, advanced, position }: ParsedIndex): IndexPlan {
  const arrays: ArrayIndex[] = [];
  const axes: number[] = [];
  for (const { index, at } of advanced) {
    const own =
      index instanceof Mask
        ? coordinatesOf(withRank(index.values, 1)).map(
            (values, axis): ArrayIndex => ({ values, axis: at + axis, length: view.shape[at + axis], origin: "mask" }),
          )
        : [index];
    arrays.push(...own);
    axes.push(...own.map((_, axis) => at + axis));
  }
  const selection = arrays.length === 0 ? undefined : { axes, indexShape: commonShape(operation, arrays), position };
  return { view, arrays, selection };
}

export const planIndex = (operation: string, x: Value, indices: readonly unknown[]): IndexPlan =>
  planFrom(operation, parseIndex(operation, x, indices));

function commonShape(operation: string, arrays: readonly ArrayIndex[]): Shape {
  const shapes = arrays.map(({ values }) => values.shape);
  const shape = shapes.reduce<Shape | undefined>((joined, next) => joined && broadcastPair(joined, next), SCALAR);
  if (shape) return shape;
  throw new IndexError(
    `${operation}: index arrays of the shapes ${shapes.map(show).join(" and ")} do not broadcast together.`,
  );
}
