import { isInexact } from "../dtypes.ts";
import { ShapeError, show } from "../errors.ts";
import { Value } from "../graph/value.ts";
import { broadcastLayout, isContiguous } from "../layout/layout.ts";
import { broadcastPair, checkLimits, type Shape, sizeOf } from "../layout/shape.ts";
import { conjugated } from "../linalg/products.ts";
import { checkChoice, requireRank, valuesOf } from "../ops/arguments.ts";
import { at } from "../ops/axis-views.ts";
import { cast } from "../ops/cast.ts";
import { equal } from "../ops/elementwise.ts";
import { checkFlag, checkOptions } from "../ops/options.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import { expandDims, matrixTranspose } from "../ops/views.ts";
import { run } from "./dispatch.ts";
import { factorLu } from "./lu.ts";
import {
  batchOf,
  columnMajor,
  diagonalsOf,
  discard,
  identities,
  requireSquare,
  requireZeros,
  sidesOf,
  squaresOf,
  stored,
  workingDType,
} from "./matrices.ts";

/** A·X = B in one dtype. B is a stack of matrices with the batch axes of the result. */
export interface System {
  readonly a: Value;
  readonly b: Value;
  /** Takes away the axis that a vector was given. */
  readonly shaped: (x: Value) => Value;
}

/** A view with these batch axes before the last `kept`. */
export const spread = (x: Value, batch: Shape, kept = 2): Value =>
  x.view(broadcastLayout(x, [...batch, ...x.shape.slice(-kept)]));

export function systemOf(operation: string, first: unknown, second: unknown): System {
  // The system is solved in floats, so plain data beside integers need not fit them.
  const sides = [first, second].map((x) =>
    x instanceof Value && !isInexact(x.dtype) && !(first instanceof Value && second instanceof Value)
      ? cast(x, workingDType(x.device, x.dtype))
      : x,
  );
  const [values, dtype] = valuesOf(operation, sides);
  const [a, given] = values.map((x, at) => cast(requireRank(operation, x, 2 - at), workingDType(x.device, dtype)));
  const isVector = given.shape.length === 1;
  const b = isVector ? expandDims(given, 1) : given;
  const problem = (): string => `${operation}: the shapes ${show(a.shape)} and ${show(given.shape)} make no system`;
  if (sidesOf(a)[0] !== sidesOf(b)[0]) {
    throw new ShapeError(
      `${problem()}, since their numbers of rows differ. A stack of vectors needs a last axis of length 1: b.get("...", null).`,
    );
  }
  const batch = broadcastPair(batchOf(a), batchOf(b));
  if (!batch) throw new ShapeError(`${problem()}, since the batch axes do not broadcast.`);
  checkLimits(operation, [...batch, ...sidesOf(b)]);
  return { a, b: spread(b, batch), shaped: (x) => (isVector ? at(x, x.shape.length - 1, 0) : x) };
}

/**
 * How a routine sees a system whose matrices broadcast. Column-major right-hand sides that share one matrix are the
 * columns of a single one. Otherwise each gets a copy of its own.
 */
function pairing(a: Value, b: Value): { columns: number; matched(operand: Value, kept: number): Value } {
  const [own, all] = [a, b].map((x) => sizeOf(batchOf(x)));
  const isShared = own === 1 && b.size < 2 ** 31;
  return {
    columns: sidesOf(b)[1] * (isShared ? all : 1),
    matched: (operand, kept) => (isShared || own === all ? operand : stored(spread(operand, batchOf(b), kept))),
  };
}

const singular = (matrix: string): string => `${matrix} is singular. Use lstsq() or pinv() for the nearest solution.`;

/** Overwrites the column-major `x`, which is B, with the solution. A singular matrix may give infinities instead of an error. */
export function solveInPlace(operation: string, matrices: Value, x: Value, mayBeSingular = false): Value {
  if (matrices.size === 0) return x;
  const { a, pivots, info } = factorLu(operation, matrices);
  const { columns, matched } = pairing(a, x);
  const [n] = sidesOf(a);
  run(operation, "getrs", { n, columns, a: matched(matrixTranspose(a), 2), pivots: matched(pivots, 1), b: x });
  if (!mayBeSingular) requireZeros(operation, info, singular);
  discard(a, pivots, info);
  return x;
}

export function solve(first: unknown, second: unknown): Value {
  const { a, b, shaped } = systemOf("solve", first, second);
  return shaped(solveInPlace("solve", requireSquare("solve", a), columnMajor(b)));
}

export const inverse = (operation: string, a: Value, mayBeSingular = false): Value =>
  solveInPlace(operation, a, matrixTranspose(stored(identities(a, a.shape))), mayBeSingular);

export const inv = (given: unknown): Value => inverse("inv", squaresOf("inv", given));

export function solveTriangular(first: unknown, second: unknown, given?: unknown): Value {
  const operation = "solveTriangular";
  const options = checkOptions(operation, given, ["lower", "trans", "unitDiagonal"]);
  const [lower, unitDiagonal] = (["lower", "unitDiagonal"] as const).map((name) =>
    checkFlag(operation, name, options[name]),
  );
  const trans = checkChoice(operation, "trans", options.trans, ["N", "T", "C"]);
  const system = systemOf(operation, first, second);
  requireSquare(operation, system.a);
  const a = trans === "C" ? conjugated(system.a) : system.a;
  // The routine only reads the matrix, so it takes it as it lies. To it, a row-major one is the transpose.
  const isColumnMajor = a.offset === 0 && isContiguous(matrixTranspose(a));
  const dense = isColumnMajor ? matrixTranspose(a) : a.offset === 0 && isContiguous(a) ? a : stored(a);
  const isWholeStorage = dense.isWhole && dense.dtype === dense.storage.dtype;
  const { columns, matched } = pairing(a, system.b);
  const x = columnMajor(system.b);
  run(operation, "trsm", {
    n: sidesOf(a)[0],
    columns,
    upper: lower !== isColumnMajor,
    transposed: (trans === "N") !== isColumnMajor,
    unitDiagonal,
    a: matched(isWholeStorage ? dense : stored(dense), 2),
    b: x,
  });
  if (!unitDiagonal) requireZeros(operation, REDUCTIONS.any(equal.of(diagonalsOf(system.a), 0), -1), singular);
  return system.shaped(x);
}
