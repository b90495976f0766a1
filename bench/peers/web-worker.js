// Just enough of the browser's `Worker` for jax-js, which otherwise uses one core under Node.
import { resolveObjectURL } from "node:buffer";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";

const PRELUDE = `
  const { parentPort } = require("node:worker_threads");
  globalThis.self = globalThis;
  globalThis.postMessage = (data) => parentPort.postMessage(data);
  parentPort.on("message", (data) => self.onmessage({ data }));
`;

globalThis.navigator ??= { hardwareConcurrency: availableParallelism() };
globalThis.Worker = class {
  constructor(url) {
    this.thread = resolveObjectURL(url)
      .text()
      .then((source) => new Worker(PRELUDE + source, { eval: true }).on("message", (data) => this.onmessage({ data })));
  }

  postMessage(data) {
    this.thread.then((thread) => thread.postMessage(data));
  }
};
