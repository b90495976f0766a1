import type { Value } from "../graph/value.ts";
import { filled } from "../ops/creation.ts";
import { add, divide, exp, isfinite, log, subtract } from "../ops/elementwise.ts";
import { checkOptions, isPlainObject } from "../ops/options.ts";
import { REDUCTIONS, reducedAxes, reductionOptions } from "../ops/reductions.ts";
import { where } from "../ops/select.ts";
import { withShape } from "../ops/views.ts";
import { inWorkingDType, realArgument, roundedLike } from "./floats.ts";

const { sum, max } = REDUCTIONS;

const finiteOrZero = (x: Value): Value => where.of(isfinite.of(x), x, 0);

export function logSumExp(given: unknown, first?: unknown, second?: unknown): Value {
  const options = reductionOptions("logSumExp", first, second, ["where"]);
  const x = realArgument("logSumExp", given);
  const { axes, shape } = reducedAxes("logSumExp", x, options.axis, options.keepDims);
  const [values, keeping] = [inWorkingDType(x), { axis: axes, keepDims: true, where: options.where }];
  if (x.size === 0) return roundedLike(x, filled(x.device, values.dtype, shape, -Infinity));
  const peak = finiteOrZero(max(values, keeping));
  const total = sum(exp.of(subtract.of(values, peak)), keeping);
  return roundedLike(x, withShape(add.of(log.of(total), peak), shape));
}

/** `finish` is given the elements less their greatest, and a way to sum along the axes. */
const normalising =
  (
    name: string,
    shiftFor: (peak: Value) => Value,
    finish: (shifted: () => Value, total: (of: Value) => Value) => Value,
  ) =>
  (given: unknown, axisOrOptions?: unknown): Value => {
    const x = realArgument(name, given);
    const axis = isPlainObject(axisOrOptions) ? checkOptions(name, axisOrOptions, ["axis"]).axis : axisOrOptions;
    const [values, keeping] = [inWorkingDType(x), { axis: reducedAxes(name, x, axis, true).axes, keepDims: true }];
    if (x.size === 0) return roundedLike(x, filled(x.device, values.dtype, x.shape, 0));
    const peak = shiftFor(max(values, keeping));
    return roundedLike(
      x,
      finish(
        () => subtract.of(values, peak),
        (terms) => sum(terms, keeping),
      ),
    );
  };

// Each is computed twice from the input, which takes less than storing it.
export const softmax = normalising(
  "softmax",
  (peak) => peak,
  (shifted, total) => divide.of(exp.of(shifted()), total(exp.of(shifted()))),
);

export const logSoftmax = normalising("logSoftmax", finiteOrZero, (shifted, total) =>
  subtract.of(shifted(), log.of(total(exp.of(shifted())))),
);
