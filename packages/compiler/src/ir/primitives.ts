import { isComplex, isFloat, isInteger, type ScalarType } from "./types.ts";

interface Signature {
  readonly arity: number;
  readonly accepts: (type: ScalarType) => boolean;
  readonly compares?: true;
}

const anything = (): boolean => true;
const numbers = (type: ScalarType): boolean => type !== "bool";
const reals = (type: ScalarType): boolean => numbers(type) && !isComplex(type);
const inexact = (type: ScalarType): boolean => isFloat(type) || isComplex(type);
const words = (type: ScalarType): boolean => isInteger(type) && type !== "index";
const bits = (type: ScalarType): boolean => type === "bool" || words(type);

/**
 * The arithmetic that every target implements. Operands share one type, which is also the result's, except that
 * comparisons give `bool`. Integers wrap. Floats round as IEEE 754 says, subnormals included, and are never reordered.
 */
export const PRIMITIVES = {
  add: { arity: 2, accepts: numbers },
  sub: { arity: 2, accepts: numbers },
  mul: { arity: 2, accepts: numbers },
  /** Integers truncate. A zero divisor, or the least value over −1, is undefined and may trap. */
  div: { arity: 2, accepts: numbers },
  /** Has the dividend's sign, and is undefined where `div` is. */
  rem: { arity: 2, accepts: isInteger },
  neg: { arity: 1, accepts: numbers },
  /** `a < b ? a : b`, so a NaN on either side gives `b`. */
  min: { arity: 2, accepts: reals },
  /** `a > b ? a : b`, so a NaN on either side gives `b`. */
  max: { arity: 2, accepts: reals },

  abs: { arity: 1, accepts: isFloat },
  sqrt: { arity: 1, accepts: isFloat },
  floor: { arity: 1, accepts: isFloat },
  ceil: { arity: 1, accepts: isFloat },
  trunc: { arity: 1, accepts: isFloat },
  roundEven: { arity: 1, accepts: isFloat },
  copySign: { arity: 2, accepts: isFloat },
  /** `a * b + c`, rounded once. Slow where the hardware lacks it. */
  fma: { arity: 3, accepts: isFloat },
  /** `a * b + c`, rounded once or twice, whichever is faster on the target. */
  mulAdd: { arity: 3, accepts: inexact },

  and: { arity: 2, accepts: bits },
  or: { arity: 2, accepts: bits },
  xor: { arity: 2, accepts: bits },
  not: { arity: 1, accepts: bits },
  /** Shifts take the count modulo the type's width. `shr` keeps the sign of a signed type. */
  shl: { arity: 2, accepts: words },
  shr: { arity: 2, accepts: words },

  eq: { arity: 2, accepts: anything, compares: true },
  /** The only comparison that is true of a NaN. */
  ne: { arity: 2, accepts: anything, compares: true },
  lt: { arity: 2, accepts: reals, compares: true },
  le: { arity: 2, accepts: reals, compares: true },
} as const satisfies Record<string, Signature>;

export type Primitive = keyof typeof PRIMITIVES;

export const signatureOf = (primitive: Primitive): Signature => PRIMITIVES[primitive];
