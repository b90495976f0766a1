import type { Term } from "../ir/builder.ts";
import { formatOf, fromBits, literalBits, toBits } from "./format.ts";
import { rarely } from "./rarely.ts";

/** The exact remainder of positive numbers whose quotient is small enough for the type to hold its integer part. */
function shortRemainder(dividend: Term, divisor: Term): Term {
  const rest = dividend.div(divisor).trunc().neg().fma(divisor, dividend);
  // The quotient may have rounded up to an integer.
  return rest.lt(0).select(rest.add(divisor), rest);
}

/** Takes multiples of a normal divisor off the dividend, a mantissa's worth of bits at a time, until the quotient is short. */
function shorten(dividend: Term, divisor: Term, limit: Term): Term {
  const { builder } = dividend;
  const format = formatOf(dividend);
  const { epsilon, fractionMask } = format;
  const mantissa = fromBits(toBits(divisor).and(fractionMask).or(literalBits(format, 1)));
  const canEnd = dividend.lt(Infinity).and(divisor.gt(0));
  const rest = builder.variable(dividend);
  builder.while(
    () => canEnd.and(rest.get().gt(limit)),
    () => {
      const leadingBit = fromBits(toBits(rest.get()).and(literalBits(format, Infinity)));
      rest.set(shortRemainder(rest.get(), leadingBit.mul(mantissa).mul(epsilon)));
    },
  );
  return rest.get();
}

/**
 * The exact remainder of x / y, with the sign of x, times `scale`. That is 1 unless y is so small that a remainder might
 * be subnormal. A GPU that flushes those would otherwise lose the sign on which a normal result depends.
 */
function scaledRemainder(x: Term, y: Term): { rest: Term; scale: Term; inverse: Term } {
  const { leastNormal, epsilon } = formatOf(x);
  const isTiny = y.abs().lt(leastNormal / epsilon);
  const [scale, inverse] = [1 / epsilon, epsilon].map((factor) => isTiny.select(x.like(factor), 1));
  const [dividend, divisor] = [x.abs(), y.abs().mul(scale)];
  const limit = divisor.mul(1 / epsilon);
  const shortened = rarely(dividend.gt(limit), () => shorten(dividend, divisor, limit), dividend);
  const rest = dividend.lt(divisor).select(dividend, shortRemainder(shortened, divisor));
  return { rest: rarely(isTiny, () => shortRemainder(rest.mul(scale), divisor), rest).copySign(x), scale, inverse };
}

/** The exact remainder of x / y, with the sign of x, as in C. */
export function fmod(x: Term, y: Term): Term {
  const { rest, inverse } = scaledRemainder(x, y);
  return rest.mul(inverse);
}

/** Whether flooring the quotient, instead of truncating it, makes it one less. */
const floorsLower = (rest: Term, y: Term): Term => rest.ne(0).and(rest.lt(0).xor(y.lt(0)));

/** The remainder with the sign of y, as in Python and NumPy. */
export function remainder(x: Term, y: Term): Term {
  const { rest, scale, inverse } = scaledRemainder(x, y);
  return floorsLower(rest, y).select(y.mulAdd(scale, rest), rest).mul(inverse).copySign(y);
}

/** The quotient that goes with `remainder`. It is not floor(x / y): 1 // 0.1 is 9. */
export function floorDivide(x: Term, y: Term): Term {
  const { rest, scale } = scaledRemainder(x, y);
  const isByZero = y.eq(0);
  const truncated = isByZero.select(x, x.mul(scale).sub(rest)).div(y.mul(scale));
  const nearlyWhole = floorsLower(rest, y).select(truncated.sub(1), truncated);
  const below = nearlyWhole.floor();
  const whole = nearlyWhole.sub(below).gt(0.5).select(below.add(1), below);
  return whole.copySign(fromBits(toBits(x).xor(toBits(y))));
}
