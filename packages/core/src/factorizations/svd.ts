import { isComplex } from "@lanewise/compiler";
import { DTypeError, ShapeError, show } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { broadcastPair } from "../layout/shape.ts";
import { matmul } from "../linalg/matmul.ts";
import { valuesOf } from "../ops/arguments.ts";
import { cast } from "../ops/cast.ts";
import { finfo } from "../ops/dtype-info.ts";
import { greater, multiply, reciprocal } from "../ops/elementwise.ts";
import { checkFlag, checkOptions } from "../ops/options.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import { where } from "../ops/select.ts";
import { expandDims, matrixTranspose } from "../ops/views.ts";
import { run } from "./dispatch.ts";
import {
  adjoint,
  batchOf,
  blank,
  blankBeside,
  blankMatrices,
  columnMajor,
  columnsOf,
  discard,
  identities,
  matricesOf,
  realDTypeOf,
  requireConvergence,
  requireFinite,
  sidesOf,
} from "./matrices.ts";

type Decomposition = Record<"U" | "S" | "Vh", Value>;

/** With no vectors, only `S` means anything. */
export function decompose(operation: string, x: Value, vectors: "none" | "some" | "all"): Decomposition {
  const [m, n] = sidesOf(x);
  if (m < n) {
    const { U, S, Vh } = decompose(operation, matrixTranspose(x), vectors);
    return vectors === "none" ? { U, S, Vh } : { U: matrixTranspose(Vh), S, Vh: matrixTranspose(U) };
  }
  const a = requireFinite(operation, columnMajor(x));
  const room = (rows: number, columns: number): Value =>
    vectors === "none" ? blank(operation, a.device, a.dtype, []) : blankMatrices(operation, a, rows, columns);
  const [u, vh] = [room(m, vectors === "all" ? m : n), room(n, n)];
  const [values, info] = [blankBeside(operation, a, realDTypeOf(a), n), blankBeside(operation, a, "int32")];
  if (n === 0) return { U: vectors === "all" ? identities(a, u.shape) : u, S: values, Vh: vh };
  run(operation, "gesvd", { m, n, vectors, a, values, u, vh, info });
  requireConvergence(operation, info);
  discard(a, info);
  return { U: u, S: values, Vh: vh };
}

export const singularValues = (operation: string, x: Value): Value => decompose(operation, x, "none").S;

export function svd(given: unknown, options?: unknown): Decomposition {
  const isFull = checkFlag("svd", "fullMatrices", checkOptions("svd", options, ["fullMatrices"]).fullMatrices, true);
  return decompose("svd", matricesOf("svd", given), isFull ? "all" : "some");
}

export const svdvals = (given: unknown): Value => singularValues("svdvals", matricesOf("svdvals", given));

/** The share of the greatest singular value that rounding alone may leave in the others. */
export const noiseLevel = (x: Value): number => Math.max(...sidesOf(x)) * finfo(x.dtype).eps;

/** Which singular values exceed a share of the greatest. */
export const exceeds = (S: Value, share: Value | number): Value =>
  greater.of(S, multiply.of(columnsOf(S, 0, Math.min(S.shape[S.shape.length - 1], 1)), share));

/** V·S⁺, in which only the singular values that are `kept` take part. */
export const scaledRightVectors = ({ S, Vh }: Decomposition, kept: Value): Value =>
  adjoint(multiply.of(Vh, expandDims(where.of(kept, reciprocal.of(S), 0), -1)));

/** A number, or one for each matrix, to go beside its singular values. */
function toleranceOf(operation: string, name: string, x: Value, given: unknown): Value | number {
  if (given == null) return noiseLevel(x);
  if (Number.isNaN(given)) throw new RangeError(`${operation}: ${name} must be a number, not NaN.`);
  if (typeof given === "number") return given;
  const [[, tolerance]] = valuesOf(operation, [blank(operation, x.device, realDTypeOf(x), [0]), given]);
  if (isComplex(tolerance.dtype)) throw new DTypeError(`${operation}: ${name} must be real, not ${tolerance.dtype}.`);
  if (broadcastPair(tolerance.shape, batchOf(x))) return expandDims(cast(tolerance, realDTypeOf(x)), -1);
  throw new ShapeError(
    `${operation}: ${name} has the shape ${show(tolerance.shape)}, which does not broadcast with the batch axes ${show(batchOf(x))}.`,
  );
}

export function matrixRank(given: unknown, options?: unknown): Value {
  const { rtol, tol } = checkOptions("matrixRank", options, ["rtol", "tol"]);
  if (rtol != null && tol != null) throw new TypeError("matrixRank: give rtol or tol, not both.");
  const x = matricesOf("matrixRank", given);
  const tolerance = toleranceOf("matrixRank", tol == null ? "rtol" : "tol", x, tol ?? rtol);
  const S = singularValues("matrixRank", x);
  return REDUCTIONS.sum(tol == null ? exceeds(S, tolerance) : greater.of(S, tolerance), -1);
}

export function pinv(given: unknown, options?: unknown): Value {
  const x = matricesOf("pinv", given);
  const tolerance = toleranceOf("pinv", "rtol", x, checkOptions("pinv", options, ["rtol"]).rtol);
  const parts = decompose("pinv", x, "some");
  return matmul(scaledRightVectors(parts, exceeds(parts.S, tolerance)), adjoint(parts.U));
}
