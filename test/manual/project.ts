import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll } from "vitest";
import { ROOT } from "./pages.ts";

// The harness has this too, but importing it loads the sources, which these tests do not need.
export const FULL = process.env.LANEWISE_TEST_FULL === "1";

/** Whole programs compile many kernels, so only the full run takes them to every device. */
export const MANUAL_DEVICES = FULL ? (await import("../conformance/harness/devices.ts")).AVAILABLE : ["cpu"];

/** A user's project outside the checkout, with the built package linked into it. */
export function scratchProject() {
  const folder = mkdtempSync(join(tmpdir(), "lanewise-manual-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "node_modules/.bin"), { recursive: true });
  symlinkSync(ROOT, join(folder, "node_modules/lanewise"));
  symlinkSync(join(ROOT, "dist/cli.js"), join(folder, "node_modules/.bin/lanewise"));

  const write = (name: string, text: string) => writeFileSync(join(folder, name), text);
  write("package.json", JSON.stringify({ private: true, type: "module" }));

  async function run(device: string, program: string, ...parameters: string[]): Promise<string> {
    // Offline, `npx` cannot fetch a package in the place of ours.
    const env = { ...process.env, LANEWISE_DEVICE: device, npm_config_offline: "true" };
    return (await promisify(execFile)(program, parameters, { cwd: folder, env })).stdout;
  }
  const node = (device: string, ...parameters: string[]) => run(device, process.execPath, ...parameters);
  return { folder, write, run, node };
}
