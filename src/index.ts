import { backendArrayClass, registerBackend } from "@lanewise/core";
import type { DType, NDArray } from "@lanewise/core/api";
import { cpuBackend, referenceBackend } from "@lanewise/cpu";
import { cudaBackend } from "@lanewise/cuda";
import { metalBackend } from "@lanewise/metal";
import { oneApiBackend } from "@lanewise/oneapi";

// In the order in which they are tried for the default device.
for (const backend of [cudaBackend, metalBackend, oneApiBackend, cpuBackend, referenceBackend])
  registerBackend(backend);

export * from "@lanewise/core/api";
export { distributed } from "@lanewise/distributed";

/** An array on an NVIDIA GPU. */
export const CuArray = backendArrayClass("CuArray", ["cuda"]);
export type CuArray<D extends DType = DType> = NDArray<D>;

/** An array on the GPU of a Mac with Apple silicon. */
export const MtlArray = backendArrayClass("MtlArray", ["metal"]);
export type MtlArray<D extends DType = DType> = NDArray<D>;

/** An array on an Intel GPU. */
export const OneArray = backendArrayClass("OneArray", ["oneapi"]);
export type OneArray<D extends DType = DType> = NDArray<D>;

/** An array in the host's memory. */
export const CpuArray = backendArrayClass("CpuArray", ["cpu", "reference"]);
export type CpuArray<D extends DType = DType> = NDArray<D>;
