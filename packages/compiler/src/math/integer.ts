import type { Term } from "../ir/builder.ts";
import { bitsOf, type ElementType, integerRange, isSigned } from "../ir/types.ts";

/** A division that rounds down, and its remainder. Dividing by zero gives zeros, the least value over −1 wraps, and neither traps. */
export function floorDivMod(a: Term, b: Term): [quotient: Term, remainder: Term] {
  const byZero = b.eq(0);
  if (!isSigned(a.type)) {
    const divisor = byZero.select(1, b);
    const quotient = a.div(divisor);
    return [byZero.select(0, quotient), a.sub(quotient.mul(divisor))];
  }
  const isAwkward = byZero.or(b.eq(-1));
  const divisor = isAwkward.select(1, b);
  const truncated = a.div(divisor);
  const rest = a.sub(truncated.mul(divisor));
  const roundsDown = rest.ne(0).and(rest.xor(b).lt(0));
  return [isAwkward.select(a.mul(b), truncated.sub(roundsDown.to(a.type))), roundsDown.select(rest.add(b), rest)];
}

/** A truncating division and its remainder. A zero divisor gives zeros. */
export function divideTruncating(a: Term, b: Term): [Term, Term] {
  const isAwkward = isSigned(a.type) ? b.eq(0).or(b.eq(-1)) : b.eq(0);
  const divisor = isAwkward.select(1, b);
  const quotient = a.div(divisor);
  return [isAwkward.select(a.mul(b), quotient), a.sub(quotient.mul(divisor))];
}

/** By repeated squaring, wrapping. A negative exponent gives the truncated quotient. */
export function pow(base: Term, exponent: Term): Term {
  const { builder } = base;
  const isNegative = exponent.lt(0);
  const result = builder.variable(base.like(1));
  const square = builder.variable(base);
  const bits = builder.variable(isNegative.select(exponent.and(1), exponent));
  builder.while(
    () => bits.get().ne(0),
    () => {
      result.set(bits.get().and(1).ne(0).select(result.get().mul(square.get()), result.get()));
      square.set(square.get().mul(square.get()));
      bits.set(bits.get().shr(1));
    },
  );
  return isNegative.and(base.ne(1)).and(base.ne(-1)).select(0, result.get());
}

/** A count outside the type's width shifts every bit out. */
export function shift(direction: "shl" | "shr", x: Term, count: Term): Term {
  const bits = bitsOf(x.type);
  const emptied = direction === "shr" && isSigned(x.type) ? x.shr(bits - 1) : 0;
  return count.ge(0).and(count.lt(bits)).select(x[direction](count), emptied);
}

/** A float as an integer: it truncates, gives 0 for NaN, and stops at the ends of the range. */
export function saturate(x: Term, type: ElementType): Term {
  const [least, greatest] = integerRange(type);
  const inRange = x.gt(Number(least)).select(x, x.ne(x).select(0, x.like(Number(least))));
  return x.ge(Number(greatest + 1n)).select(greatest, inRange.to(type));
}
