/** The parts of a PTX module that the stand-in executes. */

export type Space = "global" | "shared" | "local" | "const" | "param";

export type Operand =
  /** `lane` picks one half of a packed pair such as `s16x2`. */
  | { kind: "register"; index: number; bits: number; negated?: boolean; lane?: number }
  | { kind: "integer"; value: bigint }
  | { kind: "float"; bits: bigint; width: 32 | 64 }
  | { kind: "variable"; variable: Variable }
  /** A label, a special register, or the sink `_`. */
  | { kind: "name"; name: string }
  /** `{a, b}`, or the two results `a|b`. */
  | { kind: "list"; items: Operand[] }
  | { kind: "address"; base: Operand; offset: bigint };

export interface Instruction {
  kind: "instruction";
  line: number;
  guard?: Operand;
  opcode: string;
  modifiers: string[];
  operands: Operand[];
}

export interface Variable {
  /** Position in the module's table, which also decides the variable's address. */
  index: number;
  name: string;
  space: Space;
  /** Zero for the shared array whose size is given at launch. */
  bytes: number;
  alignment: number;
  initial?: number[];
}

export interface Kernel {
  name: string;
  parameters: Variable[];
  /** Every variable that the kernel names, its parameters included. */
  variables: Set<Variable>;
  registerCount: number;
  maximumThreads?: number[];
  requiredThreads?: number[];
  branchTables: Map<string, string[]>;
  body: (Instruction | { kind: "label"; name: string })[];
}

export interface Module {
  variables: Variable[];
  kernels: Kernel[];
}

/** Valid PTX, perhaps, but not PTX that the stand-in knows how to run. */
export class Unsupported extends Error {}

export function bitsOf(type: string): number {
  if (type === "pred") return 32;
  const match = /^(?:[bsuf]|bf)(8|16|32|64)(x2)?$/.exec(type);
  if (!match) throw new Unsupported(`unknown type .${type}`);
  return Number(match[1]) * (match[2] ? 2 : 1);
}
