import type { Term } from "../ir/builder.ts";
import { POLYNOMIALS } from "./coefficients.ts";
import { scaledExpm1, splitExp } from "./exponential.ts";
import { formatOf, fromBits, literalBits, toBits } from "./format.ts";
import { shiftedLog1p } from "./logarithm.ts";
import { horner } from "./polynomial.ts";

/** sinh (sign −1) or cosh (sign 1) of n ln(2) + r ≥ 0, by the addition formula, which needs no division. */
function sinhOrCosh(size: Term, sign: 1 | -1): Term {
  const format = formatOf(size);
  // Everything is halved, since 2ⁿ / 2 overflows a little before the result does.
  const { power, remainder: r } = splitExp(size.like((format.bias + 2.25) * Math.LN2).min(size), -2);
  const cappedBits = toBits(power.min(1 / format.epsilon));
  // The bits of two powers of two add as their exponents do.
  const inverse = fromBits(cappedBits.like(2n * literalBits(format, 1 / 4)).sub(cappedBits));
  const [sum, difference] = [power.add(inverse), power.sub(inverse)];
  const [value, slope] = sign > 0 ? [sum, difference] : [difference, sum];

  const square = r.mul(r);
  const termsOf = (parity: number) => POLYNOMIALS.expm1[format.type].filter((_, power) => power % 2 === parity);
  const [even, odd] = [horner(square, termsOf(0)), horner(square, termsOf(1))];
  const bend = value.mulAdd(even, slope.mul(r).mul(odd));
  const half = value.add(slope.mulAdd(r, square.mul(bend)));
  return half.add(half);
}

export function sinh(x: Term): Term {
  const size = x.abs();
  return size.lt(formatOf(x).epsilon).select(x, sinhOrCosh(size, -1).copySign(x));
}

export const cosh = (x: Term): Term => sinhOrCosh(x.abs(), 1);

export function tanh(x: Term): Term {
  const saturated = -(formatOf(x).fractionBits + 4) * Math.LN2;
  const fall = scaledExpm1(x.like(saturated).max(x.abs().mul(-2)), 0);
  return fall.div(fall.add(2)).copySign(x);
}

/** log(1 + excess), or log(2x) for an x so large that this is the answer and its square might overflow. */
function inverseHyperbolic(x: Term, excess: Term): Term {
  const isLarge = x.gt(1 / formatOf(x).epsilon);
  return shiftedLog1p(isLarge.select(x, excess), isLarge.select(x.like(1), 0));
}

export function asinh(x: Term): Term {
  const size = x.abs();
  const excess = size.mulAdd(size.div(x.mulAdd(x, 1).sqrt().add(1)), size);
  return inverseHyperbolic(size, excess).copySign(x);
}

export function acosh(x: Term): Term {
  const offset = x.lt(1).select(NaN, x.sub(1));
  return inverseHyperbolic(x, offset.add(offset.mulAdd(offset, offset.add(offset)).sqrt()));
}

export function atanh(x: Term): Term {
  const size = x.abs();
  const excess = size.add(size).div(x.like(1).sub(size));
  return shiftedLog1p(excess).mul(0.5).copySign(x);
}
