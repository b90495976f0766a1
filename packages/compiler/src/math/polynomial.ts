import type { Input, Term } from "../ir/builder.ts";
import { POLYNOMIALS } from "./coefficients.ts";
import { formatOf } from "./format.ts";

const LONGEST_CHAIN = 8;

/** Horner's rule, on coefficients that start with the lowest power. */
export function horner(x: Term, coefficients: readonly Input[]): Term {
  return coefficients.map((each) => x.like(each)).reduceRight((sum, coefficient) => sum.mulAdd(x, coefficient));
}

/** One of the fitted polynomials, at `x`. */
export function polynomial(name: keyof typeof POLYNOMIALS, x: Term): Term {
  const coefficients = POLYNOMIALS[name][formatOf(x).type];
  if (coefficients.length <= LONGEST_CHAIN) return horner(x, coefficients);
  // Pairing terms halves the latency. The lowest comes last, so that only one rounding is as large as the result's.
  const [lowest, ...rest] = coefficients;
  const pairs = rest.flatMap((_, i) => (i % 2 ? [] : horner(x, rest.slice(i, i + 2))));
  return horner(x.mul(x), pairs).mulAdd(x, lowest);
}
