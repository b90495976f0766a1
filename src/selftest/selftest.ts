import { describeSystem, writeReport } from "./report.ts";
import { type DeviceResult, Supervisor } from "./supervisor.ts";

export interface SelftestOptions {
  readonly device?: string;
  readonly report: string;
  /** In seconds, for the whole run. */
  readonly timeout: number;
}

/** One fault of a driver fails most checks. The report has them all. */
const FAILURES_SHOWN = 5;

function summaryOf({ device, passed, checks }: DeviceResult): string {
  const counts = (["passed", "failed", "skipped", "not run"] as const)
    .map((result) => [checks.filter((check) => check.result === result).length, result])
    .filter(([count]) => count)
    .map((pair) => pair.join(" "));
  const failures = checks
    .filter(({ result }) => result === "failed")
    .slice(0, FAILURES_SHOWN)
    .map(({ name, detail }) => `  ${name}: ${detail?.split("\n")[0]}`);
  const model = checks[0].result === "passed" ? ` (${checks[0].detail})` : "";
  return [`${passed ? "ok  " : "FAIL"} ${device}${model}: ${counts.join(", ")}`, ...failures].join("\n");
}

async function findDevices(supervisor: Supervisor): Promise<{ devices: string[]; problem?: string }> {
  const { messages, fault, output } = await supervisor.run({ kind: "devices" });
  const [found] = messages;
  if (found?.kind === "devices") return { devices: found.devices.filter((device) => device !== "reference") };
  return { devices: [], problem: `Looking for devices failed. ${fault} Name one with --device.\n${output}`.trim() };
}

/** Checks devices side by side, prints a verdict and writes a report. `script` is the command's own file. */
export async function selftest(script: string, { device, report, timeout }: SelftestOptions): Promise<boolean> {
  const start = performance.now();
  const supervisor = new Supervisor(script, timeout);
  const diagnosing = supervisor.run({ kind: "doctor" });
  const { devices, problem } =
    device === undefined ? await findDevices(supervisor) : { devices: [device], problem: undefined };
  console.log(problem ?? `Checking ${devices.join(", ")}, for at most ${timeout} s…`);
  const results = await Promise.all(
    devices.map(async (each) => {
      const result = await supervisor.check(each);
      console.log(summaryOf(result));
      return result;
    }),
  );

  const { messages, fault, output } = await diagnosing;
  const passed = !problem && results.every((result) => result.passed);
  const seconds = Math.round((performance.now() - start) / 100) / 10;
  const path = writeReport(report, {
    verdict: passed ? "passed" : "failed",
    problem,
    seconds,
    ...describeSystem(script),
    doctor: messages[0]?.kind === "doctor" ? messages[0].diagnosis : { fault, output },
    devices: results,
  });
  console.log(`${passed ? "PASSED" : "FAILED"} in ${seconds} s. The report, to attach to a bug, is ${path}`);
  return passed;
}
