// Reaches every function of the addon, from the main thread and from workers that end in each way.
import assert from "node:assert/strict";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import * as lw from "lanewise";

const spin = lw.kernel((t, out, rounds) => {
  let x = t.global.x;
  for (let round = 0; round < rounds; round++) x = Math.sin(x) + 1;
  out[t.global.x % out.length] = x;
});

async function work(rounds) {
  for (let round = 1; round <= rounds; round++) {
    const length = 1000 * 3 ** (round % 7);
    const data = new Float64Array(length).fill(round);
    spin.launch({ size: 2 ** 13 }, lw.zeros([2 ** 13]), 200);
    const x = lw.array(data);
    const readings = [x.read(), x.add(1).sum().readArray()];
    x.set("::2", 0);
    assert.equal(x.sum().item(), (round * length) / 2);
    x.dispose();
    const a = lw.eye(300).multiply(round);
    assert.ok(lw.allClose(lw.linalg.solve(a.mul(a), lw.ones([300])), 1 / round ** 2));
    assert.deepEqual(await Promise.all(readings), [data, (round + 1) * length]);
    for (let small = 0; small < 500; small++) lw.array([small]);
  }
}

if (isMainThread) {
  const mainRounds = process.argv[2] === "workers" ? 0 : 7;
  const inWorker = async (ending, delay) => {
    const worker = new Worker(new URL(import.meta.url), { workerData: ending });
    const exit = once(worker, "exit");
    await once(worker, "message");
    if (ending !== "returns") await setTimeout(delay).then(() => worker.terminate());
    assert.deepEqual(await exit, [ending === "returns" ? 0 : 1]);
  };
  for (const delay of [0, 30, 200]) {
    await Promise.all([
      work(mainRounds),
      ...["returns", "waits", "awaits", "works"].map((ending) => inWorker(ending, delay)),
    ]);
  }
  await setTimeout(1500);
  if (mainRounds > 0) spin.launch({ size: 2 ** 34 }, lw.zeros([2 ** 13]), 200);
  console.log("done");
} else {
  await work(2);
  const out = lw.zeros([2 ** 13]);
  if (workerData !== "works") spin.launch({ size: 2 ** 34 }, out, 200);
  parentPort.postMessage("ready");
  if (workerData === "waits") out.toArray();
  if (workerData === "awaits") await out.read();
  if (workerData === "works") await work(Infinity);
}
