// Draws from a population: a count, or an array along one of its axes.
import { type Device, requireSameDevice } from "../device/device.ts";
import { ShapeError, show } from "../errors.ts";
import { nodeOf } from "../graph/build.ts";
import { Constant } from "../graph/nodes.ts";
import { Value } from "../graph/value.ts";
import { checkAxis, checkShape, type Shape, sizeOf } from "../layout/shape.ts";
import { checkWhole, requireRank } from "../ops/arguments.ts";
import { along, at } from "../ops/axis-views.ts";
import { cast, copy } from "../ops/cast.ts";
import { placementOf } from "../ops/creation.ts";
import {
  abs,
  greater,
  greaterEqual,
  lessEqual,
  log,
  logicalAnd,
  minimum,
  multiply,
  subtract,
} from "../ops/elementwise.ts";
import { homeOf, isLiteral, type Operand, operandOf, Scalar, valueFor } from "../ops/operand.ts";
import { checkFlag, checkOptions } from "../ops/options.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import { takeAt } from "../ops/take.ts";
import { withShape } from "../ops/views.ts";
import { cumulativeSum } from "../scans/cumulative.ts";
import { searchsorted } from "../sorting/search.ts";
import { argsort } from "../sorting/sort.ts";
import { EXPONENTIAL } from "./continuous.ts";
import { gridFor, INTEGERS, PERMUTATION } from "./discrete.ts";
import { shapeAndOptions } from "./draws.ts";
import { provided, realOperand } from "./parameters.ts";
import type { Stream } from "./stream.ts";

const { min, sum } = REDUCTIONS;

interface Population {
  readonly device: Device;
  readonly count: number;
  /** The members at these positions. */
  pick(positions: Value): Value;
}

function populationOf(
  operation: string,
  given: unknown,
  options: { axis?: unknown; device?: unknown; p?: unknown },
): Population {
  const { device } = placementOf(operation, options, homeOf(given) ?? homeOf(options.p));
  if (isLiteral(given) || (given instanceof Value && given.shape.length === 0)) {
    checkAxis(operation, options.axis ?? 0, 1);
    const count = checkWhole(operation, "the population's size", given, 0);
    return { device, count, pick: (positions) => positions };
  }
  const members = requireRank(operation, valueFor(operation, device, operandOf(operation, device, given)), 1);
  requireSameDevice(operation, device, members.device);
  const axis = checkAxis(operation, options.axis ?? 0, members.shape.length);
  return { device, count: members.shape[axis], pick: (positions) => takeAt(members, positions, axis) };
}

/** The first positions of a random permutation. The others are never computed. */
function distinctPositions(stream: Stream, { device, count }: Population, shape: Shape): Value {
  const last = Math.max(count - 1, 0);
  const [rows, columnBits] = gridFor(last + 1);
  const grid = [rows, columnBits, Math.floor(last / 2 ** columnBits), last % 2 ** columnBits];
  return stream.draw(
    PERMUTATION,
    device,
    "int64",
    shape,
    grid.map((number) => new Constant("uint32", number)),
  );
}

export function permutation(stream: Stream, given: unknown, options?: unknown): Value {
  const population = populationOf("permutation", given, checkOptions("permutation", options, ["axis", "device"]));
  return population.pick(distinctPositions(stream, population, checkShape("permutation", population.count)));
}

/** How far from 1 probabilities may sum: the square root of their precision, as in NumPy. */
const TOLERANCES: Partial<Record<string, number>> = { float16: 2 ** -5, bfloat16: 2 ** -3.5, float32: 2 ** -11.5 };
const FINEST_TOLERANCE = 2 ** -26;

/** The probabilities, of which at least `needed` are above zero. Plain ones are checked at once, and an array on the device. */
function probabilitiesOf({ device, count }: Population, given: unknown, needed: number): Value {
  const operand: Operand = realOperand("choice", "p", device, given);
  if (operand instanceof Scalar || operand.shape.length !== 1 || operand.shape[0] !== count)
    throw new ShapeError(`choice: p must have the shape [${count}], one for each member, not ${show(operand.shape)}.`);
  const dtype = device.narrow("float64");
  const rule = "choice: p must have no negative values, and sum to 1. Divide weights by their sum.";
  const shortage = "choice: without replacement, p must have as many values above 0 as there are draws.";
  if (!(operand instanceof Value)) {
    const { numbers } = operand;
    const total = numbers.reduce((subtotal, each) => subtotal + each, 0);
    if (numbers.some((each) => each < 0) || !(Math.abs(total - 1) <= FINEST_TOLERANCE)) throw new RangeError(rule);
    if (numbers.filter((each) => each > 0).length < needed) throw new RangeError(shortage);
    return operand.upload(device, dtype);
  }
  const p = cast(operand, dtype);
  const sumsToOne = lessEqual.of(abs.of(subtract.of(sum(p), 1)), TOLERANCES[operand.dtype] ?? FINEST_TOLERANCE);
  const valid = provided(p, logicalAnd.of(sumsToOne, greaterEqual.of(min(p), 0)), rule);
  return needed > 1 ? provided(valid, greaterEqual.of(sum(greater.of(p, 0)), needed), shortage) : valid;
}

/** Probabilities count in units of this, so that their running sum is exact, and a small one counts in float32 too. */
const CERTAINTY = 2 ** 62;

function weightedPositions(stream: Stream, p: Value, shape: Shape): Value {
  const last = p.size - 1;
  const ends = cumulativeSum(cast(multiply.of(p, CERTAINTY), "int64"));
  const tickets = stream.draw(INTEGERS, p.device, "int64", shape, [
    new Constant("int64", 1n),
    nodeOf(at(ends, 0, last)),
  ]);
  // Only a failed check can lead past the end.
  return minimum.of(searchsorted(ends, tickets), last);
}

/** Efraimidis and Spirakis (2006): the members that finish first, when each waits an exponential time at its own rate. */
function distinctWeightedPositions(stream: Stream, p: Value, shape: Shape): Value {
  const waits = stream.draw(EXPONENTIAL, p.device, p.dtype, p.shape, [new Constant(p.dtype, 1)]);
  // Logarithms, since the quotient overflows for a tiny probability.
  const order = argsort(subtract.of(log.of(waits), log.of(p)));
  return copy(withShape(along(order, 0, 0, sizeOf(shape)), shape));
}

export function choice(stream: Stream, given: unknown, ...rest: unknown[]): Value {
  const [givenShape, options] = shapeAndOptions("choice", rest, ["replace", "p", "axis", "device"]);
  const population = populationOf("choice", given, options);
  const { device, count } = population;
  const shape = checkShape("choice", givenShape ?? []);
  const size = sizeOf(shape);
  const replaces = checkFlag("choice", "replace", options.replace, true);
  if (size > count && (count === 0 || !replaces)) {
    const advice = count === 0 ? "" : " without replacement. Draw fewer, or leave out { replace: false }";
    throw new RangeError(`choice: it cannot draw ${size} from a population of ${count}${advice}.`);
  }
  if (options.p != null && count > 0) {
    const p = probabilitiesOf(population, options.p, replaces ? 0 : size);
    return population.pick((replaces ? weightedPositions : distinctWeightedPositions)(stream, p, shape));
  }
  if (!replaces) return population.pick(distinctPositions(stream, population, shape));
  const ends = [0, count - 1].map((end) => new Constant("int64", BigInt(end)));
  return population.pick(stream.draw(INTEGERS, device, "int64", shape, ends));
}
