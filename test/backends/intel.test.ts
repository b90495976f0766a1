// Intel's own compiler and driver, as far as they go without a GPU.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SpirvCompiler } from "@lanewise/compiler";
import { describe, expect } from "vitest";
import * as elementwise from "../../packages/core/src/ops/elementwise.ts";
import { BUILD_FLAGS } from "../../packages/oneapi/src/modules.ts";
import { ELEMENT_TYPES, everyInstruction } from "./every-instruction.ts";
import { inRepository, node, printed, run, testUnless, whyNoStandIn, withStandIn } from "./harness.ts";
import { FULL, isolated, temporaryFolders, whyNoIntelDriver, withoutHardware } from "./intel/setting.ts";

const newFolder = temporaryFolders();

const WITHOUT_FLOAT64 = { float64: false, subgroupSizes: [8, 16, 32] };
const MODELS = { tgllp: WITHOUT_FLOAT64, dg2: WITHOUT_FLOAT64, pvc: { float64: true, subgroupSizes: [16, 32] } };

interface Module {
  readonly name: string;
  readonly code: Uint8Array;
}

const SECONDS_ALLOWED = 10;
/** The one warning that is let pass, in a few modules: a kernel that is short of registers is slower, but right. */
const SPILL = /^warning: kernel .* spilled around \d+$/m;
const SHARE_THAT_MAY_SPILL = 0.02;

const BUILT_INS = ["WorkgroupId", "LocalInvocationId", "SubgroupId", "SubgroupLocalInvocationId"];

/** What a module imports other than built-in variables. `ocloc` says nothing of a variable that it cannot resolve. */
function unresolvedIn(code: Uint8Array): string[] {
  const [DECORATE, LINKAGE_ATTRIBUTES, HEADER_WORDS] = [71, 41, 5];
  const words = new Uint32Array(Uint8Array.from(code).buffer);
  const names = [];
  for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
    if ((words[at] & 0xffff) === DECORATE && words[at + 2] === LINKAGE_ATTRIBUTES)
      names.push(
        Buffer.from(words.buffer, 4 * (at + 3))
          .toString("latin1")
          .split("\0", 1)[0],
      );
  }
  return names.filter((name) => !BUILT_INS.some((builtIn) => name === `__spirv_BuiltIn${builtIn}`));
}

/** Compiles with `ocloc`, and gives what went wrong, if anything, and the time taken. */
async function compile({ name, code }: Module, model: string) {
  const folder = newFolder();
  writeFileSync(join(folder, "input.spv"), code);
  const command = ["ocloc", "compile", "-spirv_input", "-file", "input.spv", "-device", model, "-options", BUILD_FLAGS];
  const output = ["-output", "kernel.bin", "-output_no_suffix"];
  const start = performance.now();
  const { status, stdout, stderr } = await run([...isolated(folder, {}, SECONDS_ALLOWED), ...command, ...output]);
  const seconds = (performance.now() - start) / 1000;
  const log = [stdout, stderr, ...unresolvedIn(code).map((symbol) => `unresolved: ${symbol}`)].join("\n");
  const isBuilt = status === 0 && existsSync(join(folder, "kernel.bin"));
  const isClean = isBuilt && !/warning|error|undefined|unresolved/i.test(log.replace(SPILL, ""));
  return { name, seconds, spills: SPILL.test(log), fault: isClean ? undefined : `ended with ${status}: ${log}` };
}

async function expectAllCompile(what: string, modules: readonly Module[], model: string) {
  const results = [];
  for (const module of modules) results.push(await compile(module, model));
  const [{ seconds, name }] = results.toSorted((a, b) => b.seconds - a.seconds);
  console.log(`${model}, ${what}: ${results.length} modules, the slowest in ${seconds.toFixed(2)} s (${name})`);
  const spilling = results.filter(({ spills }) => spills).map(({ name }) => name);
  if (spilling.length > 0) console.log(`${spilling.length} spill registers: ${spilling.join("; ")}`);
  expect(results.filter(({ fault }) => fault)).toEqual([]);
  expect(spilling.length).toBeLessThanOrEqual(SHARE_THAT_MAY_SPILL * results.length);
}

/** The modules that the product gives to the stand-in, for the cases of `kernel-sample.js`. */
async function collectSample({ float64, subgroupSizes }): Promise<Module[]> {
  const folder = newFolder();
  const arities = Object.fromEntries(Object.values(elementwise).map(({ name, arity }) => [name, arity]));
  const program = [process.execPath, inRepository("test/backends/intel/kernel-sample.js"), JSON.stringify(arities)];
  const modules: Record<string, string> = await printed([...withStandIn("oneapi"), ...program], {
    STAND_IN_FLOAT64: float64 ? "1" : "0",
    STAND_IN_SUBGROUP_SIZES: subgroupSizes.join(),
    STAND_IN_MODULES: folder,
    LANEWISE_CACHE_DIR: "none",
  });
  return Object.entries(modules).map(([file, name]) => ({ name, code: readFileSync(join(folder, file)) }));
}

describe("Intel's compiler", { timeout: FULL ? 3_600_000 : 300_000 }, () => {
  const noCompiler = spawnSync("ocloc", ["--help"]).error && "ocloc is missing; run .ci/install-libraries";
  const test = testUnless(noCompiler);
  const testWithStandIn = testUnless(noCompiler || whyNoStandIn("oneapi"));
  const samples = new Map<object, Promise<Module[]>>();

  for (const [model, device] of Object.entries(MODELS)) {
    testWithStandIn(`takes each operation, dtype and schedule for ${model}`, async () => {
      const sample = samples.get(device) ?? collectSample(device);
      samples.set(device, sample);
      expect((await sample).length).toBeGreaterThan(FULL ? 300 : 15);
      await expectAllCompile("sample", await sample, model);
    });

    test(`takes each instruction for ${model}`, async () => {
      const types = ELEMENT_TYPES.filter((type) => device.float64 || type !== "float64");
      const sizes = device.subgroupSizes;
      const modules = types.flatMap((type, turn) =>
        (FULL ? sizes : [sizes[turn % sizes.length]]).map((size) => {
          const compiler = new SpirvCompiler(size);
          const code = compiler.compile(compiler.source(everyInstruction(type, types)));
          return { name: `${type} in subgroups of ${size}`, code };
        }),
      );
      await expectAllCompile("instructions", modules, model);
    });
  }

  // It ends the process without a word at some valid instructions, so each that we can write must be tried.
  test("is shown each instruction that the assembler knows", () => {
    const compiler = new SpirvCompiler(16);
    const words = new Set(ELEMENT_TYPES.flatMap((type) => compiler.source(everyInstruction(type)).split(/\s/)));
    const assembler = readFileSync(inRepository("packages/compiler/src/targets/spirv/assemble.ts"), "utf8");
    const known = assembler.match(/\b(Op[A-Z]\w+|[a-z]+)(?=: \d)/g);
    expect(known.length).toBeGreaterThan(50);
    expect(known.filter((name) => !words.has(name))).toEqual([]);
  });

  test("counts as failing with float64 for tgllp, or with a misspelt built-in", async () => {
    const compiler = new SpirvCompiler(16);
    const source = compiler.source(everyInstruction("float64"));
    const faultOf = async (text, model) => (await compile({ name: "", code: compiler.compile(text) }, model)).fault;
    expect(await faultOf(source, "tgllp")).toMatch(/double|FP64/i);
    const misspelt = source.replace("BuiltInWorkgroupId", "BuiltInWorkId");
    expect(await faultOf(misspelt, "pvc")).toMatch(/WorkId/);
  });
});

describe("Intel's driver without hardware", () => {
  const test = testUnless(whyNoIntelDriver());
  // No read is awaited: in this mode a wait returns at once, but a polled event is never reached.
  const RUN = `
    const x = new lw.OneArray(new Float32Array(70 * 90).fill(2)).reshape([70, 90]);
    const total = lw.zeros([1], { dtype: "float32", device: "oneapi" });
    lw.kernel((t, x, total) => {
      t.atomicAdd(total, 0, t.subgroupSum(x[t.global.x]));
    }, { unchecked: true }).launch({ groups: 2, threads: 64 }, x, total);
    const results = [x.sin(), x.T.copy(), x.var(0), x.transpose().mul(x), total];
    const lengths = results.map((result) => result.toTypedArray().length);
    const { kernelsCompiled, diskCacheHits, launches } = lw.stats();
    print({ name: x.device.name, lengths, kernelsCompiled, diskCacheHits, launches });
    x.cos().eval();`;

  // In this mode, Debian 12's driver crashes at any program's first copy for dg2 and pvc.
  for (const model of ["tgllp", "dg1"]) {
    test(`accepts a whole run on ${model}, and another from the cached binaries`, async () => {
      const folder = newFolder();
      const command = [...isolated(folder, withoutHardware(model)), ...node(RUN)];
      const first = await printed(command);
      expect(first.name).toMatch(/^Intel/);
      expect(first.lengths).toEqual([6300, 6300, 90, 8100, 1]);
      expect(first.launches).toBeGreaterThanOrEqual(5);
      expect(first.kernelsCompiled).toBeGreaterThanOrEqual(5);
      expect(first.diskCacheHits).toBe(0);
      expect(await printed(command)).toEqual({ ...first, kernelsCompiled: 0, diskCacheHits: first.kernelsCompiled });
    });
  }
});
