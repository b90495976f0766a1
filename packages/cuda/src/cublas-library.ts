import type { Library } from "./libraries.ts";
import { LETTERS, MATRIX, variantsOf } from "./routines.ts";

/** The values that we use from `cublas_api.h` and `library_types.h`, under their names there. */
export const CUBLAS = {
  CUBLAS_OP_N: 0,
  CUBLAS_OP_T: 1,
  CUBLAS_OP_C: 2,
  CUBLAS_FILL_MODE_LOWER: 0,
  CUBLAS_FILL_MODE_UPPER: 1,
  CUBLAS_DIAG_NON_UNIT: 0,
  CUBLAS_DIAG_UNIT: 1,
  CUBLAS_SIDE_LEFT: 0,
  CUBLAS_DEFAULT_MATH: 0,
  CUBLAS_TF32_TENSOR_OP_MATH: 3,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION: 16,
  CUBLAS_COMPUTE_32F: 68,
  CUBLAS_GEMM_DEFAULT: -1,
  CUDA_R_16F: 2,
  CUDA_R_16BF: 14,
} as const;

/** alpha or beta, on the host. */
const SCALAR = "const void *";
const TYPED_MATRIX = "uint64_t, int, int";

/** Two operations and three sizes come first. */
const gemmOf = (matrix: string): string =>
  `int, int, int, int, int, ${SCALAR}, ${matrix}, ${matrix}, ${SCALAR}, ${matrix}`;
const TRSM = `int, int, int, int, int, int, ${SCALAR}, ${MATRIX}, ${MATRIX}`;

const prototypes = {
  cublasCreate_v2: "int (_Out_ void **)",
  cublasDestroy_v2: "int (void *)",
  cublasSetStream_v2: "int (void *, void *)",
  cublasSetMathMode: "int (void *, int)",
  cublasGetProperty: "int (int, _Out_ int *)",
  cublasGemmEx: `int (void *, ${gemmOf(TYPED_MATRIX)}, int, int)`,
  cublasGemmStridedBatchedEx: `int (void *, ${gemmOf(`${TYPED_MATRIX}, int64_t`)}, int, int, int)`,
  ...variantsOf("cublas", LETTERS, {
    gemv_v2: `int, int, int, ${SCALAR}, ${MATRIX}, ${MATRIX}, ${SCALAR}, ${MATRIX}`,
    gemm_v2: gemmOf(MATRIX),
    gemmStridedBatched: `${gemmOf(`${MATRIX}, int64_t`)}, int`,
    syrk_v2: `int, int, int, int, ${SCALAR}, ${MATRIX}, ${SCALAR}, ${MATRIX}`,
    trsm_v2: TRSM,
    trsmBatched: `${TRSM}, int`,
    getrfBatched: `int, ${MATRIX}, uint64_t, uint64_t, int`,
    // The info of these two is on the host, and only repeats what the status says.
    getrsBatched: `int, int, int, ${MATRIX}, uint64_t, ${MATRIX}, _Out_ int *, int`,
    geqrfBatched: `int, int, ${MATRIX}, uint64_t, _Out_ int *, int`,
  }),
};

export type CublasFunction = keyof typeof prototypes;

export const CUBLAS_LIBRARY: Library<CublasFunction> = {
  title: "cuBLAS",
  setting: "LANEWISE_CUBLAS",
  stem: "cublas",
  needs: ["cublasLt"],
  prototypes,
  property: "cublasGetProperty",
  statuses: {
    CUBLAS_STATUS_NOT_INITIALIZED: 1,
    CUBLAS_STATUS_ALLOC_FAILED: 3,
    CUBLAS_STATUS_INVALID_VALUE: 7,
    CUBLAS_STATUS_ARCH_MISMATCH: 8,
    CUBLAS_STATUS_MAPPING_ERROR: 11,
    CUBLAS_STATUS_EXECUTION_FAILED: 13,
    CUBLAS_STATUS_INTERNAL_ERROR: 14,
    CUBLAS_STATUS_NOT_SUPPORTED: 15,
  },
};
