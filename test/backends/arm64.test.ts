import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { CpuCompiler, findLlvm, namedProcessors } from "@lanewise/compiler";
import { registerBackend, targetNamed } from "@lanewise/core";
import * as lw from "lanewise";
import { afterAll, describe, expect } from "vitest";
import { cpuSchedules } from "../../packages/cpu/src/schedules/index.ts";
import { CHECKS } from "../../src/selftest/checks.ts";
import { outcomeOf } from "../../src/selftest/child.ts";
import { EmulatedDriver } from "./arm64/emulated-driver.ts";
import { inRepository, node, printed, testUnless } from "./harness.ts";

const llvm = findLlvm();
const noLlvm = !llvm?.supports("AArch64") && "There is no libLLVM with the AArch64 back end.";
const absent = ["qemu-aarch64", "aarch64-linux-gnu-g++"].find((tool) => spawnSync(tool, ["--version"]).error);
const noTools = absent && `${absent} is missing; run .ci/install-libraries`;

const folder = mkdtempSync(join(tmpdir(), "lanewise-arm64-"));
afterAll(() => rmSync(folder, { recursive: true }));

const ADDON = inRepository("packages/native/addon");
const crossCompile = (...args) =>
  execFileSync("aarch64-linux-gnu-g++", ["-std=c++17", "-Wall", "-Werror", "-pthread", `-I${ADDON}`, ...args]);

let runner: string | undefined;
function builtRunner() {
  if (!runner) {
    const sources = [inRepository("test/backends/arm64/runner.cc"), join(ADDON, "queue.cc")];
    crossCompile("-O1", "-rdynamic", ...sources, "-o", join(folder, "runner"));
  }
  runner = join(folder, "runner");
  return runner;
}

describe("code for arm64", () => {
  const test = testUnless(noLlvm);

  for (const [processor, entry] of [
    ["cpu:arm64", /^map:/m],
    ["cpu:apple-m1", /^_map:/m],
  ]) {
    test(`uses NEON on ${processor}`, () => {
      const x = lw.array(new Float32Array(1000), { device: "cpu" });
      const assembly = lw.explain(x.exp(), { target: "asm", processor });
      expect(assembly).toMatch(entry);
      expect(assembly).toMatch(/fmla(\.4s\s+v\d+|\s+v\d+\.4s)/);
    });
  }
});

for (const library of ["libLLVM-15.so.1", "libLLVM.so.19.1"]) {
  const settings = { LANEWISE_LLVM: library, LANEWISE_DEVICE: "cpu" };
  const { status } = spawnSync(process.execPath, [inRepository("dist/cli.js"), "doctor"], {
    env: { ...process.env, ...settings },
  });
  testUnless(status !== 0 && `${library} is not installed.`)(`${library} writes NEON too`, async () => {
    const script = `print(["cpu:arm64", "cpu:apple-m1"].map((processor) =>
      lw.explain(lw.array(new Float32Array(999)).sin().sum(), { target: "asm", processor }).includes(".4s")))`;
    expect(await printed(node(script), settings)).toEqual([true, true]);
  });
}

/** Runs the self-test's checks, and the paths that only the CPU has, on an emulated processor. */
async function checkEmulated(kind: string, model: string, compiler) {
  const driver = new EmulatedDriver(builtRunner(), model, compiler, folder);
  const open = () => ({ driver, schedules: cpuSchedules(compiler) });
  registerBackend({ kind, mayBeDefault: false, discover: () => [{ name: model, open }] });
  try {
    const outcomes = [];
    for (const check of CHECKS.filter(({ endsProcess }) => !endsProcess)) outcomes.push(await outcomeOf(check, kind));
    expect(outcomes.filter(({ result }) => result !== "passed")).toEqual([]);
    const routes = outcomes.map(({ detail }) => detail);
    expect(routes).toEqual(expect.arrayContaining(["vendor's library", "generated code"]));
    const schedules = ["map", "tiled", "reduceAlong", "reduceAcross", "product"];
    expect([...driver.kernels]).toEqual(expect.arrayContaining(schedules));

    // A result this large is written with streaming stores.
    const large = lw.arange(2 ** 22, { dtype: "float32" }).toTypedArray();
    expect(large.findIndex((value, at) => value !== at)).toBe(-1);

    const totals = lw.zeros([1], { dtype: "int64" });
    lw.kernel((t, totals) => {
      t.atomicAdd(totals, 0, t.global.x * 1000);
    }).launch({ size: 100_000 }, totals);
    expect(totals.toArray()).toEqual([1000 * ((99_999 * 100_000) / 2)]);
  } finally {
    driver.stop();
  }
}

describe("under QEMU", () => {
  // Older versions write code with absolute addresses, which a shared library cannot hold.
  const test = testUnless(noLlvm || noTools || (llvm.major < 19 && "It needs libLLVM 19 or later."));

  test("code for cpu:arm64 gives right answers on the first ARMv8", () =>
    checkEmulated("armlinux", "cortex-a53", targetNamed("test", "cpu:arm64").compiler));

  test("the M1's instructions give right answers, and their Mach-O form needs no runtime library", async () => {
    // QEMU runs no Mach-O, so the same sources are compiled for the same chip as ELF.
    const apple = targetNamed("test", "cpu:apple-m1").compiler;
    const [linux, m1] = ["arm64", "apple-m1"].map((name) => namedProcessors().get(name));
    const compiler = new CpuCompiler(llvm, { ...m1, triple: linux.triple });
    const [formats, called] = [new Set(), new Set()];
    const compile = (source) => {
      formats.add(apple.compile(source).toString("hex", 0, 8));
      for (const [, symbol] of apple.assembly(source).matchAll(/^\s+bl?\s+(_\w+)/gm)) called.add(symbol);
      return compiler.compile(source);
    };
    await checkEmulated("armapple", "max", Object.assign(Object.create(compiler), { compile }));
    // The magic number of 64-bit Mach-O, and then CPU_TYPE_ARM64.
    expect([...formats]).toEqual(["cffaedfe0c000001"]);
    const inLibSystem = ["_bzero", "_memcpy", "_memmove", "_memset"];
    expect([...called].filter((symbol) => !inLibSystem.includes(symbol))).toEqual([]);
  });
});

testUnless(noTools)("the addon compiles for arm64", () => {
  const headers = [
    dirname(createRequire(import.meta.url).resolve("node-addon-api")),
    join(dirname(process.execPath), "../include/node"),
  ];
  const flags = ["-DNAPI_VERSION=8", "-DNAPI_DISABLE_CPP_EXCEPTIONS", ...headers.flatMap((path) => ["-isystem", path])];
  crossCompile(...flags, "-c", join(ADDON, "addon.cc"), "-o", join(folder, "addon.o"));
});
