import fc from "fast-check";
import * as lw from "lanewise";
import { expect, test } from "vitest";
import { randomFunction } from "../conformance/harness/random-functions.ts";
import { device, fuzz, mutated } from "./properties.ts";

type Code = (...args: unknown[]) => number;

/** Nothing if it is not JavaScript, or no longer one function. It is not called. */
function functionFrom(text: string): Code | undefined {
  try {
    const [made, ...others] = new Function(`"use strict"; return [${text}];`)();
    return typeof made === "function" && others.length === 0 ? made : undefined;
  } catch {
    return undefined;
  }
}

/** A refusal must come from the front end, which shows the place or the number, or name what Metal lacks. */
function unlessRefused<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    const isExplained =
      error instanceof lw.CompileError &&
      /\nline \d+ \| |does not fit 64 bits|Metal has no float64/.test(error.message);
    // V8 lets an assignment to a call pass, and throws only when it runs.
    if (error instanceof lw.CompileError && error.message.includes("Assigning to rvalue")) return undefined;
    if (isExplained || error instanceof lw.KernelError) return undefined;
    throw error;
  }
}

const KERNELS = [
  `(t, out, x, { k, twice }) => {
    const tile = t.shared("float32", 64);
    tile[t.local.x] = x[t.global.x] * k;
    t.barrier();
    for (let step = 32; step > 0; step >>= 1) { if (t.local.x < step) tile[t.local.x] += tile[t.local.x + step]; t.barrier(); }
    if (t.local.x === 0) t.atomicAdd(out, 0, twice(tile[0]));
  }`,
  `(t, out, x, { k, twice }) => {
    const [i, near] = [t.global.x, new Float32Array(3).fill(0)];
    let best = { at: 0, value: -Infinity };
    search: for (const d of [0, 1, 2]) {
      near[d] = x.get(i % x.shape[0], d) ?? 0n;
      switch (d) { case 1: continue search; case 2: if (near[d] > k) break search; default: best = { ...best, value: near[d] }; }
    }
    if (!(best.value < 9)) throw new Error("at " + i);
    t.print("best", best.value, Math.max(...near));
    out.set(i, t.subgroupSum(twice(best.at)));
  }`,
];

const tokensOf = (text: string): string[] => text.match(/"[^"]*"|\d[\w.]*|[\w$]+|[-+*/%<>=!&|^?.]+|\S/g) ?? [];
const kindOf = (token: string) => (/^[\w"]/.test(token) ? "word" : /^[-+*/%<>=!&|^]/.test(token) ? "operator" : token);
const STRANGERS = tokensOf(
  `undefined null true NaN 1e400 0.5 1n 18446744073709551616n 4294967296 "" "bool" "complex64" "float16" this arguments
   length shape fill Math Number constructor __proto__ return break continue var typeof void ** >>> % && ||= != ++ ! -`,
).concat("[]", "{}", "[x, t]", "(() => x)", "(-1)");

/** Most edits put a token for another of its kind, since the result is then more often JavaScript. */
function editsOf(text: string): fc.Arbitrary<Code> {
  const tokens = tokensOf(text);
  const pool = [...new Set(tokens), ...STRANGERS];
  const likeKinds = fc.array(fc.noBias(fc.tuple(fc.nat(tokens.length - 1), fc.nat())), { minLength: 1, maxLength: 2 });
  const swapped = likeKinds.map((swaps) =>
    swaps.reduce((edited, [at, choice]) => {
      const alike = pool.filter((token) =>
        kindOf(token)
          .replace(/^[[{(]./, "word")
          .startsWith(kindOf(tokens[at])),
      );
      return edited.with(at, alike[choice % alike.length]);
    }, tokens),
  );
  return fc
    .oneof(
      { arbitrary: swapped.filter((edited) => String(edited) !== String(tokens)), weight: 3 },
      mutated(tokens, fc.constantFrom(...pool)),
    )
    .map((edited) => functionFrom(edited.join(" ")))
    .filter((code) => code !== undefined);
}

// An edit may make a loop endless, so these are compiled and not run.
const target = fc.constantFrom("ir", "spirv", "msl");

test("an edited kernel compiles, or is refused at a place in its text", () => {
  const [out, x] = [lw.zeros([64], { dtype: "float32", device }), lw.zeros([64, 3], { dtype: "float32", device })];
  fuzz(60, fc.tuple(fc.oneof(...KERNELS.map(editsOf)), target), ([code, target]) => {
    const explain = () =>
      lw.kernel(code).explain({ target, threads: 64 }, out, x, { k: 2, twice: (v: number) => 2 * v });
    return unlessRefused(explain) !== undefined;
  });
});

test("an edited function compiles, or is refused at a place in its text", () => {
  const [x, n] = [lw.array([1.5], { dtype: "float32", device }), lw.array([2], { dtype: "int32", device })];
  const texts = [1, 2, 3].map((seed) => randomFunction(seed, "float64"));
  fuzz(8, fc.oneof(...texts.map(editsOf)), (code) => {
    const helper = (p: number) => p;
    // One result stays pending, where several would be computed at once.
    const first = (f: Code, ...args: unknown[]) => (f(...args) as unknown as number[])[0];
    return unlessRefused(() => lw.explain(lw.broadcast(first, code, x, x, n, n, helper))) !== undefined;
  });
});

const { expression } = fc.letrec<{ expression: string; compound: string }>((tie) => {
  const e = tie("expression");
  const FORMS = [
    ...["+", "-", "*", "<", ">=", "===", "==", "!==", "&&", "||", "??", "|", ">>>", ","].map((each) => `(# ${each} #)`),
    ...["(!#)", "(- #)", "(+ #)", "(~#)", "(void #)", "(# ? # : #)", "Number(#)", "Math.max(#, #)", "Math.abs(#)"],
    ...["Number.isNaN(+ #)", "[#, #]", "[#, #][1]", "[#, #][+!#]", "[...#].length", "({ p: # })", "({ p: #, ...# }).p"],
    ...[
      "(#).p",
      "(#)[0]",
      "(m = #)",
      "(m += #)",
      "(m ||= #)",
      "(m++)",
      "(r.p = #)",
      "((m) => #)(#)",
      "((q = #) => q)(#)",
    ],
    ...["(([m, q] = [b]) => #)(#)", "(() => { if (#) return #; })()", "(() => { let q; if (#) q = #; return q; })()"],
    "(() => { switch (#) { case #: return #; case 1: m = #; default: return m; } })()",
  ];
  return {
    expression: fc.oneof(
      { maxDepth: 3, depthSize: "large" },
      fc.constantFrom("a", "a", "b", "b", "m", "r.p", "r", "0", "1", "2.5", "true", "false", "NaN", "undefined", '""'),
      { arbitrary: tie("compound"), weight: 3 },
    ),
    compound: fc.constantFrom(...FORMS).chain((form) => {
      const [start, ...pieces] = form.split("#");
      return fc.tuple(...pieces.map(() => e)).map((parts) => start + parts.map((part, k) => part + pieces[k]).join(""));
    }),
  };
});

test("an expression that mixes every kind of value gives what JavaScript gives, or is refused", () => {
  const [first, second] = [
    [0, 1, -1.5, Number.NaN, 2.5, 1],
    [0, 0, 1, 3, Number.NaN, 1],
  ];
  const [a, b] = [first, second].map((values) => lw.array(values, { device }));
  fuzz(200, expression, (text) => {
    const code = functionFrom(`(a, b) => { let m = b; const r = { p: a }; return [+${text}, +m, +r.p]; }`) as Code;
    const found = unlessRefused(() => (lw.broadcast(code, a, b) as unknown as lw.NDArray[]).map((x) => x.toArray()));
    if (!found) return false;
    // Integers have no −0.
    const expected = first.map((_, i) => (code(first[i], second[i]) as unknown as number[]).map((value) => value + 0));
    expect(first.map((_, i) => found.map((values) => (values as number[])[i] + 0))).toEqual(expected);
    return true;
  });
});
