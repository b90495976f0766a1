import fc from "fast-check";
import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { callMethod } from "./harness/calls.ts";
import { onEachDevice } from "./harness/devices.ts";
import { costOf, expectArray, expectError, expectModel } from "./harness/expectations.ts";
import { noise, randomSource } from "./harness/inputs.ts";
import { LAYOUTS, laidOut, place } from "./harness/layouts.ts";
import { Model } from "./model/array.ts";
import { INTEGERS } from "./model/dtypes.ts";
import { apply } from "./model/elementwise.ts";
import type { Index } from "./model/indexing.ts";
import { range, type Shape, sizeOf } from "./model/shapes.ts";

const column = (...values: number[]) => Model.of("int32", values, [values.length, 1]);

/** NumPy's shape and elements for each index into `arange(24).reshape(2, 3, 4)`. */
const NUMPY_CASES: [numpy: string, index: Index[], shape: Shape, elements: number[]][] = [
  ["1, -1, 2", [1, -1, 2], [], [22]],
  ["-1, ::-2, 1:-1", [-1, "::-2", "1:-1"], [2, 2], [21, 22, 13, 14]],
  ["None, ..., 9:-9:-3, 0", [null, "...", "9:-9:-3", 0], [1, 2, 1], [8, 20]],
  ["0, 2:1", [0, "2:1"], [0, 4], []],
  [
    "[1, 0], [2, 0]",
    [
      [1, 0],
      [2, 0],
    ],
    [2, 4],
    [20, 21, 22, 23, 0, 1, 2, 3],
  ],
  ["[1, 0], :, [3, -4]", [[1, 0], ":", [3, -4]], [2, 3], [15, 19, 23, 0, 4, 8]],
  ["0, :, [1, 3]", [0, ":", [1, 3]], [2, 3], [1, 5, 9, 3, 7, 11]],
  [":, 1, [1, 3, 0]", [":", 1, [1, 3, 0]], [2, 3], [5, 7, 4, 17, 19, 16]],
  [":, [0, 2, 1], ..., [1, 3, 0]", [":", [0, 2, 1], "...", [1, 3, 0]], [3, 2], [1, 13, 11, 23, 4, 16]],
  [":, [0, 2, 1], None, 1", [":", [0, 2, 1], null, 1], [3, 2, 1], [1, 13, 9, 21, 5, 17]],
  ["::-1, [[0], [2]], [1, 3]", ["::-1", column(0, 2), [1, 3]], [2, 2, 2], [13, 15, 21, 23, 1, 3, 9, 11]],
  [":, []", [":", []], [2, 0, 4], []],
];

const optionalInteger = (min: number, max: number) => fc.option(fc.integer({ min, max }), { freq: 2, nil: "" });
const slices = fc
  .tuple(optionalInteger(-6, 1), fc.constantFrom("", "", -1, 0, 2, 3, 9, -9), fc.constantFrom("", 1, 2, 3, -1, -2))
  .map(([start, stop, step]) => (Number(step) < 0 ? [stop, start, step] : [start, stop, step]).join(":"));

function entries(length: number, withArrays: boolean): fc.Arbitrary<Index> {
  const position = fc.integer({ min: -length, max: length - 1 });
  if (!withArrays) return fc.oneof(position, slices, slices);
  // Any choice among these shapes broadcasts.
  const arrays = fc
    .constantFrom<Shape>([], [1], [3], [2, 1], [2, 3])
    .chain((shape) =>
      fc
        .array(position, { minLength: sizeOf(shape), maxLength: sizeOf(shape) })
        .map((values) => Model.of("int32", values, shape)),
    );
  return fc.oneof(position, slices, slices, fc.array(position, { minLength: 3, maxLength: 3 }), arrays);
}

/** An entry for each axis; then a run of them may give way to an ellipsis or be left off the end, and new axes come in. */
function indices(shape: Shape, withArrays: boolean): fc.Arbitrary<Index[]> {
  const place = fc.nat(shape.length);
  const full = fc.tuple(...shape.map((length) => entries(length, withArrays)));
  const ending = fc.constantFrom("full", "ellipsis", "short");
  return fc
    .tuple(full, ending, place, fc.nat(2), fc.array(place, { maxLength: 2 }))
    .map(([all, form, at, run, news]) => {
      const index: Index[] = form === "short" ? all.slice(0, Math.max(at, 1)) : [...all];
      if (form === "ellipsis") index.splice(at, run, "...");
      for (const position of news) index.splice(position, 0, null);
      return index;
    });
}

const situations = (withArrays: boolean) =>
  fc
    .array(fc.integer({ min: 1, max: 5 }), { minLength: 1, maxLength: 4 })
    .chain((shape) => fc.tuple(fc.constant(shape), fc.constantFrom(...LAYOUTS), indices(shape, withArrays)));

onEachDevice((target) => {
  const { device, upload, isSampled, sample, float, dtypes } = target;
  const onDevice = (index: readonly Index[]) => index.map((entry) => (entry instanceof Model ? upload(entry) : entry));
  const get = (x: lw.NDArray, index: readonly Index[]) => callMethod(x, "get", ...onDevice(index));
  const set = (x: lw.NDArray, index: readonly Index[], value: Model) =>
    callMethod(x, "set", ...onDevice(index), upload(value));
  const runs = { seed: 20_240_229, numRuns: isSampled ? 12 : 200 };

  describe("get", () => {
    test("mixes a slice, a list and an integer in one kernel", () => {
      const x = lw.arange(60, { device }).reshape([3, 4, 5]).eval();
      expect(costOf(() => x.get(":", [1, 3], 1).eval()).launches).toBe(1);
      expectArray(x.get(":", [1, 3], 1), "int64", [
        [6, 16],
        [26, 36],
        [46, 56],
      ]);
    });

    test.each(NUMPY_CASES)("agrees with NumPy on a[%s], as does the model", (_, index, shape, elements) => {
      const model = Model.counting("int32", [2, 3, 4]);
      const [x, expected] = [upload(model), Model.of("int32", elements, shape)];
      expectModel(get(x, index), expected);
      expect([model.get(...index).shape, model.get(...index).values]).toEqual([shape, expected.values]);
      expect(costOf(() => get(x, index).eval()).launches).toBeLessThanOrEqual(1);
    });

    test.each([
      ["basic", false],
      ["mixed", true],
    ])("follows NumPy's rules for any %s index, and gives a view only where NumPy does", (_, withArrays) => {
      const property = fc.property(situations(withArrays), ([shape, layout, index]) => {
        const { base, view, modelBase, modelView } = place(target, Model.counting("int32", shape), layout);
        const [selected, expected] = [get(view, index), modelView.get(...index)];
        expectModel(selected, expected);
        base.assign(-1);
        modelBase.assign(Model.of("int32", [-1], []));
        expectModel(selected, expected, "after a write to the base");
      });
      fc.assert(property, runs);
    });

    test("takes slice objects, with null for an open end", () => {
      const x = lw.array(range(6), { device });
      expectArray(x.get(lw.slice(1, -1, 2)), float, [1, 3]);
      expectArray(x.get(lw.slice(null, 2)), float, [0, 1]);
      expectArray(x.get(lw.slice(2, null, -1)), float, [2, 1, 0]);
    });

    test("takes nested lists, typed arrays, and floats that are whole", () => {
      const x = lw.array([10, 11, 12], { device });
      expectArray(x.get([[2], [0]]), float, [[12], [10]]);
      expectArray(x.get(Int32Array.of(-1, 1)), float, [12, 11]);
      expectArray(x.get(lw.array([2, 0], { device })), float, [12, 10]);
    });

    test("takes a 0-d result as an index or a bound", () => {
      const x = lw.array([3, 1, 7, 2], { device });
      expectArray(x.get(x.argmax()), float, 7);
      expectArray(x.get(lw.slice(x.argmin(), x.argmax())), float, [1]);
    });

    test.each(sample(INTEGERS, 3))("takes an index array of %s", (dtype) => {
      const model = noise("float32", [300]);
      const index = Model.of(dtype, [127, 0, 5, dtype.startsWith("u") ? 255 : -128]);
      expectModel(upload(model).get(upload(index)), model.get(index));
    });

    test.each(sample(dtypes, 3))("gathers many rows and columns of %s", (dtype) => {
      const { integer } = randomSource(1);
      const model = noise(dtype, [67, 35]);
      const index = Model.from("int32", [1025], () => integer(-35, 34));
      expectModel(upload(model).get(upload(index)), model.get(index));
      expectModel(upload(model).get(":", upload(index)), model.get(":", index));
    });

    test("works on pending values, with pending and strided indices, and feeds further work", () => {
      const [model, index] = [noise("int32", [9, 4]), Model.of("int32", [1, -2, 3])];
      const gathered = upload(model)
        .square()
        .get(laidOut(target, index, "reversed").negative());
      const expected = apply("square", model).get(apply("negative", index));
      expectModel(gathered.abs().get(":", [2, 0]), apply("abs", expected).get(":", [2, 0]));
    });
  });

  describe("set", () => {
    test.each([
      ["basic", false],
      ["mixed", true],
    ])("follows NumPy's rules for any %s index, and broadcasts the value", (_, withArrays) => {
      const property = fc.property(situations(withArrays), fc.nat(2), ([shape, layout, index], axesLeftOff) => {
        const { base, view, modelBase, modelView } = place(target, Model.counting("int32", shape), layout);
        const value = Model.from("int32", modelView.get(...index).shape.slice(axesLeftOff), (i) => -1 - i);
        set(view, index, value);
        modelView.set(index, value);
        expectModel(base, modelBase);
      });
      fc.assert(property, runs);
    });

    test("lets the last of duplicate indices win", () => {
      const [a, counting] = [lw.zeros([3], { dtype: "int64", device }), lw.arange(10_000, { device })];
      a.set(counting.remainder(3), counting);
      expectArray(a, "int64", [9999, 9997, 9998]);
    });

    test.each(sample(dtypes, 3))("lets the last duplicate win among many rows and columns of %s", (dtype) => {
      const { integer } = randomSource(2);
      const index = Model.from("int32", [20_001], () => integer(-4, 3));
      for (const where of [[index], [":", index]]) {
        const model = noise(dtype, [5, 5]);
        const [x, value] = [upload(model), noise(dtype, model.get(...where).shape, 3)];
        set(x, where, value);
        model.set(where, value);
        expectModel(x, model);
      }
    });

    test("reads an index array in full before it writes to that array", () => {
      const x = lw.array([1, 2, 3, 0], { dtype: "int32", device });
      x.set(x, x.multiply(10));
      expectArray(x, "int32", [0, 10, 20, 30]);
      x.set([1, 2, 3, 0], x);
      expectArray(x, "int32", [30, 0, 10, 20]);
    });
  });

  describe("an index array that is out of range", () => {
    const model = Model.counting("int32", [3, 4]);
    const BAD_INDICES = [
      Model.of("int64", [9, 0, 0]),
      Model.of("int64", [0, 0, 4]),
      Model.of("int64", [0, -5, 0]),
      Model.of("int64", [0, 2 ** 32, 0]),
      Model.of("uint64", [0, 2n ** 64n - 1n, 0]),
      Model.of(float, [0, 1.5, 0]),
      Model.of(float, [0, NaN, 0]),
    ].map((index) => [index.values.join(", "), index] as const);

    test.each(BAD_INDICES)("fails every read that depends on get([%s]), and only those", (_, bad) => {
      const [x, index] = [upload(model), upload(bad)];
      const gathered = x.get(lw.arange(3, { device }), index);
      expectError(() => gathered.toArray(), lw.IndexError);
      expectError(() => gathered.toArray(), lw.IndexError);
      expectError(() => gathered.sum().item(), lw.IndexError);
      expectModel(index, bad);
      expectModel(x.negative(), apply("negative", model));
    });

    test.each(BAD_INDICES)("fails set([%s]) at once, and changes nothing", (_, bad) => {
      const [x, index] = [upload(model), upload(bad)];
      expectError(() => x.set(":", index, -1), lw.IndexError);
      expectModel(x, model);
      expectModel(index, bad);
    });

    const failing = () => upload(model).get(upload(Model.of("int64", [0, 77])));

    test("is named in the message", () => {
      expectError(() => failing().toArray(), lw.IndexError, /\b77\b/, /\b3\b/);
    });

    test("rejects an asynchronous read", async () => {
      await expect(failing().read()).rejects.toBeInstanceOf(lw.IndexError);
    });

    test("fails synchronize() once, if the work was queued", () => {
      const gathered = failing().eval();
      expectError(() => lw.synchronize(), lw.IndexError);
      lw.synchronize();
      expectError(() => gathered.toArray(), lw.IndexError);
    });

    test("fails its output only until that is overwritten", () => {
      const gathered = failing();
      expectError(() => gathered.toArray(), lw.IndexError);
      gathered.assign(1);
      expectModel(
        gathered,
        Model.from("int32", [2, 4], () => 1),
      );
    });

    test("is found at the far end of a long one", () => {
      const index = upload(Model.from("int64", [70_001], (i) => (i === 70_000 ? 3 : 0)));
      expectError(() => upload(model).get(index).max().item(), lw.IndexError);
    });
  });
});
