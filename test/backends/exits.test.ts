// Each way to end, with work queued. A stand-in also fails a run that leaks, or that tears down in the wrong order.
import { describe, expect } from "vitest";
import { FULL } from "../conformance/harness/devices.ts";
import { node, QUEUED, run, standIn, testUnless, worker } from "./harness.ts";

const ROUNDS = FULL ? 40 : 1;

const BUSY = `${QUEUED} const reading = ones.T.mul(ones).read();`;
const AGAIN_AND_AGAIN = `${BUSY} parentPort.postMessage("busy"); for (;;) { ${QUEUED} ones.add(1).sum().item(); }`;

const GROWING = `for (let side = 30; ; side += 7) {
  const a = lw.eye(side, { dtype: "float32" }).add(0.001);
  lw.linalg.solve(a.mul(a), a.sum(0)).sort().max().item();
}`;

/** `wait` moves the end to another moment in each round. */
const ENDINGS = {
  "runs out of work": { status: 0, script: () => `${BUSY} await reading; { ${QUEUED} }` },
  "calls process.exit": { status: 3, script: (wait) => `${BUSY} ${wait} process.exit(3);` },
  "has an uncaught error": { status: 1, script: (wait) => `${BUSY} ${wait} throw new Error("ours");` },
  "gets SIGINT": {
    status: 130,
    script: (wait) => `${BUSY} ${wait} process.kill(process.pid, "SIGINT"); setInterval(() => {}, 1000);`,
  },
  "terminates a busy worker": {
    status: 0,
    script: (wait) => `const mine = lw.arange(100).eval();
      const busy = ${worker(AGAIN_AND_AGAIN)};
      await new Promise((resume) => busy.once("message", resume));
      ${wait}
      const code = await busy.terminate();
      process.exitCode = code === 1 && mine.sum().item() === 4950 ? 0 : 9;`,
  },
};

const onCpu = {
  test: testUnless(undefined),
  ending: (script) => run(node(script), { LANEWISE_DEVICE: "cpu" }),
};

describe.each(["cpu", "cuda", "metal", "oneapi"])("on %s, a process that", (kind) => {
  const { test, ending } = kind === "cpu" ? onCpu : standIn(kind);

  for (const [how, { status, script }] of Object.entries(ENDINGS)) {
    const endsRightly = async () => {
      for (let round = 0; round < ROUNDS; round++) {
        const wait = round % 4 === 0 ? "" : `await new Promise((resume) => setTimeout(resume, ${round}));`;
        const { stderr, stdout, status: given } = await ending(script(wait));
        // A stand-in's launcher is a shell, which reports the signal so.
        const outcome = { status: given === "SIGINT" ? 130 : given, stdout };
        expect(outcome, stderr).toEqual({ status, stdout: "" });
        expect(stderr.replace(/^Building .*\n/gm, "")).toMatch(status === 1 ? /^(?!.*violation).*Error: ours/s : /^$/);
      }
    };
    test(`${how} ends with ${status}`, endsRightly, 600_000);
  }

  const strike = async () => {
    const script = `for (let round = 0; round < ${FULL ? 120 : 12}; round++) {
        const starting = ${worker(`parentPort.postMessage("imported"); ${GROWING}`)};
        await new Promise((resume) => starting.once("message", resume));
        await new Promise((resume) => setTimeout(resume, (round * round) % 199));
        await starting.terminate();
      }
      ${worker(`parentPort.postMessage("imported"); ${GROWING}`)}.once("message", () => setTimeout(() => process.exit(3), 10));`;
    const { status, stderr } = await ending(script);
    expect([status, stderr]).toEqual([3, ""]);
  };
  test(
    "terminates workers as they load libraries, compile and allocate, and exits beside one, ends with 3",
    strike,
    600_000,
  );

  test("handles an uncaught error ends as its handler says", async () => {
    const script = `process.on("uncaughtException", () => process.exit(0)); ${BUSY} setTimeout(() => { throw 0; });`;
    expect(await ending(script)).toEqual({ status: 0, stdout: "", stderr: "" });
  });
});
