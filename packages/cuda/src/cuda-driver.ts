import type { Kernel, Literal, PtxCompiler } from "@lanewise/compiler";
import {
  ArgumentSlots,
  type Blas,
  type BlasRequest,
  type Capabilities,
  cachedCode,
  DeviceError,
  type Driver,
  type Encoding,
  encodingsOf,
  type Fourier,
  type Solver,
  Staging,
} from "@lanewise/core";
import { addon, ffi } from "@lanewise/native";
import { suitsCublas } from "./cublas.ts";
import { CU, type DriverApi, type Handle } from "./driver-api.ts";
import { newestRelease } from "./libraries.ts";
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

/** One NVIDIA GPU: its primary context, and a stream of our own. Memory is a device address. */
export class CudaDriver implements Driver<number, Code>, Queue {
  readonly capabilities: Capabilities;
  private readonly api: DriverApi;
  private readonly device: number;
  readonly compiler: PtxCompiler;
  private readonly context: Handle;
  readonly stream: Handle;
  private readonly staging: Staging<number>;
  private readonly libraries: VendorLibraries;
  private isClosing = false;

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
    this.api = api;
    this.device = device;
    this.compiler = compiler;
    this.context = api.get("cuDevicePrimaryCtxRetain", device);
    try {
      this.makeCurrent();
      this.stream = api.get("cuStreamCreate", CU.CU_STREAM_NON_BLOCKING);
    } catch (error) {
      api.raw.cuDevicePrimaryCtxRelease_v2(device);
      throw error;
    }
    this.staging = new Staging((size) => pinnedStage(api, this.stream, this.makeCurrent, size));
  }

  // Failures are ignored from here on: the context may be lost or gone, and the process must still end as it meant to.
  readonly teardown = {
    stopQueue: (): void => {
      this.isClosing = true;
      this.drain();
    },
    releaseLibraries: (): void => this.libraries.release(),
    releaseDevice: (): void => {
      this.staging.release();
      this.api.raw.cuStreamDestroy_v2(this.stream);
      this.api.raw.cuDevicePrimaryCtxRelease_v2(this.device);
    },
  };

  allocate(bytes: number): number | undefined {
    this.makeCurrent();
    const address = [0];
    const status = this.api.raw.cuMemAlloc_v2(address, bytes);
    if (status === CU.CUDA_ERROR_OUT_OF_MEMORY) return undefined;
    this.check("cuMemAlloc_v2", status);
    return Number(address[0]);
  }

  free(address: number): void {
    this.makeCurrent();
    this.check("cuMemFree_v2", this.api.raw.cuMemFree_v2(address));
  }

  upload(address: number, data: Uint8Array): void {
    this.staging.upload(address, data);
  }

  download(address: number, byteOffset: number, data: Uint8Array): void {
    this.staging.download(address, byteOffset, data);
  }

  downloadAsync(address: number, data: Uint8Array): Promise<void> {
    return this.staging.downloadAsync(address, data);
  }

  load(kernel: Kernel): Code {
    const { api } = this;
    const ptx = new TextDecoder().decode(cachedCode(this.compiler, this.compiler.source(kernel)));
    const log = new Uint8Array(LOG_BYTES);
    const options = Int32Array.of(CU.CU_JIT_ERROR_LOG_BUFFER, CU.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
    const values = BigUint64Array.of(pointerTo(log), BigInt(LOG_BYTES - 1));
    const loaded = [null];
    this.makeCurrent();
    const status = api.raw.cuModuleLoadDataEx(loaded, ptx, options.length, options, values);
    api.check("cuModuleLoadDataEx", status, ffi().decode.string(log));
    const [module] = loaded;
    const entry = api.get<Handle>("cuModuleGetFunction", module, kernel.name);
    return { module, entry, groupSize: kernel.groupSize, encodings: encodingsOf(kernel) };
  }

  unload({ module }: Code): void {
    this.makeCurrent();
    this.check("cuModuleUnload", this.api.raw.cuModuleUnload(module));
  }

  launch({ entry, groupSize, encodings }: Code, args: readonly Literal[], groups: number): void {
    if (groups >= 2 ** 31)
      throw new DeviceError(`A launch of ${groups} groups is past CUDA's limit. Work in smaller pieces.`);
    this.slots.pack(0, encodings, args);
    this.makeCurrent();
    const status = this.api.raw.cuLaunchKernel(
      entry,
      groups,
      1,
      1,
      groupSize,
      1,
      1,
      0,
      this.stream,
      this.argumentPointers,
      null,
    );
    this.check("cuLaunchKernel", status);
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

  copy(to: number, from: number, bytes: number): void {
    this.makeCurrent();
    this.api.call("cuMemcpyDtoDAsync_v2", to, from, bytes, this.stream);
  }

  drain(): void {
    this.makeCurrent();
    this.api.raw.cuStreamSynchronize(this.stream);
  }

  isIdle(): boolean {
    const { raw } = this.api;
    return raw.cuCtxSetCurrent(this.context) === CU.CUDA_SUCCESS && raw.cuStreamQuery(this.stream) === CU.CUDA_SUCCESS;
  }

  synchronize(): void {
    this.makeCurrent();
    this.api.call("cuStreamSynchronize", this.stream);
  }

  /** Before every call, since another device, or another library in this process, may have changed the thread's context. */
  readonly makeCurrent = (): void => this.check("cuCtxSetCurrent", this.api.raw.cuCtxSetCurrent(this.context));

  private check(name: string, status: number): void {
    if (!this.isClosing) this.api.check(name, status);
  }
}
