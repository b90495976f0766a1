import type { Stage } from "@lanewise/core";
import { bytesAt } from "@lanewise/native";
import type { Gpu } from "./discover.ts";
import type { GpuCalls } from "./gpu-calls.ts";
import { type Call, type Handle, ZE } from "./level-zero.ts";
import type { Queue } from "./queue.ts";
import { encode } from "./structures.ts";

/** A cache line, and more than the widest vector. */
const ALIGNMENT = 64;

/** From a driver that has no residency to manage, such as Intel's when it simulates. A launch sees to its own arguments. */
const NO_RESIDENCY: readonly number[] = [ZE.ZE_RESULT_ERROR_UNINITIALIZED, ZE.ZE_RESULT_ERROR_UNSUPPORTED_FEATURE];

/** One GPU's allocations. An address is a bigint, since a device's use all 64 bits. */
export class Allocator {
  private readonly api: GpuCalls;
  private readonly gpu: Gpu;
  private readonly context: Handle;

  constructor(api: GpuCalls, gpu: Gpu, context: Handle) {
    this.api = api;
    this.gpu = gpu;
    this.context = context;
  }

  onDevice(bytes: number): bigint {
    const { device, properties } = this.gpu;
    const flags = ZE.ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE;
    const chain = bytes > properties.maxMemAllocSize ? encode("relaxed_allocation_limits_exp_desc", { flags }) : 0;
    const description = encode("device_mem_alloc_desc", { pNext: chain });
    return this.allocate("zeMemAllocDevice", description, bytes, device);
  }

  stage(queue: Queue, size: number): Stage<bigint> {
    const marker = queue.marker();
    let address: bigint;
    try {
      address = this.allocate("zeMemAllocHost", encode("host_mem_alloc_desc"), size);
    } catch (error) {
      marker.release();
      throw error;
    }
    return {
      bytes: bytesAt(address, size),
      marker,
      send: (memory, offset, start, length) => queue.copy(memory + BigInt(offset), address + BigInt(start), length),
      fetch: (memory, offset, length) => queue.copy(address, memory + BigInt(offset), length),
      release: () => {
        marker.release();
        this.api.release(address);
      },
    };
  }

  private allocate(call: Call, description: Uint8Array, bytes: number, ...device: Handle[]): bigint {
    const { context } = this;
    const address = this.api.make(call, [context, description, bytes, ALIGNMENT, ...device], ["zeMemFree", context]);
    // Otherwise a shortage would show only at a launch, as a lost device.
    const status = this.api.raw.zeContextMakeMemoryResident(this.context, this.gpu.device, address, bytes);
    if (status !== ZE.ZE_RESULT_SUCCESS && !NO_RESIDENCY.includes(status)) {
      this.api.release(address);
      this.api.check("zeContextMakeMemoryResident", status);
    }
    return address;
  }
}
