import type { NDArray } from "@lanewise/core/api";
import { checkOptions, corrcoef, cov, histogram, isPlainObject, onValues, unwrap, wrap } from "@lanewise/core/values";
import { ownRowsOf, type Shard } from "./local-operands.ts";

type ShardOf = (given: unknown) => Shard | undefined;

/** Options in which those that have an entry for each row have only this rank's. */
function withLocalOptions(operation: string, shard: Shard, options: Record<string, unknown>, shardOf: ShardOf): object {
  const localise = (given: unknown): unknown => {
    const other = shardOf(given);
    if (!other) return wrap(ownRowsOf(operation, shard, unwrap(given)));
    shard.sharding.requireSame(operation, other.sharding);
    return wrap(other.local);
  };
  return Object.fromEntries(
    Object.entries(options).map(([name, each]) => [
      name,
      /weights$/i.test(name) && each != null ? localise(each) : each,
    ]),
  );
}

const BY_COLUMN = {
  cov: { statistic: cov, known: ["rowVar", "correction", "fWeights", "aWeights"] },
  corrcoef: { statistic: corrcoef, known: ["rowVar"] },
};

export function byColumn(
  operation: keyof typeof BY_COLUMN,
  shard: Shard,
  given: unknown,
  shardOf: ShardOf,
): NDArray<never> {
  const { statistic, known } = BY_COLUMN[operation];
  const options = checkOptions(operation, given, known);
  if (options.rowVar)
    throw new TypeError(`${operation}: the rows of a sharded array are its observations, so rowVar must be false.`);
  const settings = { ...withLocalOptions(operation, shard, options, shardOf), rowVar: false };
  return onValues((local: unknown) => statistic(shard.local, undefined, local, shard.sharding), [settings]) as never;
}

export function histogramOf(shard: Shard, given: unknown, shardOf: ShardOf): { hist: NDArray; binEdges: NDArray } {
  const options = isPlainObject(given) ? withLocalOptions("histogram", shard, given, shardOf) : given;
  return onValues((local: unknown) => histogram(shard.local, local, shard.sharding), [options]) as never;
}
