import * as lw from "lanewise";
import { expect, test } from "vitest";
import { callFunction } from "./harness/calls.ts";
import { onEachDevice } from "./harness/devices.ts";
import { costOf, expectArray, expectError } from "./harness/expectations.ts";

const { NaN: NAN } = Number;

function convolution(a: number[], b: number[]): number[] {
  const sums = new Array(a.length + b.length - 1).fill(0);
  for (const [i, x] of a.entries()) for (const [j, y] of b.entries()) sums[i + j] += x * y;
  return sums;
}

onEachDevice(({ device, float }) => {
  const ints = (data: lw.ArrayData) => lw.array(data, { dtype: "int32", device });
  const floats = (data: lw.ArrayData) => lw.array(data, { dtype: "float32", device });
  const grid = (...shape: number[]) =>
    lw
      .arange(
        shape.reduce((a, b) => a * b),
        { dtype: "int32", device },
      )
      .reshape(shape);

  test("margins may be wider than the array", () => {
    const x = ints([1, 2, 3]);
    expectArray(lw.pad(x, [5, 6], "reflect"), "int32", [2, 1, 2, 3, 2, 1, 2, 3, 2, 1, 2, 3, 2, 1]);
    expectArray(lw.pad(x, [7, 4], "symmetric"), "int32", [1, 1, 2, 3, 3, 2, 1, 1, 2, 3, 3, 2, 1, 1]);
    expectArray(lw.pad(x, [4, 7], "wrap"), "int32", [3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1]);
    expectArray(lw.pad(x, [2, 1], "edge"), "int32", [1, 1, 1, 2, 3, 3]);
    expectArray(lw.pad(x.get(":0"), 1, { constantValues: [4, 5] }), "int32", [4, 5]);
    expect(costOf(() => lw.pad(x, [0, 3000], "wrap").eval()).launches).toBeLessThan(14);
  });

  test("a write to a diagonal shows in its matrix", () => {
    const x = grid(2, 3);
    lw.diagonal(x, 1).assign(-1);
    lw.einsum("ii->i", x.get(":", ":2")).addAssign(10);
    expectArray(x, "int32", [
      [10, -1, 2],
      [3, 14, -1],
    ]);
    expectArray(lw.diag(ints([1, 2]), -1), "int32", [
      [0, 0, 0],
      [1, 0, 0],
      [0, 2, 0],
    ]);
    expectArray(lw.trace(x, 5), "int64", 0);
  });

  test("windows that overlap refuse writes, and others take them", () => {
    const x = grid(6);
    const windows = lw.slidingWindowView(x, 3);
    const sums = windows.sum(1);
    for (const write of [
      () => windows.assign(0),
      () => windows.addAssign(1),
      () => windows.get("::2").set(":", ":", 0),
    ])
      expectError(write, lw.ShapeError, "share memory", "copy()");
    windows.get("::3").addAssign(10);
    expectArray(x, "int32", [10, 11, 12, 13, 14, 15]);
    expectArray(sums, "int64", [3, 6, 9, 12]);
  });

  test("pending windows keep their values through a write to a large array", () => {
    const x = grid(10000).eval();
    const doubled = lw.slidingWindowView(x.get("::50"), 3).multiply(2);
    x.set("100:200", 0);
    expectArray(doubled.get(1), "int32", [100, 200, 300]);
  });

  test.each([
    [1, 1],
    [7, 3],
    [33, 33],
    [70, 257],
    [300, 65],
  ])("%i samples convolve with %i weights", (n, m) => {
    const [a, b] = [n, m].map((length, seed) => Array.from({ length }, (_, at) => ((at * at + seed) % 7) + 1));
    const full = convolution(a, b);
    const overhang = Math.min(n, m) - 1;
    expectArray(lw.convolve(floats(a), floats(b)), "float32", full);
    expectArray(lw.correlate(ints(a), ints(b).flip(), "valid"), "int32", full.slice(overhang, full.length - overhang));
  });

  test("an infinite weight reaches only the outputs that use it", () => {
    expectArray(lw.convolve(floats([1, 2, 3]), [Infinity, 1]), "float32", [Infinity, Infinity, Infinity, 3]);
  });

  test("correlation conjugates, and bools combine with or", () => {
    const z = lw.array([{ re: 0, im: 1 }, 2], { dtype: "complex64", device });
    expectArray(lw.correlate(z, z, "full"), "complex64", [
      { re: 0, im: 2 },
      { re: 5, im: 0 },
      { re: 0, im: -2 },
    ]);
    const mask = lw.array([true, true, false, false], { device });
    expectArray(lw.convolve(mask, mask.get(":2")), "bool", [true, true, true, false, false]);
  });

  test("long convolutions stay accurate, and need no room for all products", () => {
    const tenths = lw.full(4070, 0.1, { dtype: "float32", device }).eval();
    const weights = lw.ones(4000, { like: tenths }).eval();
    const { liveBytes, peakBytes } = lw.stats();
    expect(Math.abs(lw.convolve(tenths, weights, "valid").item(50) / 400 - 1)).toBeLessThan(1e-6);
    expect(lw.stats().peakBytes).toBeLessThanOrEqual(Math.max(peakBytes, liveBytes + 2 ** 16));
  });

  test("sums of 16-bit products are rounded once", () => {
    const x = lw.ones(600, { dtype: "bfloat16", device });
    for (const sum of [lw.dot(x, x), lw.einsum("i,i,i", x, x, x), lw.einsum("i->", x), lw.convolve(x, x).get(599)])
      expectArray(sum, "bfloat16", 600);
  });

  test("einsum repeats labels, broadcasts, and orders an implicit output", () => {
    const x = grid(2, 2);
    expectArray(lw.einsum("ii", x), "int32", 3);
    expectArray(lw.einsum("ba", x), "int32", [
      [0, 2],
      [1, 3],
    ]);
    expectArray(lw.einsum("...i, ...i", x, [[1, 10]]), "int32", [10, 32]);
    expectArray(lw.einsum("ij,jk,kl,lm,mn->in", x, x, x, x, x), "int32", [
      [78, 139],
      [278, 495],
    ]);
    expectArray(lw.einsum("ij,jk", grid(2, 0), grid(0, 1)), "int32", [[0], [0]]);
  });

  test("einsum multiplies in an order that keeps its steps small", () => {
    // From the left, the first product would take 40 GB.
    const v = lw.ones(100000, { dtype: "float32", device });
    expect(lw.einsum("i,j,j->i", v, v, v).item(7)).toBe(100000);
  });

  test("a product of transposed matrices is one launch", () => {
    const a = lw.ones([40, 50], { dtype: "float32", device }).eval();
    expect(costOf(() => lw.einsum("ji,jk->ki", a, a).eval()).launches).toBe(1);
    expectArray(lw.kron(ints([[1], [10]]), [1, 2]), "int32", [
      [1, 2],
      [10, 20],
    ]);
  });

  test("interp meets its points, its ends and its period", () => {
    const x = floats([-Infinity, 0, 0.5, 1, 2, 3, 4, NAN]);
    expectArray(lw.interp(x, [0, 1, 3], [10, 20, 0], { left: -1 }), float, [-1, 10, 15, 20, 10, 0, 0, NAN]);
    expectArray(lw.interp(x.get("1:4"), [0, 1], [Infinity, 2]), float, [Infinity, Infinity, 2]);
    expectArray(lw.interp(floats([0, -360, 90]), [270, 90], [4, 2], { period: 360 }), float, [3, 3, 2]);
  });

  test("second-order gradients are exact for a parabola", () => {
    const t = floats([0, 1, 3, 4, 8]);
    const slopes = lw.gradient(t.square(), t, { edgeOrder: 2, axis: 0 }).toTypedArray();
    for (const [at, expected] of [0, 2, 6, 8, 16].entries()) expect(slopes[at]).toBeCloseTo(expected, 4);
    expectArray(lw.gradient(floats([0, NAN, 4]), [0, 2, 4], { axis: 0 }), "float32", [NAN, 1, NAN]);
  });

  test("narrow integers do not wrap in calculus", () => {
    const bytes = lw.array([200, 250, 0], { dtype: "uint8", device });
    expectArray(lw.trapezoid(bytes), float, 350);
    expectArray(lw.gradient(bytes, { axis: 0 }), float, [50, -100, -250]);
  });

  test("polyval takes no coefficients, or many", () => {
    expectArray(lw.polyval([], ints([5])), "int32", [0]);
    expectArray(lw.polyval(new Array(30).fill(1), ints([2, -1])), "int32", [2 ** 30 - 1, 0]);
  });

  test("closeness sees infinities, NaN and the last digit of an integer", () => {
    const [a, b] = [floats([Infinity, Infinity, 1, NAN]), [Infinity, -Infinity, Infinity, NAN]];
    expectArray(lw.isClose(a, b), "bool", [true, false, false, false]);
    expectArray(
      lw.isClose(ints([2 ** 24 + 1, 2 ** 31 - 1]), ints([2 ** 24, -(2 ** 31)]), { rtol: 0, atol: 0.5 }),
      "bool",
      [false, false],
    );
    expect([lw.allClose(a, a), lw.allClose(a, a, { equalNan: true }), lw.allClose(a.get(":0"), 1)]).toEqual([
      false,
      true,
      true,
    ]);
    expect([lw.arrayEqual(grid(2), [0, 1]), lw.arrayEqual(grid(2), [[0, 1]])]).toEqual([true, false]);
    expectArray(lw.nanToNum(a.astype("float16")), "float16", [65504, 65504, 1, 0]);
  });

  test("a failed value stays failed", () => {
    const bad = () => grid(3).get(ints([0, 9, 1]));
    for (const spoilt of [
      () => lw.convolve(bad(), [1, 1]),
      () => lw.pad(bad(), 1, "wrap"),
      () => lw.interp(1, [0, 1, 2], bad()),
    ])
      expectError(() => spoilt().toArray(), lw.IndexError, "9");
  });

  test("misuse names its cause", () => {
    const x = grid(2, 3);
    expectError(() => callFunction("pad", x, 1, "mirror"), TypeError, "mirror", "reflect");
    expectError(() => lw.pad(x, -1), RangeError, "pad", "-1");
    expectError(() => lw.pad(x, [1, 2, 3]), lw.ShapeError, "pad", "[before, after]");
    expectError(() => lw.pad(x.get(":0"), 1, "edge"), lw.ShapeError, "empty");
    expectError(() => lw.einsum("ij,jk", x, x), lw.ShapeError, '"j"', "3 and 2");
    expectError(() => lw.einsum("ii", x), lw.ShapeError, '"i"');
    expectError(() => lw.einsum("i", x), lw.ShapeError, "[2, 3]");
    expectError(() => lw.einsum("ij->k", x), TypeError, '"k"');
    expectError(() => lw.einsum("ij,jk", x), TypeError, "2 operands");
    expectError(() => lw.einsum("i.j", x), TypeError, "i.j");
    expectError(() => lw.dot(x, x), lw.ShapeError, "dot", "[2, 3]");
    expectError(() => lw.convolve(x, [1]), lw.ShapeError, "convolve", "[2, 3]");
    expectError(() => lw.slidingWindowView(x, 2), lw.ShapeError, "axis");
    expectError(() => lw.interp(x, [1, 2], [1]), lw.ShapeError, "interp");
    expectError(() => lw.gradient(x, { edgeOrder: 2 }), lw.ShapeError, "axis 0", "3");
    expectError(() => lw.trapezoid(x, [1, 2]), lw.ShapeError, "trapezoid");
    expectError(() => callFunction("allClose", x, x, { tol: 1 }), TypeError, "allClose", "tol");
  });
});
