import { CompileError, DeviceError, type LanewiseError, OutOfMemoryError } from "@lanewise/core";
import { type Bindings, findLibrary, type SharedLibrary } from "@lanewise/native";

export type Handle = bigint | null;

/** The bare names of several of these are an older ABI, so the versioned ones are spelt out. A test checks them against `cuda.h`. */
export const DRIVER_PROTOTYPES = {
  cuInit: "int (unsigned int)",
  cuDriverGetVersion: "int (_Out_ int *)",
  cuGetErrorName: "int (int, _Out_ const char **)",
  cuGetErrorString: "int (int, _Out_ const char **)",

  cuDeviceGetCount: "int (_Out_ int *)",
  cuDeviceGet: "int (_Out_ int *, int)",
  cuDeviceGetName: "int (void *, int, int)",
  cuDeviceGetAttribute: "int (_Out_ int *, int, int)",
  cuDeviceGetUuid_v2: "int (void *, int)",
  cuDeviceCanAccessPeer: "int (_Out_ int *, int, int)",
  cuDeviceTotalMem_v2: "int (_Out_ size_t *, int)",
  cuDevicePrimaryCtxRetain: "int (_Out_ void **, int)",
  cuDevicePrimaryCtxRelease_v2: "int (int)",
  cuCtxSetCurrent: "int (void *)",
  cuCtxEnablePeerAccess: "int (void *, unsigned int)",

  cuStreamCreate: "int (_Out_ void **, unsigned int)",
  cuStreamSynchronize: "int (void *)",
  cuStreamQuery: "int (void *)",
  cuStreamWaitEvent: "int (void *, void *, unsigned int)",
  cuStreamDestroy_v2: "int (void *)",
  cuEventCreate: "int (_Out_ void **, unsigned int)",
  cuEventRecord: "int (void *, void *)",
  cuEventQuery: "int (void *)",
  cuEventSynchronize: "int (void *)",
  cuEventDestroy_v2: "int (void *)",

  cuMemGetInfo_v2: "int (_Out_ size_t *, _Out_ size_t *)",
  cuMemAlloc_v2: "int (_Out_ uint64_t *, size_t)",
  cuMemFree_v2: "int (uint64_t)",
  cuMemHostAlloc: "int (_Out_ void **, size_t, unsigned int)",
  cuMemFreeHost: "int (void *)",
  cuMemcpyHtoDAsync_v2: "int (uint64_t, const void *, size_t, void *)",
  cuMemcpyDtoHAsync_v2: "int (void *, uint64_t, size_t, void *)",
  cuMemcpyDtoDAsync_v2: "int (uint64_t, uint64_t, size_t, void *)",
  cuMemcpyPeerAsync: "int (uint64_t, void *, uint64_t, void *, size_t, void *)",

  cuModuleLoadDataEx: "int (_Out_ void **, const char *, unsigned int, void *, void *)",
  cuModuleGetFunction: "int (_Out_ void **, void *, const char *)",
  cuModuleUnload: "int (void *)",
  cuLaunchKernel:
    "int (void *, unsigned int, unsigned int, unsigned int, unsigned int, unsigned int, unsigned int, unsigned int, void *, void *, void *)",
};

/** The values that we use from `cuda.h`, under their names there. */
export const CU = {
  CUDA_SUCCESS: 0,
  CUDA_ERROR_OUT_OF_MEMORY: 2,
  CUDA_ERROR_PEER_ACCESS_UNSUPPORTED: 217,
  CUDA_ERROR_INVALID_PTX: 218,
  CUDA_ERROR_JIT_COMPILER_NOT_FOUND: 221,
  CUDA_ERROR_UNSUPPORTED_PTX_VERSION: 222,
  CUDA_ERROR_NOT_READY: 600,
  CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED: 704,
  CUDA_ERROR_TOO_MANY_PEERS: 711,
  CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK: 1,
  CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK: 8,
  CU_DEVICE_ATTRIBUTE_WARP_SIZE: 10,
  CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: 16,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: 75,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: 76,
  CU_STREAM_NON_BLOCKING: 1,
  CU_EVENT_DISABLE_TIMING: 2,
  CU_JIT_ERROR_LOG_BUFFER: 5,
  CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES: 6,
} as const;

export type DriverFunction = keyof typeof DRIVER_PROTOTYPES;

/** It came with CUDA 11.4, and only NCCL needs it. */
export const UUID_FUNCTION = "cuDeviceGetUuid_v2";

/** The statuses that are not a `DeviceError`. */
const ERRORS: Partial<Record<number, typeof LanewiseError>> = {
  [CU.CUDA_ERROR_OUT_OF_MEMORY]: OutOfMemoryError,
  [CU.CUDA_ERROR_INVALID_PTX]: CompileError,
  [CU.CUDA_ERROR_JIT_COMPILER_NOT_FOUND]: CompileError,
  [CU.CUDA_ERROR_UNSUPPORTED_PTX_VERSION]: CompileError,
};

/** NVIDIA's driver, initialised. */
export class DriverApi {
  /** These return a status, for `errorOf`. */
  readonly raw: Bindings<typeof DRIVER_PROTOTYPES>;
  readonly file: SharedLibrary;

  constructor() {
    const library = findLibrary(["libcuda.so.1"], (candidate) => candidate.has("cuInit"));
    if (!library) {
      throw new DeviceError(
        "NVIDIA's driver (libcuda.so.1) is not installed, or not on the loader's path. If there is such a GPU: " +
          "apt install nvidia-driver (Debian), ubuntu-drivers install (Ubuntu), or docker run --gpus all.",
      );
    }
    const missing = Object.keys(DRIVER_PROTOTYPES).find((name) => name !== UUID_FUNCTION && !library.has(name));
    if (missing) throw new DeviceError(`NVIDIA's driver has no ${missing}. Install one for CUDA 11 or later.`);
    this.file = library;
    this.raw = library.bind(DRIVER_PROTOTYPES);
    this.call("cuInit", 0);
  }

  call(name: DriverFunction, ...args: unknown[]): void {
    const status = this.raw[name](...args);
    if (status !== CU.CUDA_SUCCESS) throw this.errorOf(name, status);
  }

  /** Calls a function whose first parameter is its result. */
  get<Result>(name: DriverFunction, ...args: unknown[]): Result {
    const result = [null];
    this.call(name, result, ...args);
    return result[0] as Result;
  }

  errorOf(name: string, status: number, details = ""): LanewiseError {
    const [symbol, description] = [[null], [null]];
    this.raw.cuGetErrorName(status, symbol);
    this.raw.cuGetErrorString(status, description);
    return new (ERRORS[status] ?? DeviceError)(
      `${name} failed with ${symbol[0] ?? status}: ${description[0] ?? "unknown error"}. ${details}`.trim(),
    );
  }
}
