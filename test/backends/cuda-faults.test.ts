// Particular failures of CUDA's, which the sample in faults.test.ts may not reach.
import { join } from "node:path";
import { expect } from "vitest";
import { Injection } from "../stand-ins/common/injection.ts";
import { inFolder, PLAN, standIn } from "./harness.ts";

const { test, ending, traced } = standIn("cuda");

/** Runs a script that steers the failures through `plan`, and must print nothing on stderr. */
const withPlan = (script, settings?: object) =>
  inFolder(async (folder) => {
    const { status, stdout, stderr } = await ending(PLAN + script, {
      STAND_IN_FAULTS: Injection.create(join(folder, "plan")).path,
      ...settings,
    });
    expect(stderr).toBe("");
    return { status, printed: JSON.parse(stdout) };
  });

const NO_MEMORY = expect.stringMatching(/^OutOfMemoryError: /);
const SQUARE = "const a = lw.array(new Float32Array(400).fill(1), { shape: [20, 20] });";

test("a call that fails leaves nothing behind, and gives the right value the next time", async () => {
  const { status, printed } = await withPlan(`const seen = {};
    function twice(name, times, call, between = () => null) {
      plan.failNext(name, times);
      (seen[name] ??= []).push(failure(call), between(), call());
    }
    twice("cuInit", 1, () => new lw.CuArray([1]).item());
    ${SQUARE}
    twice("cuModuleGetFunction", 2, () => a.add(1).item(0, 0));
    twice("cuModuleLoadDataEx", 1, () => a.sum().item());
    // The copy to the host is still queued when the next upload comes.
    twice("cuEventRecord", 1, () => a.item(0, 0), () => lw.array(Float32Array.of(7)).item());

    const target = a.add(4).eval();
    const pending = a.mul(a).multiply(-2);
    twice("cublasSgemm_v2", 2, () => pending.item(0, 0));
    for (const view of [target.get("1:"), target]) {
      const left = a.get(":" + view.shape[0]);
      twice("cublasSgemm_v2", 2, () => (view.assign(left.mul(a).add(left)), view.item(0, 0)), () => view.item(0, 0));
    }
    twice("cusolverDnSgetrf", 1, () => Math.round(lw.linalg.det(a.add(lw.eye(20, { like: a }))).item()));
    print(seen);`);
  expect(status).toBe(0);
  expect(printed).toEqual({
    cuInit: [expect.stringMatching(/^DeviceError: .*not available.*OUT_OF_MEMORY/), null, 1],
    cuModuleGetFunction: [NO_MEMORY, null, 2],
    cuModuleLoadDataEx: [expect.stringMatching(/^CompileError: .*INVALID_PTX/), null, 400],
    cuEventRecord: [NO_MEMORY, 7, 1],
    cublasSgemm_v2: [NO_MEMORY, null, -40, NO_MEMORY, 5, 21, NO_MEMORY, 5, 21],
    cusolverDnSgetrf: [NO_MEMORY, null, 21],
  });
});

test("a library with no room to start in gets the pool's spare memory, and is not given up", async () => {
  const script = `${SQUARE}
    const fill = () => lw.array(new Uint8Array(14 << 20)).dispose();
    const results = [() => a.mul(a).item(0, 0), () => lw.linalg.det(a).item(), () => lw.fft.fft(a).real().item(0, 0)];
    print(results.map((result) => (fill(), Math.abs(result()))));`;
  expect(await withPlan(script, { STAND_IN_MEMORY_BYTES: String(16 << 20) })).toEqual({
    status: 0,
    printed: [20, 0, 20],
  });
});

test("a lost GPU fails the reads that are awaited, and holds up neither the other devices nor the exit", async () => {
  const { status, printed } = await withPlan(`const other = lw.array([1, 2], { device: "cuda:1" });
    const x = lw.array(new Float32Array(4096));
    const sum = x.sum();
    const reads = Promise.allSettled([x.read(), x.read()]);
    plan.fail(1, "loss");
    const messages = (await reads).map(({ reason }) => String(reason));
    messages.push(failure(() => x.add(1)), failure(() => sum.item()), failure(() => lw.synchronize()));
    lw.synchronize();
    // So many waiting sums are computed together, with the lost one among them.
    const table = lw.array(new Float32Array(4096).fill(1), { device: "cpu" });
    const sums = Array.from({ length: 300 }, () => table.sum());
    print({ messages, others: [lw.profile(() => other.add(1)).result.toArray(), sums[0].item()] });
    process.exitCode = 3;`);
  expect(status).toBe(3);
  expect(printed).toEqual({
    messages: Array(5).fill(expect.stringMatching(/^DeviceError: cuda is lost.*CUDA_ERROR_ILLEGAL_ADDRESS/)),
    others: [[2, 3], 4096],
  });
});

test("while a read is awaited, uploads and checks do not wait for the queue", async () => {
  const { result, calls } = await traced(`const x = lw.array(Int32Array.of(5, 6));
    const [good, bad] = [1, 2].map((index) => lw.array(Int32Array.of(index)));
    const first = x.read();
    const picks = Array.from({ length: 400 }, (_, at) => x.get(at === 3 ? bad : good).eval());
    const blocks = [1, 2, 3, 4].map((value) => lw.array(new Uint8Array(4 << 20).fill(value)));
    const lasts = [picks[3], picks[4], picks[399], ...blocks.map((block) => block.get("-1:"))];
    lw.zeros([1], { device: "cuda:1" });
    await first;
    const settled = await Promise.allSettled(lasts.map((last) => last.read()));
    print(settled.map(({ value, reason }) => value?.[0] ?? reason.name));`);
  expect(result).toEqual(["IndexError", 6, 6, 1, 2, 3, 4]);
  // Opening the second GPU marks the place.
  const before = calls.slice(0, calls.indexOf("cuDevicePrimaryCtxRetain device=1"));
  expect(before.filter((call) => /^(cuStreamSynchronize|cuMemcpyDtoH)/.test(call))).toEqual([]);
  expect(before.filter((call) => call.startsWith("cuMemHostAlloc")).length).toBeGreaterThan(2);
});
