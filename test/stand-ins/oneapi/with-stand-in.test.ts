import { randomInt } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { launcherFor, prepareStandIn } from "../common/harness.ts";
import { RESULT } from "./harness/bindings.ts";

const folder = prepareStandIn("oneapi");
const withStandIn = launcherFor("oneapi");
const PROGRAM = [process.execPath, "--import", "tsx", "test/stand-ins/oneapi/harness/program.ts"];

async function answerTo(parameters: string[], settings: Record<string, string> = {}) {
  const { status, stdout, stderr } = await withStandIn([...PROGRAM, ...parameters], settings);
  expect([status, stderr]).toEqual([0, ""]);
  return JSON.parse(stdout);
}

test("a leak at exit fails the run, and both the driver and the validation layer report it", async () => {
  const { status, stdout, stderr } = await withStandIn([...PROGRAM, "leak"]);
  expect([status, stdout]).toEqual([1, "true"]);
  expect(stderr).toMatch(/violation: exit: leaked a context, with 1 command list, 1 event pool/);
  expect(stderr).toMatch(/violation: exit: the validation layer found a leak: zeContextCreate = 1/);
});

test("a module with Float64 is a violation on a device without it, which can be sent elsewhere", async () => {
  const settings = { STAND_IN_FLOAT64: "0", STAND_IN_VIOLATIONS: `${folder}/expected` };
  const { status, stdout } = await withStandIn([...PROGRAM, "build"], settings);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/declares Float64/)]);
  expect(readFileSync(`${folder}/expected`, "utf8")).toMatch(/declares Float64/);
});

test("an old driver has no in-order lists", async () => {
  const { status, stderr } = await withStandIn([...PROGRAM, "store"], { STAND_IN_API_VERSION: "1.3" });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/violation: .*in-order flag/)]);
});

test("settings change the device", async () => {
  const name = expect.stringContaining("stand-in");
  const usual = { name, count: 2, version: "1.13", subgroupSizes: [8, 16, 32], float64: true, twoMegabytes: 0 };
  expect(await answerTo(["describe"])).toEqual(usual);
  const settings = {
    STAND_IN_DEVICE_COUNT: "1",
    STAND_IN_API_VERSION: "1.3",
    STAND_IN_SUBGROUP_SIZES: "16",
    STAND_IN_FLOAT64: "0",
    STAND_IN_MEMORY_BYTES: "1000000",
  };
  const small = { name, count: 1, version: "1.3", subgroupSizes: [16], float64: false };
  expect(await answerTo(["describe"], settings)).toEqual({ ...small, twoMegabytes: RESULT.outOfDeviceMemory });
});

test("having no device and a failed build are errors and no violations", async () => {
  expect(await answerTo(["start"], { STAND_IN_DEVICE_COUNT: "0" })).toBe(RESULT.uninitialized);
  expect(await answerTo(["build"], { STAND_IN_BUILD_ERROR: "out of registers" })).toBe("out of registers");
});

test("a native binary loads in another process, but not on another kind of device", async () => {
  const binary = await answerTo(["save"]);
  expect(await answerTo(["restore", binary])).toBe(0);
  expect(await answerTo(["restore", binary], { STAND_IN_FLOAT64: "0" })).toBe(RESULT.invalidNativeBinary);
});

test("two processes compile the same new module at once, tracing calls and saving the module", async () => {
  const value = randomInt(2 ** 31);
  const settings = { STAND_IN_TRACE: `${folder}/trace`, STAND_IN_MODULES: `${folder}/modules` };
  expect(await Promise.all([1, 2].map(() => answerTo(["store", `${value}`], settings)))).toEqual([[value], [value]]);
  expect(readFileSync(`${folder}/trace`, "utf8")).toMatch(
    /^zeCommandListAppendLaunchKernel name=main_kernel groups=1/m,
  );
  expect(readdirSync(`${folder}/modules`)).toEqual([expect.stringMatching(/^\w{32}\.spv$/)]);
});

test("a worker thread can be the only user", async () => {
  expect(await withStandIn([...PROGRAM, "worker"])).toEqual({ status: 0, stdout: "[7]\n0", stderr: "" });
});
