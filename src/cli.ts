#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { DeviceError } from "@lanewise/core";
import { buildOneMkl } from "@lanewise/oneapi";
import { InvalidArgumentError, program } from "commander";
import { diagnose } from "./doctor.ts";
import { formatDiagnosis } from "./doctor-text.ts";
import { type PrecompileOptions, precompile } from "./precompile.ts";
import { CHILD_COMMAND, serve } from "./selftest/child.ts";
import { type SelftestOptions, selftest } from "./selftest/selftest.ts";

/** Shows a fault of the setup as a message, without a stack. */
function reportingFaults(work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof DeviceError)) throw error;
    program.error(error.message);
  }
}

function seconds(text: string): number {
  const value = Number(text);
  if (value > 0 && value <= 86_400) return value;
  throw new InvalidArgumentError("Give a number of seconds, up to a day.");
}

const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
program.name("lanewise").version(version).description("Array programming on GPUs and SIMD CPUs");

program
  .command("doctor")
  .description("report the devices and libraries that Lanewise finds")
  .option("--json", "print JSON")
  .action(({ json }: { json?: boolean }) => {
    const diagnosis = diagnose();
    console.log(json ? JSON.stringify(diagnosis, null, 2) : formatDiagnosis(diagnosis));
    if (diagnosis.problems.length > 0) process.exitCode = 1;
  });

program
  .command("selftest")
  .description("check that this machine's devices give right answers, and write a report")
  .option("--device <name>", "check only this one, such as metal or cuda:1")
  .option("--report <file>", "where to write the report", "lanewise-selftest.json")
  .option("--timeout <seconds>", "when to give up", seconds, 55)
  .action(async (options: SelftestOptions) => {
    process.exitCode = (await selftest(fileURLToPath(import.meta.url), options)) ? 0 : 1;
  });

program.command(CHILD_COMMAND, { hidden: true }).argument("<task>").action(serve);

program
  .command("precompile")
  .description("run a script, and leave its kernels in a cache that an application can ship")
  .argument("<script>", "the script, which Node runs")
  .argument("[arguments...]", "its arguments, after --")
  .option(
    "--target <name>",
    "also compile for this, such as cuda:sm_80 or cpu:x86-64-v3 (repeatable)",
    (name, earlier: string[] = []) => [...earlier, name],
  )
  .option("--cache-dir <folder>", "the cache to fill, if not the usual one")
  .action((script: string, args: string[], options: PrecompileOptions) => {
    reportingFaults(() => {
      process.exitCode = precompile(script, args, options);
    });
  });

program
  .command("build-onemkl")
  .description("build the shim through which products on Intel GPUs use this machine's oneMKL")
  .option("--output <file>", "where to put it, if not where Lanewise looks")
  .action(({ output }: { output?: string }) => {
    reportingFaults(() => {
      const sources = fileURLToPath(new URL("../packages/oneapi/shim", import.meta.url));
      const path = buildOneMkl({ sources, output });
      console.log(`Built ${path}${output ? `\nTo use it, set LANEWISE_ONEMKL=${path}` : ""}`);
    });
  });

await program.parseAsync();
