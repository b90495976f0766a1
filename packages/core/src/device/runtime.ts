import { isMemory, type Kernel, lower, usesType } from "@lanewise/compiler";
import { bytesOf, type DType } from "../dtypes.ts";
import { CompileError, LanewiseError, OutOfMemoryError, UnrepeatableError } from "../errors.ts";
import { Trie } from "../kernels/trie.ts";
import { Buffer } from "../memory/buffer.ts";
import { Pool } from "../memory/pool.ts";
import { reclaimer } from "../memory/reclaim.ts";
import type { Blas, BlasProduct } from "./blas.ts";
import { CheckLog } from "./check-log.ts";
import type { Driver } from "./driver.ts";
import { guardedDriver, ignoringFailure } from "./guarded-driver.ts";
import { counters } from "./stats.ts";
import { record, timedDriver, timelines } from "./timeline.ts";

/** Past this many kernels the cache starts again, so that a program that keeps inventing expressions stays bounded. */
const MAX_KERNELS = 4096;

export const openRuntimes = new Set<Runtime>();

/** What is the same for every backend, around one driver: the pool, the kernel cache, checks and teardown. */
export class Runtime {
  /** The backend's own, except while a profile is being taken. */
  driver: Driver;
  /** What a profile calls the user's kernel that is being launched. */
  userKernelName = "";
  readonly checks: CheckLog;
  /** Whatever `KernelTemplate` keeps for a loaded kernel, by its structure. */
  kernels = new Trie<unknown>();
  private readonly name: string;
  private readonly pool: Pool;
  private readonly ownDriver: Driver;
  /** Each kernel's code, with the name of its template and a number that tells it from others. */
  private readonly loaded = new Map<unknown, { readonly template: string; readonly number: number }>();
  private loads = 0;

  constructor(name: string, given: Driver) {
    const driver = given.loss ? guardedDriver(given, given.loss) : given;
    this.name = name;
    this.driver = driver;
    this.ownDriver = driver;
    // A pool is trimmed from a timer, and during other devices' calls. A loss is for this device's next call to report.
    this.pool = new Pool(given.loss ? { ...driver, synchronize: () => ignoringFailure(driver.synchronize) } : driver);
    this.checks = new CheckLog(driver, this);
    openRuntimes.add(this);
    this.chooseDriver();
  }

  /** Timing is in a driver of its own, so that it costs nothing at other times. */
  chooseDriver(): void {
    const { name, ownDriver } = this;
    this.driver = timelines.size > 0 ? timedDriver(name, ownDriver, (code) => this.nameOf(code)) : ownDriver;
  }

  allocate(dtype: DType, size: number): Buffer {
    const bytes = size * bytesOf(dtype);
    return new Buffer(reclaimer.take(this.pool, bytes, this.name), dtype, size, bytes);
  }

  load(kernel: Kernel): unknown {
    const { maxBuffers, maxArguments, float64 } = this.driver.capabilities;
    if (!float64 && usesType(kernel, "float64")) {
      throw new CompileError(
        `The ${kernel.name} kernel uses float64, which ${this.name} does not have. This is a fault in Lanewise.`,
      );
    }
    if (kernel.parameters.length > maxArguments) {
      throw new CompileError(
        `A kernel needs ${kernel.parameters.length} arguments, and ${this.name} allows ${maxArguments}. ` +
          "Use fewer dimensions or index arrays in one operation.",
      );
    }
    const buffers = kernel.parameters.filter(isMemory).length;
    if (buffers > maxBuffers) {
      throw new CompileError(
        `A kernel needs ${buffers} buffers, and ${this.name} allows ${maxBuffers}. Use fewer arrays in one operation.`,
      );
    }
    if (this.loaded.size >= MAX_KERNELS) {
      this.driver.synchronize();
      this.unloadKernels();
    }
    try {
      const [start, { diskCacheHits }] = [performance.now(), counters];
      const lowered = lower(kernel);
      const code = this.withRoom(() => this.driver.load(lowered));
      if (!this.driver.compiler) counters.kernelsCompiled++;
      this.loaded.set(code, { template: kernel.name, number: ++this.loads });
      const kind = counters.diskCacheHits > diskCacheHits ? "cache" : "compile";
      record({ kind, name: this.nameOf(code), device: this.name, start });
      return code;
    } catch (cause) {
      if (cause instanceof LanewiseError) throw cause;
      throw new CompileError(`Cannot compile ${kernel.name} for ${this.name}: ${(cause as Error).message}`, { cause });
    }
  }

  launch(code: unknown, args: readonly unknown[], groups: number, work: number): void {
    try {
      this.driver.launch(code, args, groups, work);
    } catch (error) {
      // A driver may find a kernel's private memory only now.
      this.makeRoomAfter(error);
      this.driver.launch(code, args, groups, work);
    }
    counters.launches++;
  }

  callLibrary(blas: Blas<unknown>, call: BlasProduct<unknown>): void {
    this.withRoom(() => blas.multiply(call));
    counters.launches++;
  }

  async downloadAsync({ memory }: Buffer, data: Uint8Array): Promise<void> {
    this.pool.awaitedReads++;
    try {
      await this.driver.downloadAsync(memory, data);
    } finally {
      this.pool.awaitedReads--;
    }
  }

  /** Whether a read is awaited, so that the program has other things to do than to wait for the device. */
  get isAwaited(): boolean {
    return this.pool.awaitedReads > 0;
  }

  /** The most bytes that arrays may hold. */
  get memoryLimit(): number {
    return this.pool.limit;
  }

  /** Makes a call that may need device memory outside the pool, and once more if the pool was in its way. */
  withRoom<Result>(call: () => Result): Result {
    try {
      return call();
    } catch (error) {
      this.makeRoomAfter(error);
      return call();
    }
  }

  /** The one order in which a device is torn down. It never throws, so that the process ends as it meant to. */
  close(): void {
    const { teardown } = this.driver;
    openRuntimes.delete(this);
    ignoringFailure(() => teardown.stopQueue());
    ignoringFailure(() => teardown.releaseLibraries?.());
    this.unloadKernels();
    this.pool.close();
    ignoringFailure(() => teardown.releaseDevice?.());
  }

  /** Throws the error again, unless the call that failed is worth another try. */
  private makeRoomAfter(error: unknown): void {
    if (!(error instanceof OutOfMemoryError)) throw error;
    reclaimer.makeRoom(this.pool);
    if (error instanceof UnrepeatableError) throw error;
  }

  private nameOf(code: unknown): string {
    const { template, number } = this.loaded.get(code) ?? {};
    return `${template === "threads" ? this.userKernelName : template} #${number}`;
  }

  private unloadKernels(): void {
    this.kernels = new Trie();
    for (const code of this.loaded.keys()) this.driver.unload(code);
    this.loaded.clear();
  }
}
