import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { callFunction } from "./harness/calls.ts";
import { onEachDevice } from "./harness/devices.ts";

type Row = [x: number, y: number, real: number, imaginary: number];

const { PI, LN2, LN10, sqrt, log } = Math;
const INF = Infinity;
/** acosh(2), which is the height on the cuts of the inverse sines. */
const HEIGHT = log(2 + sqrt(3));

// The array API standard's special cases, and a point on each branch cut. Every row also stands for its conjugate.
// biome-ignore format: a table.
const SPECIAL_CASES = {
  sqrt: [[0, 0, 0, 0], [-0, 0, 0, 0], [-4, 0, 0, 2], [1, INF, INF, INF], [NaN, INF, INF, INF], [-INF, 1, 0, INF], [INF, 1, INF, 0], [INF, NaN, INF, NaN], [NaN, 1, NaN, NaN], [3, 4, 2, 1]],
  exp: [[0, 0, 1, 0], [1, INF, NaN, NaN], [INF, 0, INF, 0], [-INF, 2, -0, 0], [INF, 2, -INF, INF], [NaN, 0, NaN, 0], [INF, NaN, INF, NaN]],
  exp2: [[100, 0, 2 ** 100, 0], [-INF, 1, 0, 0], [INF, 0, INF, 0]],
  expm1: [[0, 0, 0, 0], [INF, 0, INF, 0], [-INF, 2, -1, 0], [NaN, 0, NaN, 0], [1e-10, 1e-10, 1e-10, 1.0000000001e-10]],
  log: [[-0, 0, -INF, PI], [0, 0, -INF, 0], [-1, 0, 0, PI], [1, INF, INF, PI / 2], [-INF, INF, INF, 0.75 * PI], [INF, NaN, INF, NaN], [NaN, INF, INF, NaN], [1, 2 ** -40, 2 ** -81, 2 ** -40]],
  log1p: [[-1, 0, -INF, 0], [-2, 0, 0, PI], [-INF, 1, INF, PI], [NaN, INF, INF, NaN], [2 ** -60, 2 ** -60, 2 ** -60, 2 ** -60]],
  log2: [[-8, 0, 3, PI / LN2], [0, 0, -INF, 0]],
  log10: [[-100, 0, 2, PI / LN10], [0, 0, -INF, 0]],
  sinh: [[0, 0, 0, 0], [-0, 0, -0, 0], [INF, 0, INF, 0], [INF, 2, -INF, INF], [1, INF, NaN, NaN], [NaN, 0, NaN, 0]],
  cosh: [[0, 0, 1, 0], [-0, 0, 1, -0], [INF, 0, INF, 0], [-INF, 2, -INF, -INF], [INF, NaN, INF, NaN], [1, INF, NaN, NaN]],
  tanh: [[0, 0, 0, 0], [0, INF, 0, NaN], [1, INF, NaN, NaN], [INF, 1, 1, 0], [-1000, 1, -1, 0], [NaN, 0, NaN, 0]],
  sin: [[-0, 0, -0, 0], [0, INF, 0, INF], [2, INF, INF, -INF]],
  cos: [[0, 0, 1, -0], [0, INF, INF, -0], [2, INF, -INF, -INF]],
  tan: [[-0, 0, -0, 0], [1, 1000, 0, 1], [INF, 1, NaN, NaN]],
  asin: [[-0, 0, -0, 0], [2, 0, PI / 2, HEIGHT], [-2, 0, -PI / 2, HEIGHT], [0, NaN, 0, NaN], [1, INF, 0, INF]],
  acos: [[0, 0, PI / 2, -0], [2, 0, 0, -HEIGHT], [-2, 0, PI, -HEIGHT], [0, NaN, PI / 2, NaN], [-INF, INF, 0.75 * PI, -INF], [NaN, INF, NaN, -INF]],
  atan: [[0, 1, 0, INF], [0, 2, PI / 2, log(3) / 2], [-0, 2, -PI / 2, log(3) / 2], [INF, 1, PI / 2, 0]],
  asinh: [[0, 0, 0, 0], [0, 2, HEIGHT, PI / 2], [-0, 2, -HEIGHT, PI / 2], [INF, INF, INF, PI / 4], [NaN, 0, NaN, 0], [INF, NaN, INF, NaN]],
  acosh: [[0, 0, 0, PI / 2], [-2, 0, HEIGHT, PI], [2, 0, HEIGHT, 0], [-INF, 1, INF, PI], [NaN, INF, INF, NaN]],
  atanh: [[0, 0, 0, 0], [1, 0, INF, 0], [2, 0, log(3) / 2, PI / 2], [0, NaN, 0, NaN], [INF, INF, 0, PI / 2], [INF, NaN, 0, NaN], [1, 2 ** -100, 50.5 * LN2, PI / 4]],
  sign: [[3, 4, 0.6, 0.8], [-INF, 1, -1, 0], [INF, NaN, NaN, NaN]],
  round: [[2.5, 3.5, 2, 4], [-0.5, 0.25, -0, 0]],
} satisfies Record<string, Row[]>;

type Name = keyof typeof SPECIAL_CASES;

/** Rows whose results are in range, though the plain formula overflows on the way. */
function nearOverflow(greatestExponent: number): Partial<Record<Name, Row[]>> {
  const huge = 2 ** greatestExponent;
  const [past, tiny] = [Math.ceil(greatestExponent * LN2) + 2, 2 ** -40];
  const product = Math.exp(past / 2) * tiny * Math.exp(past / 2);
  const size = log(huge) + log(1.5 * Math.SQRT2);
  return {
    sqrt: [[huge, 1.875 * huge, 1.25 * sqrt(huge), 0.75 * sqrt(huge)]],
    exp: [[past, tiny, INF, product]],
    sinh: [[past, tiny, INF, product / 2]],
    cosh: [[-past, tiny, INF, -product / 2]],
    log: [[1.5 * huge, 1.5 * huge, size, PI / 4]],
    acosh: [[1.5 * huge, 1.5 * huge, size + LN2, PI / 4]],
    atanh: [[huge / 16, huge / 16, 8 / huge, PI / 2]],
    sign: [[1.5 * huge, 1.5 * huge, Math.SQRT1_2, Math.SQRT1_2]],
  };
}

onEachDevice(({ device, floats, pairs }) => {
  const complexOf = (dtype: string) => (dtype === "float32" ? "complex64" : "complex128");

  test.each(pairs(Object.keys(SPECIAL_CASES) as Name[], floats))(
    "%s in %s parts has the standard's cuts and special values",
    (name, float) => {
      const isSingle = float === "float32";
      const given: Row[] = [...SPECIAL_CASES[name], ...(nearOverflow(isSingle ? 127 : 1023)[name] ?? [])];
      const rows = given.flatMap(([x, y, a, b]): Row[] => [
        [x, y, a, b],
        [x, -y, a, -b],
      ]);
      const z = lw.array(
        rows.map(([re, im]) => ({ re, im })),
        { dtype: complexOf(float), device },
      );
      const results = callFunction(name, z).toArray() as lw.Complex[];
      const agrees = (found: number, expected: number) =>
        Object.is(found, expected) || Math.abs(found / expected - 1) <= (isSingle ? 2 ** -21 : 2 ** -50);
      const misses = rows
        .map((row, at) => ({ row, ...results[at] }))
        .filter(({ row, re, im }) => !agrees(re, row[2]) || !agrees(im, row[3]));
      expect(misses).toEqual([]);
    },
  );

  describe.each(floats)("pow in %s parts", (float) => {
    const dtype = complexOf(float);
    const power = (re: number, im: number, exponent: number | lw.Complex) =>
      lw
        .array([{ re, im }], { dtype, device })
        .pow(lw.array([exponent], { dtype, device }))
        .item();

    test("is exact for small whole exponents", () => {
      expect(power(1, 2, 3)).toEqual({ re: -11, im: -2 });
      expect(power(1, 1, 41)).toEqual({ re: 2 ** 20, im: 2 ** 20 });
      expect(power(1, 1, -3)).toEqual({ re: -0.25, im: -0.25 });
      expect(power(INF, 1, 1)).toEqual({ re: INF, im: 1 });
    });

    test("follows NumPy at zero", () => {
      expect([power(0, 0, 0), power(NaN, 1, 0)]).toEqual([
        { re: 1, im: 0 },
        { re: 1, im: 0 },
      ]);
      expect(power(0, 0, { re: 0.5, im: 1 })).toEqual({ re: 0, im: 0 });
      expect(power(0, 0, -1)).toEqual({ re: NaN, im: NaN });
    });

    test("takes the side of the cut that the zero's sign names", () => {
      expect(power(-4, 0, 0.5).im).toBeCloseTo(2, 5);
      expect(power(-4, -0, 0.5).im).toBeCloseTo(-2, 5);
      expect(power(0, 1, { re: 0, im: 1 }).re).toBeCloseTo(Math.exp(-PI / 2), 6);
    });
  });
});
