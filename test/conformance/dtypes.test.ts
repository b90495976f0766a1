import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { floatOf, onEachDevice } from "./harness/devices.ts";
import { expectArray, expectError, expectModel, valuesOf } from "./harness/expectations.ts";
import { combinations } from "./harness/inputs.ts";
import { Model } from "./model/array.ts";
import { type DType, INTEGERS, isFloat, promote, rangeOf, type Value } from "./model/dtypes.ts";
import { applyIn } from "./model/elementwise.ts";

/** What a float that lies outside an integer type converts to is left open. */
function isConvertible(value: Value, dtype: DType): boolean {
  if (typeof value !== "number" || Number.isNaN(value) || dtype === "bool" || isFloat(dtype)) return true;
  const [least, greatest] = rangeOf(dtype);
  return Math.trunc(value) >= least && Math.trunc(value) <= greatest;
}

onEachDevice(({ device, upload, pairs, sample, float, dtypes, hasFloat64, narrow, operandsOf }) => {
  const one = (dtype: DType) => upload(Model.of(dtype, [1]));

  describe("astype", () => {
    test.each(pairs(dtypes, dtypes.toReversed(), 2))("converts %s to %s", (from, to) => {
      const values = [...operandsOf(from).values, ...(isFloat(from) ? [127.9, 2 ** 31, 2 ** 63] : [])];
      const model = Model.of(
        from,
        values.filter((value) => isConvertible(value, to)),
      );
      expectModel(upload(model).astype(to), model.astype(to));
    });

    test("rounds at each step of a fused chain", () => {
      const x = lw.array([0.1, 300.7], { device });
      expectArray(x.astype("float32").astype(float), float, [0.10000000149011612, 300.70001220703125]);
      expectArray(x.astype("int32").astype("uint8").astype(float), float, [0, 44]);
    });

    test("copies even when the dtype is the same", () => {
      const x = one("int32");
      x.astype("int32").assign(5);
      expectArray(x, "int32", [1]);
    });
  });

  describe("two arrays", () => {
    test.each(dtypes)("of %s and any dtype promote as in NumPy", (left) => {
      const found = dtypes.map((right) => one(left).multiply(one(right)).dtype);
      expect(found).toEqual(dtypes.map((right) => narrow(promote(left, right))));
    });

    test.each(pairs(dtypes, dtypes.toReversed()))("of %s and %s are converted before they are added", (left, right) => {
      const [a, b] = combinations(operandsOf(left), operandsOf(right));
      expectModel(upload(a).add(upload(b)), applyIn(float, "add", a, b));
    });

    test("promote by dtype even when one is 0-d", () => {
      expectArray(one("float32").add(lw.array(2, { device })), float, [3]);
    });

    test("of int64 and uint64 compare exactly", () => {
      const signed = upload(Model.of("int64", [-1n, 2n ** 53n + 1n, 2n ** 63n - 1n, 5n]));
      const unsigned = upload(Model.of("uint64", [2n ** 64n - 1n, 2n ** 53n, 2n ** 63n, 5n]));
      expectArray(signed.less(unsigned), "bool", [true, false, true, false]);
      expectArray(unsigned.equal(signed), "bool", [false, false, false, true]);
    });
  });

  describe("a plain operand", () => {
    test.each(dtypes)("gives way to %s unless it is of a higher kind", (dtype) => {
      const [x, whole, fraction] = [one(dtype), dtype === "bool" ? "int64" : dtype, isFloat(dtype) ? dtype : float];
      const dtypesWith = (operand: Value | Value[]) => [x.multiply(operand).dtype, lw.multiply(operand, x).dtype];
      expect([true, [true]].flatMap(dtypesWith)).toEqual(Array(4).fill(dtype));
      expect([3, [3], 3n].flatMap(dtypesWith)).toEqual(Array(6).fill(whole));
      expect([0.5, [1, 0.5], NaN, Infinity].flatMap(dtypesWith)).toEqual(Array(8).fill(fraction));
    });

    test("is rounded to float32 before it is used with float32", () => {
      const x = lw.array([0.1, 9], { dtype: "float32", device });
      expectArray(x.equal(0.1), "bool", [true, false]);
      expectArray(x.multiply(0.1), "float32", [0.010000000707805157, 0.9000000357627869]);
    });

    test("keeps its side", () => {
      const x = lw.array([2, 4], { dtype: "int32", device });
      expectArray(lw.divide(1, x), float, [0.5, 0.25]);
      expectArray(lw.subtract([10, 20], x), "int32", [8, 16]);
      expectArray(x.multiply(0.25), float, [0.5, 1]);
    });

    test.each(sample(INTEGERS, 3))("may be either end of %s", (dtype) => {
      const zero = upload(Model.of(dtype, [0]));
      for (const end of rangeOf(dtype)) expect(valuesOf(zero.add(end))).toEqual([end]);
    });

    test.each(INTEGERS)("must fit %s", (dtype) => {
      const [least, greatest] = rangeOf(dtype);
      const x = one(dtype);
      for (const outside of [least - 1n, greatest + 1n]) {
        const plain = Number.isSafeInteger(Number(outside)) ? Number(outside) : outside;
        const uses = [
          () => x.add(plain),
          () => lw.add([plain], x),
          () => x.set(0, plain),
          () => x.addAssign(plain),
          () => lw.full([1], plain, { like: x }),
          () => lw.array([plain], { dtype, device }),
        ];
        for (const use of uses) expectError(use, RangeError, String(outside), dtype);
      }
      expectArray(x, dtype, [1]);
    });
  });

  test("a typed array as an operand keeps its type", () => {
    const withDoubles = () => one("float32").add(Float64Array.of(0.1));
    if (hasFloat64) expectArray(withDoubles(), "float64", [1.1]);
    else expectError(withDoubles, lw.DTypeError, "add", "float64");
    expectArray(lw.add(Uint8Array.of(255), one("int8")), "int16", [256]);
  });
});

test("operands that are all plain give the widest float, or int64 for bigints", () => {
  expectArray(lw.add(1, 2), floatOf(), 3);
  expectArray(lw.multiply([1, 2], 3), floatOf(), [3, 6]);
  expectArray(lw.add(1n, 2n), "int64", 3);
});
