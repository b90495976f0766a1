import { isMemory, type Kernel } from "../../ir/nodes.ts";
import type { Compiler } from "../compiler.ts";
import { emitLlvm } from "./emit.ts";
import type { Llvm } from "./library.ts";
import { identityOf, Machine, type MachineOptions } from "./machine.ts";
import { type Platform, pointerType } from "./platform.ts";
import { int32, spell } from "./writer.ts";

/** Compute capabilities, newest first, with the PTX version that each needs and the first LLVM that knows it. */
const ARCHITECTURES = [
  { capability: 90, ptx: 78, llvm: 16 },
  { capability: 89, ptx: 78, llvm: 16 },
  { capability: 86, ptx: 71, llvm: 15 },
  { capability: 80, ptx: 70, llvm: 15 },
  { capability: 75, ptx: 63, llvm: 15 },
  { capability: 70, ptx: 63, llvm: 15 },
  { capability: 60, ptx: 63, llvm: 15 },
  { capability: 50, ptx: 63, llvm: 15 },
];

export const OLDEST_CAPABILITY = 50;

const ALL_LANES = -1;
const LAST_LANE = 31;

const NVPTX: Platform = {
  hasFma: true,
  dividesAsFloats: false,
  addressSpaces: { global: 1, shared: 3, private: 0, constant: 1 },
  open(writer, kernel) {
    const parameters = kernel.parameters.map((parameter) => {
      const type = isMemory(parameter) ? pointerType(NVPTX, parameter) : writer.storedTypeOf(parameter.type);
      const stored = { type, text: `%${writer.name()}` };
      writer.set(parameter, isMemory(parameter) ? stored : writer.fromStored(parameter.type, 1, stored));
      return spell(stored);
    });
    // Without the bound, the driver may use more registers than a group of this size can have.
    writer.globals.add("!nvvm.annotations = !{!0}");
    writer.globals.add(`!0 = !{ptr @${kernel.name}, !"maxntidx", i32 ${kernel.groupSize}}`);
    return `define ptx_kernel void @${kernel.name}(${parameters.join(", ")}) nounwind convergent`;
  },
  position(writer, position) {
    const number = writer.intrinsic(`nvvm.read.ptx.sreg.${position === "group" ? "ctaid" : "tid"}.x`, "i32", []);
    return writer.cast("zext", number, writer.typeOf("index"));
  },
  group: {
    barrier: (writer) => writer.intrinsic("nvvm.barrier0", "void", []),
    shuffle(writer, word, mode, thread) {
      const operands = [int32(ALL_LANES), word, thread, int32(LAST_LANE)];
      return writer.intrinsic(`nvvm.shfl.sync.${mode === "xor" ? "bfly" : "idx"}.i32`, "i32", operands);
    },
  },
};

// The driver optimises again, so little is needed here.
const PASSES = "function(sroa,early-cse,instsimplify,simplifycfg,adce)";

/** Compiles to PTX for NVIDIA GPUs of one compute capability, written as 10 × major + minor. */
export class PtxCompiler implements Compiler {
  readonly identity: string;
  readonly substitutes = [];
  readonly capability: number;
  private readonly machine: Machine;

  constructor(llvm: Llvm, capability: number) {
    // LLVM only warns of an architecture that it does not know, and then writes broken PTX. Older PTX runs on newer GPUs.
    const architecture = ARCHITECTURES.find((each) => each.capability <= capability && each.llvm <= llvm.major);
    if (!architecture) throw new RangeError(`There is no PTX target for compute capability ${capability / 10}.`);
    this.capability = capability;
    const options: MachineOptions = {
      backEnd: "NVPTX",
      triple: "nvptx64-nvidia-cuda",
      cpu: `sm_${architecture.capability}`,
      features: `+ptx${architecture.ptx}`,
      passes: PASSES,
    };
    this.identity = `${identityOf(llvm, options)} capability ${capability}`;
    this.machine = new Machine(llvm, options);
  }

  source(kernel: Kernel): string {
    return emitLlvm(kernel, NVPTX);
  }

  compile(source: string): Buffer {
    return this.machine.compile(source, "assembly");
  }

  assembly(source: string): string {
    return this.compile(source).toString();
  }
}
