import { release, type } from "node:os";
import { mslCompiler, SIMD_WIDTH } from "@lanewise/compiler";
import { type Backend, DeviceError, type DeviceOffer, gpuSchedules, type Schedules } from "@lanewise/core";
import { MetalDriver } from "./metal-driver.ts";
import { framework, type Id, ObjectiveC } from "./objective-c.ts";
import { MTL } from "./selectors.ts";

/** Metal does not tell how many cores a GPU has. This is two rounds for one with forty. */
const BUSY_GROUPS = 960;

/** The kernel of macOS 13, the first to have version 3.0 of the language. */
const OLDEST_DARWIN = 22;

const schedulesFor = (sharedBytes: number): Schedules =>
  gpuSchedules({ subgroupSize: SIMD_WIDTH, maxGroupSize: 1024, sharedBytes, busyGroups: BUSY_GROUPS });

/** Calls `use` with the system's GPU, which is released afterwards unless `use` retains it. */
function withDevice<Result>(objc: ObjectiveC, use: (device: Id) => Result): Result {
  // Without CoreGraphics, a program that has no windows is given no device.
  const metal = framework("CoreGraphics") && framework("Metal");
  if (!metal) throw new DeviceError("This Mac has no Metal framework.");
  return objc.pooled(() => {
    const device = objc.own(metal.addressOf("MTLCreateSystemDefaultDevice") as number);
    if (!device) throw new DeviceError("Metal finds no GPU.");
    try {
      return use(device);
    } finally {
      objc.release(device);
    }
  });
}

function offerOf(objc: ObjectiveC, found: Id): DeviceOffer {
  const { send } = objc;
  const name = objc.textOf(send.name(found));
  // A virtual machine's GPU runs Metal 3, but denies that family and the later ones of Apple's.
  if (!send.hasUnifiedMemory(found) || !send["supportsFamily:"](found, MTL.MTLGPUFamilyApple1))
    throw new DeviceError(`Lanewise needs a Mac with Apple silicon, and this one's GPU is ${name}.`);
  const open: DeviceOffer["open"] = () =>
    withDevice(objc, (device) => ({
      schedules: schedulesFor(send.maxThreadgroupMemoryLength(device)),
      driver: new MetalDriver(objc, device),
    }));
  return { name, open };
}

/** The GPU of a Mac with Apple silicon. */
export const metalBackend: Backend = {
  kind: "metal",
  // Not until it has passed on a Mac.
  mayBeDefault: false,
  target(model) {
    if (model !== undefined) throw new DeviceError('There is one target for all Apple GPUs: "metal".');
    return { compiler: mslCompiler, schedules: [schedulesFor(32 * 1024)], needsDevice: true };
  },
  discover() {
    if (type() === "Darwin" && Number.parseInt(release(), 10) < OLDEST_DARWIN)
      throw new DeviceError("Lanewise needs Metal 3, which came with macOS 13. Update macOS.");
    const objc = new ObjectiveC();
    return [withDevice(objc, (device) => offerOf(objc, device))];
  },
};
