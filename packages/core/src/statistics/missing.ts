// Reductions that pass over NaN.

import { isFloat } from "@lanewise/compiler";
import { isInexact } from "../dtypes.ts";
import type { Value } from "../graph/value.ts";
import { itemOf } from "../io/to-host.ts";
import { extreme, extremeOfNumbers } from "../kernels/reducers.ts";
import { isnan, logicalAnd, logicalNot } from "../ops/elementwise.ts";
import { asValue } from "../ops/operand.ts";
import {
  maskFor,
  positionOf,
  REDUCTIONS,
  type ReductionFunction,
  reduction,
  reductionOptions,
  spread,
} from "../ops/reductions.ts";
import { where } from "../ops/select.ts";
import { extended } from "../records.ts";

type Reduction = (x: unknown, axisOrOptions?: unknown, options?: unknown) => Value;

/** Counts each NaN as the reduction's identity, which costs less than leaving it out. */
const replacing =
  (name: string, reduce: ReductionFunction, identity: number): Reduction =>
  (given, first, second) => {
    const x = asValue(name, given);
    const options = reductionOptions(name, first, second, ["dtype", "where"]);
    return reduce(isInexact(x.dtype) ? where.of(isnan.of(x), identity, x) : x, options);
  };

const skipping =
  (name: string, reduce: ReductionFunction, own: readonly string[] = []): Reduction =>
  (given, first, second) => {
    const x = asValue(name, given);
    const options = reductionOptions(name, first, second, ["where", ...own]);
    if (!isInexact(x.dtype)) return reduce(x, options);
    const areNumbers = logicalNot.of(isnan.of(x));
    const mask = options.where == null ? areNumbers : logicalAnd.of(areNumbers, maskFor(name, x, options.where));
    return reduce(x, extended(options, { where: mask }));
  };

function extremeOf(name: string, which: "min" | "max"): Reduction {
  const reduce = reduction(name, {
    reducer: ({ x }) => (isFloat(x.dtype) ? extremeOfNumbers : extreme)(which, x.dtype),
  });
  return (x, first, second) => reduce(asValue(name, x), first, second);
}

/** There is no NaN among positions, so this waits for its result, to refuse a run that has no number. */
function positionOfNumber(name: string, which: "min" | "max"): Reduction {
  const reduce = skipping(name, positionOf(name, which));
  return (x, first, second) => {
    const positions = reduce(x, first, second);
    if (positions.size === 0 || itemOf(name, REDUCTIONS.min(positions)) !== -1) return positions;
    throw new RangeError(`${name}: some of the elements to choose among are all NaN. Leave those out first.`);
  };
}

export const nanSum = replacing("nanSum", REDUCTIONS.sum, 0);
export const nanProd = replacing("nanProd", REDUCTIONS.prod, 1);
export const nanMean = skipping("nanMean", REDUCTIONS.mean, ["dtype"]);
export const nanVar = skipping("nanVar", spread("nanVar", false), ["dtype", "correction"]);
export const nanStd = skipping("nanStd", spread("nanStd", true), ["dtype", "correction"]);
export const nanMin = extremeOf("nanMin", "min");
export const nanMax = extremeOf("nanMax", "max");
export const nanArgmin = positionOfNumber("nanArgmin", "min");
export const nanArgmax = positionOfNumber("nanArgmax", "max");
