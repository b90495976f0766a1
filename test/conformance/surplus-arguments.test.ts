import * as lw from "lanewise";
import { expect, test } from "vitest";

const m = lw.arange(6, { device: "reference" }).reshape([2, 3]);
const v = m.get(0);

test.each([
  ["diff", () => lw.diff(m, 1, 0)],
  ["histogram", () => lw.histogram(v, 3, { range: [0, 6] })],
  ["pad", () => lw.pad(v, 1, "constant", { constantValues: 9 })],
  ["ravel", () => m.ravel("F")],
  ["trace", () => lw.trace(m, 1, 1, 0)],
  ["concat", () => lw.concat([v, v], 0, "float32")],
  ["sort", () => lw.sort(m, 0, {}, "stable")],
  ["cov", () => lw.cov(v, v, {}, true)],
  ["flip", () => m.flip(0, 1)],
  ["flip", () => lw.flip(m, 0, 1)],
  ["clip", () => m.clip(0, 1, m)],
  ["sum", () => m.sum(0, {}, true)],
  ["mul", () => lw.mul(m, m.T, m)],
  ["matmul", () => m.matmul(m.T, {}, m)],
])("%s refuses an argument that it would otherwise ignore", (name, call) => {
  expect(call).toThrow(TypeError);
  expect(call).toThrow(new RegExp(`^${name}: .* is an argument too many`));
});

test("undefined counts as no argument", () => {
  expect(lw.ravel(m, undefined).shape).toEqual([6]);
});
