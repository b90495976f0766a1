import type { Value } from "../graph/value.ts";

/**
 * Says that an array is some rows of a longer one, whose other rows are with other processes, and joins what each works
 * out from its own. The parts come as functions, so that every process hears of a failure in one.
 */
export interface Across {
  /** How many rows there are in all, and the number of the first that is here. */
  readonly rows: number;
  readonly first: number;
  /** Each part is a vector of one length. `merge` gets them with a row for each process, maybe only some columns. */
  combine(operation: string, parts: () => Value[], merge: (stacks: Value[]) => Value): Value;
  /** The sum of every process's part. */
  total(operation: string, part: () => Value): Value;
}
