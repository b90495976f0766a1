import { DeviceError, OutOfMemoryError } from "@lanewise/core";
import { type Bindings, findLibrary, type SharedLibrary } from "@lanewise/native";

export type Handle = bigint;

/** All are in version 1.0 of the specification. A test checks them against `ze_api.h`. */
export const PROTOTYPES = {
  zeInit: "int (uint32_t)",
  zeDriverGet: "int (void *, void *)",
  zeDriverGetApiVersion: "int (void *, _Out_ uint32_t *)",
  zeDriverGetProperties: "int (void *, void *)",

  zeDeviceGet: "int (void *, void *, void *)",
  zeDeviceGetStatus: "int (void *)",
  zeDeviceGetProperties: "int (void *, void *)",
  zeDeviceGetComputeProperties: "int (void *, void *)",
  zeDeviceGetModuleProperties: "int (void *, void *)",
  zeDeviceGetMemoryProperties: "int (void *, void *, void *)",
  zeDeviceGetCommandQueueGroupProperties: "int (void *, void *, void *)",

  zeContextCreate: "int (void *, const void *, _Out_ void **)",
  zeContextDestroy: "int (void *)",
  zeContextMakeMemoryResident: "int (void *, void *, void *, size_t)",
  zeMemAllocDevice: "int (void *, const void *, size_t, size_t, void *, _Out_ void **)",
  zeMemAllocHost: "int (void *, const void *, size_t, size_t, _Out_ void **)",
  zeMemFree: "int (void *, void *)",

  zeCommandListCreateImmediate: "int (void *, void *, const void *, _Out_ void **)",
  zeCommandListDestroy: "int (void *)",
  zeCommandListAppendBarrier: "int (void *, void *, uint32_t, void *)",
  zeCommandListAppendMemoryCopy: "int (void *, void *, const void *, size_t, void *, uint32_t, void *)",
  zeCommandListAppendLaunchKernel: "int (void *, void *, const void *, void *, uint32_t, void *)",

  zeEventPoolCreate: "int (void *, const void *, uint32_t, void *, _Out_ void **)",
  zeEventPoolDestroy: "int (void *)",
  zeEventCreate: "int (void *, const void *, _Out_ void **)",
  zeEventDestroy: "int (void *)",
  zeEventHostSynchronize: "int (void *, uint64_t)",
  zeEventQueryStatus: "int (void *)",
  zeEventHostReset: "int (void *)",

  zeModuleCreate: "int (void *, void *, const void *, _Out_ void **, _Out_ void **)",
  zeModuleDestroy: "int (void *)",
  zeModuleGetNativeBinary: "int (void *, void *, void *)",
  zeModuleBuildLogGetString: "int (void *, void *, void *)",
  zeModuleBuildLogDestroy: "int (void *)",
  zeKernelCreate: "int (void *, const void *, _Out_ void **)",
  zeKernelDestroy: "int (void *)",
  zeKernelSetGroupSize: "int (void *, uint32_t, uint32_t, uint32_t)",
  zeKernelSetArgumentValue: "int (void *, uint32_t, size_t, const void *)",
};

/** The values that we use from `ze_api.h`, under their names there. */
export const ZE = {
  ZE_RESULT_SUCCESS: 0,
  ZE_RESULT_NOT_READY: 1,
  ZE_RESULT_ERROR_DEVICE_LOST: 0x70000001,
  ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY: 0x70000002,
  ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY: 0x70000003,
  ZE_RESULT_ERROR_MODULE_BUILD_FAILURE: 0x70000004,
  ZE_RESULT_ERROR_MODULE_LINK_FAILURE: 0x70000005,
  ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET: 0x70000006,
  ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS: 0x70010000,
  ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE: 0x70020000,
  ZE_RESULT_ERROR_UNINITIALIZED: 0x78000001,
  ZE_RESULT_ERROR_UNSUPPORTED_VERSION: 0x78000002,
  ZE_RESULT_ERROR_UNSUPPORTED_FEATURE: 0x78000003,
  ZE_RESULT_ERROR_INVALID_ARGUMENT: 0x78000004,
  ZE_RESULT_ERROR_UNSUPPORTED_SIZE: 0x78000009,
  ZE_RESULT_ERROR_INVALID_NATIVE_BINARY: 0x7800000f,
  ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION: 0x78000013,
  ZE_RESULT_ERROR_UNKNOWN: 0x7ffffffe,
  ZE_INIT_FLAG_GPU_ONLY: 1,
  ZE_API_VERSION_1_7: 0x10007,
  ZE_DEVICE_TYPE_GPU: 1,
  ZE_DEVICE_PROPERTY_FLAG_INTEGRATED: 1,
  ZE_DEVICE_MODULE_FLAG_FP64: 2,
  ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE: 1,
  ZE_COMMAND_QUEUE_FLAG_IN_ORDER: 2,
  ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS: 2,
  ZE_EVENT_POOL_FLAG_HOST_VISIBLE: 1,
  ZE_EVENT_SCOPE_FLAG_HOST: 4,
  ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE: 1,
  ZE_MODULE_FORMAT_IL_SPIRV: 0,
  ZE_MODULE_FORMAT_NATIVE: 1,
} as const;

const NO_ROOM: readonly number[] = [
  ZE.ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY,
  ZE.ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY,
  ZE.ZE_RESULT_ERROR_UNSUPPORTED_SIZE,
];

export const DRIVER_ADVICE =
  "Install Intel's compute runtime (apt install libze1 libze-intel-gpu1), and check that you may open /dev/dri/renderD*.";

export const nameOfResult = (status: number): string =>
  Object.entries(ZE).find(([name, value]) => name.startsWith("ZE_RESULT_") && value === status)?.[0] ??
  `the result 0x${status.toString(16)}`;

export type Call = keyof typeof PROTOTYPES;

function loadLevelZero(): SharedLibrary {
  const library = findLibrary(["libze_loader.so.1"], (candidate) => candidate.has("zeInit"));
  if (!library) throw new DeviceError(`The Level Zero loader (libze_loader.so.1) is not installed. ${DRIVER_ADVICE}`);
  const status = library.bind(PROTOTYPES).zeInit(ZE.ZE_INIT_FLAG_GPU_ONLY);
  if (status !== ZE.ZE_RESULT_SUCCESS)
    throw new DeviceError(`Level Zero finds no GPU: zeInit gave ${nameOfResult(status)}. ${DRIVER_ADVICE}`);
  return library;
}

/** The Level Zero loader, initialised for GPUs. */
export class LevelZero {
  /** These return a status, for `check`. */
  readonly raw: Bindings<typeof PROTOTYPES>;
  readonly library: SharedLibrary;

  constructor(library = loadLevelZero()) {
    this.library = library;
    this.raw = library.bind(PROTOTYPES);
  }

  call(name: Call, ...args: unknown[]): void {
    this.check(name, this.raw[name](...args));
  }

  /** Calls a function whose last parameter is its result. */
  get<Result = Handle>(name: Call, ...args: unknown[]): Result {
    const result = [null];
    this.call(name, ...args, result);
    return result[0] as Result;
  }

  /** Calls a function whose last parameters are a count and a list: once for the count, and again to fill the list. */
  list<List>(name: Call, args: readonly unknown[], make: (count: number) => List): List {
    // Wide enough for a `size_t`, and the low half is a `uint32_t`.
    const count = new BigUint64Array(1);
    this.call(name, ...args, count, null);
    const list = make(Number(count[0]));
    if (count[0] > 0n) this.call(name, ...args, count, list);
    return list;
  }

  check(name: string, status: number): void {
    if (status === ZE.ZE_RESULT_SUCCESS) return;
    const Failure = NO_ROOM.includes(status) ? OutOfMemoryError : DeviceError;
    throw new Failure(`${name} failed with ${nameOfResult(status)}.`);
  }
}
