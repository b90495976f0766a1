/** Opens Metal at its paths on macOS, and prints what happens in the scenario that the command line names. */
import { once } from "node:events";
import { isMainThread, Worker } from "node:worker_threads";
import { bindRuntime, kernel, Session } from "./session.ts";

const objc = bindRuntime();
// A worker does not inherit the loader for TypeScript.
const WORKER = `require("tsx/cjs/api").register(); require(${JSON.stringify(process.argv[1])})`;

function inSession(scenario: (session: Session) => unknown): unknown {
  const session = new Session(objc);
  const result = scenario(session);
  session.close();
  return result;
}

const scenarios: Record<string, () => unknown> = {
  add: () => inSession((session) => session.run("out[0] = in[0] + 1u;", [41])),
  subnormal: () => inSession((session) => session.run("out[0] = as_type<uint>(as_type<float>(in[0]) * 2.0f);", [1])),
  device: () => objc.createDevice() !== null,
  openPool: () => objc.push() !== null,
  allocate: () => inSession((session) => [session.buffer(600) !== null, session.buffer(600) !== null]),
  mathMode: () =>
    inSession((session) => objc.boolean(session.options(), "respondsToSelector:", objc.selector("setMathMode:"))),
  mps: () => inSession(({ device }) => objc.frameworks[2].func("bool MPSSupportsMTLDevice(void *)")(device)),
  buildError: () =>
    inSession((session) => {
      const error = [0n];
      return session.pipeline(kernel(""), session.options(), error) ?? session.describe(error[0]);
    }),
  commandError: () =>
    inSession((session) => {
      const commands = session.commands();
      session.finish(commands);
      return [objc.number(commands, "status"), session.describe(objc.send(commands, "error"))];
    }),
  workers: () => Promise.all([1, 2, 3].map(() => once(new Worker(WORKER, { eval: true }), "exit"))),
};

if (isMainThread) Promise.resolve(scenarios[process.argv[2]]()).then((result) => console.log(JSON.stringify(result)));
else for (let round = 0; round < 20; round++) if (String(scenarios.add()) !== "42") process.exit(1);
