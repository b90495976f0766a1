import { readFileSync } from "node:fs";
import { inspect } from "node:util";
import { DeviceError, LanewiseError } from "@lanewise/core";
import { type Device, setLocalRank, type Value } from "@lanewise/core/values";
import { shareCores } from "@lanewise/cpu";
import { Agreement, EXIT } from "./agreement.ts";
import type { Job } from "./job.ts";
import { type Launcher, requireMpi } from "./launcher.ts";
import { Messages } from "./messages.ts";
import { Mpi } from "./mpi.ts";
import { type Route, Routes } from "./routes.ts";
import { Waiting } from "./waiting.ts";

/** The cores that the launcher has bound this process to. Only Linux binds. */
const ownCores = (): string =>
  process.platform === "linux" ? (/^Cpus_allowed:.*/m.exec(readFileSync("/proc/self/status", "utf8"))?.[0] ?? "") : "";

/** Takes this rank's GPU and its share of the cores. */
function settleIn(mpi: Mpi): { localRank: number; isCrowded: boolean } {
  const { MPI_COMM_TYPE_SHARED, MPI_INFO_NULL } = mpi.constants;
  const machine = mpi.get("MPI_Comm_split_type", mpi.world, MPI_COMM_TYPE_SHARED, mpi.rank, MPI_INFO_NULL);
  const localRank = mpi.get("MPI_Comm_rank", machine);
  const cores = mpi.textsOfAll(ownCores(), machine);
  setLocalRank(localRank);
  const share = shareCores({
    onMachine: cores.length,
    onOurCores: cores.filter((each) => each === cores[localRank]).length,
  });
  return { localRank, isCrowded: share < 1 };
}

/** A job that a launcher started. It ends MPI when the process exits, and the whole job if this rank has failed. */
export class MpiJob implements Job {
  readonly rank: number;
  readonly size: number;
  readonly localRank: number;
  private readonly mpi: Mpi;
  private readonly waiting: Waiting;
  private readonly agreement: Agreement;
  private readonly routes: Routes;
  private readonly messages: Messages;
  private uncaught: { readonly error: unknown } | undefined;
  private hasEnded = false;

  constructor(launcher: Launcher) {
    const library = requireMpi(launcher);
    const mpi = new Mpi(library);
    if (mpi.size !== (launcher.size ?? mpi.size)) {
      throw new DeviceError(
        `distributed.init: the launcher started ${launcher.size} processes, but ${library.pathOf("MPI_Init")} sees ${mpi.size}. ` +
          "Use that MPI's own mpiexec or `srun --mpi=…`, or set LANEWISE_MPI to the launcher's library.",
      );
    }
    this.mpi = mpi;
    this.rank = mpi.rank;
    this.size = mpi.size;
    const { localRank, isCrowded } = settleIn(mpi);
    this.localRank = localRank;
    this.waiting = new Waiting(mpi, isCrowded);
    this.agreement = new Agreement(mpi, this.waiting);
    this.routes = new Routes(mpi);
    this.messages = new Messages(mpi, this.waiting, this.routes);
    process.on("uncaughtExceptionMonitor", (error) => {
      this.uncaught = { error };
    });
    process.on("exit", (code) => this.end(code));
  }

  readonly agree: Job["agree"] = (operation, prepare) => {
    this.requireRunning(operation);
    return this.agreement.on(operation, prepare);
  };

  readonly throughout: Job["throughout"] = (operation, overall, work) => {
    this.requireRunning(operation);
    return this.agreement.throughout(operation, overall, work);
  };

  numbersOfAll(own: readonly number[]): number[][] {
    return this.mpi.numbersOfAll(own);
  }

  share(numbers: Float64Array, root: number): void {
    this.mpi.share(numbers, root);
  }

  routeOf(device: Device): Route {
    return this.routes.of(device);
  }

  send(x: Value, peer: number): void {
    this.requireRunning("send");
    this.messages.send(x, peer);
  }

  receive(peer: number): Value {
    this.requireRunning("receive");
    return this.messages.receive(peer);
  }

  private requireRunning(operation: string): void {
    if (this.hasEnded) throw new LanewiseError(`${operation}: the job has ended, since the process is exiting.`);
  }

  private end(code: number): void {
    const { mpi, uncaught } = this;
    this.hasEnded = true;
    // Node prints an uncaught error only after this listener, by when the job is gone.
    if (code !== 0)
      mpi.abort(uncaught ? `It did not catch ${inspect(uncaught.error)}` : `It exited with ${code}.`, code);
    while (!this.areAllEnding());
    const unreceived = mpi.totalOf(this.messages.surplus);
    if (unreceived > 0)
      mpi.abort(`The program has ended, and no rank received ${unreceived} of the arrays that were sent.`);
    this.waiting.finish();
    mpi.raw.MPI_Finalize();
  }

  /** A rank that is still making calls gets an error from each, which it may catch. */
  private areAllEnding(): boolean {
    try {
      this.agreement.on(EXIT, () => ({ terms: {} }));
      return true;
    } catch (error) {
      if (error instanceof LanewiseError) return false;
      throw error;
    }
  }
}
