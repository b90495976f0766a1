import type { DType } from "../dtypes.ts";
import * as positive from "../factorizations/cholesky.ts";
import * as eigen from "../factorizations/eigen.ts";
import * as leastSquares from "../factorizations/least-squares.ts";
import * as elimination from "../factorizations/lu.ts";
import * as functions from "../factorizations/matrix-functions.ts";
import * as norms from "../factorizations/norms.ts";
import * as orthogonal from "../factorizations/qr.ts";
import * as singular from "../factorizations/svd.ts";
import * as systems from "../factorizations/systems.ts";
import * as extension from "../linalg/extension.ts";
import { face } from "./face.ts";
import type { NDArray } from "./ndarray.ts";
import type { Common, Keeps, Product } from "./signatures.ts";
import type * as T from "./static-types.ts";

export { matmul, matrixTranspose } from "./functions.ts";
export { tensordot, vecdot } from "./manipulation.ts";

/** The dtype that a factorization works in. */
type Working<D extends DType> = D extends T.Half ? "float32" : T.Accumulated<D>["average"];
type Factor<X> = NDArray<Working<T.DTypeOf<X>>>;
type Reals<X> = NDArray<T.RealOf<Working<T.DTypeOf<X>>>>;
type Complexes<X> = NDArray<T.ComplexOf<Working<T.DTypeOf<X>>>>;
type Solution<A, B> = Working<Common<A, B>>;

type Factoring<Args extends unknown[] = []> = <X extends T.Operand>(x: X, ...args: Args) => Factor<X>;
type Measuring<Args extends unknown[] = []> = <X extends T.Operand>(x: X, ...args: Args) => Reals<X>;
type Solving<Args extends unknown[] = []> = <A extends T.Operand, B extends T.Operand>(
  a: A,
  b: B,
  ...args: Args
) => NDArray<Solution<A, B>>;
type Norm<Options> = <X extends T.Operand>(x: X, options?: Options) => NDArray<T.Accumulated<T.DTypeOf<X>>["spread"]>;

type Triangle = { readonly upper?: boolean };
type Tolerance = { readonly rtol?: T.Operand | null };
type Order = number | "fro" | "nuc";
type NormOptions<Ord> = { readonly ord?: Ord | null; readonly axis?: T.Axes | null; readonly keepDims?: boolean };
type Offset = { readonly offset?: number };
type TraceOptions = Offset & { readonly dtype?: DType };
type Mode<Name> = Name | { readonly mode?: Name };

/** L of A = L·Lᴴ, from the lower triangle, or with `upper` U of A = Uᴴ·U. A `LinAlgError` if A is not positive definite. */
export const cholesky = face<Factoring<[options?: Triangle]>>("cholesky", positive.cholesky);
/** `{ P, L, U }` of A = P·L·U, for a singular matrix too. With `pIndices`, `P` holds for each row of A its row in L·U. */
export const lu = face<{
  <X extends T.Operand>(x: X, options?: { readonly pIndices?: false }): Record<"P" | "L" | "U", Factor<X>>;
  <X extends T.Operand>(
    x: X,
    options: { readonly pIndices: true },
  ): { P: NDArray<"int64">; L: Factor<X>; U: Factor<X> };
  <X extends T.Operand>(
    x: X,
    options?: { readonly pIndices?: boolean },
  ): { P: NDArray<"int64" | Working<T.DTypeOf<X>>>; L: Factor<X>; U: Factor<X> };
}>("lu", elimination.lu);
/** `{ Q, R }` of A = Q·R. The `mode` is `"reduced"`, `"complete"` for a square Q, or `"r"` for R alone. */
export const qr = face<{
  <X extends T.Operand>(x: X, mode?: Mode<"reduced" | "complete">): Record<"Q" | "R", Factor<X>>;
  <X extends T.Operand>(x: X, mode: Mode<"r">): Factor<X>;
  <X extends T.Operand>(x: X, mode?: Mode<"reduced" | "complete" | "r">): Record<"Q" | "R", Factor<X>> | Factor<X>;
}>("qr", orthogonal.qr);
/** `{ U, S, Vh }` of A = U·diag(S)·Vh, with S falling. U and Vh are square unless `fullMatrices` is false. */
export const svd = face<
  <X extends T.Operand>(
    x: X,
    options?: { readonly fullMatrices?: boolean },
  ) => { U: Factor<X>; S: Reals<X>; Vh: Factor<X> }
>("svd", singular.svd);
/** The singular values, falling. */
export const svdvals = face<Measuring>("svdvals", singular.svdvals);

/** `{ eigenvalues, eigenvectors }` of a Hermitian matrix, from its lower triangle unless `upper`. The values rise, and the vectors are columns. */
export const eigh = face<
  <X extends T.Operand>(x: X, options?: Triangle) => { eigenvalues: Reals<X>; eigenvectors: Factor<X> }
>("eigh", eigen.eigh);
/** The eigenvalues of a Hermitian matrix, rising, from its lower triangle unless `upper`. */
export const eigvalsh = face<Measuring<[options?: Triangle]>>("eigvalsh", eigen.eigvalsh);
/** `{ eigenvalues, eigenvectors }` of any square matrix, always complex and in no order. It runs on the host. */
export const eig = face<<X extends T.Operand>(x: X) => Record<"eigenvalues" | "eigenvectors", Complexes<X>>>(
  "eig",
  eigen.eig,
);
/** The eigenvalues of any square matrix, always complex and in no order. It runs on the host. */
export const eigvals = face<<X extends T.Operand>(x: X) => Complexes<X>>("eigvals", eigen.eigvals);

/** X of A·X = B, where `b` is one vector or a stack of matrices. A `LinAlgError` if A is singular. */
export const solve = face<Solving>("solve", systems.solve);
/** As `solve`, for the upper triangle of `a`, or the `lower`. A `trans` of `"T"` or `"C"` solves with its transpose or its adjoint. */
export const solveTriangular = face<
  Solving<[options?: { readonly lower?: boolean; readonly trans?: "N" | "T" | "C"; readonly unitDiagonal?: boolean }]>
>("solveTriangular", systems.solveTriangular);
/** `{ x, residuals, rank, s }`, where `x` is the shortest that minimises |A·x − b|. Singular values up to `rcond` times the greatest count as zero. */
export const lstsq = face<
  <A extends T.Operand, B extends T.Operand>(
    a: A,
    b: B,
    options?: { readonly rcond?: number | null },
  ) => { x: NDArray<Solution<A, B>>; rank: NDArray<"int64"> } & Record<
    "residuals" | "s",
    NDArray<T.RealOf<Solution<A, B>>>
  >
>("lstsq", leastSquares.lstsq);
/** The inverse. A `LinAlgError` if the matrix is singular. `solve` is faster and more exact than a product with it. */
export const inv = face<Factoring>("inv", systems.inv);
/** The pseudo-inverse. Singular values up to `rtol` times the greatest count as zero. */
export const pinv = face<Factoring<[options?: Tolerance]>>("pinv", singular.pinv);

/** The determinant. */
export const det = face<Factoring>("det", elimination.det);
/** `{ sign, logabsdet }` of the determinant, which do not overflow. */
export const slogdet = face<<X extends T.Operand>(x: X) => { sign: Factor<X>; logabsdet: Reals<X> }>(
  "slogdet",
  elimination.slogdet,
);
/** How many singular values exceed `rtol` times the greatest, or else exceed `tol`. */
export const matrixRank = face<
  (x: T.Operand, options?: Tolerance & { readonly tol?: T.Operand | null }) => NDArray<"int64">
>("matrixRank", singular.matrixRank);
/** The condition number in the norm of order `p`, 2 by default. It is infinite for a singular matrix. */
export const cond = face<Measuring<[p?: Order | null | { readonly p?: Order | null }]>>("cond", norms.cond);
/** The norm of order `ord`, 2 by default, along any axes or along all. */
export const vectorNorm = face<Norm<NormOptions<number>>>("vectorNorm", norms.vectorNorm);
/** The norm of each matrix. `ord` is `"fro"` by default, or `"nuc"`, ±1, ±2 or ±Infinity. */
export const matrixNorm = face<Norm<Omit<NormOptions<Order>, "axis">>>("matrixNorm", norms.matrixNorm);
/** NumPy's norm: of vectors along one axis, of matrices along two, and by default the 2-norm of all elements. */
export const norm = face<Norm<Order | null | NormOptions<Order>>>("norm", norms.norm);

/** A matrix to a whole power. A negative one inverts it, and so gives floats. */
export const matrixPower = face<
  <X extends T.Operand>(x: X, n: number) => NDArray<T.DTypeOf<X> | Working<T.DTypeOf<X>>>
>("matrixPower", functions.matrixPower);
/** The matrix exponential. */
export const expm = face<Factoring>("expm", functions.expm);

/** The cross products of vectors of length 3 along an `axis`, the last by default, while the others broadcast. */
export const cross = face<Product<[axis?: number | { readonly axis?: number }]>>("cross", extension.cross);
/** The matrix of all products of the elements of two vectors. */
export const outer = face<Product>("outer", extension.outer);
/** A view of the diagonal at `offset` of each matrix in the last two axes. */
export const diagonal = face<Keeps<[offset?: number | Offset]>>("diagonal", extension.diagonal);
/** The sum of the diagonal at `offset` of each matrix in the last two axes. */
export const trace = face<
  <X extends T.Operand, const O extends TraceOptions = object>(
    x: X,
    offset?: number | T.Exactly<O, TraceOptions>,
  ) => NDArray<T.Chosen<O, T.Accumulated<T.DTypeOf<X>>["total"]>>
>("trace", extension.trace);
