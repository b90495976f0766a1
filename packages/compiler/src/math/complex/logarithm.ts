import type { Term } from "../../ir/builder.ts";
import { addWords, type DoubleWord, exactProduct } from "../double-word.ts";
import { formatOf } from "../format.ts";
import { atan2 } from "../inverse-trigonometric.ts";
import * as real from "../logarithm.ts";
import { rarelyEach } from "../rarely.ts";
import { largerPart, type Parts } from "./parts.ts";

/** x² + y² + offset, accurate even where it cancels. */
const squaresPlus = (x: Term, y: Term, offset: Term): Term =>
  [x, y].reduce((sum: DoubleWord, part) => addWords(sum, exactProduct(part, part)), [offset, x.like(0)])[0];

/** x² + y² − 1. Taking 1 from the larger square loses nothing. */
const excessOf = (x: Term, y: Term): Term => squaresPlus(x.abs().max(y.abs()), x.abs().min(y.abs()), x.like(-1));

/** log |x + iy|. Near the unit circle it goes by `excess`, which is x² + y² − 1. */
export function logModulus(x: Term, y: Term, excess = excessOf(x, y)): Term {
  const { bias, leastNormal, epsilon } = formatOf(x);
  const sum = x.mulAdd(x, y.mul(y));
  const rescaled = (): [Term, Term] => {
    const octaves = Math.round(0.75 * bias);
    const isSmall = sum.lt(1);
    const [a, b] = [x, y].map((part) => part.mul(isSmall.select(x.like(2 ** octaves), 2 ** -octaves)));
    const square = largerPart(x, y)
      .eq(Infinity)
      .select(Infinity, a.mulAdd(a, b.mul(b)));
    return [square, isSmall.select(x.like(-octaves * Math.LN2), octaves * Math.LN2)];
  };
  const isNear = sum.sub(1).abs().lt(0.5);
  const rounded = excess.add(1);
  const lost = isNear.select(excess.sub(rounded.sub(1)).div(rounded), 0);
  const isInRange = sum.ge(leastNormal / epsilon).and(sum.lt(Infinity));
  const [square, shift] = rarelyEach(isInRange.not(), rescaled, [isNear.select(rounded, sum), lost.mul(0.5)]);
  return real.log(square).mulAdd(0.5, shift);
}

export const log = (x: Term, y: Term): Parts => [logModulus(x, y), atan2(y, x)];

export function log1p(x: Term, y: Term): Parts {
  const shifted = x.add(1);
  return [logModulus(shifted, y, squaresPlus(x, y, x.add(x))), atan2(y, shifted)];
}

export const log2 = (x: Term, y: Term): Parts => log(x, y).map((part) => part.mul(Math.LOG2E)) as Parts;

export const log10 = (x: Term, y: Term): Parts => log(x, y).map((part) => part.mul(Math.LOG10E)) as Parts;
