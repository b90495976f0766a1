import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { callFunction, callMethod } from "./harness/calls.ts";
import { onEachDevice } from "./harness/devices.ts";
import { costOf, expectModel } from "./harness/expectations.ts";
import { noise } from "./harness/inputs.ts";
import { laidOut, MATRIX_LAYOUTS, place } from "./harness/layouts.ts";
import { Model } from "./model/array.ts";
import { sizeOf } from "./model/shapes.ts";

const SHAPE = [2, 1, 3, 4];

const VIEWS: [name: string, operands: unknown[], expected: (x: Model) => Model][] = [
  ["transpose", [], (x) => x.transpose()],
  ["transpose", [[2, 0, -1, 1]], (x) => x.transpose([2, 0, 3, 1])],
  ["permuteDims", [[3, 0, 1, 2]], (x) => x.transpose([3, 0, 1, 2])],
  ["matrixTranspose", [], (x) => x.transpose([0, 1, 3, 2])],
  ["reshape", [[4, -1]], (x) => x.reshape([4, 6])],
  ["expandDims", [{ axis: 1 }], (x) => x.get(":", null)],
  ["expandDims", [-1], (x) => x.get("...", null)],
  ["squeeze", [1], (x) => x.get(":", 0)],
  ["squeeze", [[-3]], (x) => x.get(":", 0)],
  ["flip", [], (x) => x.get("::-1", ":", "::-1", "::-1")],
  ["flip", [{ axis: -2 }], (x) => x.get("...", "::-1", ":")],
  ["flip", [{ axis: [0, 3] }], (x) => x.get("::-1", "...", "::-1")],
];

onEachDevice((target) => {
  const { upload, sample, pairs } = target;

  describe.each(VIEWS)("%s with %j", (name, operands, expected) => {
    test("rearranges the elements, as a function and as a method, without a launch", () => {
      const model = Model.counting("int32", SHAPE);
      const x = upload(model);
      expect(costOf(() => callMethod(x, name, ...operands).eval()).launches).toBe(0);
      expectModel(callMethod(x, name, ...operands), expected(model));
      expectModel(callFunction(name, x, ...operands), expected(model));
    });

    test("shares memory with its base, in both directions", () => {
      const model = Model.counting("int32", SHAPE);
      const x = upload(model);
      const [view, modelView] = [callMethod(x, name, ...operands), expected(model)];
      view.set("...", 0, -1);
      modelView.set(["...", 0], Model.of("int32", [-1], []));
      x.set(1, -2);
      model.set([1], Model.of("int32", [-2], []));
      expectModel(x, model);
      expectModel(view, modelView);
    });
  });

  test("T transposes a matrix", () => {
    const model = Model.counting("int32", [2, 3]);
    expectModel(upload(model).T, model.transpose());
  });

  test("broadcastTo repeats along new and unit axes, and follows writes to its base", () => {
    const model = Model.counting("int32", [3, 1]);
    const x = upload(model);
    const views = [x.broadcastTo([2, 3, 4]), lw.broadcastTo(x, [3, 0])];
    x.set(1, 9);
    model.set([1], Model.of("int32", [9]));
    for (const view of views) expectModel(view, model.broadcastTo(view.shape));
    expect(views.map((view) => view.shape)).toEqual([
      [2, 3, 4],
      [3, 0],
    ]);
  });

  describe("reshape", () => {
    const shapes = [[24], [2, 2, 6], [4, 1, 2, 3], [6, 4]];

    test.each(pairs(MATRIX_LAYOUTS, shapes))("of a %s array to %j copies only if it must", (layout, shape) => {
      const { base, view, modelBase, modelView } = place(target, Model.counting("int32", [4, 6]), layout);
      const [reshaped, expected] = [view.reshape(shape), modelView.reshape(shape)];
      expectModel(reshaped, expected);
      reshaped.assign(-1);
      expected.assign(Model.of("int32", [-1], []));
      expectModel(base, modelBase);
    });

    test("passes between 0-d, unit and empty shapes", () => {
      const scalar = Model.of("int32", [5], []);
      expectModel(upload(scalar).reshape([1, 1]).reshape([]), scalar);
      expectModel(upload(Model.of("int32", [], [0, 3])).T.reshape([2, -1]), Model.of("int32", [], [2, 0]));
    });

    test("spells out a broadcast", () => {
      const model = Model.counting("int32", [3]);
      expectModel(upload(model).broadcastTo([2, 3]).reshape([6]), model.broadcastTo([2, 3]).reshape([6]));
    });
  });

  describe("copy", () => {
    test.each(sample(MATRIX_LAYOUTS, 3))("of a %s array is row-major and has its own memory", (layout) => {
      const model = noise("int16", [5, 7]);
      const original = laidOut(target, model, layout);
      const copy = original.copy();
      original.assign(0);
      // Only a row-major array can be flattened to a view.
      copy.reshape([sizeOf(model.shape)]).set(8, 1);
      model.set([1, 1], Model.of("int16", [1], []));
      expectModel(copy, model);
    });

    test("of a broadcast view can be written", () => {
      const copy = upload(Model.of("int32", [1]))
        .broadcastTo([3])
        .copy();
      copy.set(1, 2);
      expectModel(copy, Model.of("int32", [1, 2, 1]));
    });
  });

  test("a write through a view of a pending value shows in that value, and not in its operand", () => {
    const model = Model.counting("int32", [2, 2]);
    const x = upload(model);
    const pending = x.add(10);
    pending.T.set(0, 0);
    expectModel(pending, Model.of("int32", [0, 11, 0, 13], [2, 2]));
    expectModel(x, model);
  });
});
