import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { inRepository, node, PREAMBLE, printed, run, testUnless, whyNoStandIn, withStandIn } from "./harness.ts";

const root = fs.mkdtempSync(join(tmpdir(), "lanewise-cache-test-"));
afterAll(() => fs.rmSync(root, { recursive: true, force: true }));

let folders = 0;
const newFolder = () => join(root, `cache${folders++}`);
const filesIn = (folder) => fs.readdirSync(folder).map((name) => join(folder, name));

/** A fused map, a split reduction and a user's kernel, with vectors that an older CPU lacks. */
const SCRIPT = `
  const x = lw.arange(100_000, { dtype: "float64" }).eval();
  const c = lw.array(new BigInt64Array(4));
  const vadd = lw.kernel((t, a, b, c) => { c[t.global.x] = a[t.global.x] + b[t.global.x]; });
  vadd.launch({ groups: 2, threads: 2 }, lw.array([1n, 1n, 1n, 1n]), lw.array([2n, 2n, 2n, 2n]), c);
  const results = [x.map((v) => Math.floor(v / 7)).item(99_999), x.sum().item(), c.toArray().map(Number)];
  print({ results, compiled: lw.stats().kernelsCompiled, hits: lw.stats().diskCacheHits });`;
const RESULTS = [14_285, (99_999 * 100_000) / 2, [3, 3, 3, 3]];

/** Runs the script, which must give the right results, and gives where its kernels came from. */
async function use(folder, { under = [], ...settings } = {}) {
  const environment = { LANEWISE_DEVICE: "cpu", LANEWISE_CACHE_DIR: folder, ...settings };
  const { results, ...counts } = await printed([...under, ...node(SCRIPT)], environment);
  expect(results).toEqual(RESULTS);
  return counts;
}

const ON_CUDA = { under: withStandIn("cuda"), LANEWISE_DEVICE: "cuda" };
const noStandIn = whyNoStandIn("cuda");
const noLevels = process.arch === "x64" ? undefined : "Only x86-64 has named CPU targets.";
const noQemu = noLevels ?? (spawnSync("qemu-x86_64", ["--version"]).error && "qemu-user is not installed.");
const onCpu = (model) => ({ under: ["qemu-x86_64", "-cpu", model], LANEWISE_THREADS: "1" });

const filled = newFolder();
let kernels = 0;

function copyOfFilled() {
  const folder = newFolder();
  fs.mkdirSync(folder, { mode: 0o700 });
  fs.cpSync(filled, folder, { recursive: true });
  return folder;
}

beforeAll(async () => {
  ({ compiled: kernels } = await use(filled));
  expect(kernels).toBeGreaterThanOrEqual(4);
});

test("a second process compiles nothing", async () => {
  expect(await use(filled)).toEqual({ compiled: 0, hits: kernels });
});

test("only the user can read the cache", () => {
  expect(fs.statSync(filled).mode & 0o777).toBe(0o700);
  expect(filesIn(filled).map((file) => fs.statSync(file).mode & 0o777)).toEqual(Array(kernels).fill(0o600));
});

test("the cache is in the user's cache folder, unless it is turned off", async () => {
  const home = newFolder();
  expect(await use("none", { XDG_CACHE_HOME: home })).toEqual({ compiled: kernels, hits: 0 });
  expect(fs.existsSync(home)).toBe(false);
  await use("", { XDG_CACHE_HOME: home });
  expect(filesIn(join(home, "lanewise"))).toHaveLength(kernels);
});

test("products by BLAS compile nothing", async () => {
  const script = `const a = lw.array(new Float32Array(10_000).fill(1)).reshape([100, 100]);
    print([a.mul(a).item(99, 99), lw.stats().kernelsCompiled]);`;
  expect(await printed(node(script), { LANEWISE_DEVICE: "cpu", LANEWISE_CACHE_DIR: newFolder() })).toEqual([100, 0]);
});

test("two expressions with the same code can both be loaded", async () => {
  const script = `const x = lw.array([1, 2]);
    print([x.map((v) => v + v).toArray(), x.map((w) => w + w).toArray(), lw.stats().diskCacheHits]);`;
  const settings = { LANEWISE_DEVICE: "cpu", LANEWISE_CACHE_DIR: newFolder() };
  expect(await printed(node(script), settings)).toEqual([[2, 4], [2, 4], 1]);
});

describe("damage costs one recompilation", () => {
  const flip = (bytes, at) => bytes.map((byte, index) => (index === at ? byte ^ 16 : byte));
  test.each([
    ["truncated", (bytes, number) => bytes.subarray(0, [0, 20, bytes.length - 1][number % 3])],
    ["with a bit flipped", (bytes, number) => flip(bytes, [5, 100, bytes.length - 1][number % 3])],
    ["under another's name", (_, number, all) => all[(number + 1) % all.length]],
  ])("entries %s", async (_, damage) => {
    const folder = copyOfFilled();
    const files = filesIn(folder);
    const damaged = files.map((file) => fs.readFileSync(file)).map(damage);
    for (const [number, file] of files.entries()) fs.writeFileSync(file, damaged[number]);
    expect(await use(folder)).toEqual({ compiled: kernels, hits: 0 });
    expect(await use(folder)).toEqual({ compiled: 0, hits: kernels });
  });

  test("a folder and a pipe in the place of entries", async () => {
    const folder = copyOfFilled();
    const [first, second] = filesIn(folder);
    for (const file of [first, second]) fs.rmSync(file);
    fs.mkdirSync(first);
    expect(spawnSync("mkfifo", [second]).status).toBe(0);
    expect(await use(folder)).toEqual({ compiled: 2, hits: kernels - 2 });
    expect(filesIn(folder)).toHaveLength(kernels);
  });

  test("a cache that cannot be made", async () => {
    expect(await use(join(filesIn(filled)[0], "below-a-file"))).toEqual({ compiled: kernels, hits: 0 });
  });
});

describe("code is not loaded", () => {
  test("from a folder that others can write to", async () => {
    const folder = copyOfFilled();
    fs.chmodSync(folder, 0o770);
    fs.rmSync(filesIn(folder)[0]);
    expect(await use(folder)).toEqual({ compiled: kernels, hits: 0 });
    expect(filesIn(folder)).toHaveLength(kernels - 1);
    const { stdout } = await run([process.execPath, inRepository("dist/cli.js"), "doctor"], {
      LANEWISE_CACHE_DIR: folder,
    });
    expect(stdout).toMatch(/^Cache .* others can write to it$/m);
  });

  test("from a file that others can write to", async () => {
    const folder = copyOfFilled();
    fs.chmodSync(filesIn(folder)[0], 0o606);
    expect(await use(folder)).toEqual({ compiled: 1, hits: kernels - 1 });
  });

  test.runIf(process.geteuid() === 0)("from another user's file", async () => {
    const folder = copyOfFilled();
    fs.chownSync(filesIn(folder)[0], 12345, 12345);
    expect(await use(folder)).toEqual({ compiled: 1, hits: kernels - 1 });
  });

  const hasOldLlvm = !spawnSync(process.execPath, [inRepository("dist/cli.js"), "doctor"], {
    env: { ...process.env, LANEWISE_LLVM: "libLLVM-15.so.1", LANEWISE_DEVICE: "cpu" },
  }).status;
  testUnless(!hasOldLlvm && "libLLVM 15 is not installed.")("from another version of LLVM", async () => {
    const folder = newFolder();
    await use(folder, { LANEWISE_LLVM: "libLLVM-15.so.1" });
    expect(await use(folder)).toEqual({ compiled: kernels, hits: 0 });
  });
});

test("a shipped cache that is read-only and public works", async () => {
  const folder = copyOfFilled();
  for (const file of filesIn(folder)) fs.chmodSync(file, 0o444);
  fs.chmodSync(folder, 0o555);
  const counts = await use(folder).finally(() => fs.chmodSync(folder, 0o700));
  expect(counts).toEqual({ compiled: 0, hits: kernels });
});

test("eight processes at once leave one whole cache", async () => {
  const folder = newFolder();
  await Promise.all(Array.from({ length: 8 }, () => use(folder)));
  expect(fs.readdirSync(folder)).toEqual(fs.readdirSync(filled));
  expect(await use(folder)).toEqual({ compiled: 0, hits: kernels });
});

test("a full cache drops its oldest entries, and no other files", async () => {
  const folder = newFolder();
  const limit = 2 ** 17;
  fs.mkdirSync(folder, { mode: 0o700 });
  for (const name of ["notes.txt", ...Array.from("0123456789", (digit) => `${digit.repeat(64)}.kernel`)]) {
    fs.writeFileSync(join(folder, name), new Uint8Array(limit / 4));
    fs.utimesSync(join(folder, name), 1, 1);
  }
  await use(folder, { LANEWISE_CACHE_LIMIT: String(limit) });
  const entries = filesIn(folder).filter((file) => file.endsWith(".kernel"));
  expect(entries.reduce((sum, file) => sum + fs.statSync(file).size, 0)).toBeLessThanOrEqual(limit);
  expect(fs.readdirSync(folder)).toEqual(expect.arrayContaining(["notes.txt", ...fs.readdirSync(filled)]));
});

testUnless(noQemu ?? noStandIn)("a cache filled for this CPU and CUDA is safe on an older CPU", async () => {
  const folder = copyOfFilled();
  const { compiled } = await use(folder, ON_CUDA);
  expect(await use(folder, ON_CUDA)).toEqual({ compiled: 0, hits: compiled });
  expect(await use(folder, onCpu("Nehalem"))).toEqual({ compiled: kernels, hits: 0 });
  expect(await use(folder)).toEqual({ compiled: 0, hits: kernels });
});

describe("lanewise precompile", () => {
  const script = join(root, "script.mjs");
  fs.writeFileSync(script, PREAMBLE + SCRIPT);
  const precompile = (args, device = "reference") =>
    run([process.execPath, inRepository("dist/cli.js"), "precompile", ...args], { LANEWISE_DEVICE: device });

  async function filledFor(targets, device) {
    const folder = newFolder();
    const args = [script, "--cache-dir", folder, ...targets.flatMap((name) => ["--target", name])];
    const { status, stdout, stderr } = await precompile(args, device);
    expect(stderr).toContain(`${folder} has ${filesIn(folder).length} kernels`);
    expect([status, JSON.parse(stdout).results]).toEqual([0, RESULTS]);
    return folder;
  }

  test("fills a cache for this machine", async () => {
    expect(await use(await filledFor([], "cpu"))).toEqual({ compiled: 0, hits: kernels });
  });

  testUnless(noStandIn)("fills a cache for a GPU that is not there, and for no other", async () => {
    const folder = await filledFor(["cuda:sm_80"], "cpu");
    expect((await use(folder, { ...ON_CUDA, STAND_IN_COMPUTE_CAPABILITY: "8.0" })).compiled).toBe(0);
    expect((await use(folder, { ...ON_CUDA, STAND_IN_COMPUTE_CAPABILITY: "7.5" })).hits).toBe(0);
  });

  testUnless(noStandIn)("work that a CPU fuses and a GPU does not is compiled as each target needs it", async () => {
    const work = `const u = lw.arange(2 ** 18, { dtype: "float32" }).eval().reshape([512, 512]);
      u.set("1:-1", "1:-1", u.get(":-2", "1:-1").add(u.get("2:", "1:-1")));
      u.subtract(u.max({ axis: 1, keepDims: true })).eval();
      print(lw.stats().kernelsCompiled);`;
    const file = join(root, "fused.mjs");
    fs.writeFileSync(file, PREAMBLE + work);
    const { under, ...onCuda } = { ...ON_CUDA, STAND_IN_COMPUTE_CAPABILITY: "8.0" };
    for (const [target, launcher, settings] of [
      ["cpu", [], { LANEWISE_DEVICE: "cpu" }],
      ["cuda:sm_80", under, onCuda],
    ]) {
      const folder = newFolder();
      expect((await precompile([file, "--cache-dir", folder, "--target", target], "reference")).status).toBe(0);
      expect(await printed([...launcher, ...node(work)], { ...settings, LANEWISE_CACHE_DIR: folder }), target).toBe(0);
    }
  });

  testUnless(noQemu)("code for a named CPU serves those that have all its features, and no others", async () => {
    const folder = await filledFor(["cpu:x86-64-v2", "cpu:x86-64-v3", "cpu:x86-64-v4"]);
    // Without one instruction of its level, this CPU gets the very same sources, and must still not take the code.
    const models = ["Nehalem", "Nehalem,-popcnt"];
    expect(await Promise.all(models.map((model) => use(folder, onCpu(model))))).toEqual([
      { compiled: 0, hits: kernels },
      { compiled: kernels, hits: 0 },
    ]);
    expect(await use(folder)).toEqual({ compiled: 0, hits: kernels });
  });

  test.each([
    [["--target", "cpu:abacus"], /cannot compile for "cpu:abacus".*choices are cpu/],
    [["--target", "cuda:sm_20"], /from sm_50 on/],
    [["--target", "reference"], /Name a processor such as/],
    [["--cache-dir", join(script, "below-a-file")], /cannot fill .*below-a-file/],
    [["--cache-dir", "none"], /turned off/],
  ])("refuses %j before it runs the script", async (args, message) => {
    expect(await precompile([script, ...args])).toEqual({
      status: 1,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
  });

  test("passes on the script's arguments and its failure", async () => {
    const failing = join(root, "failing.mjs");
    fs.writeFileSync(failing, "process.exit(Number(process.argv[3]));");
    const { status, stderr } = await precompile([failing, "--", "--status", "7"]);
    expect([status, stderr]).toEqual([7, expect.stringContaining("kernels may be missing")]);
  });
});
