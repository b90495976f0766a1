// The special functions to 40 digits or more, as the targets of scripts/fit-polynomials.ts.
import { Decimal } from "decimal.js";

export const Real = Decimal.clone({ precision: 70 });
export const PI = Real.acos(-1);
const ROOT_PI = PI.sqrt();
export const LOG_ROOT_TWO_PI = PI.mul(2).ln().div(2);

/** exp(x²) erf(x), by a series whose terms are all positive. */
function scaledErf(x: Decimal): Decimal {
  const ratio = x.mul(x).mul(2);
  let [sum, term] = [x, x];
  for (let odd = 3; term.e > sum.e - 66; odd += 2) {
    term = term.mul(ratio).div(odd);
    sum = sum.add(term);
  }
  return sum.mul(2).div(ROOT_PI);
}

export const erf = (x: Decimal): Decimal => scaledErf(x).div(x.mul(x).exp());

/** exp(x²) erfc(x), for a positive x. */
export function scaledErfc(x: Decimal): Decimal {
  if (x.lt(4)) return x.mul(x).exp().sub(scaledErf(x));
  let fraction = x;
  for (let depth = 100; depth > 0; depth--) fraction = x.add(Real.div(depth / 2, fraction));
  return Real.div(1, fraction.mul(ROOT_PI));
}

/** erfinv(x) / x, where w = −log(1 − x²). It is Newton's method on the logarithm of erfc. */
export function erfinvRatio(w: Decimal): Decimal {
  const x = Real.sub(1, w.neg().exp()).sqrt();
  const target = w.add(x.add(1).ln()).neg();
  for (let root = w.sqrt().mul(0.9); ; ) {
    const scaled = scaledErfc(root);
    const step = scaled.ln().sub(root.mul(root)).sub(target).mul(scaled).mul(ROOT_PI).div(2);
    root = root.add(step);
    if (step.abs().lt(1e-18)) return root.div(x);
  }
}

/** The Bernoulli numbers B₂, B₄ and so on, by Akiyama and Tanigawa's table. */
function evenBernoulliNumbers(count: number): Decimal[] {
  const row: Decimal[] = [];
  const numbers = Array.from({ length: 2 * count + 1 }, (_, m) => {
    row[m] = Real.div(1, m + 1);
    for (let j = m; j > 0; j--) row[j - 1] = row[j - 1].sub(row[j]).mul(j);
    return row[0];
  });
  return numbers.filter((_, m) => m > 0 && m % 2 === 0);
}

const STIRLING_SERIES = evenBernoulliNumbers(12).map((number, k) => number.div((2 * k + 2) * (2 * k + 1)));

export const stirling = (x: Decimal): Decimal => x.sub(0.5).mul(x.ln()).sub(x).add(LOG_ROOT_TWO_PI);

/** For a positive x, from Stirling's series at x + 60. */
export function logGamma(x: Decimal): Decimal {
  const far = x.add(60);
  const rising = Array.from({ length: 60 }, (_, k) => x.add(k)).reduce((product, factor) => product.mul(factor));
  const series = STIRLING_SERIES.reduceRight((sum, coefficient) => sum.div(far.mul(far)).add(coefficient));
  return stirling(far).add(series.div(far)).sub(rising.ln());
}
