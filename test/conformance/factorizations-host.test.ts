import { expect, test } from "vitest";
import { inFreshProcess } from "./harness/processes.ts";

const INVERT = `try { print(lw.linalg.inv([[2, 0], [0, 4]]).toArray()); } catch ({ name, message }) { print({ name, message }); }`;

test("factorizations need no LLVM", async () => {
  expect(await inFreshProcess(INVERT, { LANEWISE_DEVICE: "cpu", LANEWISE_LLVM: "none" })).toEqual([
    [0.5, 0],
    [0, 0.25],
  ]);
});

test.each(["cpu", "reference"])("without LAPACK, the error on %s gives the install command", async (device) => {
  expect(await inFreshProcess(INVERT, { LANEWISE_DEVICE: device, LANEWISE_BLAS: "none" })).toEqual({
    name: "DeviceError",
    message: expect.stringMatching(/^inv: it needs LAPACK.*LANEWISE_BLAS=none.*sudo apt install libopenblas0/),
  });
});

test("a Node worker factors large matrices while the main thread does", { timeout: 60_000 }, async () => {
  const work = `
    const a = lw.random.generator(1).normal([400, 400]);
    const b = a.sum(1);
    const worst = () => Math.max(...[0, 1, 2, 3].map(() => lw.linalg.solve(a, b).subtract(1).abs().max().item()));`;
  const inWorker = `const { parentPort, workerData } = require("node:worker_threads");
  import(workerData).then((lw) => {
    ${work}
    parentPort.postMessage(worst());
  });`;
  const script = `import { Worker } from "node:worker_threads";
    ${work}
    const workerData = ${JSON.stringify(new URL("../../dist/index.js", import.meta.url).href)};
    const errors = [];
    let isDone = false;
    new Worker(${JSON.stringify(inWorker)}, { eval: true, execArgv: [], workerData }).on("message", (error) => {
      errors.push(error);
      isDone = true;
    });
    while (!isDone) {
      errors.push(worst());
      await new Promise(setImmediate);
    }
    print(Math.max(...errors));`;
  expect(await inFreshProcess(script, { LANEWISE_DEVICE: "cpu", LANEWISE_THREADS: "2" })).toBeLessThan(1e-9);
});
