import { type Kernel, SpirvCompiler } from "@lanewise/compiler";
import { cachedCode } from "@lanewise/core";
import { textIn } from "@lanewise/native";
import type { Gpu } from "./discover.ts";
import type { GpuCalls } from "./gpu-calls.ts";
import { type Handle, nameOfResult, ZE } from "./level-zero.ts";
import { cString, encode } from "./structures.ts";

/** By default, division and roots may be a few ulps off, and offsets into a buffer wrap at 4 GB. */
export const BUILD_FLAGS = "-cl-fp32-correctly-rounded-divide-sqrt -ze-opt-greater-than-4GB-buffer-required";

const REJECTIONS: readonly number[] = [
  ZE.ZE_RESULT_ERROR_MODULE_BUILD_FAILURE,
  ZE.ZE_RESULT_ERROR_MODULE_LINK_FAILURE,
  ZE.ZE_RESULT_ERROR_INVALID_NATIVE_BINARY,
  ZE.ZE_RESULT_ERROR_INVALID_ARGUMENT,
];

/** The driver's compiler would not take a module. */
class Rejection extends Error {}

/** Builds modules for one GPU. What it compiles to is the driver's native binary, so that the disk cache keeps those. */
export class ModuleBuilder extends SpirvCompiler {
  override readonly identity: string;
  private readonly api: GpuCalls;
  private readonly device: Handle;
  private readonly context: Handle;

  constructor(api: GpuCalls, gpu: Gpu, context: Handle, subgroupSize: number) {
    super(subgroupSize);
    const { driverProperties, properties, modules } = gpu;
    const model = [properties.vendorId, properties.deviceId, modules.flags, ...modules.nativeKernelSupported];
    this.identity = `Level Zero ${driverProperties.driverVersion} device ${model} ${BUILD_FLAGS}`;
    this.api = api;
    this.device = gpu.device;
    this.context = context;
  }

  override compile(source: string): Uint8Array {
    const module = this.build(source);
    try {
      return this.api.list("zeModuleGetNativeBinary", [module], (size) => new Uint8Array(size));
    } finally {
      this.api.release(module);
    }
  }

  load(kernel: Kernel): Handle {
    const source = this.source(kernel);
    const binary = cachedCode(this, source);
    try {
      return this.create(ZE.ZE_MODULE_FORMAT_NATIVE, binary);
    } catch (error) {
      // A binary may be for another stepping of the same model, which the identity cannot tell.
      if (error instanceof Rejection) return this.build(source);
      throw error;
    }
  }

  private build(source: string): Handle {
    return this.create(ZE.ZE_MODULE_FORMAT_IL_SPIRV, super.compile(source));
  }

  private create(format: number, code: Uint8Array): Handle {
    const { api } = this;
    const fields = { format, inputSize: code.length, pInputModule: code, pBuildFlags: cString(BUILD_FLAGS) };
    const args = [this.context, this.device, encode("module_desc", fields)];
    const { handle, status } = api.attempt((out) => api.raw.zeModuleCreate(...args, out, null), ["zeModuleDestroy"]);
    if (REJECTIONS.includes(status)) {
      const log = format === ZE.ZE_MODULE_FORMAT_NATIVE ? "" : ` Its log:\n${this.logOf(args)}`;
      throw new Rejection(`the driver gave ${nameOfResult(status)}.${log}`);
    }
    api.check("zeModuleCreate", status);
    return handle as Handle;
  }

  /** Builds again for the log, since only one handle of a call can be kept safe from a worker's termination. */
  private logOf(args: readonly unknown[]): string {
    const { api } = this;
    const module = [null];
    const { handle: log } = api.attempt(
      (out) => api.raw.zeModuleCreate(...args, module, out),
      ["zeModuleBuildLogDestroy"],
    );
    if (module[0]) api.raw.zeModuleDestroy(module[0]);
    try {
      return this.textOf(log);
    } finally {
      if (log) api.release(log);
    }
  }

  private textOf(log: Handle | undefined): string {
    const bytes = log && this.api.list("zeModuleBuildLogGetString", [log], (size) => new Uint8Array(size + 1));
    return (bytes && textIn(bytes).trim()) || "(empty)";
  }
}
