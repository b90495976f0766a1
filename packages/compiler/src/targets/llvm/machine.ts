import { bytesAt } from "@lanewise/native";
import type { BackEnd, Llvm, Pointer } from "./library.ts";

export interface MachineOptions {
  readonly backEnd: BackEnd;
  readonly triple: string;
  readonly cpu: string;
  readonly features: string;
  /** The optimisation pipeline, in the syntax of LLVM's `opt`. */
  readonly passes: string;
  /** Whether code may be loaded more than 2 GB from its constants. */
  readonly farCode?: boolean;
}

/** All that a machine's code depends on, other than its source. */
export const identityOf = (llvm: Llvm, options: MachineOptions): string =>
  `LLVM ${llvm.version} ${JSON.stringify(options)}`;

// From llvm-c/TargetMachine.h and llvm-c/Analysis.h.
const CODEGEN_LEVEL_DEFAULT = 2;
const RELOCATION = { static: 1, pic: 2 };
const CODE_MODEL = { default: 0, large: 6 };
const FILE_TYPE = { assembly: 0, object: 1 };
const RETURN_STATUS = 2;

/** Turns LLVM assembly into code for one processor. */
export class Machine {
  private readonly llvm: Llvm;
  private readonly handle: Pointer;
  private readonly passes: string;
  private readonly passOptions: Pointer;
  private readonly preamble: string;

  constructor(llvm: Llvm, { backEnd, triple, cpu, features, passes, farCode }: MachineOptions) {
    const { api } = llvm;
    llvm.initialise(backEnd);
    const target: Pointer[] = [null];
    llvm.checkStatus((message) => api.LLVMGetTargetFromTriple(triple, target, message));
    const model = farCode ? [RELOCATION.static, CODE_MODEL.large] : [RELOCATION.pic, CODE_MODEL.default];
    this.llvm = llvm;
    this.handle = api.LLVMCreateTargetMachine(target[0], triple, cpu, features, CODEGEN_LEVEL_DEFAULT, ...model);
    llvm.keep(this.handle, "LLVMDisposeTargetMachine");
    this.passes = passes;
    this.passOptions = llvm.keep(api.LLVMCreatePassBuilderOptions(), "LLVMDisposePassBuilderOptions");

    const layout = api.LLVMCreateTargetDataLayout(this.handle);
    const layoutText = llvm.takeMessage(api.LLVMCopyStringRepOfTargetData(layout));
    api.LLVMDisposeTargetData(layout);
    this.preamble = `target datalayout = "${layoutText}"\ntarget triple = "${triple}"\n`;
  }

  compile(source: string, fileType: keyof typeof FILE_TYPE): Buffer {
    const { llvm, handle } = this;
    const { api } = llvm;
    // A context owns its module, and never frees a constant, so each compilation gets its own.
    return llvm.withContext((context, checkPasses) => {
      const module: Pointer[] = [null];
      const text = llvm.memoryBuffer(Buffer.from(this.preamble + source));
      llvm.checkStatus((message) => api.LLVMParseIRInContext(context, text, module, message));
      // The code generator would end the process on an invalid module.
      llvm.checkStatus((message) => api.LLVMVerifyModule(module[0], RETURN_STATUS, message));
      llvm.check(api.LLVMRunPasses(module[0], this.passes, handle, this.passOptions));
      checkPasses();

      const output: Pointer[] = [null];
      try {
        llvm.checkStatus((message) =>
          api.LLVMTargetMachineEmitToMemoryBuffer(handle, module[0], FILE_TYPE[fileType], message, output),
        );
        checkPasses();
        const size = api.LLVMGetBufferSize(output[0]);
        const code = bytesAt(api.LLVMGetBufferStart(output[0]), size).slice();
        return Buffer.from(code.buffer);
      } finally {
        api.LLVMDisposeMemoryBuffer(output[0]);
      }
    });
  }
}
