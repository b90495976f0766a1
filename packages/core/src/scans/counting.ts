import { isComplex, isSigned } from "@lanewise/compiler";
import { isInexact } from "../dtypes.ts";
import { DTypeError, ShapeError, show } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { itemOf } from "../io/to-host.ts";
import { runningSum } from "../kernels/scanners.ts";
import { checkAxis, checkLimits, sameNumbers } from "../layout/shape.ts";
import { addAt } from "../ops/add-at.ts";
import { checkWhole, optionsOrFirst, requireRank } from "../ops/arguments.ts";
import { along, at, ravel } from "../ops/axis-views.ts";
import { cast, copy } from "../ops/cast.ts";
import { filled } from "../ops/creation.ts";
import { Positions } from "../ops/index-plan.ts";
import { deviceOf, isLiteral, operandOf, valueFor } from "../ops/operand.ts";
import { checkOptions } from "../ops/options.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import { takeAt, wholeNumbers } from "../ops/take.ts";
import { withShape } from "../ops/views.ts";
import { counterFor, scanOf, tablesOf } from "./launch.ts";

/** How many keys name each bin, as int64, or the sum of their weights. Every key must name a bin. */
export function tally(keys: Value, bins: number, weights?: Value): Value {
  const { device } = keys;
  if (!weights || device.schedules.mapOneByOne) {
    const tables = tablesOf(keys, bins, weights);
    return tables.shape[0] === 1 ? cast(at(tables, 0, 0), weights?.dtype ?? "int64") : REDUCTIONS.sum(tables, 0);
  }
  const sums = filled(device, weights.dtype, [bins], 0);
  addAt(sums, [new Positions(keys)], weights);
  return sums;
}

/** The `weights` option, which has a weight for each element. */
export function weightsFor(operation: string, x: Value, given: unknown): Value | undefined {
  if (given == null) return undefined;
  const device = deviceOf(operation, [x, given]);
  const weights = valueFor(operation, device, operandOf(operation, device, given));
  if (sameNumbers(weights.shape, x.shape)) return weights;
  throw new ShapeError(
    `${operation}: the weights have the shape ${show(weights.shape)}, not the data's ${show(x.shape)}.`,
  );
}

/** Weights in the widest float, for the functions whose result is that. */
export function realWeights(operation: string, weights: Value | undefined): Value | undefined {
  if (weights && isComplex(weights.dtype))
    throw new DTypeError(`${operation}: the weights must be real. Count real() and imag() apart.`);
  return weights && cast(weights, weights.device.narrow("float64"));
}

/** Refuses all but integers from zero up. */
function checkCounts(operation: string, name: string, counts: Value): void {
  if (isInexact(counts.dtype))
    throw new DTypeError(`${operation}: ${name} must be integers, not ${counts.dtype}. Convert with astype().`);
  const least = counts.size > 0 && isSigned(counts.dtype) ? itemOf(operation, REDUCTIONS.min(counts), true) : 0;
  if (Number(least) < 0) throw new RangeError(`${operation}: ${name} must be 0 or more, not ${least}.`);
}

export function bincount(given: unknown, options?: unknown): Value {
  const { weights, minLength = 0 } = checkOptions("bincount", options, ["weights", "minLength"]);
  const x = requireRank("bincount", wholeNumbers("bincount", deviceOf("bincount", [given, weights]), given), 1, 1);
  const least = checkWhole("bincount", "minLength", minLength, 0);
  const terms = realWeights("bincount", weightsFor("bincount", x, weights));
  checkCounts("bincount", "the elements", x);
  const needed = x.size === 0 ? 0 : Number(itemOf("bincount", REDUCTIONS.max(x), true)) + 1;
  const [bins] = checkLimits("bincount", [Math.max(least, needed)]);
  return tally(cast(x, counterFor(bins)), bins, terms);
}

/** Repeats each slice along an axis equally often. */
function repeatEvenly(x: Value, axis: number, count: number): Value {
  const shape = checkLimits("repeat", x.shape.with(axis, x.shape[axis] * count));
  const spread = x.view({
    shape: x.shape.toSpliced(axis + 1, 0, count),
    strides: x.strides.toSpliced(axis + 1, 0, 0),
    offset: x.offset,
  });
  return withShape(copy(spread), shape);
}

export function repeat(array: unknown, repeats: unknown, options?: unknown): Value {
  const chosen = optionsOrFirst("repeat", options, ["axis"]).axis;
  const device = deviceOf("repeat", [array, repeats]);
  const whole = valueFor("repeat", device, operandOf("repeat", device, array));
  const x = chosen == null ? ravel(whole) : whole;
  const axis = checkAxis("repeat", chosen ?? 0, x.shape.length);
  if (isLiteral(repeats)) return repeatEvenly(x, axis, checkWhole("repeat", "the count", repeats, 0));

  const counts = requireRank("repeat", wholeNumbers("repeat", device, repeats), 0, 1);
  if (counts.size !== 1 && counts.size !== x.shape[axis])
    throw new ShapeError(
      `repeat: there are ${counts.size} counts for a length of ${x.shape[axis]}. Give as many, or one.`,
    );
  checkCounts("repeat", "the counts", counts);
  const total = Number(
    itemOf("repeat", REDUCTIONS.sum(counts, { dtype: counts.dtype === "uint64" ? "uint64" : "int64" }), true),
  );
  if (counts.size === 1) return repeatEvenly(x, axis, total);
  checkLimits("repeat", x.shape.with(axis, total));
  // A position's source is the number of runs that have ended by then.
  const ends = scanOf([counts], { scanner: runningSum(counterFor(total + 1)) });
  const endings = along(tally(ends, total + 1), 0, 0, total);
  return takeAt(x, scanOf([endings], { scanner: runningSum(counterFor(counts.size)) }), axis);
}
