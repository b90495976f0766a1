import { Builder, type Cell, Term } from "../ir/builder.ts";
import { halfBits } from "../ir/half.ts";
import {
  type Access,
  type Block,
  type Computation,
  inputsOf,
  isMemory,
  type Kernel,
  type Memory,
  mapBlocks,
  type Register,
  type Statement,
  statementsIn,
} from "../ir/nodes.ts";
import { type BasicType, isBasic, isComplex, isHalf, realOf, type ScalarType } from "../ir/types.ts";
import { ON_COMPLEX } from "../math/complex-arithmetic.ts";
import { decodeHalf, encodeHalf } from "../math/half.ts";

/**
 * Rewrites complex numbers and 16-bit floats in the types that every target has. A complex value becomes its two parts.
 * A 16-bit float becomes its bits, and computes as a float32 that is then rounded.
 */
export function expand(kernel: Kernel): Kernel {
  const hasOthers =
    kernel.parameters.some(({ type }) => !isBasic(type)) || statementsIn(kernel.body).some(needsExpanding);
  if (!hasOthers) return kernel;
  const builder = new Builder(kernel.idCount);
  const expander = new Expander(builder);
  for (const statement of expander.block(kernel.body)) builder.emit(statement);
  const { body, idCount } = builder.finish(kernel.name);
  const parameters = kernel.parameters.map((parameter) => (isMemory(parameter) ? stored(parameter) : parameter));
  return { ...kernel, parameters, memories: kernel.memories.map(stored), body, idCount };
}

function needsExpanding(statement: Statement): boolean {
  return [...inputsOf(statement), ...("result" in statement ? [statement.result] : [])].some(
    ({ type }) => !isBasic(type),
  );
}

/** A complex64 is kept as one word, so that neighbouring elements still make one vector. */
const STORED: Partial<Record<ScalarType, BasicType>> = {
  float16: "uint16",
  bfloat16: "uint16",
  complex64: "uint64",
  complex128: "float64",
};

function stored(memory: Memory): Memory {
  const type = STORED[memory.type];
  if (!type) return memory;
  return "length" in memory && memory.type === "complex128"
    ? { ...memory, type, length: 2 * memory.length }
    : { ...memory, type };
}

class Expander {
  private readonly builder: Builder;
  /** What each expanded register has become, and what stands for a basic one that came of an expansion. */
  private readonly values = new Map<number, Term[]>();
  private readonly cells = new Map<number, Cell[]>();

  constructor(builder: Builder) {
    this.builder = builder;
  }

  block(statements: Block): Block {
    return this.builder.record(() => {
      for (const statement of statements) {
        if (!needsExpanding(statement)) this.builder.emit(mapBlocks(statement, (inner) => this.block(inner)));
        else if ("result" in statement) this.define(statement.result, this.computation(statement));
        else this.effect(statement);
      }
    });
  }

  /** A basic result keeps its register, so that the statements that use it need no change. */
  private define(result: Register, terms: Term[]): void {
    if (!isBasic(result.type)) this.values.set(result.id, terms);
    else
      this.builder.emit({
        kind: "select",
        operands: [this.builder.constant("bool", true), terms[0], terms[0]],
        result,
      });
  }

  private computation(statement: Computation): Term[] {
    const { builder } = this;
    const { type } = statement.result;
    const operands = "operands" in statement ? statement.operands.map((operand) => this.get(operand)) : [];
    const [first, second, third] = operands;
    switch (statement.kind) {
      case "constant":
        if (isHalf(type)) return [builder.constant("uint16", halfBits(type, Number(statement.value)))];
        return [statement.value, 0].map((part) => builder.constant(realOf(type), part));
      case "primitive": {
        const [{ type: given }] = statement.operands;
        if (!isHalf(given)) return ON_COMPLEX[statement.primitive]?.(...operands) as Term[];
        const singles = operands.map(([bits]) => decodeHalf(given, bits));
        const computed = builder.compute(type === "bool" ? type : "float32", { ...statement, operands: singles });
        return [type === "bool" ? computed : encodeHalf(given, computed)];
      }
      case "convert":
        return this.convert(first, statement.operands[0].type, type);
      case "bitcast":
        return [first[0].to(isHalf(type) ? "uint16" : type)];
      case "part":
        return [first[statement.which]];
      case "compose":
        return [first[0], second[0]];
      case "select":
        return second.map((part, at) => first[0].select(part, third[at]));
      case "shuffle":
        return first.map((part) => part.shuffleXor(statement.distance));
      case "mix":
        return first.map((part, at) => part.mix(second[at], statement.order));
      case "exchange":
        return first.map((part) => part.exchange(second[0]));
      case "firstLane":
        return first.map((part) => part.firstLane());
      case "read":
        return (this.cells.get(statement.variable.id) as Cell[]).map((cell) => cell.get());
      case "load": {
        const words = this.places(statement).map(([memory, index, hints]) => builder.load(memory, index, hints));
        return type === "complex64"
          ? [words[0], words[0].shr(32)].map((word) => word.to("uint32").bitcast("float32"))
          : words;
      }
      default:
        throw new Error(`Invalid IR: "${statement.kind}" does not take ${type}.`);
    }
  }

  private effect(statement: Statement): void {
    const { builder } = this;
    if (statement.kind === "declare") {
      this.cells.set(
        statement.variable.id,
        this.get(statement.value).map((part) => builder.variable(part)),
      );
    } else if (statement.kind === "write") {
      for (const [at, part] of this.get(statement.value).entries())
        this.cells.get(statement.variable.id)?.[at].set(part);
    } else if (statement.kind === "store") {
      const parts = this.get(statement.value);
      const word = (at: number): Term => parts[at].bitcast("uint32").to("uint64");
      const words = statement.memory.type === "complex64" ? [word(0).or(word(1).shl(32))] : parts;
      for (const [at, [memory, index, hints]] of this.places(statement).entries())
        builder.store(memory, index, words[at], hints);
    }
  }

  private convert(parts: Term[], from: ScalarType, to: ScalarType): Term[] {
    const [real, imaginary] = isHalf(from) ? [decodeHalf(from, parts[0])] : parts;
    if (isHalf(to)) return [encodeHalf(to, real)];
    if (!isComplex(to)) return [real.to(to)];
    return [real.to(realOf(to)), imaginary?.to(realOf(to)) ?? this.builder.constant(realOf(to), 0)];
  }

  private places({ memory, index, aligned, streaming, ahead }: Access) {
    const [at] = this.get(index);
    if (memory.type !== "complex128") return [[stored(memory), at, { aligned, streaming, ahead }] as const];
    return [0, 1].map((part) => [stored(memory), at.mul(2).add(part), {}] as const);
  }

  private get({ id, type }: Register): Term[] {
    return this.values.get(id) ?? [new Term(this.builder, id, type)];
  }
}
