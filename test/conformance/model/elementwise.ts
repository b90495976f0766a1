import { Model } from "./array.ts";
import {
  castTo,
  type DType,
  type FloatType,
  floatingOf,
  isFloat,
  narrowTo,
  promote,
  quotientOf,
  type Value,
} from "./dtypes.ts";
import { broadcastShapes } from "./shapes.ts";

/** A function is defined for the kinds of dtype that it has a formula for. */
interface Definition {
  readonly arity: 1 | 2;
  /** The dtype that it computes in, given the operands' common one. */
  readonly computesIn?: (common: DType) => DType;
  readonly isPredicate?: boolean;
  readonly bool?: (a: boolean, b: boolean) => Value;
  readonly integer?: (a: bigint, b: bigint) => Value;
  readonly float?: (a: number, b: number, dtype: FloatType) => Value;
}

const boolAsInt8 = (dtype: DType): DType => (dtype === "bool" ? "int8" : dtype);
const same = (a: Value) => a;
const isNegative = (x: number) => x < 0 || Object.is(x, -0);
const copySign = (x: number, y: number) => (isNegative(y) ? -Math.abs(x) : Math.abs(x));

const everyKind = (formula: (a: Value, b: Value) => Value) => ({ bool: formula, integer: formula, float: formula });
const predicate = (arity: 1 | 2, holds: (a: Value, b: Value) => boolean): Definition => ({
  arity,
  isPredicate: true,
  ...everyKind(holds),
});
const logical = (arity: 1 | 2, bool: Definition["bool"]): Definition => ({ arity, computesIn: () => "bool", bool });
const floating = (arity: 1 | 2, float: Definition["float"]): Definition => ({ arity, computesIn: floatingOf, float });
const rounding = (float: (x: number) => number): Definition => ({ arity: 1, bool: same, integer: same, float });

function roundHalfToEven(x: number): number {
  const isTie = Math.abs(x % 1) === 0.5;
  return copySign(isTie ? 2 * Math.round(x / 2) : Math.round(x), x);
}

const integerRemainder = (a: bigint, b: bigint) => (b === 0n ? 0n : ((a % b) + b) % b);

function floatRemainder(a: number, b: number): number {
  const rest = a % b;
  return copySign(rest !== 0 && rest < 0 !== b < 0 ? rest + b : rest, b);
}

/** NumPy's steps, each rounded to the dtype. */
function floatFloorDivide(a: number, b: number, dtype: FloatType): number {
  if (b === 0) return a / b;
  const round = (x: number) => Number(castTo(dtype)(x));
  const rest = a % b;
  const truncated = round(round(a - rest) / b);
  const quotient = rest !== 0 && rest < 0 !== b < 0 ? round(truncated - 1) : truncated;
  if (quotient === 0) return copySign(0, a / b);
  return Math.floor(quotient) + (quotient - Math.floor(quotient) > 0.5 ? 1 : 0);
}

function nextAfter(from: number, to: number, dtype: FloatType): number {
  if (Number.isNaN(from) || Number.isNaN(to)) return NaN;
  if (from === to) return to;
  const start = from === 0 ? copySign(0, to) : from;
  const step = from === 0 || from < to === from > 0 ? 1 : -1;
  const float = dtype === "float32" ? Float32Array.of(start) : Float64Array.of(start);
  if (dtype === "float32") new Int32Array(float.buffer)[0] += step;
  else new BigInt64Array(float.buffer)[0] += BigInt(step);
  return float[0];
}

function wrappingPower(base: bigint, exponent: bigint): bigint {
  if (exponent === 0n) return 1n;
  return BigInt.asUintN(64, wrappingPower(base, exponent / 2n) ** 2n * (exponent % 2n ? base : 1n));
}

/** As in NumPy, a count that is negative or too large shifts every bit out. */
const shiftCount = (count: bigint) => (count < 0n || count > 64n ? 64n : count);

/** The standard's elementwise functions that have one right answer. The others are measured in ulps. */
const DEFINITIONS = {
  abs: { arity: 1, bool: same, integer: (a) => (a < 0n ? -a : a), float: Math.abs },
  add: { arity: 2, bool: (a, b) => a || b, integer: (a, b) => a + b, float: (a, b) => a + b },
  bitwiseAnd: { arity: 2, bool: (a, b) => a && b, integer: (a, b) => a & b },
  bitwiseInvert: { arity: 1, bool: (a) => !a, integer: (a) => ~a },
  bitwiseLeftShift: { arity: 2, computesIn: boolAsInt8, integer: (a, b) => a << shiftCount(b) },
  bitwiseOr: { arity: 2, bool: (a, b) => a || b, integer: (a, b) => a | b },
  bitwiseRightShift: { arity: 2, computesIn: boolAsInt8, integer: (a, b) => a >> shiftCount(b) },
  bitwiseXor: { arity: 2, bool: (a, b) => a !== b, integer: (a, b) => a ^ b },
  ceil: rounding(Math.ceil),
  conj: { arity: 1, computesIn: boolAsInt8, integer: same, float: same },
  copysign: floating(2, copySign),
  deg2rad: floating(1, (a, _, dtype) => a * Number(castTo(dtype)(Math.PI / 180))),
  divide: { arity: 2, computesIn: quotientOf, float: (a, b) => a / b },
  equal: predicate(2, (a, b) => a === b),
  floor: rounding(Math.floor),
  floorDivide: {
    arity: 2,
    computesIn: boolAsInt8,
    integer: (a, b) => (b === 0n ? 0n : (a - integerRemainder(a, b)) / b),
    float: floatFloorDivide,
  },
  fmax: { arity: 2, ...everyKind((a, b) => (a > b || Number.isNaN(b) ? a : b)) },
  fmin: { arity: 2, ...everyKind((a, b) => (a < b || Number.isNaN(b) ? a : b)) },
  fmod: { arity: 2, computesIn: boolAsInt8, integer: (a, b) => (b === 0n ? 0n : a % b), float: (a, b) => a % b },
  greater: predicate(2, (a, b) => a > b),
  greaterEqual: predicate(2, (a, b) => a >= b),
  imag: { arity: 1, ...everyKind(() => 0) },
  isfinite: predicate(1, (a) => Number.isFinite(Number(a))),
  isinf: predicate(1, (a) => Math.abs(Number(a)) === Infinity),
  isnan: predicate(1, Number.isNaN),
  less: predicate(2, (a, b) => a < b),
  lessEqual: predicate(2, (a, b) => a <= b),
  logicalAnd: logical(2, (a, b) => a && b),
  logicalNot: logical(1, (a) => !a),
  logicalOr: logical(2, (a, b) => a || b),
  logicalXor: logical(2, (a, b) => a !== b),
  maximum: { arity: 2, ...everyKind((a, b) => (a > b || Number.isNaN(a) ? a : b)) },
  minimum: { arity: 2, ...everyKind((a, b) => (a < b || Number.isNaN(a) ? a : b)) },
  multiply: { arity: 2, bool: (a, b) => a && b, integer: (a, b) => a * b, float: (a, b) => a * b },
  negative: { arity: 1, integer: (a) => -a, float: (a) => -a },
  nextafter: floating(2, nextAfter),
  notEqual: predicate(2, (a, b) => a !== b),
  positive: { arity: 1, integer: same, float: same },
  pow: { arity: 2, computesIn: boolAsInt8, integer: wrappingPower },
  rad2deg: floating(1, (a, _, dtype) => a * Number(castTo(dtype)(180 / Math.PI))),
  real: { arity: 1, ...everyKind(same) },
  reciprocal: { arity: 1, computesIn: quotientOf, float: (a) => 1 / a },
  remainder: { arity: 2, computesIn: boolAsInt8, integer: integerRemainder, float: floatRemainder },
  round: rounding(roundHalfToEven),
  sign: { arity: 1, integer: (a) => Math.sign(Number(a)), float: Math.sign },
  signbit: predicate(1, (a) => isNegative(Number(a))),
  sqrt: floating(1, Math.sqrt),
  square: { arity: 1, computesIn: boolAsInt8, integer: (a) => a * a, float: (a) => a * a },
  subtract: { arity: 2, integer: (a, b) => a - b, float: (a, b) => a - b },
  trunc: rounding(Math.trunc),
} satisfies Record<string, Definition>;

export type ExactFunction = keyof typeof DEFINITIONS;

export const EXACT_FUNCTIONS = Object.keys(DEFINITIONS) as ExactFunction[];

export const arityOf = (name: ExactFunction) => DEFINITIONS[name].arity;

function resolve(name: ExactFunction, common: DType, float: FloatType = "float64") {
  const definition: Definition = DEFINITIONS[name];
  const dtype = narrowTo(float, definition.computesIn?.(common) ?? common);
  const formula = definition[isFloat(dtype) ? "float" : dtype === "bool" ? "bool" : "integer"];
  return { dtype, formula, result: definition.isPredicate ? "bool" : dtype } as const;
}

export const isDefinedFor = (name: ExactFunction, dtype: DType) => resolve(name, dtype).formula !== undefined;

function broadcastTogether(operands: readonly Model[]) {
  const shape = broadcastShapes(operands.map((operand) => operand.shape));
  return { shape, columns: operands.map((operand) => operand.broadcastTo(shape).values) };
}

export const apply = (name: ExactFunction, ...operands: Model[]): Model => applyIn("float64", name, ...operands);

/** As on a device whose widest float is `float`. */
export function applyIn(float: FloatType, name: ExactFunction, ...operands: Model[]): Model {
  const { dtype, formula, result } = resolve(name, operands.map((operand) => operand.dtype).reduce(promote), float);
  if (!formula) throw new Error(`The model has no ${name} for ${dtype}.`);
  const { shape, columns } = broadcastTogether(
    operands.map((each) => (each.dtype === dtype ? each : each.astype(dtype))),
  );
  const [a, b = a] = columns;
  return Model.from(result, shape, (i) => Reflect.apply(formula, undefined, [a[i], b[i], dtype]));
}

export function where(condition: Model, whenTrue: Model, whenFalse: Model): Model {
  const { shape, columns } = broadcastTogether([condition.astype("bool"), whenTrue, whenFalse]);
  return Model.from(promote(whenTrue.dtype, whenFalse.dtype), shape, (i) => columns[columns[0][i] ? 1 : 2][i]);
}
