import { Decimal } from "decimal.js";
import type { FloatType, Name, Operands } from "./math-kernels.ts";

/** These have an oracle of their own. */
export type Special = "cbrt" | "exp2" | "sinPi" | "sinc" | "erf" | "erfc" | "erfinv" | "gamma" | "lgamma";

export type Approximate = Exclude<
  Name,
  Special | "isNan" | "isInfinite" | "isFinite" | "signBit" | "nextAfter" | "fmod" | "remainder" | "floorDivide"
>;

export const LIMITS = {
  float32: { digits: 24, leastExponent: -149, greatestExponent: 127, round: Math.fround },
  float64: { digits: 53, leastExponent: -1074, greatestExponent: 1023, round: (x: number) => x },
};

/** JavaScript's own functions, with C's special cases. Their 29 spare bits make them an oracle for float32. */
export function inDouble(name: Approximate, [x, y]: Operands): number {
  if (name === "pow") return x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y;
  if (name === "logAddExp") return x === y ? x + Math.LN2 : Math.max(x, y) + Math.log1p(Math.exp(-Math.abs(x - y)));
  return name === "atan2" || name === "hypot" ? Math[name](x, y) : Math[name](x);
}

const Real = Decimal.clone({ precision: 40 });
const Long = Decimal.clone({ precision: 360 });
export const PI = Long.acos(-1);
const [LN2, LN10] = [Real.ln(2), Real.ln(10)];

/** A float's value: its shortest decimal would be up to half an ulp away. */
export const real = (x: number): Decimal => new Real(Number.isInteger(x) ? BigInt(x).toString() : x.toPrecision(60));

type Unary = (x: Decimal) => Decimal;

/** For functions that start as x, whose formulas would cancel every digit of a tiny one. */
function startingAsIdentity(formula: Unary): Unary {
  return (x) => (x.abs().lt(1e-19) ? x : formula(x));
}

export function sin(x: Decimal.Value): Decimal {
  const halfTurns = Long.div(x, PI).round();
  const sine = Real.sin(Long.sub(x, halfTurns.mul(PI)).toSignificantDigits(40));
  return halfTurns.mod(2).isZero() ? sine : sine.neg();
}

const cos: Unary = (x) => sin(PI.div(2).add(x));

/** Halves the angle first, since the library's series crawls near 1. */
function atan(x: Decimal): Decimal {
  return x.abs().lt(0.05) ? x.atan() : atan(x.div(Real.hypot(x, 1).add(1))).mul(2);
}

function atan2(y: Decimal, x: Decimal): Decimal {
  const angle = atan(y.div(x));
  return x.isNegative() ? angle.add(PI.mul(y.s)) : angle;
}

const log1p = startingAsIdentity((x) => x.add(1).ln());
const otherLeg: Unary = (x) => Real.sub(1, x).mul(x.add(1)).sqrt();

const IN_DECIMAL: Record<Approximate, (x: Decimal, y: Decimal) => Decimal> = {
  exp: (x) => x.exp(),
  expm1: startingAsIdentity((x) => Real.max(x, -200).exp().sub(1)),
  log: (x) => x.ln(),
  log1p,
  log2: (x) => x.ln().div(LN2),
  log10: (x) => x.ln().div(LN10),
  sin,
  cos,
  tan: (x) => sin(x).div(cos(x)),
  asin: (x) => atan(x.div(otherLeg(x).add(1))).mul(2),
  acos: (x) => (x.abs().eq(1) ? x.acos() : atan2(otherLeg(x), x)),
  atan,
  atan2,
  sinh: startingAsIdentity((x) => x.exp().sub(x.neg().exp()).div(2)),
  cosh: (x) => x.exp().add(x.neg().exp()).div(2),
  tanh: startingAsIdentity((x) => Real.sub(1, Real.div(2, x.clamp(-99, 99).mul(2).exp().add(1)))),
  asinh: startingAsIdentity((x) => Real.hypot(x, 1).add(x.abs()).ln().mul(x.s)),
  acosh: (x) => x.sub(1).mul(x.add(1)).sqrt().add(x).ln(),
  atanh: startingAsIdentity((x) => x.add(1).div(Real.sub(1, x)).ln().div(2)),
  pow: (x, y) => x.pow(y),
  hypot: (x, y) => Real.hypot(x, y),
  logAddExp: (x, y) => Real.max(x, y).add(log1p(x.sub(y).abs().clamp(0, 999).neg().exp())),
};

/** Measures results against the true one, in ulps. A NaN, an infinity or a zero's sign that is wrong counts as ∞. */
export function errorMeter(name: Approximate, type: FloatType, operands: Operands): (result: number) => number {
  const { digits, leastExponent, round } = LIMITS[type];
  const estimate = inDouble(name, operands);
  if (estimate === 0 || !Number.isFinite(round(estimate))) {
    return (result) => (Object.is(result, round(estimate)) ? 0 : Infinity);
  }

  // logAddExp is a sum that can cancel, so its ulps are those of the term that it adds.
  const size = Math.max(Math.abs(estimate), name === "logAddExp" ? estimate - Math.max(...operands) : 0);
  const nearestExponent = Math.round(Math.log2(size));
  const exponent = 2 ** nearestExponent > size ? nearestExponent - 1 : nearestExponent;
  const ulp = 2 ** Math.max(exponent + 1 - digits, leastExponent);

  const needsDecimal = type === "float64" && operands.every((each) => each !== 0 && Number.isFinite(each));
  const truth = needsDecimal && IN_DECIMAL[name](real(operands[0]), real(operands[1] ?? 0));
  return (result) => {
    if (!Number.isFinite(result)) return Infinity;
    return truth ? real(result).sub(truth).abs().div(real(ulp)).toNumber() : Math.abs(result - estimate) / ulp;
  };
}
