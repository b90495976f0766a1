import type { Value } from "../graph/value.ts";
import { checkChoice, optionsOrFirst } from "../ops/arguments.ts";
import { assemble } from "../ops/assemble.ts";
import { filled } from "../ops/creation.ts";
import { tril } from "../ops/diagonals.ts";
import { matrixTranspose } from "../ops/views.ts";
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
  rowsOf,
  sidesOf,
  stored,
} from "./matrices.ts";

/** Column-major matrices of this many columns, which start with those of `a`. */
function resized(a: Value, columns: number): Value {
  const [m, n] = sidesOf(a);
  if (columns <= n) return columns === n ? a : columnMajor(columnsOf(a, 0, columns));
  const { device, dtype } = a;
  const transposed = assemble(device, dtype, [...batchOf(a), columns, m], undefined, (whole, place) => {
    place(rowsOf(whole, 0, n), matrixTranspose(a));
    place(rowsOf(whole, n, columns - n), filled(device, dtype, [], 0));
  });
  return matrixTranspose(transposed);
}

export function qr(given: unknown, options?: unknown): Value | Record<"Q" | "R", Value> {
  const mode = checkChoice("qr", "mode", optionsOrFirst("qr", options, ["mode"]).mode, ["reduced", "complete", "r"]);
  const a = columnMajor(matricesOf("qr", given));
  const [m, n] = sidesOf(a);
  const k = Math.min(m, n);
  const inner = mode === "complete" ? m : k;
  const tau = blankBeside("qr", a, a.dtype, k);
  run("qr", "geqrf", { m, n, a, tau });
  // It is computed now, since Q may take its place.
  const R = asStored(rowsOf(a, 0, inner), (x) => stored(tril(x)));
  if (mode === "r") return R;
  if (k === 0) return { Q: identities(a, [...batchOf(a), m, inner]), R };
  const Q = resized(a, inner);
  run("qr", "orgqr", { m, n: inner, k, a: Q, tau });
  discard(tau);
  return { Q, R };
}
