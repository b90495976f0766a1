import { isInteger } from "@lanewise/compiler";
import { integerBounds } from "../dtypes.ts";
import type { Value } from "../graph/value.ts";
import { copy } from "./cast.ts";
import { ternary } from "./define.ts";
import { maximum, minimum } from "./elementwise.ts";

export const where = ternary("where", {
  rule: "any",
  hasCondition: true,
  complex: true,
  takesHalves: true,
  lower: (condition, a, b) => condition.select(a, b),
});

/** A bound that is null or undefined is open, and so is a whole number beyond an integer dtype's own end. */
export function clip(x: Value, min: unknown, max: unknown): Value {
  const [least, limit] = isInteger(x.dtype) ? integerBounds(x.dtype) : [Number.NaN, Number.NaN];
  const isWhole = (bound: unknown): bound is number | bigint => typeof bound === "bigint" || Number.isInteger(bound);
  const raised = min == null || (isWhole(min) && min < least) ? x : maximum.of(x, min);
  const lowered = max == null || (isWhole(max) && max >= limit) ? raised : minimum.of(raised, max);
  return lowered === x ? copy(x) : lowered;
}
