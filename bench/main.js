import { randomInt } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { Option, program } from "commander";
import { chartOf } from "./chart.js";
import { compare } from "./compare.js";
import { countCompilations } from "./compilations.js";
import { writeInput } from "./inputs.js";
import { printReport } from "./print.js";
import { bareNodeTime, runSide } from "./run-side.js";
import { OURS, peersOn } from "./sides.js";
import { SIZES, workloadsAt } from "./workloads.js";

function positive(text) {
  return Number(text) > 0 ? Number(text) : program.error(`Expected a positive number, not "${text}".`);
}

program
  .name("bench")
  .description("Times Lanewise beside its peers, one after another, on the same data.")
  .argument("[rows...]", "the rows to run, by suite or by the start of their names (default: all)")
  .option("--device <device>", "cpu, reference, cuda or cuda:N", "cpu")
  .option("--peers <names>", "a list with commas, or none (default: all for the device)")
  .option("--python <program>", "a Python that has the peers (default: installed on demand; python3 for cuda)")
  .addOption(new Option("--size <size>", "(default: standard; large for cuda)").choices(Object.keys(SIZES)))
  .addOption(new Option("--quick", "a smoke test, whose times mean nothing").implies({ size: "quick", seconds: 0.01 }))
  .option("--seconds <seconds>", "how long each side repeats each row", positive, 0.4)
  .option("--time-limit <seconds>", "cut sides short so as to end in this time", positive, 3600)
  .option("--seed <seed>", "draws the inputs of the unseen suite (default: a new one)", positive)
  .option("--chart <file>", "also draw the arrays suite against the best peer, as SVG")
  .option("--json <file>", "also write the report to a file")
  .parse();

const options = program.opts();
const kind = options.device.startsWith("cuda") ? "cuda" : "cpu";
const size = options.size ?? (kind === "cuda" ? "large" : "standard");
const seed = options.seed ?? randomInt(1, 1e6);

function choose(items, wishes, matches) {
  const unknown = wishes.find((wish) => !items.some((item) => matches(item, wish)));
  if (unknown) program.error(`There is no "${unknown}". Choose among: ${items.map(({ name }) => name).join(", ")}.`);
  return items.filter((item) => wishes.length === 0 || wishes.some((wish) => matches(item, wish)));
}

const workloads = choose(
  workloadsAt(SIZES[size], seed).filter(({ device = kind }) => device === kind),
  program.args,
  ({ name, suite }, wish) => name.startsWith(wish) || suite === wish,
);
const peers =
  options.peers === "none"
    ? []
    : choose(peersOn(kind, options.python), options.peers?.split(",") ?? [], ({ name }, wish) => name === wish);
for (const install of new Set(peers.map((peer) => peer.install))) install?.();

const end = performance.now() + 1000 * options.timeLimit;
const folder = mkdtempSync(join(tmpdir(), "lanewise-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const rows = workloads.map((row) => ({ ...row, inputs: row.inputs.map((input) => writeInput(folder, input)) }));
const job = { device: options.device, seconds: options.seconds, rows };

const sides = [OURS, ...peers];
const outcomes = {};
for (const [index, side] of sides.entries()) {
  console.error(`Timing ${side.name}…`);
  // A side may take up to twice its share of the time left, so one that hangs does not starve the rest.
  const share = Math.min(1, 2 / (sides.length - index + 1));
  outcomes[side.name] = await runSide(
    side,
    side.suites ? { ...job, rows: rows.filter(({ suite }) => side.suites.includes(suite)) } : job,
    performance.now() + share * (end - performance.now()),
  );
}

const report = {
  machine: `${cpus()[0].model}, ${availableParallelism()} threads, Node ${process.versions.node}`,
  device: options.device,
  size,
  seed,
  sides: Object.fromEntries(Object.entries(outcomes).map(([name, { rows, ...about }]) => [name, about])),
  bareNodeMilliseconds: outcomes.lanewise.rows.start && (await bareNodeTime(options.seconds)),
  compilations: outcomes.lanewise.rows.map?.milliseconds && countCompilations(options.device, join(folder, "cache")),
  ...compare(workloads, peers, outcomes),
};
printReport(report);
if (options.chart) writeFileSync(options.chart, chartOf(report, "arrays", "best peer"));
if (options.json) writeFileSync(options.json, `${JSON.stringify(report, null, 2)}\n`);
if (outcomes.lanewise.missing || report.rows.some((row) => row.sides.lanewise.error)) process.exitCode = 1;
