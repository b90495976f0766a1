import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLASS_NAMES, FULL, GPU_KINDS, kindOf, onEachDevice } from "./harness/devices.ts";
import { inFreshProcess } from "./harness/processes.ts";
import { skipUnlessFeasible } from "./harness/workloads.ts";
import { bitsOf } from "./model/dtypes.ts";
import { range } from "./model/shapes.ts";

const MEBIBYTE = 2 ** 20;

async function emptyFolder(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "lanewise-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

onEachDevice(({ device, isSampled, float }) => {
  const run = (script: string, settings = {}) => inFreshProcess(script, { LANEWISE_DEVICE: device, ...settings });

  test("LANEWISE_DEVICE sets the default device", async () => {
    expect(await run("print(lw.zeros([1]).device.kind)")).toBe(kindOf(device));
  });

  test.each([
    ["runs out of work", ""],
    ["calls process.exit", "process.exit(0);"],
    ["has a read under way", "a.read(); process.exit(0);"],
  ])("a process that %s exits with 0 while products are still queued", async (_, ending) => {
    const script = `
      const a = lw.ones([1000, 2], { dtype: "float32" });
      print(a.transpose().mul(a).toArray().flat());
      const b = lw.ones([200, 200], { dtype: "float32" });
      for (let i = 0; i < 10; i++) b.transpose().mul(b).add(i).eval();
      ${ending}`;
    expect(await run(script)).toEqual([1000, 1000, 1000, 1000]);
  });

  test("an awaited read keeps the process alive", async () => {
    expect(await run("lw.arange(1e6).sum().readArray().then(print)")).toBe(499_999_500_000);
  });

  test("eight processes that share one empty cache all agree", async () => {
    const settings = { LANEWISE_CACHE_DIR: await emptyFolder() };
    const script = "print(lw.arange(100).multiply(3).add(1).sum().item())";
    expect(await Promise.all(range(8).map(() => run(script, settings)))).toEqual(range(8).map(() => 14_950));
  });

  test("sums and variances have the same bits in every run, whatever the thread count", async () => {
    const script = `
      const x = lw.array(Float32Array.from({ length: 900_000 }, (_, i) => Math.sin(i) * 1000));
      const results = [x.sum(), x.var(), x.reshape([-1, 3]).sum(0), x.reshape([3, -1]).std(1)];
      print(results.map((result) => result.toArray()));`;
    const [first, ...others] = await Promise.all(
      ["1", "2", "7"].map((count) => run(script, { LANEWISE_THREADS: count })),
    );
    expect(others).toEqual([first, first]);
  });

  test("under a memory limit, dead arrays make room, and only live ones exhaust it", async () => {
    const script = `
      const data = new Float32Array(2 ** 21).fill(1);
      for (let i = 0; i < 40; i++) lw.array(data);
      const kept = [];
      let failure;
      try {
        while (kept.length < 40) kept.push(lw.array(data));
      } catch (error) {
        failure = error.name;
      }
      const held = kept.length;
      kept.length = 0;
      print({ failure, isNearLimit: held >= 6 && held <= 8, afterwards: lw.array(data).sum().item() });`;
    const outcome = await run(script, { LANEWISE_MEMORY_LIMIT: String(64 * MEBIBYTE) });
    expect(outcome).toEqual({ failure: "OutOfMemoryError", isNearLimit: true, afterwards: 2 ** 21 });
  });

  test("an array of over half the memory limit can be awaited", async () => {
    const script = `const x = lw.array(new Float32Array(10 * 2 ** 20).fill(3));
      const reading = x.read();
      x.set(0, 4);
      print([(await reading)[0], x.item(0)]);`;
    expect(await run(script, { LANEWISE_MEMORY_LIMIT: String(64 * MEBIBYTE) })).toEqual([3, 4]);
  });

  test("a reduction of rows leaves room for the next input", async () => {
    const script = `
      const data = new Float32Array(10 * 2 ** 20);
      const peakOf = (value) => lw.array(data.fill(value), { shape: [-1, 1024] }).max(1);
      print([1, 2, 3].map(peakOf).map((peak) => peak.item(7)));`;
    expect(await run(script, { LANEWISE_MEMORY_LIMIT: String(64 * MEBIBYTE) })).toEqual([1, 2, 3]);
  });

  test("an idle process gives back the input of a reduction of rows that nothing used", async () => {
    const script = `
      const peaks = lw.array(new Float32Array(10 * 2 ** 20).fill(2), { shape: [-1, 1024] }).max(1);
      const isHeld = () => lw.stats().liveBytes > 2 ** 20;
      for (let polls = 0; isHeld() && polls < 300; polls++) await new Promise((resume) => setTimeout(resume, 100));
      print([isHeld(), peaks.item(7)]);`;
    expect(await run(script)).toEqual([false, 2]);
  });

  test("an idle process gives back the memory of its dead arrays", async () => {
    const script = `
      const held = () => lw.stats().liveBytes + lw.stats().pooledBytes;
      const kept = Array.from({ length: 12 }, () => lw.array(new Float32Array(2 ** 21)));
      lw.synchronize();
      kept.length = 0;
      for (let polls = 0; held() > 0 && polls < 300; polls++) await new Promise((resume) => setTimeout(resume, 100));
      print(held());`;
    expect(await run(script)).toBe(0);
  });

  const rounds = FULL ? 2000 : 60;

  test.skipIf(isSampled)(`${rounds} rounds on 64 MB with no dispose stay under 1 GB resident`, async (context) => {
    if (FULL) skipUnlessFeasible(context, device, { bytes: 1024 * MEBIBYTE });
    const script = `
      let x = lw.zeros([2 ** 26 / ${bitsOf(float) / 8}]);
      for (let i = 0; i < ${rounds}; i++) x = x.add(1).eval();
      print({ last: x.item(-1), isUnderLimit: process.resourceUsage().maxRSS * 1024 < 1e9 });`;
    expect(await run(script)).toEqual({ last: rounds, isUnderLimit: true });
  });
});

/** Hides the GPUs of every vendor. */
const NO_GPUS = { CUDA_VISIBLE_DEVICES: "", ZE_ENABLE_ALT_DRIVERS: "no-such-driver.so" };

// Nothing hides a Mac's own GPU.
const HIDDEN_KINDS = GPU_KINDS.filter((kind) => kind !== "metal" || process.platform !== "darwin");

test.each(HIDDEN_KINDS)("with no %s GPU, its class throws and points to lw.array, which uses the CPU", async (kind) => {
  const script = `
    try {
      print({ unexpectedlyOn: new lw.${CLASS_NAMES[kind]}([1]).device.name });
    } catch ({ name, message }) {
      print({ name, message, fallback: lw.array([1]).device.kind });
    }`;
  const settings = kind === "metal" ? { ...NO_GPUS, STAND_IN_DEVICE_COUNT: "0" } : NO_GPUS;
  expect(await inFreshProcess(script, { ...settings, LANEWISE_DEVICE: undefined })).toEqual({
    name: "DeviceError",
    message: expect.stringContaining("lw.array"),
    fallback: "cpu",
  });
});
