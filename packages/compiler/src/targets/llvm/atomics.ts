import type { StatementOf } from "../../ir/nodes.ts";
import { isFloat, isSigned } from "../../ir/types.ts";
import { primitive } from "./arithmetic.ts";
import { addressOf } from "./memory.ts";
import { type Operand, spell, type Writer } from "./writer.ts";

type Atomic = StatementOf<"atomic">;

function instructionOf({ operation, result: { type } }: Atomic): string {
  if (operation === "exchange") return "xchg";
  if (isFloat(type)) return `f${operation}`;
  return (operation === "min" || operation === "max") && !isSigned(type) ? `u${operation}` : operation;
}

/** No other thread sees private memory, so plain instructions do, and are many times faster. */
function updatePrivately(
  writer: Writer,
  { operation, result }: Atomic,
  address: Operand,
  [value, expected]: Operand[],
): Operand {
  const old = writer.assign(value.type, `load ${value.type}, ${spell(address)}`);
  const model = { ...result, lanes: 1 };
  let next = value;
  if (operation === "compareExchange") {
    next = writer.assign(
      value.type,
      `select ${[primitive(writer, "eq", model, [old, expected]), value, old].map(spell).join(", ")}`,
    );
  } else if (operation !== "exchange") {
    next = primitive(writer, operation, model, [value, old]);
  }
  writer.line(`store ${spell(next)}, ${spell(address)}`);
  return old;
}

/** LLVM's `fmin` and `fmax` treat NaN otherwise than our primitives, and start with a load that is not atomic. */
function updateByExchange(writer: Writer, { operation, result }: Atomic, address: Operand, value: Operand): Operand {
  const word = `i${writer.bits(result.type)}`;
  const guess = writer.allocate(word, 8);
  const [retry, done] = [writer.name(), writer.name()];
  writer.line(`store ${word} 0, ${spell(guess)}`);
  writer.line(`br label %${retry}`);
  writer.label(retry);
  const expected = writer.assign(word, `load ${word}, ${spell(guess)}`);
  const old = writer.cast("bitcast", expected, value.type);
  const next = writer.cast(
    "bitcast",
    primitive(writer, operation as "min", { ...result, lanes: 1 }, [value, old]),
    word,
  );
  const pair = compareExchange(writer, address, expected, next);
  writer.line(`store ${spell(writer.assign(word, `extractvalue ${spell(pair)}, 0`))}, ${spell(guess)}`);
  writer.line(`br ${spell(writer.assign("i1", `extractvalue ${spell(pair)}, 1`))}, label %${done}, label %${retry}`);
  writer.label(done);
  return old;
}

/** Gives a pair of the old value and whether it was replaced. */
function compareExchange(writer: Writer, address: Operand, expected: Operand, value: Operand): Operand {
  const operands = [address, expected, value].map(spell).join(", ");
  return writer.assign(`{ ${value.type}, i1 }`, `cmpxchg ${operands} monotonic monotonic`);
}

function update(writer: Writer, statement: Atomic, address: Operand, operands: Operand[]): Operand {
  if (statement.memory.space === "private") return updatePrivately(writer, statement, address, operands);
  const [value, expected] = operands;
  if (isFloat(statement.result.type) && (statement.operation === "min" || statement.operation === "max"))
    return updateByExchange(writer, statement, address, value);
  if (!expected)
    return writer.assign(
      value.type,
      `atomicrmw ${instructionOf(statement)} ${spell(address)}, ${spell(value)} monotonic`,
    );
  return writer.assign(value.type, `extractvalue ${spell(compareExchange(writer, address, expected, value))}, 0`);
}

export function atomic(writer: Writer, statement: Atomic): Operand {
  const { type, lanes } = statement.result;
  const addresses = addressOf(writer, statement);
  const operands = statement.operands.map((operand) => writer.get(operand));
  if (lanes === 1) return update(writer, statement, addresses, operands);

  const vector = writer.typeOf(type, lanes);
  const results = writer.allocate(vector, 64);
  writer.line(`store ${vector} zeroinitializer, ${spell(results)}`);
  const current = (): Operand => writer.assign(vector, `load ${vector}, ${spell(results)}`);
  for (let lane = 0; lane < lanes; lane++) {
    const pick = (from: Operand): Operand =>
      writer.assign(from.type.replace(/<\d+ x (.*)>/, "$1"), `extractelement ${spell(from)}, i32 ${lane}`);
    const run = (): void => {
      const old = update(writer, statement, pick(addresses), operands.map(pick));
      const filled = writer.assign(vector, `insertelement ${spell(current())}, ${spell(old)}, i32 ${lane}`);
      writer.line(`store ${spell(filled)}, ${spell(results)}`);
    };
    if (statement.mask) writer.branch(pick(writer.get(statement.mask)), run);
    else run();
  }
  return current();
}
