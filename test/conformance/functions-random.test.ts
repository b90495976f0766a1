import { transformSync } from "esbuild";
import * as lw from "lanewise";
import { minify_sync } from "terser";
import ts from "typescript";
import { expect, test } from "vitest";
import { FULL, onEachDevice } from "./harness/devices.ts";
import { valuesOf } from "./harness/expectations.ts";
import { randomSource } from "./harness/inputs.ts";
import { passedHelper, randomFunction, upToRounding } from "./harness/random-functions.ts";
import { range } from "./model/shapes.ts";

/** `LANEWISE_TEST_SEEDS=1000-2999` runs other functions, or more. */
const [FIRST, LAST = FIRST] = (process.env.LANEWISE_TEST_SEEDS ?? (FULL ? "0-399" : "0-31")).split("-").map(Number);
const SEEDS = range(LAST - FIRST + 1).map((i) => FIRST + i);

/** Several vectors' worth, and a ragged end. */
const LENGTH = 203;
const SPECIAL_FLOATS = [0, -0, Number.NaN, Infinity, -Infinity, 0.5, -2.5, 2 ** 31, -(2 ** 32) - 3, 1e300, 5e-324, 3];

/** A fourth of the functions go through each of these, as scripts that assign to `made`. */
const REWRITES: ((script: string) => string)[] = [
  (script) => script,
  (script) => transformSync(script, { minify: true }).code,
  (script) => minify_sync(script, { compress: { passes: 2 } }).code as string,
  (script) => ts.transpile(script, { target: ts.ScriptTarget.ES2015 }, "made.js"),
];

type Mapper = (...args: unknown[]) => [number, number, boolean, number];
const evaluate = (script: string, math = Math): Mapper =>
  new Function("Math", `"use strict"; let made; ${script}; return made;`)(math);

/** Every value that a function and its helper round to float32, on their way to the result. */
function stepsOf(scripts: string[], args: number[]): number[] {
  const steps: number[] = [];
  const fround = (value: number) => steps[steps.push(Math.fround(value)) - 1];
  const [code, helper] = scripts.map((script) => evaluate(script, Object.create(Math, { fround: { value: fround } })));
  code(...args, helper);
  return steps;
}

onEachDevice(({ device, sample, float, hasFloat64, isFlushed }) => {
  test.each(sample(SEEDS, 4))("random function %i gives what JavaScript gives", (seed) => {
    const { unit, integer, pick } = randomSource(seed);
    const floats = () =>
      (hasFloat64 ? Float64Array : Float32Array).from(range(LENGTH), () =>
        unit() < 0.1 ? pick(SPECIAL_FLOATS) : 20 * unit() - 10,
      );
    const integers = () => Int32Array.from(range(LENGTH), () => (unit() < 0.3 ? integer(0, 2 ** 32) : integer(-9, 9)));
    const inputs = [floats(), floats(), integers(), integers()];
    const script = REWRITES[seed % REWRITES.length](`made = ${randomFunction(seed, float)};`);
    const scripts = [script, `made = ${passedHelper(float)}`];
    const [code, helper] = scripts.map((each) => evaluate(each));

    const results = lw.broadcast(code, ...inputs.map((input) => lw.array(input, { device })), helper).map(valuesOf);
    const misses = range(LENGTH).flatMap((i) => {
      const args = inputs.map((input) => input[i]);
      const [found, expected] = [results.map((values) => Number(values[i])), code(...args, helper).map(Number)];
      return expected.every((value, k) => (k < 3 ? Object.is : upToRounding(float))(found[k], value, i))
        ? []
        : [{ args, found, expected }];
    });
    // Once a device has flushed a value, the function may take any other path.
    const faults = misses.filter(({ args }) => !stepsOf(scripts, args).some(isFlushed));
    expect(faults.slice(0, 1), script).toEqual([]);
  });
});
