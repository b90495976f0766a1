import type { Primitive } from "./primitives.ts";
import type { ElementType, Literal, ScalarType } from "./types.ts";

/** A result that is assigned once, and is visible to the end of its block. */
export interface Register {
  readonly id: number;
  readonly type: ScalarType;
  /** 1 for a scalar. Only the vectoriser makes more. */
  readonly lanes: number;
}

/** A mutable local. */
export interface Variable extends Register {
  readonly mutable: true;
}

/** A run of elements: a kernel's buffer argument, a group's or a thread's scratch, or a table of constants. */
export type Memory = { readonly id: number; readonly type: ElementType } & (
  | { readonly space: "global" }
  /** A `lane` has an array of its own, where all lanes of a thread see the same `private` one. */
  | { readonly space: "shared" | "private" | "lane"; readonly length: number }
  | { readonly space: "constant"; readonly values: readonly Literal[] }
);

export type Parameter = Register | Memory;

/** Where a thread is in a one-dimensional launch. `x`, `y` and `z` are within the group, and only for `splitGroups`. */
export type Position = "group" | "thread" | "x" | "y" | "z";

export type AtomicOperation = "add" | "min" | "max" | "and" | "or" | "xor" | "exchange" | "compareExchange";

export interface AccessHints {
  /** The address of a whole vector is a multiple of its size. */
  readonly aligned?: boolean;
  /** The data will not be needed soon, so it may bypass the caches. */
  readonly streaming?: boolean;
  /** For a CPU's load: what lies this many bytes further on will be loaded soon. */
  readonly ahead?: number;
}

/**
 * A scalar index with a vector value names the first of elements that lie `stride` apart, or side by side.
 * A vector index gathers, or scatters in lane order.
 */
export interface Access extends AccessHints {
  readonly memory: Memory;
  readonly index: Register;
  readonly stride?: Register;
  readonly mask?: Register;
}

export type Block = Statement[];

export type Computation = { readonly result: Register } & (
  | { readonly kind: "constant"; readonly value: Literal }
  | { readonly kind: "primitive"; readonly primitive: Primitive; readonly operands: readonly Register[] }
  | { readonly kind: "select"; readonly operands: readonly [Register, Register, Register] }
  /** By value. Integers wrap. Floats truncate towards zero, and give an arbitrary integer if they do not fit. */
  | { readonly kind: "convert"; readonly operands: readonly [Register] }
  | { readonly kind: "bitcast"; readonly operands: readonly [Register] }
  /** The real part of a complex number, or for 1 the imaginary one; and the number that has two parts. */
  | { readonly kind: "part"; readonly operands: readonly [Register]; readonly which: 0 | 1 }
  | { readonly kind: "compose"; readonly operands: readonly [Register, Register] }
  | { readonly kind: "position"; readonly position: Position }
  /** The operand in the lane whose number differs by `distance` under xor. Every lane must take part. */
  | { readonly kind: "shuffle"; readonly operands: readonly [Register]; readonly distance: number }
  /** Lane `i` takes lane `order[i]` of the two operands laid end to end. Only for a CPU's vectors, of two lanes or more. */
  | { readonly kind: "mix"; readonly operands: readonly [Register, Register]; readonly order: readonly number[] }
  /** The first operand in the subgroup's thread, or the CPU's lane, whose number is the second. All must take part. */
  | { readonly kind: "exchange"; readonly operands: readonly [Register, Register] }
  /** Gives the old element. The operands are the new value and, to compare, the expected one. Lanes go in order. */
  | ({ readonly kind: "atomic"; readonly operation: AtomicOperation; readonly operands: readonly Register[] } & Access)
  /** Lane 0 of a vector, a scalar in every lane, and whether any lane is true. */
  | { readonly kind: "firstLane" | "splat" | "anyLane"; readonly operands: readonly [Register] }
  | { readonly kind: "laneNumbers" }
  | { readonly kind: "read"; readonly variable: Variable }
  | ({ readonly kind: "load" } & Access)
);

/** A computation that has yet to be given its register. */
export type Unassigned<T> = T extends unknown ? Omit<T, "result"> : never;

export type Statement =
  | Computation
  | { readonly kind: "declare" | "write"; readonly variable: Variable; readonly value: Register }
  | ({ readonly kind: "store"; readonly value: Register } & Access)
  | { readonly kind: "barrier"; readonly origin?: () => string }
  | { readonly kind: "if"; readonly condition: Register; readonly whenTrue: Block; readonly whenFalse: Block }
  /** Counts from `start` while below `end`. */
  | {
      readonly kind: "for";
      readonly counter: Register;
      readonly start: Register;
      readonly end: Register;
      readonly step: Register;
      readonly body: Block;
    }
  /** Runs `test`, and then `body` if `condition` holds, until it does not. */
  | { readonly kind: "while"; readonly test: Block; readonly condition: Register; readonly body: Block }
  /** Runs `body`, which is written for one lane, on `width` lanes in lockstep. The vectoriser removes it. */
  | { readonly kind: "lanes"; readonly width: number; readonly lane: Register; readonly body: Block };

export type StatementOf<Kind extends Statement["kind"]> = Statement & { readonly kind: Kind };

export interface Kernel {
  /** An identifier of our own making, never a user's text. */
  readonly name: string;
  readonly parameters: readonly Parameter[];
  /** The memories that are not parameters. */
  readonly memories: readonly Memory[];
  readonly body: Block;
  /** Threads in a group. */
  readonly groupSize: number;
  /** The width that suffices for every `index` value. */
  readonly indexBits: 32 | 64;
  /** Every id in the kernel is below this. */
  readonly idCount: number;
}

export const isMemory = (parameter: Parameter): parameter is Memory => "space" in parameter;

/** The registers that a statement itself reads, without those of its blocks. */
export function inputsOf(statement: Statement): Register[] {
  if (statement.kind === "for") return [statement.start, statement.end, statement.step];
  if ("condition" in statement) return [statement.condition];
  const inputs: Register[] = "operands" in statement ? [...statement.operands] : [];
  if ("index" in statement) {
    const { index, stride, mask } = statement;
    inputs.push(...[index, stride, mask].filter((input) => input !== undefined));
  }
  if ("value" in statement && statement.kind !== "constant") inputs.push(statement.value);
  return inputs;
}

export function blocksOf(statement: Statement): Block[] {
  if (statement.kind === "if") return [statement.whenTrue, statement.whenFalse];
  if (statement.kind === "while") return [statement.test, statement.body];
  return "body" in statement ? [statement.body] : [];
}

/** Every statement of a block, and of the blocks inside it. */
export function statementsIn(block: Block, found: Statement[] = []): Statement[] {
  for (const statement of block) {
    found.push(statement);
    for (const inner of blocksOf(statement)) statementsIn(inner, found);
  }
  return found;
}

/** The statement with each of its blocks rewritten. */
export function mapBlocks(statement: Statement, rewrite: (block: Block) => Block): Statement {
  if (statement.kind === "if")
    return { ...statement, whenTrue: rewrite(statement.whenTrue), whenFalse: rewrite(statement.whenFalse) };
  if (statement.kind === "while") return { ...statement, test: rewrite(statement.test), body: rewrite(statement.body) };
  return "body" in statement ? { ...statement, body: rewrite(statement.body) } : statement;
}
