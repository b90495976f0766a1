import type { Compiler, Kernel, Literal } from "@lanewise/compiler";
import type { Blas, BlasRequest } from "./blas.ts";
import type { Fourier } from "./fourier.ts";
import type { DeviceLoss } from "./loss.ts";
import type { Solver } from "./solver.ts";
import type { Peer, TransportLibrary } from "./transport.ts";

/** What shared code may assume of a device. */
export interface Capabilities {
  readonly float64: boolean;
  /** The most memory that arrays may take. */
  readonly memoryBytes: number;
  /** The most to keep for reuse, where the rest of the program needs the same memory. */
  readonly mostSpareBytes?: number;
  /** How much to allocate between looks for dead arrays. Less keeps reused memory in the cache. */
  readonly garbageBytes: number;
  /** The most buffers, and the most arguments of any kind, that a kernel can take. */
  readonly maxBuffers: number;
  readonly maxArguments: number;
}

/**
 * All that a backend does for one device. Copies, kernels and vendor routines share one in-order queue, so memory may
 * be given a new use while earlier work on it is still queued. Failures are thrown as `DeviceError`, or as
 * `OutOfMemoryError` where freeing memory might help. A call that throws has leaked nothing, has changed no memory but
 * its own output, and can be made again, unless it has declared the device lost.
 */
export interface Driver<Memory = unknown, Code = unknown> {
  readonly capabilities: Capabilities;
  /** Left out by a driver that makes its code in a way of its own, which is then not kept on disk. */
  readonly compiler?: Compiler;
  /**
   * Left out by a device that cannot be lost. A driver declares the loss when the device is gone, or queued work has
   * failed, and a `downloadAsync` that is under way then rejects. From then on it is only asked to free, to unload and
   * to tear down, whatever its queue holds, and what those throw is ignored.
   */
  readonly loss?: DeviceLoss;

  /** Uninitialised memory, aligned for the widest vector, or nothing if there is no room. */
  allocate(bytes: number): Memory | undefined;
  /** Called only while the queue is empty. */
  free(memory: Memory): void;

  /** Has taken the data by the time it returns. */
  upload(memory: Memory, data: Uint8Array): void;
  /** Waits for the queued work on the memory, and fills `data`. */
  download(memory: Memory, byteOffset: number, data: Uint8Array): void;
  /** As `download` from offset 0, without blocking. The caller keeps the memory as it is, unless it is the host's. */
  downloadAsync(memory: Memory, data: Uint8Array): Promise<void>;
  /** Where memory is the host's: waits for the queued work, and gives its address, which serves until more is queued. */
  addressOf?(memory: Memory): number;

  /** Loads a lowered kernel. A driver with a `compiler` gets the bytes from `cachedCode`. */
  load(kernel: Kernel): Code;
  /** Called only while the queue is empty. */
  unload(code: Code): void;
  /** Queues a kernel, with one argument for each parameter. `work` is a rough count of its arithmetic operations. */
  launch(code: Code, args: readonly (Memory | Literal)[], groups: number, work: number): void;

  /** The vendor's library, if it is installed, has the routine, and would beat the generated kernels with it. */
  blasFor(request: BlasRequest): Blas<Memory> | undefined;
  /** The vendor's FFT, if it is installed. */
  fourier?(): Fourier<Memory> | undefined;
  /** The vendor's factorizations, if they are installed. Asked at each use, so that the first can load them. */
  solver?(): Solver<Memory> | undefined;

  /** If this throws, the device counts as lost. */ /** The vendor's library for jobs of several processes, if it is installed. */
  transportLibrary?(): TransportLibrary<Memory> | undefined;
  readonly peer?: Peer<Memory>;

  synchronize(): void;
  /** Whether the queue is empty and sound. It never waits or throws. */
  isIdle(): boolean;

  /** The steps of teardown. `Runtime.close` calls them in this order, and unloads and frees before the last. */
  readonly teardown: {
    /** Finishes or abandons the queued work. */
    stopQueue(): void;
    releaseLibraries?(): void;
    releaseDevice?(): void;
  };
}
