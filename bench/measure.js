// The process of one JavaScript side. It reads a job on stdin, and prints its version and then a line for each row.
// peers/measure.py does the same for Python.
import { readFileSync } from "node:fs";
import { digestOf } from "./digest.js";
import { readInput } from "./inputs.js";
import { medianTime } from "./timing.js";

export const constants = JSON.parse(readFileSync(new URL("constants.json", import.meta.url), "utf8"));
export const job = JSON.parse(readFileSync(0, "utf8"));

/**
 * A side has a `version`, `upload(elements, { shape, dtype })`, `download(array)` and `workloads`, where a list holds
 * alternatives of which the fastest counts. It may have `queue(array)`, which starts a lazy array and returns it,
 * `wait(array)`, `release(array)` and `launches()`. Of several results, the first is checked.
 */
export async function measure(side) {
  const send = (message) => new Promise((resolve) => process.stdout.write(`${JSON.stringify(message)}\n`, resolve));
  await send({ version: side.version });
  for (const row of job.rows) await send({ name: row.name, ...(await measureRow(side, row)) });
}

async function measureRow(side, row) {
  const code = side.workloads[row.name] ?? side.workloads[row.code];
  if (!code) return {};
  const inputs = row.inputs.map((input) => side.upload(readInput(input), input));
  const { queue = (array) => array } = side;
  const results = [];
  for (const workload of [code].flat()) {
    results.push(await measureCall(side, row, () => queue(workload(...inputs))));
  }
  for (const input of inputs) side.release?.(input);
  return results.sort((a, b) => a.milliseconds - b.milliseconds)[0];
}

async function measureCall({ download, wait, release, launches }, { batch = 1, hostOnly }, call) {
  const first = call();
  const digest = digestOf(await download([first].flat()[0]));
  release?.(first);

  let launchesPerCall;
  const sample = async () => {
    const launchesBefore = launches?.();
    const start = performance.now();
    let result = call();
    for (let count = 1; count < batch; count++) {
      release?.(result);
      result = call();
    }
    const queued = performance.now();
    const pending = wait?.(result);
    if (pending) await pending;
    const end = hostOnly ? queued : performance.now();
    release?.(result);
    if (launches) launchesPerCall = (launches() - launchesBefore) / batch;
    return (end - start) / batch;
  };
  // V8 compiles the calling code meanwhile, on one of the cores.
  for (const warm = performance.now() + 1000 * job.seconds; performance.now() < warm; ) await sample();
  const milliseconds = await medianTime(job.seconds, sample);
  return { milliseconds, launches: launchesPerCall, digest };
}
