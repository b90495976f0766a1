import type { Term } from "../../ir/builder.ts";
import { isFinite as isFiniteTerm, isInfinite } from "../classify.ts";
import * as real from "../exponential.ts";
import { formatOf } from "../format.ts";
import * as hyperbolic from "../hyperbolic.ts";
import { rarelyEach } from "../rarely.ts";
import { cos, sin, tan } from "../trigonometric.ts";
import { fromParts, type Parts, partsOf, rotated } from "./parts.ts";

/** The greatest whole number whose exponential is finite. */
const reachOf = (x: Term): number => Math.floor(formatOf(x).bias * Math.LN2);

/** Each factor times exp(x) × weight, for an x past its reach: a small factor may bring the product back into range. */
function timesHugeExp(x: Term, weight: number, factors: Parts): Parts {
  const reach = reachOf(x);
  const isFar = x.gt(2 * reach);
  const rest = real.exp(x.sub(isFar.select(x.like(2 * reach), reach)));
  const second = isFar.select(x.like(Math.exp(reach)), 1);
  const [a, b] = factors.map((factor) =>
    factor
      .mul(Math.exp(reach) * weight)
      .mul(second)
      .mul(rest),
  );
  // An infinite modulus stays infinite at an angle that is NaN.
  return [isInfinite(x).and(a.ne(a)).select(x, a), b];
}

export function exp(x: Term, y: Term): Parts {
  const angle = x.eq(-Infinity).and(isFiniteTerm(y).not()).select(0, y);
  const [cosine, sine, modulus] = [cos(angle), sin(angle), real.exp(x)];
  const huge = () => timesHugeExp(x, 1, [cosine, sine]);
  const [a, b] = rarelyEach(x.gt(reachOf(x)), huge, [modulus.mul(cosine), modulus.mul(sine)]);
  return [a, y.eq(0).select(y, b)];
}

export function exp2(x: Term, y: Term): Parts {
  const reach = formatOf(x).bias - 1;
  // Whole octaves are exact, where their product with ln(2) would not be.
  const octaves = x.roundEven().max(-reach).min(reach);
  const power = real.exp2(octaves);
  return exp(x.sub(octaves).mul(Math.LN2), y.mul(Math.LN2)).map((part) => part.mul(power)) as Parts;
}

export function expm1(x: Term, y: Term): Parts {
  const [a, b] = exp(x, y);
  const halfSine = sin(y.mul(0.5));
  const versine = halfSine.mul(halfSine).mul(2);
  const nearZero = real.expm1(x).mul(x.like(1).sub(versine)).sub(versine);
  return [x.abs().lt(0.5).select(nearZero, a.sub(1)), b];
}

/** cosh(x) × even and sinh(x) × odd. A zero on either side of the second gives a zero, even beside a NaN. */
function hyperbolicProducts(x: Term, even: Term, odd: Term): Parts {
  const signed = odd.mul(x.like(1).copySign(x));
  const huge = () => timesHugeExp(x.abs(), 0.5, [even, signed]);
  const usual: Parts = [hyperbolic.cosh(x).mul(even), hyperbolic.sinh(x).mul(odd)];
  const [a, b] = rarelyEach(x.abs().gt(reachOf(x)), huge, usual);
  return [a, x.eq(0).or(odd.eq(0)).select(x.like(0).copySign(signed), b)];
}

export const cosh = (x: Term, y: Term): Parts => hyperbolicProducts(x, cos(y), sin(y));

export function sinh(x: Term, y: Term): Parts {
  const [b, a] = hyperbolicProducts(x, sin(y), cos(y));
  const hasNoAngle = isFiniteTerm(y).not();
  return [hasNoAngle.and(isInfinite(x)).select(Infinity, a), y.eq(0).select(y, hasNoAngle.select(NaN, b))];
}

export function sinc(x: Term, y: Term): Parts {
  const [a, b] = [x.mul(Math.PI), y.mul(Math.PI)];
  const isTiny = x.abs().add(y.abs()).lt(formatOf(x).epsilon);
  const angle = fromParts([a, b]);
  return partsOf(isTiny.select(1, fromParts(rotated(sinh)(a, b)).div(angle)));
}

/** Kahan's form, in which nothing cancels. */
export function tanh(x: Term, y: Term): Parts {
  const tangent = tan(isInfinite(x).and(isFiniteTerm(y).not()).select(x.like(0).copySign(y), y));
  const secantSquared = tangent.mulAdd(tangent, 1);
  const sine = hyperbolic.sinh(x);
  const scaled = secantSquared.mul(sine);
  const divisor = scaled.mulAdd(sine, 1);
  const usual: Parts = [scaled.mul(sine.mulAdd(sine, 1).sqrt()).div(divisor), tangent.div(divisor)];
  const saturated = (): Parts => {
    const decay = real.exp(x.abs().neg());
    const vanishing = tangent.mul(4).div(secantSquared).mul(decay).mul(decay);
    return [vanishing.ne(vanishing).select(NaN, x.like(1).copySign(x)), vanishing];
  };
  const [a, b] = rarelyEach(x.abs().gt((formatOf(x).fractionBits / 2 + 2) * Math.LN2), saturated, usual);
  return [x.eq(0).select(x, a), y.eq(0).select(y, b)];
}
