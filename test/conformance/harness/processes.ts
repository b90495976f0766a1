import { execFile } from "node:child_process";
import { promisify } from "node:util";

const BUILD = new URL("../../../dist/index.js", import.meta.url);

/**
 * Runs a script in a fresh Node, with the built package as `lw`, and gives the JSON that it prints.
 * It rejects unless the process exits with 0.
 */
export async function inFreshProcess(script: string, settings: NodeJS.ProcessEnv): Promise<unknown> {
  const source = `import * as lw from ${JSON.stringify(BUILD.href)};
    const print = (value) => console.log(JSON.stringify(value));
    ${script}`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", source], {
    env: { ...process.env, ...settings },
  });
  return JSON.parse(stdout);
}
