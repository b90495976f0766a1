// What `.kit/run` does once it is unpacked.
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { program } from "commander";
import { doctor, ROOT } from "../commands.js";
import { runWithin } from "./run-within.js";

// Eight minutes, less the time to unpack and to stop a part.
const TOTAL_SECONDS = 450;
const DOCTOR_SECONDS = 30;
const BENCH_SECONDS = 220;

const out = resolve(process.env.OUT || join(ROOT, "out"));
mkdirSync(out, { recursive: true });
const secondsLeft = () => TOTAL_SECONDS - process.uptime();
const verdicts = [];

async function part(name, seconds, parameters, settings) {
  console.log(`\n== ${name}, within ${Math.round(seconds)} s`);
  const start = process.uptime();
  const options = { cwd: ROOT, env: { ...process.env, NO_COLOR: "1", ...settings } };
  const verdict = await runWithin(seconds, [process.execPath, ...parameters], join(out, `${name}.log`), options);
  verdicts.push(`${name}: ${verdict}, ${Math.round(process.uptime() - start)} s`);
  if (verdict !== "passed") process.exitCode = 1;
  return verdict === "passed";
}

/** Every run starts here, since tests on a missing device would only be skipped. */
async function checkMachine() {
  const { device } = program.opts();
  if (!(await part("doctor", DOCTOR_SECONDS, ["dist/cli.js", "doctor"]))) program.error("The doctor failed.");
  const report = doctor();
  writeFileSync(join(out, "doctor.json"), `${JSON.stringify(report, null, 2)}\n`);
  if (!report.devices.some(({ kind }) => device.startsWith(kind))) program.error(`There is no ${device} device here.`);
}

function tests(seconds, filters) {
  const vitest = ["node_modules/vitest/vitest.mjs", "run", "--config=scripts/gpu-kit/vitest.config.js"];
  const reports = ["--reporter=default", "--reporter=json", `--outputFile.json=${join(out, "tests.json")}`];
  const devices = process.env.LANEWISE_TEST_DEVICES || program.opts().device;
  return part("tests", seconds, [...vitest, ...reports, ...filters], { LANEWISE_TEST_DEVICES: devices });
}

function bench(seconds, choices) {
  // Its own limit is the shorter, so that it lives to print what it has.
  const limits = ["--time-limit", String(Math.round(seconds - 15)), "--json", join(out, "bench.json")];
  return part("bench", seconds, ["bench/main.js", "--device", program.opts().device, ...limits, ...choices]);
}

program
  .name("run")
  .description("Tests and benchmarks Lanewise within eight minutes. Logs and JSON go to the folder $OUT, if it is set.")
  .option("--device <device>", "the device to try", "cuda")
  .hook("preAction", checkMachine);
program
  .command("all", { isDefault: true })
  .description("doctor, tests and bench; options go to bench")
  .allowUnknownOption()
  .argument("[options...]")
  .action(async (options) => {
    if (options[0] && !options[0].startsWith("-")) program.error(`There is no part "${options[0]}". See --help.`);
    await tests(secondsLeft() - BENCH_SECONDS, []);
    await bench(secondsLeft(), options);
  });
program
  .command("doctor")
  .description("report the devices and libraries")
  .action(() => {});
program
  .command("tests")
  .description("run the tests; arguments go to vitest")
  .allowUnknownOption()
  .argument("[filters...]")
  .action((filters) => tests(secondsLeft(), filters));
program
  .command("bench")
  .description("run the benchmarks; arguments go to them")
  .allowUnknownOption()
  .argument("[rows...]")
  .action((rows) => bench(secondsLeft(), rows));

await program.parseAsync();
console.log(`\n${verdicts.join("\n")}`);
