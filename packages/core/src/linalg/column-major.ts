import type { BlasMatrix, BlasProduct } from "../device/blas.ts";

/**
 * C = alpha·op(A)·op(B) + beta·C, where `transposed` and `conjugated` on an operand are its op. For `syrk`, `a` alone
 * gives the routine's matrix and its op, and the triangle to fill is the upper one.
 */
export interface MatrixCall<Memory> extends BlasProduct<Memory> {
  readonly routine: "gemm" | "syrk" | "batched";
}

/** y = alpha·op(A)·x + beta·y, where A as stored is m×n, and the elements of x and y are their steps apart. */
export interface VectorCall<Memory> {
  readonly routine: "gemv";
  readonly m: number;
  readonly n: number;
  readonly a: BlasMatrix<Memory>;
  readonly x: BlasMatrix<Memory>;
  readonly xStep: number;
  readonly y: BlasMatrix<Memory>;
  readonly yStep: number;
}

/** The arguments for a column-major BLAS, which sees each of our matrices as its transpose. */
export function columnMajorCall<Memory>(product: BlasProduct<Memory>): MatrixCall<Memory> | VectorCall<Memory> {
  const { routine, m, n, k, a, b, c } = product;
  // Cᵀ = Bᵀ·Aᵀ.
  if (routine !== "gemv") return { ...product, routine, m: n, n: m, a: b, b: a };
  // y = M·x, where M is A, or else Bᵀ. The library sees M itself if M's columns are contiguous.
  const [matrix, x, length] = n === 1 ? [a, b, m] : [b, a, n];
  const isColumnMajor = matrix.transposed === (n === 1);
  return {
    routine,
    m: isColumnMajor ? length : k,
    n: isColumnMajor ? k : length,
    a: { ...matrix, transposed: !isColumnMajor },
    x,
    xStep: x.transposed === (n === 1) ? 1 : x.leading,
    y: c,
    yStep: n === 1 ? c.leading : 1,
  };
}
