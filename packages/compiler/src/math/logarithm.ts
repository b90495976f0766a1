import type { Term } from "../ir/builder.ts";
import { isPositiveNormal } from "./classify.ts";
import { PARTS } from "./coefficients.ts";
import { type DoubleWord, exactOrderedSum, exactProduct, exactSum } from "./double-word.ts";
import { preciseExp } from "./exponential.ts";
import { formatOf, fromBits, literalBits, toBits } from "./format.ts";
import { horner, polynomial } from "./polynomial.ts";
import { rarely, rarelyEach } from "./rarely.ts";

/** The number mantissa × 2 ** exponent, with the mantissa between √½ and √2. */
type Decomposition = [exponent: Term, mantissa: Term];

function decomposeNormal(x: Term): Decomposition {
  const format = formatOf(x);
  const { type, fractionBits, fractionMask, bias, shifter } = format;
  const least = literalBits(format, Math.SQRT1_2);
  const mantissaOf = (bits: Term) => fromBits(bits.and(fractionMask).add(least));
  if (type === "float32") {
    const bits = toBits(x).sub(least);
    return [bits.bitcast("int32").shr(fractionBits).to(type), mantissaOf(bits)];
  }
  // AVX2 has neither the signed shift nor the conversion for 64 bits.
  const bits = toBits(x).add(literalBits(format, 1) - least);
  const shifted = fromBits(bits.shr(fractionBits).or(literalBits(format, shifter)));
  return [shifted.sub(shifter + bias), mantissaOf(bits)];
}

/** The logarithm of a number that is not both positive and finite. */
const specialLog = (x: Term): Term => x.eq(0).select(-Infinity, x.lt(0).select(NaN, x));

/** A logarithm that is infinite or NaN is given as the exponent, from where it spreads to the result. */
function decompose(x: Term): Decomposition {
  const { fractionBits } = formatOf(x);
  const unusual = (): Decomposition => {
    const [exponent, mantissa] = decomposeNormal(x.mul(2 ** fractionBits));
    const isSubnormal = x.gt(0).and(x.lt(1));
    return [isSubnormal.select(exponent.sub(fractionBits), specialLog(x)), mantissa];
  };
  return rarelyEach(isPositiveNormal(x).not(), unusual, decomposeNormal(x));
}

/** Two factors whose product is log(1 + f) − f. */
function curvature(f: Term): [Term, Term] {
  if (f.type === "float32") return [f.mul(f), polynomial("log", f)];
  // In float64, a division saves thirteen terms.
  const s = f.div(f.add(2));
  const square = s.mul(s);
  return [s, square.mulAdd(polynomial("log", square), f.neg())];
}

/** log((1 + f) × 2 ** exponent). */
function compose(exponent: Term, f: Term): Term {
  const [a, b] = curvature(f);
  return exponent.mulAdd(Math.LN2, a.mulAdd(b, f));
}

export function log(x: Term): Term {
  const [exponent, mantissa] = decompose(x);
  return compose(exponent, mantissa.sub(1));
}

/** log(mantissa) times a constant in two parts. */
function scaledLog(mantissa: Term, [high, low]: readonly number[]): Term {
  const f = mantissa.sub(1);
  const [a, b] = curvature(f);
  return f.mulAdd(high, a.mul(high + low).mulAdd(b, f.mul(low)));
}

export function log2(x: Term): Term {
  const [exponent, mantissa] = decompose(x);
  return exponent.add(scaledLog(mantissa, PARTS.log2OfE[formatOf(x).type]));
}

export function log10(x: Term): Term {
  const { type } = formatOf(x);
  const [exponent, mantissa] = decompose(x);
  const [high, low] = PARTS.log10Of2[type];
  return exponent.mulAdd(high, exponent.mulAdd(low, scaledLog(mantissa, PARTS.log10OfE[type])));
}

/** log((1 + x) × 2 ** octaves), which may lose the sign of a zero. */
export function shiftedLog1p(x: Term, octaves?: Term): Term {
  const sum = x.add(1);
  const [exponent, mantissa] = decomposeNormal(sum);
  // 2 ** −exponent. It wraps to −∞ for the greatest exponent, where nothing was lost anyway.
  const scale = fromBits(
    toBits(mantissa)
      .sub(toBits(sum))
      .add(literalBits(formatOf(x), 1)),
  ).max(0);
  const lost = x.sub(sum.sub(1));
  const result = compose(octaves ? exponent.add(octaves) : exponent, lost.mulAdd(scale, mantissa.sub(1)));
  return rarely(isPositiveNormal(sum).not(), () => specialLog(sum), result);
}

export const log1p = (x: Term): Term => x.eq(0).select(x, shiftedLog1p(x));

/** log(x) with a dozen more digits than the type has, for a positive and finite x. */
export function preciseLog(x: Term): DoubleWord {
  const { type } = formatOf(x);
  const [exponent, mantissa] = decompose(x);
  const f = mantissa.sub(1);

  // u = f / (1 + f / 2), and then log(1 + f) = u + u³ / 12 + u⁵ P(u²).
  const minusHalf = f.mul(-0.5);
  const reciprocal = f.like(1).div(f.like(1).sub(minusHalf));
  const u = f.mul(reciprocal);
  const uLow = u.fma(minusHalf, f.sub(u)).mul(reciprocal);
  const [square, squareLow] = exactProduct(u, u);
  const [cube, cubeLow] = exactProduct(square, u);

  const [twelfth, twelfthLow] = PARTS.twelfth[type];
  const series = cube.fma(twelfth, u);
  let low = cube.fma(twelfth, u.sub(series));
  low = squareLow.mulAdd(u, cubeLow).mulAdd(twelfth, low);
  // The series' slope is 1 / (1 − u² / 4).
  low = uLow.mulAdd(horner(square, [1, 1 / 4, 1 / 16]), low);
  low = cube.mulAdd(square.mulAdd(polynomial("preciseLog", square), twelfthLow), low);

  const [ln2, ln2Low] = PARTS.ln2[type];
  const [sum, sumLow] = exactOrderedSum(exponent.mul(ln2), series);
  return exactOrderedSum(sum, exponent.mulAdd(ln2Low, low.add(sumLow)));
}

/**
 * log(exp(x) + exp(y)), as the greater operand plus a logarithm of at most ln(2). Where these two cancel, the error is
 * in ulps of that logarithm and not of the result.
 */
export function logAddExp(x: Term, y: Term): Term {
  const isOrdered = x.lt(y);
  const [lesser, greater] = [isOrdered.select(x, y), isOrdered.select(y, x)];
  // exp would magnify the rounding of the difference. Equal infinities have no difference at all.
  const [gap, gapLow] = exactSum(lesser, greater.neg());
  const ratio = x.eq(y).select(1, preciseExp([gap, gapLow]));
  const sum = greater.add(shiftedLog1p(ratio));
  const { type, leastNormal, epsilon } = formatOf(x);
  if (type === "float64") return sum;
  // Beside a tiny operand, a subnormal ratio counts. A GPU may flush that, but not its square root.
  const isTiny = greater.ne(0).and(greater.abs().lt(leastNormal / epsilon));
  const fromRoot = (): Term => {
    const root = preciseExp([gap.mul(0.5), gapLow.mul(0.5)]);
    return root.fma(root, greater);
  };
  return rarely(isTiny.and(ratio.lt(leastNormal)), fromRoot, sum);
}
