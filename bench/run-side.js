import { spawnSync } from "node:child_process";
import { digestOf } from "./digest.js";
import { medianTime } from "./timing.js";

// Some machines preset these two, which hold OpenBLAS to 60% of its speed.
const { OPENBLAS_CORETYPE, OPENBLAS_L2_SIZE, ...ENVIRONMENT } = process.env;

/** Measures a side in a process of its own. Gives `{ version, rows }`, or `{ missing, rows }` if it cannot start. */
export async function runSide(side, job, deadline) {
  const execute = ([program, ...parameters], input, environment) =>
    spawnSync(program, parameters, {
      cwd: side.folder,
      env: { ...ENVIRONMENT, ...environment, LANEWISE_DEVICE: job.device },
      input,
      encoding: "utf8",
      maxBuffer: Infinity,
      timeout: Math.max(1, Math.round(deadline - performance.now())),
      killSignal: "SIGKILL",
    });

  const outcome = { rows: {} };
  let remaining = job.rows.filter(({ name }) => name !== "start");
  do {
    const environment = side.hasSettings && remaining[0]?.environment;
    const rows = remaining.filter((row) => (side.hasSettings && row.environment) === environment);
    const child = execute(side.command, JSON.stringify({ ...job, rows }), environment);
    const [greeting, ...results] = messagesOf(child);
    if (!greeting && !outcome.version) return { missing: failureOf(child), rows: {} };
    outcome.version ??= greeting.version;
    for (const { name, ...result } of results) outcome.rows[name] = result;
    // A row that ends the process costs only itself: a new process takes up the rest.
    const failed = rows[results.length];
    if (failed) outcome.rows[failed.name] = { error: failureOf(child) };
    remaining = remaining.filter(({ name }) => !outcome.rows[name]);
  } while (remaining.length > 0);

  if (side.start && job.rows.some(({ name }) => name === "start")) {
    outcome.rows.start = await measureStart(() => execute(side.start), job.seconds);
  }
  return outcome;
}

/** What the `start` row costs with no library at all. */
export async function bareNodeTime(seconds) {
  const execute = () => spawnSync(process.execPath, ["--input-type=module", "--eval", "console.log(9)"]);
  return (await measureStart(execute, seconds)).milliseconds;
}

/** Times a whole process, after one run that fills the caches. */
async function measureStart(execute, seconds) {
  let child = execute();
  const milliseconds = await medianTime(seconds, () => {
    const start = performance.now();
    if (child.status === 0) child = execute();
    return performance.now() - start;
  });
  return child.status === 0 ? { milliseconds, digest: digestOf([Number(child.stdout)]) } : { error: failureOf(child) };
}

function messagesOf({ stdout }) {
  // Libraries print too, and a process that is killed may leave half a line.
  const lines = (stdout ?? "").split("\n").slice(0, -1);
  return lines.filter((line) => line.startsWith('{"')).map((line) => JSON.parse(line));
}

function failureOf({ error, stderr, signal, status }) {
  if (error) return error.code === "ETIMEDOUT" ? "out of time" : error.message;
  const lines = stderr.trim().split("\n");
  return lines.findLast((line) => /^[\w.]*Error\b/.test(line)) ?? `${lines.at(-1)} (${signal ?? status})`;
}
