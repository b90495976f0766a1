import { execFileSync } from "node:child_process";

const CALLS = 10_000;

const SCRIPT = `import * as lw from "lanewise";
  const x = lw.array(new Float32Array(16));
  for (let call = 0; call < ${CALLS}; call++) x.map((v, k) => v * k + 1, call + 0.5).eval();
  console.log(lw.stats().kernelsCompiled);`;

/** How many kernels a loop over an inline function compiles, in two processes that share an empty cache. */
export function countCompilations(device, cacheFolder) {
  const env = { ...process.env, LANEWISE_DEVICE: device, LANEWISE_CACHE_DIR: cacheFolder };
  const options = { env, cwd: new URL("..", import.meta.url), encoding: "utf8" };
  const run = () => Number(execFileSync(process.execPath, ["--input-type=module", "--eval", SCRIPT], options));
  return { calls: CALLS, first: run(), second: run() };
}
