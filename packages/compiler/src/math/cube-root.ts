import type { Term } from "../ir/builder.ts";
import { isFinite as isFiniteTerm } from "./classify.ts";
import { exp } from "./exponential.ts";
import { log } from "./logarithm.ts";

export function cbrt(x: Term): Term {
  const magnitude = x.abs();
  const estimate = exp(log(magnitude).div(3));
  // The logarithm's error grows with the exponent. One step of Newton's method removes it.
  const root = magnitude.div(estimate.mul(estimate)).sub(estimate).div(3).add(estimate);
  return isFiniteTerm(x).and(x.ne(0)).select(root.copySign(x), x);
}
