import { isPlainObject } from "@lanewise/core/values";
import { type Shard, wholeShapeOf } from "./local-operands.ts";

/** Arguments as text that is the same on every rank if they are. Arrays differ by design, so they only hold a place. */
function describe(given: unknown, depth = 3): string {
  if (typeof given !== "object" || given === null) return String(given);
  if (depth > 0 && Array.isArray(given)) return `[${given.map((each) => describe(each, depth - 1)).join(", ")}]`;
  if (depth === 0 || !isPlainObject(given)) return "an array";
  const entries = Object.keys(given)
    .toSorted()
    .map((name) => `${name}: ${describe(given[name], depth - 1)}`);
  return `{ ${entries.join(", ")} }`;
}

/** Runs a method that all ranks take part in. They must have one shape and one set of arguments, and all hear of a failure. */
export function together<Result>(
  operation: string,
  shard: Shard,
  args: readonly unknown[],
  work: () => Result,
): Result {
  const terms = () => ({
    shape: wholeShapeOf(shard),
    settings: `the arguments (${args.map((each) => describe(each)).join(", ")})`,
  });
  return shard.sharding.job.throughout(operation, terms, work);
}
