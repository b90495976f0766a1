import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, writeFileSync } from "node:fs";

/** Runs a command, with its output shown and logged. It ends "passed", "failed" or, by force, "out of time". */
export async function runWithin(seconds, [program, ...parameters], log, options) {
  // In a process group of its own, so that its workers can be stopped with it.
  const child = spawn(program, parameters, { ...options, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  writeFileSync(log, "");
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      process.stdout.write(text);
      appendFileSync(log, text);
    });
  }

  let isLate = false;
  const stop = () => process.kill(-child.pid, "SIGKILL");
  const timer = setTimeout(() => {
    isLate = true;
    stop();
  }, 1000 * seconds);
  const interrupt = () => {
    stop();
    process.exit(130);
  };
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);

  const [status] = await once(child, "close");
  clearTimeout(timer);
  process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  if (isLate) return "out of time";
  return status === 0 ? "passed" : "failed";
}
