import { isMemory, type Kernel, type Literal, passedType, TYPES } from "@lanewise/compiler";
import {
  ArgumentSlots,
  type Blas,
  type BlasRequest,
  type Capabilities,
  DeviceError,
  type DeviceLoss,
  type Driver,
  type Encoding,
  encodingsOf,
  OutOfMemoryError,
  orGeneratedProducts,
  Staging,
} from "@lanewise/core";
import type { Gpu } from "./discover.ts";
import { GpuCalls } from "./gpu-calls.ts";
import { type Handle, type LevelZero, ZE } from "./level-zero.ts";
import { Allocator } from "./memory.ts";
import { ModuleBuilder } from "./modules.ts";
import { findOneMkl, OneMkl, suitsOneMkl } from "./onemkl.ts";
import { Queue } from "./queue.ts";
import { cString, encode } from "./structures.ts";

interface Code {
  readonly module: Handle;
  readonly kernel: Handle;
  readonly encodings: readonly Encoding[];
  /** The bytes of each argument. */
  readonly sizes: readonly number[];
}

function capabilitiesOf({ memories, modules }: Gpu): Capabilities {
  const memoryBytes = Number(memories[0]?.totalSize ?? 0);
  return {
    float64: (modules.flags & ZE.ZE_DEVICE_MODULE_FLAG_FP64) !== 0,
    memoryBytes,
    garbageBytes: Math.max(256 * 2 ** 20, memoryBytes / 32),
    maxBuffers: 64,
    maxArguments: Math.floor(modules.maxArgumentsSize / 8),
  };
}

/** One Intel GPU, with a context and a queue of our own. Memory is a device address. */
export class OneApiDriver implements Driver<bigint, Code> {
  readonly capabilities: Capabilities;
  readonly compiler: ModuleBuilder;
  readonly loss: DeviceLoss;
  private readonly api: GpuCalls;
  private readonly gpu: Gpu;
  private readonly context: Handle;
  private readonly queue: Queue;
  private readonly allocator: Allocator;
  private readonly staging: Staging<bigint>;
  private readonly slots: ArgumentSlots;
  private readonly slotBytes: readonly Uint8Array[];
  private blas: OneMkl | null | undefined;

  constructor(levelZero: LevelZero, gpu: Gpu, subgroupSize: number) {
    const api = new GpuCalls(levelZero, gpu.device);
    this.api = api;
    this.loss = api.loss;
    this.gpu = gpu;
    this.capabilities = capabilitiesOf(gpu);
    const context = api.make("zeContextCreate", [gpu.driver, encode("context_desc")], ["zeContextDestroy"]);
    this.context = context;
    try {
      this.queue = new Queue(api, gpu, context);
    } catch (error) {
      api.releaseAll();
      throw error;
    }
    this.allocator = new Allocator(api, gpu, context);
    this.staging = new Staging((size) => this.allocator.stage(this.queue, size));
    this.compiler = new ModuleBuilder(api, gpu, context, subgroupSize);
    const { maxArguments } = this.capabilities;
    const buffer = new ArrayBuffer(8 * maxArguments);
    this.slots = new ArgumentSlots(buffer);
    this.slotBytes = Array.from({ length: maxArguments }, (_, slot) => new Uint8Array(buffer, 8 * slot, 8));
  }

  readonly teardown = {
    stopQueue: (): void => this.queue.synchronize(),
    releaseLibraries: (): void => this.blas?.release(),
    releaseDevice: (): void => this.api.releaseAll(),
  };

  allocate(bytes: number): bigint | undefined {
    try {
      return this.allocator.onDevice(bytes);
    } catch (error) {
      if (error instanceof OutOfMemoryError) return undefined;
      throw error;
    }
  }

  free(address: bigint): void {
    this.api.release(address);
  }

  upload(address: bigint, data: Uint8Array): void {
    this.staging.upload(address, data);
  }

  download(address: bigint, byteOffset: number, data: Uint8Array): void {
    this.staging.download(address, byteOffset, data);
  }

  downloadAsync(address: bigint, data: Uint8Array): Promise<void> {
    return this.staging.downloadAsync(address, data);
  }

  load(lowered: Kernel): Code {
    const { api } = this;
    const module = this.compiler.load(lowered);
    let kernel: Handle | undefined;
    try {
      const description = encode("kernel_desc", { pKernelName: cString(lowered.name) });
      kernel = api.make("zeKernelCreate", [module, description], ["zeKernelDestroy"]);
      api.call("zeKernelSetGroupSize", kernel, lowered.groupSize, 1, 1);
    } catch (error) {
      if (kernel) api.release(kernel);
      api.release(module);
      throw error;
    }
    const sizes = lowered.parameters.map((each) => (isMemory(each) ? 8 : TYPES[passedType(lowered, each.type)].bytes));
    return { module, kernel, sizes, encodings: encodingsOf(lowered, "bigint") };
  }

  unload({ module, kernel }: Code): void {
    this.api.release(kernel);
    this.api.release(module);
  }

  launch({ kernel, encodings, sizes }: Code, args: readonly Literal[], groups: number): void {
    const limit = this.gpu.compute.maxGroupCountX;
    if (groups > limit)
      throw new DeviceError(`A launch of ${groups} groups is past this GPU's ${limit}. Work in smaller pieces.`);
    this.slots.pack(0, encodings, args);
    const set = this.api.raw.zeKernelSetArgumentValue;
    for (let at = 0; at < sizes.length; at++)
      this.api.check("zeKernelSetArgumentValue", set(kernel, at, sizes[at], this.slotBytes[at]));
    this.queue.launch(kernel, groups);
  }

  blasFor(request: BlasRequest): Blas<bigint> | undefined {
    if (!suitsOneMkl(request)) return undefined;
    if (this.blas === undefined) {
      const library = findOneMkl();
      const { gpu, context, queue } = this;
      const handles = { driver: gpu.driver, device: gpu.device, context, list: queue.needsBarriers ? 0n : queue.list };
      const checks = { synchronize: () => queue.synchronize(), checkDevice: () => this.api.checkDevice() };
      this.blas = library
        ? orGeneratedProducts(() => new OneMkl(library, { ...handles, ...checks }, this.api.will))
        : null;
    }
    return this.blas ?? undefined;
  }

  isIdle(): boolean {
    try {
      return this.queue.isIdle();
    } catch {
      return false;
    }
  }

  synchronize(): void {
    this.queue.synchronize();
  }
}
