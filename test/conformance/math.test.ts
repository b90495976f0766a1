import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { type Sampler, sample, specialOperands } from "../../packages/compiler/test/math-inputs.ts";
import { type Approximate, errorMeter, inDouble } from "../../packages/compiler/test/math-oracle.ts";
import { callFunction, callMethod } from "./harness/calls.ts";
import { FULL, onEachDevice } from "./harness/devices.ts";
import { download, expectArray, expectModel, valuesOf } from "./harness/expectations.ts";
import { combinations, specialValues } from "./harness/inputs.ts";
import { Model } from "./model/array.ts";
import { type DType, type FloatType, floatingOf, isFloat, NON_FLOATS } from "./model/dtypes.ts";

const MOST_ULPS = 4;

// The float64 oracle is far slower.
const SAMPLES = FULL ? { float32: 200_000, float64: 2000 } : { float32: 5000, float64: 150 };

const UNARY = "acos acosh asin asinh atan atanh cos cosh exp expm1 log log10 log1p log2 sin sinh tan tanh".split(" ");
const BINARY = ["atan2", "hypot", "logaddexp", "pow"];
const NAMES = [...UNARY, ...BINARY];

const singles = (s: Sampler) => [
  ...[s.positive(), s.subnormal(), s.small(), s.nearOne(), s.between(0, 1), s.octaves(0, 60)].map(s.signed),
  s.positive(),
  s.between(0, 8),
  s.between(-1.2 * s.overflow, 1.1 * s.overflow),
];

const couples = (s: Sampler) =>
  singles(s).flatMap((x) => [
    [x, s.signed(s.positive())],
    [x, x * s.between(-2, 2)],
    [x, Math.round(s.between(-9, 9))],
    // Takes a power of x anywhere in the range.
    [Math.abs(x), s.between(-1.2 * s.overflow, 1.05 * s.overflow) / Math.log(Math.abs(x))],
  ]);

function rowsFor(name: string, dtype: DType): Model[] {
  const arity = BINARY.includes(name) ? 2 : 1;
  if (!isFloat(dtype)) return combinations(...Array.from({ length: arity }, () => specialValues(dtype)));
  const rows = [...specialOperands(dtype, arity), ...sample(dtype, SAMPLES[dtype], arity === 1 ? singles : couples)];
  return rows[0].map((_, position) => Model.from(dtype, [rows.length], (i) => rows[i][position]));
}

const oracleOf = (name: string) => (name === "logaddexp" ? "logAddExp" : name) as Approximate;

function makeTrial(name: string, dtype: DType, result: FloatType) {
  const operands = rowsFor(name, dtype);
  const columns = operands.map((operand) => operand.astype(result).values.map(Number));
  const rows = columns[0].map((_, i) => columns.map((column) => column[i]));
  return { operands, rows, meters: rows.map((row) => errorMeter(oracleOf(name), result, row)) };
}

const trials = new Map<string, ReturnType<typeof makeTrial>>();

/** The devices share the oracle's answers. */
function trialOf(name: string, dtype: DType, result: FloatType) {
  const key = `${name} ${dtype} ${result}`;
  const trial = trials.get(key) ?? makeTrial(name, dtype, result);
  trials.set(key, trial);
  return trial;
}

onEachDevice(({ device, upload, pairs, sample, floats, narrow, operandsOf, isFlushed }) => {
  const ofFloats = NAMES.flatMap((name) => floats.map((dtype): [string, DType] => [name, dtype]));
  // The pow of integers is an integer.
  const ofOthers = sample(
    pairs(
      NAMES.filter((name) => name !== "pow"),
      NON_FLOATS,
    ),
    4,
  );

  const isExcused = (name: string, operands: number[], value: unknown) =>
    operands.some(isFlushed) || (value === 0 && isFlushed(inDouble(oracleOf(name), operands)));

  test.each([...ofFloats, ...ofOthers])(`%s of %s is within ${MOST_ULPS} ulps over its whole range`, (name, dtype) => {
    const result = narrow(floatingOf(dtype));
    const { operands, rows, meters } = trialOf(name, dtype, result);
    const [first, ...others] = operands.map(upload);
    const found = callFunction(name, first, ...others);
    expect(found.dtype).toBe(result);
    const misses = valuesOf(found)
      .map((value, i) => ({ operands: rows[i], value, ulps: meters[i](Number(value)) }))
      .filter(({ operands, value, ulps }) => !(ulps <= MOST_ULPS || isExcused(name, operands, value)));
    expect(misses.slice(0, 5)).toEqual([]);
    expectModel(callMethod(first, name, ...others), download(found), "the method");
  });

  test("logaddexp counts a subnormal term beside a tiny one", () => {
    const [x, y] = combinations(
      Model.of("float32", [2e-38, 1e-36, -1e-35, 1e-32]),
      Model.of("float32", [-87.5, -90, -99]),
    );
    const isAccurate = (found: unknown, _: unknown, i: number) =>
      errorMeter("logAddExp", "float32", [x.values[i], y.values[i]].map(Number))(Number(found)) <= MOST_ULPS;
    expectModel(lw.logaddexp(upload(x), upload(y)), x, "found against the tiny one", isAccurate);
  });

  describe.each(floats)("in %s", (dtype) => {
    const vector = (...values: number[]) => lw.array(values, { dtype, device });

    test("tanh saturates", () => {
      expectArray(vector(45, 100, Infinity, -1000).tanh(), dtype, [1, 1, 1, -1]);
    });

    test("pow handles negative and zero bases", () => {
      expectArray(vector(-2, -9, 0).pow(vector(5, 0.5, 0)), dtype, [-32, NaN, 1]);
    });

    test.each(sample([2, 0.5, -1, 3, 1, 0], 2))("pow with the plain exponent %d is as accurate as any", (exponent) => {
      const bases = operandsOf(dtype);
      const isAccurate = (found: unknown, base: unknown) =>
        errorMeter("pow", dtype, [Number(base), exponent])(Number(found)) <= MOST_ULPS ||
        (found === 0 && isFlushed(Number(base) ** exponent));
      expectModel(upload(bases).pow(exponent), bases, "found against its base", isAccurate);
    });
  });
});
