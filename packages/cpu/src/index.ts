import { CpuCompiler, findLlvm, HostCompiler, hostProcessor, LLVM_ADVICE, namedProcessors } from "@lanewise/compiler";
import { type Backend, configuredLibrary, DeviceError, type DeviceOffer, type Target } from "@lanewise/core";
import { processorName } from "./host.ts";
import { hostSolver } from "./lapack.ts";
import { NativeDriver } from "./native-driver.ts";
import { cpuSchedules } from "./schedules/index.ts";
import { ScriptDriver } from "./script-driver.ts";

export { reportCblas } from "./cblas.ts";
export { threadCount } from "./host.ts";
export { reportLapack } from "./lapack.ts";
export { shareCores } from "./queue.ts";

const openScript: DeviceOffer["open"] = () => ({
  driver: new ScriptDriver(),
  schedules: cpuSchedules({ vectorBytes: 1, vectorRegisters: 16 }),
});

const openNative: DeviceOffer["open"] = () => {
  const llvm = configuredLibrary(findLlvm);
  if (llvm) {
    const compiler = new HostCompiler(llvm);
    return { driver: new NativeDriver(compiler), schedules: cpuSchedules(compiler) };
  }
  process.emitWarning(
    `Without libLLVM, the CPU runs plain JavaScript on one thread. ${LLVM_ADVICE}`,
    "LanewiseWarning",
  );
  return openScript();
};

function target(model: string | undefined): Target {
  const llvm = configuredLibrary(findLlvm);
  if (!llvm) throw new DeviceError(LLVM_ADVICE);
  const processor = model === undefined ? hostProcessor(llvm) : namedProcessors().get(model);
  if (!processor) {
    const names = ["cpu", ...[...namedProcessors().keys()].map((name) => `cpu:${name}`)];
    throw new DeviceError(`On this architecture the choices are ${names.join(", ")}.`);
  }
  if (!llvm.supports(processor.backEnd))
    throw new DeviceError(`${llvm.path} was built without its ${processor.backEnd} back end. ${LLVM_ADVICE}`);
  const compiler = new CpuCompiler(llvm, processor);
  return { compiler, schedules: [cpuSchedules(compiler)] };
}

/** SIMD code on every core. */
export const cpuBackend: Backend = {
  kind: "cpu",
  mayBeDefault: true,
  discover: () => [{ name: processorName(), open: openNative }],
  target,
  hostSolver,
};

/** The same kernels as plain JavaScript: a second opinion that needs no LLVM. */
export const referenceBackend: Backend = {
  kind: "reference",
  mayBeDefault: false,
  discover: () => [{ name: "JavaScript", open: openScript }],
};
