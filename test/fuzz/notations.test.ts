import fc from "fast-check";
import * as lw from "lanewise";
import { expect, test } from "vitest";
import { wholeNumbers } from "../conformance/harness/inputs.ts";
import { flatIndex, range, type Shape, sizeOf, tabulate } from "../conformance/model/shapes.ts";
import { device, fuzz, mutated, unlessRefused } from "./properties.ts";

/** `range(length)[text]` by the steps of Python's language reference, in integers of any size. */
function pythonSlice(text: string, length: bigint): number[] | undefined {
  const parts = /^\s*([-+]?\d+)?\s*:\s*([-+]?\d+)?\s*(?::\s*([-+]?\d+)?\s*)?$/.exec(text);
  if (!parts) return undefined;
  const [start, stop, step = 1n] = parts.slice(1).map((part) => (part === undefined ? undefined : BigInt(part)));
  if (step === 0n) return undefined;
  const [lower, upper] = step > 0n ? [0n, length] : [-1n, length - 1n];
  const clipped = (bound: bigint) =>
    bound < 0n ? (bound + length < lower ? lower : bound + length) : bound > upper ? upper : bound;
  const from = start === undefined ? (step > 0n ? lower : upper) : clipped(start);
  const to = stop === undefined ? (step > 0n ? upper : lower) : clipped(stop);
  const taken = [];
  for (let at = from; step > 0n ? at < to : at > to; at += step) taken.push(Number(at));
  return taken;
}

const bound = fc.oneof(
  fc.constant(""),
  fc.integer({ min: -12, max: 12 }).map(String),
  fc.bigInt(-(2n ** 70n), 2n ** 70n).map(String),
  fc.constantFrom("-0", "+3", "007", " 2 ", `${2 ** 31}`, `${-(2 ** 53)}`, "9".repeat(308), `-${"9".repeat(400)}`),
);
const sliceText = fc.array(bound, { minLength: 2, maxLength: 3 }).map((bounds) => bounds.join(":"));
const strayCharacter = fc.constantFrom(..."0123456789:::--+ .,e_x\n\0−٣");

test("a slice string takes what Python takes, or is refused", () => {
  const texts = fc.oneof(
    sliceText,
    sliceText.chain((text) => mutated([...text], strayCharacter)).map((characters) => characters.join("")),
  );
  fuzz(300, fc.tuple(texts, fc.nat(9), fc.boolean()), ([text, length, isStored]) => {
    fc.pre(text !== "...");
    const ramp = lw.arange(3 * length, { device }).reshape([length, 3]);
    const x = (isStored ? ramp.copy().eval() : ramp).get(":", 0);
    const found = unlessRefused(/^(get|slice): /, () => x.get(text).divide(3).toArray());
    expect(found).toEqual(pythonSlice(text, BigInt(length)));
    return found !== undefined;
  });
});

/** The labels of a term's axes, where those under an ellipsis are numbers counted from its end. */
function labelsOf(term: string, underDots: (named: number) => number): (string | number)[] | undefined {
  const tokens = term.match(/\.\.\.|./gs) ?? [];
  const letters = tokens.filter((token) => /[a-z]/i.test(token));
  const dots = tokens.filter((token) => token === "...");
  const count = underDots(letters.length);
  if (letters.length + dots.length < tokens.length || dots.length > 1 || count < 0) return undefined;
  if (count > 0 && dots.length === 0) return undefined;
  return tokens.flatMap<string | number>((token) => (token === "..." ? range(count).reverse() : [token]));
}

/** NumPy's `einsum` as one sum over every label. */
function bruteEinsum(text: string, operands: { shape: Shape; values: number[] }[]) {
  const [left, right, surplus] = text.replaceAll(" ", "").split("->");
  const terms = left.split(",");
  if (surplus !== undefined || terms.length !== operands.length) return undefined;
  const lengths = new Map<string | number, number>();
  const inputs: (string | number)[][] = [];
  for (const [k, { shape }] of operands.entries()) {
    const labels = labelsOf(terms[k], (named) => shape.length - named);
    if (!labels || labels.some((label, axis) => shape[labels.indexOf(label)] !== shape[axis])) return undefined;
    for (const [axis, label] of labels.entries()) {
      const known = lengths.get(label) ?? 1;
      if (known === 1) lengths.set(label, shape[axis]);
      else if (shape[axis] !== 1 && shape[axis] !== known) return undefined;
    }
    inputs.push(labels);
  }
  const all = [...lengths.keys()];
  const once = all.filter((label) => typeof label === "string" && left.split(label).length === 2);
  const output = labelsOf(right ?? `...${once.sort().join("")}`, () => all.filter(Number.isInteger).length);
  if (!output || new Set(output).size < output.length || output.some((label) => !lengths.has(label))) return undefined;
  const shape = output.map((label) => lengths.get(label) as number);
  const values = new Array<number>(sizeOf(shape)).fill(0);
  tabulate([...lengths.values()], (point) => {
    const place = (labels: (string | number)[], within: Shape) =>
      flatIndex(within, (axis) => point[all.indexOf(labels[axis])] % within[axis]);
    const factors = operands.map((operand, k) => operand.values[place(inputs[k], operand.shape)]);
    values[place(output, shape)] += factors.reduce((a, b) => a * b);
  });
  return { shape, values };
}

test("einsum gives the sum that its subscripts spell, or refuses them", () => {
  const LENGTHS: Record<string, Shape> = { i: [2], j: [3], k: [2], Z: [1], e: [0], "...": [3] };
  const term = fc.array(fc.constantFrom(..."iiijjjkkZe", "..."), { maxLength: 3 });
  const cases = fc.tuple(fc.array(term, { minLength: 1, maxLength: 3 }), fc.option(term)).chain(([terms, output]) => {
    const text = terms.map((labels) => labels.join("")).join() + (output ? `->${output.join("")}` : "");
    const edited = mutated([...text], fc.constantFrom(..."ijkZq,.-> 1é\n"), 2).map((each) => each.join(""));
    const shapes = terms.map((labels) => labels.flatMap((label) => LENGTHS[label]));
    return fc.tuple(fc.oneof(fc.constant(text), edited), fc.constant(shapes));
  });
  fuzz(200, cases, ([text, shapes]) => {
    const operands = shapes.map((shape, k) => ({ shape, values: wholeNumbers("int32", shape, k).values.map(Number) }));
    const arrays = operands.map(({ shape, values }) => lw.array(Int32Array.from(values), { shape, device }));
    const result = unlessRefused(/^einsum: /, () => lw.einsum(text, ...arrays));
    const expected = bruteEinsum(text, operands);
    expect(result && { shape: result.shape, values: [...result.toTypedArray()] }).toEqual(expected);
    return result !== undefined;
  });
});
