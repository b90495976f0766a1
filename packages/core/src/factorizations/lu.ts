import type { DType } from "../dtypes.ts";
import type { Value } from "../graph/value.ts";
import { sizeOf } from "../layout/shape.ts";
import { cast } from "../ops/cast.ts";
import { filled, ramp } from "../ops/creation.ts";
import { tril, triu } from "../ops/diagonals.ts";
import { add, equal, multiply } from "../ops/elementwise.ts";
import { checkFlag, checkOptions } from "../ops/options.ts";
import { expandDims } from "../ops/views.ts";
import { run } from "./dispatch.ts";
import {
  asStored,
  batchOf,
  blankBeside,
  columnMajor,
  columnsOf,
  discard,
  identities,
  matricesOf,
  realDTypeOf,
  rowsOf,
  sidesOf,
  squaresOf,
} from "./matrices.ts";
import { launchForEach, type Writer } from "./matrix-threads.ts";
import { determinant, replay } from "./pivot-kernels.ts";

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

const counting = ({ device }: Value, count: number): Value =>
  ramp(device, "int32", { shape: [count], strides: [1], offset: 0 });

function walkPivots(
  name: string,
  writer: Writer,
  dtype: DType,
  factors: Record<"a" | "pivots", Value>,
  results: Record<string, Value>,
): void {
  const { a } = factors;
  const [m, n] = sidesOf(a);
  const buffers = Object.entries({ ...factors, ...results }).map(([key, { storage }]) => [key, storage.buffer()]);
  const sizes = { dtype, batches: sizeOf(batchOf(a)), m, n: Math.min(m, n) };
  launchForEach(a.device, name, writer, 0, { ...sizes, ...Object.fromEntries(buffers) });
  for (const { storage } of Object.values(results)) storage.buffer().checks = a.storage.buffer().checks;
}

/** For each row of the matrix, the row of L·U that equals it. */
function placesOf(a: Value, pivots: Value): Value {
  const [m, _n] = sidesOf(a);
  const [order, places] = [0, 1].map(() => blankBeside("lu", a, "int32", m));
  if (a.size === 0) return add.of(multiply.of(places, 0), counting(a, m));
  walkPivots("pivots", replay, "int32", { a, pivots }, { order, places });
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

function determinants(operation: string, given: unknown): Record<"det" | "sign" | "logarithm", Value> {
  const x = squaresOf(operation, given);
  const { device, dtype } = x;
  if (x.size === 0) {
    const ones = () => filled(device, dtype, batchOf(x), 1);
    return { det: ones(), sign: ones(), logarithm: filled(device, realDTypeOf(x), batchOf(x), 0) };
  }
  const { a, pivots, info } = factorLu(operation, x);
  const [det, sign, logarithm] = [dtype, dtype, realDTypeOf(x)].map((each) => blankBeside(operation, a, each));
  walkPivots("determinant", determinant, dtype, { a, pivots }, { det, sign, logarithm });
  discard(a, pivots, info);
  return { det, sign, logarithm };
}

export const det = (x: unknown): Value => determinants("det", x).det;

export function slogdet(x: unknown): Record<"sign" | "logabsdet", Value> {
  const { sign, logarithm } = determinants("slogdet", x);
  return { sign, logabsdet: logarithm };
}
