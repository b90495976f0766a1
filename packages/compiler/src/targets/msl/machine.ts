import type { AtomicOperation, Kernel, Memory } from "../../ir/nodes.ts";
import { signatureOf } from "../../ir/primitives.ts";
import { type ElementType, isFloat, type Literal } from "../../ir/types.ts";
import { usesSubgroups } from "../scalar/emit.ts";
import type { Instruction, Local, Scalar, ScalarMachine } from "../scalar/machine.ts";
import { bufferBindings, bufferPointer, scalarArgument, writtenParameters } from "./arguments.ts";
import { conversion, expression, literal, nameOf } from "./expressions.ts";

/** On every Apple GPU. */
export const SIMD_WIDTH = 32;

/** The name of each module's kernel. The IR's names might be those of Metal's own functions. */
export const MSL_ENTRY = "lanewise";

/** Metal's compiler refuses brackets that are more than 256 deep. */
const DEEPEST_BLOCK = 250;

const RELAXED = "memory_order_relaxed";

const memoryName = ({ id }: Memory): string => `m${id}`;

/** Writes one kernel in the Metal Shading Language 3.0, one operation to a statement. */
export class MslMachine implements ScalarMachine {
  readonly hasWideAtomics = false;
  private readonly kernel: Kernel;
  private readonly written: readonly number[];
  private readonly usesSubgroups: boolean;
  private readonly tables: string[] = [];
  private readonly body: string[] = [];
  private indent = "  ";
  private slot = 0;
  private count = 0;

  constructor(kernel: Kernel) {
    this.kernel = kernel;
    this.written = writtenParameters(kernel);
    this.usesSubgroups = usesSubgroups(kernel);
  }

  parameter(type: ElementType): Scalar {
    return this.compute(type, scalarArgument(type, this.slot++));
  }

  declare(memory: Memory): void {
    const name = memoryName(memory);
    if (memory.space === "global") {
      this.line(bufferPointer(name, memory, this.slot++, this.written));
    } else if (memory.space === "constant") {
      // A table's initialiser must be a constant expression, which `as_type` is not, so it holds a float's bits.
      const type = isFloat(memory.type) ? "uint32" : memory.type;
      const values = isFloat(memory.type)
        ? new Uint32Array(Float32Array.from(memory.values, Number).buffer)
        : memory.values;
      const texts = Array.from(values, (value: Literal) => literal(type, value));
      this.tables.push(`constant ${nameOf(type)} ${name}[${texts.length}] = {${texts.join(", ")}};`);
    } else {
      this.line(`${memory.space === "shared" ? "threadgroup " : ""}${nameOf(memory.type)} ${name}[${memory.length}];`);
    }
  }

  constant(type: ElementType, value: Literal): Scalar {
    return { type, text: literal(type, value) };
  }

  apply(instruction: Instruction, operands: readonly Scalar[]): Scalar {
    const type = signatureOf(instruction).compares ? "bool" : operands[0].type;
    return this.compute(type, expression(instruction, operands));
  }

  select(condition: Scalar, whenTrue: Scalar, whenFalse: Scalar): Scalar {
    return this.compute(whenTrue.type, `${condition.text} ? ${whenTrue.text} : ${whenFalse.text}`);
  }

  convert(value: Scalar, type: ElementType): Scalar {
    return this.compute(type, conversion(value, type));
  }

  bitcast(value: Scalar, type: ElementType): Scalar {
    return this.compute(type, `as_type<${nameOf(type)}>(${value.text})`);
  }

  local(initial: Scalar): Local {
    const { type, text: name } = this.compute(initial.type, initial.text);
    return { get: () => this.compute(type, name), set: ({ text }) => this.line(`${name} = ${text};`) };
  }

  load(memory: Memory, index: Scalar, count: number): Scalar[] {
    const { type } = memory;
    const element = `${memoryName(memory)}[${index.text}]`;
    if (memory.space === "constant" && isFloat(type)) return [this.bitcast({ type: "uint32", text: element }, type)];
    if (count === 1) return [this.compute(type, element)];
    const [vector, name] = [`${nameOf(type)}${count}`, this.fresh()];
    this.line(`${vector} ${name} = *reinterpret_cast<const device ${vector}*>(&${element});`);
    return [..."xyzw".slice(0, count)].map((lane) => this.compute(type, `${name}.${lane}`));
  }

  store(memory: Memory, index: Scalar, values: readonly Scalar[]): void {
    const element = `${memoryName(memory)}[${index.text}]`;
    const [vector, texts] = [`${nameOf(memory.type)}${values.length}`, values.map(({ text }) => text).join(", ")];
    if (values.length === 1) this.line(`${element} = ${texts};`);
    else this.line(`*reinterpret_cast<device ${vector}*>(&${element}) = ${vector}(${texts});`);
  }

  atomic(operation: AtomicOperation, memory: Memory, index: Scalar, [value, expected]: readonly Scalar[]): Scalar {
    const { type } = value;
    const pointer = `${memory.space === "global" ? "device" : "threadgroup"} atomic_${nameOf(type)}*`;
    const address = `reinterpret_cast<${pointer}>(${memoryName(memory)}) + ${index.text}`;
    if (!expected) {
      const name = operation === "exchange" ? operation : `fetch_${operation}`;
      return this.compute(type, `atomic_${name}_explicit(${address}, ${value.text}, ${RELAXED})`);
    }
    // Metal has only the weak form, which may fail although the element is the one expected.
    const found = this.compute(type, expected.text);
    const attempt = `atomic_compare_exchange_weak_explicit(${address}, &${found.text}, ${value.text}, ${RELAXED}, ${RELAXED})`;
    this.line(`while (!${attempt} && ${found.text} == ${expected.text}) {}`);
    return found;
  }

  position(position: "group" | "thread"): Scalar {
    if (position === "group") return { type: "uint32", text: "group" };
    return this.compute("uint32", this.usesSubgroups ? `subgroup * ${SIMD_WIDTH}u + lane` : "local");
  }

  shuffle(word: Scalar, mode: "xor" | "from", thread: Scalar): Scalar {
    return this.compute("uint32", `simd_shuffle${mode === "xor" ? "_xor" : ""}(${word.text}, ushort(${thread.text}))`);
  }

  barrier(): void {
    this.line("threadgroup_barrier(mem_flags::mem_device | mem_flags::mem_threadgroup);");
  }

  branch(condition: Scalar, whenTrue: () => void, whenFalse?: () => void): void {
    this.block(`if (${condition.text}) {`, whenTrue);
    if (whenFalse) this.block("} else {", whenFalse);
    this.line("}");
  }

  loop(test: () => Scalar, body: () => void): void {
    this.block("while (true) {", () => {
      this.line(`if (!${test().text}) break;`);
      body();
    });
    this.line("}");
  }

  /** The whole source, once the kernel has been written. */
  finish(isInParts: boolean): string {
    const { kernel } = this;
    const place = this.usesSubgroups
      ? ["uint subgroup [[simdgroup_index_in_threadgroup]]", "uint lane [[thread_index_in_simdgroup]]"]
      : ["uint local [[thread_position_in_threadgroup]]"];
    const parameters = [...bufferBindings(kernel), "uint group [[threadgroup_position_in_grid]]", ...place];
    const shift = isInParts ? [`  group += ${scalarArgument("uint32", kernel.parameters.length)};`] : [];
    return [
      `// ${kernel.name}`,
      "#include <metal_stdlib>",
      // Safe math still fuses products with sums. The second line is for compilers too old to know the first.
      "#pragma METAL fp contract(off)",
      "#pragma clang fp contract(off)",
      "using namespace metal;",
      ...this.tables,
      // Without the bound, the compiler may use more registers than a group of this size can have.
      `[[max_total_threads_per_threadgroup(${kernel.groupSize})]] kernel void ${MSL_ENTRY}(`,
      `    ${parameters.join(",\n    ")}) {`,
      ...shift,
      ...this.body,
      "}",
      "",
    ].join("\n");
  }

  private block(head: string, write: () => void): void {
    const { indent } = this;
    if (indent.length > 2 * DEEPEST_BLOCK) {
      throw new Error(
        `Metal allows ${DEEPEST_BLOCK} levels of nesting, and each "else if" or early return adds one. ` +
          "Use a loop, or look the cases up in an array.",
      );
    }
    this.line(head);
    this.indent += "  ";
    write();
    this.indent = indent;
  }

  private compute(type: ElementType, value: string): Scalar {
    const text = this.fresh();
    this.line(`${nameOf(type)} ${text} = ${value};`);
    return { type, text };
  }

  private line(text: string): void {
    this.body.push(this.indent + text);
  }

  private fresh(): string {
    return `v${this.count++}`;
  }
}
