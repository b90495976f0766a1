import { describe, expect, test } from "vitest";
import { type Sampler, sample, specialOperands } from "./math-inputs.ts";
import { evaluate, FLOAT_TYPES, type FloatType, FUNCTIONS, type Operands } from "./math-kernels.ts";
import { type Approximate, errorMeter, LIMITS } from "./math-oracle.ts";

// The float64 oracle is far slower.
const SAMPLES = { float32: 10_000, float64: 300 };

type Draw = (sampler: Sampler) => (number | Operands)[];

const anywhere: Draw = (s) => [s.positive(), s.subnormal(), s.small(), s.between(0, 1), s.between(0, 8)].map(s.signed);

const exponents: Draw = (s) => [
  ...anywhere(s),
  s.between(-1.2 * s.overflow, 1.1 * s.overflow),
  s.signed(s.overflow + s.between(-2, 1)),
  -s.overflow - s.between(0, 40),
];

const positives: Draw = (s) => [s.positive(), s.subnormal(), s.nearOne(), s.between(0.5, 2), s.between(0, 100)];

const angles: Draw = (s) => [
  ...anywhere(s),
  s.signed(s.octaves(0, 60)),
  s.octaves(16, 20),
  s.octaves(38, 42),
  (Math.round(s.octaves(0, 44)) * Math.PI) / 2,
];

const ratios: Draw = (s) => [s.subnormal(), s.small(), s.nearOne(), s.between(0, 1), s.between(0.4, 0.9)].map(s.signed);

const pairs: Draw = (s) => {
  const [size, tiny] = [s.positive(), s.subnormal()];
  const rows = [
    [s.positive(), s.positive()],
    [size, size * s.between(0, 1)],
    [tiny, s.subnormal()],
    [s.between(0, 4), s.between(0, 4)],
    [s.small(), s.between(0, 100)],
  ];
  return rows.map((row) => row.map(s.signed));
};

/** Exponents that take each kind of base over the whole range of results. */
const powers: Draw = (s) => [
  ...[s.positive(), s.subnormal(), s.nearOne(), s.between(0.6, 1.5)].map((base) => [
    base,
    s.between(-1.2 * s.overflow, 1.05 * s.overflow) / Math.log(base),
  ]),
  [s.between(-9, 9), Math.round(s.between(-50, 50))],
  [s.between(-1, 9), s.between(-5, 5)],
];

const CASES: Record<Approximate, [ulps: number, draw: Draw]> = {
  exp: [1.5, exponents],
  expm1: [2, exponents],
  log: [2, positives],
  log1p: [2, (s) => [...anywhere(s), -s.nearOne()]],
  log2: [2.5, positives],
  log10: [2.5, positives],
  sin: [2.5, angles],
  cos: [2.5, angles],
  tan: [3.5, angles],
  asin: [2.5, ratios],
  acos: [1.5, ratios],
  atan: [2, (s) => [...anywhere(s), s.nearOne()]],
  atan2: [2, pairs],
  sinh: [2, exponents],
  cosh: [2, exponents],
  tanh: [3, exponents],
  asinh: [2.5, (s) => [...anywhere(s), s.octaves(0, 70)]],
  acosh: [2.5, (s) => [...positives(s), s.octaves(0, 70)]],
  atanh: [2.5, ratios],
  pow: [1.5, powers],
  hypot: [1.5, pairs],
  logAddExp: [2.5, pairs],
};

function expectAccurate(name: Approximate, type: FloatType, rows: Operands[]): void {
  const meters = rows.map((operands) => errorMeter(name, type, operands));
  for (const fused of [false, true]) {
    const misses = evaluate(name, { type, fused }, rows)
      .map((result, i) => ({ operands: rows[i], fused, result, ulps: meters[i](result) }))
      .filter(({ ulps }) => !(ulps <= CASES[name][0]));
    expect(misses.slice(0, 5)).toEqual([]);
  }
}

/** Floats that lie extremely near a multiple of π / 2: one for the long reduction, and one for the short. */
const WORST_ANGLES = {
  float32: [16367173 * 2 ** 72, 252.898208618164],
  float64: [6381956970095103 * 2 ** 797, 45.553093477052],
};

describe.each(FLOAT_TYPES)("in %s", (type) => {
  describe.each(Object.keys(CASES) as Approximate[])("%s", (name) => {
    const [ulps, draw] = CASES[name];

    test(`is within ${ulps} ulps over its whole range`, () => {
      expectAccurate(name, type, sample(type, SAMPLES[type], draw));
    });

    test("follows C for zeros, infinities, NaN and the ends of the range", () => {
      expectAccurate(name, type, specialOperands(type, FUNCTIONS[name].length));
    });
  });

  test.each(["sin", "cos", "tan"] as const)("%s survives the worst cancellation against π", (name) => {
    const worst = WORST_ANGLES[type].flatMap((angle) => [1, -1, 2, 4].map((factor) => angle * factor));
    // Every float32 multiple that the short reduction handles, and the first of the long one's.
    const multiples = Array.from({ length: type === "float32" ? 170_000 : 50 }, (_, k) => (k * Math.PI) / 2);
    const rows = [...worst, ...multiples].map((angle) => [LIMITS[type].round(angle)]);
    expectAccurate(name, type, rows);
  });
});
