// Nothing here is timed. The queued work would take days, so a call that waited for it would never return.
import { describe, expect, test } from "vitest";
import { node, printed, run, SAMPLE, SAMPLE_RESULTS, worker } from "./harness.ts";

const CPU = { LANEWISE_DEVICE: "cpu" };

const SPIN = `const spin = lw.kernel((t, out, rounds) => {
    let x = t.global.x;
    for (let round = 0; round < rounds; round++) x = Math.sin(x) + 1;
    out[0] = x;
  });
  const out = lw.zeros([1]);`;

/** Made of short tasks, between which it can be stopped. */
const ENDLESS = `${SPIN} spin.launch({ size: 2 ** 36 }, out, 1000);`;

describe.each(["1", "2"])("with LANEWISE_THREADS=%s, behind an awaited read of endless work", (threads) => {
  test("arrays can be made, worked on and awaited, and the process can exit", async () => {
    const script = `${ENDLESS}
      let settled = 0;
      const awaited = (x) => x.read().then(() => settled++);
      awaited(out);
      for (let round = 0; round < 400; round++) {
        const x = lw.array(new Float64Array(round === 0 ? 2 ** 22 : 4096).fill(round), { shape: [-1, 64] });
        awaited(x.subtract(x.mean(0)).get(lw.array([0, 1])).mul(x.T.mul(x)).cumulativeSum(1));
        await new Promise(setImmediate);
      }
      awaited(lw.linalg.det(lw.eye(300)));
      print(settled);
      process.exit(0);`;
    expect(await printed(node(script), { ...CPU, LANEWISE_THREADS: threads })).toBe(0);
  });
});

test("a launch of a few threads that loop for ever returns at once", async () => {
  const script = `${SPIN} spin.launch({ size: 4 }, out, 2 ** 50);
    process.stdout.write("returned", () => process.kill(process.pid, "SIGKILL"));`;
  expect(await run(node(script), CPU)).toMatchObject({ stdout: "returned" });
});

test("an upload behind queued work holds the data as of the call", async () => {
  const script = `${SPIN} spin.launch({ size: 2 ** 14 }, out, 1000);
    const data = new Int32Array(2 ** 19);
    const arrays = [1, 2, 3].flatMap((value) => [lw.array(data.fill(value)), lw.array(data.subarray(0, 3))]);
    data.fill(0);
    print(arrays.map((x) => x.sum().item() / x.size));`;
  expect(await printed(node(script), CPU)).toEqual([1, 1, 2, 2, 3, 3]);
});

test("work that nobody awaits keeps no process alive", async () => {
  expect(await run(node(ENDLESS), CPU)).toEqual({ status: 0, stdout: "", stderr: "" });
});

test("with one thread, an idle process finishes its queue and gives the memory back", async () => {
  const script = `lw.ones([2 ** 24]).add(1).eval();
    const held = () => lw.stats().liveBytes + lw.stats().pooledBytes;
    while (held() > 0) await new Promise((resume) => setTimeout(resume, 100));
    print(lw.stats().peakBytes >= 2 ** 27);`;
  expect(await printed(node(script), { ...CPU, LANEWISE_THREADS: "1" })).toBe(true);
});

test("an array that dies while the process is idle is given back too", async () => {
  const script = `const kept = [lw.ones([2 ** 24]).add(1).eval()];
    lw.synchronize();
    const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
    await pause(1600);
    const before = process.memoryUsage.rss();
    kept.pop();
    while (lw.stats().liveBytes + lw.stats().pooledBytes > 0) await pause(100);
    print(before - process.memoryUsage.rss() > 100e6);`;
  expect(await printed(node(script), CPU)).toBe(true);
});

describe("workers", () => {
  test("a factorization in one does not hold up small products in another", async () => {
    // This one takes many minutes.
    const job = `const a = lw.random.generator(1).uniform([9000, 9000], { dtype: "float32" }).eval();
      lw.synchronize(); parentPort.postMessage("starting"); lw.linalg.eig(a);`;
    const script = `const small = lw.ones([96, 96]).eval();
      const busy = ${worker(job)};
      await new Promise((resume) => busy.once("message", resume));
      for (let round = 0; round < 15; round++) {
        await new Promise((resume) => setTimeout(resume, 100));
        if (small.mul(small).max().item() !== 96) process.exit(1);
      }
      process.stdout.write("96", () => process.kill(process.pid, "SIGKILL"));`;
    expect(await run(node(script), { ...CPU, LANEWISE_THREADS: "2" })).toMatchObject({ stdout: "96" });
  });

  test("several use the library at once", async () => {
    const job = `${SAMPLE}
      const a = lw.eye(300).multiply(2 * workerData).add(lw.tril(lw.ones([300, 300]), { k: -1 }));
      const solved = lw.linalg.solve(a, a.sum(1));
      parentPort.postMessage([sample, lw.allClose(solved, 1), (await lw.arange(1e6).sum().readArray()) * workerData]);`;
    const script = `const answers = [1, 2, 3, 4].map(async (number) => {
        const started = ${worker(job, "number")};
        return new Promise((resolve, reject) => started.once("message", resolve).once("error", reject));
      });
      print(await Promise.all(answers));`;
    const expected = [1, 2, 3, 4].map((number) => [SAMPLE_RESULTS, true, 499_999_500_000 * number]);
    expect(await printed(node(script), { ...CPU, LANEWISE_THREADS: "3" })).toEqual(expected);
  });

  test.each([
    ["waits for", "out.item();"],
    ["awaits", "await out.read();"],
  ])("one that %s an endless kernel can be terminated, and its memory goes with it", async (_, waiting) => {
    const job = `const held = lw.ones([2 ** 24]).add(1).eval(); lw.synchronize();
      ${ENDLESS} parentPort.postMessage(process.memoryUsage.rss()); ${waiting} held.item(0);`;
    const script = `const busy = ${worker(job)};
      const before = await new Promise((resume) => busy.once("message", resume));
      await new Promise((resume) => setTimeout(resume, 50));
      print([await busy.terminate(), before - process.memoryUsage.rss() > 100e6, lw.arange(5).sum().item()]);`;
    expect(await printed(node(script), CPU)).toEqual([1, true, 10]);
  });
});
