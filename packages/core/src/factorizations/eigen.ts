import { complexOf, isComplex } from "@lanewise/compiler";
import type { Value } from "../graph/value.ts";
import { at } from "../ops/axis-views.ts";
import { cast } from "../ops/cast.ts";
import { tril, triu } from "../ops/diagonals.ts";
import { complex, greater, less, negative } from "../ops/elementwise.ts";
import { checkFlag, checkOptions } from "../ops/options.ts";
import { roll } from "../ops/rearrange.ts";
import { where } from "../ops/select.ts";
import { expandDims, matrixTranspose } from "../ops/views.ts";
import { run } from "./dispatch.ts";
import {
  asStored,
  blank,
  blankBeside,
  blankMatrices,
  columnMajor,
  discard,
  realDTypeOf,
  requireConvergence,
  requireFinite,
  sidesOf,
  squaresOf,
  stored,
} from "./matrices.ts";

type Eigenpairs = Record<"eigenvalues" | "eigenvectors", Value>;

function ofHermitian(operation: string, given: unknown, options: unknown, vectors: boolean): Eigenpairs {
  const upper = checkFlag(operation, "upper", checkOptions(operation, options, ["upper"]).upper);
  // The other triangle may hold anything.
  const triangle = asStored(squaresOf(operation, given), (x) => stored((upper ? tril : triu)(x)));
  const a = requireFinite(operation, triangle);
  const [n] = sidesOf(a);
  const [values, info] = [blankBeside(operation, a, realDTypeOf(a), n), blankBeside(operation, a, "int32")];
  run(operation, "syevd", { n, upper, vectors, a, values, info });
  if (n > 0) requireConvergence(operation, info);
  if (!vectors) discard(a);
  return { eigenvalues: values, eigenvectors: a };
}

export const eigh = (x: unknown, options?: unknown): Eigenpairs => ofHermitian("eigh", x, options, true);
export const eigvalsh = (x: unknown, options?: unknown): Value =>
  ofHermitian("eigvalsh", x, options, false).eigenvalues;

/** Of a conjugate pair, the first column holds the real parts, and the second the first vector's imaginary parts. */
function unpackPairs(packed: Value, imaginary: Value): Value {
  const rows = matrixTranspose(packed);
  const [isFirst, isSecond] = [greater, less].map((compare) => compare.of(expandDims(imaginary, -1), 0));
  const [before, after] = [1, -1].map((shift) => roll(rows, shift, { axis: -2 }));
  const im = where.of(isFirst, after, where.of(isSecond, negative.of(rows), 0));
  return matrixTranspose(complex.of(where.of(isSecond, before, rows), im));
}

function ofGeneral(operation: string, given: unknown, vectors: boolean): Eigenpairs {
  const a = requireFinite(operation, columnMajor(squaresOf(operation, given)));
  const { device, dtype } = a;
  const [n] = sidesOf(a);
  const values = blankBeside(operation, a, dtype, ...(isComplex(dtype) ? [n] : [2, n]));
  const v = vectors ? blankMatrices(operation, a, n, n) : blank(operation, device, dtype, []);
  const info = blankBeside(operation, a, "int32");
  run(operation, "geev", { n, vectors, a, values, v, info });
  if (n > 0) requireConvergence(operation, info);
  discard(a);
  if (isComplex(dtype)) return { eigenvalues: values, eigenvectors: v };
  const [re, im] = [0, 1].map((part) => at(values, values.shape.length - 2, part));
  return {
    eigenvalues: complex.of(re, im),
    eigenvectors: vectors && n > 0 ? unpackPairs(v, im) : cast(v, complexOf(dtype)),
  };
}

export const eig = (x: unknown): Eigenpairs => ofGeneral("eig", x, true);
export const eigvals = (x: unknown): Value => ofGeneral("eigvals", x, false).eigenvalues;
