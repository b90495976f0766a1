import { isComplex, isHalf } from "@lanewise/compiler";
import { isInexact, widened } from "../dtypes.ts";
import { DTypeError } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { cast } from "../ops/cast.ts";
import { asValue } from "../ops/operand.ts";

/** The array in the dtype that its statistics are worked out in. */
export const inWorkingDType = (x: Value): Value =>
  cast(x, isInexact(x.dtype) ? widened(x.dtype) : x.device.narrow("float64"));

/** A result of `inWorkingDType(x)`, rounded as `x` is. */
export const roundedLike = (x: Value, result: Value): Value => (isHalf(x.dtype) ? cast(result, x.dtype) : result);

export function realArgument(operation: string, given: unknown): Value {
  const x = asValue(operation, given);
  if (!isComplex(x.dtype)) return x;
  throw new DTypeError(`${operation}: it is not defined for ${x.dtype}. Take abs() or real() first.`);
}
