// Integers such as timestamps lose their differences when they are rounded to float32, so those are taken first.
import { bitsOf, isInteger } from "@lanewise/compiler";
import type { DType } from "../dtypes.ts";
import type { Value } from "../graph/value.ts";
import type { Across } from "../ops/across.ts";
import { cast } from "../ops/cast.ts";
import { less, maximum, minimum, negative, subtract } from "../ops/elementwise.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import { where } from "../ops/select.ts";

/** The distance between integers, which only an unsigned dtype holds, and a float would round. */
export function exactDistance(a: Value, b: Value): Value {
  const wrapped = subtract.of(maximum.of(a, b), minimum.of(a, b));
  return cast(wrapped, `uint${bitsOf(wrapped.dtype)}` as DType);
}

/** Whether the device's widest float would round these integers where float64 would not. */
export const isRounded = (x: Value, count = x.size): boolean =>
  isInteger(x.dtype) && bitsOf(x.dtype) > 16 && count > 0 && !x.device.has("float64");

export function relativeTo(x: Value, origin: Value): Value {
  const distance = cast(exactDistance(x, origin), "float32");
  return where.of(less.of(x, origin), negative.of(distance), distance);
}

/** The array moved along these axes, if it would be rounded, for a result that depends only on its differences. */
export const nearZero = (x: Value, axis?: number | readonly number[], across?: Across): Value =>
  isRounded(x, across?.rows) ? relativeTo(x, REDUCTIONS.min(x, { axis, keepDims: true }, undefined, across)) : x;
