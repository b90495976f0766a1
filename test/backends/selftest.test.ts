import { readFileSync, writeFileSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { inFolder, inRepository, run, testUnless, whyNoStandIn, withStandIn } from "./harness.ts";

/** A stand-in compiles far more slowly than a driver, and other tests share the cores. */
const PATIENT = ["--timeout", "110"];

/** Runs the command. `fault` is code that runs first in each of its child processes, with the library as `lw`. */
function selftest(args, { under = [], fault, ...settings } = {}) {
  return inFolder(async (folder) => {
    const path = join(folder, "report.json");
    if (fault) {
      const library = JSON.stringify(inRepository("dist/index.js"));
      const source = `import * as lw from ${library}; if (process.argv.includes("selftest-child")) { ${fault} }`;
      writeFileSync(join(folder, "fault.mjs"), source);
      settings.NODE_OPTIONS = `--import ${join(folder, "fault.mjs")}`;
    }
    const command = [...under, process.execPath, inRepository("dist/cli.js"), "selftest", "--report", path, ...args];
    const ending = await run(command, settings);
    expect(ending.stdout).toContain(path);
    const text = readFileSync(path, "utf8");
    const report = JSON.parse(text);
    const named = (wanted) =>
      report.devices[0].checks.filter(({ result }) => result === wanted).map(({ name }) => name);
    return { ...ending, text, report, named };
  });
}

const onCpu = (settings, args = PATIENT) => selftest(["--device", "cpu", ...args], settings);

test("it checks every device but the reference, and reports the versions and each check", async () => {
  const noGpus = { CUDA_VISIBLE_DEVICES: "", STAND_IN_DEVICE_COUNT: "0" };
  const { status, stdout, report } = await selftest(PATIENT, noGpus);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^ok +cpu .*^PASSED/ms)]);
  expect(report).toMatchObject({ verdict: "passed", node: process.version, lanewise: expect.any(String) });
  const found = report.doctor.devices.map(({ id }) => id);
  expect(report.devices.map(({ device }) => device)).toEqual(found.filter((id) => id !== "reference"));
  for (const check of report.devices.find(({ device }) => device === "cpu").checks)
    expect(check).toMatchObject({ result: "passed", milliseconds: expect.any(Number) });
});

describe("on a stand-in", () => {
  testUnless(whyNoStandIn("cuda"))("cuda passes, with products by cuBLAS", async () => {
    const { status, named, text } = await selftest(["--device", "cuda", ...PATIENT], { under: withStandIn("cuda") });
    expect([named("failed"), named("skipped"), status]).toEqual([[], [], 0]);
    expect(text).toContain("vendor's library");
  });

  const test = testUnless(whyNoStandIn("oneapi"));
  const onOneApi = (settings) =>
    selftest(["--device", "oneapi", ...PATIENT], { under: withStandIn("oneapi"), ...settings });

  test("oneapi passes without float64, whose checks are skipped", async () => {
    const { status, named } = await onOneApi({ STAND_IN_FLOAT64: "0" });
    expect([named("failed"), status]).toEqual([[], 0]);
    expect(named("skipped")).toContain("float64 arithmetic");
    expect(named("skipped").filter((name) => !name.startsWith("float64"))).toEqual([]);
  });

  test("a compiler that refuses kernels fails, and its log is in the report", async () => {
    const { status, stdout, text } = await onOneApi({ STAND_IN_BUILD_ERROR: "planted fault" });
    expect([status, stdout]).toEqual([1, expect.stringMatching(/^FAIL oneapi.*^FAILED/ms)]);
    expect(text).toContain("planted fault");
  });
});

describe("it fails, and names the check,", () => {
  test("on a wrong answer", async () => {
    const { status, stdout, named } = await onCpu({
      fault: "lw.NDArray.prototype.argmax = lw.NDArray.prototype.argmin;",
    });
    expect([status, named("failed")]).toEqual([1, ["argmax"]]);
    expect(stdout).toMatch(/argmax: .*element 0 is \d+, not \d+/);
  });

  test("on a crash, after which it goes on", async () => {
    const fault = `lw.NDArray.prototype.argmax = () => process.kill(process.pid, "SIGKILL");`;
    const { status, stdout, named } = await onCpu({ fault });
    expect([status, named("failed"), named("not run")]).toEqual([1, ["argmax"], []]);
    expect(stdout).toContain("argmax: The process ended with SIGKILL");
  });

  test("on a crash in teardown", async () => {
    const { named } = await onCpu({ fault: `process.on("exit", () => process.kill(process.pid, "SIGKILL"));` });
    expect(named("failed")).toEqual(["ending with work queued", "process.exit with work and a read queued"]);
  });

  test("on a hang", async () => {
    const fault =
      "lw.NDArray.prototype.logicalXor = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);";
    const { status, stdout, named } = await onCpu({ fault }, ["--timeout", "10"]);
    expect([status, named("failed")]).toEqual([1, ["bool logic"]]);
    expect(named("not run")).toContain("subgroups");
    expect(stdout).toContain("still running at the limit of 10 s");
  });

  test("on a device that is not there", async () => {
    const { status, stdout, named } = await selftest(["--device", "abacus"]);
    expect([status, named("failed"), named("passed")]).toEqual([1, ["opening the device and copying"], []]);
    expect(stdout).toContain('"abacus" is not available');
  });
});

test("a crash while looking for devices still gives a verdict and a report", async () => {
  const { status, report } = await selftest([], { fault: `process.kill(process.pid, "SIGKILL");` });
  expect([status, report.verdict, report.problem]).toEqual([1, "failed", expect.stringContaining("--device")]);
});

test("the report has neither the home folder nor the user's name", async () => {
  const { username } = userInfo();
  const { report, text } = await onCpu({ LANEWISE_LLVM: join(homedir(), "absent", username, "libLLVM.so") });
  expect(report.settings.LANEWISE_LLVM).toBe("~/absent/<user>/libLLVM.so");
  expect(text).not.toContain(homedir());
  expect(text).not.toContain(`/${username}/`);
});
