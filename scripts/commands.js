import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const MANIFEST = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

/** Runs a command in the repository's root and returns its status, its output and why it failed, if it did. */
export function attempt([program, ...parameters], options = {}) {
  const result = spawnSync(program, parameters, { cwd: ROOT, encoding: "utf8", maxBuffer: Infinity, ...options });
  return {
    ok: result.status === 0,
    status: result.status ?? 1,
    output: result.stdout ?? "",
    reason: result.error?.message ?? `${result.stdout ?? ""}${result.stderr ?? ""}`.trim(),
  };
}

/** Runs a command quietly and returns its output. If it fails, shows all that it printed and ends the process. */
export function run(command, options) {
  const { ok, status, output, reason } = attempt(command, options);
  if (ok) return output;
  console.error(`${reason}\n\nFailed: ${command.join(" ")}`);
  process.exit(status);
}

/** What the built `lanewise doctor` finds on this machine. */
export function doctor() {
  return JSON.parse(run([process.execPath, "dist/cli.js", "doctor", "--json"]));
}
