#!/usr/bin/env node
import { program } from "commander";
import { diagnose, formatDiagnosis } from "./doctor.ts";

program.name("lanewise").description("Array programming on GPUs and SIMD CPUs");

program
  .command("doctor")
  .description("report the devices and libraries that Lanewise finds")
  .option("--json", "print JSON")
  .action(({ json }: { json?: boolean }) => {
    const diagnosis = diagnose();
    console.log(json ? JSON.stringify(diagnosis, null, 2) : formatDiagnosis(diagnosis));
    if (diagnosis.problems.length > 0) process.exitCode = 1;
  });

program.parse();
