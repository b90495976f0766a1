import { type Kernel, lower } from "@lanewise/compiler";
import { bytesOf, type DType } from "../dtypes.ts";
import { Buffer } from "../memory/buffer.ts";
import type { Block } from "../memory/pool.ts";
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
const NO_MEMORY = { memory: null, pool: { give: nothing, trim: nothing } } as unknown as Block;

/** A runtime with no device, to learn what kernels a schedule writes. It holds no memory and runs nothing. */
export class DryRuntime extends Runtime {
  private readonly onKernel: (lowered: Kernel) => void;

  constructor(onKernel: (lowered: Kernel) => void) {
    super("no device", IDLE_DRIVER);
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
}
