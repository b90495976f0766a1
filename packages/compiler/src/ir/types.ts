import { type HalfType, halfBits, halfValue } from "./half.ts";

/** The types that every target has. */
export type BasicType =
  "bool" | "int8" | "int16" | "int32" | "int64" | "uint8" | "uint16" | "uint32" | "uint64" | "float32" | "float64";

export type ComplexType = "complex64" | "complex128";

/** The types that memory can hold. A pass expands those that are not basic. */
export type ElementType = BasicType | HalfType | ComplexType;

/** `index` is a signed integer for addresses and counters. It never overflows, so each target picks its width. */
export type ScalarType = ElementType | "index";

export type TypeKind = "bool" | "signed" | "unsigned" | "float" | "complex";

/** A value on the host. 64-bit integers are bigints, and every other number is a number. */
export type Literal = number | bigint | boolean;

interface TypeFacts {
  readonly kind: TypeKind;
  readonly bytes: number;
}

export const TYPES: Readonly<Record<ScalarType, TypeFacts>> = {
  bool: { kind: "bool", bytes: 1 },
  int8: { kind: "signed", bytes: 1 },
  int16: { kind: "signed", bytes: 2 },
  int32: { kind: "signed", bytes: 4 },
  int64: { kind: "signed", bytes: 8 },
  uint8: { kind: "unsigned", bytes: 1 },
  uint16: { kind: "unsigned", bytes: 2 },
  uint32: { kind: "unsigned", bytes: 4 },
  uint64: { kind: "unsigned", bytes: 8 },
  float16: { kind: "float", bytes: 2 },
  bfloat16: { kind: "float", bytes: 2 },
  float32: { kind: "float", bytes: 4 },
  float64: { kind: "float", bytes: 8 },
  complex64: { kind: "complex", bytes: 8 },
  complex128: { kind: "complex", bytes: 16 },
  index: { kind: "signed", bytes: 8 },
};

/** The typed array that holds each basic type on the host. */
export const TYPED_ARRAYS = {
  bool: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
} as const satisfies Record<BasicType, unknown>;

// Every call asks these, and comparing names is several times quicker than looking one up.
export const isFloat = (type: ScalarType): boolean => type === "float64" || type === "float32" || isHalf(type);
export const isHalf = (type: ScalarType): type is HalfType => type === "float16" || type === "bfloat16";
export const isComplex = (type: ScalarType): type is ComplexType => type === "complex64" || type === "complex128";
export const isBasic = (type: ScalarType): type is BasicType | "index" => !isHalf(type) && !isComplex(type);
export const isSigned = (type: ScalarType): boolean => TYPES[type].kind === "signed";
export const isInteger = (type: ScalarType): boolean => isSigned(type) || TYPES[type].kind === "unsigned";
export const isBigInteger = (type: ScalarType): boolean => type === "int64" || type === "uint64";
export const bitsOf = (type: ScalarType): number => TYPES[type].bytes * 8;

/** The type of a complex type's parts. Any other type is its own. */
export const realOf = <Type extends ScalarType>(type: Type): Exclude<Type, ComplexType> | "float32" | "float64" =>
  type === "complex64" ? "float32" : type === "complex128" ? "float64" : (type as Exclude<Type, ComplexType>);

/** The complex type whose parts hold a float type. */
export const complexOf = (type: ScalarType): ComplexType => (realOf(type) === "float64" ? "complex128" : "complex64");

/** The least and the greatest value of an integer type. */
export function integerRange(type: ScalarType): [bigint, bigint] {
  const count = 1n << BigInt(bitsOf(type));
  return isSigned(type) ? [-count / 2n, count / 2n - 1n] : [0n, count - 1n];
}

/** The value as `type` holds it: floats are rounded, and integers wrap. A complex literal is real. */
export function literalOf(type: ScalarType, value: Literal): Literal {
  if (type === "bool") return Boolean(value);
  if (isComplex(type)) return literalOf(realOf(type), value);
  if (isHalf(type)) return halfValue(type, halfBits(type, typeof value === "bigint" ? value : Number(value)));
  if (type === "float32") return Math.fround(Number(value));
  if (type === "float64") return Number(value);
  const wrapped = (isSigned(type) ? BigInt.asIntN : BigInt.asUintN)(bitsOf(type), BigInt(value));
  return isBigInteger(type) ? wrapped : Number(wrapped);
}
