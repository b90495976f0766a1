import { describe, expect, test } from "vitest";
import { Builder } from "../src/ir/builder.ts";
import { sample, specialOperands } from "./math-inputs.ts";
import {
  buildKernel,
  evaluate,
  FLOAT_TYPES,
  FUNCTIONS,
  type Name,
  type Operands,
  statementsOf,
} from "./math-kernels.ts";
import { LIMITS } from "./math-oracle.ts";

const range = (from: number, to: number) => Array.from({ length: to - from + 1 }, (_, i) => from + i);
const isNegative = (x: number) => x < 0 || Object.is(x, -0);

const VARIANTS = FLOAT_TYPES.flatMap((type) => [false, true].map((fused) => ({ type, fused })));

describe.each(VARIANTS)("in $type, with fused = $fused", (variant) => {
  const { type } = variant;
  const { digits, leastExponent, greatestExponent, round } = LIMITS[type];

  /** Each case is the operands and then the result. */
  function expectExactly(name: Name, cases: Operands[]): void {
    const rows = cases.map((each) => each.slice(0, -1));
    const misses = evaluate(name, variant, rows)
      .map((result, i) => ({ name, operands: rows[i], result, expected: round(cases[i][rows[i].length]) }))
      .filter(({ result, expected }) => !Object.is(result, expected));
    expect(misses.slice(0, 5)).toEqual([]);
  }

  function expectSame(name: Name, rows: Operands[], oracle: (...operands: number[]) => number | boolean): void {
    const cases = rows.map((row) => [...row, Number(oracle(...row))]);
    expectExactly(name, cases);
  }

  test.each<[Name, ...number[]]>([
    ["exp", 0, 1],
    ["exp", -1000, 0],
    ["log", 1, 0],
    ["sin", Math.PI / 2, 1],
    ["sin", -Math.PI / 2, -1],
    ["cos", 0, 1],
    ["cos", Math.PI, -1],
    ["cos", 2 * Math.PI, 1],
    ["asin", 1, Math.PI / 2],
    ["acos", 0, Math.PI / 2],
    ["acos", -1, Math.PI],
    ["atan", 1, Math.PI / 4],
    ["atan", -Infinity, -Math.PI / 2],
    ["atan2", Infinity, Infinity, Math.PI / 4],
    ["atan2", Infinity, -Infinity, (3 * Math.PI) / 4],
    ["atan2", -0, -0, -Math.PI],
    ["atan2", 1, 0, Math.PI / 2],
    ["cosh", 0, 1],
    ["tanh", 45, 1],
    ["tanh", -100, -1],
    ["tanh", Infinity, 1],
    ["expm1", -Infinity, -1],
    ["pow", -9, 0.5, NaN],
    ["pow", 9, 0.5, 3],
    ["pow", 0, 0, 1],
    ["hypot", 3, 4, 5],
    ["logAddExp", 0, 0, Math.LN2],
    ["logAddExp", 7, -Infinity, 7],
    ["floorDivide", 1, 0.1, 9],
    ["floorDivide", -1, Infinity, -1],
    ["floorDivide", 0, -3, -0],
    ["floorDivide", -1, 0, -Infinity],
    ["remainder", -1, Infinity, Infinity],
    ["remainder", 6, -3, -0],
    ["nextAfter", 0, -0, -0],
    ["nextAfter", -(2 ** leastExponent), 1, -0],
    ["nextAfter", 1, 2, 1 + 2 ** (1 - digits)],
    ["nextAfter", 1, 0, 1 - 2 ** -digits],
  ])("%s is exact at a landmark, %d", (name, ...operandsAndResult) => expectExactly(name, [operandsAndResult]));

  test("log2 and pow are exact for every power of two", () => {
    const exponents = range(leastExponent, greatestExponent);
    const logarithms = exponents.map((k) => [2 ** k, k]);
    const powers = exponents.map((k) => [2, k, 2 ** k]);
    expectExactly("log2", logarithms);
    expectExactly("pow", powers);
  });

  test("log10 is exact for every normal power of ten", () => {
    const reach = Math.floor((greatestExponent - 1) * Math.log10(2));
    const cases = range(-reach, reach + 1).map((k) => [Number(`1e${k}`), k]);
    expectExactly("log10", cases);
  });

  test("pow is exact for integers whose power the type holds", () => {
    const cases = range(-300, 300).flatMap((x) => range(0, digits).map((y) => [x, y, Number(BigInt(x) ** BigInt(y))]));
    const held = cases.filter(([, , power]) => Math.abs(power) < 2 ** digits);
    expectExactly("pow", held);
  });

  test("pow(x, 1) is x", () => {
    const rows = sample(type, 4000, (s) => [s.positive(), s.between(0, 2)].map((x) => [s.signed(x), 1]));
    expectSame("pow", rows, (x) => x);
  });

  test("sin and cos never exceed 1", () => {
    const rows = sample(type, 4000, (s) => [Math.round(s.between(-9, 9)) * (Math.PI / 2) + s.signed(s.small())]);
    const results = [...evaluate("sin", variant, rows), ...evaluate("cos", variant, rows)];
    expect(Math.max(...results.map(Math.abs))).toBe(1);
  });

  const pairs = [
    ...specialOperands(type, 2),
    ...sample(type, 2000, (s) =>
      [
        [s.positive(), s.positive()],
        [s.positive(), s.subnormal()],
        [s.subnormal(), s.subnormal()],
        [s.octaves(digits - 3, digits + 3), s.between(1, 2)],
        [Math.round(s.between(0, 99)) / 10, Math.round(s.between(0, 9)) / 10],
      ].map((row) => row.map(s.signed)),
    ),
  ];

  /** Python's divmod, with NumPy's answer for a zero divisor. */
  function divmod(x: number, y: number): [quotient: number, remainder: number] {
    if (y === 0) return [x / y, NaN];
    let rest = x % y;
    let quotient = round(round(x - rest) / y);
    if (rest === 0) rest = y < 0 ? -0 : 0;
    else if (rest < 0 !== y < 0) [rest, quotient] = [rest + y, round(quotient - 1)];
    if (quotient === 0) return [isNegative(x / y) ? -0 : 0, rest];
    return [Math.floor(quotient) + (quotient - Math.floor(quotient) > 0.5 ? 1 : 0), rest];
  }

  test("fmod is exact", () => expectSame("fmod", pairs, (x, y) => x % y));

  test("floorDivide and remainder agree with Python", () => {
    expectSame("floorDivide", pairs, (x, y) => divmod(x, y)[0]);
    expectSame("remainder", pairs, (x, y) => divmod(x, y)[1]);
  });

  test("nextAfter leaves no number in between", () => {
    for (const [i, next] of evaluate("nextAfter", variant, pairs).entries()) {
      const [x, y] = pairs[i];
      if (Number.isNaN(x) || Number.isNaN(y)) expect(next).toBeNaN();
      else if (x === y) expect(next).toBe(y);
      else {
        expect(Math.sign(next - x)).toBe(Math.sign(y - x));
        expect([x, next]).toContain(round(Math.abs(x) < 1 ? (x + next) / 2 : x / 2 + next / 2));
      }
    }
  });

  test("numbers are classified", () => {
    const rows = specialOperands(type, 1);
    expectSame("isNan", rows, Number.isNaN);
    expectSame("isFinite", rows, Number.isFinite);
    expectSame("isInfinite", rows, (x) => Math.abs(x) === Infinity);
    const signedRows = rows.filter(([x]) => !Number.isNaN(x));
    expectSame("signBit", signedRows, isNegative);
  });
});

describe.each(Object.keys(FUNCTIONS) as Name[])("%s", (name) => {
  test("needs no float64 for float32, which some GPUs lack", () => {
    const statements = statementsOf(buildKernel(name, "float32").body);
    expect(statements.filter((each) => "result" in each && each.result.type === "float64")).toEqual([]);
  });

  test("keeps to what AVX2 has for 64 bits, outside its rare branches", () => {
    const slow = buildKernel(name, "float64").body.filter((each) => {
      if (each.kind === "convert") return each.operands[0].type !== "bool";
      return each.kind === "primitive" && each.primitive === "shr" && each.result.type === "int64";
    });
    expect(slow).toEqual([]);
  });
});

test("an integer operand is refused", () => {
  expect(() => FUNCTIONS.exp(new Builder().scalarParameter("int32"))).toThrow(/float32 or float64, not int32/);
});
