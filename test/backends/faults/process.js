// Takes the device that is named through the full run, an idle spell and teardown, and prints the errors that it met.
import assert from "node:assert/strict";
import * as lw from "../../../dist/index.js";
import { fullRun, isLoss } from "./full-run.js";

const [device] = process.argv.slice(2);

// The library's timer is wound on by hand, so that a run waits for nothing, and its calls always come in one order.
const timers = new Set();
globalThis.setInterval = (tick) => {
  const timer = { tick, unref: () => timer };
  timers.add(timer);
  return timer;
};
globalThis.clearInterval = (timer) => timers.delete(timer);

async function requireLost(arrays) {
  const calls = [() => lw.array([1], { device }), () => lw.zeros([1], { device })];
  for (const x of arrays) {
    calls.push(
      () => x.add(1),
      () => x.sum(),
      () => x.item(0, 0),
      () => x.set(0, 0, 1),
      () => x.read(),
      () => x.to("cpu"),
    );
  }
  for (const call of calls)
    await assert.rejects(async () => call(), isLoss, `${call} must say that ${device} is lost.`);
  assert.equal(lw.arange(5, { device: "cpu" }).sum().item(), 10);
  for (const x of arrays) x.dispose();
}

const errors = [];
const arrays = [];
try {
  await fullRun(lw, device, errors, arrays);
} catch (error) {
  // A device that is gone before it has been opened is one that is not available.
  if (!isLoss(error) && !(arrays.length === 0 && error instanceof lw.DeviceError)) throw error;
  errors.push(error);
  if (isLoss(error)) await requireLost(arrays);
}

arrays.length = 0;
// An error's stack holds the closures that were running.
const met = errors.splice(0).map(({ name, message }) => `${name}: ${message}`);
lw.zeros([1], { device: "cpu" }).eval().dispose();
await new Promise(setImmediate);
globalThis.gc();
for (let round = 0; round < 4; round++) for (const { tick } of [...timers]) tick();
const { liveBytes, pooledBytes } = lw.stats();
console.log(JSON.stringify({ errors: met, liveBytes, pooledBytes }));
