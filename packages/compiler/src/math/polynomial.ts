import type { Term } from "../ir/builder.ts";
import { POLYNOMIALS } from "./coefficients.ts";
import { formatOf } from "./format.ts";

const LONGEST_CHAIN = 8;

/** Horner's rule, on coefficients that start with the lowest power. */
export function horner(x: Term, coefficients: readonly number[]): Term {
  const highest = x.like(coefficients[coefficients.length - 1]);
  return coefficients.slice(0, -1).reduceRight((sum, coefficient) => sum.mulAdd(x, coefficient), highest);
}

/** E and O such that the polynomial is E + x O. */
export function evenAndOdd(square: Term, coefficients: readonly number[]): [even: Term, odd: Term] {
  const ofParity = (parity: number) => coefficients.filter((_, power) => power % 2 === parity);
  return [horner(square, ofParity(0)), horner(square, ofParity(1))];
}

/** One of the fitted polynomials, at `x`. */
export function polynomial(name: keyof typeof POLYNOMIALS, x: Term): Term {
  const coefficients = POLYNOMIALS[name][formatOf(x).type];
  if (coefficients.length <= LONGEST_CHAIN) return horner(x, coefficients);
  // Two chains halve the latency. The lowest term comes last, so that only one rounding is as large as the result's.
  const [even, odd] = evenAndOdd(x.mul(x), coefficients.slice(1));
  return odd.mulAdd(x, even).mulAdd(x, coefficients[0]);
}
