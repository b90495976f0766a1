import type { Library } from "./libraries.ts";
import { LETTERS, MATRIX, variantsOf } from "./routines.ts";

/** The values that we use from `cusolver_common.h`, under their names there. */
export const CUSOLVER = { CUSOLVER_EIG_MODE_NOVECTOR: 0, CUSOLVER_EIG_MODE_VECTOR: 1 } as const;

/** What is symmetric or orthogonal among real matrices is Hermitian or unitary among complex ones. */
export const HERMITIAN = { float32: "Ssy", float64: "Dsy", complex64: "Che", complex128: "Zhe" } as const;
export const UNITARY = { float32: "Sor", float64: "Dor", complex64: "Cun", complex128: "Zun" } as const;

const ADDRESS = "uint64_t";
/** An address, and a length in elements. */
const WORKSPACE = "uint64_t, int";
const LENGTH = "_Out_ int *";
const SYEV = `int, int, int, ${MATRIX}, ${ADDRESS}`;
const GESVDJ = `int, int, int, ${MATRIX}, ${ADDRESS}, ${MATRIX}, ${MATRIX}`;

const prototypes = {
  cusolverDnCreate: "int (_Out_ void **)",
  cusolverDnDestroy: "int (void *)",
  cusolverDnSetStream: "int (void *, void *)",
  cusolverGetProperty: "int (int, _Out_ int *)",
  cusolverDnCreateSyevjInfo: "int (_Out_ void **)",
  cusolverDnDestroySyevjInfo: "int (void *)",
  cusolverDnCreateGesvdjInfo: "int (_Out_ void **)",
  cusolverDnDestroyGesvdjInfo: "int (void *)",
  ...variantsOf("cusolverDn", LETTERS, {
    potrf_bufferSize: `int, int, ${MATRIX}, ${LENGTH}`,
    potrf: `int, int, ${MATRIX}, ${WORKSPACE}, ${ADDRESS}`,
    potrfBatched: `int, int, ${MATRIX}, ${ADDRESS}, int`,
    getrf_bufferSize: `int, int, ${MATRIX}, ${LENGTH}`,
    getrf: `int, int, ${MATRIX}, ${ADDRESS}, ${ADDRESS}, ${ADDRESS}`,
    getrs: `int, int, int, ${MATRIX}, ${ADDRESS}, ${MATRIX}, ${ADDRESS}`,
    geqrf_bufferSize: `int, int, ${MATRIX}, ${LENGTH}`,
    geqrf: `int, int, ${MATRIX}, ${ADDRESS}, ${WORKSPACE}, ${ADDRESS}`,
    gesvd_bufferSize: `int, int, ${LENGTH}`,
    gesvd: `int8_t, int8_t, int, int, ${MATRIX}, ${ADDRESS}, ${MATRIX}, ${MATRIX}, ${WORKSPACE}, ${ADDRESS}, ${ADDRESS}`,
    gesvdjBatched_bufferSize: `${GESVDJ}, ${LENGTH}, void *, int`,
    gesvdjBatched: `${GESVDJ}, ${WORKSPACE}, ${ADDRESS}, void *, int`,
  }),
  ...variantsOf("cusolverDn", UNITARY, {
    gqr_bufferSize: `int, int, int, ${MATRIX}, ${ADDRESS}, ${LENGTH}`,
    gqr: `int, int, int, ${MATRIX}, ${ADDRESS}, ${WORKSPACE}, ${ADDRESS}`,
  }),
  ...variantsOf("cusolverDn", HERMITIAN, {
    evd_bufferSize: `${SYEV}, ${LENGTH}`,
    evd: `${SYEV}, ${WORKSPACE}, ${ADDRESS}`,
    evjBatched_bufferSize: `${SYEV}, ${LENGTH}, void *, int`,
    evjBatched: `${SYEV}, ${WORKSPACE}, ${ADDRESS}, void *, int`,
  }),
};

export type CusolverFunction = keyof typeof prototypes;

export const CUSOLVER_LIBRARY: Library<CusolverFunction> = {
  title: "cuSOLVER",
  setting: "LANEWISE_CUSOLVER",
  stem: "cusolver",
  needs: ["cublasLt", "cublas", "nvJitLink", "cusparse"],
  prototypes,
  property: "cusolverGetProperty",
  statuses: {
    CUSOLVER_STATUS_NOT_INITIALIZED: 1,
    CUSOLVER_STATUS_ALLOC_FAILED: 2,
    CUSOLVER_STATUS_INVALID_VALUE: 3,
    CUSOLVER_STATUS_ARCH_MISMATCH: 4,
    CUSOLVER_STATUS_MAPPING_ERROR: 5,
    CUSOLVER_STATUS_EXECUTION_FAILED: 6,
    CUSOLVER_STATUS_INTERNAL_ERROR: 7,
    CUSOLVER_STATUS_NOT_SUPPORTED: 9,
  },
};
