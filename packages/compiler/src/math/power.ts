import type { Term } from "../ir/builder.ts";
import { isInfinite, isNan, isPositiveNormal, signBit } from "./classify.ts";
import { exactProduct } from "./double-word.ts";
import { preciseExp } from "./exponential.ts";
import { formatOf } from "./format.ts";
import { preciseLog } from "./logarithm.ts";
import { rarely } from "./rarely.ts";

/** C's rules for signs, zeros, infinities and NaN, given |x| ** y for a finite x other than zero. */
function specialPow(x: Term, y: Term, finitePower: Term): Term {
  const size = x.abs();
  const isExtreme = size.eq(0).or(size.eq(Infinity));
  const extremePower = size.eq(0).xor(y.gt(0)).select(x.like(Infinity), 0);
  const magnitude = size.eq(1).select(1, isExtreme.select(extremePower, finitePower));

  const isWhole = y.trunc().eq(y);
  const half = y.mul(0.5);
  const isOdd = isWhole.and(half.trunc().ne(half));
  const signed = isOdd.and(signBit(x)).select(magnitude.neg(), magnitude);

  const isComplex = x.lt(0).and(isExtreme.or(isWhole).not());
  const isUndefined = isComplex.or(isNan(x)).or(isNan(y));
  return x.eq(1).or(y.eq(0)).select(1, isUndefined.select(NaN, signed));
}

export function pow(x: Term, y: Term): Term {
  const [logarithm, logarithmLow] = preciseLog(x.abs());
  const [product, productLow] = exactProduct(y, logarithm);
  const power = preciseExp([product, y.mulAdd(logarithmLow, productLow)]);
  const isOrdinary = isPositiveNormal(x).and(y.abs().lt(Infinity));
  return rarely(isOrdinary.not(), () => specialPow(x, y, power), power);
}

const sumOfSquares = (x: Term, y: Term): Term => x.mulAdd(x, y.mul(y));

export function hypot(x: Term, y: Term): Term {
  const { bias, leastNormal, epsilon } = formatOf(x);
  const sum = sumOfSquares(x, y);
  const rescaled = () => {
    // Enough to square the least subnormal, and not so much that a small operand's square overflows.
    const factor = 2 ** Math.round(0.75 * bias);
    const isSmall = sum.lt(1);
    const [scale, inverse] = [factor, 1 / factor].map((each) => isSmall.select(x.like(each), 1 / each));
    const length = sumOfSquares(x.mul(scale), y.mul(scale)).sqrt().mul(inverse);
    return isInfinite(x).or(isInfinite(y)).select(Infinity, length);
  };
  const isInRange = sum.ge(leastNormal / epsilon).and(sum.lt(Infinity));
  return rarely(isInRange.not(), rescaled, sum.sqrt());
}

/** Powers that are much quicker without `pow`, and that agree with it on every special value. */
export const COMMON_POWERS: ReadonlyMap<number, (x: Term) => Term> = new Map<number, (x: Term) => Term>([
  [2, (x) => x.mul(x)],
  [3, (x) => x.mul(x).mul(x)],
  [-1, (x) => x.like(1).div(x)],
  // Unlike the square root, the power of −0 is 0, and that of −∞ is ∞.
  [0.5, (x) => x.eq(-Infinity).select(Infinity, x.sqrt().abs())],
]);
