import { isComplex } from "@lanewise/compiler";
import type { Value } from "../graph/value.ts";
import { sizeOf } from "../layout/shape.ts";
import { cast } from "../ops/cast.ts";
import { ramp } from "../ops/creation.ts";
import { tril, triu } from "../ops/diagonals.ts";
import { finfo } from "../ops/dtype-info.ts";
import { abs, add, equal, exp, less, log, multiply, negative, sign } from "../ops/elementwise.ts";
import { checkFlag, checkOptions } from "../ops/options.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import { where } from "../ops/select.ts";
import { expandDims, matrixTranspose } from "../ops/views.ts";
import { run } from "./dispatch.ts";
import {
  asStored,
  batchOf,
  blankBeside,
  columnMajor,
  columnsOf,
  diagonalsOf,
  discard,
  identities,
  matricesOf,
  rowsOf,
  sidesOf,
  squaresOf,
  stored,
} from "./matrices.ts";
import { launchReplay } from "./small-kernels.ts";

/**
 * L and U in one matrix. Factoring the transpose would spare a transposing copy, but would pivot on columns, and so
 * find other matrices singular than NumPy does.
 */
export function factorLu(operation: string, x: Value): Record<"a" | "pivots" | "info", Value> {
  const [m, n] = sidesOf(x);
  const a = columnMajor(x);
  const factors = {
    a,
    pivots: blankBeside(operation, a, "int32", Math.min(m, n)),
    info: blankBeside(operation, a, "int32"),
  };
  run(operation, "getrf", { m, n, ...factors });
  return factors;
}

const counting = ({ device }: Value, count: number, offset = 0): Value =>
  ramp(device, "int32", { shape: [count], strides: [1], offset });

/** For each row of the matrix, the row of L·U that equals it. */
function placesOf(a: Value, pivots: Value): Value {
  const [m, n] = sidesOf(a);
  const [order, places] = [0, 1].map(() => blankBeside("lu", a, "int32", m));
  if (a.size === 0) return add.of(multiply.of(places, 0), counting(a, m));
  const buffers = { pivots: pivots.storage.buffer(), order: order.storage.buffer(), places: places.storage.buffer() };
  launchReplay(a.device, { batches: sizeOf(batchOf(a)), m, n: Math.min(m, n), ...buffers });
  buffers.places.checks = buffers.pivots.checks;
  discard(order, pivots);
  return places;
}

export function lu(given: unknown, options?: unknown): Record<"P" | "L" | "U", Value> {
  const givesIndices = checkFlag("lu", "pIndices", checkOptions("lu", options, ["pIndices"]).pIndices);
  const { a, pivots } = factorLu("lu", matricesOf("lu", given));
  const [m, n] = sidesOf(a);
  const k = Math.min(m, n);
  const places = placesOf(a, pivots);
  const P = givesIndices ? cast(places, "int64") : cast(equal.of(expandDims(places, -1), counting(a, m)), a.dtype);
  const L = asStored(columnsOf(a, 0, k), (x) => add.of(triu(x, 1), identities(x, [k, m])));
  const U = asStored(rowsOf(a, 0, k), tril);
  discard(a);
  return { P, L, U };
}

/** The numbers whose product is the determinant: U's diagonal, negated wherever rows were exchanged. */
function factorsOfDeterminant(operation: string, given: unknown): Value {
  const { a, pivots } = factorLu(operation, squaresOf(operation, given));
  const diagonal = diagonalsOf(matrixTranspose(a));
  const factors = stored(where.of(equal.of(pivots, counting(a, sidesOf(a)[0], 1)), diagonal, negative.of(diagonal)));
  discard(a, pivots);
  return factors;
}

const logsOf = (factors: Value): Value => log.of(abs.of(factors));

function signOf(factors: Value): Value {
  const product = REDUCTIONS.prod(sign.of(factors), -1);
  // Many phases drift off the unit circle. Adding zero takes the sign from a zero.
  return add.of(isComplex(factors.dtype) ? sign.of(product) : product, 0);
}

export function slogdet(given: unknown): Record<"sign" | "logabsdet", Value> {
  const factors = factorsOfDeterminant("slogdet", given);
  return { sign: signOf(factors), logabsdet: REDUCTIONS.sum(logsOf(factors), -1) };
}

export function det(given: unknown): Value {
  const factors = factorsOfDeterminant("det", given);
  const logs = stored(logsOf(factors));
  // The plain product is the more exact, where no part of it can overflow or underflow.
  const isSafe = less.of(REDUCTIONS.sum(abs.of(logs), -1), -Math.log(finfo(logs.dtype).smallestNormal));
  return where.of(isSafe, REDUCTIONS.prod(factors, -1), multiply.of(signOf(factors), exp.of(REDUCTIONS.sum(logs, -1))));
}
