import { isComplex, realOf } from "@lanewise/compiler";
import {
  bytesOf,
  type CallOf,
  DeviceError,
  type HostSolver,
  type Routine,
  type Solver,
  type SolverCall,
} from "@lanewise/core";
import { addon, findLibrary, type LibraryReport, type SharedLibrary } from "@lanewise/native";
import { findCblas } from "./cblas.ts";
import type { ForeignArgument, ForeignRun } from "./foreign-calls.ts";
import { type Argument, INVOCATIONS, type Invocation, WORK_ARRAYS, type WorkArray } from "./lapack-routines.ts";
import { withBriefSpin } from "./lapack-threads.ts";
import { hostQueue } from "./queue.ts";

const CANDIDATES =
  process.platform === "darwin" ? ["/System/Library/Frameworks/Accelerate.framework/Accelerate"] : ["liblapack.so.3"];

const ADVICE =
  "Install it with `sudo apt install libopenblas0` (Debian, Ubuntu) or `sudo dnf install openblas-serial` (Fedora), " +
  "or set LANEWISE_BLAS to the path of a library that has it. macOS has it in Accelerate.";

const LETTERS = { float32: "s", float64: "d", complex64: "c", complex128: "z" };

/** What a call costs before any arithmetic, in multiplications. */
const CALL_WORK = 2 ** 11;
/** From this much work on one matrix, the library's own threads gain more than waking them costs. */
const THREADED_WORK = 2 ** 22;
/** The addon lets no more calls run at once. */
const MOST_RUNS = 48;
const ALIGNMENT = 64;

type Lengths = Record<WorkArray, number>;

/** LAPACK's routines as jobs on our queue. The entries of a batch spread over our threads. */
class Lapack<Memory> {
  private readonly library: SharedLibrary;
  private readonly addressOf: (memory: Memory) => number;
  private readonly queue = hostQueue();
  private readonly routines = new Map<string, number | undefined>();
  private readonly setThreads: number | undefined;

  constructor(library: SharedLibrary, addressOf: (memory: Memory) => number) {
    this.library = library;
    this.addressOf = addressOf;
    this.setThreads = library.addressOf("openblas_set_num_threads");
  }

  run(call: SolverCall<Memory>, invocation: Invocation<Memory>): void {
    const { dtype, batches } = call;
    const { queue, setThreads } = this;
    const routine = this.routineNamed(`${LETTERS[dtype]}${invocation.name}_`);
    const lengths = this.workLengths(routine, dtype, invocation);
    const { work, sharedWork = work } = invocation;
    const weight = isComplex(dtype) ? 4 : 1;
    const each = CALL_WORK + work * weight;
    // The library's thread count is the whole process's, so raising it would hold up every other queue's calls.
    const isThreaded =
      setThreads !== undefined &&
      addon().isOnlyQueue() &&
      2 * batches <= queue.threads &&
      sharedWork * weight >= THREADED_WORK;
    const count = isThreaded ? 1 : Math.min(batches, queue.threads, MOST_RUNS, Math.ceil((batches * each) / 2 ** 18));

    const padded = (bytes: number): number => ALIGNMENT * Math.ceil(bytes / ALIGNMENT);
    const rwork = ALIGNMENT + padded(lengths.work * bytesOf(dtype));
    const iwork = rwork + padded(lengths.rwork * bytesOf(realOf(dtype)));
    const share = iwork + padded(lengths.iwork * 4);
    const scratch = this.addressOf(call.workspace(count * share));

    const runs = Array.from({ length: count }, (_, at): ForeignRun => {
      const [first, end] = [at, at + 1].map((edge) => Math.floor((edge * batches) / count));
      const offsets = { status: 0, work: ALIGNMENT, rwork, iwork };
      const args = this.resolve(invocation.args, first, scratch + at * share, offsets, lengths);
      return { routine, args, repeats: end - first };
    });
    const withThreads = (threads: number): ForeignRun => ({
      routine: setThreads as number,
      args: [{ address: threads }],
    });
    if (isThreaded) queue.callAlone([withThreads(queue.threads), runs[0], withThreads(1)]);
    else queue.call(runs, batches * each);
  }

  private resolve(
    args: readonly Argument<Memory>[],
    entry: number,
    scratch: number,
    offsets: Lengths & { status: number },
    lengths: Lengths,
  ): ForeignArgument[] {
    return args.map((argument) => {
      if (typeof argument !== "object") return argument;
      if ("array" in argument) return { address: scratch + offsets[argument.array] };
      if ("lengthOf" in argument) return lengths[argument.lengthOf];
      if (!("memory" in argument)) return argument;
      const { memory, bytes, skip = 0 } = argument;
      return { address: this.addressOf(memory) + skip + entry * bytes, step: bytes };
    });
  }

  /** Asks the routine, which answers in the first element of each array when their lengths are −1. */
  private workLengths(
    routine: number,
    dtype: SolverCall<Memory>["dtype"],
    { name, args, least }: Invocation<Memory>,
  ): Lengths {
    const lengths = { work: 0, rwork: 0, iwork: 0, ...least };
    if (!least) return lengths;
    const requireCountable = (): void => {
      if (WORK_ARRAYS.every((array) => lengths[array] >= 0 && lengths[array] < 2 ** 31)) return;
      throw new DeviceError(`the matrix is too large for ${name}, since LAPACK counts its workspace in 32 bits.`);
    };
    // Past 32 bits the answer itself would have overflowed.
    requireCountable();
    const answers = new Int32Array(16);
    const offsets = { status: 0, work: 16, rwork: 32, iwork: 48 };
    const query = this.resolve(args, 0, addon().addressOf(answers), offsets, { work: -1, rwork: -1, iwork: -1 });
    this.queue.callNow({ routine, args: query });
    const Floats = realOf(dtype) === "float32" ? Float32Array : Float64Array;
    for (const array of WORK_ARRAYS) {
      const [answer] = new (array === "iwork" ? Int32Array : Floats)(answers.buffer, offsets[array], 1);
      // A float32 may have rounded the length down.
      lengths[array] = answer < 0 ? answer : Math.max(lengths[array], Math.ceil(answer * (1 + 2 ** -22)));
    }
    requireCountable();
    return lengths;
  }

  private routineNamed(symbol: string): number {
    const address = this.routines.get(symbol) ?? this.library.addressOf(symbol);
    if (address === undefined) throw new DeviceError(`${this.library.pathOf("dgesdd_")} has no ${symbol}. ${ADVICE}`);
    this.routines.set(symbol, address);
    return address;
  }
}

const hasLapack = (library: SharedLibrary): boolean => library.has("dgesdd_");

let found: SharedLibrary | null | undefined;

/** The LAPACK in the BLAS library, or else the system's. */
export function findLapack(): SharedLibrary | null {
  if (found !== undefined) return found;
  const blas = findCblas();
  if (process.env.LANEWISE_BLAS === "none") found = null;
  else found = blas && hasLapack(blas) ? blas : (withBriefSpin(() => findLibrary(CANDIDATES, hasLapack)) ?? null);
  if (found?.has("openblas_set_num_threads"))
    found.bind({ openblas_set_num_threads: "void (int)" }).openblas_set_num_threads(1);
  return found;
}

export function reportLapack(): LibraryReport | null {
  const library = findLapack();
  if (!library) return null;
  const parts = [[0], [0], [0]];
  if (library.has("ilaver_")) library.declare("ilaver_", "void (_Out_ int *, _Out_ int *, _Out_ int *)")(...parts);
  return { path: library.pathOf("dgesdd_"), version: parts[0][0] ? parts.join(".") : "unknown" };
}

function solverOf<Memory>(run: Lapack<Memory>["run"]): Required<Solver<Memory>> {
  const routines = Object.entries(INVOCATIONS).map(([name, invocationOf]) => [
    name,
    (call: CallOf<Routine, Memory>) => run(call, invocationOf(call as never)),
  ]);
  return Object.fromEntries(routines);
}

let queued: Solver<number> | undefined;

/** LAPACK on the native driver's memory, if there is one. */
export function queuedSolver(): Solver<number> | undefined {
  const library = findLapack();
  if (library && !queued) {
    const lapack = new Lapack<number>(library, (address) => address);
    queued = solverOf((call, invocation) => lapack.run(call, invocation));
  }
  return queued;
}

let immediate: HostSolver | undefined;

/** LAPACK for the devices that have no routine of their own. It needs no LLVM. */
export function hostSolver(): HostSolver {
  if (immediate) return immediate;
  const library = findLapack();
  if (!library) {
    const reason = process.env.LANEWISE_BLAS === "none" ? "LANEWISE_BLAS=none turns it off" : "none was found";
    throw new DeviceError(`it needs LAPACK, and ${reason}. ${ADVICE}`);
  }
  const lapack = new Lapack<Uint8Array>(library, (bytes) => addon().addressOf(bytes));
  immediate = solverOf((call, invocation) => {
    lapack.run(call, invocation);
    addon().drain(call);
  });
  return immediate;
}
