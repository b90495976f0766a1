import type { AtomicOperation, Memory } from "../../ir/nodes.ts";
import type { Primitive } from "../../ir/primitives.ts";
import type { ElementType, Literal } from "../../ir/types.ts";

/** A value in the code being written. It never changes. */
export interface Scalar {
  readonly type: ElementType;
  readonly text: string;
}

export interface Local {
  get(): Scalar;
  set(value: Scalar): void;
}

/** The primitives that are not made of others. A shift's count is below the type's width, and `neg` is for floats. */
export type Instruction = Exclude<Primitive, "min" | "max" | "mulAdd" | "not">;

/**
 * A GPU language in which each thread works on scalars. `emitScalars` takes care of vectors, masks, `index`, and of
 * `bool` in memory and parameters, so none of those get here. Each method means what the IR's statement of its name does.
 */
export interface ScalarMachine {
  /** Whether `atomic` takes 64-bit operands. */
  readonly hasWideAtomics: boolean;

  /** Parameters, buffers among them, are declared in order and before anything else. */
  parameter(type: ElementType): Scalar;
  declare(memory: Memory): void;

  constant(type: ElementType, value: Literal): Scalar;
  apply(instruction: Instruction, operands: readonly Scalar[]): Scalar;
  select(condition: Scalar, whenTrue: Scalar, whenFalse: Scalar): Scalar;
  /** Between two different types of number. */
  convert(value: Scalar, type: ElementType): Scalar;
  bitcast(value: Scalar, type: ElementType): Scalar;
  local(initial: Scalar): Local;

  /** One element, or two or four in a buffer at an address that is a multiple of their size together. */
  load(memory: Memory, index: Scalar, count: number): Scalar[];
  store(memory: Memory, index: Scalar, values: readonly Scalar[]): void;
  /** The operands are integers, and the memory is indexed as if it held their type. */
  atomic(operation: AtomicOperation, memory: Memory, index: Scalar, operands: readonly Scalar[]): Scalar;

  /** In any integer type. */
  position(position: "group" | "thread"): Scalar;
  /** Exchanges a `uint32` within a subgroup. */
  shuffle(word: Scalar, mode: "xor" | "from", thread: Scalar): Scalar;
  barrier(): void;

  branch(condition: Scalar, whenTrue: () => void, whenFalse?: () => void): void;
  /** What `test` computes is visible in `body`. */
  loop(test: () => Scalar, body: () => void): void;
}
