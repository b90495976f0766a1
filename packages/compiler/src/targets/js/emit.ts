import {
  type Block,
  type Computation,
  isMemory,
  type Kernel,
  type Memory,
  type Register,
  type StatementOf,
} from "../../ir/nodes.ts";
import type { Primitive } from "../../ir/primitives.ts";
import {
  type BasicType,
  bitsOf,
  isBigInteger,
  isFloat,
  isSigned,
  type Literal,
  type ScalarType,
  TYPED_ARRAYS,
} from "../../ir/types.ts";
import { runtime } from "./runtime.ts";

/** Runs groups `0` to `groups - 1` in order. A buffer argument is a typed array of its element type. */
export type JsKernel = (groups: number, ...args: (Literal | ArrayBufferView)[]) => void;

const name = ({ id }: Register | Memory): string => `v${id}`;

function literal(value: Literal): string {
  if (typeof value === "bigint") return `${value}n`;
  return Object.is(value, -0) ? "-0" : String(value);
}

/** Rounds or wraps a JavaScript result to the type. */
function fit(type: ScalarType, code: string): string {
  if (type === "float32") return `Math.fround(${code})`;
  if (type === "float64" || type === "index") return code;
  if (type === "bool") return `(${code}) !== 0`;
  if (isBigInteger(type)) return `BigInt.as${isSigned(type) ? "Int" : "Uint"}N(64, ${code})`;
  const spare = 32 - bitsOf(type);
  return `(${code}) << ${spare} ${isSigned(type) ? ">>" : ">>>"} ${spare}`;
}

const OPERATORS = {
  add: "+",
  sub: "-",
  rem: "%",
  and: "&",
  or: "|",
  xor: "^",
  eq: "===",
  ne: "!==",
  lt: "<",
  le: "<=",
};

function primitive(operation: Primitive, type: ScalarType, [a, b, c]: string[]): string {
  const isSmallInteger = !isFloat(type) && !isBigInteger(type) && type !== "index";
  switch (operation) {
    case "add":
    case "sub":
    case "rem":
    case "and":
    case "or":
    case "xor":
      return fit(type, `${a} ${OPERATORS[operation]} ${b}`);
    case "eq":
    case "ne":
    case "lt":
    case "le":
      return `${a} ${OPERATORS[operation]} ${b}`;
    case "mul":
      return fit(type, isSmallInteger ? `Math.imul(${a}, ${b})` : `${a} * ${b}`);
    case "div":
      return type === "index" ? `Math.trunc(${a} / ${b})` : fit(type, `${a} / ${b}`);
    case "neg":
      return fit(type, `-${a}`);
    case "min":
    case "max":
      return `${a} ${operation === "min" ? "<" : ">"} ${b} ? ${a} : ${b}`;
    case "abs":
    case "sqrt":
    case "floor":
    case "ceil":
    case "trunc":
      return fit(type, `Math.${operation}(${a})`);
    case "roundEven":
      return `runtime.roundEven(${a})`;
    case "copySign":
      return `runtime.copySign(${a}, ${b})`;
    case "fma":
      return `runtime.fma${bitsOf(type)}(${a}, ${b}, ${c})`;
    case "mulAdd":
      return fit(type, `${fit(type, `${a} * ${b}`)} + ${c}`);
    case "not":
      return type === "bool" ? `!${a}` : fit(type, `~${a}`);
    case "shl":
    case "shr": {
      const operator = operation === "shl" ? "<<" : type === "uint32" ? ">>>" : ">>";
      return fit(type, `${a} ${operator} (${b} & ${isBigInteger(type) ? "63n" : bitsOf(type) - 1})`);
    }
  }
}

function convert(from: ScalarType, to: ScalarType, code: string): string {
  if (isBigInteger(to)) return fit(to, isFloat(from) ? `runtime.floatToBigint(${code})` : `BigInt(${code})`);
  if (isBigInteger(from) && to === "float32") return `runtime.bigintToFloat32(${code})`;
  if (isBigInteger(from) && bitsOf(to) <= 32) return fit(to, `Number(BigInt.asIntN(32, ${code}))`);
  // An index may be −0 here, and an integer never is.
  if (from === "index") return fit(to, `${code} + 0`);
  return to === "index" ? `Math.trunc(Number(${code}))` : fit(to, `Number(${code})`);
}

function expression(statement: Computation): string {
  const { type } = statement.result;
  const operands = "operands" in statement ? statement.operands.map(name) : [];
  switch (statement.kind) {
    case "constant":
      return literal(statement.value);
    case "primitive":
      return primitive(statement.primitive, statement.operands[0].type, operands);
    case "select":
      return `${operands[0]} ? ${operands[1]} : ${operands[2]}`;
    case "convert":
      return convert(statement.operands[0].type, type, operands[0]);
    case "bitcast":
      return `(runtime.bits.${statement.operands[0].type}[0] = ${operands[0]}, runtime.bits.${type}[0])`;
    case "position":
      return statement.position === "group" ? "group" : "0";
    case "firstLane":
      return operands[0];
    case "read":
      return name(statement.variable);
    case "load":
      return `${name(statement.memory)}[${name(statement.index)}]${type === "bool" ? " !== 0" : ""}`;
    default:
      throw new Error(`The JavaScript target runs one lane, so it has no "${statement.kind}".`);
  }
}

function atomicUpdate({ operation, operands, result }: StatementOf<"atomic">, old: string): string {
  const [value, expected] = operands.map(name);
  if (operation === "exchange") return value;
  return operation === "compareExchange"
    ? `${old} === ${expected} ? ${value} : ${old}`
    : primitive(operation, result.type, [value, old]);
}

function block(statements: Block): string {
  const lines = statements.map((statement) => {
    switch (statement.kind) {
      case "declare":
        return `let ${name(statement.variable)} = ${name(statement.value)};`;
      case "write":
        return `${name(statement.variable)} = ${name(statement.value)};`;
      case "store":
        return `${name(statement.memory)}[${name(statement.index)}] = ${name(statement.value)};`;
      case "if":
        return `if (${name(statement.condition)}) ${block(statement.whenTrue)} else ${block(statement.whenFalse)}`;
      case "for": {
        const [i, start, end, step] = [statement.counter, statement.start, statement.end, statement.step].map(name);
        return `for (let ${i} = ${start}; ${i} < ${end}; ${i} += ${step}) ${block(statement.body)}`;
      }
      case "while":
        return `for (;;) ${block(statement.test).slice(0, -1)}if (!${name(statement.condition)}) break;\n${block(statement.body)}}`;
      case "atomic": {
        const [element, old] = [`${name(statement.memory)}[${name(statement.index)}]`, name(statement.result)];
        return `const ${old} = ${element};\n${element} = ${atomicUpdate(statement, old)};`;
      }
      case "lanes":
      case "barrier":
        throw new Error(`The JavaScript target runs one thread, so it has no "${statement.kind}".`);
      default:
        return `const ${name(statement.result)} = ${expression(statement)};`;
    }
  });
  return `{\n${lines.join("\n")}\n}`;
}

/** The source of a function body that, given `runtime`, returns the kernel. */
function emitJs(kernel: Kernel): string {
  const memories = kernel.memories.map((memory) => {
    const contents = "values" in memory ? `[${memory.values.map(literal)}]` : "length" in memory && memory.length;
    return `const ${name(memory)} = new ${TYPED_ARRAYS[memory.type as BasicType].name}(${contents});`;
  });
  const parameters = kernel.parameters.map((each) => `${name(each)} /* ${each.type}${isMemory(each) ? "[]" : ""} */`);
  return [
    '"use strict";',
    ...memories,
    `return function ${kernel.name}(${["groups", ...parameters].join(", ")}) {`,
    ...kernel.parameters
      .filter((each) => !isMemory(each) && each.type === "float32")
      .map((each) => `${name(each)} = ${fit(each.type, name(each))};`),
    `for (let group = 0; group < groups; group++) ${block(kernel.body)}`,
    "};",
  ].join("\n");
}

/** Compiles a scalar kernel to a JavaScript function. */
export function compileJs(kernel: Kernel): JsKernel {
  return new Function("runtime", emitJs(kernel))(runtime);
}
