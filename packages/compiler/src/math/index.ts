// Elementary functions of float32 and float64 terms. Each is within 4 ulps over the whole range, whether or not
// `mulAdd` is fused, and treats zeros, infinities and NaN as C99's Annex F does.
// The one exception is `logAddExp` where its result cancels to near zero. The float32 ones use no float64.
export { isFinite, isInfinite, isNan, signBit } from "./classify.ts";
export { cbrt } from "./cube-root.ts";
export { floorDivide, fmod, remainder } from "./division.ts";
export { addWords, multiplyWords, wordsOfInteger } from "./double-word.ts";
export { exp, expm1 } from "./exponential.ts";
export { acosh, asinh, atanh, cosh, sinh, tanh } from "./hyperbolic.ts";
export { acos, asin, atan, atan2 } from "./inverse-trigonometric.ts";
export { log, log1p, log2, log10, logAddExp } from "./logarithm.ts";
export { nextAfter } from "./next-after.ts";
export { hypot, pow } from "./power.ts";
export { cos, sin, tan } from "./trigonometric.ts";
