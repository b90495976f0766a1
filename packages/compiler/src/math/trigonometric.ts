import type { Term } from "../ir/builder.ts";
import { reduceAngle } from "./angle-reduction.ts";
import { formatOf, fromBits, toBits } from "./format.ts";
import { polynomial } from "./polynomial.ts";

/** sin(x + phase × π). Reducing by π rather than by π / 2 leaves one polynomial to evaluate instead of two. */
function shiftedSine(x: Term, phase: 0 | 0.5): Term {
  const [remainder, parity] = reduceAngle(x, { divisions: 1, phase });
  const r = fromBits(toBits(remainder).xor(parity.shl(formatOf(x).width - 1)));
  const square = remainder.mul(remainder);
  // Adding zero turns a product of −0 into +0, so that sin(−0) is −0.
  const sine = r.mulAdd(square.mulAdd(polynomial("sin", square), 0), r);
  // Rounding could overshoot a peak, which would make NaN of acos(sin(x)).
  return x.like(-1).max(x.like(1).min(sine));
}

export const sin = (x: Term): Term => shiftedSine(x, 0);

export const cos = (x: Term): Term => shiftedSine(x.abs(), 0.5);

export function tan(x: Term): Term {
  const [r, parity] = reduceAngle(x, { divisions: 2, phase: 0 });
  const square = r.mul(r);
  // r cot(r) needs fewer terms than tan(r), its poles being twice as far away.
  const ratio = square.mulAdd(polynomial("cot", square), 1);
  const isEven = parity.and(1).eq(0);
  return isEven.select(r, ratio.neg()).div(isEven.select(ratio, r));
}
