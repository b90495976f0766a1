// What the sweep in faults.test.ts cannot show of these two backends.
import { join } from "node:path";
import { describe, expect } from "vitest";
import { Injection } from "../stand-ins/common/injection.ts";
import { inFolder, PREAMBLE, standIn } from "./harness.ts";

/** Runs a script in which `fail(ahead, manner)` makes a later call of the driver fail. */
const withFailures = (onStandIn, script, settings = {}) =>
  inFolder((folder) => {
    const { path } = Injection.create(join(folder, "plan"));
    const fail = `import { openSync, readFileSync, writeSync } from "node:fs";
      const plan = process.env.STAND_IN_FAULTS;
      const fail = (ahead, manner) => writeSync(openSync(plan, "r+"),
        Int32Array.of(readFileSync(plan).readInt32LE(0) + ahead, manner === "loss" ? 2 : 1, 0, 0), 0, 16, 4);`;
    return onStandIn(`${fail}\n${script}`, { STAND_IN_FAULTS: path, ...settings });
  });

describe("oneapi", () => {
  const { test, onStandIn } = standIn("oneapi");

  test("a hang, which no query reports, ends an awaited read, and the other GPU carries on", async () => {
    const script = `const [x, y] = ["oneapi", "oneapi:1"].map((device) => lw.array([1, 2], { device }));
      // Between the read's first query and its second.
      setImmediate(() => fail(1, "loss"));
      print([await x.read().catch(String), failure(() => x.toArray()), y.add(1).toArray()])`;
    const lost = expect.stringMatching(/^DeviceError: oneapi is lost.*zeDeviceGetStatus gave .*DEVICE_LOST/);
    expect(await withFailures(onStandIn, script)).toEqual([lost, lost, [2, 3]]);
  });

  test("without in-order lists, a write happens once or throws, whichever of its calls fails", async () => {
    const script = `const x = lw.zeros([2]).eval();
      let writes = 0;
      for (let ahead = 1; ahead <= 40; ahead++) {
        x.addAssign(1);
        writes++;
        fail(ahead, "once");
        if (!failure(() => x.addAssign(1))) writes++;
        fail(0, "once");
      }
      print([x.item(0), writes])`;
    const [value, writes] = await withFailures(onStandIn, script, { STAND_IN_API_VERSION: "1.3" });
    expect(value).toBe(writes);
  });
});

describe("metal", () => {
  const { test, onStandIn, traced } = standIn("metal");

  test("a stack of products is added once or not at all, whichever of its calls fails", async () => {
    const script = `const [a, c] = [lw.ones([3, 70, 70]).eval(), lw.zeros([3, 70, 70]).eval()];
      let writes = 0;
      for (let ahead = 0; ahead <= 29; ahead++) {
        lw.synchronize();
        fail(ahead, "once");
        if (!failure(() => c.addAssign(a.matmul(a)))) writes++;
        fail(0, "once");
      }
      print([c.toArray().map((matrix) => matrix[69][69] / 70), writes])`;
    const [values, writes] = await withFailures(onStandIn, script);
    expect(values).toEqual([writes, writes, writes]);
  });

  if (process.env.LANEWISE_TEST_FULL === "1")
    test("a launch of 2^32 threads or more goes in parts", async () => {
      const script = `const marks = lw.zeros([8], { dtype: "int32" });
        lw.kernel((t, marks) => { const at = t.group.x - 4194300; if (at >= 0 && t.local.x === 0) marks[at] += 1; })
          .launch({ groups: 2 ** 22 + 2, threads: 1024 }, marks);
        print(marks)`;
      const { result, calls } = await traced(script);
      expect(result).toEqual([1, 1, 1, 1, 1, 1, 0, 0]);
      expect(
        calls.filter((call) => call.includes("groupSize=1024")).map((call) => /groups=(\d+)/.exec(call)[1]),
      ).toEqual([String(2 ** 22 - 1), "3"]);
    });
});

for (const kind of ["metal", "oneapi"]) {
  standIn(kind).test(`${kind}: a worker that is terminated with work queued leaves nothing behind`, async () => {
    const work = `${PREAMBLE}
      import { parentPort } from "node:worker_threads";
      const x = lw.ones([70, 70]);
      for (let step = 0; step < 5; step++) x.addAssign(x.mul(x).abs());
      parentPort.postMessage(0);
      for (;;);`;
    const script = `import { Worker } from "node:worker_threads";
      const x = lw.arange(5).eval();
      const worker = new Worker(new URL(${JSON.stringify(`data:text/javascript,${encodeURIComponent(work)}`)}), { execArgv: [] });
      await new Promise((resolve) => worker.once("message", resolve));
      print([await worker.terminate(), x.sum().item()])`;
    expect(await standIn(kind).onStandIn(script)).toEqual([1, 10]);
  });
}
