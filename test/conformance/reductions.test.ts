import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { callFunction, callMethod } from "./harness/calls.ts";
import { inTurn, onEachDevice } from "./harness/devices.ts";
import {
  type Agreement,
  expectArray,
  expectError,
  expectModel,
  upToSignOfZero,
  within,
} from "./harness/expectations.ts";
import { noise, randomSource, wholeNumbers } from "./harness/inputs.ts";
import { LAYOUTS, type Layout, laidOut } from "./harness/layouts.ts";
import { Model } from "./model/array.ts";
import { type DType, epsilonOf, isFloat } from "./model/dtypes.ts";
import { apply } from "./model/elementwise.ts";
import { REDUCTIONS, type Reduction, type ReductionOptions, reduce } from "./model/reductions.ts";
import { axisSets, range, type Shape, sizeOf } from "./model/shapes.ts";

const MOMENTS: Reduction[] = ["mean", "var", "std"];
const EXTREMES: Reduction[] = ["min", "max", "argmin", "argmax"];

/** The error allowed where rounding cannot be avoided, in epsilons of the result. */
const EPSILONS = 8;

const GEOMETRIES: [description: string, shape: Shape, axis: Shape][] = [
  ["a long vector", [140_003], [0]],
  ["short rows", [1025, 3], [1]],
  ["rows of middling length", [37, 257], [1]],
  ["long rows", [2, 70_001], [1]],
  ["short columns", [3, 1025], [0]],
  ["columns of middling length", [257, 67], [0]],
  ["long columns", [70_001, 3], [0]],
  ["a middle axis", [5, 67, 19], [1]],
  ["a long middle axis", [2, 70_001, 2], [1]],
  ["the outer and inner axes", [9, 5, 35], [0, 2]],
  ["long outer and inner axes", [271, 2, 263], [0, 2]],
  ["alternate axes of many", [2, 3, 4, 3, 2, 5], [1, 3, 5]],
  ["a whole matrix", [67, 129], [0, 1]],
];

/** Values on which the result does not depend on the order of work, and in which a missed element shows. */
function inputFor(name: Reduction, dtype: DType, shape: Shape, axis: Shape): Model {
  const { unit, pick } = randomSource(sizeOf(shape));
  const extent = sizeOf(axis.map((each) => shape[each]));
  const isRare = () => unit() < 0.7 / extent;
  if (name === "any") return Model.from(dtype, shape, () => (isRare() ? 2 : 0));
  if (name === "all") return Model.from(dtype, shape, () => (isRare() ? 0 : 2));
  if (name === "prod" && isFloat(dtype)) return Model.from(dtype, shape, () => pick([1, -1]) * (isRare() ? 3 : 1));
  if (name === "prod") return Model.from(dtype, shape, () => (dtype === "bool" ? !isRare() : pick([1, 3, 5, -1])));
  if (name === "sum" && !isFloat(dtype)) return noise(dtype, shape);
  return EXTREMES.includes(name) ? noise(dtype, shape) : wholeNumbers(dtype, shape);
}

function agreementFor(name: Reduction, expected: Model): Agreement {
  // A mean near zero is only as accurate as the terms that cancelled.
  if (MOMENTS.includes(name)) return within(EPSILONS * epsilonOf(expected.dtype), name === "mean" ? 1 : 0);
  return upToSignOfZero;
}

onEachDevice((target) => {
  const { device, upload, pairs, sample, isSampled, float, floats, dtypes, narrow, round, operandsOf } = target;

  function expectReduction(name: Reduction, model: Model, options: ReductionOptions, layout: Layout = "contiguous") {
    const wide = reduce(name, model, options);
    const expected = wide.astype(narrow(wide.dtype));
    const about = `${name} of ${layout} ${model.dtype} [${model.shape}] with ${JSON.stringify(options)}`;
    const found = callMethod(laidOut(target, model, layout), name, options);
    expectModel(found, expected, about, agreementFor(name, expected));
  }

  const expectOnTypicalInput = (name: Reduction, dtype: DType, shape: Shape, axis: Shape, layout?: Layout) =>
    expectReduction(name, inputFor(name, dtype, shape, axis), { axis }, layout);

  test.each(pairs(REDUCTIONS, dtypes))("%s of %s has NumPy's dtype and values", (name, dtype) => {
    for (const axis of [[0], [1]]) expectOnTypicalInput(name, dtype, [35, 67], axis);
  });

  test.each(pairs(GEOMETRIES, REDUCTIONS, 2).map(([geometry, name]) => [name, ...geometry] as const))(
    "%s reduces %s",
    (name, _, shape, axis) => expectOnTypicalInput(name, "float32", shape, axis),
  );

  test.each(pairs(LAYOUTS.slice(1), GEOMETRIES, 2).map(([layout, geometry], turn) => ({ layout, geometry, turn })))(
    "an array that is $layout reduces along $geometry.0",
    ({ layout, geometry: [, shape, axis], turn }) => {
      const [name] = inTurn(["sum", "argmax", "var", "min"] as const, turn);
      expectOnTypicalInput(name, name === "sum" ? "int32" : float, shape, axis, layout);
    },
  );

  test.each(sample(["sum", "argmin", "var"] as const, 1))("%s is right at every short extent", (name) => {
    for (const extent of [...range(71).slice(1), 255, 256, 257, 1023, 1024, 1025]) {
      expectOnTypicalInput(name, "float32", [3, extent], [1]);
      expectOnTypicalInput(name, "float32", [extent, 3], [0]);
    }
  });

  test.each(MOMENTS)("%s of a 10×1×2 array is right over every set of axes", (name) => {
    for (const axis of axisSets(3)) expectOnTypicalInput(name, "float32", [10, 1, 2], axis);
  });

  test.each(sample(REDUCTIONS, 1))("%s is right over every set of four axes, with keepDims", (name) => {
    const shape = [3, 2, 5, 4];
    for (const axis of axisSets(4)) {
      expectReduction(name, inputFor(name, "float32", shape, axis), { axis, keepDims: true });
    }
  });

  test("a broadcast view counts each repeat", () => {
    const model = wholeNumbers("int32", [5, 1]);
    for (const axis of [[0], [1], [0, 1]]) {
      expectModel(
        upload(model).broadcastTo([5, 300]).sum({ axis }),
        reduce("sum", model.broadcastTo([5, 300]), { axis }),
      );
    }
  });

  test("elementwise work on either side is included", () => {
    const [a, b] = [wholeNumbers("float32", [35, 67]), wholeNumbers("float32", [67], 2)];
    const expected = apply("sqrt", reduce("sum", apply("square", apply("subtract", a, b)), { axis: [1] }));
    expectModel(upload(a).subtract(upload(b)).square().sum(1).sqrt(), expected);
  });

  describe("arguments", () => {
    const model = wholeNumbers("float32", [35, 67]);

    test.each(REDUCTIONS)("%s is also a function, and takes a bare or negative axis", (name) => {
      const input = inputFor(name, "float32", model.shape, [1]);
      const [x, expected] = [upload(input), reduce(name, input, { axis: [1] })];
      for (const found of [callFunction(name, x, 1), callMethod(x, name, -1), callFunction(name, x, { axis: [-1] })]) {
        expectModel(found, expected, "", agreementFor(name, expected));
      }
    });

    test("with no axis, all axes go, and the result is a 0-d array", () => {
      const x = upload(model);
      expectModel(x.sum(), reduce("sum", model, { axis: [0, 1] }));
      expectModel(lw.argmax(x.T), reduce("argmax", model.transpose(), { axis: [0, 1] }));
      expectModel(x.sum({ keepDims: true }), reduce("sum", model, { axis: [0, 1], keepDims: true }));
      expectModel(x.sum([1, 0]), reduce("sum", model, { axis: [0, 1] }));
    });

    test("any() and all() with no arguments give booleans", () => {
      const x = lw.array([true, false], { device });
      expect([x.any(), x.all(), lw.any(x), lw.all(x)]).toEqual([true, false, true, false]);
    });

    test("dtype sets the type that the elements are converted to and combined in", () => {
      const x = lw.array([100, 100, 3], { dtype: "int8", device });
      expectArray(x.sum({ dtype: "int8" }), "int8", -53);
      expectArray(x.prod({ dtype: "float32" }), "float32", 30_000);
      expectArray(upload(Model.of("float32", [2 ** 24, 1])).mean({ dtype: float }), float, round(2 ** 23 + 0.5));
    });

    test.each(["var", "std"] as const)("%s takes a correction", (name) => {
      for (const correction of [1, 0.5]) expectReduction(name, model, { axis: [0], correction });
      expectArray(callMethod(lw.array([3], { device }), name, { correction: 1 }), float, NaN);
    });
  });

  describe("special values", () => {
    test("the first NaN wins", () => {
      const x = upload(Model.from("float32", [2000], (i) => (i === 700 || i === 1900 ? NaN : i)));
      expect([x.min(), x.max(), x.argmin(), x.argmax()].map((each) => each.item())).toEqual([NaN, NaN, 700, 700]);
    });

    const LONG: [Shape, Shape][] = [
      [[2, 70_001], [1]],
      [[70_001, 2], [0]],
    ];

    test.each(pairs(REDUCTIONS, LONG))("%s meets NaN far into the shape and axes %j", (name, [shape, axis]) => {
      const model = inputFor(name, "float32", shape, axis);
      for (const flat of [40_000, 69_998]) model.reshape([sizeOf(shape)]).set([flat], Model.of("float32", [NaN], []));
      expectReduction(name, model, { axis });
    });

    test.each(pairs(["argmin", "argmax"] as const, LONG))(
      "%s gives the first of equals in %j",
      (name, [shape, axis]) => {
        expectReduction(name, wholeNumbers("float32", shape, 1, 2000), { axis });
        expectReduction(name, wholeNumbers("float32", shape), { axis }, "reversed");
      },
    );

    test.each(pairs(EXTREMES, dtypes))("%s of equal elements of %s holds at the ends of the range", (name, dtype) => {
      const column = operandsOf(dtype).get(":", null);
      expectReduction(name, column.broadcastTo([column.shape[0], 67]), { axis: [1] });
    });

    test.each(floats)("infinities in %s add up as in IEEE arithmetic", (dtype) => {
      const x = lw.array([1, Infinity, 2, Infinity, -Infinity, 0, -Infinity, 1, 1], { shape: [3, 3], dtype, device });
      expectArray(x.sum(1), dtype, [Infinity, NaN, -Infinity]);
      expectArray(x.mean(1), dtype, [Infinity, NaN, -Infinity]);
      expectArray(x.var(1), dtype, [NaN, NaN, NaN]);
    });
  });

  describe("empty and 0-d arrays", () => {
    const IDENTITIES = { sum: 0, prod: 1, any: false, all: true, mean: NaN, var: NaN, std: NaN };

    test.each(Object.entries(IDENTITIES))("%s of nothing is %s, even in memory that was used before", (name, value) => {
      lw.array([7, 7, 7], { device }).dispose();
      const nothing = lw.zeros([0, 3], { device });
      expect(callMethod(nothing, name, 0).toArray()).toEqual([value, value, value]);
      expect(callMethod(nothing, name, [0, 1]).item()).toBe(value);
    });

    test.each(EXTREMES)("%s of nothing is an error", (name) => {
      const nothing = lw.zeros([0, 3], { device });
      expectError(() => callMethod(nothing, name), lw.ShapeError, name);
      expectError(() => callMethod(nothing, name, 0), lw.ShapeError, name);
    });

    test.each(REDUCTIONS)("%s of no rows is empty", (name) => {
      expectReduction(name, Model.of("float32", [], [0, 3]), { axis: [1] });
    });

    test.each(sample(REDUCTIONS, 4))("%s of a 0-d array reduces its one element", (name) => {
      expectReduction(name, Model.of("float32", [3], []), { axis: [] });
    });
  });

  describe("accuracy", () => {
    test.skipIf(isSampled)("a float32 mean of 2^25 ones does not stall", () => {
      const ones = lw.array(new Float32Array(2 ** 26).fill(1), { shape: [-1, 2], device });
      expectArray(ones.mean(0), "float32", [1, 1]);
      ones.dispose();
    });

    const LONG: [Shape, Shape][] = [
      [[600_000], [0]],
      [[300_000, 2], [0]],
      [[20_000, 33], [0]],
      [
        [700, 2, 400],
        [0, 2],
      ],
    ];

    test.each(pairs(LONG, floats))("sums do not drift along the shape and axes %j in %s", ([shape, axis], dtype) => {
      const tenths = Model.from(dtype, shape, () => 0.1);
      const expected = reduce("sum", tenths, { axis });
      expectModel(upload(tenths).sum({ axis }), expected, "", within(EPSILONS * epsilonOf(dtype)));
    });

    test("a variance that overflows is infinite, not NaN", () => {
      const rows = [[3e38, 3e38], ...Array(6).fill([0, 0])];
      expect(lw.array(rows, { dtype: "float32", device }).var(0).toArray()).toEqual([Infinity, Infinity]);
    });

    test("a variance does not cancel", () => {
      const x = lw.array([0, 0.25, 0.5, 0.75], { dtype: "float32", device }).add(10_000);
      expectArray(x.var(), "float32", 0.078125);
    });

    test.each(pairs(LONG, floats))(
      "variances do not cancel along the shape and axes %j in %s",
      ([shape, axis], dtype) => {
        const { integer } = randomSource(1);
        const offset = dtype === "float32" ? 1e4 : 1e9;
        const spread = Model.from(dtype, shape, () => integer(0, 3) / 4);
        const expected = reduce("var", spread, { axis });
        const found = upload(apply("add", spread, Model.of(dtype, [offset], []))).var({ axis });
        expectModel(found, expected, "", within(EPSILONS * epsilonOf(dtype)));
      },
    );

    test("a mean of integers does not overflow", () => {
      expectArray(upload(Model.from("int64", [4], () => 2n ** 62n)).mean(), float, 2 ** 62);
    });
  });
});
