import {
  type Blas,
  type BlasMatrix,
  type BlasProduct,
  bytesOf,
  columnMajorCall,
  DeviceError,
  OutOfMemoryError,
} from "@lanewise/core";
import type { Bindings, SharedLibrary } from "@lanewise/native";
import { CUBLAS_PROTOTYPES } from "./cublas-library.ts";
import type { Handle } from "./driver-api.ts";

const OP_N = 0;
const OP_T = 1;
const STATUS_ALLOC_FAILED = 3;

const SCALARS = {
  float32: { letter: "S", Scalar: Float32Array },
  float64: { letter: "D", Scalar: Float64Array },
} as const;

const operationOf = (x: BlasMatrix<number>): number => (x.transposed ? OP_T : OP_N);

/** Products on one stream. The default math mode of cuBLAS keeps float32 at full precision. */
export class Cublas implements Blas<number> {
  readonly name = "cuBLAS";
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

  multiply(product: BlasProduct<number>): void {
    const { letter, Scalar } = SCALARS[product.dtype as keyof typeof SCALARS];
    const [alpha, beta] = [Scalar.of(product.alpha), Scalar.of(product.beta)];
    const address = (x: BlasMatrix<number>): number => x.memory + x.offset * bytesOf(product.dtype);
    const place = (x: BlasMatrix<number>): number[] => [address(x), x.leading];
    const call = columnMajorCall(product);
    if (call.routine === "gemv") {
      const { m, n, a, x, xStep, y, yStep } = call;
      const operands = [...place(a), address(x), xStep];
      this.call(
        `cublas${letter}gemv_v2`,
        this.handle,
        operationOf(a),
        m,
        n,
        alpha,
        ...operands,
        beta,
        address(y),
        yStep,
      );
      return;
    }
    const { m, n, k, batches, a, b, c } = call;
    const head = [this.handle, operationOf(a), operationOf(b), m, n, k, alpha];
    if (call.routine === "gemm") {
      this.call(`cublas${letter}gemm_v2`, ...head, ...place(a), ...place(b), beta, ...place(c));
    } else {
      const [left, right, result] = [a, b, c].map((x) => [...place(x), x.batchStride]);
      this.call(`cublas${letter}gemmStridedBatched`, ...head, ...left, ...right, beta, ...result, batches);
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
