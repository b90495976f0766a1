import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { callMethod } from "./harness/calls.ts";
import { onEachDevice } from "./harness/devices.ts";
import { expectArray, expectError, expectModel, within } from "./harness/expectations.ts";
import { combinations, noise, randomSource, specialValues } from "./harness/inputs.ts";
import { Model } from "./model/array.ts";
import { type DType, epsilonOf, rangeOf } from "./model/dtypes.ts";
import { range, type Shape } from "./model/shapes.ts";

const WIDE_INTEGERS = ["int32", "int64", "uint32", "uint64"] as const;
const ULP = epsilonOf("float32");

const GEOMETRIES: [shape: Shape, axis: number][] = [
  [[3, 5], 1],
  [[2, 70_001], 1],
  [[70_001, 2], 0],
  [[257, 67], 0],
];

/** The mean, variance and deviation along an axis of a matrix of integers, from exact sums. */
function momentsOf(matrix: Model, axis: number) {
  const lines = axis === 1 ? matrix : matrix.transpose();
  const [count, length] = lines.shape;
  const sums = range(count).map((line) => {
    const values = lines.get(line).values.map(BigInt);
    const total = values.reduce((sum, value) => sum + value);
    return { total, spread: BigInt(length) * values.reduce((sum, value) => sum + value * value, 0n) - total * total };
  });
  const variances = sums.map(({ spread }) => Number(spread) / length ** 2);
  return { mean: sums.map(({ total }) => Number(total) / length), var: variances, std: variances.map(Math.sqrt) };
}

/** Integers that float32 would spoil, given their dtype and shape. */
const HARD_INTEGERS: Record<string, (dtype: DType, shape: Shape) => Model> = {
  "over the whole range": noise,
  "close together at the top of the range"(dtype, shape) {
    const [{ integer }, [, greatest]] = [randomSource(1), rangeOf(dtype)];
    return Model.from(dtype, shape, () => greatest - 123_456_789n - BigInt(integer(0, 9)));
  },
  "that cancel"(dtype, shape) {
    const [{ integer }, [least]] = [randomSource(2), rangeOf(dtype)];
    const sign = (flat: number) => ((Math.floor(flat / shape[1]) + (flat % shape[1])) % 2 && least < 0n ? -1 : 1);
    return Model.from(dtype, shape, (flat) => sign(flat) * 2_000_000_011 + integer(0, 9));
  },
};

onEachDevice(({ device, upload, pairs, hasFloat64, operandsOf, upToFlushing }) => {
  test("arange and linspace in float32 are within an ulp of float64's values", () => {
    const options = { dtype: "float32", device } as const;
    const expectSpaced = (found: lw.NDArray, element: (at: number) => number, about: string) =>
      expectModel(found, Model.from("float32", found.shape, element), about, upToFlushing(within(ULP, 2 ** -126)));
    for (const [start, stop, count] of [
      [-1, 1, 21],
      [-0.3, 700.1, 70_001],
      [1e7 + 0.1, -1e7, 1001],
      [0, 1e-36, 70_001],
      [-3e38, 3e38, 2],
      [0, 1e39, 11],
      [1e30, 1e30, 3],
    ]) {
      const step = (stop - start) / (count - 1);
      const element = (at: number) => (at === count - 1 ? stop : at * step + start);
      expectSpaced(lw.linspace(start, stop, count, options), element, `linspace(${start}, ${stop}, ${count})`);
    }
    for (const [start, stop, step] of [
      [-100.1, 100, 0.007],
      [2 ** 31 + 1, -(2 ** 31), -1_000_003],
    ]) {
      expectSpaced(lw.arange(start, stop, step, options), (at) => at * step + start, `arange(${start}, ${stop})`);
    }
    const tail = lw.arange(0.1, 2e6, 0.1, options).get("-100:");
    expectSpaced(tail, (at) => (19_999_899 + at) * 0.1 + 0.1, "past 2^24 elements");
  });

  test("arange and linspace give NumPy's integers from fractional steps", () => {
    const options = { dtype: "int32", device } as const;
    expectArray(lw.linspace(0, 2 ** 31 - 1, 4, options), "int32", [0, 715_827_882, 1_431_655_764, 2_147_483_647]);
    expectArray(lw.linspace(-1, 1, 7, options), "int32", [-1, -1, -1, 0, 0, 0, 1]);
    expectArray(lw.arange(16_777_217.5, 16_777_220, 1, options), "int32", [16_777_217, 16_777_218, 16_777_219]);
  });

  test("a function rounds a quotient of large integers to the right whole number", () => {
    const values = [4097 * 4097 - 2, -(4097 * 4097) - 2, 4097 * 4099, 2 ** 31 - 1, -(2 ** 31), 5, -5];
    const code = (i: number, n: number) => [Math.floor(i / n), Math.ceil(i / n), Math.trunc(i / n), (i / n) | 0];
    for (const n of [4097, -4097, 0]) {
      const found = lw.array(values, { dtype: "int32", device }).map(code, n);
      expect(found.map((each) => each.toArray())).toEqual(range(4).map((k) => values.map((i) => code(i, n)[k])));
    }
  });

  test("a whole quotient stays exact among integers, and as an index", () => {
    const values = [16_777_217, 20_000_001, -2_000_000_007, 2 ** 31 - 1, 0];
    const code = (i: number, n: number) => {
      const row = Math.floor(i / n);
      return [i - row * n, row % 10, (row * n + 1) | 0];
    };
    for (const n of [1000, 7, 0]) {
      const found = lw.array(values, { dtype: "int32", device }).map(code, n);
      expect(found.map((each) => each.toArray())).toEqual(range(3).map((k) => values.map((i) => code(i, n)[k])));
    }
    const [table, out] = [lw.zeros([2 ** 24 + 2], { dtype: "uint8", device }).set(-1, 9), lw.zeros([1], { device })];
    lw.kernel((_, table: lw.KernelArray<"uint8">, out: lw.KernelArray<"float32">, k: number) => {
      out[0] = table[Math.floor(k / 2)];
    }).launch({ size: 1 }, table, out, 2 ** 25 + 2);
    expect(out.item()).toBe(9);
  });

  if (hasFloat64) return;

  describe("without float64", () => {
    const ints = () => lw.array([1, 2], { dtype: "int32", device });
    const doubles = () => lw.array([0.1, 2 ** 24 + 1], { dtype: "float64", device: "cpu" });
    const dtype = "float64";

    test.each<[string, () => unknown]>([
      ["array", () => lw.array([1], { dtype, device })],
      ["array", () => lw.array(Float64Array.of(1), { device })],
      ["array", () => lw.array([Float64Array.of(1)], { device })],
      ["array", () => lw.array(doubles(), { device })],
      ["fromBuffer", () => lw.fromBuffer(new ArrayBuffer(8), dtype, { device })],
      ["zeros", () => lw.zeros([1], { like: doubles(), device })],
      ["arange", () => lw.arange(3, { dtype, device })],
      ["linspace", () => lw.linspace(0, 1, 3, { dtype, device })],
      ["eye", () => lw.eye(2, { dtype, device })],
      ["astype", () => ints().astype(dtype)],
      ["mean", () => ints().mean({ dtype })],
      ["to", () => doubles().to(device)],
      ["multiply", () => ints().multiply(Float64Array.of(1))],
      ["assign", () => ints().assign(Float64Array.of(1))],
      ["map", () => ints().map((a, b) => a + b, Float64Array.of(1))],
    ])("asking %s for it is a DTypeError that names the way out (%#)", (name, ask) => {
      expectError(ask, lw.DTypeError, name, "has no float64", '"float32"');
    });

    test("asking for it in a function is a CompileError", () => {
      expectError(() => ints().map(() => new Float64Array(1)[0]), lw.CompileError, "Float32Array");
      const kernel = lw.kernel((t, x: lw.KernelArray) => x.set(0, t.shared("float64", 1)[0]));
      expectError(() => kernel.launch({ threads: 1 }, ints()), lw.CompileError, "float32");
    });

    test("doubles come in as another dtype, and integers go out as doubles, with no rounding on the way", () => {
      for (const data of [doubles(), doubles().toTypedArray()]) {
        expectArray(lw.array(data, { dtype: "float32", device }), "float32", [Math.fround(0.1), 2 ** 24]);
        const whole = lw.array(data, { dtype: "int32", device });
        expectArray(lw.array(whole, { dtype, device: "cpu" }), dtype, [0, 2 ** 24 + 1]);
      }
    });

    const COMPARISONS = {
      less: (a: bigint, b: number) => a < b,
      equal: (a: bigint, b: number) => a <= b && a >= b,
      greaterEqual: (a: bigint, b: number) => a >= b,
    };

    test.each(pairs(WIDE_INTEGERS, Object.entries(COMPARISONS)))(
      "%s compares exactly with floats, in %j",
      (dtype, [name, holds]) => {
        const integers = Model.of(dtype, [...specialValues(dtype).values, ...noise(dtype, [40]).values]);
        const floats = Model.of("float32", [...integers.astype("float32").values, ...operandsOf("float32").values]);
        const [a, b] = combinations(integers, floats);
        const [left, right] = [a.values.map(BigInt), b.values.map(Number)];
        expectModel(
          callMethod(upload(a), name, upload(b)),
          Model.from("bool", a.shape, (at) => holds(left[at], right[at])),
        );
      },
    );

    describe.each(Object.entries(HARD_INTEGERS))("of integers %s", (_, make) => {
      test.each(pairs(WIDE_INTEGERS, GEOMETRIES))(
        "mean, var and std of %s in %j are within 4 ulps",
        (dtype, [odd, axis]) => {
          // An even count lets the signs cancel in full.
          const shape = odd.map((length, at) => (at === axis ? length + 1 : length));
          const model = make(dtype, shape);
          const x = upload(model);
          for (const [name, values] of Object.entries(momentsOf(model, axis))) {
            expectModel(callMethod(x, name, axis), Model.of("float32", values), name, within(4 * ULP));
          }
        },
      );
    });
  });
});
