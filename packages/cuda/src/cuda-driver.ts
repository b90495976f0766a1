import type { Kernel, Literal, PtxCompiler } from "@lanewise/compiler";
import {
  ArgumentSlots,
  type Blas,
  type BlasRequest,
  type Capabilities,
  cachedCode,
  DeviceError,
  type DeviceLoss,
  type Driver,
  type Encoding,
  encodingsOf,
  type Fourier,
  OutOfMemoryError,
  type Solver,
  Staging,
  type TransportLibrary,
} from "@lanewise/core";
import { addon, textIn } from "@lanewise/native";
import { Context } from "./context.ts";
import { suitsCublas } from "./cublas.ts";
import { CU, type DriverApi, type Handle } from "./driver-api.ts";
import { newestRelease } from "./libraries.ts";
import { CudaPeer } from "./peer.ts";
import { pinnedStage } from "./pinned-stage.ts";
import type { Queue } from "./queue.ts";
import { VendorLibraries } from "./vendor-libraries.ts";

/** A kernel's parameters may take 4 KB. */
const MAX_ARGUMENTS = 512;
const LOG_BYTES = 4096;

interface Code {
  readonly module: Handle;
  readonly entry: Handle;
  readonly groupSize: number;
  readonly encodings: readonly Encoding[];
}

const pointerTo = (array: ArrayBufferView): bigint => BigInt(addon().addressOf(array));

/** One NVIDIA GPU. Memory is a device address. */
export class CudaDriver implements Driver<number, Code>, Queue {
  readonly capabilities: Capabilities;
  readonly compiler: PtxCompiler;
  readonly context: Context;
  readonly loss: DeviceLoss;
  readonly peer: CudaPeer;
  private readonly staging: Staging<number>;
  private readonly libraries: VendorLibraries;

  // A launch takes a list of pointers to its arguments. The slots never move, so the list is made once.
  private readonly argumentWords = new BigUint64Array(MAX_ARGUMENTS);
  private readonly slots = new ArgumentSlots(this.argumentWords.buffer);
  private readonly argumentPointers = this.argumentWords.map(
    (_, slot) => pointerTo(this.argumentWords) + BigInt(8 * slot),
  );

  constructor(api: DriverApi, device: number, compiler: PtxCompiler) {
    const memoryBytes = Number(api.get("cuDeviceTotalMem_v2", device));
    // A GPU gets through 256 MB in the time that the host needs for one collection.
    const garbageBytes = Math.max(256 * 2 ** 20, memoryBytes / 32);
    this.capabilities = { float64: true, memoryBytes, garbageBytes, maxBuffers: 64, maxArguments: MAX_ARGUMENTS };
    this.libraries = new VendorLibraries(this, newestRelease(api.get("cuDriverGetVersion"), compiler.capability));
    this.compiler = compiler;
    this.context = new Context(api, device);
    this.loss = this.context.loss;
    this.peer = new CudaPeer(this.context);
    this.staging = new Staging((size) => pinnedStage(this.context, size));
  }

  readonly teardown = {
    stopQueue: (): void => {
      this.context.drain();
      this.peer.part();
    },
    releaseLibraries: (): void => this.libraries.release(),
    releaseDevice: (): void => {
      this.staging.release();
      this.peer.release();
      this.context.close();
    },
  };

  allocate(bytes: number): number | undefined {
    try {
      return Number(this.context.create("cuMemAlloc_v2", "cuMemFree_v2", bytes));
    } catch (error) {
      if (error instanceof OutOfMemoryError) return undefined;
      throw error;
    }
  }

  free(address: number): void {
    this.context.release(this.context.api, "cuMemFree_v2", address);
  }

  upload(address: number, data: Uint8Array): void {
    this.staging.upload(address, data);
  }

  download(address: number, byteOffset: number, data: Uint8Array): void {
    this.staging.download(address, byteOffset, data);
    this.peer.confirmArrivals();
  }

  async downloadAsync(address: number, data: Uint8Array): Promise<void> {
    await this.staging.downloadAsync(address, data);
    this.peer.confirmArrivals();
  }

  load(kernel: Kernel): Code {
    const { context } = this;
    const ptx = new TextDecoder().decode(cachedCode(this.compiler, this.compiler.source(kernel)));
    const log = new Uint8Array(LOG_BYTES);
    const options = Int32Array.of(CU.CU_JIT_ERROR_LOG_BUFFER, CU.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
    const values = BigUint64Array.of(pointerTo(log), BigInt(LOG_BYTES - 1));
    const module = context.own(context.api, "cuModuleUnload", (out) => {
      context.makeCurrent();
      const status = context.api.raw.cuModuleLoadDataEx(out, ptx, options.length, options, values);
      context.check("cuModuleLoadDataEx", status, textIn(log));
    });
    try {
      // With lazy loading, the code takes its room on the device only here.
      const entry = context.get<Handle>("cuModuleGetFunction", module, kernel.name);
      return { module, entry, groupSize: kernel.groupSize, encodings: encodingsOf(kernel) };
    } catch (error) {
      context.release(context.api, "cuModuleUnload", module);
      throw error;
    }
  }

  unload({ module }: Code): void {
    this.context.release(this.context.api, "cuModuleUnload", module);
  }

  launch({ entry, groupSize, encodings }: Code, args: readonly Literal[], groups: number): void {
    if (groups >= 2 ** 31)
      throw new DeviceError(`A launch of ${groups} groups is past CUDA's limit. Work in smaller pieces.`);
    this.slots.pack(0, encodings, args);
    const { context } = this;
    context.makeCurrent();
    const status = context.api.raw.cuLaunchKernel(
      entry,
      groups,
      1,
      1,
      groupSize,
      1,
      1,
      0,
      context.stream,
      this.argumentPointers,
      null,
    );
    context.check("cuLaunchKernel", status);
  }

  blasFor(request: BlasRequest): Blas<number> | undefined {
    return suitsCublas(request, this.compiler.capability) ? this.libraries.blas() : undefined;
  }

  solver(): Solver<number> | undefined {
    return this.libraries.solver();
  }

  fourier(): Fourier<number> | undefined {
    return this.libraries.fourier();
  }

  transportLibrary(): TransportLibrary<number> | undefined {
    return this.libraries.transport();
  }

  copy(to: number, from: number, bytes: number): void {
    this.context.call("cuMemcpyDtoDAsync_v2", to, from, bytes, this.context.stream);
  }

  isIdle(): boolean {
    try {
      return this.context.observe("cuStreamQuery", this.context.stream);
    } catch {
      // The loss is declared, for the next call to report.
      return false;
    }
  }

  synchronize(): void {
    this.context.observe("cuStreamSynchronize", this.context.stream);
    this.peer.confirmArrivals();
  }
}
