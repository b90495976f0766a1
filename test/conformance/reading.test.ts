import * as lw from "lanewise";
import ndarray from "ndarray";
import { describe, expect, test } from "vitest";
import { onEachDevice } from "./harness/devices.ts";
import { expectArray, expectError, expectModel } from "./harness/expectations.ts";
import { noise, specialValues } from "./harness/inputs.ts";
import { laidOut, MATRIX_LAYOUTS } from "./harness/layouts.ts";
import { Model } from "./model/array.ts";
import { toTypedArray } from "./model/dtypes.ts";
import { tabulate } from "./model/shapes.ts";

const ROWS = [
  [1, 2, 3],
  [4, 5, 6],
];

onEachDevice((target) => {
  const { device, upload, float, dtypes } = target;

  describe("item and toArray", () => {
    test("item takes an integer for each axis, counting back from the end if negative", () => {
      const x = lw.array(ROWS, { device });
      expect([x.item(0, 1), x.item(-1, -3), x.T.item(2, 0), x.multiply(2).item(1, 2)]).toEqual([2, 4, 3, 12]);
    });

    test("item needs no index for a single element", () => {
      expect([lw.array(5, { device }).item(), lw.array([[6]], { device }).item()]).toEqual([5, 6]);
    });

    test("bool gives booleans", () => {
      const x = lw.array([true, false], { device });
      expect([x.item(0), x.toArray()]).toEqual([true, [true, false]]);
    });

    test("empty axes keep their nesting", () => {
      expect(lw.zeros([2, 0, 3], { device }).toArray()).toEqual([[], []]);
      expect(lw.zeros([0, 3], { device }).toArray()).toEqual([]);
    });

    test("64-bit integers give numbers while those are exact", () => {
      const values = [Number.MAX_SAFE_INTEGER, Number.MIN_SAFE_INTEGER];
      expectArray(lw.array(values, { dtype: "int64", device }), "int64", values);
    });

    test.each([
      ["int64", -(2n ** 53n) - 1n],
      ["uint64", 2n ** 64n - 1n],
    ] as const)("a %s beyond 2^53 must be asked for as a bigint", (dtype, value) => {
      const x = upload(Model.of(dtype, [1n, value]));
      expectError(() => x.item(1), RangeError, "{ bigint: true }");
      expectError(() => x.toArray(), RangeError, "{ bigint: true }");
      expect([x.item(0), x.item(1, { bigint: true }), x.toArray({ bigint: true })]).toEqual([1, value, [1n, value]]);
    });
  });

  describe("typed arrays", () => {
    test.each(dtypes)("of %s have the matching class", async (dtype) => {
      const model = specialValues(dtype);
      expect(upload(model).toTypedArray()).toStrictEqual(toTypedArray(model.values, dtype));
      expect(await upload(model).read()).toStrictEqual(toTypedArray(model.values, dtype));
    });

    test.each(MATRIX_LAYOUTS)("of a %s array are row-major", async (layout) => {
      const model = noise("float32", [5, 7]);
      const x = laidOut(target, model, layout);
      expectModel(x, model);
      expect([...(await x.read())]).toEqual(model.values);
    });

    test("are copies, in both directions", async () => {
      const x = lw.array(Int32Array.of(1, 2), { device });
      x.toTypedArray().fill(7);
      (await x.read()).fill(8);
      const earlier = x.toTypedArray();
      x.set(0, 9);
      expectArray(x, "int32", [9, 2]);
      expect([...earlier]).toEqual([1, 2]);
    });
  });

  describe("asynchronous reads", () => {
    test("readArray gives nested lists", async () => {
      expect(await lw.array(ROWS, { device }).negative().negative().readArray()).toEqual(ROWS);
      expect(await lw.zeros([2, 0], { device }).readArray()).toEqual([[], []]);
    });

    test.each([4, 400_000])("of %i elements each see the values as of their call", async (length) => {
      const x = lw.array(new Int32Array(length), { device });
      const reads = [1, 2, 3].map((value) => {
        x.assign(value);
        return x.read();
      });
      x.assign(9);
      x.dispose();
      expect((await Promise.all(reads)).map((values) => [...new Set(values)])).toEqual([[1], [2], [3]]);
    });
  });

  test("JSON holds nested lists", () => {
    const record = { rows: lw.array(ROWS, { dtype: "int64", device }), flag: lw.array(true, { device }) };
    expect(JSON.stringify(record)).toBe(JSON.stringify({ rows: ROWS, flag: true }));
  });

  describe("conversion to a primitive", () => {
    // The types forbid what JavaScript allows.
    const untyped = (x: lw.NDArray) => x as unknown as number & number[];

    test("a 0-d array is its number", () => {
      const total = untyped(lw.array([1, 2], { dtype: "int64", device }).sum());
      expect([total + 1, total > 2, Number(total), Math.max(total, 0)]).toEqual([4, true, 3, 3]);
    });

    test("any other array throws, and names the method to use", () => {
      const x = untyped(lw.array([1, 2], { device }));
      expectError(() => x + 1, Error, "add");
      expectError(() => x > 0, Error, "greater");
      expectError(() => x[0], Error, /get|item/);
    });
  });

  describe("the ndarray package", () => {
    const contentsOf = (x: ndarray.NdArray) => tabulate(x.shape, (point) => x.get(...point));
    const source = () => ndarray(Float32Array.from(noise("float32", [60]).values, Number), [3, 4, 5]);

    test.each<[string, () => ndarray.NdArray]>([
      ["contiguous", source],
      ["transposed", () => source().transpose(2, 0, 1)],
      ["offset and stepping backwards", () => source().lo(1, 1, 0).step(1, -1, 2)],
      ["picked", () => source().pick(null, 2, null)],
      ["broadcast", () => ndarray(Float32Array.of(1, 2), [3, 2], [0, 1])],
    ])("gives an array that is %s", (_, make) => {
      const given = make();
      const expected = Model.of("float32", contentsOf(given), given.shape);
      const x = lw.array(given, { device });
      given.set(...given.shape.map(() => 0), 99);
      expectModel(x, expected);
    });

    test("gives float64 when it wraps a plain list", () => {
      expectArray(lw.array(ndarray(ROWS.flat(), [2, 3]), { device }), float, ROWS);
    });

    test("takes a copy of a view", () => {
      const x = lw.array(ROWS, { dtype: "int16", device });
      const taken = x.T.toNdarray();
      x.assign(0);
      expect([taken.dtype, taken.shape, contentsOf(taken)]).toEqual(["int16", [3, 2], [1, 4, 2, 5, 3, 6]]);
    });
  });
});
