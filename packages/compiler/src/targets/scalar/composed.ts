// What scalar machines make of their simpler operations.
import type { AtomicOperation, Memory } from "../../ir/nodes.ts";
import type { Primitive } from "../../ir/primitives.ts";
import { bitsOf, type ElementType, isFloat, literalOf } from "../../ir/types.ts";
import type { Scalar, ScalarMachine } from "./machine.ts";

export const number = (machine: ScalarMachine, type: ElementType, value: number): Scalar =>
  machine.constant(type, literalOf(type, value));

export function primitive(machine: ScalarMachine, operation: Primitive, operands: readonly Scalar[]): Scalar {
  const [a, b] = operands;
  switch (operation) {
    case "min":
      return machine.select(machine.apply("lt", [a, b]), a, b);
    case "max":
      return machine.select(machine.apply("lt", [b, a]), a, b);
    case "mulAdd":
      return machine.apply("fma", operands);
    // Compilers for GPUs are tested on what LLVM writes, which has neither of these. Intel's exits on `OpLogicalNot`.
    case "not":
      return machine.apply("xor", [a, number(machine, a.type, -1)]);
    case "neg":
      return isFloat(a.type) ? machine.apply("neg", [a]) : machine.apply("sub", [number(machine, a.type, 0), a]);
    case "shl":
    case "shr":
      return machine.apply(operation, [a, machine.apply("and", [b, number(machine, b.type, bitsOf(b.type) - 1)])]);
    default:
      return machine.apply(operation, operands);
  }
}

export function convert(machine: ScalarMachine, value: Scalar, type: ElementType): Scalar {
  if (value.type === type) return value;
  if (value.type === "bool") return machine.select(value, number(machine, type, 1), number(machine, type, 0));
  return type === "bool" ? machine.apply("ne", [value, number(machine, value.type, 0)]) : machine.convert(value, type);
}

const wordFor = (type: ElementType): ElementType => (bitsOf(type) > 32 ? "uint64" : "uint32");

/** Threads exchange 32-bit words, so narrower values are widened and wider ones split. */
export function shuffle(machine: ScalarMachine, value: Scalar, mode: "xor" | "from", thread: Scalar): Scalar {
  const word = wordFor(value.type);
  const recast = (from: Scalar, type: ElementType): Scalar =>
    isFloat(value.type) ? machine.bitcast(from, type) : convert(machine, from, type);
  const exchange = (part: Scalar): Scalar =>
    convert(machine, machine.shuffle(convert(machine, part, "uint32"), mode, convert(machine, thread, "uint32")), word);
  const bits = recast(value, word);
  if (word === "uint32") return recast(exchange(bits), value.type);
  const half = number(machine, word, 32);
  const upper = machine.apply("shl", [exchange(machine.apply("shr", [bits, half])), half]);
  return recast(machine.apply("or", [upper, exchange(bits)]), value.type);
}

/** Floats go through their bits, since atomics on floats are optional, and differ over NaN and subnormals. */
export function atomic(
  machine: ScalarMachine,
  operation: AtomicOperation,
  memory: Memory,
  index: Scalar,
  operands: readonly Scalar[],
): Scalar {
  const { type } = memory;
  if (!isFloat(type)) return machine.atomic(operation, memory, index, operands);
  const word = wordFor(type);
  const [value] = operands;
  if (operation === "exchange")
    return machine.bitcast(machine.atomic(operation, memory, index, [machine.bitcast(value, word)]), type);

  const found = machine.local(number(machine, word, 0));
  const attemptFails = (): Scalar => {
    const guess = found.get();
    const next = primitive(machine, operation as Primitive, [value, machine.bitcast(guess, type)]);
    const old = machine.atomic("compareExchange", memory, index, [machine.bitcast(next, word), guess]);
    found.set(old);
    return machine.apply("ne", [old, guess]);
  };
  machine.loop(attemptFails, () => {});
  return machine.bitcast(found.get(), type);
}

/** An update of 64 bits as two of 32. The element comes out right, but no thread can learn a value that it had. */
export function atomicInHalves(
  machine: ScalarMachine,
  operation: "add" | "and" | "or" | "xor",
  memory: Memory,
  index: Scalar,
  value: Scalar,
): void {
  const upper = machine.apply("shr", [value, number(machine, value.type, 32)]);
  const [low, high] = [value, upper].map((half) => convert(machine, half, "uint32"));
  // Twice an index may not fit its own type.
  const place = convert(machine, index, "int64");
  const first = machine.apply("add", [place, place]);
  const second = machine.apply("add", [first, number(machine, "int64", 1)]);
  const old = machine.atomic(operation, memory, first, [low]);
  if (operation !== "add") {
    machine.atomic(operation, memory, second, [high]);
    return;
  }
  const carry = convert(machine, machine.apply("lt", [machine.apply("add", [old, low]), old]), "uint32");
  const rest = machine.apply("add", [high, carry]);
  machine.branch(convert(machine, rest, "bool"), () => machine.atomic("add", memory, second, [rest]));
}
