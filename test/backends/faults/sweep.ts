import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Injection, type Manner } from "../../stand-ins/common/injection.ts";
import { inFolder, inRepository, run, withStandIn } from "../harness.ts";

/** Starts a stand-in once for many processes. Gives their environment, which is good until `close`. */
export async function holdStandIn(kind: string) {
  const [command, ...args] = withStandIn(kind);
  const script = "console.log(JSON.stringify(process.env)); process.stdin.resume()";
  const holder = spawn(command, [...args, process.execPath, "--eval", script]);
  const [closed, complaints] = [once(holder, "close"), text(holder.stderr)];
  let line = "";
  for await (const chunk of holder.stdout.iterator({ destroyOnReturn: false })) {
    line += chunk;
    if (line.endsWith("\n")) break;
  }
  if (!line) throw new Error(await complaints);
  return {
    environment: JSON.parse(line),
    close() {
      holder.stdin.end();
      holder.stdout.resume();
      return closed;
    },
  };
}

/** How a process that makes the full run ends, if its call of that number fails. None has the number 0. */
export const runFailing = (kind: string, environment: object, call: number, manner: Manner) =>
  inFolder(async (folder) => {
    const plan = Injection.create(join(folder, "plan"));
    if (call > 0) plan.fail(call, manner);
    // An optimising job on another thread can keep dead arrays alive.
    const flags = ["--expose-gc", "--no-concurrent-recompilation"];
    const command = [process.execPath, ...flags, inRepository("test/backends/faults/process.js"), kind];
    const { status, stdout, stderr } = await run(command, { ...environment, STAND_IN_FAULTS: plan.path });
    const { calls, failedCall } = plan;
    return { status, stderr, calls, failedCall, ...JSON.parse(stdout || "{}") };
  });
