import { type ElementType, integerRange, isFloat, isInteger, type Literal, TYPES } from "@lanewise/compiler";
import { DTypeError, show } from "./errors.ts";

/** The type of an array's elements. */
export type DType = ElementType;

/** What plain numbers become: `float64`, or `float32` on a device without it. */
export type DefaultFloat = "float64" | "float32";

/** For each dtype, from the narrowest up, those that NumPy casts it to safely. Promotion and its static type follow. */
export const SAFE_CASTS = {
  bool: ["bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "float32", "float64"],
  int8: ["int8", "int16", "int32", "int64", "float32", "float64"],
  uint8: ["uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "float32", "float64"],
  int16: ["int16", "int32", "int64", "float32", "float64"],
  uint16: ["uint16", "int32", "uint32", "int64", "uint64", "float32", "float64"],
  int32: ["int32", "int64", "float64"],
  uint32: ["uint32", "int64", "uint64", "float64"],
  int64: ["int64", "float64"],
  uint64: ["uint64", "float64"],
  float32: ["float32", "float64"],
  float64: ["float64"],
} as const satisfies Record<DType, readonly DType[]>;

const safeCasts: Record<DType, readonly DType[]> = SAFE_CASTS;

export const bytesOf = (dtype: DType): number => TYPES[dtype].bytes;

/** The narrowest dtype that holds both. */
export function promote(a: DType, b: DType): DType {
  return a === b ? a : (safeCasts[a].find((target) => safeCasts[b].includes(target)) as DType);
}

/** What a plain value says about the result's dtype. A `whole` number is an integer only beside an array. */
export type WeakKind = "boolean" | "bigint" | "whole" | "fraction";

export function weakKindOf(value: Literal): WeakKind {
  if (typeof value === "number") return Number.isInteger(value) ? "whole" : "fraction";
  return typeof value === "boolean" ? "boolean" : "bigint";
}

/** The dtype of a plain value on its own. */
export const DTYPE_OF_WEAK = { boolean: "bool", bigint: "int64", whole: "float64", fraction: "float64" } as const;

/** A plain value changes an array's dtype only if it is of a higher kind. */
export function promoteWeak(dtype: DType, kind: WeakKind): DType {
  if (kind === "boolean" || isFloat(dtype)) return dtype;
  return kind === "fraction" ? "float64" : dtype === "bool" ? "int64" : dtype;
}

const KIND_ORDER = ["bool", "unsigned", "signed", "float"];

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
  if (dtype === "float64" || dtype === "float32") return Number(value);
  if (dtype === "bool") return Number(value) !== 0;
  const whole = typeof value === "bigint" ? value : Math.trunc(Number(value)) + 0;
  const [least, limit] = INTEGER_BOUNDS[dtype];
  if (whole >= least && whole < limit) return dtype === "int64" || dtype === "uint64" ? BigInt(whole) : Number(whole);
  throw new RangeError(
    `${operation}: ${value} does not fit ${dtype}. Choose a dtype that holds it, with { dtype } or astype().`,
  );
}
