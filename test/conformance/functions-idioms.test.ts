import * as lw from "lanewise";
import { expect, test } from "vitest";
import { onEachDevice } from "./harness/devices.ts";
import { range } from "./model/shapes.ts";

function sobel(v) {
  const weights = [
    [-1, 0, 1],
    [-2, 0, 2],
    [-1, 0, 1],
  ];
  let sum = 0;
  for (let i = 0; i < 3; i++) for (let j = 0; j < 3; j++) sum += weights[(i + v) % 3][j] * (v + i * j);
  return sum;
}

function splitMix(v) {
  let z = BigInt.asUintN(64, BigInt(v) + 0x9e3779b97f4a7c15n);
  z = BigInt.asUintN(64, (z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
  return Number(BigInt.asIntN(20, z ^ (z >> 27n)));
}

onEachDevice(({ device, float, round }) => {
  const inputs = range(37).map((at) => 12345 + 977 * at);

  test.each([
    ["a generator that wraps with >>> 0", (s) => (s * 1664525 + 1013904223) >>> 0],
    ["a hash that wraps with | 0", (s) => (s * 1664525) | 0],
    ["a generator on wrapped bigints", splitMix],
    ["a table of rows with indices that vary", sobel],
    ["a function of Math, passed as it is", Math.sqrt],
  ])("%s gives on int64 elements what it gives in JavaScript", (_, code) => {
    const x = lw.array(inputs, { dtype: "int64", device });
    const found = x.map(code);
    expect(found.toArray()).toEqual(inputs.map((v) => (found.dtype === float ? round(code(v)) : code(v))));
  });

  test("a power of integers that may not fit 64 bits is a float", () => {
    const bytes = lw.array([128], { dtype: "uint8", device });
    expect(bytes.map((v) => v ** 10).toArray()).toEqual([2 ** 70]);
    expect(bytes.map((v, c) => v * c ** 3, 2 ** 28).toArray()).toEqual([2 ** 91]);
    expect(bytes.map((v) => v ** 3).dtype).toBe("int64");
  });

  test("asking whether a hole in a new Array is undefined is refused", () => {
    const x = lw.array([1], { device });
    expect(() => x.map(() => new Array(2)[0] ?? 5)).toThrow(lw.CompileError);
  });

  test("a 0-d array is a number in a kernel", () => {
    const x = lw.array([1, 2, 4], { device });
    const normalise = lw.kernel((t, a, peak) => {
      a[t.global.x] /= peak;
    });
    normalise.launch({ size: 3 }, x, x.max());
    expect(x.toArray()).toEqual([0.25, 0.5, 1]);
  });
});
