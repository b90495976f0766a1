import { type Kernel, lower } from "@lanewise/compiler";
import { bytesOf, type DType } from "../dtypes.ts";
import { CompileError, LanewiseError, OutOfMemoryError } from "../errors.ts";
import { Trie } from "../kernels/trie.ts";
import { Buffer } from "../memory/buffer.ts";
import { Pool } from "../memory/pool.ts";
import { reclaimer } from "../memory/reclaim.ts";
import { CheckLog } from "./check-log.ts";
import type { Driver } from "./driver.ts";
import { counters } from "./stats.ts";

/** Past this many kernels the cache starts again, so that a program that keeps inventing expressions stays bounded. */
const MAX_KERNELS = 4096;

/** What is the same for every backend, around one driver: the pool, the kernel cache, checks and teardown. */
export class Runtime {
  readonly driver: Driver;
  readonly checks: CheckLog;
  /** Whatever `KernelTemplate` keeps for a loaded kernel, by its structure. */
  kernels = new Trie<unknown>();
  private readonly name: string;
  private readonly pool: Pool;
  private loaded: unknown[] = [];

  constructor(name: string, driver: Driver) {
    this.name = name;
    this.driver = driver;
    this.pool = new Pool(driver);
    this.checks = new CheckLog(driver, (size) => this.allocate("int64", size));
  }

  allocate(dtype: DType, size: number): Buffer {
    const bytes = size * bytesOf(dtype);
    return new Buffer(reclaimer.take(this.pool, bytes, this.name), dtype, size, bytes);
  }

  load(kernel: Kernel): unknown {
    const { maxArguments } = this.driver.capabilities;
    if (kernel.parameters.length > maxArguments) {
      throw new CompileError(
        `A kernel needs ${kernel.parameters.length} arguments, and ${this.name} allows ${maxArguments}. ` +
          "Use fewer dimensions or index arrays in one operation.",
      );
    }
    if (this.loaded.length >= MAX_KERNELS) {
      this.driver.synchronize();
      this.unloadKernels();
    }
    try {
      const lowered = lower(kernel);
      const code = this.withRoom(() => this.driver.load(lowered));
      counters.kernelsCompiled++;
      this.loaded.push(code);
      return code;
    } catch (cause) {
      if (cause instanceof LanewiseError) throw cause;
      throw new CompileError(`Cannot compile ${kernel.name} for ${this.name}: ${(cause as Error).message}`, { cause });
    }
  }

  /** Makes a call that may need device memory outside the pool, and once more if the pool was in its way. */
  withRoom<Result>(call: () => Result): Result {
    try {
      return call();
    } catch (error) {
      if (!(error instanceof OutOfMemoryError)) throw error;
      reclaimer.makeRoom(this.pool);
      return call();
    }
  }

  /** The one order in which a device is torn down. */
  close(): void {
    const { teardown } = this.driver;
    teardown.stopQueue();
    teardown.releaseLibraries?.();
    this.unloadKernels();
    this.pool.close();
    teardown.releaseDevice?.();
  }

  private unloadKernels(): void {
    this.kernels = new Trie();
    for (const code of this.loaded.splice(0)) this.driver.unload(code);
  }
}
