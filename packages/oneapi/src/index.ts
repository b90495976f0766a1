import { SpirvCompiler } from "@lanewise/compiler";
import { type Backend, DeviceError, type DeviceOffer, gpuSchedules, type Target } from "@lanewise/core";
import { findGpus, type Gpu } from "./discover.ts";
import { DRIVER_ADVICE, LevelZero } from "./level-zero.ts";
import { OneApiDriver } from "./oneapi-driver.ts";

export { reportOneMkl } from "./onemkl.ts";
export { buildOneMkl } from "./onemkl-build.ts";
export { shimPath } from "./onemkl-library.ts";

/** Best first: at 32, the subgroups of users' kernels are the device's own. */
const SUBGROUP_SIZES = [32, 16, 8];
const SPIRV_1_2 = 0x10002;

/** Two full rounds of the groups of 256 that the hardware's threads hold, at 32 to a thread. */
function busyGroupsOf({ properties }: Gpu): number {
  const { numSlices, numSubslicesPerSlice, numEUsPerSubslice, numThreadsPerEU } = properties;
  return Math.max(16, Math.ceil((numSlices * numSubslicesPerSlice * numEUsPerSubslice * numThreadsPerEU) / 4));
}

function offerOf(api: LevelZero, gpu: Gpu): DeviceOffer {
  const { compute, modules, properties } = gpu;
  const open: DeviceOffer["open"] = () => {
    const offered = compute.subGroupSizes.slice(0, compute.numSubGroupSizes);
    const subgroupSize = SUBGROUP_SIZES.find((size) => offered.includes(size));
    if (!subgroupSize || modules.spirvVersionSupported < SPIRV_1_2)
      throw new DeviceError(`${properties.name} needs a driver with SPIR-V 1.2, and subgroups of 8, 16 or 32.`);
    const schedules = gpuSchedules({
      subgroupSize,
      maxGroupSize: 2 ** Math.floor(Math.log2(Math.min(compute.maxTotalGroupSize, compute.maxGroupSizeX))),
      sharedBytes: compute.maxSharedLocalMemory,
      busyGroups: busyGroupsOf(gpu),
    });
    return { schedules, driver: new OneApiDriver(api, gpu, subgroupSize) };
  };
  return { name: properties.name, open };
}

function target(model = "simd32"): Target {
  const subgroupSize = SUBGROUP_SIZES.find((size) => model === `simd${size}`);
  if (!subgroupSize) throw new DeviceError('Name a subgroup size of 8, 16 or 32, as in "oneapi:simd16".');
  const schedules = gpuSchedules({ subgroupSize, maxGroupSize: 1024, sharedBytes: 64 * 1024, busyGroups: 1024 });
  return { compiler: new SpirvCompiler(subgroupSize), schedules: [schedules], needsDevice: true };
}

/** Intel GPUs, through Level Zero. */
export const oneApiBackend: Backend = {
  kind: "oneapi",
  // Not until it has passed on an Intel GPU.
  mayBeDefault: false,
  target,
  discover() {
    const api = new LevelZero();
    const gpus = findGpus(api);
    if (gpus.length === 0) throw new DeviceError(`Level Zero finds no GPU. ${DRIVER_ADVICE}`);
    return gpus.map((gpu) => offerOf(api, gpu));
  },
};
