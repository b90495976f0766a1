/** The loader's entry points, bound apart from the product so that neither can hide the other's mistakes. */
import koffi from "koffi";

// Handles and addresses travel as uint64_t, and structures and results as typed arrays.
const [HANDLE, POINTER] = ["uint64_t", "void *"];
const EVENTS = [HANDLE, "uint", POINTER];
const SIGNATURES = {
  zeInit: ["uint"],
  zeDriverGet: [POINTER, POINTER],
  zeDriverGetApiVersion: [HANDLE, POINTER],
  zeDeviceGet: [HANDLE, POINTER, POINTER],
  zeDeviceGetProperties: [HANDLE, POINTER],
  zeDeviceGetComputeProperties: [HANDLE, POINTER],
  zeDeviceGetModuleProperties: [HANDLE, POINTER],
  zeContextCreate: [HANDLE, POINTER, POINTER],
  zeContextDestroy: [HANDLE],
  zeContextGetStatus: [HANDLE],
  zeContextMakeMemoryResident: [HANDLE, HANDLE, HANDLE, "size_t"],
  zeCommandListCreateImmediate: [HANDLE, HANDLE, POINTER, POINTER],
  zeCommandListDestroy: [HANDLE],
  zeCommandListAppendBarrier: [HANDLE, ...EVENTS],
  zeCommandListAppendMemoryCopy: [HANDLE, HANDLE, HANDLE, "size_t", ...EVENTS],
  zeCommandListAppendLaunchKernel: [HANDLE, HANDLE, POINTER, ...EVENTS],
  zeEventPoolCreate: [HANDLE, POINTER, "uint", POINTER, POINTER],
  zeEventPoolDestroy: [HANDLE],
  zeEventCreate: [HANDLE, POINTER, POINTER],
  zeEventDestroy: [HANDLE],
  zeEventHostSynchronize: [HANDLE, "uint64_t"],
  zeEventQueryStatus: [HANDLE],
  zeEventHostReset: [HANDLE],
  zeMemAllocDevice: [HANDLE, POINTER, "size_t", "size_t", HANDLE, POINTER],
  zeMemAllocHost: [HANDLE, POINTER, "size_t", "size_t", POINTER],
  zeMemFree: [HANDLE, HANDLE],
  zeModuleCreate: [HANDLE, HANDLE, POINTER, POINTER, POINTER],
  zeModuleDestroy: [HANDLE],
  zeModuleGetNativeBinary: [HANDLE, POINTER, POINTER],
  zeModuleBuildLogGetString: [HANDLE, POINTER, POINTER],
  zeModuleBuildLogDestroy: [HANDLE],
  zeKernelCreate: [HANDLE, POINTER, POINTER],
  zeKernelDestroy: [HANDLE],
  zeKernelSetGroupSize: [HANDLE, "uint", "uint", "uint"],
  zeKernelSetArgumentValue: [HANDLE, "uint", "size_t", POINTER],
};

export type EntryPoint = (...values: unknown[]) => number;
export type Loader = Record<keyof typeof SIGNATURES, EntryPoint>;

export function bindLoader(path: string): Loader {
  const library = koffi.load(path);
  const entries = Object.entries(SIGNATURES).map(([name, types]) => [name, library.func(name, "int", types)]);
  return Object.fromEntries(entries);
}

export const RESULT = {
  notReady: 1,
  deviceLost: 0x7000_0001,
  outOfDeviceMemory: 0x7000_0003,
  buildFailure: 0x7000_0004,
  uninitialized: 0x7800_0001,
  invalidNativeBinary: 0x7800_000f,
};

export const STRUCTURE = {
  deviceProperties: 0x3,
  computeProperties: 0x4,
  moduleProperties: 0x5,
  context: 0xd,
  queue: 0xe,
  eventPool: 0x10,
  event: 0x11,
  deviceMemory: 0x15,
  hostMemory: 0x16,
  module: 0x1b,
  kernel: 0x1d,
  relaxedLimits: 0x2_0001,
};

/** A structure with room to spare. After its type and a null `pNext`, numbers take 4 bytes and bigints 8. */
export function structure(type: number, ...fields: (number | bigint)[]): Buffer {
  const bytes = Buffer.alloc(512);
  bytes.writeUInt32LE(type);
  let offset = 16;
  for (const field of fields) {
    if (typeof field === "number") offset = bytes.writeUInt32LE(field, offset);
    else offset = bytes.writeBigUInt64LE(field, offset + (offset % 8));
  }
  return bytes;
}

export function check(result: number): void {
  if (result !== 0) throw new Error(`the call returned 0x${result.toString(16)}`);
}

/** The handle or address that a call returns through its last argument. */
export function obtain(entryPoint: EntryPoint, ...values: unknown[]): bigint {
  const result = new BigUint64Array(1);
  check(entryPoint(...values, result));
  return result[0];
}
