import { type Kernel, MSL_ENTRY, mslSource, SIMD_WIDTH, usesSubgroups } from "@lanewise/compiler";
import { CompileError, DeviceError } from "@lanewise/core";
import { addon } from "@lanewise/native";
import { type Id, made, type ObjectiveC } from "./objective-c.ts";
import { MTL } from "./selectors.ts";

/** Fast math is on unless it is turned off, and macOS 15 has two switches where earlier versions have one. */
function setOptions(objc: ObjectiveC, options: Id): void {
  const { send } = objc;
  send["setLanguageVersion:"](options, MTL.MTLLanguageVersion3_0);
  if (objc.responds(options, "setMathMode:")) {
    send["setMathMode:"](options, MTL.MTLMathModeSafe);
    send["setMathFloatingPointFunctions:"](options, MTL.MTLMathFloatingPointFunctionsPrecise);
  } else {
    send["setFastMathEnabled:"](options, false);
  }
}

/** Compiles a lowered kernel, and gives a pipeline that the caller owns. It needs a pool. */
export function makePipeline(objc: ObjectiveC, device: Id, kernel: Kernel, isInParts = false): Id {
  const { send } = objc;
  const source = objc.string(mslSource(kernel, isInParts));
  const errors = new BigUint64Array(1);
  const error = addon().addressOf(errors);
  const owned: Id[] = [];
  // Metal may set the error to a warning and still succeed, so only the result counts.
  const own = (object: Id | null): Id => {
    if (!object) throw new CompileError(`Metal cannot compile ${kernel.name}: ${objc.describe(errors[0])}`);
    errors[0] = 0n;
    owned.push(object);
    return object;
  };
  try {
    const options = own(made(send["+new"](objc.class("MTLCompileOptions")), "its compiler"));
    setOptions(objc, options);
    const library = own(send["newLibraryWithSource:options:error:"](device, source, options, error));
    const entry = own(send["newFunctionWithName:"](library, objc.string(MSL_ENTRY)));
    const pipeline = own(send["newComputePipelineStateWithFunction:error:"](device, entry, error));

    const [most, width] = [send.maxTotalThreadsPerThreadgroup(pipeline), send.threadExecutionWidth(pipeline)];
    if (most < kernel.groupSize)
      throw new DeviceError(
        `This GPU runs ${kernel.name} in groups of up to ${most} threads, not ${kernel.groupSize}.`,
      );
    if (width !== SIMD_WIDTH && usesSubgroups(kernel))
      throw new DeviceError(`This GPU runs ${width} threads in step, and Lanewise needs ${SIMD_WIDTH}.`);
    return objc.retain(pipeline);
  } finally {
    for (const object of owned) objc.release(object);
  }
}
