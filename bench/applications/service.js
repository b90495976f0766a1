// Loads examples/service.js over loopback: its memory over many requests, and its health check beside long work.
// Usage: node bench/applications/service.js [requests]
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const REQUESTS = Number(process.argv[2] ?? 100_000);
const CLIENTS = 8;
const LOOKS = 10;

const example = fileURLToPath(new URL("../../examples/service.js", import.meta.url));
const service = spawn(process.execPath, [example, "0"], { stdio: ["ignore", "pipe", "inherit"] });
process.on("exit", () => service.kill());
const [origin] = /http\S+/.exec(await once(service.stdout, "data"));

async function ask(path, body) {
  const start = performance.now();
  const response = await fetch(origin + path, body && { method: "POST", body: JSON.stringify(body) });
  const answer = await response.json();
  assert.ok(response.ok, answer.error);
  return { ...answer, ms: performance.now() - start };
}

/** A table of 2 to 200 rows and 2 to 8 columns, each of which is an arithmetic progression. */
async function askStatistics(number) {
  const [rows, columns] = [2 + ((number * 37) % 199), 2 + (number % 7)];
  const row = (i) => Array.from({ length: columns }, (_, j) => number + i * (j + 1));
  const table = Array.from({ length: rows }, (_, i) => row(i));
  const { mean } = await ask("/statistics", table);
  for (const [j, middle] of row((rows - 1) / 2).entries()) assert.ok(Math.abs(mean[j] - middle) <= 1e-6 * middle);
}

let sent = 0;
for (let look = 1; look <= LOOKS; look++) {
  const client = async () => {
    while (sent < (look * REQUESTS) / LOOKS) await askStatistics(sent++);
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
  const { residentBytes, kernelsCompiled, diskCacheHits } = await ask("/health");
  console.log(
    `${sent} requests: ${Math.round(residentBytes / 2 ** 20)} MB resident, ${kernelsCompiled + diskCacheHits} kernels`,
  );
}

const trial = await ask("/price?paths=200000");
const paths = Math.min(10_000_000, 20_000 * Math.ceil((10 * 1200) / trial.ms));
for (let round = 0; round < 5; round++) {
  let priced;
  const pricing = ask(`/price?paths=${paths}`).then((answer) => (priced = answer));
  const [waits, others] = [[], []];
  while (!priced) {
    // These wait their turn on the device, and must not hold up the health check meanwhile.
    others.push(askStatistics(sent++));
    waits.push((await ask("/health")).ms);
    await setTimeout(10);
  }
  await Promise.all([pricing, ...others]);
  console.log(
    `During ${Math.round(priced.ms)} ms of work, the slowest of ${waits.length} health checks took ${Math.max(...waits).toFixed(1)} ms`,
  );
}
service.kill();
