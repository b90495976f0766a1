import type { DType } from "@lanewise/core";
import { errors, show } from "@lanewise/core/values";
import { addon, installed } from "@lanewise/native";
import type * as Crc from "crc-32";
import type { Mpi } from "./mpi.ts";
import type { Waiting } from "./waiting.ts";

/** What must be the same on every rank. A length that may differ is left out of the shape. */
export interface Terms {
  readonly dtype?: DType;
  readonly shape?: readonly (number | "any")[];
  readonly route?: string;
  readonly settings?: string;
}

/** What a rank says when the ranks have not agreed. */
interface Statement {
  readonly operation: string;
  /** Those of the whole method that this is a step of, and those of the step. */
  readonly overall?: Terms;
  readonly terms?: Terms;
  readonly failure?: { readonly name: string; readonly message: string };
}

/** The operation of a rank whose program is over. */
export const EXIT = "exit";

const ERROR_CLASSES = new Map<string, new (message: string) => Error>(
  Object.entries({ ...errors, TypeError, RangeError }).filter(([name]) => name.endsWith("Error")) as never,
);

const DIFFERENCES = [
  ["settings", errors.LanewiseError, (value: unknown) => String(value)],
  ["dtype", errors.DTypeError, (value: unknown) => `the dtype ${value}`],
  ["shape", errors.ShapeError, (value: unknown) => `the shape ${show(value).replace('"any"', "…")}`],
  ["route", errors.DeviceError, (value: unknown) => `an array that goes through ${value}`],
] as const;

/** One error for all ranks, but that each names its own operation. */
function errorFrom(operation: string, statements: readonly Statement[]): Error {
  const other = statements.findIndex((each) => each.operation !== operation);
  if (other >= 0) {
    const doing =
      statements[other].operation === EXIT ? "has ended its program" : `is in ${statements[other].operation}`;
    return new errors.LanewiseError(
      `${operation}: rank ${other} ${doing}. Every rank must make the same calls, in the same order.`,
    );
  }
  const failed = statements.findIndex(({ failure }) => failure);
  const { failure } = statements[failed] ?? {};
  if (failure)
    return new (ERROR_CLASSES.get(failure.name) ?? errors.LanewiseError)(
      `${operation}: rank ${failed} failed. ${failure.message}`,
    );
  for (const part of ["overall", "terms"] as const) {
    for (const [key, Kind, describe] of DIFFERENCES) {
      const texts = statements.map((statement) => describe(statement[part]?.[key]));
      const odd = texts.findIndex((text) => text !== texts[0]);
      if (odd >= 0)
        return new Kind(`${operation}: rank 0 has ${texts[0]}, but rank ${odd} has ${texts[odd]}. They must match.`);
    }
  }
  return new errors.LanewiseError(`${operation}: the ranks do not agree.`);
}

/**
 * Opens every collective call. MPI and NCCL hang, or mix up bytes, if the ranks' calls differ or one of them drops out. So
 * each first does all that can fail by itself, and then they compare a checksum.
 */
export class Agreement {
  private readonly mpi: Mpi;
  private readonly waiting: Waiting;
  /** Whether the rank failed, a checksum, and its complement, whose maximum gives the minimum. */
  private readonly vote = new Int32Array(new ArrayBuffer(12));
  private readonly crc = installed()("crc-32") as typeof Crc;
  private method: { readonly operation: string; readonly overall?: Terms } | undefined;
  /** The last error that every rank has had. */
  private lastShared: Error | undefined;

  constructor(mpi: Mpi, waiting: Waiting) {
    this.mpi = mpi;
    this.waiting = waiting;
  }

  /** Gives what `prepare` gave, unless it threw on any rank or the terms differ. Then every rank throws, and may go on. */
  on<Prepared extends { readonly terms: Terms }>(step: string, prepare: () => Prepared): Prepared {
    const { operation = step, overall } = this.method ?? {};
    let prepared: Prepared | undefined;
    let thrown: Error | undefined;
    try {
      prepared = prepare();
    } catch (error) {
      thrown = error instanceof Error ? error : new Error(String(error));
    }
    const own = JSON.stringify({
      operation,
      overall,
      terms: prepared?.terms,
      failure: thrown && { name: thrown.name, message: thrown.message },
    });
    if (this.isUnanimous(operation, own, thrown !== undefined)) return prepared as Prepared;
    const statements = this.mpi.textsOfAll(own).map((text) => JSON.parse(text));
    this.lastShared = thrown ?? errorFrom(operation, statements);
    throw this.lastShared;
  }

  /**
   * Runs a method of several steps. A rank that fails between them says so at the others' next step, and a last one is added
   * for that, so the ranks never fall out of step.
   */
  throughout<Result>(operation: string, overall: () => Terms, work: () => Result): Result {
    let outcome: () => Result;
    this.lastShared = undefined;
    try {
      this.method = { operation, overall: overall() };
      const result = work();
      outcome = () => result;
    } catch (error) {
      outcome = () => {
        throw error;
      };
      if (error === this.lastShared) return this.leaveMethod(outcome);
    }
    return this.leaveMethod(() => this.on(operation, () => ({ result: outcome(), terms: {} })).result);
  }

  private leaveMethod<Result>(last: () => Result): Result {
    try {
      return last();
    } finally {
      this.method = undefined;
    }
  }

  private isUnanimous(operation: string, statement: string, hasFailed: boolean): boolean {
    const { mpi, vote } = this;
    const { MPI_IN_PLACE, MPI_INT32_T, MPI_MAX } = mpi.constants;
    vote[0] = Number(hasFailed);
    vote[1] = this.crc.str(statement);
    vote[2] = ~vote[1];
    const handle = mpi.get(
      "MPI_Iallreduce",
      MPI_IN_PLACE,
      addon().addressOf(vote),
      vote.length,
      MPI_INT32_T,
      MPI_MAX,
      mpi.world,
    );
    this.waiting.collectives++;
    this.waiting.until({ handle: [handle], held: vote }, operation);
    return vote[0] === 0 && vote[1] === ~vote[2];
  }
}
