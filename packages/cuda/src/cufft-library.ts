import type { Library } from "./libraries.ts";

/** The values that we use from `cufft.h`, under their names there. */
export const CUFFT = {
  CUFFT_FORWARD: -1,
  CUFFT_INVERSE: 1,
  CUFFT_C2C: 0x29,
  CUFFT_R2C: 0x2a,
  CUFFT_C2R: 0x2c,
  CUFFT_Z2Z: 0x69,
  CUFFT_D2Z: 0x6a,
  CUFFT_Z2D: 0x6c,
} as const;

/** An embedding, a stride and a distance. */
const LAYOUT = "void *, int64_t, int64_t";

/** A plan is an int. */
const prototypes = {
  cufftGetProperty: "int (int, _Out_ int *)",
  cufftCreate: "int (_Out_ int *)",
  cufftDestroy: "int (int)",
  cufftSetAutoAllocation: "int (int, int)",
  cufftMakePlanMany64: `int (int, int, void *, ${LAYOUT}, ${LAYOUT}, int, int64_t, _Out_ size_t *)`,
  cufftSetStream: "int (int, void *)",
  cufftSetWorkArea: "int (int, uint64_t)",
  cufftExecC2C: "int (int, uint64_t, uint64_t, int)",
  cufftExecZ2Z: "int (int, uint64_t, uint64_t, int)",
  cufftExecR2C: "int (int, uint64_t, uint64_t)",
  cufftExecD2Z: "int (int, uint64_t, uint64_t)",
  cufftExecC2R: "int (int, uint64_t, uint64_t)",
  cufftExecZ2D: "int (int, uint64_t, uint64_t)",
};

export type CufftFunction = keyof typeof prototypes;

export const CUFFT_LIBRARY: Library<CufftFunction> = {
  title: "cuFFT",
  setting: "LANEWISE_CUFFT",
  stem: "cufft",
  needs: ["nvJitLink"],
  prototypes,
  property: "cufftGetProperty",
  statuses: {
    CUFFT_INVALID_PLAN: 1,
    CUFFT_ALLOC_FAILED: 2,
    CUFFT_INVALID_TYPE: 3,
    CUFFT_INVALID_VALUE: 4,
    CUFFT_INTERNAL_ERROR: 5,
    CUFFT_EXEC_FAILED: 6,
    CUFFT_SETUP_FAILED: 7,
    CUFFT_INVALID_SIZE: 8,
    CUFFT_UNALIGNED_DATA: 9,
    CUFFT_INVALID_DEVICE: 11,
    CUFFT_NO_WORKSPACE: 13,
    CUFFT_NOT_IMPLEMENTED: 14,
    CUFFT_NOT_SUPPORTED: 16,
    CUFFT_MISSING_DEPENDENCY: 17,
    CUFFT_NVRTC_FAILURE: 18,
    CUFFT_NVJITLINK_FAILURE: 19,
  },
};
