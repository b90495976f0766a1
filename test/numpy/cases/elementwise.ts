import * as lw from "lanewise";
import {
  ALL,
  type Case,
  COMPLEX,
  type Draw,
  type DType,
  INTEGERS,
  ORDERED,
  REAL,
  WIDE_FLOATS,
} from "../harness/case.ts";

interface Manner {
  readonly dtypes?: readonly DType[];
  /** The call on `a`, or on `a` and `b`, if it is not NumPy's function of the same name. */
  readonly numpy?: string;
  readonly ulps?: number;
  readonly scale?: number | string;
  /** Whether integers become floats. Ours find their common dtype first, and are never float16. */
  readonly floating?: boolean;
  /** Whether to leave out NaN, infinities and the ends of each range. */
  readonly tame?: boolean;
  readonly signedZeros?: boolean;
  readonly timedWith?: { readonly dtype?: DType; readonly range?: readonly [number, number] };
}

const numpyName = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

function operand(draw: Draw, among: DType | readonly DType[], tame?: boolean, shape?: readonly number[]) {
  const dtype = draw.dtype(among);
  // Without float64 such integers are rounded before a function of floats sees them.
  const isRounded = !draw.hasFloat64 && /int(32|64)/.test(dtype);
  return draw.array({ dtype, shape, special: !tame, extreme: !tame && !isRounded });
}

/** A plain number beside an array, or another array, most often of the same dtype. */
function secondOperand(draw: Draw, a: { dtype: DType; shape: readonly number[] }, { dtypes = ALL, tame }: Manner) {
  if (draw.boolean(0.15)) return dtypes.includes("float32") && draw.boolean() ? 2.5 : 3;
  return operand(draw, draw.boolean(0.6) ? a.dtype : dtypes, tame, draw.broadcastable(a.shape));
}

function elementwise(name: string, arity: 1 | 2, manner: Manner): Case {
  const { dtypes = ALL, tame, floating, ulps, scale, signedZeros = true, timedWith } = manner;
  const [exported] = name.split(" ");
  const operands = arity === 1 ? "a" : "a, b";
  const call = `np.${numpyName(exported)}(${operands})`;
  const widening = `common = np.result_type(${operands})\nif common.kind in "biu": a = a.astype(np.result_type(common, "float32"))\n`;
  return {
    name,
    draw(draw) {
      const a = operand(draw, dtypes, tame);
      return arity === 1 ? { a } : { a, b: secondOperand(draw, a, manner) };
    },
    ours: arity === 1 ? ({ a }) => Reflect.get(lw, exported)(a) : ({ a, b }) => Reflect.get(lw, exported)(a, b),
    numpy: (floating ? widening : "") + (manner.numpy ?? call),
    numpyTimed: exported === "complex" ? "a + 1j * b" : call,
    ulps,
    scale,
    signedZeros,
    draws: 6,
    timed: (sized) =>
      arity === 1 ? { a: sized.vector(timedWith) } : { a: sized.vector(timedWith), b: sized.vector(timedWith) },
  };
}

const unary = (names: string, manner: Manner = {}) => names.split(", ").map((name) => elementwise(name, 1, manner));
const binary = (names: string, manner: Manner = {}) => names.split(", ").map((name) => elementwise(name, 2, manner));
const ofComplex = (names: string) => names.replace(/,|$/g, " of complex numbers$&");

const real = { dtypes: ORDERED };
const transcendental = { dtypes: ORDERED, floating: true, ulps: 6 };
const complex = {
  dtypes: COMPLEX,
  tame: true,
  ulps: 8,
  signedZeros: false,
  timedWith: { dtype: "complex128" },
} as const;
const bitwise = { dtypes: ["bool", ...INTEGERS], timedWith: { dtype: "int32", range: [0, 20] } } as const;
const logical = { timedWith: { dtype: "bool" } } as const;

const ELEMENTARY =
  "exp, expm1, log, log1p, log2, log10, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, atanh";

export const cases: Case[] = [
  ...binary("add, subtract, equal, notEqual", { signedZeros: false }),
  ...binary("multiply, divide, less, lessEqual, greater, greaterEqual, floorDivide, remainder", real),
  // NumPy's choice between zeros of both signs depends on the processor.
  ...binary("maximum, minimum", { ...real, signedZeros: false }),
  ...binary("pow", {
    ...real,
    ulps: 6,
    // Integers have negative powers here, which truncate.
    numpy: `
if np.result_type(a, b).kind != "i" or np.result_type(b).kind == "b": result = np.pow(a, b)
else: result = np.where(b < 0, np.where(np.abs(a) == 1, np.pow(a, b & 1), 0), np.pow(a, np.where(b < 0, 0, b).astype(np.result_type(a, b))))
result`,
  }),
  ...binary("atan2, hypot", transcendental),
  ...binary("logaddexp", { ...transcendental, scale: 1 }),
  ...binary("copysign, nextafter", { ...real, floating: true, signedZeros: false }),
  ...binary("complex", {
    dtypes: WIDE_FLOATS,
    numpy: "z = np.empty(a.shape, np.result_type(a, b, 1j))\nz.real, z.imag = a, b\nz",
  }),
  ...binary("logicalAnd, logicalOr, logicalXor", logical),
  ...binary("bitwiseAnd, bitwiseOr, bitwiseXor, bitwiseLeftShift, bitwiseRightShift", bitwise),
  ...binary(ofComplex("multiply, divide"), complex),
  ...binary(ofComplex("pow"), { ...complex, ulps: 100 }),

  ...unary("negative, positive, isnan, isinf, isfinite"),
  ...unary("real, imag, conj", { timedWith: complex.timedWith }),
  ...unary("abs, square, floor, ceil, trunc, signbit", real),
  ...unary("sign", { ...real, signedZeros: false }),
  ...unary("round", { dtypes: [...REAL, ...COMPLEX] }),
  ...unary("reciprocal", { ...real, numpy: "1 / a" }),
  ...unary("sqrt", { ...real, floating: true }),
  ...unary(ELEMENTARY, transcendental),
  ...unary("acosh", { ...transcendental, timedWith: { range: [1, 10] } }),
  ...unary("angle", { ...complex, dtypes: [...WIDE_FLOATS, ...COMPLEX], tame: false }),
  ...unary("logicalNot", logical),
  ...unary("bitwiseInvert", bitwise),
  ...unary(ofComplex(`abs, square, sign, reciprocal, sqrt, acosh, ${ELEMENTARY}`), complex).map((each) => ({
    ...each,
    // NumPy's adds 1 first, which loses the digits of a small real part.
    ...(each.name.startsWith("log1p") && { numpy: "np.log1p(a.astype(np.clongdouble)).astype(a.dtype)" }),
    draws: 3,
    largest: 1e6,
  })),

  {
    name: "where",

    draw(draw) {
      const a = draw.array();
      const condition = draw.array({ shape: draw.broadcastable(a.shape), dtype: draw.boolean(0.7) ? "bool" : ALL });
      return { condition, a, b: secondOperand(draw, a, { tame: true }) };
    },
    ours: ({ condition, a, b }) => lw.where(condition, a, b),
    numpy: "np.where(condition, a, b)",
    timed: (sized) => ({ condition: sized.vector({ dtype: "bool" }), a: sized.vector(), b: sized.vector() }),
  },
  {
    name: "clip",
    draw(draw) {
      const x = draw.array({ dtype: REAL });
      const bound = () => (draw.boolean(0.2) ? null : secondOperand(draw, x, { dtypes: REAL, tame: true }));
      return { x, low: bound(), high: bound() };
    },
    ours: ({ x, low, high }) => lw.clip(x, low, high),
    numpy: "np.clip(x, low, high)",
    draws: 16,
    timed: (sized) => ({ x: sized.vector(), low: 0.25, high: 0.75 }),
  },
];
