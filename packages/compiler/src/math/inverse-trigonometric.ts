import type { Term } from "../ir/builder.ts";
import { signBit } from "./classify.ts";
import { PARTS } from "./coefficients.ts";
import { formatOf } from "./format.ts";
import { polynomial } from "./polynomial.ts";

/** rightAngles × π / 2 + w (1 + square P(square)), for up to two right angles. */
function angle(rightAngles: Term, w: Term, series: "asin" | "atan", square: Term): Term {
  const [high, low] = PARTS.pi[formatOf(w).type].map((part) => part / 2);
  const correction = w.mul(square).mulAdd(polynomial(series, square), rightAngles.mul(low));
  return rightAngles.mulAdd(high, w).add(correction);
}

/** Beyond ½, acos(|x|) = 2 asin(chord / 2). `square` is that of the sine whose arc is needed, on either side of ½. */
function fold(x: Term): { isSmall: Term; chord: Term; square: Term } {
  const size = x.abs();
  const isSmall = size.le(0.5);
  const square = isSmall.select(x.mul(x), size.mulAdd(-0.5, 0.5));
  return { isSmall, chord: square.mul(4).sqrt(), square };
}

export function asin(x: Term): Term {
  const { isSmall, chord, square } = fold(x);
  return angle(isSmall.select(x.like(0), 1), isSmall.select(x.abs(), chord.neg()), "asin", square).copySign(x);
}

export function acos(x: Term): Term {
  const { isSmall, chord, square } = fold(x);
  const rightAngles = isSmall.select(1, x.lt(0).select(x.like(2), 0));
  return angle(rightAngles, isSmall.select(x.neg(), chord.copySign(x)), "asin", square);
}

export function atan(x: Term): Term {
  const size = x.abs();
  const isSteep = size.gt(1);
  const w = isSteep.select(x.like(-1).div(size), size);
  return angle(isSteep.select(x.like(1), 0), w, "atan", w.mul(w)).copySign(x);
}

export function atan2(y: Term, x: Term): Term {
  const [rise, run] = [y.abs(), x.abs()];
  const [isSteep, isLeft] = [rise.gt(run), signBit(x)];
  const quotient = isSteep.select(run, rise).div(isSteep.select(rise, run));
  // 0 / 0 counts as 0, and ∞ / ∞ as 1.
  const slope = rise.eq(run).select(run.eq(0).select(run, 1), quotient);
  const rightAngles = isSteep.select(1, isLeft.select(x.like(2), 0));
  const w = isSteep.xor(isLeft).select(slope.neg(), slope);
  return angle(rightAngles, w, "atan", slope.mul(slope)).copySign(y);
}
