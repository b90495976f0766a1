import { type Access, type Block, inputsOf, type Kernel, type Register, type Statement } from "./nodes.ts";
import { signatureOf } from "./primitives.ts";
import { printStatement } from "./print.ts";
import { isComplex, isInteger, realOf, type ScalarType, TYPES } from "./types.ts";

type Shape = Pick<Register, "type" | "lanes">;

const same = (a: Shape, b: Shape): boolean => a.type === b.type && a.lanes === b.lanes;
const is = (register: Register, type: ScalarType, lanes = 1): boolean => same(register, { type, lanes });

function accessFits({ memory, index, stride, mask }: Access, value: Register): boolean {
  const indexFits = stride
    ? is(index, "index") && is(stride, "index") && !mask
    : is(index, "index") || is(index, "index", value.lanes);
  return indexFits && value.type === memory.type && (!mask || is(mask, "bool", value.lanes));
}

function typesFit(statement: Statement): boolean {
  switch (statement.kind) {
    case "primitive": {
      const { arity, accepts, compares } = signatureOf(statement.primitive);
      const [first] = statement.operands;
      const operandsFit = statement.operands.length === arity && statement.operands.every((each) => same(each, first));
      return operandsFit && accepts(first.type) && is(statement.result, compares ? "bool" : first.type, first.lanes);
    }
    case "select": {
      const [condition, ...sides] = statement.operands;
      return is(condition, "bool", statement.result.lanes) && sides.every((side) => same(side, statement.result));
    }
    case "convert":
      return statement.result.type !== "bool" && statement.operands[0].lanes === statement.result.lanes;
    case "bitcast": {
      const [from, to] = [statement.operands[0], statement.result];
      const hasBits = [from, to].every(({ type }) => type !== "bool" && type !== "index" && !isComplex(type));
      return hasBits && from.lanes === to.lanes && TYPES[from.type].bytes === TYPES[to.type].bytes;
    }
    case "part":
      return isComplex(statement.operands[0].type) && is(statement.result, realOf(statement.operands[0].type));
    case "compose":
      return (
        isComplex(statement.result.type) && statement.operands.every((part) => is(part, realOf(statement.result.type)))
      );
    case "shuffle":
      return same(statement.operands[0], statement.result);
    case "mix":
      return statement.operands.every((operand) => same(operand, statement.result));
    case "firstLane":
      return is(statement.result, statement.operands[0].type);
    case "splat":
      return is(statement.operands[0], statement.result.type);
    case "anyLane":
      return statement.operands[0].type === "bool" && is(statement.result, "bool");
    case "laneNumbers":
      return isInteger(statement.result.type);
    case "read":
      return same(statement.variable, statement.result);
    case "declare":
    case "write":
      return same(statement.variable, statement.value);
    case "load":
      return accessFits(statement, statement.result);
    case "store":
      return accessFits(statement, statement.value) && statement.memory.space !== "constant";
    case "atomic": {
      const { result, operands, operation } = statement;
      const takesFloats = !["and", "or", "xor", "compareExchange"].includes(operation);
      const typeFits =
        TYPES[result.type].bytes >= 4 && !isComplex(result.type) && (takesFloats || isInteger(result.type));
      return typeFits && accessFits(statement, result) && operands.every((operand) => same(operand, result));
    }
    case "exchange":
      return (
        same(statement.operands[0], statement.result) && is(statement.operands[1], "int32", statement.result.lanes)
      );
    case "if":
    case "while":
      return is(statement.condition, "bool");
    case "for":
      return inputsOf(statement).every((bound) => is(bound, "index"));
    case "lanes":
      return statement.width >= 1 && (statement.width & (statement.width - 1)) === 0;
    case "constant":
    case "position":
    case "barrier":
      return true;
  }
}

/** Checks types and scopes, and throws at the first statement that breaks them: a vendor's compiler might crash. */
export function verify(kernel: Kernel): void {
  const visible = new Uint8Array(kernel.idCount);
  for (const { id } of [...kernel.parameters, ...kernel.memories]) visible[id] = 1;

  function check(statement: Statement): void {
    const used: { id: number }[] = inputsOf(statement);
    if ("memory" in statement) used.push(statement.memory);
    if (statement.kind === "read" || statement.kind === "write") used.push(statement.variable);
    const inScope = used.every(({ id }) => visible[id]);
    if (inScope && typesFit(statement)) return;
    const fault = inScope ? "types do not fit" : "an operand is out of scope";
    throw new Error(`Invalid IR in ${kernel.name}: ${fault} in "${printStatement(statement)}".`);
  }

  function visit(block: Block, defined: Register[] = [], atEnd?: () => void): void {
    for (const { id } of defined) visible[id] = 1;
    for (const statement of block) {
      if (statement.kind === "while") {
        visit(statement.test, [], () => check(statement));
        visit(statement.body);
        continue;
      }
      check(statement);
      if (statement.kind === "if") for (const side of [statement.whenTrue, statement.whenFalse]) visit(side);
      if (statement.kind === "for") visit(statement.body, [statement.counter]);
      if (statement.kind === "lanes") visit(statement.body, [statement.lane]);
      const result = "result" in statement ? statement.result : statement.kind === "declare" && statement.variable;
      if (result) {
        visible[result.id] = 1;
        defined.push(result);
      }
    }
    atEnd?.();
    for (const { id } of defined) visible[id] = 0;
  }

  visit(kernel.body);
}
