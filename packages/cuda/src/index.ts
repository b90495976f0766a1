import { findLlvm, LLVM_ADVICE, OLDEST_CAPABILITY, PtxCompiler } from "@lanewise/compiler";
import {
  type Backend,
  configuredLibrary,
  DeviceError,
  type DeviceOffer,
  gpuSchedules,
  type Target,
} from "@lanewise/core";
import { type LibraryReport, textIn } from "@lanewise/native";
import { CUBLAS_LIBRARY } from "./cublas-library.ts";
import { CudaDriver } from "./cuda-driver.ts";
import { CUFFT_LIBRARY } from "./cufft-library.ts";
import { CUSOLVER_LIBRARY } from "./cusolver-library.ts";
import { CU, DriverApi } from "./driver-api.ts";
import { findNvidiaLibrary, type Library, newestRelease, reportOf } from "./libraries.ts";
import { NCCL_LIBRARY } from "./nccl-library.ts";

/** Groups for each multiprocessor: two full rounds of the eight that it holds at once. */
const GROUPS_PER_MULTIPROCESSOR = 16;

/** One compute capability covers GPUs of many sizes, which split reductions differently. */
const MULTIPROCESSOR_COUNTS = [128, 256, 64, 32, 16, 8, 4, 2];

let api: DriverApi | undefined;

function offerOf(api: DriverApi, ordinal: number): DeviceOffer {
  const device = api.get<number>("cuDeviceGet", ordinal);
  const attribute = (which: number): number => api.get("cuDeviceGetAttribute", which, device);
  const nameBytes = new Uint8Array(256);
  api.call("cuDeviceGetName", nameBytes, nameBytes.length - 1, device);
  const name = textIn(nameBytes);

  const open: DeviceOffer["open"] = () => {
    const capability =
      10 * attribute(CU.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
      attribute(CU.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    if (capability < OLDEST_CAPABILITY) {
      throw new DeviceError(
        `${name} is too old: Lanewise needs compute capability ${OLDEST_CAPABILITY / 10} or later.`,
      );
    }
    const llvm = configuredLibrary(findLlvm);
    if (!llvm?.supports("NVPTX")) {
      throw new DeviceError(
        `${name} needs libLLVM with its NVPTX target. ${LLVM_ADVICE} lw.array(data) works without it.`,
      );
    }
    const schedules = gpuSchedules({
      subgroupSize: attribute(CU.CU_DEVICE_ATTRIBUTE_WARP_SIZE),
      maxGroupSize: attribute(CU.CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
      sharedBytes: attribute(CU.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
      busyGroups: GROUPS_PER_MULTIPROCESSOR * attribute(CU.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
    });
    return { schedules, driver: new CudaDriver(api, device, new PtxCompiler(llvm, capability)) };
  };
  return { name, open };
}

function target(model = "sm_80"): Target {
  const capability = Number(/^sm_(\d{2,3})$/.exec(model)?.[1] ?? 0);
  if (capability < OLDEST_CAPABILITY)
    throw new DeviceError(`Name a compute capability from sm_${OLDEST_CAPABILITY} on, as in "cuda:sm_80".`);
  const llvm = configuredLibrary(findLlvm);
  if (!llvm?.supports("NVPTX")) throw new DeviceError(`It needs libLLVM with its NVPTX target. ${LLVM_ADVICE}`);
  const schedules = MULTIPROCESSOR_COUNTS.map((count) =>
    gpuSchedules({
      subgroupSize: 32,
      maxGroupSize: 1024,
      sharedBytes: 48 * 1024,
      busyGroups: GROUPS_PER_MULTIPROCESSOR * count,
    }),
  );
  return { compiler: new PtxCompiler(llvm, capability), schedules };
}

/** NVIDIA GPUs, through the driver API. */
export const cudaBackend: Backend = {
  kind: "cuda",
  mayBeDefault: true,
  target,
  discover() {
    const driver = new DriverApi();
    api = driver;
    const count = driver.get<number>("cuDeviceGetCount");
    if (count === 0) throw new DeviceError("NVIDIA's driver finds no GPU.");
    return Array.from({ length: count }, (_, ordinal) => offerOf(driver, ordinal));
  },
};

/** The file that would be used, once devices have been looked for. */
function report(library: Library<string>): LibraryReport | null {
  const file = api && findNvidiaLibrary(library, newestRelease(api.get("cuDriverGetVersion")));
  return file ? reportOf(library, file) : null;
}

export const reportCublas = (): LibraryReport | null => report(CUBLAS_LIBRARY);
export const reportCusolver = (): LibraryReport | null => reportCublas() && report(CUSOLVER_LIBRARY);
export const reportCufft = (): LibraryReport | null => report(CUFFT_LIBRARY);
export const reportNccl = (): LibraryReport | null => report(NCCL_LIBRARY);
