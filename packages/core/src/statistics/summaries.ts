import { promote } from "../dtypes.ts";
import { DTypeError, ShapeError, show } from "../errors.ts";
import { Value } from "../graph/value.ts";
import { axesOf, sameNumbers, sizeOf } from "../layout/shape.ts";
import { nearZero } from "../numeric/origin.ts";
import { cast } from "../ops/cast.ts";
import { add, divide, multiply, notEqual, square, subtract } from "../ops/elementwise.ts";
import { asValue, deviceOf, operandOf, valueFor } from "../ops/operand.ts";
import { checkFlag } from "../ops/options.ts";
import { REDUCTIONS, reducedAxes, reductionOptions } from "../ops/reductions.ts";
import { transpose, withShape } from "../ops/views.ts";
import { centred, inWorkingDType, realArgument, roundedLike } from "./floats.ts";

const { sum, mean, min, max } = REDUCTIONS;

export function countNonzero(x: unknown, first?: unknown, second?: unknown): Value {
  const options = reductionOptions("countNonzero", first, second, ["where"]);
  const value = asValue("countNonzero", x);
  return sum(value.dtype === "bool" ? value : notEqual.of(value, 0), options);
}

export function ptp(given: unknown, first?: unknown, second?: unknown): Value {
  const [x, options] = [realArgument("ptp", given), reductionOptions("ptp", first, second, [])];
  if (x.dtype === "bool") throw new DTypeError('ptp: it is not defined for bool. Convert first, with astype("int8").');
  return subtract.of(max(x, options), min(x, options));
}

/** Weights of the array's shape, or of the shape of the reduced axes, laid out to broadcast to the array. */
function weightsAlong(x: Value, axes: readonly number[], weights: Value): Value {
  if (sameNumbers(weights.shape, x.shape)) return weights;
  const lengths = axes.map((axis) => x.shape[axis]);
  if (!sameNumbers(weights.shape, lengths)) {
    throw new ShapeError(
      `average: weights of the shape ${show(weights.shape)} fit neither the array's ${show(x.shape)} nor its axes ${show(axes)}.`,
    );
  }
  const order = axesOf(lengths).sort((a, b) => axes[a] - axes[b]);
  return withShape(
    transpose(weights, order),
    x.shape.map((length, axis) => (axes.includes(axis) ? length : 1)),
  );
}

export function average(given: unknown, first?: unknown, second?: unknown): Value {
  const { weights: chosen, ...options } = reductionOptions("average", first, second, ["weights"]);
  const x = asValue("average", given);
  if (chosen == null) return mean(x, options);
  const device = deviceOf("average", [x, chosen]);
  const operand = operandOf("average", device, chosen);
  const values = inWorkingDType(x);
  const own = valueFor("average", device, operand, operand instanceof Value ? undefined : values.dtype);
  const dtype = device.narrow(promote(values.dtype, own.dtype));
  const weights = cast(weightsAlong(x, reducedAxes("average", x, options.axis, false).axes, own), dtype);
  // Along the axes on which the weights repeat, one total serves.
  const result = divide.of(sum(multiply.of(values, weights), options), sum(weights, options));
  return operand instanceof Value && operand.dtype !== x.dtype ? result : roundedLike(x, result);
}

/** A central moment over the matching power of the standard deviation, and how many elements it is of. */
function standardMoment(name: string, x: Value, order: 3 | 4, options: { axis?: unknown; keepDims?: unknown }) {
  const { axes } = reducedAxes(name, x, options.axis, options.keepDims);
  const [values, keeping] = [inWorkingDType(nearZero(x, axes)), { axis: axes, keepDims: true }];
  const scale = REDUCTIONS.std(values, keeping);
  const scores = divide.of(
    centred(values, (each) => mean(each, keeping)),
    scale,
  );
  const powers = order === 3 ? multiply.of(square.of(scores), scores) : square.of(square.of(scores));
  return { moment: mean(powers, options), count: sizeOf(axes.map((axis) => x.shape[axis])) };
}

export function skewness(given: unknown, first?: unknown, second?: unknown): Value {
  const { bias, ...options } = reductionOptions("skewness", first, second, ["bias"]);
  const x = realArgument("skewness", given);
  const { moment, count: n } = standardMoment("skewness", x, 3, options);
  const corrects = !checkFlag("skewness", "bias", bias, true) && n > 2;
  return roundedLike(x, corrects ? multiply.of(moment, Math.sqrt(n * (n - 1)) / (n - 2)) : moment);
}

export function kurtosis(given: unknown, first?: unknown, second?: unknown): Value {
  const { bias, fisher, ...options } = reductionOptions("kurtosis", first, second, ["bias", "fisher"]);
  const x = realArgument("kurtosis", given);
  const { moment, count: n } = standardMoment("kurtosis", x, 4, options);
  const corrects = !checkFlag("kurtosis", "bias", bias, true) && n > 3;
  const excess = corrects
    ? divide.of(subtract.of(multiply.of(moment, n * n - 1), 3 * (n - 1) ** 2), (n - 2) * (n - 3))
    : subtract.of(moment, 3);
  return roundedLike(x, checkFlag("kurtosis", "fisher", fisher, true) ? excess : add.of(excess, 3));
}
