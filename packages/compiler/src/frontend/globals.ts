import type { Node } from "acorn";
import type { Term } from "../ir/builder.ts";
import { type BasicType, type ElementType, isFloat, TYPED_ARRAYS } from "../ir/types.ts";
import * as math from "../math/index.ts";
import { divideTruncating } from "../math/integer.ts";
import { localArray, localArrayOf, MAX_LOCAL_LENGTH } from "./arrays.ts";
import type { Context } from "./context.ts";
import { asNumber, computed, joinTypes, type Numbers, type Numeric, storageOf, truth } from "./numbers.ts";
import { binary, unary } from "./operators.ts";
import { builtin, itemsOf, UNDEFINED, type Value } from "./values.ts";

type Lowering = (numbers: Numbers, ...args: Numeric[]) => Numeric;

const floating =
  (lower: (...terms: Term[]) => Term, arity = 1): Lowering =>
  (numbers, ...args) => {
    const operands = args.slice(0, arity);
    const type = numbers.floatFor(...operands);
    return computed(lower(...operands.map((operand) => numbers.as(type.dtype, operand))), type);
  };

/** A function of floats that leaves integers as they are. */
const rounding =
  (lower: (x: Term) => Term): Lowering =>
  (numbers, x) =>
    isFloat(x.type.dtype) ? floating(lower)(numbers, x) : unary(numbers, "+", x);

/** Rounds a quotient of integers by dividing them. `step` is what a remainder adds, given the float quotient. */
const roundingExactly =
  (lower: (x: Term) => Term, step: (quotient: Term) => Term): Lowering =>
  (numbers, x) => {
    if (!x.ratio) return rounding(lower)(numbers, x);
    const [whole, rest] = divideTruncating(...x.ratio);
    const quotient = x.term as Term;
    const rounded = whole.add(rest.eq(0).select(0, step(quotient).to(whole.type)));
    const term = math.isFinite(quotient).select(rounded.to(quotient.type).copySign(quotient), quotient);
    return { ...computed(term, x.type), whole: rounded.to("int64") };
  };

function extreme(which: "min" | "max"): Lowering {
  const ofTwo = (numbers: Numbers, a: Numeric, b: Numeric): Numeric => {
    if (!isFloat(joinTypes(a.type, b.type).dtype))
      return numbers.select(numbers.truthOf(binary(numbers, which === "min" ? "<" : ">", a, b)), a, b);
    return floating((x, y) => {
      // Both orders agree, except on NaN and on zeros of two signs. Their bits then give JavaScript's answer.
      const [first, second] = [x[which](y), y[which](x)].map((each) =>
        each.bitcast(x.type === "float32" ? "int32" : "int64"),
      );
      if (which === "min") return first.or(second).bitcast(x.type as ElementType);
      return math
        .isNan(x)
        .or(math.isNan(y))
        .select(Number.NaN, first.and(second).bitcast(x.type as ElementType));
    }, 2)(numbers, a, b);
  };
  return (numbers, ...args) => args.map((x) => unary(numbers, "+", x)).reduce((a, b) => ofTwo(numbers, a, b));
}

function leadingZeros(x: Term): Term {
  let [rest, count] = [x, x.like(0)];
  for (const bits of [16, 8, 4, 2, 1]) {
    const step = rest
      .shr(32 - bits)
      .eq(0)
      .select(bits, x.like(0));
    [rest, count] = [rest.shl(step), count.add(step)];
  }
  return x.eq(0).select(32, count).to("int32");
}

const isNegative = (numbers: Numbers, x: Numeric): Term => numbers.truthOf(binary(numbers, "<", x, numbers.literal(0)));

const TRANSCENDENTAL =
  "acos acosh asin asinh atan atanh cbrt cos cosh exp expm1 log log10 log1p log2 sin sinh tan tanh";

const MATH: Record<string, Lowering> = {
  ...Object.fromEntries(TRANSCENDENTAL.split(" ").map((name) => [name, floating(Reflect.get(math, name))])),
  sqrt: floating((x) => x.sqrt()),
  atan2: floating(math.atan2, 2),
  hypot: floating(
    (first, ...others) => others.reduce((a, b) => math.hypot(a, b), others.length > 0 ? first : first.abs()),
    Infinity,
  ),
  pow: (numbers, base, exponent) => binary(numbers, "**", base, exponent),
  floor: roundingExactly(
    (x) => x.floor(),
    (x) => x.lt(0).to("int32").neg(),
  ),
  ceil: roundingExactly(
    (x) => x.ceil(),
    (x) => x.gt(0),
  ),
  trunc: roundingExactly(
    (x) => x.trunc(),
    (x) => x.like(0),
  ),
  // Adding a half first would round the float just below a half up.
  round: rounding((x) => x.ceil().sub(0.5).gt(x).select(x.ceil().sub(1), x.ceil())),
  min: extreme("min"),
  max: extreme("max"),
  abs: (numbers, x) =>
    isFloat(x.type.dtype)
      ? floating((y) => y.abs())(numbers, x)
      : numbers.select(isNegative(numbers, x), unary(numbers, "-", x), unary(numbers, "+", x)),
  sign(numbers, x) {
    const rest = numbers.select(isNegative(numbers, x), numbers.literal(-1), unary(numbers, "+", x));
    return numbers.select(numbers.truthOf(binary(numbers, ">", x, numbers.literal(0))), numbers.literal(1), rest);
  },
  fround: (numbers, x) => computed(numbers.as("float32", x), { dtype: "float32" }),
  imul: (numbers, a, b) => computed(numbers.as("int32", a).mul(numbers.as("int32", b)), { dtype: "int32" }),
  clz32: (numbers, x) => computed(leadingZeros(numbers.as("uint32", x)), { dtype: "int32" }),
};

const test =
  (ofFloats: (x: Term) => Term, ofIntegers: boolean): Lowering =>
  (numbers, x) =>
    isFloat(x.type.dtype)
      ? truth(ofFloats(numbers.as(x.type.dtype, x)))
      : numbers.literal(ofIntegers && x.type.dtype !== "bool");

const isInteger = (x: Term): Term => math.isFinite(x).and(x.trunc().eq(x));

const NUMBER: Record<string, Lowering> = {
  isNaN: test(math.isNan, false),
  isFinite: test(math.isFinite, true),
  isInteger: test(isInteger, true),
  isSafeInteger: (numbers, x) =>
    x.type.dtype === "bool"
      ? numbers.literal(false)
      : test((y) => isInteger(y).and(y.abs().lt(2 ** 53)), true)(numbers, floating((y) => y)(numbers, x)),
};

/** A function of numbers. With known arguments JavaScript's own gives the result. */
function numeric(context: Context, own: unknown, lower: Lowering): Value & { kind: "builtin" } {
  return builtin((values, node) => {
    const args = values.map((value) => context.number(value, node));
    const fold = own as ((...args: unknown[]) => number) | undefined;
    if (fold && args.every(({ term, literal }) => !term && typeof literal !== "bigint"))
      return context.numbers.literal(fold(...args.map(({ literal }) => literal)));
    const least = lower === MATH.min || lower === MATH.max || lower === MATH.hypot ? 1 : (fold?.length ?? 1);
    if (args.length < least) context.refuse(node, `This function needs ${least} arguments.`);
    return lower(context.numbers, ...args);
  });
}

function namespace(
  context: Context,
  own: object,
  functions: Record<string, Lowering>,
  call: Value & { kind: "builtin" },
): Value {
  const member = (name: string): Value | undefined => {
    const real: unknown = Object.hasOwn(own, name) ? Reflect.get(own, name) : undefined;
    if (typeof real === "number") return context.numbers.literal(real);
    // Folding would lose the type that fround is there to give.
    return Object.hasOwn(functions, name)
      ? numeric(context, name === "fround" ? undefined : real, functions[name])
      : undefined;
  };
  return { ...call, member };
}

function arrayConstructor(context: Context, dtype?: ElementType): Value {
  return builtin(([first = UNDEFINED, ...others]: Value[], node: Node) => {
    if (dtype === "float64" && context.settings.float !== dtype)
      context.refuse(node, "This device has no float64. Use a Float32Array.");
    if (dtype && first.kind === "tuple") return localArrayOf(context, node, itemsOf(first), dtype);
    if (!dtype && others.length > 0) return localArrayOf(context, node, [first, ...others]);
    const array = localArray(context, node, context.count(first, node, MAX_LOCAL_LENGTH), dtype);
    // Its holes are zeros here, so asking whether an element is undefined would get the wrong answer.
    return dtype ? array : { ...array, element: { ...array.element, mayBeUndefined: true } };
  });
}

const toBigint = (numbers: Numbers, x: Numeric, dtype: "int64" | "uint64"): Numeric =>
  computed(numbers.as(dtype, x), { dtype, wide: "bigint" });

function bigintWrapper(context: Context, isSigned: boolean): Value {
  return builtin(([bits = UNDEFINED, value = UNDEFINED], node) => {
    const spare = 64 - Number(context.number(bits, node).literal);
    if (!(Number.isInteger(spare) && spare >= 0 && spare < 64))
      context.refuse(node, "The count of bits must be a constant from 1 to 64.");
    const { term, type } = toBigint(context.numbers, context.number(value, node), isSigned ? "int64" : "uint64");
    return computed((term as Term).shl(spare).shr(spare), type);
  });
}

/** The few names outside itself that a function may use. */
export function globalNamed(context: Context, name: string): Value | undefined {
  const { numbers } = context;
  switch (name) {
    case "NaN":
    case "Infinity":
      return numbers.literal(Number(name));
    case "undefined":
      return UNDEFINED;
    case "Math":
      return namespace(
        context,
        Math,
        MATH,
        builtin((_, node) => context.refuse(node, "Math is not a function.")),
      );
    case "Number": {
      const plain: Lowering = (_, x) =>
        x.type.wide
          ? computed(numbers.as(storageOf(x.type), x), { ...asNumber(x.type), wide: undefined })
          : unary(numbers, "+", x);
      return namespace(context, Number, NUMBER, numeric(context, Number, plain));
    }
    case "BigInt": {
      const convert = numeric(context, undefined, (_, x) =>
        toBigint(numbers, x, x.type.dtype === "uint64" ? "uint64" : "int64"),
      );
      return {
        ...convert,
        member: (name) =>
          name === "asIntN" || name === "asUintN" ? bigintWrapper(context, name === "asIntN") : undefined,
      };
    }
    case "Array":
      return arrayConstructor(context);
  }
  const dtype = (Object.keys(TYPED_ARRAYS) as BasicType[]).findLast((each) => TYPED_ARRAYS[each].name === name);
  return dtype && arrayConstructor(context, dtype);
}
