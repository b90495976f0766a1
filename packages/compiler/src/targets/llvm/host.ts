import { isMemory, type Kernel } from "../../ir/nodes.ts";
import { emitLlvm } from "./emit.ts";
import type { Llvm, Pointer } from "./library.ts";
import { Machine } from "./machine.ts";
import type { Platform } from "./platform.ts";

/** Machine code in this process: `void entry(const void *arguments, int64_t group)`, with 8 bytes to an argument. */
export interface HostCode {
  readonly address: number;
  unload(): void;
}

// Schedules have already vectorised and unrolled, so the rest of -O2 would only triple the compile time.
const PASSES = "function(sroa,early-cse,instsimplify,simplifycfg,loop-mssa(loop-rotate,licm),adce)";

function hostPlatform(hasFma: boolean): Platform {
  return {
    hasFma,
    dividesAsFloats: true,
    addressSpaces: { global: 0, shared: 0, private: 0, constant: 0 },
    open(writer, kernel) {
      for (const [slot, parameter] of kernel.parameters.entries()) {
        const address = writer.assign("ptr", `getelementptr i64, ptr %arguments, i64 ${slot}`);
        const type = isMemory(parameter) ? "ptr" : writer.storedTypeOf(parameter.type);
        const stored = writer.assign(type, `load ${type}, ptr ${address.text}`);
        writer.set(parameter, isMemory(parameter) ? stored : writer.fromStored(parameter.type, 1, stored));
      }
      return `define void @${kernel.name}(ptr %arguments, i64 %group) nounwind`;
    },
    position: (_, position) => ({ type: "i64", text: position === "group" ? "%group" : "0" }),
  };
}

/** Compiles for the processor that we run on, and loads the result. */
export class HostCompiler {
  readonly cpu: string;
  /** The size and the number of the SIMD registers. */
  readonly vectorBytes: number;
  readonly vectorRegisters: number;
  private readonly llvm: Llvm;
  private readonly platform: Platform;
  private readonly machine: Machine;
  private readonly jit: Pointer;
  private readonly symbols: Pointer;
  private loaded = 0;

  constructor(llvm: Llvm) {
    const { api } = llvm;
    const isArm = process.arch === "arm64";
    const features = llvm.takeMessage(api.LLVMGetHostCPUFeatures());
    const has = (feature: string): boolean => features.split(",").includes(`+${feature}`);
    this.llvm = llvm;
    this.cpu = llvm.takeMessage(api.LLVMGetHostCPUName());
    this.vectorBytes = has("avx512bw") ? 64 : has("avx2") ? 32 : 16;
    this.vectorRegisters = isArm || has("avx512bw") ? 32 : 16;
    this.platform = hostPlatform(isArm || has("fma"));
    this.machine = new Machine(llvm, {
      backEnd: isArm ? "AArch64" : "X86",
      triple: llvm.takeMessage(api.LLVMGetDefaultTargetTriple()),
      cpu: this.cpu,
      features,
      passes: PASSES,
      // Older versions link ELF with RuntimeDyld, which maps each section wherever there is room.
      farCode: llvm.major < 19 && process.platform !== "darwin",
    });

    const [jit, generator]: Pointer[][] = [[null], [null]];
    llvm.check(api.LLVMOrcCreateLLJIT(jit, null));
    [this.jit] = jit;
    this.symbols = api.LLVMOrcLLJITGetMainJITDylib(this.jit);
    // On a processor without an instruction for it, LLVM calls the C library's `fma` or `floor`.
    const prefix = api.LLVMOrcLLJITGetGlobalPrefix(this.jit);
    llvm.check(api.LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess(generator, prefix, null, null));
    api.LLVMOrcJITDylibAddGenerator(this.symbols, generator[0]);
  }

  assembly(kernel: Kernel): string {
    return this.machine.compile(emitLlvm(kernel, this.platform), "assembly").toString();
  }

  load(kernel: Kernel): HostCode {
    return this.loadSource(kernel.name, (name) => emitLlvm({ ...kernel, name }, this.platform));
  }

  /** Loads the module that `source` writes around an entry point of the given name. */
  loadSource(prefix: string, source: (name: string) => string): HostCode {
    const { llvm } = this;
    const { api } = llvm;
    const name = `${prefix}_${this.loaded++}`;
    const object = llvm.memoryBuffer(this.machine.compile(source(name), "object"));
    const tracker = api.LLVMOrcJITDylibCreateResourceTracker(this.symbols);
    llvm.check(api.LLVMOrcLLJITAddObjectFileWithRT(this.jit, tracker, object));
    const address = [0];
    llvm.check(api.LLVMOrcLLJITLookup(this.jit, address, name));
    return {
      address: Number(address[0]),
      unload() {
        llvm.check(api.LLVMOrcResourceTrackerRemove(tracker));
        api.LLVMOrcReleaseResourceTracker(tracker);
      },
    };
  }
}
