import { bytesOf, type SolverCall } from "@lanewise/core";
import type { SharedLibrary } from "@lanewise/native";
import { CUSOLVER_LIBRARY, type CusolverFunction } from "./cusolver-library.ts";
import type { Handle } from "./driver-api.ts";
import { LibraryApi } from "./libraries.ts";
import type { Queue } from "./queue.ts";

/** The routines that have a companion to say how much workspace they need. */
type WithWorkspace<Name = CusolverFunction> = Name extends `${infer Routine}_bufferSize` ? Routine : never;

/** A handle of dense cuSOLVER on one stream. */
export class Cusolver {
  private readonly api: LibraryApi<CusolverFunction>;
  private readonly handle: Handle;

  constructor(file: SharedLibrary, queue: Queue) {
    this.api = new LibraryApi(CUSOLVER_LIBRARY, file, queue.context);
    this.handle = this.api.create("cusolverDnCreate", "cusolverDnDestroy");
    try {
      this.run("cusolverDnSetStream", [queue.context.stream]);
    } catch (error) {
      this.release();
      throw error;
    }
  }

  /** Queues a routine. `args` are those after the handle. */
  run(name: CusolverFunction, args: readonly unknown[]): void {
    this.api.call(name, this.handle, ...args);
  }

  /** A workspace from the pool, and its length. The query's own arguments go `before` and `after` its result. */
  workspace(
    call: SolverCall<number>,
    routine: WithWorkspace,
    before: readonly unknown[],
    after: readonly unknown[] = [],
  ): [address: number, length: number] {
    const length = [0];
    this.run(`${routine}_bufferSize`, [...before, length, ...after]);
    return [call.workspace(Math.max(1, length[0]) * bytesOf(call.dtype)), length[0]];
  }

  /** Lends the default settings of a Jacobi method: sorted values, to the precision of the type, within 100 sweeps. */
  withJacobi(method: "Syevj" | "Gesvdj", use: (settings: Handle) => void): void {
    const end = `cusolverDnDestroy${method}Info` as const;
    const settings = this.api.create(`cusolverDnCreate${method}Info`, end);
    try {
      use(settings);
    } finally {
      this.api.release(end, settings);
    }
  }

  release(): void {
    this.api.release("cusolverDnDestroy", this.handle);
  }
}
