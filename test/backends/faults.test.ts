// Each call that a full run makes of a driver fails, one at a time. By default only a sample of them does.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test, vi } from "vitest";
import * as lw from "../../src/index.ts";
import { fullRun } from "./faults/full-run.js";
import { holdStandIn, runFailing } from "./faults/sweep.ts";
import { inFolder, standIn } from "./harness.ts";

const FULL = process.env.LANEWISE_TEST_FULL === "1";
const SWEEP_TIMEOUT = FULL ? 3_600_000 : 180_000;

/** For each kind of GPU, the calls that cannot fail in passing, so that any failure of theirs counts as a loss. */
const FATAL_CALLS = {
  cuda: /^cuCtxSetCurrent$|Synchronize$|Query$/,
  // A command buffer that runs out of memory has done an unknown part of its work.
  metal: /^commit$/,
  oneapi: /^$/,
};

/** The numbers from 1 to `count`; or, as a sample, one from the middle of each of so many parts. */
const numbersUpTo = (count, parts) =>
  FULL
    ? Array.from({ length: count }, (_, at) => at + 1)
    : Array.from({ length: parts }, (_, at) => Math.ceil(((at + 0.5) * count) / parts));

describe.each(Object.keys(FATAL_CALLS))("%s", { timeout: SWEEP_TIMEOUT }, (kind) => {
  const { test } = standIn(kind);
  let held: Awaited<ReturnType<typeof holdStandIn>>;
  let faultless: Awaited<ReturnType<typeof runFailing>>;
  afterAll(() => held?.close());

  async function callsToFail(samples) {
    if (!held) {
      held = await holdStandIn(kind);
      // It fills the kernel cache, without which a run makes other calls.
      await runFailing(kind, held.environment, 0, "once");
    }
    faultless ??= await runFailing(kind, held.environment, 0, "once");
    expect(faultless).toMatchObject({ status: 0, stderr: "", errors: [], pooledBytes: 0 });
    return numbersUpTo(faultless.calls, samples);
  }

  /** The process checks the values and the types of the errors, and the stand-in complains of leaks. */
  async function survive(call, manner, settings = {}) {
    const ending = await runFailing(kind, { ...held.environment, ...settings }, call, manner);
    const { status, stderr, failedCall, errors = [], liveBytes = 0, pooledBytes } = ending;
    const check = (value) => expect.soft(value, `call ${call}, ${failedCall}, ${manner}: ${errors.join("\n")}`);
    // Doing without a vendor's library earns a warning.
    const complaints = stderr.replace(/^.*(LanewiseWarning|--trace-warnings).*\n/gm, "");
    check({ status, complaints, pooledBytes }).toEqual({ status: 0, complaints: "", pooledBytes: 0 });
    check(failedCall).toBeDefined();
    // Generated FFTs keep tables that a vendor's do not.
    if (complaints === stderr) check(liveBytes).toBeLessThanOrEqual(faultless.liveBytes);
    const isFatal = manner === "loss" || FATAL_CALLS[kind].test(failedCall);
    if (!isFatal) check(errors.join()).not.toMatch(/ is lost/);
    // There are none if the device was lost while idle, or in teardown.
    if (manner === "loss") for (const error of errors) check(error).toMatch(/^DeviceError: /);
    return !isFatal;
  }

  test("after a call has failed, once or nine times, the run carries on to the right values", async () => {
    for (const call of await callsToFail(2)) if (await survive(call, "once")) await survive(call, "persistent");
  });

  test("after the device is lost, every call on it says so, and the CPU works", async () => {
    for (const call of await callsToFail(1)) await survive(call, "loss");
  });

  if (kind === "oneapi")
    test("so it is with the calls that compile for an empty cache", async () => {
      await callsToFail(0);
      const trace = await inFolder(async (folder) => {
        const settings = { LANEWISE_CACHE_DIR: folder, STAND_IN_TRACE: join(folder, "trace") };
        await runFailing(kind, { ...held.environment, ...settings }, 0, "once");
        return readFileSync(settings.STAND_IN_TRACE, "utf8").split("\n");
      });
      // A module is made, asked for its binary's size and then for the binary, and destroyed.
      const calls = trace.flatMap((_, at) =>
        /GetNativeBinary/.test(`${trace.slice(Math.max(at - 1, 0), at + 2)}`) ? at + 1 : [],
      );
      expect(calls.length).toBeGreaterThan(0);
      for (const number of numbersUpTo(calls.length, 1))
        for (const manner of ["once", "persistent", "loss"])
          await inFolder((folder) => survive(calls[number - 1], manner, { LANEWISE_CACHE_DIR: folder }));
    });
});

describe("cpu", { timeout: SWEEP_TIMEOUT }, () => {
  /** Fails each call of a method in turn, in a run that starts with no kernel loaded. */
  async function sweep(owner, method, failure, samples, errorName) {
    const { runtime } = lw.zeros([1], { device: "cpu" }).device;
    const target = owner(runtime);
    const original = target[method];
    async function runFailingAt(number) {
      runtime.driver.synchronize();
      if (method === "load") runtime.unloadKernels();
      let calls = 0;
      const spy = vi.spyOn(target, method).mockImplementation((...args) => {
        if (++calls === number) throw failure();
        return original.apply(target, args);
      });
      const errors = [];
      await fullRun(lw, "cpu", errors).finally(() => spy.mockRestore());
      return { calls, names: errors.map(({ name }) => name) };
    }
    await runFailingAt(0);
    const { calls } = await runFailingAt(0);
    const seen = new Set();
    for (const number of numbersUpTo(calls, samples)) {
      await runFailingAt(number).then(
        ({ names }) => names.map((name) => seen.add(name)),
        (error) => expect.soft(error, `call ${number}`).toBeUndefined(),
      );
    }
    expect([...seen]).toEqual([errorName]);
  }

  test("after running out of memory, the run carries on to the right values", () =>
    sweep(
      (runtime) => runtime,
      "allocate",
      () => new lw.OutOfMemoryError("No room."),
      6,
      "OutOfMemoryError",
    ));

  test("and so it does after a kernel has failed to compile", () =>
    sweep(
      (runtime) => runtime.driver,
      "load",
      () => new Error("No code."),
      2,
      "CompileError",
    ));
});
