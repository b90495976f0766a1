import type { AtomicOperation } from "../../ir/nodes.ts";
import { type ElementType, TYPES, type TypeKind } from "../../ir/types.ts";
import type { Instruction } from "../scalar/machine.ts";

type ByKind = Partial<Record<TypeKind, string>>;

const integers = (name: string): ByKind => ({ signed: name, unsigned: name });

/** A name without `Op` is one of OpenCL.std. */
const INSTRUCTIONS: Readonly<Record<Instruction, ByKind>> = {
  add: { float: "OpFAdd", ...integers("OpIAdd") },
  sub: { float: "OpFSub", ...integers("OpISub") },
  mul: { float: "OpFMul", ...integers("OpIMul") },
  div: { float: "OpFDiv", signed: "OpSDiv", unsigned: "OpUDiv" },
  rem: { signed: "OpSRem", unsigned: "OpUMod" },
  neg: { float: "OpFNegate" },
  abs: { float: "fabs" },
  sqrt: { float: "sqrt" },
  floor: { float: "floor" },
  ceil: { float: "ceil" },
  trunc: { float: "trunc" },
  roundEven: { float: "rint" },
  copySign: { float: "copysign" },
  fma: { float: "fma" },
  and: { bool: "OpLogicalAnd", ...integers("OpBitwiseAnd") },
  or: { bool: "OpLogicalOr", ...integers("OpBitwiseOr") },
  xor: { bool: "OpLogicalNotEqual", ...integers("OpBitwiseXor") },
  shl: integers("OpShiftLeftLogical"),
  shr: { signed: "OpShiftRightArithmetic", unsigned: "OpShiftRightLogical" },
  eq: { bool: "OpLogicalEqual", float: "OpFOrdEqual", ...integers("OpIEqual") },
  ne: { bool: "OpLogicalNotEqual", float: "OpFUnordNotEqual", ...integers("OpINotEqual") },
  lt: { float: "OpFOrdLessThan", signed: "OpSLessThan", unsigned: "OpULessThan" },
  le: { float: "OpFOrdLessThanEqual", signed: "OpSLessThanEqual", unsigned: "OpULessThanEqual" },
};

const ATOMICS: Readonly<Record<AtomicOperation, ByKind>> = {
  add: integers("OpAtomicIAdd"),
  min: { signed: "OpAtomicSMin", unsigned: "OpAtomicUMin" },
  max: { signed: "OpAtomicSMax", unsigned: "OpAtomicUMax" },
  and: integers("OpAtomicAnd"),
  or: integers("OpAtomicOr"),
  xor: integers("OpAtomicXor"),
  exchange: integers("OpAtomicExchange"),
  compareExchange: integers("OpAtomicCompareExchange"),
};

/** By the kind converted from, and then the kind converted to. */
const CONVERSIONS: Partial<Record<TypeKind, ByKind>> = {
  float: { float: "OpFConvert", signed: "OpConvertFToS", unsigned: "OpConvertFToU" },
  signed: { float: "OpConvertSToF", ...integers("OpSConvert") },
  unsigned: { float: "OpConvertUToF", ...integers("OpUConvert") },
};

export const instructionFor = (instruction: Instruction, type: ElementType): string =>
  INSTRUCTIONS[instruction][TYPES[type].kind] as string;

export const atomicFor = (operation: AtomicOperation, type: ElementType): string =>
  ATOMICS[operation][TYPES[type].kind] as string;

export const conversionFor = (from: ElementType, to: ElementType): string =>
  CONVERSIONS[TYPES[from].kind]?.[TYPES[to].kind] as string;
