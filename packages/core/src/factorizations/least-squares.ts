import type { Value } from "../graph/value.ts";
import { itemOf } from "../io/to-host.ts";
import { matmul } from "../linalg/matmul.ts";
import { checkNumber } from "../ops/arguments.ts";
import { assemble } from "../ops/assemble.ts";
import { cast } from "../ops/cast.ts";
import { filled } from "../ops/creation.ts";
import { finfo } from "../ops/dtype-info.ts";
import { add, equal, isfinite, subtract } from "../ops/elementwise.ts";
import { checkOptions } from "../ops/options.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import { where } from "../ops/select.ts";
import { matrixTranspose } from "../ops/views.ts";
import { run, solverOf } from "./dispatch.ts";
import {
  adjoint,
  asStored,
  batchOf,
  blankBeside,
  columnMajor,
  columnsOf,
  discard,
  realDTypeOf,
  requireConvergence,
  requireFinite,
  rowsOf,
  sidesOf,
  stored,
} from "./matrices.ts";
import { squaredModulus } from "./norms.ts";
import { decompose, exceeds, noiseLevel, scaledRightVectors } from "./svd.ts";
import { spread, systemOf } from "./systems.ts";

const RIGHT_SIDE = "the right-hand side of ";

/** `gelsd` keeps no factors, so refining doubles its time. Up to this many elements that is little. */
const MOST_REFINED = 2 ** 12;

interface Fit extends Record<"x" | "rank" | "s", Value> {
  /** Columns as long as those of A·X − B, if A is tall and of full rank. */
  misfit(): Value;
  /** The solution for another B. */
  solution(side: Value): Value;
}

function byRoutine(matrices: Value, given: Value, cutoff: number): Fit {
  const a = requireFinite("lstsq", columnMajor(matrices));
  const { device, dtype } = a;
  const [[m, n], [, columns]] = [sidesOf(a), sidesOf(given)];
  const rows = Math.max(m, n);
  const transposed = assemble(device, dtype, [...batchOf(a), columns, rows], undefined, (whole, place) => {
    place(columnsOf(whole, 0, m), matrixTranspose(given));
    place(columnsOf(whole, m, rows - m), filled(device, dtype, [], 0));
  });
  const b = requireFinite("lstsq", matrixTranspose(transposed), RIGHT_SIDE);
  const values = blankBeside("lstsq", a, realDTypeOf(a), Math.min(m, n));
  const [rank, info] = [0, 1].map(() => blankBeside("lstsq", a, "int32"));
  run("lstsq", "gelsd", { m, n, columns, cutoff, a, b, values, rank, info });
  requireConvergence("lstsq", info);
  discard(a);
  return {
    x: asStored(rowsOf(b, 0, n), stored),
    rank: cast(rank, "int64"),
    s: values,
    misfit: () => rowsOf(b, n, m - n),
    solution: (side) => byRoutine(matrices, side, cutoff).x,
  };
}

function byDecomposition(a: Value, b: Value, cutoff: number): Fit {
  const parts = decompose("lstsq", a, "some");
  requireFinite("lstsq", b, RIGHT_SIDE);
  const kept = exceeds(parts.S, cutoff);
  const [left, right] = [adjoint(parts.U), scaledRightVectors(parts, kept)];
  const solution = (side: Value): Value => matmul(right, matmul(left, side));
  const x = solution(b);
  return { x, rank: REDUCTIONS.sum(kept, -1), s: parts.S, misfit: () => subtract.of(b, matmul(a, x)), solution };
}

export function lstsq(
  first: unknown,
  second: unknown,
  options?: unknown,
): Record<"x" | "residuals" | "rank" | "s", Value> {
  const { rcond } = checkOptions("lstsq", options, ["rcond"]);
  const { a: given, b, shaped } = systemOf("lstsq", first, second);
  const a = spread(given, batchOf(b));
  const share = rcond == null ? Math.min(noiseLevel(a), 0.5) : checkNumber("lstsq", "rcond", rcond);
  if (Number.isNaN(share)) throw new RangeError("lstsq: rcond must be a number, not NaN.");
  // As in LAPACK, whose unit of rounding is half of NumPy's.
  const cutoff = share > 0 && share < 1 ? share : finfo(a.dtype).eps / 2;
  const solver = solverOf(a.device);
  const decomposes = a.size === 0 || b.size === 0 || (solver?.gesvd && !solver.gelsd);
  const { x: rough, rank, s, misfit, solution } = (decomposes ? byDecomposition : byRoutine)(a, b, cutoff);
  const [m, n] = sidesOf(a);
  // One step of refinement wins back the digits that columns of unlike scale cost.
  const refined = (): Value => {
    const remainder = subtract.of(b, matmul(a, rough));
    return add.of(rough, solution(where.of(isfinite.of(remainder), remainder, 0)));
  };
  const x = decomposes || m * n <= MOST_REFINED ? refined() : rough;
  const isOverdetermined = m > n && itemOf("lstsq", REDUCTIONS.all(equal.of(rank, n)));
  const residuals = isOverdetermined ? REDUCTIONS.sum(squaredModulus(misfit()), -2) : filled(a.device, s.dtype, [0], 0);
  return { x: shaped(x), residuals, rank, s };
}
