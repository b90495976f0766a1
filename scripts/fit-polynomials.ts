// Writes the math library's coefficients and constants, and prints each fit's error.
// Run it with `npx tsx scripts/fit-polynomials.ts`, and then the formatter. Given names, it fits only those again.
import { writeFileSync } from "node:fs";
import { Decimal } from "decimal.js";
import { POLYNOMIALS } from "../packages/compiler/src/math/coefficients.ts";
import { erf, erfinvRatio, LOG_ROOT_TWO_PI, logGamma, PI, Real, scaledErfc, stirling } from "./special-values.ts";

const GRID_SIZE = 600;

interface Width {
  readonly digits: number;
  readonly exponentBits: number;
  readonly round: (value: number) => number;
}

const FLOAT32: Width = { digits: 24, exponentBits: 8, round: Math.fround };
const FLOAT64: Width = { digits: 53, exponentBits: 11, round: (value) => value };

/** The polynomial should be `value` here. A miss, times `weight`, is the relative error of the function it serves. */
interface Sample {
  readonly at: Decimal;
  readonly value: Decimal;
  readonly weight: Decimal;
}

interface Fit {
  readonly terms: number;
  readonly range: [number, number];
  /** The whole function is `leading + factor * P(t)`. */
  readonly form: (t: Decimal) => [whole: Decimal, leading: Decimal.Value, factor: Decimal];
}

/** A float's exact value, where its shortest decimal would only be near. */
const exactly = (value: number): Decimal => new Real(value.toPrecision(70));

/** Gauss–Jordan elimination of an augmented matrix. */
function solve(rows: Decimal[][]): Decimal[] {
  for (let column = 0; column < rows.length; column++) {
    const pivot = rows[column].map((entry) => entry.div(rows[column][column]));
    rows = rows.map((row, i) => (i === column ? pivot : row.map((entry, j) => entry.sub(row[column].mul(pivot[j])))));
  }
  return rows.map((row) => row[rows.length]);
}

/** The positions of `count` peaks that alternate in sign, none of them lower than `level`. */
function alternatingPeaks(errors: number[], count: number, level: number): number[] {
  const peaks: number[] = [];
  const size = (position: number) => Math.abs(errors[position]);
  for (const [position, error] of errors.entries()) {
    if (size(position) < level) continue;
    const last = peaks.at(-1);
    if (last === undefined || Math.sign(error) !== Math.sign(errors[last])) peaks.push(position);
    else if (size(position) > size(last)) peaks[peaks.length - 1] = position;
  }
  while (peaks.length > count) peaks.splice(size(peaks[0]) < size(peaks[peaks.length - 1]) ? 0 : -1, 1);
  return peaks;
}

/** Remez's exchange: the polynomial with the least greatest weighted error over the samples. */
function remez(samples: Sample[], terms: number): Decimal[] {
  let peaks = Array.from({ length: terms + 1 }, (_, i) => Math.floor(((i + 0.6) * samples.length) / (terms + 1)));
  for (;;) {
    const equations = peaks.map((position, i) => {
      const { at, value, weight } = samples[position];
      return [...Array.from({ length: terms }, (_, power) => at.pow(power)), Real.div((-1) ** i, weight), value];
    });
    const coefficients = solve(equations).slice(0, terms);
    const errors = samples.map(({ at, value, weight }) => {
      const estimate = coefficients.reduceRight((sum, coefficient) => sum.mul(at).add(coefficient));
      return estimate.sub(value).mul(weight).toNumber();
    });
    const level = Math.min(...peaks.map((position) => Math.abs(errors[position])));
    if (errors.every((error) => Math.abs(error) <= level * 1.001)) return coefficients;
    peaks = alternatingPeaks(errors, terms + 1, level);
  }
}

/** Rounds one coefficient at a time and fits the rest again, so that they make up for its rounding. */
function fitPolynomial(name: string, { terms, range: [from, to], form }: Fit, width: Width): number[] {
  let samples = Array.from({ length: GRID_SIZE }, (_, i): Sample => {
    const at = new Real(from + ((to - from) * (1 - Math.cos((Math.PI * (i + 0.5)) / GRID_SIZE))) / 2);
    const [whole, leading, factor] = form(at);
    return { at, value: whole.sub(leading).div(factor), weight: factor.div(whole).abs() };
  });
  const coefficients: number[] = [];
  while (coefficients.length < terms) {
    const lowest = width.round(remez(samples, terms - coefficients.length)[0].toNumber());
    coefficients.push(lowest);
    samples = samples.map(({ at, value, weight }) => ({
      at,
      value: value.sub(exactly(lowest)).div(at),
      weight: weight.mul(at.abs()),
    }));
  }
  const error = Math.max(...samples.map(({ value, weight }) => value.mul(weight).abs().toNumber()));
  console.log(`${name}, ${terms} terms: ${(error * 2 ** width.digits).toPrecision(2)} × 2^-${width.digits}`);
  return coefficients;
}

/** Positive floats that add up to `value`. All but the last are cut off at the given numbers of digits. */
function split(value: Decimal, digits: number[], width: Width): number[] {
  if (digits.length === 0) return [width.round(value.toNumber())];
  const unit = 2 ** (Math.floor(Math.log2(value.toNumber())) + 1 - digits[0]);
  const head = value.div(exactly(unit)).floor().toNumber() * unit;
  return [head, ...split(value.sub(exactly(head)), digits.slice(1), width)];
}

/** The form x + x³ P(x²). */
function odd(whole: (x: Decimal) => Decimal): Fit["form"] {
  return (square) => [whole(square.sqrt()), square.sqrt(), square.pow(1.5)];
}

const FITS: Record<string, [comment: string, fit: (isSingle: boolean) => Fit]> = {
  exp: [
    "exp(r) = 1 + r + r² P(r), for |r| ≤ ln(2) / 2.",
    (isSingle) => ({ terms: isSingle ? 5 : 10, range: [-0.347, 0.347], form: (r) => [r.exp(), r.add(1), r.pow(2)] }),
  ],
  expm1: [
    "exp(r) − 1 = r + r² P(r), for |r| ≤ ln(2) / 2.",
    (isSingle) => ({ terms: isSingle ? 6 : 11, range: [-0.347, 0.347], form: (r) => [r.exp().sub(1), r, r.pow(2)] }),
  ],
  log: [
    "For √½ ≤ 1 + f ≤ √2, log(1 + f) = f + f² P(f) in float32, and 2s + s³ P(s²) with s = f / (2 + f) in float64.",
    (isSingle) =>
      isSingle
        ? { terms: 8, range: [-0.293, 0.4143], form: (f) => [f.add(1).ln(), f, f.pow(2)] }
        : { terms: 7, range: [0, 0.02944], form: (z) => [z.sqrt().atanh().mul(2), z.sqrt().mul(2), z.pow(1.5)] },
  ],
  preciseLog: [
    "log(1 + f) = u + u³ / 12 + u⁵ P(u²) with u = 2f / (2 + f), to more digits than the type has.",
    (isSingle) => ({
      terms: isSingle ? 3 : 7,
      range: [0, 0.1178],
      form: (z) => [z.sqrt().div(2).atanh().mul(2), z.div(12).add(1).mul(z.sqrt()), z.pow(2.5)],
    }),
  ],
  sin: [
    "sin(r) = r + r³ P(r²), for |r| ≤ π / 2 and as far beyond as a misrounded quotient leaves r.",
    (isSingle) => ({ terms: isSingle ? 4 : 8, range: [0, isSingle ? 2.6 : 2.47], form: odd((r) => r.sin()) }),
  ],
  cot: [
    "r cot(r) = 1 + r² P(r²), for |r| ≤ π / 4 and likewise beyond.",
    (isSingle) => ({
      terms: isSingle ? 4 : 9,
      range: [0, isSingle ? 0.66 : 0.618],
      form: (z) => [z.sqrt().mul(z.sqrt().cos()).div(z.sqrt().sin()), 1, z],
    }),
  ],
  asin: [
    "asin(x) = x + x³ P(x²), for |x| ≤ ½.",
    (isSingle) => ({ terms: isSingle ? 5 : 12, range: [0, 0.25], form: odd((x) => x.asin()) }),
  ],
  atan: [
    "atan(x) = x + x³ P(x²), for |x| ≤ 1.",
    (isSingle) => ({
      terms: isSingle ? 8 : 20,
      range: [0, 1],
      form: odd((x) => x.div(x.pow(2).add(1).sqrt().add(1)).atan().mul(2)),
    }),
  ],
  sinPi: [
    "sin(πr) = πr + r³ P(r²), for |r| ≤ ½.",
    (isSingle) => ({
      terms: isSingle ? 4 : 8,
      range: [0, 0.25],
      form: (z) => [z.sqrt().mul(PI).sin(), z.sqrt().mul(PI), z.pow(1.5)],
    }),
  ],
  erf: [
    "erf(x) = x + x P(x²), for |x| ≤ 1.",
    (isSingle) => ({ terms: isSingle ? 7 : 13, range: [0, 1], form: (z) => [erf(z.sqrt()), z.sqrt(), z.sqrt()] }),
  ],
  erfc: [
    "(1 + 2x) exp(x²) erfc(x) = 1 + P(q) with q = (x − 3) / (x + 3), from x = ½ until erfc underflows.",
    (isSingle) => ({
      terms: isSingle ? 9 : 21,
      range: [-0.715, isSingle ? 0.55 : 0.805],
      form(q) {
        const x = q.add(1).mul(3).div(Real.sub(1, q));
        return [scaledErfc(x).mul(x.mul(2).add(1)), 1, new Real(1)];
      },
    }),
  ],
  erfinv: [
    "erfinv(x) = x P(w − 2) with w = −log(1 − x²), for w ≤ 5.",
    (isSingle) => ({ terms: isSingle ? 10 : 22, range: [-2, 3], form: (t) => [erfinvRatio(t.add(2)), 0, new Real(1)] }),
  ],
  erfinvTail: [
    "erfinv(x) = x (√w + P(√w − 3.5)), for w ≥ 5 and up to the last x below 1.",
    (isSingle) => ({
      terms: isSingle ? 9 : 30,
      range: [-1.265, isSingle ? 0.5 : 2.51],
      form: (t) => [erfinvRatio(t.add(3.5).pow(2)), t.add(3.5), new Real(1)],
    }),
  ],
  logGamma: [
    "log Γ(2 + f) = f / 2 + f P(f), for |f| ≤ ½.",
    (isSingle) => ({ terms: isSingle ? 9 : 19, range: [-0.5, 0.5], form: (f) => [logGamma(f.add(2)), f.div(2), f] }),
  ],
  stirling: [
    "log Γ(x) = (x − ½) log(x) − x + log √(2π) + P(1 / x²) / x, for x ≥ 8. Its error is absolute.",
    (isSingle) => ({
      terms: isSingle ? 2 : 7,
      range: [0, 1 / 64],
      form(z) {
        const x = Real.div(1, z.sqrt());
        return [logGamma(x).sub(stirling(x)).add(1), 1, z.sqrt()];
      },
    }),
  ],
};

const short = ({ digits, exponentBits }: Width) => [digits - exponentBits];
const full = ({ digits }: Width) => [digits];

const SPLITS: Record<string, [comment: string, value: Decimal, digits: (width: Width) => number[]]> = {
  ln2: ["ln(2). The first part times any exponent is exact.", Real.ln(2), short],
  log10Of2: ["log10(2). The first part times any exponent is exact.", Real.log10(2), short],
  log2OfE: ["1 / ln(2).", Real.div(1, Real.ln(2)), full],
  log10OfE: ["1 / ln(10).", Real.div(1, Real.ln(10)), full],
  twelfth: ["1 / 12.", Real.div(1, 12), full],
  stirling: ["log √(2π) − ½.", LOG_ROOT_TWO_PI.sub(0.5), full],
  pi: ["π.", PI, ({ digits }) => [digits, digits]],
};

/** Enough words for the greatest float64, and a window of six after it. */
function inversePiWords(): string[] {
  const Long = Decimal.clone({ precision: 450 });
  const bits = BigInt(
    Long.pow(2, 32 * 38)
      .div(Long.acos(-1))
      .floor()
      .toFixed(),
  );
  return Array.from({ length: 39 }, (_, i) => `0x${BigInt.asUintN(32, bits >> BigInt(32 * (38 - i))).toString(16)}`);
}

function declaration(name: string, comment: string, values: (width: Width) => number[]): string {
  const single = values(FLOAT32).map((value) => Number(value.toPrecision(9)));
  return `/** ${comment} */\n${name}: {\nfloat32: [${single}],\nfloat64: [${values(FLOAT64)}],\n},`;
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(FITS);
const polynomials = Object.entries(FITS).map(([name, [comment, describe]]) =>
  declaration(name, comment, (width) =>
    chosen.includes(name)
      ? fitPolynomial(name, describe(width === FLOAT32), width)
      : POLYNOMIALS[name as keyof typeof POLYNOMIALS][width === FLOAT32 ? "float32" : "float64"],
  ),
);
const parts = Object.entries(SPLITS).map(([name, [comment, value, digits]]) =>
  declaration(name, comment, (width) => split(value, digits(width), width)),
);

writeFileSync(
  new URL("../packages/compiler/src/math/coefficients.ts", import.meta.url),
  `// Generated by scripts/fit-polynomials.ts.
// biome-ignore-all lint/suspicious/noApproximativeNumericConstant: these are parts of constants, cut off on purpose.

/** Minimax polynomials P, lowest power first. */
export const POLYNOMIALS = {\n${polynomials.join("\n")}\n};

/** Constants as sums of positive floats, largest first. */
export const PARTS = {\n${parts.join("\n")}\n};

/** 1 / π in base 2³², starting with its integer part. */
export const INVERSE_PI_WORDS = [${inversePiWords()}];
`,
);
