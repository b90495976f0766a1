import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { onEachDevice } from "./harness/devices.ts";
import { expectArray, expectModel, valuesOf, within } from "./harness/expectations.ts";
import { noise, specialValues } from "./harness/inputs.ts";
import { Model } from "./model/array.ts";
import { epsilonOf, INTEGERS, rangeOf, toTypedArray } from "./model/dtypes.ts";

const filled = (dtype: Model["dtype"], shape: number[], value: number) => Model.from(dtype, shape, () => value);

onEachDevice(({ device, upload, sample, float, dtypes, round }) => {
  describe("array", () => {
    test("takes its shape from nested lists", () => {
      const rows = [[[1, 2, 3]], [[4, 5, 6.5]]];
      const x = lw.array(rows, { device });
      expect({ shape: x.shape, ndim: x.ndim, size: x.size }).toEqual({ shape: [2, 1, 3], ndim: 3, size: 6 });
      expectArray(x, float, rows);
    });

    test("makes a 0-d array of a number", () => {
      const x = lw.array(7, { device });
      expect({ shape: x.shape, ndim: x.ndim, size: x.size }).toEqual({ shape: [], ndim: 0, size: 1 });
      expectArray(x, float, 7);
    });

    test("makes empty arrays of empty lists", () => {
      expectModel(lw.array([], { device }), Model.of(float, []));
      expectModel(lw.array([[], []], { device }), Model.of(float, [], [2, 0]));
    });

    test("makes bool of booleans and int64 of bigints", () => {
      expectArray(lw.array([true, false], { device }), "bool", [true, false]);
      expectModel(lw.array([1n, 2n ** 62n + 1n], { device }), Model.of("int64", [1n, 2n ** 62n + 1n]));
    });

    test.each(dtypes)("holds every special value of %s given in a list", (dtype) => {
      const model = specialValues(dtype);
      expectModel(lw.array(model.values, { dtype, device }), model);
    });

    test.each(dtypes.filter((dtype) => dtype !== "bool"))("keeps the type of a typed array of %s", (dtype) => {
      const model = specialValues(dtype);
      expectModel(lw.array(toTypedArray(model.values, dtype), { device }), model);
    });

    test("converts a typed array to the dtype asked for", () => {
      expectArray(lw.array(Float64Array.of(1.9, -2.9), { dtype: "int16", device }), "int16", [1, -2]);
      expectArray(lw.array(Int32Array.of(5, -6), { dtype: "int64", device }), "int64", [5, -6]);
      expectArray(lw.array(BigInt64Array.of(5n, -6n), { dtype: "float32", device }), "float32", [5, -6]);
      const truths = lw.array(Uint8Array.of(0, 1, 2), { dtype: "bool", device });
      expectArray(truths.astype("uint8"), "uint8", [0, 1, 1]);
    });

    test("reads only the part of a buffer that a typed array covers", () => {
      expectArray(lw.array(Int16Array.of(1, 2, 3, 4).subarray(1, 3), { device }), "int16", [2, 3]);
    });

    test("works out a length of −1 in the shape", () => {
      const x = lw.array(Int8Array.of(0, 1, 2, 3, 4, 5), { shape: [-1, 2], device });
      expectModel(x, Model.counting("int8", [3, 2]));
    });

    test.each([3, 300_000])("is not linked to the typed array of %i elements that it was given", (length) => {
      const data = new Float32Array(length).fill(1);
      const x = lw.array(data, { device });
      data.fill(2);
      expectModel(x, filled("float32", [length], 1));
      x.set(0, 3);
      lw.synchronize();
      expect(data[0]).toBe(2);
    });

    test("copies another array", () => {
      const model = Model.counting("int32", [2, 3]);
      const original = upload(model);
      const copy = lw.array(original.T, { device });
      original.assign(9);
      expectModel(copy, model.transpose());
    });

    test.each([1, 70_001, 1_200_000])("carries %i elements there and back", (length) => {
      const model = noise(float, [length]);
      expectModel(upload(model), model);
    });
  });

  describe("fromBuffer", () => {
    test("reinterprets bytes, at any alignment, and copies them", () => {
      const bytes = Uint8Array.of(9, 0, 0, 128, 63, 0, 0, 0, 192).subarray(1);
      const x = lw.fromBuffer(bytes, "float32", { device });
      bytes.fill(0);
      expectArray(x, "float32", [1, -2]);
    });

    test("takes an ArrayBuffer and a shape", () => {
      const x = lw.fromBuffer(Uint16Array.of(0, 1, 2, 3).buffer, "uint16", { shape: [2, -1], device });
      expectModel(x, Model.counting("uint16", [2, 2]));
    });
  });

  describe("filled arrays", () => {
    test.each(sample(dtypes, 4))("zeros, ones and full fill %s, even in memory that was used before", (dtype) => {
      const shape = [13, 79];
      upload(filled(dtype, shape, 111)).dispose();
      expectModel(lw.zeros(shape, { dtype, device }), filled(dtype, shape, 0));
      expectModel(lw.ones(shape, { dtype, device }), filled(dtype, shape, 1));
      expectModel(lw.full(shape, dtype === "bool" ? true : 7, { dtype, device }), filled(dtype, shape, 7));
    });

    test.each([[[]], [[0]], [[2, 0, 3]], [[2, 3]]])("have the widest float by default, in the shape %j", (shape) => {
      expectModel(lw.zeros(shape, { device }), filled(float, shape, 0));
      expectModel(lw.ones(shape, { device }), filled(float, shape, 1));
      expectModel(lw.full(shape, 3, { device }), filled(float, shape, 3));
    });

    test("full keeps every bit of its value", () => {
      for (const value of [-0, NaN, -Infinity, 1 / 3, 5e-324]) {
        expectModel(lw.full([2], value, { device }), filled(float, [2], value));
      }
    });

    test.each(sample(INTEGERS, 2))("full reaches both ends of %s", (dtype) => {
      for (const end of rangeOf(dtype)) expect(valuesOf(lw.full([2], end, { dtype, device }))).toEqual([end, end]);
    });

    test("each element can be written on its own", () => {
      const [zeros, empty] = [lw.zeros([3], { device }), lw.empty([2], { dtype: "int8", device })];
      zeros.set(1, 5);
      empty.set(0, 1);
      empty.set(1, 2);
      expectArray(zeros, float, [0, 5, 0]);
      expectArray(empty, "int8", [1, 2]);
    });

    test("the Like forms and the like option take after another array", () => {
      const like = upload(Model.counting("int16", [2, 3])).T;
      const results = [lw.zerosLike(like), lw.onesLike(like), lw.fullLike(like, 2), lw.full([3, 2], 3, { like })];
      for (const [value, x] of results.entries()) expectModel(x, filled("int16", [3, 2], value));
      for (const x of [...results, lw.emptyLike(like)]) {
        expect([x.shape, x.dtype, x.device.kind]).toEqual([[3, 2], "int16", like.device.kind]);
      }
      expectModel(lw.onesLike(like, { dtype: "float32" }), filled("float32", [3, 2], 1));
    });
  });

  describe("arange", () => {
    test("counts whole numbers in int64", () => {
      expectArray(lw.arange(4, { device }), "int64", [0, 1, 2, 3]);
      expectArray(lw.arange(-2, 1, { device }), "int64", [-2, -1, 0]);
      expectArray(lw.arange(10, 0, -3, { device }), "int64", [10, 7, 4, 1]);
    });

    test("counts fractions in the widest float", () => {
      expectArray(lw.arange(0, 1, 0.25, { device }), float, [0, 0.25, 0.5, 0.75]);
      expectArray(lw.arange(2.5, { device }), float, [0, 1, 2]);
      expectArray(lw.arange(0, 0.35, 0.1, { device }), float, [0, 0.1, 0.2, 0.30000000000000004].map(round));
    });

    test("is empty when the step leads away from the stop", () => {
      expectArray(lw.arange(0, { device }), "int64", []);
      expectArray(lw.arange(5, 2, { device }), "int64", []);
      expectArray(lw.arange(2, 5, -1, { device }), "int64", []);
    });

    test("is exact beyond 32 bits", () => {
      const expected = Model.from("int64", [3], (i) => 2 ** 52 + 1 + i * 2 ** 33);
      expectModel(lw.arange(2 ** 52 + 1, 2 ** 52 + 3 * 2 ** 33, 2 ** 33, { device }), expected);
    });

    test.each(["int32", "uint64", "float32"] as const)("fills a long array of %s", (dtype) => {
      expectModel(lw.arange(70_001, { dtype, device }), Model.counting(dtype, [70_001]));
    });
  });

  describe("linspace", () => {
    test("includes both ends unless told not to", () => {
      expectArray(lw.linspace(1, -1, 5, { device }), float, [1, 0.5, 0, -0.5, -1]);
      expectArray(lw.linspace(0, 1, 4, { endpoint: false, device }), float, [0, 0.25, 0.5, 0.75]);
      expectArray(lw.linspace(0, 1, 3, { dtype: "float32", device }), "float32", [0, 0.5, 1]);
    });

    test("gives the start alone, or nothing", () => {
      expectArray(lw.linspace(2, 3, 1, { device }), float, [2]);
      expectArray(lw.linspace(2, 3, 0, { device }), float, []);
    });

    test.each([50, 70_001])("ends exactly at the stop after %i even steps", (count) => {
      const x = lw.linspace(0, 1, count, { device });
      const expected = Model.from(float, [count], (i) => i / (count - 1));
      expectModel(x, expected, "", within(2 * epsilonOf(float)));
      expect(x.item(count - 1)).toBe(1);
    });
  });

  describe("eye", () => {
    test.each([0, 1, 3, 67])("is the identity of order %i", (n) => {
      const expected = Model.from(float, [n, n], (flat) => flat % (n + 1) === 0);
      expectModel(lw.eye(n, { device }), expected);
    });

    test("takes a dtype and a diagonal", () => {
      expect(lw.eye(2, { dtype: "bool", device }).toArray()).toEqual([
        [true, false],
        [false, true],
      ]);
      expectModel(lw.eye(3, { k: 1, device }), Model.of(float, [0, 1, 0, 0, 0, 1, 0, 0, 0], [3, 3]));
      expectModel(lw.eye(3, { k: -2, device }), Model.of(float, [0, 0, 0, 0, 0, 0, 1, 0, 0], [3, 3]));
    });
  });
});
