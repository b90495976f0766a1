import type { DType } from "../dtypes.ts";

/** One operand of a vendor's product. Its rows are contiguous, or its columns if it is `transposed`. */
export interface BlasMatrix<Memory> {
  readonly memory: Memory;
  /** These four count elements. `leading` is the distance between rows, or between columns if `transposed`. */
  readonly offset: number;
  readonly leading: number;
  readonly batchStride: number;
  /** The length of the whole buffer. */
  readonly room: number;
  readonly transposed: boolean;
  /** Only for a complex factor that is `transposed`, since BLAS has no other conjugate. Never in `gemv`. */
  readonly conjugated: boolean;
}

/** `batches` products of an m×k by a k×n matrix. */
export interface ProductSize {
  readonly m: number;
  readonly n: number;
  readonly k: number;
  readonly batches: number;
}

/**
 * `gemv` has an m or an n of 1, and `batched` is the only one with several batches. In `syrk` B is Aᵀ, the dtype is
 * float32 or float64, and only the lower triangle of C is filled.
 */
export type BlasRoutine = "gemv" | "gemm" | "syrk" | "batched";

/** The dtype is a float, 16-bit ones included, or complex. No length is zero, and each fits 31 bits. */
export interface BlasRequest extends ProductSize {
  readonly routine: BlasRoutine;
  readonly dtype: DType;
}

/** C = alpha·A·B + beta·C. C is not transposed, and overlaps no factor. Sums of 16-bit floats are kept in float32. */
export interface BlasProduct<Memory> extends BlasRequest {
  readonly a: BlasMatrix<Memory>;
  readonly b: BlasMatrix<Memory>;
  readonly c: BlasMatrix<Memory>;
  /** Real, finite and not zero. */
  readonly alpha: number;
  /** With 0, C may hold anything beforehand. */
  readonly beta: 0 | 1;
  /** Whether the factors of a float32 or complex64 product may be rounded to TF32. */
  readonly tf32: boolean;
}

export interface Blas<Memory> {
  /** The library, as `explain` calls it. */
  readonly name: string;
  /** Whether it can take these very operands, whose memory it must not touch. Left out if it can take any. */
  accepts?(call: BlasProduct<Memory>): boolean;
  /** Queues the product, in order with the device's other work. */
  multiply(call: BlasProduct<Memory>): void;
}
