import { ShapeError } from "@lanewise/core";
import { type Across, sameNumbers, show, type Value } from "@lanewise/core/values";
import { allReduce, combine } from "./combining.ts";
import type { Job } from "./job.ts";
import { startsOf } from "./rows.ts";

export function checkRank(operation: string, { size }: Job, given: unknown): number {
  if (typeof given === "number" && Number.isInteger(given) && given >= 0 && given < size) return given;
  throw new RangeError(`${operation}: ${show(given)} is not a rank. This world's are 0 to ${size - 1}.`);
}

/** How an array's rows are spread over the ranks. Every rank knows all of it, so all find the same faults without a word. */
export class Sharding implements Across {
  readonly job: Job;
  readonly counts: readonly number[];
  readonly rows: number;
  readonly first: number;
  readonly count: number;

  constructor(job: Job, counts: readonly number[]) {
    const starts = startsOf(counts);
    this.job = job;
    this.counts = Object.freeze(counts);
    this.rows = starts[job.size];
    this.first = starts[job.rank];
    this.count = counts[job.rank];
  }

  combine(operation: string, parts: () => Value[], merge: (stacks: Value[]) => Value): Value {
    return combine(this.job, operation, parts, merge);
  }

  total(operation: string, part: () => Value): Value {
    return allReduce(this.job, operation, () => [part(), "sum"]);
  }

  requireSame(operation: string, other: Sharding): void {
    if (sameNumbers(this.counts, other.counts)) return;
    throw new ShapeError(
      `${operation}: one array has shards of ${show(this.counts)} rows, and the other of ${show(other.counts)}. ` +
        "Give them the same, as with reshard().",
    );
  }
}
