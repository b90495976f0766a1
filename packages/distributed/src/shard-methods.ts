import { NDArray } from "@lanewise/core/api";
import {
  atMost,
  elementwise,
  onValues,
  REDUCTIONS,
  reducedAxes,
  reductionOptions,
  UPDATES,
} from "@lanewise/core/values";
import { localOperands } from "./local-operands.ts";
import { own, ShardedArray, shardOf } from "./sharded-array.ts";

function install(name: string | symbol, method: (this: ShardedArray, ...args: unknown[]) => unknown): void {
  Object.defineProperty(ShardedArray.prototype, name, { value: method, writable: true, configurable: true });
}

function shardedLike(model: ShardedArray, result: unknown): unknown {
  if (result === model.local) return model;
  if (result instanceof NDArray) return model.withLocal(result);
  if (Array.isArray(result)) return result.map((each) => shardedLike(model, each));
  return Object.fromEntries(Object.entries(result as object).map(([name, each]) => [name, shardedLike(model, each)]));
}

const ELEMENTWISE = [
  ...Object.keys(elementwise),
  ...UPDATES.map((name) => `${name}Assign`),
  "map",
  "where",
  "clip",
  "assign",
];

/** Gives sharded arrays a method for each entry of core's tables. */
export function installShardMethods(): void {
  for (const name of [...ELEMENTWISE, "astype", "copy", "eval"]) {
    const takesOperands = ELEMENTWISE.includes(name);
    install(name, function (...args) {
      const locals = takesOperands ? localOperands(name, own(this), args, shardOf) : args;
      return shardedLike(this, Reflect.apply(Reflect.get(this.local, name), this.local, locals));
    });
  }
  for (const [name, reduce] of Object.entries(REDUCTIONS)) {
    install(name, function (...args) {
      const shard = own(this);
      const [first, second] = atMost(name, 2, args);
      const options = reductionOptions(name, first, second, ["where", "dtype", "correction"]);
      const [where] = localOperands(name, shard, [options.where], shardOf);
      const isAcross = reducedAxes(name, shard.local, options.axis, false).axes.includes(0);
      const across = isAcross ? shard.sharding : undefined;
      const result = onValues(
        (local: unknown) => reduce(shard.local, local, undefined, across),
        [{ ...options, where }],
      ) as NDArray;
      if (!isAcross) return this.withLocal(result);
      return (name === "any" || name === "all") && first === undefined && second === undefined ? result.item() : result;
    });
  }
  install(Symbol.for("nodejs.util.inspect.custom"), ShardedArray.prototype.toString);
}
