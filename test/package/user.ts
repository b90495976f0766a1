import { execFile } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const INSTALL_TIMEOUT = 600_000;

// A user's shell has neither the settings that `npm test` exports nor the checkout's tools on its PATH.
const environment = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|GIT_|NODE_PATH$)/.test(name))),
  PATH: process.env.PATH?.split(":")
    .filter((folder) => !folder.includes("node_modules"))
    .join(":"),
  LANEWISE_DEVICE: "cpu",
};

export async function run(cwd: string, program: string, ...parameters: string[]): Promise<string> {
  try {
    return (await promisify(execFile)(program, parameters, { cwd, env: environment, maxBuffer: Infinity })).stdout;
  } catch (error) {
    // The compiler explains itself on stdout.
    throw new Error(`${error}${(error as { stdout: string }).stdout}`);
  }
}

/** Fills a folder with a user's project, in which nothing is installed yet. */
export function newProject(folder: string): void {
  cpSync(fileURLToPath(new URL("project", import.meta.url)), folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
}

/** What the project's `program.js` prints. */
export const PROGRAM_RESULTS = {
  product: [
    [10, 14],
    [14, 20],
  ],
  corner: 20,
  mapped: [1, 2, 30, 40],
  fromNpz: [1, 2, 3, 4],
  fromCsv: [5, 6, 7, 8],
  className: "CpuArray",
  errorName: "ShapeError",
};
