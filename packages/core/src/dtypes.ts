import {
  complexOf,
  type ElementType,
  integerRange,
  isComplex,
  isFloat,
  isHalf,
  isInteger,
  type Literal,
  literalOf,
  TYPES,
} from "@lanewise/compiler";
import { DTypeError, show } from "./errors.ts";

/** The type of an array's elements. */
export type DType = ElementType;

/** What plain numbers become: `float64`, or `float32` on a device without it. */
export type DefaultFloat = "float64" | "float32";

/** The same for `{ re, im }`. */
export type DefaultComplex = "complex128" | "complex64";

/** A complex number. */
export interface Complex {
  readonly re: number;
  readonly im: number;
}

const FROM_FLOAT64 = ["float64", "complex128"] as const;
const FROM_FLOAT32 = ["float32", "float64", "complex64", "complex128"] as const;
const FROM_FLOAT16 = ["float16", "bfloat16", ...FROM_FLOAT32] as const;

/** For each dtype, from the narrowest up, those that NumPy casts it to safely. Promotion and its static type follow. */
export const SAFE_CASTS = {
  bool: ["bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", ...FROM_FLOAT16],
  int8: ["int8", "int16", "int32", "int64", ...FROM_FLOAT16],
  uint8: ["uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", ...FROM_FLOAT16],
  int16: ["int16", "int32", "int64", ...FROM_FLOAT32],
  uint16: ["uint16", "int32", "uint32", "int64", "uint64", ...FROM_FLOAT32],
  int32: ["int32", "int64", ...FROM_FLOAT64],
  uint32: ["uint32", "int64", "uint64", ...FROM_FLOAT64],
  int64: ["int64", ...FROM_FLOAT64],
  uint64: ["uint64", ...FROM_FLOAT64],
  float16: ["float16", ...FROM_FLOAT32],
  bfloat16: ["bfloat16", ...FROM_FLOAT32],
  float32: FROM_FLOAT32,
  float64: FROM_FLOAT64,
  complex64: ["complex64", "complex128"],
  complex128: ["complex128"],
} as const satisfies Record<DType, readonly DType[]>;

const safeCasts: Record<DType, readonly DType[]> = SAFE_CASTS;

export const bytesOf = (dtype: DType): number =>
  dtype === "float64" ? 8 : dtype === "float32" ? 4 : TYPES[dtype].bytes;

/** Whether it is a float or a complex dtype. */
export const isInexact = (dtype: DType): boolean => isFloat(dtype) || isComplex(dtype);

/** The dtype in which sums and products of a dtype are worked out. */
export const widened = (dtype: DType): DType => (isHalf(dtype) ? "float32" : dtype);

/** The narrowest dtype that holds both. */
export function promote(a: DType, b: DType): DType {
  return a === b ? a : (safeCasts[a].find((target) => safeCasts[b].includes(target)) as DType);
}

/** What a plain value says about the result's dtype. A `whole` number is an integer only beside an array. */
export type WeakKind = "boolean" | "bigint" | "whole" | "fraction" | "complex";

export function weakKindOf(value: Literal): WeakKind {
  if (typeof value === "number") return Number.isInteger(value) ? "whole" : "fraction";
  return typeof value === "boolean" ? "boolean" : "bigint";
}

/** The dtype of a plain value on its own. */
export const DTYPE_OF_WEAK = {
  boolean: "bool",
  bigint: "int64",
  whole: "float64",
  fraction: "float64",
  complex: "complex128",
} as const;

/** A plain value changes an array's dtype only if it is of a higher kind. */
export function promoteWeak(dtype: DType, kind: WeakKind): DType {
  if (kind === "complex") return isInexact(dtype) ? complexOf(dtype) : "complex128";
  if (kind === "boolean" || isInexact(dtype)) return dtype;
  return kind === "fraction" ? "float64" : dtype === "bool" ? "int64" : dtype;
}

const KIND_ORDER = ["bool", "unsigned", "signed", "float", "complex"];

/** NumPy's `same_kind` rule, which governs `+=`. */
export function castsWithinKind(from: DType, to: DType): boolean {
  return KIND_ORDER.indexOf(TYPES[from].kind) <= KIND_ORDER.indexOf(TYPES[to].kind);
}

export function checkDType(operation: string, dtype: unknown): DType {
  if (typeof dtype === "string" && Object.hasOwn(SAFE_CASTS, dtype)) return dtype as DType;
  throw new DTypeError(`${operation}: ${show(dtype)} is not a dtype. Use one of ${SAFE_CASTS.bool.join(", ")}.`);
}

/** For each integer dtype, its least value and the first value past its greatest. Both are exact as numbers. */
const INTEGER_BOUNDS = Object.fromEntries(
  SAFE_CASTS.bool.filter(isInteger).map((dtype) => {
    const [least, greatest] = integerRange(dtype);
    return [dtype, [Number(least), Number(greatest + 1n)]];
  }),
);

export const integerBounds = (dtype: DType): readonly number[] => INTEGER_BOUNDS[dtype];

/** A plain value as an element. Fractions truncate, as in NumPy, and an integer that does not fit is refused. */
export function toElement(operation: string, value: Literal, dtype: DType): Literal {
  if (isInexact(dtype)) return isHalf(dtype) ? literalOf(dtype, value) : Number(value);
  if (dtype === "bool") return Number(value) !== 0;
  const whole = typeof value === "bigint" ? value : Math.trunc(Number(value)) + 0;
  const [least, limit] = INTEGER_BOUNDS[dtype];
  if (whole >= least && whole < limit) return dtype === "int64" || dtype === "uint64" ? BigInt(whole) : Number(whole);
  throw new RangeError(
    `${operation}: ${value} does not fit ${dtype}. Choose a dtype that holds it, with { dtype } or astype().`,
  );
}
