import type { Register } from "../../ir/nodes.ts";
import type { Primitive } from "../../ir/primitives.ts";
import { bitsOf, isFloat, isSigned, type ScalarType } from "../../ir/types.ts";
import { mangle, type Operand, spell, vectorConstant, type Writer } from "./writer.ts";

// Every target lowers these. An intrinsic that one cannot lower would end the process.
const INTRINSICS: Partial<Record<Primitive, string>> = {
  abs: "fabs",
  sqrt: "sqrt",
  floor: "floor",
  ceil: "ceil",
  trunc: "trunc",
  roundEven: "rint",
  copySign: "copysign",
  fma: "fma",
};

/** The instruction for floats, signed integers, and unsigned integers or bools. */
const INSTRUCTIONS: Partial<Record<Primitive, readonly [string, string, string]>> = {
  add: ["fadd", "add", "add"],
  sub: ["fsub", "sub", "sub"],
  mul: ["fmul", "mul", "mul"],
  div: ["fdiv", "sdiv", "udiv"],
  rem: ["", "srem", "urem"],
  and: ["", "and", "and"],
  or: ["", "or", "or"],
  xor: ["", "xor", "xor"],
  shl: ["", "shl", "shl"],
  shr: ["", "ashr", "lshr"],
  eq: ["fcmp oeq", "icmp eq", "icmp eq"],
  ne: ["fcmp une", "icmp ne", "icmp ne"],
  lt: ["fcmp olt", "icmp slt", "icmp ult"],
  le: ["fcmp ole", "icmp sle", "icmp ule"],
};

export function constant(writer: Writer, { type, lanes }: Pick<Register, "type" | "lanes">, text: string): Operand {
  const element = writer.typeOf(type);
  return lanes > 1 ? vectorConstant(element, Array(lanes).fill(text)) : { type: element, text };
}

/** Applies a primitive to operands of the type and width of `model`. */
export function primitive(writer: Writer, operation: Primitive, model: Register, operands: Operand[]): Operand {
  const [a, b, c] = operands;
  const { type, lanes } = model;
  const apply = (other: Primitive, ...inputs: Operand[]): Operand => primitive(writer, other, model, inputs);

  const intrinsic = INTRINSICS[operation];
  if (intrinsic) return writer.intrinsic(`${intrinsic}.${mangle(a.type)}`, a.type, operands);
  switch (operation) {
    case "mulAdd":
      return apply("add", apply("mul", a, b), c);
    case "neg":
      return isFloat(type) ? writer.assign(a.type, `fneg ${spell(a)}`) : apply("sub", constant(writer, model, "0"), a);
    case "not":
      return apply("xor", a, constant(writer, model, type === "bool" ? "true" : "-1"));
    case "min":
    case "max": {
      const takesFirst = operation === "min" ? apply("lt", a, b) : apply("lt", b, a);
      return writer.assign(a.type, `select ${[takesFirst, a, b].map(spell).join(", ")}`);
    }
  }

  const instruction = INSTRUCTIONS[operation]?.[isFloat(type) ? 0 : isSigned(type) ? 1 : 2] as string;
  const shifts = operation === "shl" || operation === "shr";
  const second = shifts ? apply("and", b, constant(writer, model, String(writer.bits(type) - 1))) : b;
  const neverWraps = type === "index" && ["add", "sub", "mul"].includes(operation);
  const resultType = instruction.includes("cmp") ? writer.typeOf("bool", lanes) : a.type;
  return writer.assign(resultType, `${instruction}${neverWraps ? " nsw" : ""} ${spell(a)}, ${second.text}`);
}

export function convert(writer: Writer, operand: Operand, from: ScalarType, { type: to, lanes }: Register): Operand {
  const type = writer.typeOf(to, lanes);
  const widens = writer.bits(to) > writer.bits(from);
  if (isFloat(from) && isFloat(to)) return writer.cast(widens ? "fpext" : "fptrunc", operand, type);
  if (isFloat(to)) return writer.cast(isSigned(from) ? "sitofp" : "uitofp", operand, type);
  if (!isFloat(from)) return writer.cast(widens ? (isSigned(from) ? "sext" : "zext") : "trunc", operand, type);
  // Out of range, LLVM's conversion is poison, where the IR promises some integer.
  return writer.assign(type, `freeze ${spell(writer.cast(isSigned(to) ? "fptosi" : "fptoui", operand, type))}`);
}

export const isNarrowIntegerVector = ({ type, lanes }: Register): boolean =>
  lanes > 1 && !isFloat(type) && bitsOf(type) <= 32;

/** Exact, since the float has more digits than the integers, so no quotient rounds up to a whole number. */
export function divideAsFloats(writer: Writer, result: Register, operands: Operand[]): Operand {
  const floats: Register = { ...result, type: bitsOf(result.type) > 16 ? "float64" : "float32" };
  const converted = operands.map((operand) => convert(writer, operand, result.type, floats));
  return convert(writer, primitive(writer, "div", floats, converted), floats.type, result);
}
