import { isComplex, realOf } from "@lanewise/compiler";
import type { Device } from "../device/device.ts";
import { type DType, isInexact, widened } from "../dtypes.ts";
import { LinAlgError, ShapeError, show } from "../errors.ts";
import { Storage, Value } from "../graph/value.ts";
import { download } from "../io/to-host.ts";
import { rowMajorStrides } from "../layout/layout.ts";
import { checkLimits, type Shape, sizeOf } from "../layout/shape.ts";
import { conjugated } from "../linalg/products.ts";
import { requireRank } from "../ops/arguments.ts";
import { along } from "../ops/axis-views.ts";
import { cast, copy } from "../ops/cast.ts";
import { ramp } from "../ops/creation.ts";
import { diagonal } from "../ops/diagonals.ts";
import { abs, equal, isfinite, logicalNot } from "../ops/elementwise.ts";
import { asValue } from "../ops/operand.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import { matrixTranspose } from "../ops/views.ts";

export const MATRIX_AXES = [-2, -1];

export const batchOf = (x: Value): Shape => x.shape.slice(0, -2);
export const sidesOf = (x: Value): Shape => x.shape.slice(-2);
export const realDTypeOf = (x: Value): DType => realOf(x.dtype) as DType;

/** The dtype in which LAPACK can work on a dtype. */
export const workingDType = (device: Device, dtype: DType): DType =>
  isInexact(dtype) ? widened(dtype) : device.narrow("float64");

export function requireSquare(operation: string, x: Value): Value {
  const [m, n] = sidesOf(requireRank(operation, x, 2));
  if (m === n) return x;
  throw new ShapeError(
    `${operation}: the last two axes must be equally long, not those of the shape ${show(x.shape)}.`,
  );
}

/** An argument as a stack of matrices in a dtype of LAPACK's. */
export function matricesOf(operation: string, given: unknown): Value {
  const x = requireRank(operation, asValue(operation, given), 2);
  return cast(x, workingDType(x.device, x.dtype));
}

export const squaresOf = (operation: string, given: unknown): Value =>
  requireSquare(operation, matricesOf(operation, given));

/** An array for a routine to fill. */
export function blank(operation: string, device: Device, dtype: DType, shape: Shape): Value {
  return new Value(new Storage(device, device.runtime.allocate(dtype, sizeOf(checkLimits(operation, shape)))), shape);
}

/** Column-major matrices for a routine to fill, one for each of `like`'s. */
export const blankMatrices = (operation: string, like: Value, rows: number, columns: number): Value =>
  matrixTranspose(blank(operation, like.device, like.dtype, [...batchOf(like), columns, rows]));

/** The same for vectors, or with no length for numbers. */
export const blankBeside = (operation: string, like: Value, dtype: DType, ...length: number[]): Value =>
  blank(operation, like.device, dtype, [...batchOf(like), ...length]);

/** A row-major copy, in memory, that a routine may overwrite. */
export function stored(x: Value): Value {
  const own = copy(x);
  own.storage.buffer();
  return own;
}

/** The same in column-major order. */
export const columnMajor = (x: Value): Value => matrixTranspose(stored(matrixTranspose(x)));

/** Gives the memory of these intermediates back as soon as no pending result needs it. */
export function discard(...values: Value[]): void {
  for (const { storage } of values) storage.replace(undefined);
}

export const rowsOf = (x: Value, first: number, count: number): Value => along(x, x.shape.length - 2, first, count);
export const columnsOf = (x: Value, first: number, count: number): Value => along(x, x.shape.length - 1, first, count);
export const diagonalsOf = (x: Value): Value => diagonal(x, { axis1: -2, axis2: -1 });
export const adjoint = (x: Value): Value => matrixTranspose(conjugated(x));

/** Applies an elementwise function to column-major matrices as they lie in memory. */
export const asStored = (x: Value, apply: (transposed: Value) => Value): Value =>
  matrixTranspose(apply(matrixTranspose(x)));

/** Ones on the diagonal of each matrix of this shape. */
export function identities({ device, dtype }: Value, shape: Shape): Value {
  const strides = [...shape.slice(2).map(() => 0), -1, 1];
  return cast(equal.of(ramp(device, "int32", { shape, strides, offset: 0 }), 0), dtype);
}

/** Waits for a number for each matrix, and throws for the first whose number is not zero. */
export function requireZeros(operation: string, codes: Value, problem: (matrix: string) => string): void {
  const numbers = download(codes);
  let flat = 0;
  while (flat < numbers.length && !numbers[flat]) flat++;
  if (flat === numbers.length) return;
  const { shape } = codes;
  const index = rowMajorStrides(shape).map((stride, axis) =>
    shape[axis] > 1 ? Math.floor(flat / stride) % shape[axis] : 0,
  );
  const matrix = shape.length > 0 ? `the matrix at batch index ${show(index)}` : "the matrix";
  throw new LinAlgError(`${operation}: ${problem(matrix)}`);
}

/** LAPACK takes the modulus of a complex number, which may overflow where its parts do not. */
export const areFinite = (x: Value): Value =>
  REDUCTIONS.all(isfinite.of(isComplex(x.dtype) ? abs.of(x) : x), MATRIX_AXES);

/** The iterative routines may never end on other numbers, or may end the process. They get column-major matrices. */
export function requireFinite(operation: string, x: Value, role = ""): Value {
  const flaws = logicalNot.of(areFinite(matrixTranspose(x)));
  requireZeros(
    operation,
    flaws,
    (matrix) => `${role}${matrix} has NaN or an infinity. Replace them first, as with nanToNum().`,
  );
  return x;
}

export function requireConvergence(operation: string, info: Value): void {
  requireZeros(operation, info, (matrix) => `the iteration did not converge for ${matrix}. Scale it, or use float64.`);
}
