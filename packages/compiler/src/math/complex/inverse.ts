// The inverse functions, by the formulas in Kahan's "Branch Cuts for Complex Elementary Functions".
import type { Term } from "../../ir/builder.ts";
import { isNan } from "../classify.ts";
import { formatOf } from "../format.ts";
import { asinh } from "../hyperbolic.ts";
import { atan2 } from "../inverse-trigonometric.ts";
import { log, log1p } from "../logarithm.ts";
import { hypot } from "../power.ts";
import { rarely, rarelyEach } from "../rarely.ts";
import { logModulus } from "./logarithm.ts";
import { largerPart, type Parts } from "./parts.ts";
import { sqrt } from "./power.ts";

/** Whether 1 is nothing beside z². */
const isFar = (x: Term, y: Term): Term => largerPart(x, y).gt(1 / formatOf(x).epsilon);

/** √(1 − z), √(1 + z), and the imaginary part of asin(z). */
function rootsOf(x: Term, y: Term): [below: Parts, above: Parts, height: Term] {
  const [below, above] = [sqrt(x.like(1).sub(x), y.neg()), sqrt(x.add(1), y)];
  const height = asinh(below[0].mul(above[1]).sub(below[1].mul(above[0])));
  const far = () => logModulus(x, y, x.like(Infinity)).add(Math.LN2);
  return [below, above, rarely(isFar(x, y), far, height).copySign(y)];
}

export function asin(x: Term, y: Term): Parts {
  const [below, above, height] = rootsOf(x, y);
  const run = isFar(x, y).select(y.abs(), below[0].mul(above[0]).sub(below[1].mul(above[1])));
  return [x.eq(0).select(x, atan2(x, run)), height];
}

export function acos(x: Term, y: Term): Parts {
  const [below, above, height] = rootsOf(x, y);
  const far = isFar(x, y);
  const angle = atan2(far.select(y.abs(), below[0]), far.select(x, above[0]));
  return [x.eq(0).select(Math.PI / 2, far.select(angle, angle.add(angle))), height.neg()];
}

export function acosh(x: Term, y: Term): Parts {
  const [angle, height] = acos(x, y);
  return [height.abs(), angle.copySign(y)];
}

export function atanh(x: Term, y: Term): Parts {
  const size = x.abs();
  const gap = x.like(1).sub(size);
  const ratio = size.mul(4).div(gap.mulAdd(gap, y.mul(y)));
  // Beside the pole, y² may underflow.
  const isAtPole = gap.eq(0).and(y.abs().lt(formatOf(x).epsilon));
  const height = rarely(isAtPole, () => log(y.abs()).mulAdd(-0.5, Math.LN2 / 2), log1p(ratio).mul(0.25));
  const angle = atan2(y.add(y), gap.mul(size.add(1)).sub(y.mul(y))).mul(0.5);
  const far = (): Parts => {
    const half = hypot(x.mul(0.5), y.mul(0.5));
    const reciprocal = half.eq(Infinity).select(0, size.div(half).mul(0.25).div(half));
    return [
      reciprocal,
      isNan(y)
        .or(isNan(half))
        .select(NaN, x.like(Math.PI / 2).copySign(y)),
    ];
  };
  const [a, b] = rarelyEach(isFar(x, y), far, [height, angle]);
  return [x.eq(0).select(x, a.copySign(x)), b];
}
