import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { callFunction, callMethod } from "./harness/calls.ts";
import { onEachDevice } from "./harness/devices.ts";
import { type Agreement, expectArray, expectError, expectModel, upToSignOfZero } from "./harness/expectations.ts";
import { combinations, noise, randomSource, specialValues } from "./harness/inputs.ts";
import { Model } from "./model/array.ts";
import { type DType, isFloat, NON_FLOATS, rangeOf, SIGNED } from "./model/dtypes.ts";
import {
  apply,
  applyIn,
  arityOf,
  EXACT_FUNCTIONS,
  type ExactFunction,
  isDefinedFor,
  where,
} from "./model/elementwise.ts";

const LEAVE_SIGN_OF_ZERO_OPEN: ExactFunction[] = ["fmax", "fmin", "maximum", "minimum", "sign"];

/** Every combination of special values, and then ordinary ones. */
function operandsFor(name: ExactFunction, special: Model): Model[] {
  const { dtype } = special;
  const specials = combinations(...Array.from({ length: arityOf(name) }, () => special));
  return specials.map(({ values }, position) => {
    const all = [...values, ...noise(dtype, [100], position).values];
    const isExponent = name === "pow" && position === 1;
    return Model.of(dtype, isExponent ? all.map((value) => (Number(value) < 0 ? 3 : value)) : all);
  });
}

onEachDevice(({ device, upload, pairs, sample, float, floats, dtypes, operandsOf, isFlushed, upToFlushing }) => {
  const defined = [floats, NON_FLOATS].flatMap((group) =>
    pairs<ExactFunction, DType>(EXACT_FUNCTIONS, group).filter(([name, dtype]) => isDefinedFor(name, dtype)),
  );

  test.each(defined)("%s of %s is exact, as a function and as a method", (name, dtype) => {
    const models = operandsFor(name, operandsOf(dtype));
    const [first, ...others] = models.map(upload);
    const expected = applyIn(float, name, ...models);
    const agree = upToFlushing(LEAVE_SIGN_OF_ZERO_OPEN.includes(name) ? upToSignOfZero : Object.is);
    expectModel(callFunction(name, first, ...others), expected, "function", agree);
    expectModel(callMethod(first, name, ...others), expected, "method", agree);
  });

  // The pow of floats is defined, but not exact.
  const undefinedPairs = EXACT_FUNCTIONS.filter((name) => name !== "pow").flatMap((name) =>
    dtypes.filter((dtype) => !isDefinedFor(name, dtype)).map((dtype) => [name, dtype] as const),
  );

  test.each(undefinedPairs)("%s of %s is a DTypeError", (name, dtype) => {
    expectError(
      () => callFunction(name, ...operandsFor(name, operandsOf(dtype)).map(upload)),
      lw.DTypeError,
      name,
      dtype,
    );
  });

  describe("integers", () => {
    test.each(sample(SIGNED, 1))("of %s divide towards −∞, and never trap", (dtype) => {
      const [least] = rangeOf(dtype);
      const [a, b] = [upload(Model.of(dtype, [-9, 9, -9, 7, least])), upload(Model.of(dtype, [4, -4, -4, 0, -1]))];
      expectModel(a.floorDivide(b), Model.of(dtype, [-3, -3, 2, 0, least]));
      expectModel(a.remainder(b), Model.of(dtype, [3, -3, -1, 0, 0]));
      expectModel(a.floorDivide(0), Model.of(dtype, [0, 0, 0, 0, 0]));
    });

    test("do not pass through floats", () => {
      expectArray(upload(Model.of("int32", [-16_777_219])).abs(), "int32", [16_777_219]);
      expectModel(upload(Model.of("int64", [-(2n ** 53n) - 1n])).abs(), Model.of("int64", [2n ** 53n + 1n]));
      expectModel(upload(Model.of("int64", [3])).pow(39), Model.of("int64", [4_052_555_153_018_976_267n]));
    });

    test("wrap at each step of a fused expression", () => {
      expectArray(
        upload(Model.of("int8", [100, 27]))
          .add(100)
          .greater(0),
        "bool",
        [false, true],
      );
      expectArray(
        upload(Model.of("uint16", [65_535]))
          .square()
          .floorDivide(2),
        "uint16",
        [0],
      );
      const greatest = upload(Model.of("int32", [2 ** 31 - 1]));
      expectArray(greatest.add(1).less(greatest), "bool", [true]);
    });

    test("have no negative powers", () => {
      expectError(() => upload(Model.of("int32", [2])).pow(-1), RangeError, "pow");
    });
  });

  test.each(["remainder", "floorDivide"] as const)("%s is exact just above the subnormals", (name) => {
    const { unit, integer } = randomSource(1);
    const tiny = (octaves: number) =>
      Model.from("float32", [4000], () => (integer(0, 1) ? 1 : -1) * (1 + unit()) * 2 ** integer(-126, octaves - 126));
    for (const [x, y] of [
      [tiny(8), tiny(4)],
      [tiny(30), tiny(30)],
      [tiny(250), tiny(30)],
    ])
      expectModel(upload(x)[name](upload(y)), apply(name, x, y), name, upToFlushing());
  });

  test("a subnormal divisor gives its own remainder or that of zero", () => {
    const [x, y] = combinations(Model.of("float32", [3e38, 1, 2e-38]), Model.of("float32", [1e-45, -1e-40]));
    const agree: Agreement = (found, exact, at) => Object.is(found, exact) || (isFlushed(y.values[at]) && !found);
    expectModel(upload(x).remainder(upload(y)), apply("remainder", x, y), "remainder", agree);
  });

  test("round takes halves to even", () => {
    const x = lw.array([0.5, 1.5, 2.5, -0.5], { dtype: "float32", device });
    expectArray(x.round(), "float32", [0, 2, 2, -0]);
  });

  describe.each(floats)("plain operands keep every bit in %s", (dtype) => {
    const model = operandsOf(dtype);

    test.each(["multiply", "add", "divide"] as const)("through %s", (name) => {
      for (const constant of [1 / 3, 3, 1, 0, -0, 1e-40, 1e300, NaN, -Infinity].filter((each) => !isFlushed(each))) {
        const expected = apply(name, model, Model.of(dtype, [constant], []));
        expectModel(upload(model)[name](constant), expected, `with ${constant}`, upToFlushing());
      }
    });
  });

  describe("where", () => {
    test.each(sample(dtypes, 4))("chooses between values of %s", (dtype) => {
      const [condition, a, b] = combinations(specialValues("bool"), specialValues(dtype), specialValues(dtype));
      expectModel(lw.where(upload(condition), upload(a), upload(b)), where(condition, a, b));
    });

    test("is also a method of the condition", () => {
      expectArray(callMethod(lw.array([true, false], { device }), "where", [1, 2], 3), float, [1, 3]);
    });

    test("broadcasts all three operands, and promotes the last two", () => {
      const [condition, a, b] = [noise("bool", [5, 1, 1]), noise("int8", [4, 1]), noise("uint8", [3])];
      expectModel(lw.where(upload(condition), upload(a), upload(b)), where(condition, a, b));
    });

    test("takes plain values on either side", () => {
      const [condition, x] = [lw.array([true, false], { device }), lw.array([1, 2], { dtype: "float32", device })];
      expectArray(lw.where(condition, NaN, -Infinity), float, [NaN, -Infinity]);
      expectArray(lw.where(condition, -0, x), "float32", [-0, 2]);
      expectArray(lw.where(condition, x, 0.5), "float32", [1, 0.5]);
    });

    test("takes any non-zero condition as true", () => {
      expectArray(lw.where(lw.array([0.5, -0, NaN], { device }), 1, 2), float, [1, 2, 1]);
    });
  });

  describe("clip", () => {
    test.each(sample(dtypes, 4))("holds %s between array bounds", (dtype) => {
      const [x, a, b] = combinations(operandsOf(dtype), operandsOf(dtype), operandsOf(dtype));
      const [least, greatest] = [apply("minimum", a, b), apply("maximum", a, b)];
      const expected = apply("minimum", apply("maximum", x, least), greatest);
      const agree = isFloat(dtype) ? upToSignOfZero : Object.is;
      expectModel(lw.clip(upload(x), upload(least), upload(greatest)), expected, "function", agree);
      expectModel(upload(x).clip(upload(least), upload(greatest)), expected, "method", agree);
    });

    test("takes plain bounds, and null for none", () => {
      const x = lw.array([-5, 0.5, 5, NaN], { dtype: "float32", device });
      expectArray(x.clip(0, 1), "float32", [0, 0.5, 1, NaN]);
      expectArray(x.clip(0, null), "float32", [0, 0.5, 5, NaN]);
      expectArray(x.clip(null, 1), "float32", [-5, 0.5, 1, NaN]);
    });
  });

  test("there is no sub or div for mul to be confused with", () => {
    const x = lw.ones([1], { device });
    expect(["sub", "div"].filter((name) => name in x || name in lw)).toEqual([]);
  });
});
