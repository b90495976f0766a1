import { execFile, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { test } from "vitest";

export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const PREAMBLE = `import * as lw from ${JSON.stringify(new URL("../../dist/index.js", import.meta.url).href)};
  const print = (value) => console.log(JSON.stringify(value));
  const failure = (action) => { try { action(); } catch (error) { return error.name + ": " + error.message; } };`;

/** A process that hangs must not outlive the tests. */
const MOST_MS = 900_000;

/** Runs a command, and gives how it ended. */
export function run([command, ...args], settings = {}) {
  return new Promise((resolve) => {
    const options = { env: { ...process.env, ...settings }, timeout: MOST_MS, killSignal: "SIGKILL" };
    execFile(command, args, options, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });
}

/** The command that runs a script with the built package as `lw`, and with `print` and `failure`. */
export const node = (script) => [process.execPath, "--input-type=module", "--eval", `${PREAMBLE}\n${script}`];

/** An expression that starts a worker on such a script, which also has `parentPort` and `workerData`. */
export function worker(script, workerData = "undefined") {
  const source = `${PREAMBLE}\nimport { parentPort, workerData } from "node:worker_threads";\n${script}`;
  const url = `new URL("data:text/javascript," + encodeURIComponent(${JSON.stringify(source)}))`;
  return `new (await import("node:worker_threads")).Worker(${url}, { workerData: ${workerData} })`;
}

/** What a command printed as JSON. It must succeed. */
export async function printed(command, settings) {
  const { status, stdout, stderr } = await run(command, settings);
  if (status !== 0) throw new Error(`The process ended with ${status}:\n${stderr}`);
  return JSON.parse(stdout);
}

/** A test that is skipped if something is missing, except in CI, which must have everything. */
export const testUnless = (missing) => (name, body, timeout) =>
  test(name, timeout ? { timeout } : {}, (context) => {
    if (missing && process.env.CI) throw new Error(missing);
    if (missing) context.skip(missing);
    return body();
  });

export const withStandIn = (kind) => [inRepository("scripts/with-stand-in"), kind];

export function whyNoStandIn(kind) {
  const [command, ...args] = withStandIn(kind);
  const { status, stderr } = spawnSync(command, [...args, "--check"], { encoding: "utf8" });
  return status === 0 ? undefined : stderr || `The ${kind} stand-in is unavailable.`;
}

/** Calls `use` with a folder that is removed afterwards. */
export async function inFolder(use) {
  const folder = mkdtempSync(join(tmpdir(), "lanewise-"));
  try {
    return await use(folder);
  } finally {
    // What a process left running may still be clearing up in it.
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Ways to run scripts against one stand-in, which fail if they break one of its rules. */
export function standIn(kind, defaults = { LANEWISE_DEVICE: kind }) {
  const command = (script) => [...withStandIn(kind), ...node(script)];
  const onStandIn = (script, settings) => printed(command(script), { ...defaults, ...settings });
  return {
    test: testUnless(whyNoStandIn(kind)),
    onStandIn,
    ending: (script, settings) => run(command(script), { ...defaults, ...settings }),
    /** What the script printed, and the calls that reached the driver. */
    traced: (script, settings) =>
      inFolder(async (folder) => {
        const result = await onStandIn(script, { STAND_IN_TRACE: join(folder, "trace"), ...settings });
        return { result, calls: readFileSync(join(folder, "trace"), "utf8").trim().split("\n") };
      }),
  };
}

/** Gives a script the `plan` of failures that STAND_IN_FAULTS names. */
export const PLAN = `const { tsImport } = await import("tsx/esm/api");
  const { Injection } = await tsImport(${JSON.stringify(inRepository("test/stand-ins/common/injection.ts"))}, import.meta.url);
  const plan = new Injection(process.env.STAND_IN_FAULTS);`;

/** Leaves kernels and vendor routines on the queue. */
export const QUEUED = `const ones = lw.ones([200, 200], { dtype: "float32" });
  for (let i = 0; i < 10; i++) ones.T.mul(ones).add(i).eval();`;

/** Reaches each schedule, and gives results that `SAMPLE_RESULTS` has from arithmetic. */
export const SAMPLE = `
  const x = lw.arange(70 * 90, { dtype: "float32" }).reshape([70, 90]).eval();
  const whole = x.astype("int8");
  const sample = [
    x.T.copy().item(89, 3),
    x.sum(0).item(1),
    x.sum().item(),
    Math.round(x.get(0).var().item() * 12),
    x.multiply(1e30).sin().square().add(x.multiply(1e30).cos().square()).subtract(1).abs().max().item() < 1e-6,
    x.negative().argmin().item(),
    x.get(lw.array([-1, 2]), "::-1").item(0, 0),
    lw.zeros([3]).set(lw.arange(100).remainder(3), lw.arange(100)).toArray(),
    whole.floorDivide(-3).item(0, 10),
    lw.ones([70, 80]).mul(lw.ones([80, 90])).sum().item(),
    lw.ones([20, 5000], { dtype: "int32" }).matmul(lw.ones([5000, 20], { dtype: "int32" })).item(19, 19),
  ];`;

export const SAMPLE_RESULTS = [
  3 * 90 + 89,
  90 * ((69 * 70) / 2) + 70,
  (6299 * 6300) / 2,
  90 * 90 - 1,
  true,
  6299,
  6299,
  [99, 97, 98],
  -4,
  70 * 80 * 90,
  5000,
];
