import { NDArray } from "@lanewise/core/api";
import {
  atMost,
  bracketGuard,
  elementwise,
  onValues,
  REDUCTIONS,
  reducedAxes,
  reductionOptions,
  UPDATES,
} from "@lanewise/core/values";
import { localOperands } from "./local-operands.ts";
import { own, ShardedArray, shardOf } from "./sharded-array.ts";
import { together } from "./together.ts";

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

/** The other methods that every rank takes part in, and how many arguments each takes. */
const COLLECTIVE = { cov: 1, corrcoef: 1, histogram: 1, halos: 2, withHalos: 2, reshard: 1, gather: 1 };

function refuseWhole(what: string): never {
  throw new TypeError(`A sharded array cannot become ${what}. Use its methods, or gather() it first.`);
}

const optionsOf = (name: string, args: readonly unknown[]) =>
  reductionOptions(name, args[0], args[1], ["where", "dtype", "correction"]);

/** Whether a reduction is of later axes only. One whose arguments are at fault counts as of the first. */
function keepsRows(x: ShardedArray, args: readonly unknown[]): boolean {
  try {
    return !reducedAxes("", own(x).local, optionsOf("", args).axis, false).axes.includes(0);
  } catch {
    return false;
  }
}

function reduce(name: keyof typeof REDUCTIONS, x: ShardedArray, args: readonly unknown[]): unknown {
  const shard = own(x);
  const options = optionsOf(name, atMost(name, 2, args));
  const [where] = localOperands(name, shard, [options.where], shardOf);
  const across = keepsRows(x, args) ? undefined : shard.sharding;
  const reduceLocal = (local: unknown) => REDUCTIONS[name](shard.local, local, undefined, across);
  const result = onValues(reduceLocal, [{ ...options, where }]) as NDArray;
  if (!across) return x.withLocal(result);
  return (name === "any" || name === "all") && args.every((each) => each === undefined) ? result.item() : result;
}

/** Gives sharded arrays a method for each entry of core's tables. */
export function installShardMethods(): void {
  for (const name of [...ELEMENTWISE, "astype", "copy", "eval"]) {
    const takesOperands = ELEMENTWISE.includes(name);
    install(name, function (...args) {
      const locals = takesOperands ? localOperands(name, own(this), args, shardOf) : args;
      return shardedLike(this, Reflect.apply(Reflect.get(this.local, name), this.local, locals));
    });
  }
  for (const name of Object.keys(REDUCTIONS) as (keyof typeof REDUCTIONS)[]) {
    install(name, function (...args) {
      const work = (): unknown => reduce(name, this, args);
      return keepsRows(this, args) ? work() : together(name, own(this), args, work);
    });
  }
  for (const [name, most] of Object.entries(COLLECTIVE)) {
    const method = Reflect.get(ShardedArray.prototype, name);
    install(name, function (...args) {
      return together(name, own(this), args, () => method.apply(this, atMost(name, most, args)));
    });
  }
  install(Symbol.for("nodejs.util.inspect.custom"), ShardedArray.prototype.toString);
  install(Symbol.toPrimitive, function (hint) {
    return hint === "string" ? this.toString() : refuseWhole("a number");
  });
  install("toJSON", () => refuseWhole("JSON"));
  Object.setPrototypeOf(ShardedArray.prototype, bracketGuard);
}
