// What every GPU backend owes its users, each on its stand-in, which also fails a run for a leak or a broken rule.
import { describe, expect } from "vitest";
import { QUEUED, SAMPLE, SAMPLE_RESULTS, standIn, worker } from "./harness.ts";

describe.each(["cuda", "metal", "oneapi"])("%s", (kind) => {
  const { test, onStandIn } = standIn(kind);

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

  for (const [how, last] of [
    ["runs out of work", ""],
    ["calls process.exit", "process.exit(0);"],
    ["throws", 'throw new Error("ours");'],
  ]) {
    test(`a worker that ${how} with work queued leaves the main thread's arrays whole`, async () => {
      const script = `const mine = lw.arange(100).eval();
        (${worker(`${QUEUED} ${last}`)}).on("error", () => {}).on("exit", (code) => print([code, mine.sum().item()]));`;
      expect(await onStandIn(script)).toEqual([how === "throws" ? 1 : 0, 4950]);
    });
  }

  test("a worker can be the only user of the device", async () => {
    expect(await onStandIn(worker(`${SAMPLE} print(sample); ${QUEUED}`))).toEqual(SAMPLE_RESULTS);
  });
});
