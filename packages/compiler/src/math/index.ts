// Elementary and special functions of float32 and float64 terms. Each is within 4 ulps over the whole range, whether or not
// `mulAdd` is fused, and treats zeros, infinities and NaN as C99's Annex F does.
// The exceptions are `logAddExp`, and `lgamma` of a negative number, where the result cancels to near zero.
// The float32 ones use no float64.
export { isFinite, isInfinite, isNan, signBit } from "./classify.ts";
export { cbrt } from "./cube-root.ts";
export { floorDivide, fmod, remainder } from "./division.ts";
export { addWords, multiplyWords, wordsOfInteger } from "./double-word.ts";
export { erf, erfc, erfinv } from "./error-function.ts";
export { exp, exp2, expm1 } from "./exponential.ts";
export { gamma, lgamma } from "./gamma.ts";
export { acosh, asinh, atanh, cosh, sinh, tanh } from "./hyperbolic.ts";
export { acos, asin, atan, atan2 } from "./inverse-trigonometric.ts";
export { log, log1p, log2, log10, logAddExp } from "./logarithm.ts";
export { nextAfter } from "./next-after.ts";
export { horner } from "./polynomial.ts";
export { hypot, pow } from "./power.ts";
export { cos, sin, sinc, sinPi, tan } from "./trigonometric.ts";
