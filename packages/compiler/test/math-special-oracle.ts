// The special functions by other methods than those that their polynomials were fitted to.
import { Decimal } from "decimal.js";
import { type Sampler, sample } from "./math-inputs.ts";
import type { FloatType } from "./math-kernels.ts";
import { LIMITS, PI, real, type Special, sin } from "./math-oracle.ts";

const Real = Decimal.clone({ precision: 60 });
const ROOT_PI = Real.sqrt(PI);

/** Maclaurin's series, which loses 18 digits at the most. */
function erf(x: Decimal): Decimal {
  if (x.abs().gt(6.5)) return Real.sub(1, erfc(x.abs())).mul(x.s);
  let [sum, power] = [x, x];
  for (let n = 1; power.abs().gt(x.abs().mul(1e-45)); n++) {
    power = power.mul(x).mul(x).div(-n);
    sum = sum.add(power.div(2 * n + 1));
  }
  return sum.mul(2).div(ROOT_PI);
}

/** Far out, the asymptotic series. */
function erfc(x: Decimal): Decimal {
  if (x.lte(6.5)) return Real.sub(1, erf(x));
  if (x.gt(30)) return new Real(0);
  let sum = new Real(0.5);
  for (let n = 42; n > 0; n--) sum = Real.sub(1, sum.mul(n - 0.5).div(x.mul(x)));
  return sum.div(x.mul(x).exp().mul(x).mul(ROOT_PI));
}

const SPOUGE = 26;
const SPOUGE_TERMS = Array.from({ length: SPOUGE - 1 }, (_, k) => {
  const factorial = Array.from({ length: k }, (_, at) => at + 1).reduce((all, each) => all.mul(-each), new Real(1));
  return Real.pow(SPOUGE - k - 1, k + 0.5)
    .mul(Real.exp(SPOUGE - k - 1))
    .div(factorial);
});

const sinPi = (x: Decimal): Decimal => (x.isInteger() ? new Real(0) : new Real(sin(PI.mul(x))));

/** Spouge's formula, and Euler's reflection. */
function lgamma(x: Decimal): Decimal {
  if (x.lt(0.5))
    return Real.div(PI, sinPi(x).abs())
      .ln()
      .sub(lgamma(Real.sub(1, x)));
  const sum = SPOUGE_TERMS.reduce((all, term, k) => all.add(term.div(x.add(k))), ROOT_PI.mul(Real.sqrt(2)));
  const shifted = x.add(SPOUGE - 1);
  return x.sub(0.5).mul(shifted.ln()).sub(shifted).add(sum.ln());
}

/** One step of Newton's method from an estimate, which squares its error. */
function erfinv(x: Decimal, estimate: Decimal): Decimal {
  return estimate.sub(erf(estimate).sub(x).mul(estimate.mul(estimate).exp()).mul(ROOT_PI).div(2));
}

interface Definition {
  readonly ulps: number;
  readonly draw: (s: Sampler) => number[];
  readonly truth: (x: Decimal, estimate: Decimal) => Decimal;
}

const angles = (s: Sampler) => [s.small(), s.between(0, 4), s.octaves(0, 20), s.nearOne()].map(s.signed);
const errors = (s: Sampler) => [
  s.signed(s.small()),
  s.between(-1, 1),
  s.between(-3, 6),
  s.between(0, s.overflow ** 0.5),
];
const factorials = (s: Sampler) => [
  s.signed(s.octaves(-100, 0)),
  s.between(0, 3),
  s.between(-9, 9),
  s.signed(s.between(8, s.overflow / 3.5)),
  s.nearOne(),
  2 * s.nearOne(),
  Math.round(s.between(-30, 0)) + s.octaves(-12, -1),
];

export const SPECIAL: Record<Special, Definition> = {
  cbrt: { ulps: 1, draw: (s) => [s.positive(), s.between(0, 9)].map(s.signed), truth: (x) => x.cbrt() },
  exp2: {
    ulps: 1.5,
    draw: (s) => [s.signed(s.small()), s.between(-1.5, 1.5) * s.overflow],
    truth: (x) => Real.pow(2, x),
  },
  sinPi: { ulps: 2, draw: angles, truth: sinPi },
  sinc: { ulps: 3.5, draw: angles, truth: (x) => sinPi(x).div(x).div(PI) },
  erf: { ulps: 1.5, draw: errors, truth: erf },
  erfc: { ulps: 4, draw: errors, truth: erfc },
  erfinv: {
    ulps: 3.5,
    draw: (s) => [s.small(), s.between(0, 1), 1 - Math.abs(1 - s.nearOne())].map(s.signed),
    truth: erfinv,
  },
  gamma: {
    ulps: 3,
    draw: factorials,
    truth: (x) =>
      lgamma(x)
        .exp()
        .mul(x.lt(0) ? sinPi(x).s : 1),
  },
  lgamma: { ulps: 2.5, draw: (s) => [...factorials(s), s.positive()], truth: lgamma },
};

/** Operands all over a function's domain, but for its poles and exact zeros. */
export function operandsFor(name: Special, type: FloatType, count: number): number[] {
  const isPlain = (x: number) => Number.isInteger(x) && x <= 2;
  return sample(type, count, SPECIAL[name].draw)
    .flat()
    .filter((x) => !isPlain(x));
}

const truths = new Map<string, Decimal>();

/** A result's error in ulps. Where lgamma of a negative number cancels, they are those of 1. */
export function ulpsOff(name: Special, type: FloatType, x: number, result: number): number {
  const { digits, leastExponent, round } = LIMITS[type];
  if (Number.isNaN(result)) return Infinity;
  const key = name === "erfinv" ? `${x} ${result}` : `${name} ${x}`;
  const truth = truths.get(key) ?? SPECIAL[name].truth(new Real(real(x)), new Real(real(result)));
  truths.set(key, truth);
  const nearest = round(truth.toNumber());
  if (!Number.isFinite(nearest) || !Number.isFinite(result)) return nearest === result ? 0 : Infinity;
  const size = Math.max(Math.abs(nearest), name === "lgamma" && x < 0 ? 1 : 0);
  const ulp = 2 ** Math.max(Math.floor(Math.log2(size)) + 1 - digits, leastExponent);
  return truth.sub(real(result)).abs().div(real(ulp)).toNumber();
}
