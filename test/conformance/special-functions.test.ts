import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { operandsFor, SPECIAL, ulpsOff } from "../../packages/compiler/test/math-special-oracle.ts";
import { callFunction } from "./harness/calls.ts";
import { FULL, onEachDevice } from "./harness/devices.ts";
import { expectArray, expectError } from "./harness/expectations.ts";

const EDGES = [0, -0, 1, -1, Infinity, -Infinity, NaN];

/** The results at the edges, from C99's Annex F and SciPy. Null leaves one out. */
const AT_EDGES = {
  cbrt: [0, -0, 1, -1, Infinity, -Infinity, NaN],
  exp2: [1, 1, 2, 0.5, Infinity, 0, NaN],
  sinc: [1, 1, 0, null, NaN, NaN, NaN],
  erf: [0, -0, null, null, 1, -1, NaN],
  erfc: [1, 1, null, null, 0, 2, NaN],
  erfinv: [0, -0, Infinity, -Infinity, NaN, NaN, NaN],
  gamma: [Infinity, -Infinity, 1, NaN, Infinity, NaN, NaN],
  lgamma: [Infinity, Infinity, 0, Infinity, Infinity, Infinity, NaN],
};

const NAMES = Object.keys(AT_EDGES) as (keyof typeof AT_EDGES)[];

onEachDevice(({ device, floats, pairs, isFlushed }) => {
  test.each(pairs(NAMES, floats))("%s of %s is accurate, and right at the edges", (name, dtype) => {
    const operands = operandsFor(name, dtype, FULL ? 1000 : 40).filter((x) => !isFlushed(x));
    const results = [...callFunction(name, lw.array([...EDGES, ...operands], { dtype, device })).toTypedArray()].map(
      Number,
    );
    expect(results.splice(0, EDGES.length).map((result, at) => (AT_EDGES[name][at] === null ? null : result))).toEqual(
      AT_EDGES[name],
    );
    // A flushed result is at most 2 ** 23 of the least subnormal away.
    const allowed = (result: number) => (result === 0 && isFlushed(1e-40) ? 2 ** 23 : SPECIAL[name].ulps);
    const misses = operands.filter((x, at) => !(ulpsOff(name, dtype, x, results[at]) <= allowed(results[at])));
    expect(misses).toEqual([]);
  });

  describe.each(floats)("in %s", (dtype) => {
    test("gamma gives every factorial that the dtype holds, exactly", () => {
      const factorials = [1];
      while (factorials.length < (dtype === "float32" ? 14 : 23))
        factorials.push(factorials.length * factorials[factorials.length - 1]);
      expectArray(
        lw
          .array(
            factorials.map((_, n) => n + 1),
            { dtype, device },
          )
          .gamma(),
        dtype,
        factorials,
      );
    });

    test("exp2 of whole numbers and cbrt of cubes are exact", () => {
      const wholes = Array.from({ length: 250 }, (_, at) => at - 125);
      expectArray(
        lw.array(wholes, { dtype, device }).exp2(),
        dtype,
        wholes.map((n) => 2 ** n),
      );
      expectArray(
        lw
          .array(
            wholes.map((n) => n ** 3),
            { dtype, device },
          )
          .cbrt(),
        dtype,
        wholes,
      );
    });
  });

  test("those that are real refuse complex numbers", () => {
    expectError(() => lw.array([{ re: 1, im: 1 }], { device }).erf(), lw.DTypeError, "erf", "complex");
  });
});
