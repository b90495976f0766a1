import * as lw from "lanewise";
import { describe, test } from "vitest";
import { callMethod } from "./harness/calls.ts";
import { onEachDevice } from "./harness/devices.ts";
import { expectArray, expectError, expectModel } from "./harness/expectations.ts";
import { noise } from "./harness/inputs.ts";
import { laidOut, MATRIX_LAYOUTS, place, VECTOR_LAYOUTS } from "./harness/layouts.ts";
import { Model } from "./model/array.ts";
import { apply, type ExactFunction } from "./model/elementwise.ts";
import { range } from "./model/shapes.ts";

const UPDATES: ExactFunction[] = [
  "add",
  "subtract",
  "multiply",
  "divide",
  "floorDivide",
  "remainder",
  "pow",
  "bitwiseAnd",
  "bitwiseOr",
  "bitwiseXor",
  "bitwiseLeftShift",
  "bitwiseRightShift",
];

onEachDevice((target) => {
  const { device, upload, pairs, sample, float, hasFloat64 } = target;

  describe("assign", () => {
    test.each(pairs(MATRIX_LAYOUTS, MATRIX_LAYOUTS.toReversed()))(
      "fills a %s view, and no more, from a %s one",
      (to, from) => {
        const { base, view, modelBase, modelView } = place(target, noise("float32", [37, 67]), to);
        const value = noise("float32", [37, 67], 2);
        view.assign(laidOut(target, value, from));
        modelView.assign(value);
        expectModel(base, modelBase);
      },
    );

    test.each(pairs(VECTOR_LAYOUTS, ["bool", "int16", "float32", "int64"] as const))(
      "stops at both ends of a %s view of %s, at any length",
      (layout, dtype) => {
        for (const length of [...range(36), 63, 64, 65, 257, 1023, 70_001]) {
          const { base, view, modelBase, modelView } = place(target, noise(dtype, [length]), layout);
          const value = noise(dtype, [length], 2);
          view.assign(upload(value));
          modelView.assign(value);
          expectModel(base, modelBase, `length ${length}`);
        }
      },
    );

    test("broadcasts numbers, lists and arrays", () => {
      const x = lw.zeros([2, 2], { device });
      const flat = x.reshape([4]);
      x.assign(1);
      expectArray(flat, float, [1, 1, 1, 1]);
      x.assign([2, 3]);
      expectArray(flat, float, [2, 3, 2, 3]);
      x.assign(lw.array([[4], [5]], { device }));
      expectArray(flat, float, [4, 4, 5, 5]);
    });

    test("casts to the array's dtype, as set does", () => {
      const x = lw.zeros([4], { dtype: "int8", device });
      x.assign(lw.array([1.9, -1.9, 0, 0], { device }));
      x.set(2, 2.7);
      x.set([3], lw.array([257], { dtype: "int32", device }));
      expectArray(x, "int8", [1, -1, 2, 1]);
    });

    test("does not link the array to the value", () => {
      const [x, value] = [lw.zeros([2], { device }), lw.array([1, 2], { device })];
      x.assign(value);
      value.set(0, 7);
      x.set(1, 8);
      expectArray(x, float, [1, 8]);
      expectArray(value, float, [7, 2]);
    });

    test("writes a 0-d array", () => {
      const x = lw.array(1, { device });
      x.assign(2);
      x.addAssign(3);
      expectArray(x, float, 5);
    });
  });

  test("negative strides on both sides line up", () => {
    const o = lw.zeros([5], { dtype: "int64", device });
    o.set("::-1", lw.arange(5, { device }).get("::-1").multiply(3).add(1));
    expectArray(o, "int64", [1, 4, 7, 10, 13]);
  });

  describe("updates in place", () => {
    test.each(UPDATES)("%sAssign writes its result through a view", (name) => {
      const dtype = name === "divide" ? "float32" : "int32";
      const { base, view, modelBase, modelView } = place(target, noise(dtype, [4, 3]), "windowed");
      const operand = Model.of(dtype, [1, 3, 7]);
      callMethod(view, `${name}Assign`, upload(operand));
      modelView.assign(apply(name, modelView, operand));
      expectModel(base, modelBase);
    });

    test("compute in the promoted dtype, and then narrow within the kind", () => {
      const [floats, integers] = [upload(Model.of("float32", [1])), upload(Model.of("int8", [100]))];
      floats.addAssign(lw.array([2 ** -24 + 2 ** -50], { device }));
      integers.addAssign(lw.array([100], { dtype: "int64", device }));
      expectArray(floats, "float32", [hasFloat64 ? 1 + 2 ** -23 : 1]);
      expectArray(integers, "int8", [-56]);
    });

    test("refuse a result of a higher kind", () => {
      const [integers, truths] = [upload(Model.of("int32", [4])), upload(Model.of("bool", [true]))];
      expectError(() => integers.addAssign(0.5), lw.DTypeError, float, "int32");
      expectError(() => integers.divideAssign(2), lw.DTypeError, float, "int32");
      expectError(() => truths.addAssign(integers), lw.DTypeError, "int32", "bool");
      expectArray(integers, "int32", [4]);
      expectArray(truths, "bool", [true]);
    });
  });

  describe("a value that overlaps its destination is read first", () => {
    test.each([3, 300])("x += x.T, of order %i", (n) => {
      const model = noise("float32", [n, n]);
      const x = upload(model);
      x.addAssign(x.T);
      expectModel(x, apply("add", model, model.transpose()));
    });

    const OVERLAPS = [
      ["1:", ":-1"],
      [":-1", "1:"],
      [":", "::-1"],
      [":", ":1"],
      ["1::2", ":-1:2"],
      [":", ":"],
    ];

    test.each(pairs(OVERLAPS, [[300_001], [9], [301, 70]]))(
      "for the slices %j of the shape %j",
      ([to, from], shape) => {
        const model = noise("int32", shape);
        const v = upload(model);
        v.get(to).addAssign(v.get(from));
        model.set([to], apply("add", model.get(to), model.get(from)));
        expectModel(v, model, "addAssign");
        v.set(to, v.get(from));
        model.set([to], model.get(from));
        expectModel(v, model, "set");
      },
    );

    test.each(sample([4, 67], 1))("x = x·x, of order %i", (n) => {
      const x = lw.ones([n, n], { device }).eval();
      x.assign(x.mul(x));
      expectModel(
        x,
        Model.from(float, [n, n], () => n),
      );
    });

    test("x -= x.max(0)", () => {
      const x = upload(Model.counting("int32", [300, 3]));
      x.subtractAssign(x.max(0));
      expectModel(
        x,
        Model.from("int32", [300, 3], (i) => 3 * Math.floor(i / 3) - 897),
      );
    });
  });

  test("a broadcast view cannot be written", () => {
    const base = lw.ones([1], { device });
    const view = base.broadcastTo([9]);
    const writes = [() => view.addAssign(1), () => view.assign(2), () => view.set("2:", 2), () => view.set([0, 1], 2)];
    for (const write of writes) expectError(write, lw.ShapeError, "broadcast");
    expectArray(base, float, [1]);
  });
});
