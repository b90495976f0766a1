import type { Term } from "../ir/builder.ts";
import { PARTS } from "./coefficients.ts";
import type { DoubleWord } from "./double-word.ts";
import { formatOf, fromBits, toBits } from "./format.ts";
import { polynomial } from "./polynomial.ts";

/** x = n ln(2) + remainder, with n the nearest integer. */
interface Reduction {
  readonly n: Term;
  /** Holds n + offset in its low bits. */
  readonly bits: Term;
  /** x less n times the first part of ln(2), which is exact. */
  readonly roughRemainder: Term;
}

function reduce(x: Term, offset: number): Reduction {
  const { type, shifter } = formatOf(x);
  const shifted = x.mulAdd(Math.LOG2E, shifter + offset);
  const n = shifted.sub(shifter + offset);
  return { n, bits: toBits(shifted), roughRemainder: n.mulAdd(-PARTS.ln2[type][0], x) };
}

/** What the second part of ln(2) takes off, added to `rest`. */
const refine = (n: Term, rest: Term): Term => n.mulAdd(-PARTS.ln2[formatOf(n).type][1], rest);

/** exp(x) = 2ⁿ exp(remainder). `power` is 2 ** (n + offset), which the caller keeps within the normal range. */
export function splitExp(x: Term, offset: number): { power: Term; remainder: Term } {
  const { bias, fractionBits } = formatOf(x);
  const { n, bits, roughRemainder } = reduce(x, bias + offset);
  return { power: fromBits(bits.shl(fractionBits)), remainder: refine(n, roughRemainder) };
}

/** Keeps x between these multiples of ln(2). A NaN passes, being the second operand. */
function clampOctaves(x: Term, least: number, greatest: number): Term {
  return x.like(least * Math.LN2).max(x.like(greatest * Math.LN2).min(x));
}

/** value × 2ⁿ, from bits that hold n + 2 bias. With two factors, overflow and underflow need no branch. */
function scale(value: Term, bits: Term): Term {
  const { fractionBits } = formatOf(value);
  const first = bits.shr(1).shl(fractionBits);
  return value.mul(fromBits(first)).mul(fromBits(bits.shl(fractionBits).sub(first)));
}

export function exp(x: Term): Term {
  const reach = 2 * formatOf(x).bias;
  const { n, bits, roughRemainder } = reduce(clampOctaves(x, -reach, reach), reach);
  const r = refine(n, roughRemainder);
  return scale(polynomial("exp", r).mulAdd(r, 1).mulAdd(r, 1), bits);
}

export function exp2(x: Term): Term {
  const { bias, shifter } = formatOf(x);
  const clamped = x.like(-2 * bias).max(x.like(2 * bias).min(x));
  const shifted = clamped.add(shifter + 2 * bias);
  const r = clamped.sub(shifted.sub(shifter + 2 * bias)).mul(Math.LN2);
  return scale(polynomial("exp", r).mulAdd(r, 1).mulAdd(r, 1), toBits(shifted));
}

/** exp(high + low), so close before its last rounding that a result which the type can hold comes out exact. */
export function preciseExp([high, low]: DoubleWord): Term {
  const reach = 2 * formatOf(high).bias;
  const clamped = clampOctaves(high, -reach, reach);
  const { n, bits, roughRemainder } = reduce(clamped, reach);
  // Out of range, the low word may be huge or NaN.
  const fineRemainder = refine(n, clamped.eq(high).select(low, 0));
  const r = roughRemainder.add(fineRemainder);
  const linear = r.add(1);
  const linearError = r.like(1).sub(linear).add(roughRemainder).add(fineRemainder);
  return scale(linear.add(r.mul(r).mulAdd(polynomial("expm1", r), linearError)), bits);
}

/** (exp(x) − 1) × 2 ** offset, under the same condition as `splitExp`. */
export function scaledExpm1(x: Term, offset: number): Term {
  const { power, remainder: r } = splitExp(x, offset);
  return power.mulAdd(r.mul(r).mulAdd(polynomial("expm1", r), r), power.sub(2 ** offset));
}

export function expm1(x: Term): Term {
  const { bias, fractionBits, epsilon } = formatOf(x);
  // Half the result, since 2ⁿ overflows a little before the result does.
  const half = scaledExpm1(clampOctaves(x, -fractionBits - 4, bias + 1.25), -1);
  const isTiny = x.abs().lt(epsilon / 4);
  return isTiny.select(x, half.add(half));
}
