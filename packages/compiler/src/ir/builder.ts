import type {
  AccessHints,
  AtomicOperation,
  Block,
  Computation,
  Kernel,
  Memory,
  Parameter,
  Position,
  Register,
  Statement,
  Unassigned,
  Variable,
} from "./nodes.ts";
import { type Primitive, signatureOf } from "./primitives.ts";
import {
  complexOf,
  type ElementType,
  isComplex,
  isInteger,
  type Literal,
  literalOf,
  realOf,
  type ScalarType,
} from "./types.ts";

/** A term, or a literal that takes the type of the term beside it. */
export type Input = Term | Literal;

/** A register with methods, so that generated arithmetic reads like its formula: `x.mul(x).add(1)`. */
export class Term implements Register {
  readonly builder: Builder;
  readonly id: number;
  readonly type: ScalarType;
  readonly lanes = 1;
  /** The value, where it is known while building. */
  literal: Literal | undefined;

  constructor(builder: Builder, id: number, type: ScalarType) {
    this.builder = builder;
    this.id = id;
    this.type = type;
  }

  /** The input as a term of this one's type. */
  like(input: Input): Term {
    return this.builder.term(this.type, input);
  }

  add(other: Input): Term {
    if (this.isExactly(other, 0)) return this;
    return this.isExactly(this, 0) ? this.like(other) : this.apply("add", other);
  }

  mul(other: Input): Term {
    if (this.isExactly(other, 1) || this.isExactly(this, 0)) return this;
    return this.isExactly(this, 1) || this.isExactly(other, 0) ? this.like(other) : this.apply("mul", other);
  }

  sub(other: Input): Term {
    return this.apply("sub", other);
  }
  div(other: Input): Term {
    return this.apply("div", other);
  }
  rem(other: Input): Term {
    return this.apply("rem", other);
  }
  neg(): Term {
    return this.apply("neg");
  }
  min(other: Input): Term {
    return this.apply("min", other);
  }
  max(other: Input): Term {
    return this.apply("max", other);
  }
  abs(): Term {
    return this.apply("abs");
  }
  sqrt(): Term {
    return this.apply("sqrt");
  }
  floor(): Term {
    return this.apply("floor");
  }
  ceil(): Term {
    return this.apply("ceil");
  }
  trunc(): Term {
    return this.apply("trunc");
  }
  roundEven(): Term {
    return this.apply("roundEven");
  }
  copySign(sign: Input): Term {
    return this.apply("copySign", sign);
  }
  fma(factor: Input, addend: Input): Term {
    return this.apply("fma", factor, addend);
  }
  mulAdd(factor: Input, addend: Input): Term {
    return this.apply("mulAdd", factor, addend);
  }
  and(other: Input): Term {
    return this.apply("and", other);
  }
  or(other: Input): Term {
    return this.apply("or", other);
  }
  xor(other: Input): Term {
    return this.apply("xor", other);
  }
  not(): Term {
    return this.apply("not");
  }
  shl(count: Input): Term {
    return this.apply("shl", count);
  }
  shr(count: Input): Term {
    return this.apply("shr", count);
  }
  eq(other: Input): Term {
    return this.apply("eq", other);
  }
  ne(other: Input): Term {
    return this.apply("ne", other);
  }
  lt(other: Input): Term {
    return this.apply("lt", other);
  }
  le(other: Input): Term {
    return this.apply("le", other);
  }
  gt(other: Input): Term {
    return this.like(other).lt(this);
  }
  ge(other: Input): Term {
    return this.like(other).le(this);
  }

  /** `this ? whenTrue : whenFalse`, with both sides computed. One side at least is a term. */
  select(whenTrue: Input, whenFalse: Input): Term {
    const model = whenTrue instanceof Term ? whenTrue : whenFalse;
    if (!(model instanceof Term)) throw new TypeError("select needs a term on one side, to know its type.");
    const operands = [this, model.like(whenTrue), model.like(whenFalse)] as const;
    return this.builder.compute(model.type, { kind: "select", operands });
  }

  /** Converts by value. A conversion to `bool` tests for non-zero, and any other to a real type drops an imaginary part. */
  to(type: ScalarType): Term {
    if (type === this.type) return this;
    return type === "bool" ? this.ne(0) : this.builder.compute(type, { kind: "convert", operands: [this] });
  }

  bitcast(type: ElementType): Term {
    return this.builder.compute(type, { kind: "bitcast", operands: [this] });
  }

  /** The real part, which is all there is of a real number. */
  real(): Term {
    return isComplex(this.type)
      ? this.builder.compute(realOf(this.type), { kind: "part", operands: [this], which: 0 })
      : this;
  }

  imaginary(): Term {
    if (!isComplex(this.type)) return this.like(0);
    return this.builder.compute(realOf(this.type), { kind: "part", operands: [this], which: 1 });
  }

  /** The complex number that has this float32 or float64 as its real part. */
  withImaginary(imaginary: Input): Term {
    return this.builder.compute(complexOf(this.type), { kind: "compose", operands: [this, this.like(imaginary)] });
  }

  conjugate(): Term {
    return isComplex(this.type) ? this.real().withImaginary(this.imaginary().neg()) : this;
  }

  shuffleXor(distance: number): Term {
    return this.builder.compute(this.type, { kind: "shuffle", operands: [this], distance });
  }

  mix(other: Term, order: readonly number[]): Term {
    return this.builder.compute(this.type, { kind: "mix", operands: [this, other], order });
  }

  exchange(thread: Term): Term {
    return this.builder.compute(this.type, { kind: "exchange", operands: [this, thread.to("int32")] });
  }

  firstLane(): Term {
    return this.builder.compute(this.type, { kind: "firstLane", operands: [this] });
  }

  private apply(primitive: Primitive, ...others: Input[]): Term {
    const operands = [this, ...others.map((other) => this.like(other))];
    const type = signatureOf(primitive).compares ? "bool" : this.type;
    return this.builder.compute(type, { kind: "primitive", primitive, operands });
  }

  // Only integers fold: x + 0 and x * 0 are not identities for floats.
  private isExactly(input: Input, value: number): boolean {
    return isInteger(this.type) && (input instanceof Term ? input.literal : input) === value;
  }
}

/** A mutable local. */
export interface Cell {
  get(): Term;
  set(value: Input): void;
}

/** Writes one kernel, statement by statement. Control flow takes callbacks, which run once, while building. */
export class Builder {
  /** How many blocks are open. */
  depth = 0;
  /** Whether it has a user's loop, so that nothing says how long even one thread will run. */
  isOpenEnded = false;
  private readonly parameters: Parameter[] = [];
  private readonly memories: Memory[] = [];
  private readonly tables = new Map<readonly Literal[], Memory>();
  // Constants come first, so that each is visible everywhere.
  private readonly constants: Block = [];
  private readonly body: Block = [];
  private block = this.body;
  private idCount: number;

  /** A pass that adds to a kernel starts its ids after that kernel's. */
  constructor(firstId = 0) {
    this.idCount = firstId;
  }

  /** A measure of the code so far. */
  get size(): number {
    return this.idCount;
  }

  scalarParameter(type: ScalarType): Term {
    const term = this.fresh(type);
    this.parameters.push(term);
    return term;
  }

  bufferParameter(type: ElementType): Memory {
    const memory: Memory = { id: this.idCount++, type, space: "global" };
    this.parameters.push(memory);
    return memory;
  }

  /** Uninitialised scratch, for one lane, for one thread, or shared by a group. */
  scratch(space: "lane" | "private" | "shared", type: ElementType, length: number): Memory {
    const memory: Memory = { id: this.idCount++, type, space, length };
    this.memories.push(memory);
    return memory;
  }

  /** A read-only table. The same list gives the same table. */
  table(type: ElementType, values: readonly Literal[]): Memory {
    let memory = this.tables.get(values);
    if (!memory) {
      memory = { id: this.idCount++, type, space: "constant", values: values.map((value) => literalOf(type, value)) };
      this.tables.set(values, memory);
      this.memories.push(memory);
    }
    return memory;
  }

  constant(type: ScalarType, value: Literal): Term {
    const result = this.fresh(type);
    result.literal = literalOf(type, value);
    this.constants.push({ kind: "constant", result, value: result.literal });
    return result;
  }

  term(type: ScalarType, input: Input): Term {
    return input instanceof Term ? input : this.constant(type, input);
  }

  index(input: Input): Term {
    return this.term("index", input);
  }

  position(position: Position): Term {
    return this.compute("index", { kind: "position", position });
  }

  variable(initial: Term): Cell {
    const variable: Variable = { id: this.idCount++, type: initial.type, lanes: 1, mutable: true };
    this.emit({ kind: "declare", variable, value: initial });
    return {
      get: () => this.compute(variable.type, { kind: "read", variable }),
      set: (value) => this.emit({ kind: "write", variable, value: initial.like(value) }),
    };
  }

  load(memory: Memory, index: Input, hints?: AccessHints): Term {
    return this.compute(memory.type, { kind: "load", memory, index: this.index(index), ...hints });
  }

  store(memory: Memory, index: Input, value: Input, hints?: AccessHints): void {
    this.emit({ kind: "store", memory, index: this.index(index), value: this.term(memory.type, value), ...hints });
  }

  atomic(operation: AtomicOperation, memory: Memory, index: Input, ...inputs: Input[]): Term {
    const operands = inputs.map((input) => this.term(memory.type, input));
    return this.compute(memory.type, { kind: "atomic", operation, memory, index: this.index(index), operands });
  }

  /** `origin` says where in a user's function it is. */
  barrier(origin?: () => string): void {
    this.emit({ kind: "barrier", origin });
  }

  /** Vectorised, a branch costs nothing unless one of the lanes takes it. */
  if(condition: Term, whenTrue: () => void, whenFalse: () => void = () => {}): void {
    this.emit({ kind: "if", condition, whenTrue: this.record(whenTrue), whenFalse: this.record(whenFalse) });
  }

  for(start: Input, end: Input, step: Input, body: (counter: Term) => void): void {
    const counter = this.fresh("index");
    const bounds = { start: this.index(start), end: this.index(end), step: this.index(step) };
    this.emit({ kind: "for", counter, ...bounds, body: this.record(() => body(counter)) });
  }

  while(holds: () => Term, body: () => void): void {
    const test: Block = [];
    const condition = this.into(test, holds);
    this.emit({ kind: "while", test, condition, body: this.record(body) });
  }

  /** Runs the body on `width` lanes at once. Variables declared inside belong to a lane; those outside take only what all lanes share. */
  lanes(width: number, body: (lane: Term) => void): void {
    const lane = this.fresh("index");
    this.emit({ kind: "lanes", width, lane, body: this.record(() => body(lane)) });
  }

  compute(type: ScalarType, computation: Unassigned<Computation>): Term {
    const result = this.fresh(type);
    this.emit({ ...computation, result });
    return result;
  }

  finish(
    name: string,
    { groupSize = 1, indexBits = 64 }: Partial<Pick<Kernel, "groupSize" | "indexBits">> = {},
  ): Kernel {
    const { parameters, memories, idCount } = this;
    // The statements leave, since closures that outlive the kernel's compilation may still reach this builder.
    const body = [...this.constants.splice(0), ...this.body.splice(0)];
    return { name, parameters, memories, body, groupSize, indexBits, idCount };
  }

  private fresh(type: ScalarType): Term {
    return new Term(this, this.idCount++, type);
  }

  emit(statement: Statement): void {
    this.block.push(statement);
  }

  /** The statements that `build` writes, which are kept out of the current block. */
  record(build: () => void): Block {
    const block: Block = [];
    this.into(block, build);
    return block;
  }

  private into<T>(block: Block, build: () => T): T {
    const outer = this.block;
    this.block = block;
    this.depth++;
    const result = build();
    this.depth--;
    this.block = outer;
    return result;
  }
}
