// The draws of numbers. Each checks all its arguments before it takes its turn in the stream.
import { integerRange, isFloat, isInteger } from "@lanewise/compiler";
import type { Device } from "../device/device.ts";
import { type DType, toElement, widened } from "../dtypes.ts";
import { DTypeError, show } from "../errors.ts";
import { nodeOf } from "../graph/build.ts";
import { Constant, type Node } from "../graph/nodes.ts";
import { Value } from "../graph/value.ts";
import { cast } from "../ops/cast.ts";
import { PLACEMENT, placementOf } from "../ops/creation.ts";
import { equal, less, lessEqual, logicalAnd, subtract } from "../ops/elementwise.ts";
import { homeOf, type Operand, Scalar, valueFor } from "../ops/operand.ts";
import { checkFlag, checkOptions, isPlainObject } from "../ops/options.ts";
import { EXPONENTIAL, GAMMA, NORMAL, UNIFORM } from "./continuous.ts";
import { INTEGERS } from "./discrete.ts";
import { type Domain, NOT_NEGATIVE, parameterNode, provided, realOperand, shapeOfDraw } from "./parameters.ts";
import { POISSON } from "./poisson.ts";
import type { Sampler, Stream } from "./stream.ts";

type Options = Partial<Record<string, unknown>>;
type Parameter = [name: string, given: unknown, domain?: Domain];

/** The last two arguments of a draw: a shape, which may be left out, and options. */
export function shapeAndOptions(operation: string, rest: unknown[], known: readonly string[]): [unknown, Options] {
  const [shape, options, ...others] = isPlainObject(rest[0]) ? [undefined, ...rest] : rest;
  if (others.length > 0 || typeof options === "number") {
    throw new TypeError(
      `${operation}: it ends with a shape, as one list, and then the options { ${known.join(", ")} }.`,
    );
  }
  return [shape, checkOptions(operation, options, known)];
}

/** Where a draw goes: as its options say, or else where its parameters are. */
function placeDraw(operation: string, options: Options, parameters: readonly unknown[], kind: "float" | "integer") {
  const placement = placementOf(operation, options, parameters.map(homeOf).find(Boolean));
  const { device, dtype = kind === "float" ? device.narrow("float64") : "int64" } = placement;
  if (kind === "float" ? isFloat(dtype) : isInteger(dtype) || (dtype === "bool" && operation === "integers"))
    return { device, dtype };
  throw new DTypeError(
    `${operation}: it cannot draw ${dtype}. Give ${kind === "float" ? "a float" : "an integer"} dtype.`,
  );
}

function floats(
  stream: Stream,
  operation: string,
  sampler: Sampler,
  given: unknown,
  options: Options,
  parameters: Parameter[],
) {
  const { device, dtype } = placeDraw(
    operation,
    options,
    parameters.map(([, each]) => each),
    "float",
  );
  const operands = parameters.map(([name, each]) => realOperand(operation, name, device, each));
  const shape = shapeOfDraw(operation, given, operands);
  const place = { device, dtype: widened(dtype) };
  const nodes = parameters.map(([name, , domain], at) => parameterNode(operation, name, operands[at], place, domain));
  if (sampler === UNIFORM) checkInterval(nodes, dtype);
  return stream.draw(sampler, device, dtype, shape, nodes);
}

function checkInterval([low, high]: readonly Node[], dtype: DType): void {
  if (low.kind !== "constant" || high.kind !== "constant") return;
  const width = Number(high.value) - Number(low.value);
  if (width >= 0 && Number.isFinite(dtype === "float64" ? width : Math.fround(width))) return;
  throw new RangeError(
    `uniform: high − low must be 0 or more, and finite in ${dtype}, but they are ${high.value} and ${low.value}.`,
  );
}

export function uniform(stream: Stream, ...rest: unknown[]): Value {
  const [shape, options] = shapeAndOptions("uniform", rest, ["low", "high", ...PLACEMENT]);
  return floats(stream, "uniform", UNIFORM, shape, options, [
    ["low", options.low ?? 0],
    ["high", options.high ?? 1],
  ]);
}

export function normal(stream: Stream, ...rest: unknown[]): Value {
  const [shape, options] = shapeAndOptions("normal", rest, ["mean", "std", "loc", "scale", ...PLACEMENT]);
  const either = (name: string, alias: string, fallback: number): Parameter => {
    if (options[alias] === undefined) return [name, options[name] ?? fallback];
    if (options[name] === undefined) return [alias, options[alias]];
    throw new TypeError(`normal: ${name} and ${alias} mean the same. Give only one.`);
  };
  const [name, deviation] = either("std", "scale", 1);
  return floats(stream, "normal", NORMAL, shape, options, [either("mean", "loc", 0), [name, deviation, NOT_NEGATIVE]]);
}

export function exponential(stream: Stream, ...rest: unknown[]): Value {
  const [shape, options] = shapeAndOptions("exponential", rest, ["scale", ...PLACEMENT]);
  return floats(stream, "exponential", EXPONENTIAL, shape, options, [["scale", options.scale ?? 1, NOT_NEGATIVE]]);
}

export function gamma(stream: Stream, concentration: unknown, ...rest: unknown[]): Value {
  const [shape, options] = shapeAndOptions("gamma", rest, ["scale", ...PLACEMENT]);
  return floats(stream, "gamma", GAMMA, shape, options, [
    ["the concentration", concentration, NOT_NEGATIVE],
    ["scale", options.scale ?? 1, NOT_NEGATIVE],
  ]);
}

/** The rates whose counts fit the dtype, short of a chance too small to matter. */
function ratesFor(dtype: DType): Domain {
  const limit = Math.min(Number(integerRange(dtype)[1]), 2 ** 62);
  const greatest = Math.floor(limit - 8 * Math.sqrt(limit));
  return { least: 0, greatest, description: `from 0 to ${greatest} for counts in ${dtype}` };
}

export function poisson(stream: Stream, rate: unknown, ...rest: unknown[]): Value {
  const [given, options] = shapeAndOptions("poisson", rest, PLACEMENT);
  const { device, dtype } = placeDraw("poisson", options, [rate], "integer");
  const operand = realOperand("poisson", "the rate", device, rate);
  const shape = shapeOfDraw("poisson", given, [operand]);
  const place = { device, dtype: device.narrow("float64") };
  return stream.draw(POISSON, device, dtype, shape, [
    parameterNode("poisson", "the rate", operand, place, ratesFor(dtype)),
  ]);
}

function wholeOperand(name: string, device: Device, given: unknown): Operand {
  const operand = realOperand("integers", name, device, given);
  if (operand instanceof Value ? !isFloat(operand.dtype) : operand.kind !== "fraction") return operand;
  const found = operand instanceof Value ? `an array of ${operand.dtype}` : show(given);
  throw new TypeError(`integers: ${name} must be whole, not ${found}.`);
}

/** The first and the last integer of a range with plain ends. */
function plainEnds(low: Scalar, high: Scalar, isClosed: boolean, dtype: DType): Node[] {
  const ends = [BigInt(low.value), BigInt(high.value) - (isClosed ? 0n : 1n)];
  if (ends[0] > ends[1])
    throw new RangeError(
      `integers: there are none from ${low.value} up to ${high.value}. Give low first, and then high.`,
    );
  const [least, greatest] = dtype === "bool" ? [0n, 1n] : integerRange(dtype);
  if (ends[0] < least || ends[1] > greatest)
    throw new RangeError(`integers: ${ends[0]} to ${ends[1]} does not fit ${dtype}. Choose a dtype that holds both.`);
  return ends.map((end) => new Constant(dtype, toElement("integers", end, dtype)));
}

/** The same where an end is an array, which only the device can check. */
function checkedEnds(bounds: Operand[], isClosed: boolean, device: Device, dtype: DType): Node[] {
  const wide = dtype === "uint64" ? dtype : "int64";
  const [low, high] = bounds.map((bound, at) => {
    // A plain open end may be one past the dtype's range.
    const isLowered = at === 1 && !isClosed && bound instanceof Scalar;
    return valueFor("integers", device, isLowered ? new Scalar(BigInt(bound.value) - 1n) : bound, wide);
  });
  const hasLast = isClosed || bounds[1] instanceof Scalar;
  const exact = [low, hasLast ? high : subtract.of(high, 1n)];
  const [first, last] = exact.map((end) => cast(end, dtype));
  const fits = logicalAnd.of(equal.of(first, exact[0]), equal.of(last, exact[1]));
  const isValid = logicalAnd.of((hasLast ? lessEqual : less).of(low, high), fits);
  const message = `integers: every range must hold an integer and fit ${dtype}, but one does not.`;
  return [provided(first, isValid, message), last].map(nodeOf);
}

export function integers(stream: Stream, low: unknown, high: unknown, ...rest: unknown[]): Value {
  if (high == null || isPlainObject(high))
    throw new TypeError("integers: it takes both low and high, as in integers(0, 10, shape).");
  const [given, options] = shapeAndOptions("integers", rest, ["endpoint", ...PLACEMENT]);
  const isClosed = checkFlag("integers", "endpoint", options.endpoint);
  const { device, dtype } = placeDraw("integers", options, [low, high], "integer");
  const [from, to] = [wholeOperand("low", device, low), wholeOperand("high", device, high)];
  const shape = shapeOfDraw("integers", given, [from, to]);
  const arePlain = from instanceof Scalar && to instanceof Scalar;
  const ends = arePlain ? plainEnds(from, to, isClosed, dtype) : checkedEnds([from, to], isClosed, device, dtype);
  return stream.draw(INTEGERS, device, dtype, shape, ends);
}
