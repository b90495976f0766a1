import type { Builder, Term } from "../ir/builder.ts";
import {
  bitsOf,
  type ElementType,
  integerRange,
  isBigInteger,
  isFloat,
  isHalf,
  type Literal,
  realOf,
  type ScalarType,
} from "../ir/types.ts";
import { divideTruncating, saturate } from "../math/integer.ts";
import { SourceError } from "./source.ts";

export type Range = readonly [least: number, greatest: number];

/** What is known of a number. In arithmetic the higher of bool, integer, plain float, float32 and float64 wins. */
export interface NumberType {
  /** The dtype that it would have as a result. */
  readonly dtype: ElementType;
  /** A float that no array's element went into, or an integer that is only ever a literal. It adapts to the other side. */
  readonly isPlain?: boolean;
  /** An integer from a 64-bit element or a bigint, whose bit operations are 64 bits wide. */
  readonly wide?: "element" | "bigint";
  readonly range?: Range;
  /** On some path it is one of these booleans, held as 0 or 1, or undefined, held as NaN. Only arithmetic cannot tell. */
  readonly mayBeBoolean?: readonly boolean[];
  readonly mayBeUndefined?: boolean;
}

/** A number or a boolean: known now, or computed. An integer's term may be narrower than its dtype. */
export type Numeric = {
  readonly kind: "number";
  readonly type: NumberType;
  /** The integers that a float32 is the quotient of. It is too short to give their whole quotient, as indices need. */
  readonly ratio?: readonly [dividend: Term, divisor: Term];
  /** The `int64` that a float32 stands for, if it `fitsWhole`: such a whole quotient, or what integers have made of it. */
  readonly whole?: Term;
} & ({ readonly literal: Literal; readonly term?: undefined } | { readonly term: Term; readonly literal?: undefined });

export const BOOL: NumberType = { dtype: "bool" };
export const INTEGER: NumberType = { dtype: "int64" };

export const computed = (term: Term, type: NumberType): Numeric => ({ kind: "number", type, term });
export const truth = (term: Term): Numeric => computed(term, BOOL);

export const fitsWhole = (float: Term): Term => float.abs().lt(2 ** 62);

/** The type of an element, or of each of its parts. A 16-bit float computes as float32. */
export const elementType = (dtype: ElementType): NumberType =>
  isBigInteger(dtype) ? { dtype, wide: "element" } : { dtype: isHalf(dtype) ? "float32" : realOf(dtype) };

/** −0 and numbers past 2^53 behave as floats do. */
export const isWhole = (value: number): boolean => Number.isSafeInteger(value) && !Object.is(value, -0);

export function rangeOf({ dtype, range }: NumberType): Range {
  return range ?? (dtype === "bool" ? [0, 1] : (integerRange(dtype).map(Number) as [number, number]));
}

const isWithin = ([least, greatest]: Range, [from, to]: Range): boolean => least >= from && greatest <= to;
const INT32: Range = [-(2 ** 31), 2 ** 31 - 1];

export const fitsInt32 = (type: NumberType): boolean => !isFloat(type.dtype) && isWithin(rangeOf(type), INT32);

/** The type of a variable that holds such numbers. */
export const storageOf = (type: NumberType): ElementType =>
  type.dtype === "int64" && fitsInt32(type) ? "int32" : type.dtype;

const floatRank = ({ dtype, isPlain }: NumberType): number =>
  !isFloat(dtype) ? 0 : isPlain ? 1 : dtype === "float32" ? 2 : 3;

/** The type after arithmetic, which makes a number of anything. */
export const asNumber = ({ mayBeBoolean, mayBeUndefined, ...type }: NumberType): NumberType => type;

/** The type in which two numbers are added. */
export function commonType(a: NumberType, b: NumberType): NumberType {
  if (floatRank(a) > 0 || floatRank(b) > 0) return asNumber(floatRank(a) >= floatRank(b) ? a : b);
  const wide = a.wide === "bigint" ? a.wide : (b.wide ?? a.wide);
  return { dtype: a.dtype === "uint64" || b.dtype === "uint64" ? "uint64" : "int64", wide };
}

export const booleansOf = ({ dtype, mayBeBoolean }: NumberType): readonly boolean[] =>
  dtype === "bool" ? [false, true] : (mayBeBoolean ?? []);

/** The type, knowing that it is no boolean but these. */
export function withBooleans(type: NumberType, booleans: readonly boolean[]): NumberType {
  const isMixed = type.dtype !== "bool" && booleans.length > 0;
  return { ...type, mayBeBoolean: isMixed ? [...new Set(booleans)].sort() : undefined };
}

/** The type of what may be either number. */
export function joinTypes(a: NumberType, b: NumberType): NumberType {
  return {
    ...withBooleans(holdingBoth(a, b), [...booleansOf(a), ...booleansOf(b)]),
    mayBeUndefined: a.mayBeUndefined || b.mayBeUndefined,
  };
}

/** It keeps a narrow dtype where the other side fits it. */
function holdingBoth(a: NumberType, b: NumberType): NumberType {
  const common = commonType(a, b);
  if (isFloat(common.dtype)) return common;
  if (a.isPlain && b.isPlain) {
    const ends = [...rangeOf(a), ...rangeOf(b)];
    return { ...common, isPlain: true, range: [Math.min(...ends), Math.max(...ends)] };
  }
  const [kept, other] = a.isPlain ? [b, a] : [a, b];
  const fits = other.isPlain
    ? kept.dtype !== "bool" && isWithin(rangeOf(other), rangeOf({ dtype: kept.dtype }))
    : a.dtype === b.dtype;
  return fits ? { dtype: kept.dtype, wide: common.wide } : common;
}

/** Makes and converts numbers in one kernel. */
export class Numbers {
  readonly builder: Builder;
  /** The type of plain floats: float64 where the device has it. */
  readonly plainFloat: NumberType;

  constructor(builder: Builder, float: ElementType) {
    this.builder = builder;
    this.plainFloat = { dtype: float, isPlain: true };
  }

  literal(value: Literal): Numeric {
    const number = Number(value);
    const whole: NumberType = { dtype: "int64", isPlain: true, range: [number, number] };
    let type = isWhole(number) ? whole : this.plainFloat;
    if (typeof value === "boolean") type = BOOL;
    if (typeof value === "bigint") type = { ...whole, dtype: value >= 2n ** 63n ? "uint64" : "int64", wide: "bigint" };
    return { kind: "number", type, literal: value };
  }

  /** What stands for undefined where other paths have a number. */
  get missing(): Numeric {
    return computed(this.builder.constant(this.plainFloat.dtype, Number.NaN), {
      ...this.plainFloat,
      mayBeUndefined: true,
    });
  }

  /** The float type that a function such as the square root gives. */
  floatFor(...operands: Numeric[]): NumberType {
    return operands.reduce((type, operand) => commonType(type, operand.type), this.plainFloat);
  }

  /** The number as a term of a type, converted as a typed array would: integers wrap, and NaN is 0. */
  as(type: ScalarType, x: Numeric): Term {
    if (typeof x.literal === "bigint" && (x.literal < -(2n ** 63n) || x.literal >= 2n ** 64n))
      throw new SourceError(
        `${x.literal}n does not fit 64 bits, at which bigints wrap here. Use a mask, not a modulus.`,
      );
    const isExact = isFloat(type) || type === "bool" || !isFloat(x.type.dtype);
    if (!x.term && isExact) return this.builder.constant(type, x.literal);
    const term = x.term ?? this.builder.constant(x.type.dtype, x.literal as Literal);
    // Not `abs(x) > 0`, from which the optimiser of LLVM 19, inside some drivers, draws wrong conclusions.
    if (type === "bool") return isFloat(term.type) ? term.ne(0).and(term.eq(term)) : term.to(type);
    if (isExact) return term.to(type);
    if (x.ratio) return divideTruncating(...x.ratio)[0].to(type);
    const wrapped = bitsOf(type) === 64 ? saturate(term, type === "uint64" ? type : "int64") : wrapToInt32(term);
    return x.whole ? fitsWhole(term).select(x.whole.to(type), wrapped.to(type)) : wrapped.to(type);
  }

  truthOf(x: Numeric): Term {
    return this.as("bool", x);
  }

  select(condition: Term, a: Numeric, b: Numeric): Numeric {
    const type = joinTypes(a.type, b.type);
    return computed(condition.select(this.as(storageOf(type), a), this.as(storageOf(type), b)), type);
  }
}

/** JavaScript's ToInt32. Every step is exact. */
function wrapToInt32(x: Term): Term {
  const whole = x.trunc();
  const rest = whole
    .mul(2 ** -32)
    .roundEven()
    .mulAdd(-(2 ** 32), whole);
  return rest
    .abs()
    .lt(2 ** 31)
    .select(
      rest.to("int32"),
      rest
        .abs()
        .eq(2 ** 31)
        .select(x.builder.constant("int32", -(2 ** 31)), 0),
    );
}
