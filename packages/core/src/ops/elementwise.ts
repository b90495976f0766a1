import {
  COMMON_POWERS,
  complexMath,
  integers,
  isComplex,
  isFloat,
  isInteger,
  isSigned,
  math,
  type Term,
} from "@lanewise/compiler";
import { HostList } from "../io/from-host.ts";
import { addTerms, extremeOf, multiplyTerms } from "../kernels/reducers.ts";
import { binary, unary } from "./define.ts";
import { Scalar } from "./operand.ts";

// Each entry here becomes a function of the package and a method of arrays.

type Lower = (...operands: Term[]) => Term;

const byKind =
  (ofFloats: Lower, ofIntegers: Lower): Lower =>
  (...operands) =>
    (isFloat(operands[0].type) ? ofFloats : ofIntegers)(...operands);

const itself: Lower = (x) => x;
const never: Lower = (x) => x.builder.constant("bool", false);
const ordered = (x: Term): Term => (x.type === "bool" ? x.to("uint8") : x);
const inEitherPart =
  (holds: Lower): Lower =>
  (z) =>
    holds(z.real()).or(holds(z.imaginary()));
const skippingNan = (which: "min" | "max"): Lower =>
  byKind(
    (a, b) => math.isNan(b).select(a, a[which](b)),
    (a, b) => extremeOf(which, a, b),
  );
const transcendental = (lower: Lower, cost = 30) => ({ rule: "floating", lower, cost }) as const;
const elementary = (name: keyof typeof math & keyof typeof complexMath, cost?: number) =>
  unary(name, { ...transcendental(math[name], cost), complex: complexMath[name] });

/** The sum. For bools, or. */
export const add = binary("add", { rule: "any", lower: addTerms, complex: true, role: "add" });
/** The difference. */
export const subtract = binary("subtract", {
  rule: "numeric",
  lower: (a, b) => a.sub(b),
  complex: true,
  role: "subtract",
});
/** The elementwise product. For the matrix product, see `mul` and `matmul`. */
export const multiply = binary("multiply", { rule: "any", lower: multiplyTerms, complex: true, role: "multiply" });
/** True division: integers give floats. */
export const divide = binary("divide", { rule: "quotient", lower: (a, b) => a.div(b), complex: true, cost: 4 });
/** The quotient rounded down. An integer over zero gives 0. */
export const floorDivide = binary("floorDivide", {
  rule: "arithmetic",
  lower: byKind(math.floorDivide, (a, b) => integers.floorDivMod(a, b)[0]),
  cost: 40,
});
/** The remainder of `floorDivide`, which has the divisor's sign, unlike JavaScript's `%`. */
export const remainder = binary("remainder", {
  rule: "arithmetic",
  lower: byKind(math.remainder, (a, b) => integers.floorDivMod(a, b)[1]),
  cost: 40,
});
/** The remainder of a truncating division, which has the dividend's sign, as JavaScript's `%` has. */
export const fmod = binary("fmod", {
  rule: "arithmetic",
  lower: byKind(math.fmod, (a, b) => integers.divideTruncating(a, b)[1]),
  cost: 40,
});
/** The square. */
export const square = unary("square", { rule: "arithmetic", lower: (x) => x.mul(x), complex: true });
const QUICK_POWERS = new Map(
  [...COMMON_POWERS].map(([exponent, lower]) => [exponent, unary("pow", { rule: "arithmetic", lower, cost: 2 })]),
);
/** The first operand to the power of the second. An integer to a negative power truncates, or is refused if that is plain. */
export const pow = binary("pow", {
  rule: "arithmetic",
  lower: byKind(math.pow, integers.pow),
  complex: complexMath.pow,
  cost: 90,
  inspect([, exponent], dtype) {
    const known =
      exponent instanceof Scalar ? [Number(exponent.value)] : exponent instanceof HostList ? exponent.numbers : [];
    if (isInteger(dtype) && known.some((value) => value < 0)) {
      throw new RangeError(`pow: ${dtype} cannot hold a negative power. Convert the base with astype() first.`);
    }
    return exponent instanceof Scalar && !isComplex(dtype) ? QUICK_POWERS.get(known[0]) : undefined;
  },
});
/** The value with the other sign. */
export const negative = unary("negative", { rule: "numeric", lower: (x) => x.neg(), complex: true });
/** The value itself, in a new array. */
export const positive = unary("positive", { rule: "numeric", lower: itself, complex: true });
/** The magnitude. */
export const abs = unary("abs", {
  rule: "part",
  complex: (z) => math.hypot(z.real(), z.imaginary()),
  lower: byKind(
    (x) => x.abs(),
    (x) => (isSigned(x.type) ? x.max(x.neg()) : x),
  ),
});
/** −1, 0 or 1, and NaN for NaN. For a complex number, `z / abs(z)`. */
export const sign = unary("sign", {
  rule: "numeric",
  lower: (x) => x.gt(0).select(1, x.lt(0).select(-1, x.add(0))),
  complex: complexMath.sign,
  cost: 4,
});
/** One over the value. Integers give floats. */
export const reciprocal = unary("reciprocal", {
  rule: "quotient",
  lower: (x) => x.like(1).div(x),
  complex: true,
  cost: 4,
});
/** The greater, or NaN if either is. */
export const maximum = binary("maximum", { rule: "any", lower: (a, b) => extremeOf("max", a, b), cost: 3 });
/** The lesser, or NaN if either is. */
export const minimum = binary("minimum", { rule: "any", lower: (a, b) => extremeOf("min", a, b), cost: 3 });
/** The greater, or the other if one is NaN. */
export const fmax = binary("fmax", { rule: "any", lower: skippingNan("max"), cost: 3 });
/** The lesser, or the other if one is NaN. */
export const fmin = binary("fmin", { rule: "any", lower: skippingNan("min"), cost: 3 });

/** The greatest whole number that is not above the value. */
export const floor = unary("floor", { rule: "any", lower: byKind((x) => x.floor(), itself) });
/** The least whole number that is not below the value. */
export const ceil = unary("ceil", { rule: "any", lower: byKind((x) => x.ceil(), itself) });
/** The whole part. */
export const trunc = unary("trunc", { rule: "any", lower: byKind((x) => x.trunc(), itself) });
/** The nearest whole number. Halves go to the even one, unlike in `Math.round`. */
export const round = unary("round", {
  rule: "any",
  lower: byKind((x) => x.roundEven(), itself),
  complex: complexMath.round,
});

/** The square root. */
export const sqrt = unary("sqrt", { rule: "floating", lower: (x) => x.sqrt(), complex: complexMath.sqrt, cost: 4 });
/** The real cube root, which is negative for a negative value. */
export const cbrt = unary("cbrt", transcendental(math.cbrt, 60));
/** Length of the hypotenuse, without overflow in the squares. */
export const hypot = binary("hypot", transcendental(math.hypot, 16));
/** e to the power of the value. */
export const exp = elementary("exp", 20);
/** 2 to the power of the value. */
export const exp2 = elementary("exp2", 20);
/** `exp(x) − 1`, accurate near zero. */
export const expm1 = elementary("expm1");
/** The natural logarithm. */
export const log = elementary("log");
/** `log(1 + x)`, accurate near zero. */
export const log1p = elementary("log1p");
/** The logarithm to base 2. */
export const log2 = elementary("log2");
/** The logarithm to base 10. */
export const log10 = elementary("log10");
/** `log(exp(a) + exp(b))`, without overflow. */
export const logaddexp = binary("logaddexp", transcendental(math.logAddExp, 70));
/** The sine of an angle in radians. */
export const sin = elementary("sin");
/** The cosine of an angle in radians. */
export const cos = elementary("cos");
/** The tangent of an angle in radians. */
export const tan = elementary("tan");
/** The inverse sine. */
export const asin = elementary("asin");
/** The inverse cosine. */
export const acos = elementary("acos");
/** The inverse tangent. */
export const atan = elementary("atan");
/** The angle of the point whose y is the first operand, and whose x is the second. */
export const atan2 = binary("atan2", transcendental(math.atan2, 40));
/** The hyperbolic sine. */
export const sinh = elementary("sinh");
/** The hyperbolic cosine. */
export const cosh = elementary("cosh");
/** The hyperbolic tangent. */
export const tanh = elementary("tanh");
/** The inverse hyperbolic sine. */
export const asinh = elementary("asinh", 40);
/** The inverse hyperbolic cosine. */
export const acosh = elementary("acosh", 40);
/** The inverse hyperbolic tangent. */
export const atanh = elementary("atanh", 40);
/** An angle in degrees, in radians. */
export const deg2rad = unary("deg2rad", { rule: "floating", lower: (x) => x.mul(Math.PI / 180) });
/** An angle in radians, in degrees. */
export const rad2deg = unary("rad2deg", { rule: "floating", lower: (x) => x.mul(180 / Math.PI) });

/** `sin(πx) / (πx)`, and 1 at zero. */
export const sinc = elementary("sinc");
/** The error function. */
export const erf = unary("erf", transcendental(math.erf, 70));
/** `1 − erf(x)`, accurate where it is small. */
export const erfc = unary("erfc", transcendental(math.erfc, 70));
/** The inverse of the error function: infinite at ±1, and NaN beyond. */
export const erfinv = unary("erfinv", transcendental(math.erfinv, 60));
/** The gamma function, which is `(x − 1)!` for whole numbers from 1 up, and NaN for negative ones. */
export const gamma = unary("gamma", transcendental(math.gamma, 200));
/** The logarithm of the gamma function's magnitude, as SciPy's `gammaln`. */
export const lgamma = unary("lgamma", transcendental(math.lgamma, 180));

/** The first operand's magnitude with the second's sign. */
export const copysign = binary("copysign", { rule: "floating", lower: (a, b) => a.copySign(b) });
/** The float next to the first operand, towards the second. */
export const nextafter = binary("nextafter", { ...transcendental(math.nextAfter, 15), takesHalves: true });
/** Whether the sign bit is set, as it is in −0. */
export const signbit = unary("signbit", { rule: "predicate", lower: byKind(math.signBit, (x) => ordered(x).lt(0)) });
/** Whether the value is NaN. */
export const isnan = unary("isnan", {
  rule: "predicate",
  lower: byKind(math.isNan, never),
  complex: inEitherPart(math.isNan),
});
/** Whether the value is infinite. */
export const isinf = unary("isinf", {
  rule: "predicate",
  lower: byKind(math.isInfinite, never),
  complex: inEitherPart(math.isInfinite),
});
/** Whether the value is neither infinite nor NaN. */
export const isfinite = unary("isfinite", {
  rule: "predicate",
  lower: byKind(math.isFinite, (x) => never(x).not()),
  complex: (z) => math.isFinite(z.real()).and(math.isFinite(z.imaginary())),
});

/** The real part. */
export const real = unary("real", { rule: "part", lower: (x) => x.real(), complex: true });
/** The imaginary part, which is zero for a real dtype. */
export const imag = unary("imag", { rule: "part", lower: (x) => x.imaginary(), complex: true });
/** The complex conjugate, which is the value itself for a real dtype. */
export const conj = unary("conj", {
  rule: "arithmetic",
  lower: itself,
  complex: (z) => z.conjugate(),
  role: "conjugate",
});
/** The angle in the complex plane, from −π to π. */
export const angle = unary("angle", {
  rule: "phase",
  lower: (z) => math.atan2(z.imaginary(), z.real()),
  complex: true,
  cost: 40,
});
/** The complex number with these real and imaginary parts. */
export const complex = binary("complex", { rule: "pair", lower: (re, im) => re.withImaginary(im) });

/** Whether the operands are equal. */
export const equal = binary("equal", { rule: "predicate", lower: (a, b) => a.eq(b), complex: true });
/** Whether the operands differ. */
export const notEqual = binary("notEqual", { rule: "predicate", lower: (a, b) => a.ne(b), complex: true });
/** Whether the first operand is below the second. */
export const less = binary("less", { rule: "predicate", lower: (a, b) => ordered(a).lt(ordered(b)) });
/** Whether the first operand is at most the second. */
export const lessEqual = binary("lessEqual", { rule: "predicate", lower: (a, b) => ordered(a).le(ordered(b)) });
/** Whether the first operand is above the second. */
export const greater = binary("greater", { rule: "predicate", lower: (a, b) => ordered(a).gt(ordered(b)) });
/** Whether the first operand is at least the second. */
export const greaterEqual = binary("greaterEqual", { rule: "predicate", lower: (a, b) => ordered(a).ge(ordered(b)) });

/** Whether both operands are non-zero. */
export const logicalAnd = binary("logicalAnd", { rule: "logical", lower: (a, b) => a.and(b) });
/** Whether either operand is non-zero. */
export const logicalOr = binary("logicalOr", { rule: "logical", lower: (a, b) => a.or(b) });
/** Whether just one operand is non-zero. */
export const logicalXor = binary("logicalXor", { rule: "logical", lower: (a, b) => a.xor(b) });
/** Whether the value is zero. */
export const logicalNot = unary("logicalNot", { rule: "logical", lower: (x) => x.not() });

/** The bits that are set in both operands. */
export const bitwiseAnd = binary("bitwiseAnd", { rule: "bitwise", lower: (a, b) => a.and(b) });
/** The bits that are set in either operand. */
export const bitwiseOr = binary("bitwiseOr", { rule: "bitwise", lower: (a, b) => a.or(b) });
/** The bits that are set in just one operand. */
export const bitwiseXor = binary("bitwiseXor", { rule: "bitwise", lower: (a, b) => a.xor(b) });
/** Every bit flipped. */
export const bitwiseInvert = unary("bitwiseInvert", { rule: "bitwise", lower: (x) => x.not() });
/** The bits moved up. */
export const bitwiseLeftShift = binary("bitwiseLeftShift", {
  rule: "shift",
  lower: (x, by) => integers.shift("shl", x, by),
  cost: 4,
});
/** The bits moved down, keeping the sign. */
export const bitwiseRightShift = binary("bitwiseRightShift", {
  rule: "shift",
  lower: (x, by) => integers.shift("shr", x, by),
  cost: 4,
});
