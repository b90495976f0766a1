import { toElement } from "../dtypes.ts";
import type { Value } from "../graph/value.ts";
import { requireRank, valuesOf } from "../ops/arguments.ts";
import { at } from "../ops/axis-views.ts";
import { filled } from "../ops/creation.ts";
import { add, multiply } from "../ops/elementwise.ts";

/** Horner's rule, which fuses into one kernel for every twenty or so coefficients. */
export function polyval(coefficients: unknown, points: unknown): Value {
  const [[p, x], dtype] = valuesOf("polyval", [coefficients, points]);
  const [count] = requireRank("polyval", p, 1).shape;
  let y = filled(x.device, dtype, x.shape, toElement("polyval", 0, dtype));
  for (let power = 0; power < count; power++) y = add.of(multiply.of(y, x), at(p, 0, power));
  return y;
}
