import type { Term } from "../../ir/builder.ts";
import { isInfinite, isNan } from "../classify.ts";
import { formatOf } from "../format.ts";
import { hypot } from "../power.ts";
import { rarely } from "../rarely.ts";
import { exp } from "./exponential.ts";
import { log } from "./logarithm.ts";
import { fromParts, largerPart, type Parts, partsOf } from "./parts.ts";

/** Whole powers below this are products, as in NumPy. */
const MULTIPLIED_LIMIT = 100;

/** A power of four that takes the modulus away from both ends of the range, and one over its square root. */
function scaleFor(x: Term, y: Term): [scale: Term, inverseRoot: Term] {
  const { bias, leastNormal, epsilon } = formatOf(x);
  const size = largerPart(x, y);
  const [isHuge, isTiny] = [size.gt(2 ** (bias - 2)), size.lt(leastNormal / epsilon)];
  const choose = (huge: number, tiny: number) => isHuge.select(huge, isTiny.select(x.like(tiny), 1));
  return [choose(1 / 4, epsilon ** -2), choose(2, epsilon)];
}

export function sqrt(x: Term, y: Term): Parts {
  const [scale, inverseRoot] = scaleFor(x, y);
  const run = x.abs().mul(scale);
  const root = hypot(run, y.mul(scale)).add(run).mul(0.5).sqrt().mul(inverseRoot);
  const isVertical = isInfinite(y);
  const larger = isVertical.select(Infinity, root);
  const smaller = isVertical
    .or(root.eq(0))
    .select(y, y.div(root.add(root)))
    .abs();
  const isLeft = x.lt(0);
  return [isLeft.select(smaller, larger), isLeft.select(larger, smaller).copySign(y)];
}

/** z / |z|, and zero for zero. One infinite part gives the direction of its axis. */
export function sign(x: Term, y: Term): Parts {
  const [scale] = scaleFor(x, y);
  const [a, b] = [x.mul(scale), y.mul(scale)];
  const modulus = hypot(a, b);
  const isUndefined = isNan(x)
    .or(isNan(y))
    .or(isInfinite(x).and(isInfinite(y)));
  const directionOf = (part: Term) => isInfinite(part).select(x.like(1).copySign(part), part.div(modulus));
  return [a, b].map((part) => isUndefined.select(NaN, modulus.eq(0).select(0, directionOf(part)))) as Parts;
}

/** By repeated squaring. It never multiplies by 1, which would make NaN of an infinite part. */
function wholePower(base: Term, exponent: Term): Term {
  const { builder } = base;
  const [result, square] = [builder.variable(base.like(1)), builder.variable(base)];
  const bits = builder.variable(exponent.abs().to("int32"));
  const hasFactor = builder.variable(builder.constant("bool", false));
  builder.while(
    () => bits.get().ne(0),
    () => {
      const counts = bits.get().and(1).ne(0);
      result.set(counts.select(hasFactor.get().select(result.get().mul(square.get()), square.get()), result.get()));
      hasFactor.set(hasFactor.get().or(counts));
      square.set(square.get().mul(square.get()));
      bits.set(bits.get().shr(1));
    },
  );
  return rarely(exponent.lt(0), () => base.like(1).div(result.get()), result.get());
}

export function pow(base: Term, exponent: Term): Term {
  const [a, b] = partsOf(exponent);
  const isWhole = b.eq(0).and(a.trunc().eq(a)).and(a.abs().lt(MULTIPLIED_LIMIT));
  const byLogarithm = (): Term => {
    const [size, angle] = log(...partsOf(base));
    // A real exponent leaves the angle alone, even where the size is infinite.
    const turn = angle.mulAdd(a, b.eq(0).select(0, size.mul(b)));
    return fromParts(exp(size.mul(a).sub(angle.mul(b)), turn));
  };
  const power = rarely(isWhole.not(), byLogarithm, wholePower(base, isWhole.select(a, 0)));
  const ofZero = a.gt(0).select(a.like(0), NaN);
  return base.eq(0).and(exponent.ne(0)).select(ofZero.withImaginary(ofZero), power);
}
