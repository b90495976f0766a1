import { array, broadcast, type DType } from "../index.ts";
import { type Check, expectElements, listOf, smallNumbers } from "./check.ts";

/** No multiple of a vector or a group, so that each kernel has leftovers. */
const LENGTH = 1003;

const NUMBER_ARRAYS = {
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  float32: Float32Array,
  float64: Float64Array,
} satisfies Partial<Record<DType, unknown>>;

const numberChecks = Object.entries(NUMBER_ARRAYS).map(
  ([dtype, Elements]): Check => ({
    name: `${dtype} arithmetic`,
    needsFloat64: dtype === "float64",
    run() {
      // Products overflow the narrow integers, which must wrap.
      const x = new Elements(smallNumbers(LENGTH).map((value) => value * 301.5));
      const y = new Elements(listOf(LENGTH, (at) => at % 113));
      const expected = new Elements(listOf(LENGTH, (at) => Math.max(x[at], y[at]) * y[at] + x[at]));
      expectElements("max(x, y) * y + x", array(x).maximum(y).multiply(y).add(x), expected);
    },
  }),
);

const longChecks = Object.entries({ int64: BigInt64Array, uint64: BigUint64Array }).map(
  ([dtype, Elements]): Check => ({
    name: `${dtype} arithmetic`,
    run() {
      const x = new Elements(listOf(LENGTH, (at) => BigInt(at) * 0x1f_1234_5678_9abdn));
      const y = new Elements(listOf(LENGTH, (at) => BigInt(at) * 0x1234_5677n + 1n));
      const expected = new Elements(listOf(LENGTH, (at) => x[at] * y[at] + x[at] / y[at]));
      expectElements("x * y + x // y", array(x).multiply(y).add(array(x).floorDivide(y)), expected);
    },
  }),
);

// Each runs on the device and in JavaScript alike. `v` is positive, and `unit` lies between −1 and 1.
const FAMILIES: Record<string, (v: number, unit: number) => Record<string, number>> = {
  "exponentials and logarithms": (v, unit) => ({
    exp: Math.exp(unit),
    expm1: Math.expm1(unit),
    log: Math.log(v),
    log1p: Math.log1p(v),
    log2: Math.log2(v),
    log10: Math.log10(v),
    pow: v ** unit,
  }),
  trigonometry: (v, unit) => ({
    sin: Math.sin(v),
    cos: Math.cos(v),
    tan: Math.tan(unit),
    asin: Math.asin(unit),
    acos: Math.acos(unit),
    atan2: Math.atan2(unit, v),
  }),
  "hyperbolic functions": (v, unit) => ({
    sinh: Math.sinh(unit),
    cosh: Math.cosh(unit),
    tanh: Math.tanh(v),
    asinh: Math.asinh(v),
    acosh: Math.acosh(v),
    atanh: Math.atanh(unit),
  }),
  "roots and rounding": (v, unit) => ({
    sqrt: Math.sqrt(v),
    cbrt: Math.cbrt(v),
    hypot: Math.hypot(v, unit),
    quotient: unit / v,
    remainder: v % 3,
    floor: Math.floor(v),
    round: Math.round(v),
  }),
};

/** Sixteen units in the last place: far less than fast math or a wrong reduction of an angle would lose. */
const TOLERANCES = { float32: 2 ** -19, float64: 2 ** -48 };

const mathChecks = (["float32", "float64"] as const).flatMap((dtype) =>
  Object.entries(FAMILIES).map(
    ([family, functions]): Check => ({
      name: `${dtype} ${family}`,
      needsFloat64: dtype === "float64",
      run() {
        // Fast math would lose the infinity and the NaN.
        const v = [...listOf(LENGTH, (at) => Math.fround(1.04 ** (at - 300))), Infinity, Number.NaN];
        const unit = v.map((_, at) => Math.fround(0.999 * Math.sin(at + 1)));
        const results = broadcast(functions, array(v, { dtype }), array(unit, { dtype }));
        const expected = v.map((value, at) => functions(value, unit[at]));
        for (const [name, result] of Object.entries(results)) {
          const wanted = expected.map((each) => each[name]);
          expectElements(name, result, wanted, TOLERANCES[dtype]);
        }
      },
    }),
  ),
);

export const elementwiseChecks: Check[] = [
  {
    name: "bool logic",
    run() {
      const [x, y] = [1, 2].map((seed) => smallNumbers(LENGTH, seed).map((value) => value > 0));
      const expected = x.map((value, at) => value === y[at]);
      expectElements("not (x xor y)", array(x).logicalXor(array(y)).logicalNot(), expected);
    },
  },
  ...numberChecks,
  ...longChecks,
  ...mathChecks,
];
