import { type Kernel, lower } from "@lanewise/compiler";
import { bytesOf, type DType } from "../dtypes.ts";
import { Buffer } from "../memory/buffer.ts";
import type { Block } from "../memory/pool.ts";
import type { Blas, BlasProduct } from "./blas.ts";
import type { Driver } from "./driver.ts";
import { Runtime } from "./runtime.ts";

const nothing = (): undefined => undefined;

const IDLE_DRIVER: Driver = {
  capabilities: { float64: true, memoryBytes: 0, garbageBytes: 0, maxBuffers: Infinity, maxArguments: Infinity },
  allocate: nothing,
  free: nothing,
  upload: nothing,
  download: nothing,
  downloadAsync: async () => {},
  load: nothing,
  unload: nothing,
  launch: nothing,
  blasFor: nothing,
  synchronize: nothing,
  isIdle: () => true,
  teardown: { stopQueue: nothing },
};

/** It is in no pool, so no counter sees it. */
const NO_MEMORY = { memory: null, pool: { give: nothing, trim: nothing }, shelf: { bytes: 0 } } as unknown as Block;

/** A real driver's choice of vendor routines, and who is told in place of calling them. */
export interface DryLibraries {
  readonly driver: Driver;
  onCall(blas: Blas<unknown>, call: BlasProduct<unknown>): void;
}

/** A runtime with no device, to learn what kernels a schedule writes. It holds no memory and runs nothing. */
export class DryRuntime extends Runtime {
  private readonly onKernel: (lowered: Kernel) => void;
  private readonly libraries: DryLibraries | undefined;

  constructor(onKernel: (lowered: Kernel) => void, libraries?: DryLibraries) {
    super("no device", { ...IDLE_DRIVER, blasFor: (request) => libraries?.driver.blasFor(request) });
    this.libraries = libraries;
    this.onKernel = onKernel;
    // Leaves the lists of open runtimes and pools, which would keep it alive.
    this.close();
  }

  override allocate(dtype: DType, size: number): Buffer {
    return new Buffer(NO_MEMORY, dtype, size, size * bytesOf(dtype));
  }

  override load(kernel: Kernel): void {
    this.onKernel(lower(kernel));
  }

  override launch(): void {}

  override callLibrary(blas: Blas<unknown>, call: BlasProduct<unknown>): void {
    this.libraries?.onCall(blas, call);
  }
}
