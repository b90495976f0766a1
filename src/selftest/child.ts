// The part of the self-test that touches drivers. It has a process of its own, since one may crash or hang.
import { writeSync } from "node:fs";
import { type Diagnosis, diagnose } from "../doctor.ts";
import { devices, setDefaultDevice, zeros } from "../index.ts";
import type { Check } from "./check.ts";
import { CHECKS } from "./checks.ts";

export const CHILD_COMMAND = "selftest-child";
/** Drivers print on the usual two. */
export const MESSAGE_DESCRIPTOR = 3;

export interface Outcome {
  readonly name: string;
  readonly result: "passed" | "failed" | "skipped" | "not run";
  readonly milliseconds: number;
  readonly detail?: string;
}

export type Task =
  | { readonly kind: "doctor" | "devices" }
  | { readonly kind: "checks"; readonly device: string; readonly first: number };

export type Message =
  | { readonly kind: "doctor"; readonly diagnosis: Diagnosis }
  | { readonly kind: "devices"; readonly devices: string[] }
  | { readonly kind: "outcome"; readonly outcome: Outcome };

/** Synchronous, so that a crash loses nothing that was sent. */
const send = (message: Message): number => writeSync(MESSAGE_DESCRIPTOR, `${JSON.stringify(message)}\n`);

export async function outcomeOf({ name, needsFloat64, run }: Check, device: string): Promise<Outcome> {
  const start = performance.now();
  const ended = (result: Outcome["result"], detail?: string): Outcome => ({
    name,
    result,
    milliseconds: Math.round(performance.now() - start),
    detail,
  });
  try {
    setDefaultDevice(device);
    if (needsFloat64 && zeros([]).dtype !== "float64") return ended("skipped", "The device has no float64.");
    const remark = await run();
    return ended("passed", typeof remark === "string" ? remark : undefined);
  } catch (error) {
    return ended("failed", String(error));
  }
}

async function runChecks(device: string, first: number): Promise<void> {
  for (const check of CHECKS.slice(first)) {
    const outcome = await outcomeOf(check, device);
    if (check.endsProcess && outcome.result === "passed") return;
    send({ kind: "outcome", outcome });
    if (check === CHECKS[0] && outcome.result === "failed") return;
  }
}

export async function serve(text: string): Promise<void> {
  const task: Task = JSON.parse(text);
  if (task.kind === "checks") await runChecks(task.device, task.first);
  else if (task.kind === "doctor") send({ kind: "doctor", diagnosis: diagnose() });
  else send({ kind: "devices", devices: devices().map(String) });
}
