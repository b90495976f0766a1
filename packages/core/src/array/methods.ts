// Gives the array class the methods that come from tables.
import { itemOf } from "../io/to-host.ts";
import * as elementwise from "../ops/elementwise.ts";
import { UPDATES, update } from "../ops/indexing.ts";
import { atMost } from "../ops/options.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import * as manipulation from "./manipulation.ts";
import type { ArrayType, LibraryMethods } from "./method-types.ts";
import { NDArray, unwrap, unwrapOptions, valueIn, wrap } from "./ndarray.ts";
import * as scans from "./scans.ts";
import * as scripts from "./scripts.ts";
import * as sorting from "./sorting.ts";
import * as statistics from "./statistics.ts";

const FUNCTIONS = { ...manipulation, ...scans, ...scripts, ...sorting, ...statistics };

// biome-ignore format: a list of names.
const NAMES = [
  "argsort", "average", "countNonzero", "cumprod", "cumsum", "cumulativeMax", "cumulativeMin", "cumulativeProd",
  "cumulativeSum", "diagonal", "diff", "dot", "flatten", "isClose", "kurtosis", "logSumExp", "median", "moveaxis",
  "nanArgmax", "nanArgmin", "nanMax", "nanMean", "nanMedian", "nanMin", "nanProd", "nanQuantile", "nanStd", "nanSum",
  "nanVar", "nonzero", "percentile", "ptp", "quantile", "ravel", "repeat", "roll", "skewness", "softmax", "sort",
  "swapaxes", "take", "takeAlongAxis", "tile", "topK", "trace", "tril", "triu", "unstack",
] as const satisfies (keyof LibraryMethods<ArrayType>)[];

// biome-ignore format: a table.
const MOST_ARGUMENTS = {
  assign: 1, astype: 2, broadcastTo: 1, clip: 2, copy: 0, expandDims: 1, flip: 1, matmul: 2, matrixTranspose: 0, mul: 2,
  permuteDims: 1, reduce: 3, reshape: 2, scan: 3, squeeze: 1, to: 1, transpose: 1, view: 1, where: 2,
};

function install(name: string | symbol, method: (this: NDArray, ...args: unknown[]) => unknown): void {
  Object.defineProperty(NDArray.prototype, name, { value: method, writable: true, configurable: true });
}

function installElementwise(): void {
  for (const entry of Object.values(elementwise)) {
    install(entry.name, function (...args) {
      return wrap(args.length === 1 ? entry.of(valueIn(this), unwrap(args[0])) : entry.of(valueIn(this), ...args));
    });
    if (!UPDATES.some((name) => name === entry.name)) continue;
    const operation = `${entry.name}Assign`;
    install(operation, function (other) {
      update(operation, entry, valueIn(this), unwrap(other));
      return this;
    });
  }
}

function installReductions(): void {
  for (const [name, reduce] of Object.entries(REDUCTIONS)) {
    const answersYesOrNo = name === "any" || name === "all";
    install(name, function (...args) {
      const [axis, options] = atMost(name, 2, args);
      const result = reduce(valueIn(this), unwrapOptions(axis), unwrapOptions(options));
      return answersYesOrNo && axis === undefined && options === undefined ? itemOf(name, result) : wrap(result);
    });
  }
}

function installLibraryFunctions(): void {
  for (const name of NAMES) {
    const call = FUNCTIONS[name] as (...args: unknown[]) => unknown;
    install(name, function (...args) {
      return call(this, ...args);
    });
  }
}

function refuseSurplusArguments(): void {
  for (const [name, most] of Object.entries(MOST_ARGUMENTS)) {
    const method = Reflect.get(NDArray.prototype, name);
    install(name, function (...args) {
      return method.apply(this, atMost(name, most, args));
    });
  }
}

export function installMethods(): void {
  installElementwise();
  installReductions();
  installLibraryFunctions();
  refuseSurplusArguments();
  install(Symbol.for("nodejs.util.inspect.custom"), NDArray.prototype.toString);
}
