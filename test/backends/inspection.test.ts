import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspect } from "node:util";
import * as lw from "lanewise";
import { describe, expect, test } from "vitest";

const devices = lw.devices().map(String);
const SIGNS = {
  ir: /^kernel \w+\(/m,
  llvm: /^define .*void @/m,
  asm: /\.globl/,
  ptx: /\.visible \.entry/,
  spirv: /^OpEntryPoint Kernel/m,
};

const vadd = lw.kernel(
  (t, a, b, c) => {
    c[t.global.x] = a[t.global.x] + b[t.global.x];
  },
  { name: "vadd" },
);

describe.each(devices)("explain, on %s", (device) => {
  const numbers = () => lw.array([1, 2, 3, 4], { dtype: "float32", device });

  test.each(Object.entries(SIGNS))("gives %s for each kind of work, and runs nothing", (target, sign) => {
    const [x, output] = [numbers(), numbers()];
    const square = lw.ones([40, 40], { dtype: "int32", device }).eval();
    const arrays = [x.add(1).sqrt(), x.sum(), x.get(lw.array([3, 0], { device })), square.mul(square)];
    const sum = x.add(x);
    const { launches, kernelsCompiled, diskCacheHits, peakBytes } = lw.stats();
    for (const array of arrays) expect(lw.explain(array, { target })).toMatch(sign);
    expect(vadd.explain({ target }, x, sum, output)).toMatch(sign);
    expect(lw.stats()).toMatchObject({ launches, kernelsCompiled, diskCacheHits, peakBytes });
    expect(arrays[0].toArray()).toEqual([2, 3, 4, 5].map(Math.sqrt).map(Math.fround));
    expect([arrays[1].item(), arrays[2].toArray(), arrays[3].item(39, 39)]).toEqual([10, [4, 1], 40]);
    expect(output.toArray()).toEqual([1, 2, 3, 4]);
  });

  test("gives msl for each kind of work, and runs nothing", () => {
    const x = lw.array([1, 2, 3, 4], { dtype: "float32", device });
    const square = lw.ones([40, 40], { dtype: "int32", device }).eval();
    const arrays = [x.add(1).sqrt(), x.sum(), x.get(lw.array([3, 0], { dtype: "int32", device })), square.mul(square)];
    const { launches, kernelsCompiled } = lw.stats();
    for (const array of arrays) expect(lw.explain(array, { target: "msl" })).toMatch(/\]\] kernel void /);
    expect(vadd.explain({ target: "msl" }, x, x, x)).toMatch(/\]\] kernel void /);
    expect(lw.stats()).toMatchObject({ launches, kernelsCompiled });
  });

  test("an expression still fuses afterwards, and its disposed operands live on", () => {
    const x = numbers();
    const squares = x.square();
    x.dispose();
    lw.explain(squares);
    const { launches } = lw.stats();
    expect(squares.add(1).toArray()).toEqual([2, 5, 10, 17]);
    expect(lw.stats().launches - launches).toBe(1);
  });

  test("an array that has been computed has no kernel", () => {
    expect(lw.explain(numbers().add(1).eval())).toMatch(/^\/\/ No kernel/);
  });

  test("a kernel with a barrier needs no launch, and follows one that is given", () => {
    const reverse = lw.kernel((t, a) => {
      const tile = t.shared("float32", 256);
      tile[t.local.x] = a[t.global.x];
      t.barrier();
      a[t.global.x] = tile[t.groupSize.x - 1 - t.local.x];
    });
    expect(reverse.explain({ target: "ptx" }, numbers())).toMatch(/\.maxntid 256.*bar(rier)?\.sync/s);
    expect(reverse.explain({ target: "ptx", threads: [8, 4] }, numbers())).toMatch(/\.maxntid 32/);
    expect(() => reverse.explain({ size: 4 }, numbers())).toThrow(lw.CompileError);
  });
});

describe("explain", () => {
  const x = () => lw.array(new Float32Array(1000), { device: "cpu" }).add(1);

  test("has no msl for float64", () => {
    expect(() => lw.explain(x().astype("float64"), { target: "msl" })).toThrow(/float64/);
  });

  test("writes for the processor that is named", () => {
    expect(lw.explain(x(), { target: "ptx", processor: "cuda:sm_75" })).toContain(".target sm_75");
    expect(lw.explain(x(), { target: "llvm", processor: "cuda" })).toContain("ptx_kernel");
  });

  test.runIf(process.arch === "x64")("uses a named CPU's own registers", () => {
    const registers = (processor) => new Set(lw.explain(x(), { target: "asm", processor }).match(/[yz]mm/g));
    expect(registers("cpu:x86-64-v2")).toEqual(new Set());
    expect(registers("cpu:x86-64-v3")).toEqual(new Set(["ymm"]));
    expect(registers("cpu:x86-64-v4")).toContain("zmm");
  });

  test.each([
    [{ target: "spirv", processor: "oneapi:simd7" }, /subgroup size of 8, 16 or 32/],
    [{ target: "msl", processor: "metal:m1" }, /one target for all Apple GPUs/],
    [{ target: "toString" }, /target must be one of "ir"/],
    [{ target: "ptx", processor: "cpu" }, /"ptx" is for a "cuda" processor/],
    [{ processor: "abacus" }, /cannot compile for "abacus"/],
    [{ taget: "ir" }, /taget/],
  ])("refuses %j", (options, message) => {
    expect(() => lw.explain(x(), options)).toThrow(message);
  });

  test("needs an array", () => {
    expect(() => lw.explain([1, 2])).toThrow(/an array is needed/);
  });
});

describe.each(devices)("profile, on %s", (device) => {
  const summary = ({ rows }, ...kinds) =>
    rows
      .filter(({ kind }) => kinds.includes(kind))
      .map(({ name, count, bytes }) => [name.replace(/ #\d+$/, ""), count, bytes])
      .sort();

  test("counts kernels, copies and compilations", () => {
    const report = lw.profile(() => {
      const a = lw.array(new Int16Array(100).fill(1), { device });
      const double = lw.kernel(
        (t, a) => {
          a[t.global.x] *= 2;
        },
        { name: "double", unchecked: true },
      );
      for (let round = 0; round < 3; round++) double.launch({ size: 100 }, a);
      return a.item(99);
    });
    expect(report.result).toBe(8);
    expect(summary(report, "kernel", "copy")).toEqual([
      ["double", 3, 0],
      ["download", 1, 2],
      ["upload", 1, 200],
    ]);
    expect(summary(report, "compile", "cache")).toEqual([["double", 1, 0]]);
    expect(report.rows.reduce((sum, row) => sum + row.milliseconds, 0)).toBeLessThan(report.milliseconds);
    expect(inspect(report)).toMatch(new RegExp(`^kernel +double #\\d+ +${device} +3 +[\\d.]+ +[\\d.]+$`, "m"));
  });

  test("computes the arrays that are returned, and waits for a promise", async () => {
    const a = lw.array([1, 2], { device });
    expect(
      summary(
        lw.profile(() => ({ sum: a.add(a) })),
        "kernel",
      ),
    ).toEqual([["map", 1, 0]]);
    const report = await lw.profile(async () => {
      await a.read();
      await a.read();
    });
    expect(summary(report, "copy")).toEqual([["download", 2, 2 * a.toTypedArray().byteLength]]);
  });

  test("records nothing after it has ended, even if one inside it failed", async () => {
    const a = lw.array([1, 2], { device });
    const report = await lw.profile(async () => {
      expect(() => lw.profile(() => a.get(5))).toThrow(lw.IndexError);
      await expect(lw.profile(async () => a.get(5))).rejects.toThrow(lw.IndexError);
      a.item(0);
    });
    a.item(0);
    expect(report.events.map(({ name }) => name)).toEqual(["download"]);
  });
});

test("a profile times a kernel's work, not its queueing", () => {
  const x = lw.arange(2 ** 22, { dtype: "float64", device: "cpu" }).eval();
  x.sin().eval();
  const report = lw.profile(() => {
    x.sin().eval();
    lw.synchronize();
  });
  expect(report.rows[0].milliseconds).toBeGreaterThan(1);
});

test("a profile writes a Chrome trace, in microseconds", () => {
  const folder = mkdtempSync(join(tmpdir(), "lanewise-trace-"));
  const a = lw.array([1, 2], { device: "cpu" });
  const report = lw.profile(() => a.item(1));
  report.writeTrace(join(folder, "trace.json"));
  const { traceEvents } = JSON.parse(readFileSync(join(folder, "trace.json"), "utf8"));
  rmSync(folder, { recursive: true });
  expect(traceEvents).toMatchObject([
    { ph: "M", args: { name: "cpu" } },
    { ph: "X", cat: "copy", name: "download", dur: 1000 * report.events[0].duration, args: { bytes: 8 } },
  ]);
});
