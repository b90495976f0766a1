import { type Blas, type BlasMatrix, bytesOf, DeviceError, type Gemm, OutOfMemoryError } from "@lanewise/core";
import type { Bindings, SharedLibrary } from "@lanewise/native";
import { CUBLAS_PROTOTYPES } from "./cublas-library.ts";
import type { Handle } from "./driver-api.ts";

const OP_N = 0;
const OP_T = 1;
const STATUS_ALLOC_FAILED = 3;

const SCALARS = {
  float32: { letter: "S", one: Float32Array.of(1), zero: Float32Array.of(0) },
  float64: { letter: "D", one: Float64Array.of(1), zero: Float64Array.of(0) },
} as const;

/**
 * Products on one stream. cuBLAS is column-major, so it sees each of our matrices as its transpose, and computes
 * Cᵀ = Bᵀ·Aᵀ. Its default math mode keeps float32 at full precision.
 */
export class Cublas implements Blas<number> {
  private readonly api: Bindings<typeof CUBLAS_PROTOTYPES>;
  private readonly handle: Handle;
  private readonly makeCurrent: () => void;

  constructor(library: SharedLibrary, stream: Handle, makeCurrent: () => void) {
    this.api = library.bind(CUBLAS_PROTOTYPES);
    this.makeCurrent = makeCurrent;
    const handle = [null];
    this.call("cublasCreate_v2", handle);
    [this.handle] = handle;
    this.call("cublasSetStream_v2", this.handle, stream);
  }

  gemm(product: Gemm<number>): void {
    const { dtype, m, n, k, batches, a, b, c } = product;
    const { letter, one, zero } = SCALARS[dtype];
    const place = (x: BlasMatrix<number>): number[] => [x.memory + x.offset * bytesOf(dtype), x.leading];
    const head = [this.handle, b.transposed ? OP_T : OP_N, a.transposed ? OP_T : OP_N, n, m, k, one];
    if (batches > 1) {
      const [left, right, result] = [b, a, c].map((x) => [...place(x), x.batchStride]);
      this.call(`cublas${letter}gemmStridedBatched`, ...head, ...left, ...right, zero, ...result, batches);
    } else if (m > 1 && n > 1) {
      this.call(`cublas${letter}gemm_v2`, ...head, ...place(b), ...place(a), zero, ...place(c));
    } else {
      // y = M·x, where M is A, or else Bᵀ. cuBLAS sees M itself if M's columns are contiguous.
      const [matrix, vector, length] = n === 1 ? [a, b, m] : [b, a, n];
      const isColumnMajor = matrix.transposed === (n === 1);
      const step = vector.transposed === (n === 1) ? 1 : vector.leading;
      const size = isColumnMajor ? [OP_N, length, k] : [OP_T, k, length];
      this.call(
        `cublas${letter}gemv_v2`,
        this.handle,
        ...size,
        one,
        ...place(matrix),
        place(vector)[0],
        step,
        zero,
        place(c)[0],
        1,
      );
    }
  }

  release(): void {
    this.api.cublasDestroy_v2(this.handle);
  }

  private call(name: keyof typeof CUBLAS_PROTOTYPES, ...args: unknown[]): void {
    this.makeCurrent();
    const status = this.api[name](...args);
    if (status === 0) return;
    const Failure = status === STATUS_ALLOC_FAILED ? OutOfMemoryError : DeviceError;
    throw new Failure(
      `${name} failed: ${this.api.cublasGetStatusString(status)}. LANEWISE_CUBLAS=none does without cuBLAS.`,
    );
  }
}
