// Each limit of docs/limits.md, at it and past it. What is past one would otherwise hang, or exhaust the stack or the heap.
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as lw from "lanewise";
import { afterAll, describe, expect, test } from "vitest";
import { FULL, onEachDevice } from "./harness/devices.ts";
import { expectError } from "./harness/expectations.ts";
import { npyFile } from "./harness/npy-files.ts";
import { range } from "./model/shapes.ts";

/** The host checks these limits, so one device serves. */
const device = "reference";
const x = lw.array([1.5, 2], { device });

const copies = <Item>(count: number, item: Item): Item[] => new Array(count).fill(item);
const ones = (rank: number) => lw.ones(copies(rank, 1), { device });
const wrapped = (depth: number, core: unknown, wrap: (inner: unknown) => unknown) => range(depth).reduce(wrap, core);
const repeated = (count: number, text: (i: number) => string) => range(count).map(text).join("");
const functionOf = (text: string) => new Function(`return ${text}`)();
const mapped = (text: string, on = x) => on.map(functionOf(text)).toArray();
/** Its holes take no memory until it is copied. */
const endless = () => new Array(2 ** 32 - 1);

describe("arrays", () => {
  const letters = "abcdefghijklmnopqrstuvwxyzABCDEFG";

  test.each<[string, (rank: number) => lw.NDArray]>([
    ["a shape", ones],
    [
      "lists",
      (rank) =>
        lw.array(
          wrapped(rank, 1, (inner) => [inner]),
          { device },
        ),
    ],
    ["reshape", (rank) => ones(1).reshape(copies(rank, 1))],
    ["a new axis", (rank) => ones(rank - 1).get(null)],
    ["a gather", (rank) => ones(rank - 1).get([[0]])],
    ["stack", (rank) => lw.stack([ones(rank - 1)])],
    ["tensordot", (rank) => lw.tensordot(ones(16), ones(rank - 16), { axes: 0 })],
    ["einsum", (rank) => lw.einsum(`${letters.slice(0, 16)},${letters.slice(16, rank)}`, ones(16), ones(rank - 16))],
  ])("%s can give 32 axes, and no more", (_, make) => {
    expect(make(32).add(1).T.toTypedArray()).toEqual(Float64Array.of(2));
    expect(make(32).ndim).toBe(32);
    expectError(() => make(33), lw.ShapeError, "33 dimensions", "limit of 32");
  });

  test.each<[string, (rows: number) => lw.NDArray]>([
    ["a shape", (rows) => lw.ones([rows, 2 ** 24], { device })],
    ["a broadcast", (rows) => lw.ones([rows, 1], { device }).multiply(lw.ones([2 ** 24], { device }))],
    ["a range", (rows) => lw.arange(rows * 2 ** 24, { device })],
  ])("%s can give 2^48 elements, and no more", (_, make) => {
    expect(make(2 ** 24).size).toBe(2 ** 48);
    expectError(() => make(2 ** 24 + 1), lw.ShapeError, "limit of 2^48 elements");
  });

  test("a list of lengths or axes is refused before it is copied", () => {
    expectError(() => lw.zeros(endless()), lw.ShapeError, "limit of 32");
    expectError(() => x.sum(endless()), lw.ShapeError, "limit of 32");
    expectError(() => lw.tile(x, endless()), TypeError, "tile");
    expectError(() => lw.kernel((_, __) => {}).launch({ size: endless() }, x), RangeError, "one to three");
  });

  test("a list that holds itself is refused", () => {
    const [first, last]: unknown[][] = [[], [1]];
    first.push(first);
    last.push(last);
    expectError(() => lw.array(first), lw.ShapeError, "limit of 32");
    expectError(() => x.get(first), lw.ShapeError, "limit of 32");
    expectError(() => x.add(last), lw.ShapeError, "ragged");
  });

  test.each([[1], [[]]])("lists that share their rows are refused past 2^32 entries of %j", (core) => {
    expectError(() => lw.array(wrapped(3, core, (row) => copies(1626, row))), lw.ShapeError, "limit of 2^32 entries");
  });

  test("printing leaves out the elements if their ends alone are over 2^17", () => {
    expect(String(lw.ones(copies(32, 2), { device }))).toMatch("([...], shape=[2, 2,");
    expect(String(lw.ones(copies(5, 9), { device })).match(/1\./g)).toHaveLength(6 ** 5);
  });

  test("einsum takes 128 operands, and refuses long subscripts", () => {
    const product = (count: number) => lw.einsum(copies(count, "i").join(), ...copies(count, x.floor()));
    expect(product(128).item()).toBe(2 ** 128);
    expectError(() => product(129), RangeError, "limit of 128");
    expectError(() => lw.einsum(`${"a".repeat(2 ** 22)}!`, x), TypeError, "is not letters");
  });

  test("a slice's bounds and step may be of any size", () => {
    expect(x.get(`-${"9".repeat(400)}:`).toArray()).toEqual([1.5, 2]);
    expect(x.get(lw.slice(null, null, -(10n ** 400n))).toArray()).toEqual([2]);
  });
});

describe("a function's arguments", () => {
  const passing = (...args: unknown[]) => x.map((v) => v, ...args).toArray();

  test.each<[string, number, (count: number) => unknown[], string]>([
    ["numbers and arrays", 64, (count) => copies(count - 1, 1), "at most 64 numbers"],
    ["arrays", 24, (count) => copies(count - 1, x), "at most 24 arrays"],
    ["levels of records", 8, (depth) => [wrapped(depth, 1, (inner) => ({ inner }))], "more than 8 deep"],
    ["entries", 1024, (count) => [copies(count - 2, undefined)], "at most 1024 entries"],
  ])("may have so many %s: %i", (_, most, argumentsOf, mention) => {
    expect(passing(...argumentsOf(most))).toEqual([1.5, 2]);
    expectError(() => passing(...argumentsOf(most + 1)), RangeError, mention);
  });

  test("are refused if they hold themselves, or share their parts without end", () => {
    const ring: Record<string, unknown> = {};
    ring.next = [ring];
    expectError(() => passing(ring), RangeError, "8 deep");
    expectError(() => passing(wrapped(7, undefined, (inner) => copies(99, inner))), RangeError, "1024 entries");
    expectError(() => passing(endless()), RangeError, "1024 entries");
  });
});

describe("a function's source", () => {
  const doubling = (first: string, next: (before: string) => string, use: string) =>
    `v => { const a0 = ${first}; ${repeated(30, (i) => `const a${i + 1} = ${next(`a${i}`)};`)} ${use} }`;

  test.each<[string, number, (count: number) => string, string]>([
    ["characters", 200_000, (count) => `v =>${" ".repeat(count - 5)}v`, "limit of 200000"],
    ["levels of syntax", 1000, (count) => `v => v${" * 1".repeat(count - 1)}`, "limit of 1000 levels"],
    ["levels of calls", 32, (n) => `v => { const f = (k) => k > 0 ? f(k - 1) : v; return f(${n - 2}) }`, "limit of 32"],
    ["elements in a local array", 1024, (count) => `v => v + new Float32Array(${count})[5]`, "from 0 to 1024"],
    ["local arrays of 8 KiB", 32, (count) => `v => v${" + new Float64Array(1024)[5]".repeat(count)}`, "262144 bytes"],
  ])("may have so many %s: %i", (_, most, textOf, mention) => {
    expect(mapped(textOf(most))).toEqual([1.5, 2]);
    expectError(() => mapped(textOf(most + 1)), lw.CompileError, mention);
  });

  test("may return 16 numbers", () => {
    const results = (count: number) => x.map(functionOf(`v => [${"v,".repeat(count)}]`));
    expect(results(16)).toHaveLength(16);
    expectError(() => results(17), lw.CompileError, "from 1 to 16");
  });

  test.each([
    ["a sum", `v => v${"+v".repeat(50_000)}`],
    [
      "calls that nest within their limit",
      `v => { const f = (k) => k ? f(k - 1)${"+v".repeat(600)} : v; return f(30) }`,
    ],
    [
      "a tuple built line by line",
      `v => { const a0 = v; ${repeated(1100, (i) => `const a${i + 1} = [a${i}];`)} return a1100 }`,
    ],
  ])("is refused before it overflows the stack: %s", (_, text) => {
    expectError(() => mapped(text), lw.CompileError, "limit of 1000 levels");
  });

  test.each([
    ["calls", doubling("() => 1", (f) => `() => ${f}() + ${f}()`, "return a30()")],
    ["a spread", doubling("[v]", (a) => `[...${a}, ...${a}]`, "return v")],
    ["a string", doubling('"a"', (a) => `${a} + ${a}`, "throw a30")],
    ["a result", doubling("[]", (a) => `[${a}, ${a}]`, "return a30")],
    ["a variable", doubling("[]", (a) => `[${a}, ${a}]`, "let b; b = a30; return v")],
    ["loops over tuples", `v => { ${"for (const i of [1, 2]) ".repeat(30)}; return v }`],
  ])("is refused past 200,000 steps when each line doubles %s", (_, text) => {
    expectError(() => mapped(text), lw.CompileError, "limit of 200000 steps");
  });

  test.runIf(FULL)("may come close to 200,000 steps", () => {
    const text = (calls: number) =>
      `v => { const f = () => { ${"0;".repeat(500)} }; ${"f();".repeat(calls)} return v }`;
    expect(mapped(text(198))).toEqual([1.5, 2]);
    expectError(() => mapped(text(200)), lw.CompileError, "limit of 200000 steps");
  });

  test("is refused if it squares a bigint without end, or calls itself", () => {
    expectError(() => mapped(doubling("3n", (a) => `${a} * ${a}`, "return a30")), lw.CompileError, "64 bits");
    expectError(() => mapped("function f(v) { return v < 0 ? 0 : f(v - 1) + f(v - 2) }"), lw.CompileError, "recursion");
  });
});

describe("files", () => {
  const folder = mkdtempSync(join(tmpdir(), "lanewise-limits-"));
  const path = join(folder, "input");
  afterAll(() => rmSync(folder, { recursive: true }));

  function load(shape: string, headerBytes = 0): lw.NDArray {
    const header = `{'descr': '|u1', 'fortran_order': False, 'shape': (${shape})}`;
    writeFileSync(path, npyFile(header.padEnd(headerBytes), Uint8Array.of(7)));
    return lw.load(path, { device });
  }

  test("a header may have 10,000 bytes, and a shape within the limits of any array", () => {
    expect(load("1,", 10_000).toArray()).toEqual([7]);
    expectError(() => load("1,", 10_001), Error, "the limit is 10000");
    expect(load("1,".repeat(32)).ndim).toBe(32);
    expectError(() => load("1,".repeat(33)), lw.ShapeError, "limit of 32");
    expectError(() => load(`${2 ** 48},`), Error, "truncated");
    expectError(() => load(`${2 ** 48 + 1},`), lw.ShapeError, "limit of 2^48");
  });

  test("an archive's directory may have 128 MiB", () => {
    const claiming = (bytes: number) => () => {
      const end = Buffer.alloc(22);
      end.write("PK\x05\x06");
      end.writeUInt32LE(bytes, 12);
      writeFileSync(path, end);
      lw.loadNpz(path);
    };
    expectError(claiming(2 ** 27), Error, "truncated");
    expectError(claiming(2 ** 27 + 1), Error, `the limit is ${2 ** 27}`);
  });

  test("a name in an archive may have 65,531 bytes", () => {
    const name = "n".repeat(65_531);
    lw.saveNpz(path, { [name]: x });
    expect(Object.keys(lw.loadNpz(path, { device }))).toEqual([name]);
    expectError(() => lw.saveNpz(path, { [`${name}n`]: x }), RangeError, "65531 bytes");
  });

  test("a table of over 512 MB is refused unread", () => {
    truncateSync(path, 2 ** 29 + 1);
    expectError(() => lw.loadCsv(path), Error, /limit/);
  });
});

onEachDevice(({ device, isSampled }) => {
  test("an array that no memory holds is refused when it is computed", () => {
    expectError(() => lw.ones([2 ** 48], { device }).eval(), lw.OutOfMemoryError, "at most");
  });

  test("shared arrays may take 32 KiB", () => {
    const out = lw.zeros([1], { dtype: "float32", device });
    const launch = (length: number) => {
      const text = `(t, out) => { const a = t.shared("float32", ${length}); a[8191] = 7; t.barrier(); out[0] = a[8191] }`;
      lw.kernel(functionOf(text)).launch({ threads: 1 }, out);
    };
    launch(8192);
    expect(out.item()).toBe(7);
    expectError(() => launch(8193), lw.CompileError, "limit of 32768");
  });

  test.skipIf(isSampled || (!FULL && device !== "reference"))("branches may nest 300 deep", () => {
    const text = (count: number) => `v => { ${repeated(count, (i) => `if (v < ${i}) return ${i};`)} return -1 }`;
    const values = lw.array([0.5, 298.5, 400], { device });
    expect(mapped(text(300), values)).toEqual([1, 299, -1]);
    expectError(() => mapped(text(301), values), lw.CompileError, "limit of 300 levels");
  });
});

test.each([
  ["toTypedArray", () => lw.zeros([2 ** 48], { device }).toTypedArray(), lw.OutOfMemoryError, "typed array"],
  ["one long list", () => lw.zeros([2 ** 40, 0], { device }).toArray(), lw.ShapeError, "100000000 entries"],
  ["many lists", () => lw.zeros([2 ** 20, 2 ** 20, 0], { device }).toArray(), lw.OutOfMemoryError, "JavaScript heap"],
  ["unstack", () => lw.unstack(lw.zeros([2 ** 40], { device })), lw.OutOfMemoryError, "JavaScript heap"],
  ["arraySplit", () => lw.arraySplit(x, 2 ** 40), lw.OutOfMemoryError, "JavaScript heap"],
  ["concat", () => lw.concat(endless()), TypeError, "entry 0"],
])("more than JavaScript can hold is refused: %s", (_, call, kind, words) => {
  expectError(call, kind, words);
});
