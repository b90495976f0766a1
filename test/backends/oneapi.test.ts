import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { inFolder, inRepository, node, printed, run, SAMPLE, SAMPLE_RESULTS, standIn, withStandIn } from "./harness.ts";

const { test, onStandIn, traced } = standIn("oneapi");
const namesOf = (calls) => calls.map((call) => call.split(" ")[0]);

test("it is offered, but is not the default device", async () => {
  const script = `print([new lw.OneArray([1]).add(1).constructor.name, lw.array([1]).device.kind === "oneapi",
    lw.devices().filter(({ kind }) => kind === "oneapi").map(String)])`;
  expect(await onStandIn(script, { LANEWISE_DEVICE: "" })).toEqual(["OneArray", false, ["oneapi", "oneapi:1"]]);
});

for (const size of ["8", "16", "32"]) {
  test(`reductions and a kernel's subgroup operations are right with subgroups of ${size}`, async () => {
    const script = `${SAMPLE}
      const sums = lw.zeros([64], { dtype: "int64" });
      lw.kernel((t, sums) => { sums[t.global.x] = t.subgroupSum(t.global.x) + t.shuffleXor(t.lane, 17); })
        .launch({ groups: 1, threads: 64 }, sums);
      print([sample, sums.item(0), sums.item(63)])`;
    expect(await onStandIn(script, { STAND_IN_SUBGROUP_SIZES: size })).toEqual([SAMPLE_RESULTS, 496 + 17, 1520 + 14]);
  });
}

test("a driver without in-order lists gets barriers instead", async () => {
  expect(await onStandIn(`${SAMPLE} print(sample)`, { STAND_IN_API_VERSION: "1.3" })).toEqual(SAMPLE_RESULTS);
});

test("without float64, plain numbers are float32 and float64 is refused", async () => {
  const script = `${SAMPLE} print([sample, lw.array([1]).dtype, failure(() => lw.array(new Float64Array(1)))])`;
  expect(await onStandIn(script, { STAND_IN_FLOAT64: "0" })).toEqual([
    SAMPLE_RESULTS,
    "float32",
    expect.stringMatching(/^DTypeError: .*oneapi has no float64/),
  ]);
});

test("an array over 4 GB is allocated, and reached to its end", async () => {
  const script = `const big = lw.empty([2 ** 30 + 1000], { dtype: "int32" });
    big.set("-3:", [7, 8, 9]).set(":1000", 0);
    print([big.get("-3:").add(1).toArray(), big.item(-1), big.item(999)])`;
  expect(await onStandIn(script)).toEqual([[8, 9, 10], 9, 0]);
});

test("a second process loads the driver's own binary, and compiles nothing", () =>
  inFolder(async (folder) => {
    const script = "print([lw.arange(100).sum().item(), lw.stats().kernelsCompiled])";
    const formats = async () => {
      const { result, calls } = await traced(script, { LANEWISE_CACHE_DIR: folder });
      return [result, calls.filter((call) => call.startsWith("zeModuleCreate")).map((call) => /native/i.test(call))];
    };
    expect(await formats()).toEqual([
      [4950, 1],
      [false, true],
    ]);
    expect(await formats()).toEqual([[4950, 0], [true]]);
  }));

test("a cache that another kind of GPU filled does no harm", () =>
  inFolder(async (folder) => {
    for (const settings of [{}, { STAND_IN_FLOAT64: "0" }, { STAND_IN_SUBGROUP_SIZES: "16,32" }])
      expect(await onStandIn("print(lw.arange(100).sum().item())", { LANEWISE_CACHE_DIR: folder, ...settings })).toBe(
        4950,
      );
  }));

test("a failed build is a CompileError with the driver's log, and the device carries on", async () => {
  const script = "const x = lw.array([1, 2]); print([failure(() => x.add(1).eval()), x.toArray()])";
  expect(
    await onStandIn(script, { STAND_IN_BUILD_ERROR: "no room for a register", LANEWISE_CACHE_DIR: "none" }),
  ).toEqual([expect.stringMatching(/^CompileError: .*oneapi.*MODULE_BUILD_FAILURE.*no room for a register/s), [1, 2]]);
});

test("with a loader but no GPU, OneArray says so", async () => {
  expect(await onStandIn("print(failure(() => new lw.OneArray([1])))", { STAND_IN_DEVICE_COUNT: "0" })).toMatch(
    /^DeviceError: .*finds no GPU.*compute runtime.*lw\.array/,
  );
});

test("with no usable loader, OneArray says what to install", () =>
  inFolder(async (folder) => {
    // It hides any that the machine has.
    writeFileSync(join(folder, "libze_loader.so.1"), "");
    expect(await printed(node("print(failure(() => new lw.OneArray([1])))"), { LD_LIBRARY_PATH: folder })).toMatch(
      /^DeviceError: .*libze_loader\.so\.1\) is not installed.*apt install.*lw\.array/,
    );
  }));

test("doctor says whether products use oneMKL, and precompile that it needs the GPU", async () => {
  const cli = [...withStandIn("oneapi"), process.execPath, inRepository("dist/cli.js")];
  const { stdout } = await run([...cli, "doctor"], { LANEWISE_ONEMKL: "none" });
  expect(stdout).toMatch(/^oneapi +.*stand-in.*^oneMKL +off, since LANEWISE_ONEMKL=none/ms);
  expect(await run([...cli, "precompile", "app.js", "--target", "oneapi"])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/only its driver can compile for oneapi/),
  });
});

test("teardown drains the list, and then destroys kernels, modules, memory, the list, events and the context", async () => {
  const { calls } = await traced("lw.array([1, 2]).add(1).eval(); print(0);");
  const names = namesOf(calls);
  expect([...new Set(names.slice(names.lastIndexOf("zeCommandListAppendLaunchKernel") + 1))]).toEqual([
    "zeCommandListAppendBarrier",
    "zeEventHostSynchronize",
    "zeEventHostReset",
    "zeKernelDestroy",
    "zeModuleDestroy",
    "zeMemFree",
    "zeCommandListDestroy",
    "zeEventDestroy",
    "zeEventPoolDestroy",
    "zeContextDestroy",
  ]);
});
