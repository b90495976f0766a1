// The build writes this file from ops/elementwise.ts. Edit that.
import * as table from "../ops/elementwise.ts";
import { lift } from "./lift.ts";

/** The sum. For bools, or. */
export const add = lift(table.add);
/** The difference. */
export const subtract = lift(table.subtract);
/** The elementwise product. For the matrix product, see `mul` and `matmul`. */
export const multiply = lift(table.multiply);
/** True division: integers give floats. */
export const divide = lift(table.divide);
/** The quotient rounded down. An integer over zero gives 0. */
export const floorDivide = lift(table.floorDivide);
/** The remainder of `floorDivide`, which has the divisor's sign, unlike JavaScript's `%`. */
export const remainder = lift(table.remainder);
/** The remainder of a truncating division, which has the dividend's sign, as JavaScript's `%` has. */
export const fmod = lift(table.fmod);
/** The square. */
export const square = lift(table.square);
/** The first operand to the power of the second. An integer to a negative power truncates, or is refused if that is plain. */
export const pow = lift(table.pow);
/** The value with the other sign. */
export const negative = lift(table.negative);
/** The value itself, in a new array. */
export const positive = lift(table.positive);
/** The magnitude. */
export const abs = lift(table.abs);
/** −1, 0 or 1, and NaN for NaN. For a complex number, `z / abs(z)`. */
export const sign = lift(table.sign);
/** One over the value. Integers give floats. */
export const reciprocal = lift(table.reciprocal);
/** The greater, or NaN if either is. */
export const maximum = lift(table.maximum);
/** The lesser, or NaN if either is. */
export const minimum = lift(table.minimum);
/** The greater, or the other if one is NaN. */
export const fmax = lift(table.fmax);
/** The lesser, or the other if one is NaN. */
export const fmin = lift(table.fmin);
/** The greatest whole number that is not above the value. */
export const floor = lift(table.floor);
/** The least whole number that is not below the value. */
export const ceil = lift(table.ceil);
/** The whole part. */
export const trunc = lift(table.trunc);
/** The nearest whole number. Halves go to the even one, unlike in `Math.round`. */
export const round = lift(table.round);
/** The square root. */
export const sqrt = lift(table.sqrt);
/** The real cube root, which is negative for a negative value. */
export const cbrt = lift(table.cbrt);
/** Length of the hypotenuse, without overflow in the squares. */
export const hypot = lift(table.hypot);
/** e to the power of the value. */
export const exp = lift(table.exp);
/** 2 to the power of the value. */
export const exp2 = lift(table.exp2);
/** `exp(x) − 1`, accurate near zero. */
export const expm1 = lift(table.expm1);
/** The natural logarithm. */
export const log = lift(table.log);
/** `log(1 + x)`, accurate near zero. */
export const log1p = lift(table.log1p);
/** The logarithm to base 2. */
export const log2 = lift(table.log2);
/** The logarithm to base 10. */
export const log10 = lift(table.log10);
/** `log(exp(a) + exp(b))`, without overflow. */
export const logaddexp = lift(table.logaddexp);
/** The sine of an angle in radians. */
export const sin = lift(table.sin);
/** The cosine of an angle in radians. */
export const cos = lift(table.cos);
/** The tangent of an angle in radians. */
export const tan = lift(table.tan);
/** The inverse sine. */
export const asin = lift(table.asin);
/** The inverse cosine. */
export const acos = lift(table.acos);
/** The inverse tangent. */
export const atan = lift(table.atan);
/** The angle of the point whose y is the first operand, and whose x is the second. */
export const atan2 = lift(table.atan2);
/** The hyperbolic sine. */
export const sinh = lift(table.sinh);
/** The hyperbolic cosine. */
export const cosh = lift(table.cosh);
/** The hyperbolic tangent. */
export const tanh = lift(table.tanh);
/** The inverse hyperbolic sine. */
export const asinh = lift(table.asinh);
/** The inverse hyperbolic cosine. */
export const acosh = lift(table.acosh);
/** The inverse hyperbolic tangent. */
export const atanh = lift(table.atanh);
/** An angle in degrees, in radians. */
export const deg2rad = lift(table.deg2rad);
/** An angle in radians, in degrees. */
export const rad2deg = lift(table.rad2deg);
/** `sin(πx) / (πx)`, and 1 at zero. */
export const sinc = lift(table.sinc);
/** The error function. */
export const erf = lift(table.erf);
/** `1 − erf(x)`, accurate where it is small. */
export const erfc = lift(table.erfc);
/** The inverse of the error function: infinite at ±1, and NaN beyond. */
export const erfinv = lift(table.erfinv);
/** The gamma function, which is `(x − 1)!` for whole numbers from 1 up, and NaN for negative ones. */
export const gamma = lift(table.gamma);
/** The logarithm of the gamma function's magnitude, as SciPy's `gammaln`. */
export const lgamma = lift(table.lgamma);
/** The first operand's magnitude with the second's sign. */
export const copysign = lift(table.copysign);
/** The float next to the first operand, towards the second. */
export const nextafter = lift(table.nextafter);
/** Whether the sign bit is set, as it is in −0. */
export const signbit = lift(table.signbit);
/** Whether the value is NaN. */
export const isnan = lift(table.isnan);
/** Whether the value is infinite. */
export const isinf = lift(table.isinf);
/** Whether the value is neither infinite nor NaN. */
export const isfinite = lift(table.isfinite);
/** The real part. */
export const real = lift(table.real);
/** The imaginary part, which is zero for a real dtype. */
export const imag = lift(table.imag);
/** The complex conjugate, which is the value itself for a real dtype. */
export const conj = lift(table.conj);
/** The angle in the complex plane, from −π to π. */
export const angle = lift(table.angle);
/** The complex number with these real and imaginary parts. */
export const complex = lift(table.complex);
/** Whether the operands are equal. */
export const equal = lift(table.equal);
/** Whether the operands differ. */
export const notEqual = lift(table.notEqual);
/** Whether the first operand is below the second. */
export const less = lift(table.less);
/** Whether the first operand is at most the second. */
export const lessEqual = lift(table.lessEqual);
/** Whether the first operand is above the second. */
export const greater = lift(table.greater);
/** Whether the first operand is at least the second. */
export const greaterEqual = lift(table.greaterEqual);
/** Whether both operands are non-zero. */
export const logicalAnd = lift(table.logicalAnd);
/** Whether either operand is non-zero. */
export const logicalOr = lift(table.logicalOr);
/** Whether just one operand is non-zero. */
export const logicalXor = lift(table.logicalXor);
/** Whether the value is zero. */
export const logicalNot = lift(table.logicalNot);
/** The bits that are set in both operands. */
export const bitwiseAnd = lift(table.bitwiseAnd);
/** The bits that are set in either operand. */
export const bitwiseOr = lift(table.bitwiseOr);
/** The bits that are set in just one operand. */
export const bitwiseXor = lift(table.bitwiseXor);
/** Every bit flipped. */
export const bitwiseInvert = lift(table.bitwiseInvert);
/** The bits moved up. */
export const bitwiseLeftShift = lift(table.bitwiseLeftShift);
/** The bits moved down, keeping the sign. */
export const bitwiseRightShift = lift(table.bitwiseRightShift);
