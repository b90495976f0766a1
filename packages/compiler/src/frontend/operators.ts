import type { Term } from "../ir/builder.ts";
import { isFloat, type Literal } from "../ir/types.ts";
import * as math from "../math/index.ts";
import * as integers from "../math/integer.ts";
import { COMMON_POWERS } from "../math/power.ts";
import {
  asNumber,
  commonType,
  computed,
  fitsInt32,
  fitsWhole,
  type Numbers,
  type NumberType,
  type Numeric,
  type Range,
  rangeOf,
  storageOf,
  truth,
} from "./numbers.ts";

interface Operator {
  /** JavaScript's own, for operands that are known. */
  readonly fold: (a: number, b: number) => Literal;
  readonly lower: (numbers: Numbers, a: Numeric, b: Numeric) => Numeric;
}

/** An integer type with its range, if that is narrow enough to be of use. */
function bounded(type: NumberType, range: Range): NumberType {
  const narrowed = { ...type, range };
  return type.dtype === "int64" && fitsInt32(narrowed) ? narrowed : type;
}

/** Keeps a whole quotient exact among integers, so that `i - n * Math.floor(i / n)` is right without float64. */
function keepingWhole(lower: Operator["lower"], onIntegers: (a: Term, b: Term) => Term): Operator["lower"] {
  return (numbers, a, b) => {
    const result = lower(numbers, a, b);
    if (!(a.whole || b.whole) || [a, b].some((x) => isFloat(x.type.dtype) && !x.whole)) return result;
    const whole = onIntegers(a.whole ?? numbers.as("int64", a), b.whole ?? numbers.as("int64", b));
    const floats = [a, b, result].map((x) => numbers.as(result.type.dtype, x));
    const float = floats[2];
    // Only the float knows the sign of a zero.
    const isBetter = floats.reduce((all, each) => all.and(fitsWhole(each)), whole.ne(0).or(float.ne(0)));
    const term = isBetter.select(whole.to(float.type), float);
    return { ...computed(term, result.type), whole: isBetter.select(whole, float.to("int64")) };
  };
}

function arithmetic(primitive: "add" | "sub" | "mul", fold: (a: number, b: number) => number): Operator {
  const lower: Operator["lower"] = (numbers, a, b) => {
    let type = commonType(a.type, b.type);
    if (fitsInt32(a.type) && fitsInt32(b.type)) {
      const corners = rangeOf(a.type).flatMap((left) => rangeOf(b.type).map((right) => fold(left, right)));
      type = bounded(type, [Math.min(...corners), Math.max(...corners)]);
    }
    return computed(numbers.as(storageOf(type), a)[primitive](numbers.as(storageOf(type), b)), type);
  };
  return { fold, lower: keepingWhole(lower, (a, b) => a[primitive](b)) };
}

/** The type in which two numbers are compared or divided: 32 bits where both fit. */
function sharedStorage(a: Numeric, b: Numeric): NumberType["dtype"] {
  return fitsInt32(a.type) && fitsInt32(b.type) ? "int32" : commonType(a.type, b.type).dtype;
}

const divide: Operator["lower"] = (numbers, a, b) => {
  const common = commonType(a.type, b.type);
  if (common.wide === "bigint")
    return computed(integers.divideTruncating(numbers.as(common.dtype, a), numbers.as(common.dtype, b))[0], common);
  const type = numbers.floatFor(a, b);
  const quotient = computed(numbers.as(type.dtype, a).div(numbers.as(type.dtype, b)), type);
  if (type.dtype === "float64" || isFloat(common.dtype)) return quotient;
  const storage = sharedStorage(a, b);
  if (storage === "uint64" && [a, b].some((x) => rangeOf(x.type)[0] < 0)) return quotient;
  // The least int32 over −1 does not fit its own type.
  const wide = storage === "int32" && rangeOf(b.type)[0] < 0 ? "int64" : storage;
  return { ...quotient, ratio: [numbers.as(wide, a), numbers.as(wide, b)] };
};

const remainder: Operator["lower"] = (numbers, a, b) => {
  const type = commonType(a.type, b.type);
  const [left, right] = [a, b].map((x) => numbers.as(sharedStorage(a, b), x));
  if (isFloat(type.dtype)) return computed(math.fmod(left, right), type);
  const reach = Math.max(...rangeOf(b.type).map(Math.abs), 1) - 1;
  return computed(integers.divideTruncating(left, right)[1], bounded(type, [-reach, reach]));
};

export const power: Operator["lower"] = (numbers, base, exponent) => {
  const known = Number(exponent.literal);
  if (known === 2) return OPERATORS["*"].lower(numbers, base, base);
  const common = commonType(base.type, exponent.type);
  // Powers outgrow 64 bits so soon that they stay integers only where they fit, or where the user chose 64 bits.
  const fits = base.type.wide !== undefined || Math.max(...rangeOf(base.type).map(Math.abs)) ** known < 2 ** 63;
  if (!isFloat(common.dtype) && ((known >= 0 && fits) || common.wide === "bigint")) {
    return computed(integers.pow(numbers.as(common.dtype, base), numbers.as(common.dtype, exponent)), common);
  }
  const type = numbers.floatFor(base, exponent);
  const [x, y] = [base, exponent].map((each) => numbers.as(type.dtype, each));
  // Where C gives 1, JavaScript gives NaN.
  const general = (): Term => x.abs().eq(1).and(math.isFinite(y).not()).select(Number.NaN, math.pow(x, y));
  return computed(COMMON_POWERS.get(known)?.(x) ?? general(), type);
};

function comparison(compare: (a: Term, b: Term) => Term, fold: Operator["fold"]): Operator {
  const lower: Operator["lower"] = (numbers, a, b) => {
    const storage = sharedStorage(a, b);
    const [left, right] = [a, b].map((x) => numbers.as(storage, x));
    const signed = storage === "uint64" && [a, b].find((x) => rangeOf(x.type)[0] < 0);
    if (!signed) return truth(compare(left, right));
    const isNegative = numbers.as("int64", signed).lt(0);
    return truth(
      compare(isNegative.select(signed === a ? 0 : 1, left), isNegative.select(signed === a ? 1 : 0, right)),
    );
  };
  return { fold, lower };
}

function bitwise(
  operation: "and" | "or" | "xor" | "shl" | "shr",
  fold: Operator["fold"],
  isUnsigned = false,
): Operator {
  const shifts = operation === "shl" || operation === "shr";
  const lower: Operator["lower"] = (numbers, a, b) => {
    const common = commonType(a.type, b.type);
    // In 64 bits `x | 0` and `x >>> 0` would do nothing, so they can only mean what they do in JavaScript.
    const truncates = b.literal === 0 && (operation === "or" || isUnsigned);
    const isWide = common.wide !== undefined && !truncates && (!shifts || a.type.wide !== undefined);
    const type: NumberType = isWide ? common : { dtype: isUnsigned ? "uint32" : "int32" };
    const storage = isWide && isUnsigned ? "uint64" : type.dtype;
    const [left, right] = [a, b].map((x) => numbers.as(storage, x));
    if (!isWide || !shifts) return computed(left[operation](right).to(type.dtype), type);
    let shifted = integers.shift(operation, left, right);
    // A bigint with a negative count shifts the other way.
    if (common.wide === "bigint" && rangeOf(b.type)[0] < 0) {
      const back = integers.shift(operation === "shl" ? "shr" : "shl", left, right.neg());
      shifted = numbers.as("int64", b).lt(0).select(back, shifted);
    }
    return computed(shifted.to(type.dtype), type);
  };
  return { fold, lower };
}

// biome-ignore lint/suspicious/noDoubleEquals: this is the operator being compiled.
const looselyEqual = (a: number, b: number): boolean => a == b;
const equal = comparison((a, b) => a.eq(b), looselyEqual);
const unequal = comparison(
  (a, b) => a.ne(b),
  (a, b) => !looselyEqual(a, b),
);

export const OPERATORS: Readonly<Record<string, Operator>> = {
  "+": arithmetic("add", (a, b) => a + b),
  "-": arithmetic("sub", (a, b) => a - b),
  "*": arithmetic("mul", (a, b) => a * b),
  "/": { fold: (a, b) => a / b, lower: divide },
  "%": { fold: (a, b) => a % b, lower: keepingWhole(remainder, (a, b) => integers.divideTruncating(a, b)[1]) },
  "**": { fold: (a, b) => a ** b, lower: power },
  "<": comparison(
    (a, b) => a.lt(b),
    (a, b) => a < b,
  ),
  "<=": comparison(
    (a, b) => a.le(b),
    (a, b) => a <= b,
  ),
  ">": comparison(
    (a, b) => a.gt(b),
    (a, b) => a > b,
  ),
  ">=": comparison(
    (a, b) => a.ge(b),
    (a, b) => a >= b,
  ),
  "==": equal,
  "===": equal,
  "!=": unequal,
  "!==": unequal,
  "&": bitwise("and", (a, b) => a & b),
  "|": bitwise("or", (a, b) => a | b),
  "^": bitwise("xor", (a, b) => a ^ b),
  "<<": bitwise("shl", (a, b) => a << b),
  ">>": bitwise("shr", (a, b) => a >> b),
  ">>>": bitwise("shr", (a, b) => a >>> b, true),
};

/** Whether JavaScript can work it out now: without throwing, and without making a vast bigint. */
function isFoldable(operator: string, a: Literal | undefined, b: Literal | undefined): boolean {
  if (typeof a !== "bigint" || typeof b !== "bigint")
    return [a, b].every((x) => x !== undefined && typeof x !== "bigint");
  const isShort = [a, b].every((x) => BigInt.asIntN(256, x) === x);
  if (operator === "*") return isShort;
  if (["**", "<<", ">>"].includes(operator)) return b >= 0n && b <= 128n && isShort;
  return operator !== ">>>" && b !== 0n;
}

export function binary(numbers: Numbers, operator: string, a: Numeric, b: Numeric): Numeric {
  const isStrict = operator === "===" || operator === "!==";
  if (isStrict && (a.type.dtype === "bool") !== (b.type.dtype === "bool")) return numbers.literal(operator === "!==");
  const { fold, lower } = OPERATORS[operator];
  const isKnown = isFoldable(operator, a.literal, b.literal);
  return isKnown ? numbers.literal(fold(a.literal as number, b.literal as number)) : lower(numbers, a, b);
}

export function unary(numbers: Numbers, operator: "-" | "+" | "~" | "!", x: Numeric): Numeric {
  if (operator === "!") return x.term ? truth(numbers.truthOf(x).not()) : numbers.literal(!x.literal);
  if (operator === "~") return binary(numbers, "^", x, numbers.literal(-1));
  if (operator === "+")
    return x.type.dtype === "bool" ? binary(numbers, "+", x, numbers.literal(0)) : { ...x, type: asNumber(x.type) };
  if (!x.term) return numbers.literal(-(x.literal as number));
  return isFloat(x.type.dtype) ? computed(x.term.neg(), asNumber(x.type)) : binary(numbers, "-", numbers.literal(0), x);
}
