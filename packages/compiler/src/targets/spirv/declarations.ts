import { type BasicType, bitsOf, type ElementType, isFloat, type Literal, TYPED_ARRAYS } from "../../ir/types.ts";

export type StorageClass = "CrossWorkgroup" | "Workgroup" | "Function" | "UniformConstant" | "Input";

const CAPABILITIES: Readonly<Record<string, string>> = { i8: "Int8", i16: "Int16", f64: "Float64" };

/** The 32-bit words of a number, lowest first. A narrower one is padded with zeros, whatever its sign. */
function wordsOf(type: ElementType, value: Literal): number[] {
  const words = new Uint32Array(Math.ceil(bitsOf(type) / 32));
  new TYPED_ARRAYS[type as BasicType](words.buffer)[0] = value as never;
  return [...words];
}

/** What comes before a module's function, as assembly. Each type and constant is declared once, on its first use. */
export class Declarations {
  readonly capabilities = new Set(["Addresses", "Linkage", "Kernel", "Int64"]);
  readonly decorations: string[] = [];
  readonly lines: string[] = [];
  private readonly ids = new Map<string, string>();

  /** The id of a definition, which gets this name if it is new. */
  once(name: string, definition: string, comment?: string): string {
    return this.ids.get(definition) ?? this.add(name, definition, comment);
  }

  add(name: string, definition: string, comment?: string): string {
    const id = `%${name}`;
    this.ids.set(definition, id);
    this.lines.push(`${id} = ${definition}${comment ? ` ; ${comment}` : ""}`);
    return id;
  }

  /** Integer types have no sign here: instructions do. */
  type(type: ElementType, count = 1): string {
    if (type === "bool") return this.once("bool", "OpTypeBool");
    const bits = bitsOf(type);
    const name = `${isFloat(type) ? "f" : "i"}${bits}`;
    if (CAPABILITIES[name]) this.capabilities.add(CAPABILITIES[name]);
    const element = this.once(name, isFloat(type) ? `OpTypeFloat ${bits}` : `OpTypeInt ${bits} 0`);
    return count === 1 ? element : this.once(`${name}x${count}`, `OpTypeVector ${element} ${count}`);
  }

  array(type: ElementType, length: number): string {
    const element = this.type(type);
    return this.once(`${element.slice(1)}_array${length}`, `OpTypeArray ${element} ${this.constant("uint32", length)}`);
  }

  pointer(storage: StorageClass, target: string): string {
    return this.once(`${storage}_${target.slice(1)}`, `OpTypePointer ${storage} ${target}`);
  }

  /** Written as raw words, which hold any float exactly. */
  constant(type: ElementType, value: Literal): string {
    if (type === "bool") return this.once(String(value), `OpConstant${value ? "True" : "False"} ${this.type(type)}`);
    const words = wordsOf(type, value).map((word) => `!0x${word.toString(16)}`);
    const definition = `OpConstant ${this.type(type)} ${words.join(" ")}`;
    return this.once(`c${this.lines.length}`, definition, String(value));
  }
}
