import { isComplex, realOf } from "@lanewise/compiler";
import { type DType, isInexact } from "../dtypes.ts";
import { ShapeError, show } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { checkAxes } from "../layout/shape.ts";
import { checkNumber, optionsOrFirst, requireRank } from "../ops/arguments.ts";
import { at, moveaxis } from "../ops/axis-views.ts";
import { cast } from "../ops/cast.ts";
import { filled } from "../ops/creation.ts";
import { abs, add, divide, imag, isnan, multiply, notEqual, pow, real, sqrt, square } from "../ops/elementwise.ts";
import { asValue } from "../ops/operand.ts";
import { checkOptions } from "../ops/options.ts";
import { REDUCTIONS, reducedAxes } from "../ops/reductions.ts";
import { where } from "../ops/select.ts";
import { expandDims, withShape } from "../ops/views.ts";
import { areFinite, MATRIX_AXES, matricesOf, realDTypeOf, requireSquare, sidesOf, workingDType } from "./matrices.ts";
import { singularValues } from "./svd.ts";
import { inverse } from "./systems.ts";

const MATRIX_ORDERS = ["fro", "nuc", 1, -1, 2, -2, Infinity, -Infinity] as const;
type MatrixOrder = (typeof MATRIX_ORDERS)[number];

export const squaredModulus = (x: Value): Value =>
  isComplex(x.dtype) ? add.of(square.of(real.of(x)), square.of(imag.of(x))) : square.of(x);

/** The greatest of magnitudes for a positive order, which is 0 if there are none, or else the least. */
function extreme(operation: string, x: Value, axis: number | readonly number[], order: number): Value {
  const { axes, shape } = reducedAxes(operation, x, axis, false);
  if (axes.every((each) => x.shape[each] > 0)) return REDUCTIONS[order > 0 ? "max" : "min"](x, axes);
  if (order > 0) return filled(x.device, x.dtype, shape, 0);
  throw new ShapeError(`${operation}: the order ${order} takes the least of some values, and an empty axis has none.`);
}

function ofVectors(operation: string, x: Value, axes: readonly number[], order: number): Value {
  if (order === 2) return sqrt.of(REDUCTIONS.sum(squaredModulus(x), axes));
  if (order === 1) return REDUCTIONS.sum(abs.of(x), axes);
  if (order === 0) return cast(REDUCTIONS.sum(notEqual.of(x, 0), axes), realDTypeOf(x));
  if (Math.abs(order) === Infinity) return extreme(operation, abs.of(x), axes, order);
  return pow.of(REDUCTIONS.sum(pow.of(abs.of(x), order), axes), 1 / order);
}

/** Over the last two axes. */
export function ofMatrices(operation: string, x: Value, order: MatrixOrder): Value {
  if (order === "fro") return ofVectors(operation, x, MATRIX_AXES, 2);
  if (order === "nuc") return REDUCTIONS.sum(singularValues(operation, x), -1);
  const size = Math.abs(order);
  const candidates = size === 2 ? singularValues(operation, x) : REDUCTIONS.sum(abs.of(x), size === 1 ? -2 : -1);
  return extreme(operation, candidates, -1, order);
}

function matrixOrder(operation: string, given: unknown): MatrixOrder {
  if (MATRIX_ORDERS.includes(given as MatrixOrder)) return given as MatrixOrder;
  throw new RangeError(
    `${operation}: for matrices, ord must be one of ${MATRIX_ORDERS.map(show).join(", ")}, not ${show(given)}.`,
  );
}

/** Takes a norm in a dtype of LAPACK's, and gives it the dtype and the shape of the result. */
function measured(
  operation: string,
  x: Value,
  axis: unknown,
  keepDims: unknown,
  measure: (x: Value, axes: number[]) => Value,
): Value {
  const { axes, shape } = reducedAxes(operation, x, axis, keepDims);
  const result = measure(cast(x, workingDType(x.device, x.dtype)), axes);
  return withShape(isInexact(x.dtype) ? cast(result, realOf(x.dtype) as DType) : result, shape);
}

function asVectors(operation: string, x: Value, { axis, keepDims, ord }: Record<string, unknown>): Value {
  const order = checkNumber(operation, "for vectors, ord", ord ?? 2);
  return measured(operation, x, axis, keepDims, (floats, axes) => ofVectors(operation, floats, axes, order));
}

function asMatrices(operation: string, x: Value, { axis, keepDims, ord }: Record<string, unknown>): Value {
  const order = matrixOrder(operation, ord ?? "fro");
  return measured(operation, x, axis, keepDims, (floats) =>
    ofMatrices(operation, moveaxis(floats, axis, MATRIX_AXES), order),
  );
}

export function vectorNorm(x: unknown, options?: unknown): Value {
  return asVectors(
    "vectorNorm",
    asValue("vectorNorm", x),
    checkOptions("vectorNorm", options, ["axis", "keepDims", "ord"]),
  );
}

export function matrixNorm(given: unknown, options?: unknown): Value {
  const x = requireRank("matrixNorm", asValue("matrixNorm", given), 2);
  return asMatrices("matrixNorm", x, {
    ...checkOptions("matrixNorm", options, ["keepDims", "ord"]),
    axis: MATRIX_AXES,
  });
}

export function norm(given: unknown, givenOptions?: unknown): Value {
  const x = asValue("norm", given);
  const options = optionsOrFirst("norm", givenOptions, ["ord", "axis", "keepDims"]);
  if (options.axis == null && options.ord == null) return asVectors("norm", x, options);
  const axis = checkAxes("norm", options.axis ?? [...x.shape.keys()], x.shape.length);
  if (axis.length === 1 || axis.length === 2)
    return (axis.length === 1 ? asVectors : asMatrices)("norm", x, { ...options, axis });
  throw new ShapeError(
    `norm: it takes one axis or two, not the axes ${show(axis)} of the shape ${show(x.shape)}. Use vectorNorm() for more.`,
  );
}

export function cond(given: unknown, options?: unknown): Value {
  const order = matrixOrder("cond", optionsOrFirst("cond", options, ["p"]).p ?? 2);
  const x = matricesOf("cond", given);
  if (sidesOf(x).includes(0)) throw new ShapeError(`cond: the matrices of the shape ${show(x.shape)} are empty.`);
  // Zeros stand in for a matrix that is not finite, and so its ratio is NaN.
  const spectrum = (): Value => singularValues("cond", where.of(expandDims(areFinite(x), MATRIX_AXES), x, 0));
  let ratio: Value;
  if (order === 2 || order === -2) {
    const S = spectrum();
    const [greatest, least] = [0, Math.min(...sidesOf(x)) - 1].map((position) => at(S, S.shape.length - 1, position));
    ratio = order > 0 ? divide.of(greatest, least) : divide.of(least, greatest);
  } else if (order === "nuc") {
    requireSquare("cond", x);
    const S = spectrum();
    ratio = multiply.of(REDUCTIONS.sum(S, -1), REDUCTIONS.sum(divide.of(1, S), -1));
  } else {
    const inverted = inverse("cond", requireSquare("cond", x), true);
    const product = multiply.of(ofMatrices("cond", x, order), ofMatrices("cond", inverted, order));
    ratio = where.of(areFinite(inverted), product, Number.NaN);
  }
  return where.of(REDUCTIONS.any(isnan.of(x), MATRIX_AXES), Number.NaN, where.of(isnan.of(ratio), Infinity, ratio));
}
