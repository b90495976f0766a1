// What every GPU backend owes its users, each on its stand-in, which also fails a run for a leak or a broken rule.
import { describe, expect } from "vitest";
import { PREAMBLE, SAMPLE, SAMPLE_RESULTS, standIn } from "./harness.ts";

const QUEUED = `const ones = lw.ones([200, 200], { dtype: "float32" });
  for (let i = 0; i < 10; i++) ones.T.mul(ones).add(i).eval();`;

const inWorker = (script) => `const { Worker } = await import("node:worker_threads");
  const worker = new Worker(new URL("data:text/javascript," + encodeURIComponent(${JSON.stringify(`${PREAMBLE}\n${script}`)})));`;

describe.each(["cuda", "metal", "oneapi"])("%s", (kind) => {
  const { test, onStandIn, ending } = standIn(kind);

  // A Mac has one.
  if (kind !== "metal")
    test("two GPUs keep their own contexts, and mixing them names to()", async () => {
      const script = `const [a, b] = ["${kind}:0", "${kind}:1"].map((device) => lw.array([1, 2], { device }));
      print([a.add(1).sum().item(), b.add(2).sum().item(), a.add(b.to("${kind}")).toArray(), failure(() => a.add(b))])`;
      expect(await onStandIn(script)).toEqual([5, 7, [2, 4], expect.stringMatching(/^DeviceError: .*\.to\(/)]);
    });

  test("copies longer than the staging buffers arrive whole, blocking or awaited together", async () => {
    const script = `const data = Int32Array.from({ length: 3_300_001 }, (_, at) => at);
      const x = lw.array(data);
      const copies = [x.read(), x.read(), x.toTypedArray()];
      x.set(0, -1);
      print((await Promise.all(copies)).map((copy) => Buffer.from(copy.buffer).equals(Buffer.from(data.buffer))));`;
    expect(await onStandIn(script)).toEqual([true, true, true]);
  });

  test("a full device is an OutOfMemoryError, after which arrays are whole and memory can be had again", async () => {
    const script = `const kept = []; const block = () => lw.array(new Uint8Array(8 << 20).fill(7));
      const message = failure(() => { for (;;) kept.push(block()); });
      kept.length = 1;
      for (let round = 0; round < 20; round++) block();
      print([message, kept[0].item(-1)]);`;
    expect(await onStandIn(script, { STAND_IN_MEMORY_BYTES: String(64 << 20) })).toEqual([
      expect.stringMatching(new RegExp(`^OutOfMemoryError: .*8\\.0 MiB on ${kind}`)),
      7,
    ]);
  });

  test("with work queued, a process exits 0 and says nothing", async () => {
    expect(await ending(QUEUED)).toEqual({ status: 0, stdout: "", stderr: "" });
  });

  test("an uncaught error ends the process as Node would, or with 0 if a handler says so", async () => {
    const script = `${QUEUED} setTimeout(() => { throw new Error("ours"); });`;
    const { status, stderr } = await ending(script);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/Error: ours/)]);
    expect(stderr).not.toMatch(/violation/);
    const handled = `process.on("uncaughtException", () => process.exit(0)); ${script}`;
    expect(await ending(handled)).toEqual({ status: 0, stdout: "", stderr: "" });
  });

  for (const [how, last] of [
    ["runs out of work", ""],
    ["calls process.exit", "process.exit(0);"],
    ["throws", 'throw new Error("ours");'],
  ]) {
    test(`a worker that ${how} with work queued leaves the main thread's arrays whole`, async () => {
      const script = `const mine = lw.arange(100).eval();
        ${inWorker(`${QUEUED} ${last}`)}
        worker.on("error", () => {}).on("exit", (code) => print([code, mine.sum().item()]));`;
      expect(await onStandIn(script)).toEqual([how === "throws" ? 1 : 0, 4950]);
    });
  }

  test("a worker can be the only user of the device", async () => {
    expect(await onStandIn(inWorker(`${SAMPLE} print(sample); ${QUEUED}`))).toEqual(SAMPLE_RESULTS);
  });
});
