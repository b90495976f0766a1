import { writeSync } from "node:fs";
import { addon, type Bindings, installed, type SharedLibrary } from "@lanewise/native";
import type * as Koffi from "koffi";
import { type Abi, abiOf, type Constant, prototypesFor } from "./mpi-abi.ts";

/** A communicator, a datatype or the like. */
export type Handle = number;

/** A transfer under way. MPI changes its handle, and uses the memory that `held` keeps until it is done. */
export interface Request {
  readonly handle: [Handle];
  readonly held: unknown;
}

/** Long enough for a launcher to pass on a rank's last words before it is told to end the job. */
const LAST_WORDS_MS = 200;

const NEVER_SET = new Int32Array(new SharedArrayBuffer(4));
export const sleep = (ms: number): unknown => Atomics.wait(NEVER_SET, 0, 0, ms);

/** Elements that the collector never moves, as it may those of a short typed array. */
export const fixedNumbers = (length: number): Float64Array => new Float64Array(new ArrayBuffer(8 * length));

/** koffi is loaded only by a job, and is safe there, since only the main thread can join one. */
function bind<Prototypes extends Record<string, string>>(path: string, prototypes: Prototypes): Bindings<Prototypes> {
  const file = (installed()("koffi") as typeof Koffi).load(path);
  const functions = Object.entries(prototypes).map(([name, prototype]) => [
    name,
    file.func(prototype.replace("(", ` ${name}(`)),
  ]);
  return Object.fromEntries(functions);
}

/** The system's MPI, started. No status is checked, since by default MPI reports its own failure and ends the job. */
export class Mpi {
  readonly raw: Bindings<ReturnType<typeof prototypesFor>>;
  readonly constants: Readonly<Record<Constant, Handle>>;
  readonly world: Handle;
  readonly rank: number;
  readonly size: number;

  constructor(library: SharedLibrary) {
    const { handle, constants } = abiOf(library) as Abi;
    const resolve = (value: number | string) => (typeof value === "number" ? value : library.addressOf(value));
    this.raw = bind(library.pathOf("MPI_Init"), prototypesFor(handle));
    this.constants = Object.fromEntries(
      Object.entries(constants).map(([name, value]) => [name, resolve(value)]),
    ) as never;
    this.world = this.constants.MPI_COMM_WORLD;
    this.raw.MPI_Init_thread(null, null, this.constants.MPI_THREAD_FUNNELED, [0]);
    this.rank = this.get("MPI_Comm_rank", this.world);
    this.size = this.get("MPI_Comm_size", this.world);
  }

  /** Calls a function whose last parameter is its result. */
  get(name: keyof Mpi["raw"], ...args: unknown[]): number {
    const result = [0];
    this.raw[name](...args, result);
    return Number(result[0]);
  }

  /** Every rank's numbers, of which all give as many. */
  numbersOfAll(own: readonly number[], among = this.world): number[][] {
    return this.bytesOfAll(new Uint8Array(Float64Array.from(own).buffer), among).map((bytes) => [
      ...new Float64Array(bytes.buffer, bytes.byteOffset, own.length),
    ]);
  }

  totalOf(own: number): number {
    return this.numbersOfAll([own]).reduce((sum, [each]) => sum + each, 0);
  }

  textsOfAll(own: string, among = this.world): string[] {
    const lengths = this.numbersOfAll([Buffer.byteLength(own)], among).flat();
    const padded = Buffer.alloc(lengths.reduce((a, b) => Math.max(a, b), 1));
    padded.write(own);
    return this.bytesOfAll(padded, among).map((bytes, rank) => bytes.toString("utf8", 0, lengths[rank]));
  }

  /** Gives every rank the root's bytes, of which all have as many. */
  share(data: ArrayBufferView, root: number): void {
    this.raw.MPI_Bcast(addon().addressOf(data), data.byteLength, this.constants.MPI_BYTE, root, this.world);
  }

  start(
    name: "MPI_Isend" | "MPI_Irecv",
    address: number,
    bytes: number,
    peer: number,
    tag: number,
    held?: unknown,
  ): Request {
    return { handle: [this.get(name, address, bytes, this.constants.MPI_BYTE, peer, tag, this.world)], held };
  }

  /** As `start`, for numbers from `fixedNumbers`. */
  startWith(name: "MPI_Isend" | "MPI_Irecv", numbers: Float64Array, peer: number, tag: number): Request {
    return this.start(name, addon().addressOf(numbers), numbers.byteLength, peer, tag, numbers);
  }

  isDone({ handle }: Request): boolean {
    const flag = [0];
    this.raw.MPI_Test(handle, flag, this.constants.MPI_STATUS_IGNORE);
    return flag[0] !== 0;
  }

  wait({ handle }: Request): void {
    this.raw.MPI_Wait(handle, this.constants.MPI_STATUS_IGNORE);
  }

  /** Ends every rank. */
  abort(reason: string, code = 1): never {
    try {
      writeSync(2, `Lanewise: rank ${this.rank} of ${this.size} is ending the job. ${reason}\n`);
      sleep(LAST_WORDS_MS);
    } finally {
      this.raw.MPI_Abort(this.world, code);
    }
    return process.abort();
  }

  private bytesOfAll(own: Uint8Array, among: Handle): Buffer[] {
    const { MPI_BYTE } = this.constants;
    const count = this.get("MPI_Comm_size", among);
    const all = Buffer.alloc(count * own.length);
    this.raw.MPI_Allgather(own, own.length, MPI_BYTE, all, own.length, MPI_BYTE, among);
    return Array.from({ length: count }, (_, rank) => all.subarray(rank * own.length, (rank + 1) * own.length));
  }
}
