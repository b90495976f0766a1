import type { Term } from "../ir/builder.ts";
import { reduceAngle } from "./angle-reduction.ts";
import { PARTS } from "./coefficients.ts";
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

export const isOdd = (whole: Term): Term => whole.mul(0.5).trunc().ne(whole.mul(0.5));

/** sin(πx), which is zero at every whole number. */
export function sinPi(x: Term): Term {
  const whole = x.roundEven();
  const r = isOdd(whole).select(whole.sub(x), x.sub(whole));
  const [high, low] = PARTS.pi[formatOf(x).type];
  const square = r.mul(r);
  return r.mulAdd(high, square.mulAdd(polynomial("sinPi", square), low).mul(r));
}

/** sin(πx) / (πx). */
export function sinc(x: Term): Term {
  const isTiny = x.abs().lt(formatOf(x).epsilon);
  return isTiny.select(1, sinPi(x).div(x.mul(Math.PI)));
}
