import type { Term } from "../ir/builder.ts";
import { exactProduct } from "./double-word.ts";
import { preciseExp } from "./exponential.ts";
import { log } from "./logarithm.ts";
import { polynomial } from "./polynomial.ts";
import { rarely } from "./rarely.ts";

/** From here on, erfc underflows in every type. */
const VANISHING = 27.3;

const erfNearZero = (x: Term): Term => x.mulAdd(polynomial("erf", x.mul(x)), x);

/** erfc(x), from x = ½ on. */
function tail(given: Term): Term {
  const x = given.like(VANISHING).min(given);
  // The exponential would magnify the rounding of the square.
  const decay = preciseExp(exactProduct(x.neg(), x));
  // Doubled until the end, so that a device without subnormals keeps the least normal results.
  const share = decay.div(x.add(0.5));
  return share.mulAdd(polynomial("erfc", x.sub(3).div(x.add(3))), share).mul(0.5);
}

export function erf(x: Term): Term {
  // Past 6 the result is 1, and a subnormal tail would only be slow.
  const far = () =>
    x
      .like(1)
      .sub(tail(x.abs().min(6)))
      .copySign(x);
  return rarely(x.abs().gt(1), far, erfNearZero(x));
}

export function erfc(x: Term): Term {
  const far = (): Term => {
    const rest = tail(x.abs());
    return x.lt(0).select(x.like(2).sub(rest), rest);
  };
  const near = x.neg().mulAdd(polynomial("erf", x.mul(x)), x.like(1).sub(x));
  return rarely(x.abs().gt(0.5), far, near);
}

/** The variable w is that of Giles, "Approximating the erfinv Function" (2011). */
export function erfinv(x: Term): Term {
  const w = log(x.neg().fma(x, 1)).neg();
  const far = (): Term => {
    const root = w.sqrt();
    return w.eq(Infinity).select(w, polynomial("erfinvTail", root.sub(3.5)).add(root));
  };
  return rarely(w.gt(5), far, polynomial("erfinv", w.sub(2))).mul(x);
}
