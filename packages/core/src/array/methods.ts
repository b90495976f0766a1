import * as manipulation from "./manipulation.ts";
import type { ArrayType, LibraryMethods } from "./method-types.ts";
import { install } from "./ndarray.ts";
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

/** Makes the library's reductions, scans and shape operations methods too. */
export function installLibraryMethods(): void {
  for (const name of NAMES) {
    const call = FUNCTIONS[name] as (...args: unknown[]) => unknown;
    install(name, function (...args) {
      return call(this, ...args);
    });
  }
}
