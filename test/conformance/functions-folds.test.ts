import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { onEachDevice } from "./harness/devices.ts";
import { expectArray, expectError, expectModel } from "./harness/expectations.ts";
import { wholeNumbers } from "./harness/inputs.ts";
import { Model } from "./model/array.ts";
import type { DType } from "./model/dtypes.ts";
import { range, sizeOf } from "./model/shapes.ts";

type Step = (total: never, element: number) => unknown;
type Fold = [name: string, step: Step, initial: number | boolean | bigint, from: DType, to: DType];

const FOLDS: Fold[] = [
  ["a sum", (total: number, v) => total + v * v, 5, "int8", "int64"],
  ["a sum of halves", (total: number, v) => v / 2 + total, 0, "float32", "float32"],
  ["a count", (total: number, v) => total + (v > 0 ? 1 : 0), 0, "float64", "int64"],
  ["a product", (total: number, v) => total * (v > 0 ? 1 : -1), 2.5, "int32", "float64"],
  ["a maximum", (total: number, v) => Math.max(total, v), -Infinity, "float32", "float32"],
  ["a minimum", (total: number, v) => Math.min(v, total), -3, "int16", "int64"],
  ["an alternating difference", (total: number, v) => v - total, 1, "int32", "int64"],
  ["a moving average", (total: number, v) => total * 0.9 + v * 0.1, 0, "float64", "float64"],
  ["a sum whose term uses the total", (total: number, v) => total + (total > 0 ? -v : v), 0, "int32", "int64"],
  ["a 32-bit hash", (total: number, v) => ((total << 5) - total + v) | 0, 7, "int32", "int64"],
  ["a division of bigints", (total: bigint) => (total + 1000n) / 3n, 0n, "int32", "int64"],
  ["a parity", (total: boolean, v) => total !== v > 0, false, "int32", "bool"],
];

/** What float32 makes of the steps above that round more than once. */
const { fround } = Math;
const IN_FLOAT32: Record<string, Step> = {
  "a moving average": (total: number, v) => fround(total * fround(0.9)) + fround(v * fround(0.1)),
};

/** The totals after each element of a row-major array, along an axis with this length and stride. */
function running({ values }: Model, [name, own, initial]: Fold, length: number, stride: number, dtype: DType) {
  const step = (dtype === "float32" && IN_FLOAT32[name]) || own;
  const totals: Model["values"] = [];
  for (const [at, v] of values.entries()) {
    const before = Math.floor(at / stride) % length === 0 ? initial : totals[at - stride];
    const total = step(before as never, Number(v)) as number;
    totals.push(dtype === "float32" ? fround(total) : total);
  }
  return totals;
}

onEachDevice(({ device, upload, sample, float, narrow }) => {
  describe.each(sample(FOLDS, 3))("%s", (...fold) => {
    const [, step, initial, ...wide] = fold as Fold;
    const [from, to] = wide.map(narrow);
    const args = [step as (total: number, v: number) => number, initial as number] as const;

    test.each(sample([0, 1, 2], 1))("is reduced and scanned along axis %i", (axis) => {
      const model = wholeNumbers(from, [3, 19, 5]);
      const { shape } = model;
      const totals = Model.of(to, running(model, fold as Fold, shape[axis], sizeOf(shape.slice(axis + 1)), to), shape);
      expectModel(upload(model).scan(...args, { axis }), totals);
      expectModel(
        upload(model).reduce(...args, { axis }),
        totals.get(...range(3).map((each) => (each === axis ? -1 : ":"))),
      );
    });

    test("goes over all of a long view in row-major order", () => {
      const model = wholeNumbers(from, [3, 1667]);
      const totals = Model.of(to, running(model.transpose(), fold as Fold, 5001, 1, to));
      expectModel(upload(model).T.scan(...args), totals);
      expectModel(upload(model).T.reduce(...args), totals.get(-1));
    });
  });

  test("several axes are folded in row-major order, and can be kept", () => {
    const x = lw.arange(8, { device }).reshape([2, 2, 2]);
    const digits = x.reduce((total, v) => total * 10 + v, 0, { axis: [2, 0], keepDims: true });
    expectArray(digits, "int64", [[[145], [2367]]]);
  });

  test("an empty axis gives the initial value", () => {
    const x = lw.zeros([2, 0], { dtype: "float32", device });
    expectArray(
      x.reduce((a, b) => Math.max(a, b), -5, 1),
      "float32",
      [-5, -5],
    );
    expect(x.scan((a, b) => a - b, 0, 1).shape).toEqual([2, 0]);
  });

  test("a maximum or minimum is NaN if any element is", () => {
    const rows = [
      [Number.NaN, 1, 2],
      [1, Number.NaN, 2],
      [1, 2, Number.NaN],
      [2, 3, 1],
    ];
    const x = lw.array(rows, { dtype: float, device });
    expectArray(
      x.reduce((a, b) => Math.max(a, b), -Infinity, 1),
      float,
      rows.map((row) => Math.max(...row)),
    );
    expectArray(
      x.reduce((a, b) => Math.min(a, b), Infinity, 1),
      float,
      rows.map((row) => Math.min(...row)),
    );
  });

  test("a float total keeps integer terms from wrapping", () => {
    const x = lw.array([2 ** 30], { dtype: "int32", device });
    expectArray(
      x.reduce((total, v) => total * v * v * v, 0.5),
      float,
      2 ** 89,
    );
  });

  test("a throw in a step is a KernelError", () => {
    const step = (total: number, v: number) => {
      if (v < total) throw new Error(`${v} is out of order`);
      return v;
    };
    expectError(() => lw.array([1, 3, 2], { device }).reduce(step, 0).item(), lw.KernelError, "2 is out of order");
  });
});
