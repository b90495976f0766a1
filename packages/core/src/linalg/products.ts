import { isComplex } from "@lanewise/compiler";
import { type DType, widened } from "../dtypes.ts";
import { ShapeError, show } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { pickAxes } from "../layout/layout.ts";
import { axesOf, broadcastShapes, checkAxes, checkAxis, checkLimits, sameNumbers, sizeOf } from "../layout/shape.ts";
import { checkWhole, optionsOrFirst, valuesOf } from "../ops/arguments.ts";
import { lyingAlong, moveaxis, ravel } from "../ops/axis-views.ts";
import { cast } from "../ops/cast.ts";
import { conj, multiply } from "../ops/elementwise.ts";
import { blocksOf } from "../ops/rearrange.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import { withShape } from "../ops/views.ts";
import { matmul } from "./matmul.ts";

/** A sum in the array's own dtype, as in a product of matrices: integers wrap, and bools are or-ed. */
export const sumWithin = (x: Value, axis: number | readonly number[]): Value =>
  REDUCTIONS.sum(x, { axis, dtype: x.dtype });

/** A factor in the dtype that products of `dtype` are summed in. */
export const widenedTo = (x: Value, dtype: DType): Value => cast(x, widened(dtype));

/** Along the last axis, in one pass. */
export const sumOfProducts = (a: Value, b: Value, dtype: DType): Value =>
  cast(sumWithin(multiply.of(widenedTo(a, dtype), widenedTo(b, dtype)), -1), dtype);

export const conjugated = (x: Value): Value => (isComplex(x.dtype) ? conj.of(x) : x);

/** An array as a stack of matrices, whose rows and columns each run over several axes. */
export function asMatrices(
  x: Value,
  batch: readonly number[],
  rows: readonly number[],
  columns: readonly number[],
): Value {
  const sizes = [rows, columns].map((axes) => sizeOf(pickAxes(x, axes).shape));
  return withShape(x.view(pickAxes(x, [...batch, ...rows, ...columns])), [...pickAxes(x, batch).shape, ...sizes]);
}

/** Sums the products over pairs of axes. The other axes of `a` come first in the result, and then those of `b`. */
function contract(operation: string, a: Value, b: Value, aAxes: readonly number[], bAxes: readonly number[]): Value {
  if (!sameNumbers(pickAxes(a, aAxes).shape, pickAxes(b, bAxes).shape)) {
    throw new ShapeError(
      `${operation}: the axes ${show(aAxes)} of the shape ${show(a.shape)} and ${show(bAxes)} of ${show(b.shape)} must have the same lengths. Transpose one side, or use multiply() for elementwise.`,
    );
  }
  const rows = axesOf(a.shape).filter((axis) => !aAxes.includes(axis));
  const columns = axesOf(b.shape).filter((axis) => !bAxes.includes(axis));
  const shape = checkLimits(operation, [...pickAxes(a, rows).shape, ...pickAxes(b, columns).shape]);
  const [left, right] = [asMatrices(a, [], rows, aAxes), asMatrices(b, [], bAxes, columns)];
  return withShape(aAxes.length === 0 ? multiply.of(left, right) : matmul(left, right), shape);
}

export function tensordot(first: unknown, second: unknown, options?: unknown): Value {
  const [[a, b]] = valuesOf("tensordot", [first, second]);
  const { axes = 2 } = optionsOrFirst("tensordot", options, ["axes"]);
  if (Array.isArray(axes)) {
    if (axes.length !== 2)
      throw new ShapeError(`tensordot: axes must be a count, or the axes of each array, not ${show(axes)}.`);
    const [aAxes, bAxes] = [a, b].map((x, at) => checkAxes("tensordot", axes[at], x.shape.length));
    return contract("tensordot", a, b, aAxes, bAxes);
  }
  const count = checkWhole("tensordot", "axes", axes, 0);
  if (count > Math.min(a.shape.length, b.shape.length))
    throw new ShapeError(
      `tensordot: the shapes ${show(a.shape)} and ${show(b.shape)} do not both have ${count} axes to sum over.`,
    );
  return contract("tensordot", a, b, axesOf(a.shape).slice(a.shape.length - count), axesOf(b.shape).slice(0, count));
}

/** A product over the last axis of the first operand and one of the second's. A 0-d operand scales. */
const overOneAxis =
  (operation: string, fromEnd: number) =>
  (first: unknown, second: unknown): Value => {
    const [[a, b], dtype] = valuesOf(operation, [first, second]);
    if (a.shape.length === 0 || b.shape.length === 0) return multiply.of(a, b);
    if (a.shape.length === 1 && sameNumbers(a.shape, b.shape)) return sumOfProducts(a, b, dtype);
    return contract(operation, a, b, [a.shape.length - 1], [Math.max(b.shape.length - fromEnd, 0)]);
  };

export const dot = overOneAxis("dot", 2);
export const inner = overOneAxis("inner", 1);

export function vecdot(first: unknown, second: unknown, options?: unknown): Value {
  const [factors, dtype] = valuesOf("vecdot", [first, second]);
  const { axis = -1 } = optionsOrFirst("vecdot", options, ["axis"]);
  const [a, b] = factors.map((x) => moveaxis(x, checkAxis("vecdot", axis, x.shape.length), -1));
  const lengths = [a, b].map(({ shape }) => shape.at(-1));
  if (lengths[0] !== lengths[1])
    throw new ShapeError(`vecdot: the vectors have the lengths ${lengths.join(" and ")}, which differ.`);
  broadcastShapes("vecdot", [a, b]);
  return sumOfProducts(conjugated(a), b, dtype);
}

export function outer(first: unknown, second: unknown): Value {
  const [[a, b]] = valuesOf("outer", [first, second]);
  return multiply.of(lyingAlong(a, 0, 2), ravel(b));
}

export function kron(first: unknown, second: unknown): Value {
  const [[a, b]] = valuesOf("kron", [first, second]);
  const { grid, block, shape } = blocksOf("kron", a.shape, b.shape);
  return withShape(multiply.of(withShape(a, grid), withShape(b, block)), shape);
}
