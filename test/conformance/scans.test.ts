import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { FULL, onEachDevice } from "./harness/devices.ts";
import { costOf, expectArray, expectError } from "./harness/expectations.ts";

const numbersOf = (x: lw.NDArray): number[] => Array.from(x.toTypedArray() as ArrayLike<number>, Number);
const scrambled = (size: number, limit: number): Int32Array =>
  new Int32Array(size).map((_, at) => (Math.imul(at + 1, 2654435761) >>> 9) % limit);

/** The first few places at which two long lists differ. */
function expectSame(actual: lw.NDArray, expected: ArrayLike<number>): void {
  const found = numbersOf(actual);
  expect(found.length).toBe(expected.length);
  const wrong = found.findIndex((value, at) => !Object.is(value, expected[at]));
  expect(wrong, `${found[wrong]} is not ${expected[wrong]}`).toBe(-1);
}

onEachDevice(({ device, isSampled, sample, float }) => {
  const long = isSampled ? 5003 : 300_007;
  const of = <D extends lw.DType>(dtype: D, data: lw.ArrayData) => lw.array(data, { dtype, device });

  describe("cumulative functions", () => {
    test("are right at every length", () => {
      for (const length of [...(isSampled ? [] : [1, 8, 9, 64, 65, 1024]), 513, 1023, 1025, 2049]) {
        const sums = lw.cumsum(lw.ones([3, length], { dtype: "float32", device }).eval(), 1);
        expectSame(
          sums,
          new Float32Array(3 * length).map((_, at) => (at % length) + 1),
        );
      }
    });

    const shapes = [
      [1, long, 1],
      [1, long >> 1, 3],
      [2, 301, 37],
      [3, 2052, 1],
      [41, 3, 2],
      [1, 70, 1030],
    ];
    if (device === "cpu") shapes.push([1, 9000, 1030]);
    if (FULL) shapes.push([1, 2 ** 21 + 5, 1]);
    test.each(sample(shapes, 4))("run along the middle of [%i, %i, %i]", (...shape) => {
      const [outer, length, inner] = shape;
      const data = scrambled(outer * length * inner, 100);
      const sums = lw.cumulativeSum(of("int32", data).reshape(shape), { axis: 1, dtype: "int32" });
      for (let at = 0; at < data.length; at++) if (Math.floor(at / inner) % length > 0) data[at] += data[at - inner];
      expect(sums.equal(of("int32", data).reshape(shape)).all()).toBe(true);
    });

    test("keep float32 sums to the last bit or so, and rising", () => {
      const size = device === "cpu" ? 2 ** 25 : 4 * long;
      const sums = lw.cumsum(lw.full([size], 0.1, { dtype: "float32", device }));
      const step = Math.floor(size / 997);
      for (const [at, sum] of numbersOf(sums.get(`::${step}`)).entries())
        expect(Math.abs(sum / (Math.fround(0.1) * (at * step + 1)) - 1)).toBeLessThan(2 ** -23);
      expect(sums.get("1:").greaterEqual(sums.get(":-1")).all()).toBe(true);
    });

    test("carry infinities, NaN and the sign of zero", () => {
      const x = of("float32", [-0, 1, Infinity, 1, -Infinity, 2]);
      expectArray(lw.cumsum(x), "float32", [-0, 1, Infinity, Infinity, Number.NaN, Number.NaN]);
      const gaps = of("float32", [2, Number.NaN, -3]);
      expectArray(lw.cumulativeMax(gaps), "float32", [2, Number.NaN, Number.NaN]);
      expectArray(lw.nanCumulativeProd(gaps), "float32", [2, 2, -6]);
    });

    test("keep a product at zero, however large the later factors", () => {
      expectSame(lw.cumprod(lw.arange(long, { dtype: "float32", device })), new Float32Array(long));
    });

    test("round a 16-bit total once", () => {
      const sums = lw.cumsum(lw.ones([1024], { dtype: "bfloat16", device }));
      expectArray(sums.get("255::256"), "bfloat16", [256, 512, 768, 1024]);
    });

    test("take where, includeInitial and empty axes", () => {
      const x = of("int8", [100, 100, 5]);
      expectArray(lw.cumsum(x, { where: [true, false, true], includeInitial: true }), "int64", [0, 100, 100, 105]);
      expectArray(lw.cumulativeMin(x, { where: [false, true, false] }), "int8", [127, 100, 100]);
      expectArray(lw.cumprod(lw.zeros([2, 0], { device }), 1, { includeInitial: true }), float, [[1], [1]]);
    });

    test("compute a costly input in the same launch", () => {
      const x = of("float32", scrambled(300, 5)).eval();
      let sums = x;
      expect(costOf(() => (sums = lw.cumsum(x.multiply(x).sqrt().exp().log().round()))).launches).toBe(1);
      expectSame(sums, numbersOf(lw.cumsum(x)));
    });

    test("refuse misuse, and pass on a failed input", () => {
      const x = lw.ones([2, 2], { device });
      expectError(() => lw.cumulativeSum(x), lw.ShapeError, "cumulativeSum", "axis");
      expectError(() => lw.cumsum(x, { axsi: 0 } as never), TypeError, "axsi");
      expectError(() => lw.cumulativeMax(of("complex64", [1])), lw.DTypeError, "order");
      expectError(() => lw.cumsum(x.get(of("int32", [5]))).toArray(), lw.IndexError, "5");
    });
  });

  describe("masks", () => {
    test.each(sample([1, 2, 300], 2))("choose one element in %i of a long vector", (rarity) => {
      const data = scrambled(long, 3000);
      const x = of("int32", data);
      const mask = x.remainder(rarity).equal(0);
      expectSame(
        x.get(mask),
        data.filter((value) => value % rarity === 0),
      );
      expectSame(
        lw.flatNonzero(mask),
        [...data.keys()].filter((at) => data[at] % rarity === 0),
      );
    });

    test("may be lists, and may have no axes", () => {
      const x = lw.arange(6, { device }).reshape([2, 3]);
      expectArray(x.get([false, true], [true, false, true]), "int64", [3, 5]);
      expect([x.get(true).shape, x.get(false).shape, x.get(0, 0).get(true).shape]).toEqual([[1, 2, 3], [0, 2, 3], [1]]);
      expectArray(x.set(":", [true, false, true], [[-1], [-2]]), "int64", [
        [-1, 1, -1],
        [-2, 4, -2],
      ]);
      expectArray(x.set([true, false], [7, 8, 9]).set(false, 0), "int64", [
        [7, 8, 9],
        [-2, 4, -2],
      ]);
    });

    test("write a number in one launch, which an earlier expression does not see", () => {
      const x = of("float32", [1, -2, 3]);
      const doubled = x.multiply(2);
      expect(costOf(() => x.set(x.less(0), 0)).launches).toBe(1);
      expectArray(x, "float32", [1, 0, 3]);
      expectArray(doubled, "float32", [2, -4, 6]);
    });

    test("change nothing in a write that fails", () => {
      const x = of("int32", [1, 2, 3]);
      expectError(() => x.set([true, false], 0), lw.IndexError, "mask", "[2]", "[3]");
      expectError(() => x.set(x.greater(1), [1, 2, 3]), lw.ShapeError, "[3]", "[2]");
      expectError(() => x.set(x.get(of("int32", [0, 1, 7])).greater(0), 0), lw.IndexError, "7");
      expectError(() => x.addAt(of("int32", [0, 9]), 1), lw.IndexError, "9");
      expectError(() => x.addAt([0], 0.5), lw.DTypeError, "addAt");
      expectArray(x, "int32", [1, 2, 3]);
    });
  });

  test("a bad index is reported even if the result is empty", () => {
    const x = lw.zeros([3, 0], { device });
    expectError(() => x.get(of("int32", [1, 3])).toArray(), lw.IndexError, "3");
    expect(x.get(of("int32", [1, 2])).shape).toEqual([2, 0]);
  });

  test("take and its kin refuse what is no index", () => {
    const x = of("int32", [[1, 2]]);
    expectError(() => lw.take(x, [2]), lw.IndexError, "take", "2");
    expectError(() => lw.take(x, [true]), lw.IndexError, "mask");
    expectError(() => lw.takeAlongAxis(x, [0]), lw.ShapeError, "dimensions");
    expectError(() => lw.repeat(x, [1, -1]), RangeError, "-1");
    expectError(() => lw.repeat(x, [1, 1, 1]), lw.ShapeError, "3 counts");
  });

  describe("addAt", () => {
    test.each(sample(["int8", "float32", "uint64"] as const, 1))("accumulates repeated indices in %s", (dtype) => {
      const places = scrambled(dtype === "int8" ? 500 : 3001, 7);
      const expected = [1, 1, 1, 1, 1, 1, 1, 1];
      for (const place of places) expected[place]++;
      expectSame(lw.ones([8], { dtype, device }).addAt(of("int32", places), 1), expected);
    });

    test("takes rows, masks, views and itself", () => {
      const x = lw.zeros([2, 3], { dtype: "float32", device });
      x.T.addAt(
        [2, 0, 2],
        [
          [1, 2],
          [3, 4],
          [5, 6],
        ],
      );
      expectArray(x, "float32", [
        [3, 0, 6],
        [4, 0, 8],
      ]);
      x.addAt([0, 0, 1], [1, -2, 1], x.get(0)).addAt(x.greater(6), 1);
      expectArray(x, "float32", [
        [3, 3, 6],
        [4, 6, 9],
      ]);
    });
  });

  describe("counting", () => {
    test.each([10, 5000])("bincount fills %i bins from a long vector", (bins) => {
      const data = scrambled(isSampled ? 70_001 : long, bins);
      const expected = new Array(bins + 1).fill(0);
      for (const value of data) expected[value]++;
      expectSame(lw.bincount(of("int32", data), { minLength: bins + 1 }), expected);
    });

    test("bincount adds weights, and refuses what cannot be counted", () => {
      expectArray(lw.bincount(of("int32", [2, 0, 2]), { weights: [0.5, 1, 2] }), float, [1, 0, 2.5]);
      expectArray(lw.bincount(of("int32", []), { minLength: 2 }), "int64", [0, 0]);
      expectError(() => lw.bincount(of("int32", [1, -4])), RangeError, "-4");
      expectError(() => lw.bincount(of("float32", [1])), lw.DTypeError, "astype");
    });

    test("a histogram puts each edge in the bin to its right, and the last in the last", () => {
      const { binEdges } = lw.histogram(of(float, [0.1, 7.3]), 49);
      expectSame(lw.histogram(binEdges, 49).hist, new Array(49).fill(1).with(48, 2));
      const outside = of(float, [Number.NaN, -Infinity, 0, 1, 1.5, Infinity]);
      expectArray(lw.histogram(outside, { bins: 2, range: [0, 1] }).hist, "int64", [1, 1]);
      expectError(() => lw.histogram(outside), RangeError, "range");
      expectError(() => lw.histogram(outside, [2, 1]), RangeError, "edges");
      expectError(() => lw.histogram(outside, 0), RangeError, "bins");
    });
  });
});
