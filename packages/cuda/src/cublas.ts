import {
  type Blas,
  type BlasMatrix,
  type BlasProduct,
  type BlasRequest,
  bytesOf,
  columnMajorCall,
  isThin,
} from "@lanewise/core";
import type { SharedLibrary } from "@lanewise/native";
import { CUBLAS, CUBLAS_LIBRARY, type CublasFunction } from "./cublas-library.ts";
import type { Handle } from "./driver-api.ts";
import { LibraryApi } from "./libraries.ts";
import type { Queue } from "./queue.ts";
import { LETTERS, type RoutineType, scalarOf } from "./routines.ts";

const HALF_TYPES: Partial<Record<string, number>> = { float16: CUBLAS.CUDA_R_16F, bfloat16: CUBLAS.CUDA_R_16BF };

/** syrk does not split the inner dimension. From this side on, the 128×128 tiles of a triangle fill a large GPU. */
const LEAST_SYRK_SIDE = 2048;

/** Whether cuBLAS has the routine on a GPU of this compute capability, and would beat the alternatives with it. */
export function suitsCublas(request: BlasRequest, capability: number): boolean {
  const { routine, dtype, n } = request;
  if (isThin(request) || (dtype === "bfloat16" && capability < 80)) return false;
  if (routine === "gemv") return dtype in LETTERS;
  return routine !== "syrk" || n >= LEAST_SYRK_SIDE;
}

const operationOf = ({ conjugated, transposed }: BlasMatrix<number>): number =>
  conjugated ? CUBLAS.CUBLAS_OP_C : transposed ? CUBLAS.CUBLAS_OP_T : CUBLAS.CUBLAS_OP_N;

/** A cuBLAS handle on one stream. */
export class Cublas implements Blas<number> {
  readonly name = "cuBLAS";
  private readonly api: LibraryApi<CublasFunction>;
  private readonly handle: Handle;
  private allowsTf32: boolean | undefined;

  constructor(file: SharedLibrary, queue: Queue) {
    this.api = new LibraryApi(CUBLAS_LIBRARY, file, queue.context);
    this.handle = this.api.create("cublasCreate_v2", "cublasDestroy_v2");
    try {
      this.api.call("cublasSetStream_v2", this.handle, queue.context.stream);
    } catch (error) {
      this.release();
      throw error;
    }
  }

  multiply(product: BlasProduct<number>): void {
    const { dtype, tf32 } = product;
    const letter = LETTERS[dtype as RoutineType];
    const [alpha, beta] = [scalarOf(dtype, product.alpha), scalarOf(dtype, product.beta)];
    const address = (x: BlasMatrix<number>): number => x.memory + x.offset * bytesOf(dtype);
    const call = columnMajorCall(product);
    if (call.routine === "gemv") {
      const { m, n, a, x, xStep, y, yStep } = call;
      const factors = [address(a), a.leading, address(x), xStep];
      this.run(`cublas${letter}gemv_v2`, [operationOf(a), m, n, alpha, ...factors, beta, address(y), yStep], tf32);
      return;
    }

    const { routine, m, n, k, batches } = call;
    const half = HALF_TYPES[dtype];
    const isBatched = routine === "batched";
    const [a, b, c] = [call.a, call.b, call.c].map((x) => {
      const place = half === undefined ? [address(x), x.leading] : [address(x), half, x.leading];
      return isBatched ? [...place, x.batchStride] : place;
    });
    if (routine === "syrk") {
      const args = [CUBLAS.CUBLAS_FILL_MODE_UPPER, operationOf(call.a), n, k, alpha, ...a, beta, ...c];
      this.run(`cublas${letter}syrk_v2`, args, tf32);
      return;
    }
    const args = [operationOf(call.a), operationOf(call.b), m, n, k, alpha, ...a, ...b, beta, ...c];
    if (isBatched) args.push(batches);
    if (half === undefined) {
      this.run(isBatched ? `cublas${letter}gemmStridedBatched` : `cublas${letter}gemm_v2`, args, tf32);
    } else {
      args.push(CUBLAS.CUBLAS_COMPUTE_32F, CUBLAS.CUBLAS_GEMM_DEFAULT);
      this.run(isBatched ? "cublasGemmStridedBatchedEx" : "cublasGemmEx", args);
    }
  }

  /** Queues a routine. `args` are those after the handle. */
  run(name: CublasFunction, args: readonly unknown[], tf32 = false): void {
    if (tf32 !== this.allowsTf32) {
      // By default, cuBLAS may round the partial sums of a 16-bit product to 16 bits, whatever its compute type.
      const wideSums = CUBLAS.CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
      const precision = tf32 ? CUBLAS.CUBLAS_TF32_TENSOR_OP_MATH : CUBLAS.CUBLAS_DEFAULT_MATH;
      this.api.call("cublasSetMathMode", this.handle, precision | wideSums);
      this.allowsTf32 = tf32;
    }
    this.api.call(name, this.handle, ...args);
  }

  release(): void {
    this.api.release("cublasDestroy_v2", this.handle);
  }
}
