// The long run: pnpm fuzz --device cpu --seeds 0-99999
import { parseArgs } from "node:util";
import * as lw from "lanewise";
import type { DeviceName } from "./program.ts";
import { runProgram } from "./run-program.ts";

const MOST_FAILURES = 5;
const REPORT_MILLISECONDS = 15_000;

const { values } = parseArgs({
  options: { device: { type: "string", default: "cpu" }, seeds: { type: "string", default: "0-9999" } },
});
if (!/^\d+(-\d+)?$/.test(values.seeds)) throw new Error(`--seeds takes 17 or 0-99, not ${values.seeds}`);
const [first, last = first] = values.seeds.split("-").map(Number);
let [programs, lines, failures, reported] = [0, 0, 0, Date.now()];

function report(): void {
  const { kernelsCompiled, diskCacheHits, launches } = lw.stats();
  const { user, system } = process.cpuUsage();
  const work = `${lines} lines, ${launches} launches, ${kernelsCompiled} kernels compiled, ${diskCacheHits} from the disk`;
  const cost = `${Math.round((user + system) / 1e6)} s of CPU, ${Math.round(process.memoryUsage.rss() / 2 ** 20)} MB`;
  console.log(`${values.device}: ${programs} programs from seed ${first}, ${failures} failed; ${work}; ${cost}`);
  reported = Date.now();
}

for (let seed = first; seed <= last && failures < MOST_FAILURES; seed++) {
  try {
    lines += await runProgram(values.device as DeviceName, seed);
  } catch (error) {
    failures++;
    console.error(error);
  }
  programs++;
  if (Date.now() - reported > REPORT_MILLISECONDS) report();
}
report();
process.exitCode = failures > 0 ? 1 : 0;
