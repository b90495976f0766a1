import { describe, expect, test } from "vitest";
import { evaluate, FLOAT_TYPES } from "./math-kernels.ts";
import type { Special } from "./math-oracle.ts";
import { operandsFor, SPECIAL, ulpsOff } from "./math-special-oracle.ts";

const SAMPLES = process.env.LANEWISE_TEST_FULL === "1" ? 3000 : 120;

describe.each(FLOAT_TYPES)("in %s", (type) => {
  test.each(Object.keys(SPECIAL) as Special[])("%s is accurate over its whole range", (name) => {
    const operands = operandsFor(name, type, SAMPLES);
    for (const fused of [false, true]) {
      const misses = evaluate(
        name,
        { type, fused },
        operands.map((x) => [x]),
      )
        .map((result, i) => ({ x: operands[i], fused, result, ulps: ulpsOff(name, type, operands[i], result) }))
        .filter(({ ulps }) => !(ulps <= SPECIAL[name].ulps));
      expect(misses.slice(0, 5)).toEqual([]);
    }
  });
});
