import type { Stage } from "@lanewise/core";
import { ffi } from "@lanewise/native";
import type { Gpu } from "./discover.ts";
import { type Handle, type LevelZero, ZE } from "./level-zero.ts";
import type { Queue } from "./queue.ts";
import { encode } from "./structures.ts";

/** A cache line, and more than the widest vector. */
const ALIGNMENT = 64;

/** From a driver that has no residency to manage, such as Intel's when it simulates. A launch sees to its own arguments. */
const NO_RESIDENCY: readonly number[] = [ZE.ZE_RESULT_ERROR_UNINITIALIZED, ZE.ZE_RESULT_ERROR_UNSUPPORTED_FEATURE];

/** One GPU's allocations. An address is a bigint, since a device's use all 64 bits. */
export class Allocator {
  private readonly api: LevelZero;
  private readonly gpu: Gpu;
  private readonly context: Handle;

  constructor(api: LevelZero, gpu: Gpu, context: Handle) {
    this.api = api;
    this.gpu = gpu;
    this.context = context;
  }

  onDevice(bytes: number): bigint {
    const { device, properties } = this.gpu;
    const flags = ZE.ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE;
    const chain = bytes > properties.maxMemAllocSize ? encode("relaxed_allocation_limits_exp_desc", { flags }) : 0;
    const description = encode("device_mem_alloc_desc", { pNext: chain });
    return this.resident(this.api.get("zeMemAllocDevice", this.context, description, bytes, ALIGNMENT, device), bytes);
  }

  stage(queue: Queue, size: number): Stage<bigint> {
    const allocated = this.api.get("zeMemAllocHost", this.context, encode("host_mem_alloc_desc"), size, ALIGNMENT);
    const address = this.resident(allocated, size);
    return {
      bytes: new Uint8Array(ffi().view(address, size)),
      marker: queue.marker(),
      send: (memory, offset, start, length) => queue.copy(memory + BigInt(offset), address + BigInt(start), length),
      fetch: (memory, offset, length) => queue.copy(address, memory + BigInt(offset), length),
      release: () => this.free(address),
    };
  }

  /** Nothing could be done about a failure, and the next call finds a loss. */
  free(address: bigint): void {
    this.api.raw.zeMemFree(this.context, address);
  }

  /** Otherwise a shortage would show only at a launch, as a lost device. */
  private resident(address: bigint, bytes: number): bigint {
    const status = this.api.raw.zeContextMakeMemoryResident(this.context, this.gpu.device, address, bytes);
    if (status !== ZE.ZE_RESULT_SUCCESS && !NO_RESIDENCY.includes(status)) {
      this.free(address);
      this.api.check("zeContextMakeMemoryResident", status);
    }
    return address;
  }
}
