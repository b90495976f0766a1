import type { Block, Computation, Kernel, Register, Statement } from "../../ir/nodes.ts";
import { constant, convert, divideAsFloats, isNarrowIntegerVector, primitive } from "./arithmetic.ts";
import { atomic } from "./atomics.ts";
import { declareMemory, load, store } from "./memory.ts";
import type { Platform } from "./platform.ts";
import { int32, literalText, type Operand, spell, vectorConstant, Writer } from "./writer.ts";

/** The LLVM assembly of a module with one function, which has the kernel's name. */
export function emitLlvm(kernel: Kernel, platform: Platform): string {
  const writer = new Writer(kernel);
  const head = platform.open(writer, kernel);
  for (const memory of kernel.memories) declareMemory(writer, platform, memory);
  new Emitter(writer, platform).block(kernel.body);
  return [...writer.globals, `${head} {`, "entry:", ...writer.entry, ...writer.body, "  ret void", "}", ""].join("\n");
}

const laneNumbers = (lanes: number): number[] => Array.from({ length: lanes }, (_, lane) => lane);

class Emitter {
  private readonly writer: Writer;
  private readonly platform: Platform;

  constructor(writer: Writer, platform: Platform) {
    this.writer = writer;
    this.platform = platform;
  }

  block(statements: Block): void {
    for (const statement of statements) {
      if ("result" in statement) this.writer.set(statement.result, this.computation(statement));
      else this.effect(statement);
    }
  }

  private computation(statement: Computation): Operand {
    const { writer } = this;
    const { result } = statement;
    const type = writer.typeOf(result.type, result.lanes);
    const operands = "operands" in statement ? statement.operands.map((operand) => writer.get(operand)) : [];
    const [first] = operands;
    switch (statement.kind) {
      case "constant":
        return constant(writer, result, literalText(result.type, statement.value));
      case "primitive": {
        const operation = statement.primitive === "mulAdd" && this.platform.hasFma ? "fma" : statement.primitive;
        if (operation === "div" && this.platform.dividesAsFloats && isNarrowIntegerVector(result)) {
          return divideAsFloats(writer, result, operands);
        }
        return primitive(writer, operation, statement.operands[0], operands);
      }
      case "select":
        return writer.assign(type, `select ${operands.map(spell).join(", ")}`);
      case "convert":
        return convert(writer, first, statement.operands[0].type, result);
      case "bitcast":
        return writer.cast("bitcast", first, type);
      case "position":
        return this.platform.position(writer, statement.position);
      case "shuffle": {
        if (result.lanes === 1)
          return this.shuffleThreads(first, writer.bits(result.type), "xor", int32(statement.distance));
        const partners = laneNumbers(result.lanes).map((lane) => lane ^ statement.distance);
        return this.permute(first, partners);
      }
      case "mix": {
        const order = vectorConstant("i32", statement.order);
        return writer.assign(type, `shufflevector ${[...operands, order].map(spell).join(", ")}`);
      }
      case "exchange":
        if (result.lanes > 1) return this.permuteBy(first, operands[1], result);
        return this.shuffleThreads(first, writer.bits(result.type), "from", operands[1]);
      case "atomic":
        return atomic(writer, statement);
      case "firstLane":
        return writer.assign(type, `extractelement ${spell(first)}, i32 0`);
      case "splat": {
        const seeded = writer.assign(type, `insertelement ${type} undef, ${spell(first)}, i32 0`);
        return this.permute(seeded, Array(result.lanes).fill(0));
      }
      case "anyLane":
        return writer.intrinsic(`vector.reduce.or.v${statement.operands[0].lanes}i1`, type, [first]);
      case "laneNumbers":
        return vectorConstant(writer.typeOf(result.type), laneNumbers(result.lanes));
      case "read":
        return writer.assign(type, `load ${type}, ${spell(writer.get(statement.variable))}`);
      case "load":
        return load(writer, statement);
      default:
        throw new Error("Invalid IR: a kernel reached the LLVM target without being lowered.");
    }
  }

  private effect(statement: Exclude<Statement, Computation>): void {
    const { writer } = this;
    switch (statement.kind) {
      case "declare":
      case "write": {
        const value = writer.get(statement.value);
        if (statement.kind === "declare") writer.set(statement.variable, writer.allocate(value.type, 64));
        writer.line(`store ${spell(value)}, ${spell(writer.get(statement.variable))}`);
        break;
      }
      case "store":
        store(writer, statement);
        break;
      case "barrier":
        this.group.barrier(writer);
        break;
      case "if":
        writer.branch(
          writer.get(statement.condition),
          () => this.block(statement.whenTrue),
          () => this.block(statement.whenFalse),
        );
        break;
      case "for": {
        const { counter } = statement;
        const [start, end, step] = [statement.start, statement.end, statement.step].map((bound) => writer.get(bound));
        const cell = writer.allocate(start.type, 8);
        writer.line(`store ${spell(start)}, ${spell(cell)}`);
        const test = (): Operand => {
          writer.set(counter, writer.assign(start.type, `load ${start.type}, ${spell(cell)}`));
          return primitive(writer, "lt", counter, [writer.get(counter), end]);
        };
        this.loop(test, statement.body, () =>
          writer.line(`store ${spell(primitive(writer, "add", counter, [writer.get(counter), step]))}, ${spell(cell)}`),
        );
        break;
      }
      case "while": {
        const test = (): Operand => {
          this.block(statement.test);
          return writer.get(statement.condition);
        };
        this.loop(test, statement.body);
        break;
      }
      case "lanes":
        throw new Error("Invalid IR: a kernel reached the LLVM target without being lowered.");
    }
  }

  private loop(test: () => Operand, body: Block, advance?: () => void): void {
    const { writer } = this;
    const [head, round, after] = [writer.name(), writer.name(), writer.name()];
    writer.line(`br label %${head}`);
    writer.label(head);
    writer.line(`br ${spell(test())}, label %${round}, label %${after}`);
    writer.label(round);
    this.block(body);
    advance?.();
    writer.line(`br label %${head}`);
    writer.label(after);
  }

  private permute(vector: Operand, lanes: number[]): Operand {
    const order = vectorConstant("i32", lanes);
    return this.writer.assign(vector.type, `shufflevector ${spell(vector)}, ${vector.type} undef, ${spell(order)}`);
  }

  /** The code generator makes one instruction of this, where the processor has it. */
  private permuteBy(vector: Operand, order: Operand, { type, lanes }: Register): Operand {
    const { writer } = this;
    return laneNumbers(lanes).reduce((result, lane) => {
      const from = writer.assign("i32", `extractelement ${spell(order)}, i32 ${lane}`);
      const element = writer.assign(writer.typeOf(type), `extractelement ${spell(vector)}, ${spell(from)}`);
      return writer.assign(vector.type, `insertelement ${spell(result)}, ${spell(element)}, i32 ${lane}`);
    }, vector);
  }

  /** Threads exchange 32-bit words, so narrower values are widened and wider ones split. */
  private shuffleThreads(value: Operand, bits: number, mode: "xor" | "from", thread: Operand): Operand {
    const { writer } = this;
    const integer = writer.cast("bitcast", value, `i${bits}`);
    const exchange = (word: Operand): Operand =>
      writer.cast(
        bits > 32 ? "zext" : "trunc",
        this.group.shuffle(writer, writer.cast(bits > 32 ? "trunc" : "zext", word, "i32"), mode, thread),
        integer.type,
      );
    let result = exchange(integer);
    if (bits > 32) {
      const upper = exchange(writer.assign("i64", `lshr ${spell(integer)}, 32`));
      result = writer.assign("i64", `or ${spell(result)}, ${writer.assign("i64", `shl ${spell(upper)}, 32`).text}`);
    }
    return writer.cast("bitcast", result, value.type);
  }

  private get group(): NonNullable<Platform["group"]> {
    if (!this.platform.group) throw new Error("Invalid IR: this target has one thread in a group.");
    return this.platform.group;
  }
}
