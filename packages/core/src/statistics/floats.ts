import { isComplex, isHalf } from "@lanewise/compiler";
import { isInexact, widened } from "../dtypes.ts";
import { DTypeError } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { cast } from "../ops/cast.ts";
import { subtract } from "../ops/elementwise.ts";
import { asValue } from "../ops/operand.ts";

/** The array in the dtype that its statistics are worked out in. */
export const inWorkingDType = (x: Value): Value =>
  cast(x, isInexact(x.dtype) ? widened(x.dtype) : x.device.narrow("float64"));

/** A result of `inWorkingDType(x)`, rounded as `x` is. */
export const roundedLike = (x: Value, result: Value): Value => (isHalf(x.dtype) ? cast(result, x.dtype) : result);

/** The deviations from a mean. That is rounded, and what it leaves over would count as spread where there is little. */
export function centred(x: Value, meanOf: (x: Value) => Value): Value {
  const centre = meanOf(x);
  return subtract.of(subtract.of(x, centre), meanOf(subtract.of(x, centre)));
}

export function realArgument(operation: string, given: unknown): Value {
  const x = asValue(operation, given);
  if (!isComplex(x.dtype)) return x;
  throw new DTypeError(`${operation}: it is not defined for ${x.dtype}. Take abs() or real() first.`);
}
