import { digest } from "../../digest.ts";
import { isMemory, type Kernel } from "../../ir/nodes.ts";
import type { Compiler } from "../compiler.ts";
import { emitLlvm } from "./emit.ts";
import type { Llvm, Pointer } from "./library.ts";
import { identityOf, Machine, type MachineOptions } from "./machine.ts";
import type { Platform } from "./platform.ts";
import { hostProcessor, levelsServing, type Processor, traitsOf } from "./processors.ts";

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

function optionsFor(llvm: Llvm, processor: Processor): MachineOptions {
  const { backEnd, name, features, triple = llvm.takeMessage(llvm.api.LLVMGetDefaultTargetTriple()) } = processor;
  return {
    backEnd,
    triple,
    cpu: name,
    features: features.join(),
    passes: PASSES,
    // Older versions link ELF with RuntimeDyld, which maps each section wherever there is room.
    farCode: llvm.major < 19 && !triple.includes("-apple-"),
  };
}

const ENTRY = /(?<=^define void @)\w+/m;

/** All code shares one table of symbols, whichever process compiled it, so a symbol is named for its source. */
const symbolOf = (source: string): string => `${ENTRY.exec(source)?.[0]}_${digest(source).toString("hex", 0, 16)}`;

/** Compiles a module with one function to an object file, for any CPU. */
export class CpuCompiler implements Compiler {
  readonly identity: string;
  readonly substitutes: readonly string[] = [];
  /** The size and the number of the SIMD registers. */
  readonly vectorBytes: number;
  readonly vectorRegisters: number;
  private readonly platform: Platform;
  private readonly machine: Machine;

  constructor(llvm: Llvm, processor: Processor) {
    const { vectorBytes, vectorRegisters, hasFma } = traitsOf(processor);
    const options = optionsFor(llvm, processor);
    this.identity = identityOf(llvm, options);
    this.vectorBytes = vectorBytes;
    this.vectorRegisters = vectorRegisters;
    this.platform = hostPlatform(hasFma);
    this.machine = new Machine(llvm, options);
  }

  source(kernel: Kernel): string {
    return emitLlvm(kernel, this.platform);
  }

  compile(source: string): Buffer {
    return this.machine.compile(source.replace(ENTRY, symbolOf(source)), "object");
  }

  assembly(source: string): string {
    return this.machine.compile(source, "assembly").toString();
  }
}

/** Compiles for the processor that we run on, and loads the result. */
export class HostCompiler extends CpuCompiler {
  override readonly substitutes: readonly string[];
  private readonly llvm: Llvm;
  private readonly jit: Pointer;
  private readonly symbols: Pointer;
  private readonly loaded = new Map<string, { readonly address: number; readonly tracker: Pointer; users: number }>();

  constructor(llvm: Llvm) {
    const { api } = llvm;
    const processor = hostProcessor(llvm);
    super(llvm, processor);
    this.llvm = llvm;
    this.substitutes = levelsServing(processor).map((level) => identityOf(llvm, optionsFor(llvm, level)));

    this.jit = llvm.create((out) => api.LLVMOrcCreateLLJIT(out, null), "LLVMOrcDisposeLLJIT");
    this.symbols = api.LLVMOrcLLJITGetMainJITDylib(this.jit);
    // On a processor without an instruction for it, LLVM calls the C library's `fma` or `floor`.
    const generator: Pointer[] = [null];
    const prefix = api.LLVMOrcLLJITGetGlobalPrefix(this.jit);
    llvm.check(api.LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess(generator, prefix, null, null));
    api.LLVMOrcJITDylibAddGenerator(this.symbols, generator[0]);
  }

  /** Loads the object file that a source was compiled to. Kernels with the same source share one copy. */
  load(source: string, object: Uint8Array): HostCode {
    const { loaded } = this;
    const symbol = symbolOf(source);
    const code = loaded.get(symbol) ?? { ...this.link(symbol, object), users: 0 };
    loaded.set(symbol, code);
    code.users++;
    return {
      address: code.address,
      unload: () => {
        if (--code.users > 0) return;
        loaded.delete(symbol);
        this.unlink(code.tracker);
      },
    };
  }

  private link(symbol: string, object: Uint8Array): { address: number; tracker: Pointer } {
    const { llvm } = this;
    const { api } = llvm;
    const tracker = api.LLVMOrcJITDylibCreateResourceTracker(this.symbols);
    llvm.keep(tracker, "LLVMOrcReleaseResourceTracker");
    const address = [0];
    try {
      llvm.check(api.LLVMOrcLLJITAddObjectFileWithRT(this.jit, tracker, llvm.memoryBuffer(object)));
      llvm.check(api.LLVMOrcLLJITLookup(this.jit, address, symbol));
    } catch (error) {
      // The symbol would stay defined, and stand in the way of every later try.
      this.unlink(tracker);
      throw error;
    }
    return { address: Number(address[0]), tracker };
  }

  private unlink(tracker: Pointer): void {
    const { api } = this.llvm;
    const error = api.LLVMOrcResourceTrackerRemove(tracker);
    this.llvm.forget(tracker);
    api.LLVMOrcReleaseResourceTracker(tracker);
    // LLVM keeps each symbol's name until it is told to look for dead ones. Kernels are unloaded all together.
    if (this.loaded.size === 0) {
      const session = api.LLVMOrcLLJITGetExecutionSession(this.jit);
      api.LLVMOrcSymbolStringPoolClearDeadEntries(api.LLVMOrcExecutionSessionGetSymbolStringPool(session));
    }
    this.llvm.check(error);
  }
}
