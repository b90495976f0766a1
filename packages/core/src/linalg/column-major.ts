import type { BlasMatrix, Gemm } from "../device/driver.ts";

/** C = op(A)·op(B), as a column-major BLAS takes it. `transposed` on an operand is its op. */
interface MatrixCall<Memory> extends Gemm<Memory> {
  readonly routine: "gemm" | "batched";
}

/** y = op(A)·x, where A as stored is m×n, y is contiguous, and the elements of x are `step` apart. */
interface VectorCall<Memory> {
  readonly routine: "gemv";
  readonly m: number;
  readonly n: number;
  readonly a: BlasMatrix<Memory>;
  readonly x: BlasMatrix<Memory>;
  readonly step: number;
  readonly y: BlasMatrix<Memory>;
}

/** The routine and arguments for a column-major BLAS, which sees each of our matrices as its transpose. */
export function columnMajorCall<Memory>(product: Gemm<Memory>): MatrixCall<Memory> | VectorCall<Memory> {
  const { m, n, k, batches, a, b, c } = product;
  // Cᵀ = Bᵀ·Aᵀ.
  if (batches > 1 || (m > 1 && n > 1)) {
    return { ...product, routine: batches > 1 ? "batched" : "gemm", m: n, n: m, a: b, b: a };
  }
  // y = M·x, where M is A, or else Bᵀ. The library sees M itself if M's columns are contiguous.
  const [matrix, x, length] = n === 1 ? [a, b, m] : [b, a, n];
  const isColumnMajor = matrix.transposed === (n === 1);
  return {
    routine: "gemv",
    m: isColumnMajor ? length : k,
    n: isColumnMajor ? k : length,
    a: { ...matrix, transposed: !isColumnMajor },
    x,
    step: x.transposed === (n === 1) ? 1 : x.leading,
    y: c,
  };
}
