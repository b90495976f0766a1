import { randomInt } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { launcherFor, prepareStandIn } from "../common/harness.ts";

const folder = prepareStandIn("cuda");
const withStandIn = launcherFor("cuda");
const PROGRAM = [process.execPath, "--import", "tsx", "test/stand-ins/cuda/harness/program.ts"];
const BARE_ENVIRONMENT = ["sh", "-c", 'exec env -i LD_LIBRARY_PATH="$LD_LIBRARY_PATH" "$@"', "sh"];

test("passes on the command's exit status", async () => {
  expect((await withStandIn(["sh", "-c", "exit 7"])).status).toBe(7);
});

test("fails when a command swallows a violation, even with an empty environment", async () => {
  const { status, stdout, stderr } = await withStandIn([...BARE_ENVIRONMENT, ...PROGRAM, "leak"]);
  expect([status, stdout]).toEqual([1, "true"]);
  expect(stderr).toMatch(/violation: .*1 leaked: 4 bytes of device memory/);
});

test("a violation that is expected can be sent elsewhere", async () => {
  const { status } = await withStandIn([...PROGRAM, "leak"], { STAND_IN_VIOLATIONS: `${folder}/expected` });
  expect(status).toBe(0);
  expect(readFileSync(`${folder}/expected`, "utf8")).toMatch(/leaked/);
});

test("several processes with no PATH can compile the same new module at once", async () => {
  const value = randomInt(2 ** 31);
  const runs = await Promise.all([1, 2].map(() => withStandIn([...BARE_ENVIRONMENT, ...PROGRAM, "store", `${value}`])));
  for (const run of runs) expect(run).toMatchObject({ status: 0, stdout: `[${value}]` });
});

test("presents two devices that say what they are", async () => {
  expect(JSON.parse((await withStandIn([...PROGRAM, "describe"])).stdout)).toEqual({
    name: "CUDA stand-in 0 (not a GPU)",
    count: 2,
    capability: "9.0",
    twoMegabytes: 0,
    cublas: true,
  });
});

test("follows its settings, and running out of memory is no violation", async () => {
  const { status, stdout } = await withStandIn([...PROGRAM, "describe"], {
    STAND_IN_DEVICE_COUNT: "1",
    STAND_IN_COMPUTE_CAPABILITY: "7.5",
    STAND_IN_MEMORY_BYTES: "1000000",
    STAND_IN_CUBLAS: "0",
  });
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ count: 1, capability: "7.5", twoMegabytes: 2, cublas: false });
});

test("with no devices, cuInit returns CUDA_ERROR_NO_DEVICE", async () => {
  const run = await withStandIn([...PROGRAM, "start"], { STAND_IN_DEVICE_COUNT: "0" });
  expect(run).toMatchObject({ status: 0, stdout: "100" });
});

test("traces calls in order, with gemm's arguments", async () => {
  await withStandIn([...PROGRAM, "multiply"], { STAND_IN_TRACE: `${folder}/trace` });
  const trace = readFileSync(`${folder}/trace`, "utf8");
  expect(trace).toContain("cublasSgemm_v2 transa=T transb=N m=2 n=3 k=4 lda=4 ldb=4 ldc=2 alpha=1 beta=0");
  expect(trace).toMatch(/^cublasDestroy_v2.*^cuMemFree_v2.*^cuStreamDestroy_v2.*^cuDevicePrimaryCtxRelease_v2/ms);
});

test("--check gives a one-line reason when a tool is missing", async () => {
  const { status, stderr } = await withStandIn(["--check"], { STAND_IN_TOOLS: folder, CUDA_HOME: folder });
  expect(status).toBe(1);
  expect(stderr).toMatch(/^[^\n]*ptxas is missing; run test\/stand-ins\/cuda\/install-tools\.\n$/);
});
