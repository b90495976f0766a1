import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { onEachDevice } from "./harness/devices.ts";
import { expectError } from "./harness/expectations.ts";

const HALVES = [
  { dtype: "float16", fractionBits: 10, bias: 15, infinity: 0x7c00 },
  { dtype: "bfloat16", fractionBits: 7, bias: 127, infinity: 0x7f80 },
] as const;

const z = (re: number, im: number) => ({ re, im });
const count = (length: number) => Array.from({ length }, (_, at) => at);

/** The first few places at which two long lists differ. */
function mismatches(actual: ArrayLike<unknown>, expected: readonly unknown[]) {
  expect(actual.length).toBe(expected.length);
  return count(expected.length)
    .filter((at) => !Object.is(actual[at], expected[at]))
    .slice(0, 5)
    .map((at) => ({ at, actual: actual[at], expected: expected[at] }));
}

onEachDevice(({ device, hasFloat64, isFlushed, narrow }) => {
  describe.each(HALVES)("$dtype", ({ dtype, fractionBits, bias, infinity }) => {
    /** By the definition of the format. Infinity's pattern gives the power of two at which rounding overflows. */
    function magnitudeOf(bits: number): number {
      const [exponent, fraction] = [bits >> fractionBits, (bits % 2 ** fractionBits) / 2 ** fractionBits];
      return exponent === 0 ? fraction * 2 ** (1 - bias) : (1 + fraction) * 2 ** (exponent - bias);
    }
    const bitsIn = (x: lw.NDArray) => x.view("uint16").toTypedArray();
    const of = (data: lw.ArrayData) => lw.array(data, { dtype, device });

    test("every pattern widens exactly, and narrows to itself", () => {
      const values = count(2 ** 16).map((bits) => {
        const rest = bits & 0x7fff;
        const magnitude = rest < infinity ? magnitudeOf(rest) : rest === infinity ? Infinity : NaN;
        return bits === rest ? magnitude : -magnitude;
      });
      const x = lw.fromBuffer(Uint16Array.from(count(2 ** 16)), dtype, { device });
      expect(mismatches(x.toTypedArray(), values)).toEqual([]);
      if (hasFloat64) expect(mismatches(x.astype("float64").toTypedArray(), values)).toEqual([]);
      expect(mismatches(x.astype("float32").eval().astype(dtype).toTypedArray(), values)).toEqual([]);
      expect(mismatches(of(values).toTypedArray(), values)).toEqual([]);
    });

    /** Every midpoint of two neighbours, and a step to each side of it, with the pattern that each must round to. */
    function ties<Value>(beside: (middle: number, side: number) => Value | undefined, signs = [1, -1]) {
      const cases = count(infinity).flatMap((low) =>
        [-1, 0, 1].flatMap((side) =>
          signs.map((sign) => ({
            value: beside((sign * (magnitudeOf(low) + magnitudeOf(low + 1))) / 2, side * sign),
            bits: low + (side === 0 ? low % 2 : Number(side > 0)) + (sign < 0 ? 0x8000 : 0),
          })),
        ),
      );
      const kept = cases.filter(({ value }) => value !== undefined);
      return [kept.map(({ value }) => value as Value), kept.map(({ bits }) => bits)] as const;
    }

    test("floats round once, to the nearest and ties to even", () => {
      const [singles, ofSingles] = ties(
        (middle, side) => middle + side * Math.max(Math.abs(middle) * 2 ** -23, 2 ** -149),
      );
      expect(mismatches(bitsIn(lw.array(Float32Array.from(singles), { device }).astype(dtype)), ofSingles)).toEqual([]);
      const [doubles, expected] = ties((middle, side) => middle + side * Math.abs(middle) * 2 ** -52);
      expect(mismatches(bitsIn(of(doubles)), expected)).toEqual([]);
      expect(mismatches(bitsIn(of(Float64Array.from(doubles))), expected)).toEqual([]);
    });

    test.each([
      ["int32", 31, [1, -1]],
      ["uint32", 32, [1]],
      ["int64", 63, [1, -1]],
      ["uint64", 64, [1]],
    ] as const)("%s rounds once", (integer, width, signs) => {
      const fits = (middle: number) => Math.abs(middle) > 2 ** (fractionBits + 2) && Math.abs(middle) < 2 ** width;
      const beside = (middle: number, side: number) => (fits(middle) ? BigInt(middle) + BigInt(side) : undefined);
      const [values, expected] = ties(beside, [...signs]);
      expect(mismatches(bitsIn(lw.array(values, { dtype: integer, device }).astype(dtype)), expected)).toEqual([]);
    });

    test("each operation rounds, fused or not, and plain numbers stay weak", () => {
      const unit = 2 ** -fractionBits;
      const x = of([1, 1 + unit]).add(unit / 2);
      expect([x.dtype, x.subtract(1).toArray(), x.toArray()]).toEqual([dtype, [0, 2 * unit], [1, 1 + 2 * unit]]);
      expect(lw.nextafter(of([1, 1]), of([2, 0])).toArray()).toEqual([1 + unit, 1 - unit / 2]);
      const least = magnitudeOf(1);
      if (!isFlushed(least)) expect(of([least]).multiply(3).toArray()).toEqual([3 * least]);
    });

    test("sums and products do not stall", () => {
      const ones = lw.ones([8192, 2], { dtype, device });
      const results = [ones.sum(0), ones.mean(0), ones.T.matmul(ones.get(":", 0)), of([1, 3]).var()];
      expect(results.map((x) => x.dtype)).toEqual(results.map(() => dtype));
      expect(results.map((x) => x.toArray())).toEqual([[8192, 8192], [1, 1], [8192, 8192], 1]);
      const x = of([-0.5, 3, NaN, -8]);
      expect([x.max(), x.argmin(), x.get(":2").min(), x.get(":2").prod()].map((y) => y.item())).toEqual([
        NaN,
        2,
        -0.5,
        -1.5,
      ]);
    });

    test("elements are indexed, written, read and moved", async () => {
      const x = of([0.5, -1, 2, 8]);
      x.set([3, 0], [1.5, -0]);
      x.addAt([1, 1, 2], 0.25);
      const expected = [-0, -0.5, 2.25, 1.5];
      expect([x.toArray(), await x.readArray(), x.to("cpu").toArray()]).toEqual([expected, expected, expected]);
      expect([x.get([2, 2]).toArray(), x.item(1), x.astype("int8").toArray()]).toEqual([
        [2.25, 2.25],
        -0.5,
        [0, 0, 2, 1],
      ]);
      expect(x.astype("bool").toArray()).toEqual([false, true, true, true]);
      expect(lw.arange(0, 1, 0.25, { like: x }).toArray()).toEqual([0, 0.25, 0.5, 0.75]);
    });

    test("functions compute on elements as float32, and kernels store them rounded", () => {
      const x = of([1, 2]);
      expect(x.map((v) => v + 2 ** -20).toArray()).toEqual([1 + 2 ** -20, 2 + 2 ** -20]);
      expect(x.reduce((a, b) => a + b, 0).item()).toBe(3);
      const nudge = lw.kernel((t, a: lw.KernelArray<"float16" | "bfloat16">) => {
        a[t.global.x] += 0.5 + 2 ** -20;
      });
      nudge.launch({ size: 2 }, x);
      expect(x.toArray()).toEqual([1.5, 2.5]);
    });
  });

  test("bigints round once to bfloat16", () => {
    const justPastTie = 2n ** 60n + 2n ** 52n + 1n;
    const options = { dtype: "bfloat16", device } as const;
    for (const x of [lw.array([justPastTie], options), lw.full([1], justPastTie, options)])
      expect(x.toArray()).toEqual([2 ** 60 + 2 ** 53]);
  });

  test.each([
    ["float16", "int8", "float16"],
    ["float16", "uint16", "float32"],
    ["float16", "int32", "float64"],
    ["float16", "bfloat16", "float32"],
    ["bfloat16", "uint8", "bfloat16"],
    ["bfloat16", "complex64", "complex64"],
    ["complex64", "int16", "complex64"],
    ["complex64", "int64", "complex128"],
  ] as const)("%s with %s gives %s", (left, right, result) => {
    const [a, b] = [left, right].map((dtype) => lw.ones([1], { dtype, device }));
    const expected = hasFloat64 || result !== "complex128" ? narrow(result as "float64") : "complex64";
    expect([a.add(b).dtype, b.add(a).dtype]).toEqual([expected, expected]);
  });

  describe.each(hasFloat64 ? (["complex64", "complex128"] as const) : (["complex64"] as const))("%s", (dtype) => {
    const of = (data: lw.ArrayData) => lw.array(data, { dtype, device });
    const real = dtype === "complex64" ? "float32" : "float64";

    test("values return to the host as they were", async () => {
      const values = [z(1.5, -0), z(NaN, Infinity), z(-0, 2)];
      const x = of(values);
      expect([x.toArray(), await x.readArray(), x.to("cpu").toArray()]).toEqual([values, values, values]);
      expect([...x.flip().toTypedArray()]).toEqual([-0, 2, NaN, Infinity, 1.5, -0]);
      expect(lw.full([2], z(1, 2), { dtype, device }).item(1)).toEqual(z(1, 2));
      expect(JSON.stringify(of([3]))).toBe('[{"re":3,"im":0}]');
    });

    test("arithmetic is that of complex numbers", () => {
      const [a, b] = [of([z(3, 4), z(-5, 12)]), of([z(1, -1), z(0, 2)])];
      expect(a.multiply(b).toArray()).toEqual([z(7, 1), z(-24, -10)]);
      expect(a.divide(b).toArray()).toEqual([z(-0.5, 3.5), z(6, 2.5)]);
      expect(a.conj().subtract(z(0, 1)).add(2).toArray()).toEqual([z(5, -5), z(-3, -13)]);
      expect([a.abs().dtype, a.abs().toArray(), a.imag().toArray()]).toEqual([real, [5, 13], [4, 12]]);
      expect(a.equal([z(3, 4), z(-5, 0)]).toArray()).toEqual([true, false]);
      const big = 2 ** (dtype === "complex64" ? 100 : 1000);
      expect(of(z(big, big)).divide(z(big, big)).item()).toEqual(z(1, 0));
      expect(
        of([z(0, 1), 0])
          .astype("bool")
          .toArray(),
      ).toEqual([true, false]);
      expectError(() => a.less(b), lw.DTypeError, "less", dtype);
      expectError(() => lw.ones([2], { dtype: real, device }).addAssign(a), lw.DTypeError, dtype);
    });

    test("reductions and products take both parts", () => {
      const x = of(count(3000).map((k) => z(k % 2, -2 * (k % 3))));
      expect([x.sum().item(), x.mean().item()]).toEqual([z(1500, -6000), z(0.5, -2)]);
      const m = of([
        [z(1, 1), z(2, 0)],
        [z(0, 3), z(1, -1)],
      ]);
      expect(m.prod(0).toArray()).toEqual([z(-3, 3), z(2, -2)]);
      expect([m.var(1).dtype, m.var(1).toArray()]).toEqual([real, [0.5, 4.25]]);
      expect(m.T.mul(m).toArray()).toEqual([
        [z(-9, 2), z(5, 5)],
        [z(5, 5), z(4, -2)],
      ]);
      expect(of([z(0, 1), z(2, 0)]).all()).toBe(true);
    });

    test("elements are gathered, scattered and accumulated", () => {
      const x = of([z(1, 2), z(3, 4), z(5, 6)]);
      const before = x.get([2, 0]);
      x.set([0, 0], [z(7, 7), z(8, 9)]);
      x.addAt([1, 1], z(1, -1));
      x.set(2, 10);
      expect([before.toArray(), x.toArray()]).toEqual([
        [z(5, 6), z(1, 2)],
        [z(8, 9), z(5, 2), z(10, 0)],
      ]);
      expect(lw.where([true, false], before, z(0, 1)).toArray()).toEqual([z(5, 6), z(0, 1)]);
    });

    test("long rows are gathered up to their ends, and no further", () => {
      const x = of(count(400).map((k) => z(k, -k)));
      // What follows the indices in memory would be out of range.
      const indices = lw.arange(187, 500, { device }).eval().get(":213");
      expect(x.get(indices).toArray()).toEqual(count(213).map((k) => z(k + 187, -k - 187)));
    });

    test("linspace runs between complex ends, and arange refuses them", () => {
      expect(lw.linspace(z(1, 4), 3, 3, { dtype, device }).toArray()).toEqual([z(1, 4), z(2, 2), z(3, 0)]);
      expectError(() => lw.linspace(z(1, 4), 3, 3, { dtype: real, device }), lw.DTypeError, "complex ends");
      expectError(() => lw.arange(z(1, 4), { device }), TypeError, "arange", "real");
    });

    test("astype moves to another device", () => {
      const moved = of([z(1, 2)]).astype("complex128", { device: "reference", copy: false });
      expect([moved.device.kind, moved.dtype, moved.toArray()]).toEqual(["reference", "complex128", [z(1, 2)]]);
    });

    test("functions and kernels see { re, im }", () => {
      const x = of([z(1, 2), z(-3, 4)]);
      const turned = x.map((v, by) => ({ re: -v.im * by.im, im: v.re * by.im }), z(0, 2));
      expect([turned.dtype, turned.toArray()]).toEqual([dtype, [z(-4, 2), z(-8, -6)]]);
      expect(x.map((v) => (v.re > 0 ? v : { re: 0, im: -v.im })).toArray()).toEqual([z(1, 2), z(0, -4)]);
      expect(x.map(({ re, im }) => re * im).toArray()).toEqual([2, -12]);
      expect(x.reduce((total, v) => total + v.re * v.im, 0).item()).toBe(-10);
      const exchange = lw.kernel((t, a: lw.KernelArray<"complex64" | "complex128">) => {
        const shared = t.shared("complex64", 2);
        shared[t.local.x] = a[t.local.x];
        t.barrier();
        const { re, im } = shared[1 - t.local.x];
        a[t.local.x] = { re: im, im: re };
      });
      exchange.launch({ threads: 2 }, x);
      expect(x.toArray()).toEqual([z(4, -3), z(2, 1)]);
    });

    test("a write to one part of an element in a kernel is not lost", () => {
      const x = of([z(1, 2)]);
      const clear = lw.kernel((t, a: lw.KernelArray<"complex64" | "complex128">) => {
        (a[t.global.x] as { im: number }).im = 0;
      });
      expectError(() => clear.launch({ size: 1 }, x), lw.CompileError, "re", "im");
    });
  });

  test("they print as in NumPy", () => {
    const text = (data: lw.ArrayData, dtype: lw.DType) => String(lw.array(data, { dtype, device }));
    expect(text([0.1, -2.5, 30, NaN], "float16")).toContain("[ 0.1, -2.5, 30. ,  nan]");
    expect(text([65504, 0.1], "float16")).toContain("[6.55e+04, 1.00e-01]");
    expect(text([0.1, Math.PI], "bfloat16")).toContain("[0.1 , 3.14]");
    expect(text([z(1, 2.5), z(-0.25, -10), z(NaN, Infinity)], "complex64")).toContain(
      "[ 1.   +2.5j, -0.25-10.j ,   nan +infj]",
    );
  });

  describe("a view in another dtype", () => {
    test("sees the same bytes, of pending values and parts too", () => {
      const x = lw.array([1, -2], { dtype: "float32", device });
      expect(x.multiply(2).view("uint32").toArray()).toEqual([0x40000000, 0xc0800000]);
      expect(x.get("1:").view("uint8").toArray()).toEqual([0, 0, 0, 0xc0]);
      expect(x.view("bfloat16").get("::-2").add(1).toArray()).toEqual([-1, 2]);
      expect(x.view("complex64").toArray()).toEqual([z(1, -2)]);
      expectError(() => x.flip().view("uint8"), lw.ShapeError, "contiguous");
      expectError(() => x.view("uint8").get("1:5").view("int32"), lw.ShapeError, "whole");
    });

    test("as bool takes any byte but zero for true", () => {
      const truths = lw.array([0, 1, 2], { dtype: "uint8", device }).view("bool");
      expect([truths.toArray(), truths.sum().item()]).toEqual([[false, true, true], 2]);
    });

    test.each([4, 20_000])("shares writes both ways, which pending readers of %i elements do not see", (length) => {
      const x = lw.zeros([length], { dtype: "int32", device }).add(0x01020304);
      const bytes = x.view("uint8");
      const [words, parts] = [x.add(1), bytes.add(1)];
      bytes.set(7, 0x7f);
      const between = bytes.get("4:8").add(0);
      x.set([0, 1], [-1, 5]);
      bytes.addAt([4, 4], 1);
      expect(words.get(":2").toArray()).toEqual([0x01020305, 0x01020305]);
      expect([parts.get("4:8").toArray(), between.toArray()]).toEqual([
        [5, 4, 3, 2],
        [4, 3, 2, 0x7f],
      ]);
      expect([x.get(":3").toArray(), bytes.get("3:6").toArray()]).toEqual([
        [-1, 7, 0x01020304],
        [255, 7, 0],
      ]);
    });

    test("is read in full before it is written over", () => {
      const x = lw.arange(4096, { dtype: "uint16", device });
      x.assign(x.view("uint8").get(":4096"));
      expect(x.toArray()).toEqual(count(4096).map((at) => (at % 2 ? at >> 9 : (at >> 1) % 256)));
    });

    test("is written by kernels, used in products, and outlives its base", () => {
      const x = lw.zeros([2], { dtype: "complex64", device });
      const parts = x.view("float32");
      const number = lw.kernel((t, a: lw.KernelArray<"float32">) => {
        a[t.global.x] = t.global.x + 1;
      });
      number.launch({ size: 4 }, parts);
      expect(x.toArray()).toEqual([z(1, 2), z(3, 4)]);
      x.dispose();
      const matrix = parts.reshape([2, 2]);
      expect(matrix.mul(matrix).toArray()).toEqual([
        [7, 10],
        [15, 22],
      ]);
    });
  });
});
