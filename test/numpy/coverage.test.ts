import * as lw from "lanewise";
import { expect, test } from "vitest";
import { casesOf, TOPICS } from "./harness/case.ts";

/** What NumPy has nothing to compare with, and why. */
const NO_COUNTERPART: Record<string, string> = {
  "devices setDefaultDevice synchronize NDArray.to": "NumPy has one device, and no queue",
  "distributed.init": "NumPy has one process; test/distributed compares with the one-process answer",
  explain: "NumPy compiles nothing",
  "stats profile": "they report on launches and memory",
  "NDArray.eval NDArray.dispose": "they change no value",
  "NDArray.read NDArray.readArray NDArray.toJSON NDArray.toNdarray": "they are JavaScript's forms of toArray",
  "NDArray.toString": "it adds the shape and the device; conformance/printing.test.ts has NumPy's text",
};

const isClass = (value: unknown) => typeof value === "function" && /^class\b/.test(String(value));

function functionsIn(namespace: object, prefix = ""): string[] {
  return Object.entries(namespace).flatMap(([name, value]) => {
    if (typeof value === "function") return isClass(value) ? [] : [prefix + name];
    return value && typeof value === "object" ? functionsIn(value, `${prefix}${name}.`) : [];
  });
}

// A method that is a function too is covered as the function.
const methods = Object.entries(Object.getOwnPropertyDescriptors(lw.NDArray.prototype))
  .filter(([name, { value }]) => typeof value === "function" && name !== "constructor" && !(name in lw))
  .map(([name]) => `NDArray.${name}`);

const exported = [...functionsIn(lw), ...methods];
const excused = Object.keys(NO_COUNTERPART).flatMap((names) => names.split(" "));
const cases = (await Promise.all(TOPICS.map(casesOf))).flat();
const covered = cases.flatMap(({ name, covers = [] }) => [name.split(" ")[0], ...covers]);

test("every function has a case beside NumPy, or a reason to have none", () => {
  expect(exported.filter((name) => !covered.includes(name) && !excused.includes(name))).toEqual([]);
});

test("every reason is for a function that has no case", () => {
  expect(excused.filter((name) => covered.includes(name) || !exported.includes(name))).toEqual([]);
});

test("no two cases have one name, which is their seed", () => {
  const names = cases.map(({ name }) => name);
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});
