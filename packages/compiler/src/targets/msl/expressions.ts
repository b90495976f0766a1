// Metal's shading language is C++. Each expression here avoids what C++ leaves undefined, and names its types outright.
import { bitsOf, type ElementType, integerRange, isFloat, isSigned, type Literal } from "../../ir/types.ts";
import type { Instruction, Scalar } from "../scalar/machine.ts";

const NAMES: Partial<Record<ElementType, string>> = {
  bool: "bool",
  int8: "char",
  int16: "short",
  int32: "int",
  int64: "long",
  uint8: "uchar",
  uint16: "ushort",
  uint32: "uint",
  uint64: "ulong",
  float32: "float",
};

export function nameOf(type: ElementType): string {
  const name = NAMES[type];
  if (!name) throw new Error(`Metal has no ${type}.`);
  return name;
}

export function literal(type: ElementType, value: Literal): string {
  if (type === "bool") return String(value);
  if (!isFloat(type)) {
    const bits = BigInt.asUintN(Math.max(bitsOf(type), 32), BigInt(value));
    return `${nameOf(type)}(0x${bits.toString(16)}${bitsOf(type) > 32 ? "ul" : "u"})`;
  }
  const [bits] = new Uint32Array(Float32Array.of(value as number).buffer);
  return `as_type<${nameOf(type)}>(0x${bits.toString(16)}u)`;
}

const OPERATORS: Partial<Record<Instruction, string>> = {
  add: "+",
  sub: "-",
  mul: "*",
  div: "/",
  rem: "%",
  and: "&",
  or: "|",
  xor: "^",
  shl: "<<",
  shr: ">>",
  eq: "==",
  ne: "!=",
  lt: "<",
  le: "<=",
};

const ON_BOOLS: Partial<Record<Instruction, string>> = { and: "&&", or: "||", xor: "!=" };

/** The functions of Metal's library that do arithmetic for us. With fast math off, each is exact or correctly rounded. */
const FUNCTIONS: Partial<Record<Instruction, string>> = {
  abs: "fabs",
  sqrt: "precise::sqrt",
  floor: "floor",
  ceil: "ceil",
  trunc: "trunc",
  roundEven: "rint",
  copySign: "copysign",
  fma: "fma",
};

const MAY_OVERFLOW: readonly Instruction[] = ["add", "sub", "mul", "shl"];

export function expression(instruction: Instruction, operands: readonly Scalar[]): string {
  const [{ type }] = operands;
  const texts = operands.map(({ text }) => text);
  if (FUNCTIONS[instruction]) return `${FUNCTIONS[instruction]}(${texts.join(", ")})`;
  if (instruction === "neg") return `-${texts[0]}`;
  const operator = ` ${(type === "bool" && ON_BOOLS[instruction]) || OPERATORS[instruction]} `;
  if (type === "bool" || isFloat(type) || ["eq", "ne", "lt", "le"].includes(instruction)) return texts.join(operator);
  // Only unsigned arithmetic wraps, and a narrow type would be promoted to a signed one.
  const unsigned = bitsOf(type) > 32 ? "ulong" : "uint";
  if (instruction === "rem" && isSigned(type)) {
    // Unlike C++, Metal leaves % undefined for a negative operand.
    const [a, b] = texts;
    return `${nameOf(type)}(${unsigned}(${a}) - ${unsigned}(${a} / ${b}) * ${unsigned}(${b}))`;
  }
  const sides = MAY_OVERFLOW.includes(instruction) ? texts.map((text) => `${unsigned}(${text})`) : texts;
  return `${nameOf(type)}(${sides.join(operator)})`;
}

export function conversion({ type: from, text }: Scalar, to: ElementType): string {
  const converted = `${nameOf(to)}(${text})`;
  if (!isFloat(from) || isFloat(to)) return converted;
  const [least, greatest] = integerRange(to);
  const isHighEnough = isSigned(to)
    ? `trunc(${text}) >= ${literal(from, Number(least))}`
    : `${text} > ${literal(from, -1)}`;
  return `${isHighEnough} && ${text} < ${literal(from, Number(greatest + 1n))} ? ${converted} : ${literal(to, 0)}`;
}
