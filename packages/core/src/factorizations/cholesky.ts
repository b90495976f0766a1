import type { Value } from "../graph/value.ts";
import { tril, triu } from "../ops/diagonals.ts";
import { isfinite, logicalNot, logicalOr } from "../ops/elementwise.ts";
import { checkFlag, checkOptions } from "../ops/options.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import { run } from "./dispatch.ts";
import { blankBeside, diagonalsOf, discard, requireZeros, sidesOf, squaresOf, stored } from "./matrices.ts";

export function cholesky(given: unknown, options?: unknown): Value {
  const upper = checkFlag("cholesky", "upper", checkOptions("cholesky", options, ["upper"]).upper);
  const a = stored(squaresOf("cholesky", given));
  if (a.size === 0) return a;
  const info = blankBeside("cholesky", a, "int32");
  // The routine sees the transpose, whose factor in the other triangle is the transpose of ours.
  run("cholesky", "potrf", { n: sidesOf(a)[0], upper: !upper, a, info });
  // Some libraries report NaN and infinities, and others pass them on.
  const failures = logicalOr.of(info, REDUCTIONS.any(logicalNot.of(isfinite.of(diagonalsOf(a))), -1));
  requireZeros(
    "cholesky",
    failures,
    (matrix) => `${matrix} is not positive definite. eigvalsh() shows how far it is from that.`,
  );
  const factor = (upper ? triu : tril)(a);
  discard(a, info);
  return factor;
}
