import type { AtomicOperation, Kernel, Memory } from "../../ir/nodes.ts";
import { signatureOf } from "../../ir/primitives.ts";
import { bitsOf, type ElementType, isFloat, type Literal, TYPES } from "../../ir/types.ts";
import type { Instruction, Local, Scalar, ScalarMachine } from "../scalar/machine.ts";
import { Declarations, type StorageClass } from "./declarations.ts";
import { atomicFor, conversionFor, instructionFor } from "./instructions.ts";

const STORAGE: Readonly<Record<Memory["space"], StorageClass>> = {
  global: "CrossWorkgroup",
  shared: "Workgroup",
  private: "Function",
  lane: "Function",
  constant: "UniformConstant",
};

const DEVICE_SCOPE = 1;
const GROUP_SCOPE = 2;
const RELAXED = 0;
/** Sequentially consistent, over a group's memory and the device's: what OpenCL C's `barrier` becomes. */
const BARRIER_SEMANTICS = 0x10 | 0x100 | 0x200;

const nameOf = ({ space, id }: Memory): string => `${space}${id}`;

/** Writes the assembly of a module with one kernel, for the OpenCL and Level Zero environments. */
export class SpirvMachine implements ScalarMachine {
  readonly hasWideAtomics = true;
  private readonly subgroupSize: number | undefined;
  private readonly declared = new Declarations();
  private readonly builtIns = new Set<string>();
  private readonly parameterTypes: string[] = [];
  private readonly parameters: string[] = [];
  /** A function's variables must come first in it. */
  private readonly variables: string[] = [];
  private readonly body: string[] = [];
  private count = 0;

  /** A kernel that does not use subgroups leaves their size to the compiler. */
  constructor(subgroupSize: number | undefined) {
    this.subgroupSize = subgroupSize;
  }

  parameter(type: ElementType): Scalar {
    return { type, text: this.addParameter(this.fresh(), this.declared.type(type)) };
  }

  declare(memory: Memory): void {
    const { declared } = this;
    const [name, storage] = [nameOf(memory), STORAGE[memory.space]];
    if (memory.space === "global") {
      this.addParameter(`%${name}`, declared.pointer(storage, declared.type(memory.type)));
      return;
    }
    const array = declared.array(memory.type, memory.space === "constant" ? memory.values.length : memory.length);
    const variable = `OpVariable ${declared.pointer(storage, array)} ${storage}`;
    if (memory.space === "constant") {
      const values = memory.values.map((value) => declared.constant(memory.type, value));
      const contents = declared.once(`values${memory.id}`, `OpConstantComposite ${array} ${values.join(" ")}`);
      declared.decorations.push(`OpDecorate ${declared.add(name, `${variable} ${contents}`)} Constant`);
    } else if (memory.space === "shared") declared.add(name, variable);
    else this.variables.push(`%${name} = ${variable}`);
  }

  constant(type: ElementType, value: Literal): Scalar {
    return { type, text: this.declared.constant(type, value) };
  }

  apply(instruction: Instruction, operands: readonly Scalar[]): Scalar {
    const [{ type }] = operands;
    const name = instructionFor(instruction, type);
    const texts = operands.map(({ text }) => text);
    if (!name.startsWith("Op")) return this.compute(type, "OpExtInst", "%opencl", name, ...texts);
    const result = this.compute(signatureOf(instruction).compares ? "bool" : type, name, ...texts);
    return isFloat(type) && (instruction === "lt" || instruction === "le") ? this.disguised(result) : result;
  }

  select(condition: Scalar, whenTrue: Scalar, whenFalse: Scalar): Scalar {
    return this.compute(whenTrue.type, "OpSelect", condition.text, whenTrue.text, whenFalse.text);
  }

  convert(value: Scalar, type: ElementType): Scalar {
    if (this.declared.type(value.type) === this.declared.type(type)) return { ...value, type };
    const result = this.compute(type, conversionFor(value.type, type), value.text);
    // Otherwise a float that does not fit gives no value at all, and the compiler may drop whatever depends on it.
    if (isFloat(value.type) && !isFloat(type))
      this.declared.decorations.push(`OpDecorate ${result.text} SaturatedConversion`);
    return result;
  }

  bitcast(value: Scalar, type: ElementType): Scalar {
    return isFloat(value.type) === isFloat(type) ? { ...value, type } : this.compute(type, "OpBitcast", value.text);
  }

  local(initial: Scalar): Local {
    const { declared } = this;
    const id = this.fresh();
    this.variables.push(`${id} = OpVariable ${declared.pointer("Function", declared.type(initial.type))} Function`);
    const set = ({ text }: Scalar): void => void this.body.push(`OpStore ${id} ${text}`);
    set(initial);
    return { get: () => this.compute(initial.type, "OpLoad", id), set };
  }

  load(memory: Memory, index: Scalar, count: number): Scalar[] {
    const { type } = memory;
    const loaded = this.declared.type(type, count);
    const text = this.assign(loaded, "OpLoad", this.address(memory, index, loaded), aligned(memory, count));
    if (count === 1) return [{ type, text }];
    return Array.from({ length: count }, (_, lane) => this.compute(type, "OpCompositeExtract", text, String(lane)));
  }

  store(memory: Memory, index: Scalar, values: readonly Scalar[]): void {
    const stored = this.declared.type(memory.type, values.length);
    const insert = (vector: string, { text }: Scalar, lane: number): string =>
      this.assign(stored, "OpCompositeInsert", text, vector, String(lane));
    const whole =
      values.length === 1
        ? values[0].text
        : values.reduce(insert, this.declared.once(`undefined_${stored.slice(1)}`, `OpUndef ${stored}`));
    const address = this.address(memory, index, stored);
    this.body.push(`OpStore ${address} ${whole} ${aligned(memory, values.length)}`);
  }

  atomic(operation: AtomicOperation, memory: Memory, index: Scalar, operands: readonly Scalar[]): Scalar {
    const [{ type }] = operands;
    if (bitsOf(type) === 64) this.declared.capabilities.add("Int64Atomics");
    return this.compute(
      type,
      atomicFor(operation, type),
      this.address(memory, index, this.declared.type(type)),
      this.word(memory.space === "global" ? DEVICE_SCOPE : GROUP_SCOPE),
      // Comparing takes one ordering for success and another for failure.
      ...operands.map(() => this.word(RELAXED)),
      ...operands.map(({ text }) => text),
    );
  }

  position(position: "group" | "thread"): Scalar {
    const { subgroupSize, declared } = this;
    if (position === "thread" && subgroupSize) {
      // Which local ids share a subgroup is up to the driver, so threads are numbered by their subgroups instead.
      const [subgroup, lane] = ["SubgroupId", "SubgroupLocalInvocationId"].map(
        (name): Scalar => ({ type: "uint32", text: this.builtIn(name, declared.type("uint32")) }),
      );
      return this.apply("add", [this.apply("mul", [subgroup, this.constant("uint32", subgroupSize)]), lane]);
    }
    const ids = this.builtIn(position === "group" ? "WorkgroupId" : "LocalInvocationId", declared.type("uint64", 3));
    return this.compute("uint64", "OpCompositeExtract", ids, "0");
  }

  shuffle(word: Scalar, mode: "xor" | "from", thread: Scalar): Scalar {
    return this.compute("uint32", `OpSubgroupShuffle${mode === "xor" ? "Xor" : ""}INTEL`, word.text, thread.text);
  }

  barrier(): void {
    const scope = this.word(GROUP_SCOPE);
    this.body.push(`OpControlBarrier ${scope} ${scope} ${this.word(BARRIER_SEMANTICS)}`);
  }

  branch(condition: Scalar, whenTrue: () => void, whenFalse?: () => void): void {
    const [first, second, after] = [this.fresh(), this.fresh(), this.fresh()];
    this.body.push(`OpBranchConditional ${condition.text} ${first} ${whenFalse ? second : after}`);
    this.block(first, whenTrue, after);
    if (whenFalse) this.block(second, whenFalse, after);
    this.body.push(`${after} = OpLabel`);
  }

  loop(test: () => Scalar, body: () => void): void {
    const [head, round, after] = [this.fresh(), this.fresh(), this.fresh()];
    this.body.push(`OpBranch ${head}`, `${head} = OpLabel`);
    const condition = test();
    this.body.push(`OpBranchConditional ${condition.text} ${round} ${after}`);
    this.block(round, body, head);
    this.body.push(`${after} = OpLabel`);
  }

  /** The whole module, once the kernel has been written. */
  finish({ name, groupSize }: Kernel): string {
    const { declared, subgroupSize } = this;
    const nothing = declared.once("void", "OpTypeVoid");
    const signature = declared.once("signature", ["OpTypeFunction", nothing, ...this.parameterTypes].join(" "));
    const forSubgroups = (...lines: string[]): string[] => (subgroupSize ? lines : []);
    const capabilities = [...declared.capabilities, ...forSubgroups("SubgroupDispatch", "SubgroupShuffleINTEL")];
    const modes = [`LocalSize ${groupSize} 1 1`, "ContractionOff", ...forSubgroups(`SubgroupSize ${subgroupSize}`)];
    return [
      ...capabilities.map((capability) => `OpCapability ${capability}`),
      ...forSubgroups('OpExtension "SPV_INTEL_subgroups"'),
      '%opencl = OpExtInstImport "OpenCL.std"',
      "OpMemoryModel Physical64 OpenCL",
      [`OpEntryPoint Kernel %kernel "${name}"`, ...this.builtIns].join(" "),
      ...modes.map((mode) => `OpExecutionMode %kernel ${mode}`),
      ...declared.decorations,
      ...declared.lines,
      `%kernel = OpFunction ${nothing} None ${signature}`,
      ...this.parameters,
      "%entry = OpLabel",
      ...this.variables,
      ...this.body,
      "OpReturn",
      "OpFunctionEnd",
      "",
    ].join("\n");
  }

  /**
   * The same condition, where the compiler cannot see so. Intel's turns a choice between the two floats that were
   * compared into its own minimum or maximum, which drops a NaN. Launches have one dimension, but it does not know that.
   */
  private disguised(condition: Scalar): Scalar {
    const groups = this.builtIn("WorkgroupId", this.declared.type("uint64", 3));
    const row = this.convert(this.compute("uint64", "OpCompositeExtract", groups, "1"), "uint32");
    return this.apply("and", [condition, this.apply("eq", [row, this.constant("uint32", 0)])]);
  }

  private addParameter(id: string, type: string): string {
    this.parameterTypes.push(type);
    this.parameters.push(`${id} = OpFunctionParameter ${type}`);
    return id;
  }

  /** A pointer to an element, as a pointer to `target`. */
  private address(memory: Memory, index: Scalar, target: string): string {
    const { declared } = this;
    const [storage, element] = [STORAGE[memory.space], declared.type(memory.type)];
    const steps = memory.space === "global" ? [index.text] : [this.word(0), index.text];
    const pointer = declared.pointer(storage, element);
    const address = this.assign(pointer, "OpInBoundsPtrAccessChain", `%${nameOf(memory)}`, ...steps);
    return target === element ? address : this.assign(declared.pointer(storage, target), "OpBitcast", address);
  }

  private builtIn(name: string, type: string): string {
    const { declared } = this;
    const id = `%${name}`;
    if (!this.builtIns.has(id)) {
      this.builtIns.add(declared.add(name, `OpVariable ${declared.pointer("Input", type)} Input`));
      for (const decoration of [`BuiltIn ${name}`, "Constant", `LinkageAttributes "__spirv_BuiltIn${name}" Import`])
        declared.decorations.push(`OpDecorate ${id} ${decoration}`);
    }
    return this.assign(type, "OpLoad", id);
  }

  private block(label: string, write: () => void, next: string): void {
    this.body.push(`${label} = OpLabel`);
    write();
    this.body.push(`OpBranch ${next}`);
  }

  private word(value: number): string {
    return this.declared.constant("uint32", value);
  }

  private compute(type: ElementType, instruction: string, ...operands: string[]): Scalar {
    return { type, text: this.assign(this.declared.type(type), instruction, ...operands) };
  }

  private assign(type: string, instruction: string, ...operands: string[]): string {
    const id = this.fresh();
    this.body.push(`${id} = ${instruction} ${type} ${operands.join(" ")}`);
    return id;
  }

  private fresh(): string {
    return `%v${this.count++}`;
  }
}

const aligned = ({ type }: Memory, count: number): string => `Aligned ${TYPES[type].bytes * count}`;
