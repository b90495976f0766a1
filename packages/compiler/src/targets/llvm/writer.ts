import type { Kernel, Register } from "../../ir/nodes.ts";
import { bitsOf, isFloat, type Literal, type ScalarType } from "../../ir/types.ts";

/** An LLVM value with its type, as instructions spell them. */
export interface Operand {
  readonly type: string;
  readonly text: string;
}

export const spell = ({ type, text }: Operand): string => `${type} ${text}`;
export const vectorOf = (type: string, lanes: number): string => (lanes > 1 ? `<${lanes} x ${type}>` : type);
export const int32 = (value: number): Operand => ({ type: "i32", text: String(value) });

export function vectorConstant(type: string, elements: readonly (string | number)[]): Operand {
  return { type: vectorOf(type, elements.length), text: `<${elements.map((each) => `${type} ${each}`).join(", ")}>` };
}

const floatBits = new DataView(new ArrayBuffer(8));

/** Floats of both widths are spelt as the bits of a double, which loses nothing. */
export function literalText(type: ScalarType, value: Literal): string {
  if (!isFloat(type)) return String(value);
  floatBits.setFloat64(0, Number(value));
  return Number.isNaN(value) ? "0x7FF8000000000000" : `0x${floatBits.getBigUint64(0).toString(16).padStart(16, "0")}`;
}

/** The part of an overloaded intrinsic's name that stands for a type. */
export function mangle(type: string): string {
  return type
    .replace(/<(\d+) x (.*)>/, "v$1$2")
    .replace(/ptr addrspace\((\d+)\)/, "p$1")
    .replace("ptr", "p0")
    .replace("float", "f32")
    .replace("double", "f64");
}

/** Collects the text of one LLVM function, and what it needs declared. */
export class Writer {
  /** Runs once, before `body`: LLVM promotes only the allocations that are made here. */
  readonly entry: string[] = [];
  readonly body: string[] = [];
  readonly globals = new Set<string>();
  private readonly operands: Operand[] = [];
  private readonly indexBits: number;
  private names = 0;

  constructor(kernel: Kernel) {
    this.indexBits = kernel.indexBits;
  }

  bits(type: ScalarType): number {
    return type === "index" ? this.indexBits : type === "bool" ? 1 : bitsOf(type);
  }

  typeOf(type: ScalarType, lanes = 1): string {
    return vectorOf(type === "float32" ? "float" : type === "float64" ? "double" : `i${this.bits(type)}`, lanes);
  }

  /** A bool takes a whole byte in memory. */
  storedTypeOf(type: ScalarType, lanes = 1): string {
    return this.typeOf(type === "bool" ? "uint8" : type, lanes);
  }

  fromStored(type: ScalarType, lanes: number, stored: Operand): Operand {
    return type === "bool"
      ? this.assign(this.typeOf(type, lanes), `icmp ne ${spell(stored)}, zeroinitializer`)
      : stored;
  }

  get(register: Pick<Register, "id">): Operand {
    return this.operands[register.id];
  }

  set(register: Pick<Register, "id">, operand: Operand): void {
    this.operands[register.id] = operand;
  }

  name(): string {
    return `v${this.names++}`;
  }

  line(instruction: string): void {
    this.body.push(`  ${instruction}`);
  }

  label(name: string): void {
    this.body.push(`${name}:`);
  }

  /** Runs what `body` writes only if the condition holds, and otherwise what `otherwise` does. */
  branch(condition: Operand, body: () => void, otherwise?: () => void): void {
    const [first, second, after] = [this.name(), this.name(), this.name()];
    this.line(`br ${spell(condition)}, label %${first}, label %${second}`);
    for (const [label, write] of [
      [first, body],
      [second, otherwise],
    ] as const) {
      this.label(label);
      write?.();
      this.line(`br label %${after}`);
    }
    this.label(after);
  }

  assign(type: string, instruction: string): Operand {
    const text = `%${this.name()}`;
    this.line(`${text} = ${instruction}`);
    return { type, text };
  }

  cast(instruction: string, operand: Operand, type: string): Operand {
    return operand.type === type ? operand : this.assign(type, `${instruction} ${spell(operand)} to ${type}`);
  }

  allocate(type: string, alignment: number): Operand {
    const text = `%${this.name()}`;
    this.entry.push(`  ${text} = alloca ${type}, align ${alignment}`);
    return { type: "ptr", text };
  }

  intrinsic(name: string, type: string, operands: Operand[]): Operand {
    this.globals.add(`declare ${type} @llvm.${name}(${operands.map((operand) => operand.type).join(", ")})`);
    const call = `call ${type} @llvm.${name}(${operands.map(spell).join(", ")})`;
    if (type !== "void") return this.assign(type, call);
    this.line(call);
    return { type, text: "" };
  }
}
