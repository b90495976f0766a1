import { installed, PLATFORM, PLATFORM_PACKAGE } from "./installed.ts";

/** How a job runs: spread over the threads; on this one if the queue is idle; or by itself, with a library's threads. */
export const MANNER = { shared: 0, small: 1, alone: 2 } as const;

/** The native addon. Addresses are numbers, since user space lies below 2^53. Nothing here checks its arguments. */
export interface Addon {
  /** Makes a weak handle. */
  watch(object: object): number;
  /** Ends a handle, and returns its object unless that has been collected. */
  forget(handle: number): object | undefined;
  /** Ends and returns the handles whose objects have been collected. */
  sweep(): Uint32Array;

  /** Cache-line aligned memory, on huge pages when it is large. 0 if there is no room. */
  allocate(bytes: number): number;
  release(address: number): void;
  /** Makes the first write to fresh memory several times faster. */
  preferHugePages(address: number, bytes: number): void;
  /** What `allocate` and `stage` hold, on all of Node's threads. */
  bytesInProcess(): number;
  /** Has the C library give freed memory back to the system. */
  trimHeap(): void;
  /** Copies on this thread, whatever is queued. `held` stays alive meanwhile. */
  copyNow(to: number, from: number, bytes: number, held: object): void;
  /** Where a typed array's elements are, for as long as the array is reachable. */
  addressOf(array: ArrayBufferView): number;
  /** The path of the shared library that holds an address. */
  libraryAt(address: number): string | undefined;
  /** A handle, or the loader's message. The library stays until the process ends. */
  openLibrary(name: string): bigint | string;
  /** 0 if there is none. */
  symbol(library: bigint, name: string): number;
  /** See `prototypes.ts`. */
  bind(routine: number, letters: string): (...args: unknown[]) => bigint | null;
  view(address: number, length: number): ArrayBuffer;
  textAt(address: number): string;
  /** The address of `void handler(void *report, void *record)`, which `library-functions.h` describes. */
  readonly noteFailure: number;
  /** Calls `void routine()` unless some thread has, and returns once that call is over. */
  callOnce(routine: number): void;
  /** A call to make when this thread ends. See `Will`. */
  addLastCall(rank: number, routine: number, args: BigUint64Array): void;
  /** Adds such a call, whose next argument is the handle that a library then writes to the returned address. */
  expectHandle(rank: number, routine: number, args: BigUint64Array): number;
  /** Returns that handle, and keeps its call or drops it. */
  settleHandle(keepsCall: boolean): bigint;
  removeLastCall(rank: number): void;
  /** Makes `first`, and unless that gives null, adds `last` with the result as its first word. Each begins with its routine. */
  beginCalls(rank: number, first: BigUint64Array, last: BigUint64Array): bigint;
  /** Makes a last call now, and removes it. */
  makeLastCall(rank: number): void;

  /** Starts the queue, and returns the 8-byte slots that `submit` reads. */
  start(threads: number, onMarker: () => void): ArrayBuffer;
  /**
   * Queues calls of `void function(const void *arguments, int64_t task)`. The slots hold the function, the number of
   * tasks, the number of arguments, the job's `MANNER`, and then the arguments.
   */
  submit(): void;
  /** Queues runs of calls into a library, one run to a task, as `foreign-calls.h` lays them out. */
  submitCalls(words: Float64Array, runs: number, manner: number): void;
  /** Makes one such run at once, whatever is queued. */
  callNow(words: Float64Array): void;
  copy(to: number, from: number, bytes: number): void;
  /** Queues a copy of the bytes as they are now, unless more than `mostBytes` would then be waiting so. */
  stage(to: number, from: number, bytes: number, mostBytes: number): boolean;
  /** Has `onMarker` called once the work queued so far is done. */
  mark(): void;
  /** Has the work queued so far go on without this thread, even if the pool has no other. */
  delegate(): void;
  /** Waits for the queue, and works on it meanwhile. `held` stays alive until then. */
  drain(held?: object): void;
  /** As `drain`, for some milliseconds at most. Says whether the queue is empty. */
  drainBriefly(): boolean;
  isIdle(): boolean;
  /** Whether no other thread of Node's has a queue. */
  isOnlyQueue(): boolean;
  /** Waits for the queue, and gives it another number of threads. */
  resize(threads: number): void;
  /** Ends the queue for good, dropping the work that has not begun. */
  stop(): void;
}

let loaded: Addon | undefined;

/** Loads the addon on first use, so that importing the library costs nothing. */
export function addon(): Addon {
  loaded ??= load();
  return loaded;
}

/** One that was compiled on this machine comes first. */
function load(): Addon {
  const faults: Error[] = [];
  for (const name of ["#addon", `#prebuilt/${PLATFORM}`]) {
    try {
      // Node loads an addon once, even where a test runner or a bundler has loaded this module twice.
      return installed()(name).create();
    } catch (error) {
      faults.push(error as Error);
    }
  }
  const refusal = faults.find((fault) => (fault as NodeJS.ErrnoException).code === "ERR_DLOPEN_FAILED");
  throw new Error(
    `Lanewise's native addon ${refusal ? `does not load: ${refusal.message}` : "is missing"}. ` +
      `Install the release for ${PLATFORM}, which has it prebuilt and comes with ${PLATFORM_PACKAGE}. ` +
      "Or compile it: `npm rebuild lanewise`, or `pnpm approve-builds`. " +
      "A bundle needs lanewise in a node_modules folder beside it or above it.",
    { cause: refusal ?? faults[0] },
  );
}
