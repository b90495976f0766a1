import { inspect } from "node:util";
import * as lw from "lanewise";
import { expect, test } from "vitest";
import { onEachDevice } from "./harness/devices.ts";
import { costOf } from "./harness/expectations.ts";
import { Model } from "./model/array.ts";

/** The printed form has these lines of NumPy's, each indented alike. */
function expectBody(x: lw.NDArray, lines: string[]): void {
  const text = inspect(x);
  const margin = text.split("\n").find((line) => line.includes(lines[0]));
  expect(text).toContain(lines.join(`\n${" ".repeat(margin?.indexOf(lines[0]) ?? 0)}`));
}

onEachDevice(({ device, upload }) => {
  test("an array prints its values, shape, dtype and device", () => {
    const x = lw.array([0.1, -2.5, 30, 4, NaN, Infinity], { shape: [2, 3], dtype: "float32", device });
    expectBody(x, ["[[ 0.1, -2.5, 30. ],", " [ 4. ,  nan,  inf]]"]);
    for (const fact of [/\b2, 3\b/, "float32", device]) expect(inspect(x)).toMatch(fact);
  });

  test("a pending view prints what it holds", () => {
    expectBody(upload(Model.counting("int32", [2, 2])).T.multiply(10), ["[[ 0, 20],", " [10, 30]]"]);
  });

  test("booleans and 64-bit integers print exactly", () => {
    expectBody(lw.array([true, false], { device }), ["[ true, false]"]);
    expectBody(upload(Model.of("uint64", [2n ** 64n - 1n])), ["[18446744073709551615]"]);
  });

  test("0-d and empty arrays print", () => {
    expect(inspect(lw.array(1.25, { device }))).toMatch(/[^[]1\.25/);
    expect(inspect(lw.zeros([0, 3], { device }))).toMatch(/\[\].*\b0, 3\b/s);
  });

  test("a large array prints the ends of its long axes", () => {
    expectBody(upload(Model.counting("int32", [2000])).get("::-1"), ["[1999, 1998, 1997, ...,    2,    1,    0]"]);
    expectBody(upload(Model.counting("int32", [600, 2])).T, [
      "[[   0,    2,    4, ..., 1194, 1196, 1198],",
      " [   1,    3,    5, ..., 1195, 1197, 1199]]",
    ]);
  });

  test("printing fetches only what it shows", () => {
    const vast = lw.array([7], { dtype: "int8", device }).broadcastTo([2 ** 20, 2 ** 20]);
    expect(inspect(vast)).toContain("[[7, 7, 7, ..., 7, 7, 7],");
    expect(costOf(() => inspect(vast)).launches).toBeLessThanOrEqual(4);
  });

  test("a disposed array says so", () => {
    const x = lw.ones([2], { device });
    x.dispose();
    expect(inspect(x)).toMatch(/disposed/);
  });
});
