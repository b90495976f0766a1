import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { CHECKS } from "./checks.ts";
import { CHILD_COMMAND, MESSAGE_DESCRIPTOR, type Message, type Outcome, type Task } from "./child.ts";

/** The most that is kept of what a process printed. */
const OUTPUT_LENGTH = 8000;

interface Ending {
  readonly messages: Message[];
  readonly output: string;
  /** Why the process did not end well, if so. */
  readonly fault?: string;
  readonly isLate: boolean;
  /** From its last message to its end. */
  readonly milliseconds: number;
}

export interface DeviceResult {
  readonly device: string;
  readonly passed: boolean;
  readonly checks: Outcome[];
  /** What the driver, or Node, printed. */
  readonly output: string;
}

/** Runs tasks in child processes, all of which must end by one deadline. */
export class Supervisor {
  private readonly script: string;
  private readonly seconds: number;
  private readonly deadline: number;

  constructor(script: string, seconds: number) {
    this.script = script;
    this.seconds = seconds;
    this.deadline = performance.now() + 1000 * seconds;
  }

  run(task: Task): Promise<Ending> {
    // Code from the cache would hide a compiler that no longer works.
    const env = task.kind === "checks" ? { ...process.env, LANEWISE_CACHE_DIR: "none" } : process.env;
    const child = spawn(process.execPath, [this.script, CHILD_COMMAND, JSON.stringify(task)], {
      env,
      stdio: ["ignore", "pipe", "pipe", "pipe"],
    });
    const messages: Message[] = [];
    let [output, lastHeard] = ["", performance.now()];
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding("utf8").on("data", (text: string) => {
        output += text;
        // Whole lines go, since half of a path might escape the report's redaction.
        if (output.length > OUTPUT_LENGTH) output = output.slice(-OUTPUT_LENGTH).replace(/^.*\n?/, "");
      });
    }
    createInterface(child.stdio[MESSAGE_DESCRIPTOR] as Readable).on("line", (line) => {
      messages.push(JSON.parse(line));
      lastHeard = performance.now();
    });

    return new Promise((resolve) => {
      const end = (fault?: string, isLate = false): void => {
        clearTimeout(timer);
        resolve({ messages, output, fault, isLate, milliseconds: Math.round(performance.now() - lastHeard) });
      };
      const timer = setTimeout(
        () => {
          // A process that is stuck in the kernel may not die, so it is not waited for.
          child.kill("SIGKILL");
          child.unref();
          for (const stream of child.stdio) stream?.destroy();
          end(`It was still running at the limit of ${this.seconds} s. On a slow machine, raise --timeout.`, true);
        },
        Math.max(1, this.deadline - performance.now()),
      );
      child.on("error", (error) => end(`The process could not start: ${error.message}`));
      child.on("close", (status, signal) =>
        end(status === 0 ? undefined : `The process ended with ${signal ?? `status ${status}`}.`),
      );
    });
  }

  /** Runs every check. When a process ends, the check that was running answers for it, and a new one takes the rest. */
  async check(device: string): Promise<DeviceResult> {
    const checks: Outcome[] = [];
    let output = "";
    const isUnusable = (): boolean => checks[0]?.result === "failed";
    do {
      const ending = await this.run({ kind: "checks", device, first: checks.length });
      output += ending.output;
      checks.push(...ending.messages.flatMap((message) => (message.kind === "outcome" ? [message.outcome] : [])));
      if (isUnusable() || checks.length === CHECKS.length) break;
      const { name, endsProcess } = CHECKS[checks.length];
      const detail = ending.fault ?? (endsProcess ? undefined : "The process ended before the check did.");
      checks.push({ name, result: detail ? "failed" : "passed", milliseconds: ending.milliseconds, detail });
      if (ending.isLate) break;
    } while (checks.length < CHECKS.length && !isUnusable());

    for (const { name } of CHECKS.slice(checks.length)) checks.push({ name, result: "not run", milliseconds: 0 });
    return {
      device,
      passed: checks.every(({ result }) => result === "passed" || result === "skipped"),
      checks,
      output,
    };
  }
}
