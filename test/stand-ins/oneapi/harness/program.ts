/** A small Level Zero program for the tests that need a process of their own. It prints what it saw, as JSON. */
import { once } from "node:events";
import { isMainThread, Worker } from "node:worker_threads";
import { spirv } from "./assemble.ts";
import { bindLoader, obtain, STRUCTURE, structure } from "./bindings.ts";
import { Session } from "./session.ts";

const [action, argument] = process.argv.slice(2);
const load = () => bindLoader("libze_loader.so.1");

function withSession<Result>(body: (session: Session) => Result, options = {}): Result {
  const session = new Session(load(), options);
  const result = body(session);
  session.close();
  return result;
}

function describe(session: Session) {
  const { ze, device, driver } = session;
  const types = [STRUCTURE.deviceProperties, STRUCTURE.computeProperties, STRUCTURE.moduleProperties];
  const [general, compute, module] = types.map((type) => structure(type));
  ze.zeDeviceGetProperties(device, general);
  ze.zeDeviceGetComputeProperties(device, compute);
  ze.zeDeviceGetModuleProperties(device, module);
  const version = Number(obtain(ze.zeDriverGetApiVersion, driver));
  const { result, address } = session.allocateBare(2 << 20);
  if (result === 0) session.free(address);
  return {
    name: general.subarray(112).toString().split("\0")[0],
    count: session.devices.length,
    version: `${version >> 16}.${version & 0xffff}`,
    subgroupSizes: Array.from({ length: compute.readUInt32LE(48) }, (_, index) => compute.readUInt32LE(52 + 4 * index)),
    float64: (module.readUInt32LE(20) & 2) !== 0,
    twoMegabytes: result,
  };
}

const store = () => spirv("OpStore %out %value", { declarations: `%value = OpConstant %word ${argument ?? 7}` });

const actions: Record<string, () => unknown> = {
  start: () => load().zeInit(0),
  describe: () => withSession(describe, { inOrder: false }),
  store: () => withSession((session) => session.run(store(), 1)),
  build: () => withSession((session) => session.build(spirv("", { capabilities: ["Float64"] })).log),
  save: () => withSession((session) => session.nativeBinary(session.build(store()).module).toString("hex")),
  restore: () => withSession((session) => session.build(Buffer.from(argument, "hex"), { native: true }).result),
  leak: () => Boolean(new Session(load())),
  async worker() {
    if (!isMainThread) return actions.store();
    const source = `require("tsx/cjs/api").register(); require(${JSON.stringify(process.argv[1])})`;
    return (await once(new Worker(source, { eval: true, argv: process.argv.slice(2) }), "exit"))[0];
  },
};

Promise.resolve(actions[action]()).then((result) => console.log(JSON.stringify(result)));
