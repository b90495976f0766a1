import { isComplex, isFloat, type Term } from "@lanewise/compiler";
import { type DType, widened } from "../dtypes.ts";
import { DTypeError, ShapeError, show } from "../errors.ts";
import { Value } from "../graph/value.ts";
import { HostList, type TypedArray, upload } from "../io/from-host.ts";
import { download } from "../io/to-host.ts";
import { pickAxes } from "../layout/layout.ts";
import { axesOf, type Shape, sizeOf } from "../layout/shape.ts";
import { checkChoice } from "../ops/arguments.ts";
import { along } from "../ops/axis-views.ts";
import { cast, copy } from "../ops/cast.ts";
import { filled } from "../ops/creation.ts";
import { ternary } from "../ops/define.ts";
import { equal, isnan } from "../ops/elementwise.ts";
import { asValue } from "../ops/operand.ts";
import { REDUCTIONS, reducedAxes } from "../ops/reductions.ts";
import { where } from "../ops/select.ts";
import { takeAt } from "../ops/take.ts";
import { transpose, withShape } from "../ops/views.ts";
import { CHOOSING, METHODS, type QuantileMethod } from "./quantile-methods.ts";
import { pick, sortRows } from "./rows.ts";
import { axisAndOptions, risingDistinct } from "./sort.ts";

/** From the nearer end, so that it rises with `t`. A weighted mean serves where the difference is not finite. */
function interpolate(a: Term, b: Term, t: Term): Term {
  const [difference, rest] = [b.sub(a), t.neg().add(1)];
  const near = t.lt(0.5).select(a.add(difference.mul(t)), b.sub(difference.mul(rest)));
  const isPlain = difference.abs().lt(Number.POSITIVE_INFINITY);
  return t.eq(0).select(a, isPlain.select(near, a.mul(rest).add(b.mul(t))));
}

const interpolated = ternary("quantile", { rule: "floating", lower: interpolate, cost: 12 });

/** A median is the mean of its two elements, to the last bit. */
const averaged = ternary("median", {
  rule: "floating",
  lower(a, b, t) {
    const mean = a.add(b).mul(0.5);
    return mean
      .abs()
      .lt(Number.POSITIVE_INFINITY)
      .select(mean, interpolate(a, b, t));
  },
  cost: 16,
});

interface Request {
  readonly name: string;
  readonly fractions: { readonly numbers: readonly number[]; readonly shape: Shape };
  readonly method: QuantileMethod;
  readonly skipsNan: boolean;
  readonly blend: typeof interpolated;
}

/**
 * For each count of elements in turn, where each quantile lies among them. The host works this out, since a rank can
 * hang on the last bit of a double, which a device may lack.
 */
const exactRanks = ({ fractions, method }: Request, counts: readonly number[]): number[] =>
  counts.flatMap((count) => fractions.numbers.map((q) => Math.max(Math.min(METHODS[method](q, count), count - 1), 0)));

const SIDES = [Math.floor, Math.ceil];

/** A matrix's arranged rows, the elements on either side of each row's quantiles, and the way from one to the other. */
interface Neighbours {
  readonly arranged: Value;
  readonly firstRank: number;
  readonly sides: Value[];
  readonly weights: Value | number;
}

/** The ranks are the same for all rows, or each row's own, or a table in which `entries` has each row's place. */
function neighboursAt(
  rows: Value,
  exact: readonly number[],
  perRow: number,
  float: DType,
  entries?: Value,
): Neighbours {
  const ranks = SIDES.map((round) => exact.map(round));
  const table = (dtype: DType, elements: TypedArray): Value => {
    const whole = upload(rows.device, dtype, [exact.length / perRow, perRow], elements);
    return entries ? takeAt(whole, entries) : whole;
  };
  const placed = risingDistinct(ranks[0].concat(ranks[1]));
  const [arranged, firstRank] = [sortRows(rows, { ranks: placed }), placed[0]];
  if (exact.length === 1)
    return { arranged, firstRank, sides: ranks.map(([rank]) => along(arranged, 1, rank, 1)), weights: exact[0] % 1 };
  const sides = ranks.map((side) => pick(arranged, table("int64", BigInt64Array.from(side, BigInt))));
  const weights = (float === "float64" ? Float64Array : Float32Array).from(exact.map((rank) => rank % 1));
  return { arranged, firstRank, sides, weights: table(float, weights) };
}

/** NaNs sort last, so skipping them only lowers a row's count. */
function neighboursIn(rows: Value, request: Request, float: DType): Neighbours {
  const [count, length] = rows.shape;
  const withCounts = (counts: readonly number[], entries?: Value): Neighbours =>
    neighboursAt(rows, exactRanks(request, counts), request.fractions.numbers.length, float, entries);
  if (!request.skipsNan || !isFloat(rows.dtype)) return withCounts([length]);
  // The host deals with each row or with each possible count, whichever are fewer.
  const present = REDUCTIONS.sum(equal.of(rows, rows), 1);
  if (count > length) return withCounts([...new Array(length + 1).keys()], present);
  return withCounts(Array.from(download(present) as BigInt64Array, Number));
}

function quantilesOf(x: Value, request: Request, options: { axis?: unknown; keepDims?: unknown }): Value {
  const { name, fractions, method } = request;
  const { device } = x;
  if (isComplex(x.dtype)) throw new DTypeError(`${name}: complex numbers have no order. Take abs() or real() first.`);
  const { axes, shape: left } = reducedAxes(name, x, options.axis, options.keepDims);
  const shape = [...fractions.shape, ...left];
  const chooses = method in CHOOSING;
  const average = isFloat(x.dtype) ? x.dtype : device.narrow("float64");
  const dtype = chooses ? x.dtype : average;
  const length = sizeOf(axes.map((axis) => x.shape[axis]));
  if (sizeOf(shape) === 0) return cast(filled(device, "bool", shape, false), dtype);
  if (length === 0) {
    if (isFloat(dtype)) return filled(device, dtype, shape, Number.NaN);
    throw new ShapeError(`${name}: there is nothing to choose from along the axes ${show(axes)} of ${show(x.shape)}.`);
  }

  const kept = axesOf(x.shape).filter((axis) => !axes.includes(axis));
  const rows = withShape(x.view(pickAxes(x, [...kept, ...axes])), [x.size / length, length]);
  const float = widened(average);
  const { arranged, sides, weights, firstRank } = neighboursIn(rows, request, float);
  const steps = chooses ? [sides[0]] : sides.map((side) => cast(side, float));
  const last = (): Value => steps[steps.length - 1];
  if (!chooses) steps.push(request.blend.of(...steps, weights));
  if (isFloat(x.dtype) && !request.skipsNan) {
    // No NaN lies before the first element that was put in place, unless that is one itself.
    const isNan = isnan.of(along(arranged, 1, firstRank, length - firstRank));
    steps.push(where.of(REDUCTIONS.any(isNan, 1, { keepDims: true }), Number.NaN, last()));
    isNan.storage.replace(undefined);
  }
  const result = withShape(copy(fractions.numbers.length > 1 ? transpose(last()) : last(), dtype), shape);
  // Stored now, so that the arranged rows can go back to the pool.
  result.storage.buffer();
  for (const { storage } of [...steps, ...sides, arranged]) storage.replace(undefined);
  return result;
}

function fractionsOf(name: string, given: unknown, whole: number): Request["fractions"] {
  const list = given instanceof Value ? undefined : new HostList(name, given);
  if (list?.kind === "complex" || (given instanceof Value && isComplex(given.dtype)))
    throw new DTypeError(`${name}: q must be real, from 0 to ${whole}.`);
  const numbers = Array.from((list?.numbers ?? download(given as Value)) as Iterable<number | bigint>, Number);
  const bad = numbers.find((q) => !(q >= 0 && q <= whole));
  if (bad !== undefined) throw new RangeError(`${name}: q must be from 0 to ${whole}, not ${bad}.`);
  return { numbers: numbers.map((q) => q / whole), shape: (list ?? (given as Value)).shape };
}

const METHOD_NAMES = Object.keys(METHODS) as QuantileMethod[];

const quantileIn =
  (name: string, whole: number, skipsNan: boolean) =>
  (x: unknown, q: unknown, ...rest: unknown[]): Value => {
    const options = axisAndOptions(name, rest, ["keepDims", "method"]);
    const method = checkChoice(name, "method", options.method, METHOD_NAMES);
    const request = { name, fractions: fractionsOf(name, q, whole), method, skipsNan, blend: interpolated };
    return quantilesOf(asValue(name, x), request, options);
  };

const medianOf =
  (name: string, skipsNan: boolean) =>
  (x: unknown, ...rest: unknown[]): Value => {
    const fractions = { numbers: [0.5], shape: [] };
    const request = { name, fractions, method: "linear", skipsNan, blend: averaged } as const;
    return quantilesOf(asValue(name, x), request, axisAndOptions(name, rest, ["keepDims"]));
  };

export const quantile = quantileIn("quantile", 1, false);
export const percentile = quantileIn("percentile", 100, false);
export const median = medianOf("median", false);
export const nanQuantile = quantileIn("nanQuantile", 1, true);
export const nanPercentile = quantileIn("nanPercentile", 100, true);
export const nanMedian = medianOf("nanMedian", true);
