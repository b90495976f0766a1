// How a histogram divides one variable's values.
import { isComplex, isFloat, literalOf } from "@lanewise/compiler";
import { type DType, widened } from "../dtypes.ts";
import { DTypeError, ShapeError, show } from "../errors.ts";
import { Value } from "../graph/value.ts";
import { upload } from "../io/from-host.ts";
import { download, itemOf } from "../io/to-host.ts";
import { checkLimits, sizeOf } from "../layout/shape.ts";
import type { Across } from "../ops/across.ts";
import { checkNumber, checkWhole } from "../ops/arguments.ts";
import { along, at } from "../ops/axis-views.ts";
import { cast, copy } from "../ops/cast.ts";
import { binary } from "../ops/define.ts";
import {
  add,
  divide,
  greaterEqual,
  less,
  lessEqual,
  logicalAnd,
  minimum,
  multiply,
  subtract,
} from "../ops/elementwise.ts";
import { deviceOf, isLiteral, operandOf, valueFor } from "../ops/operand.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import { takeAt } from "../ops/take.ts";
import { searchsorted } from "../sorting/search.ts";
import { counterFor } from "./launch.ts";

export interface Bins {
  readonly count: number;
  readonly edges: Value;
  /** In the widest float. */
  widths(): Value;
  /** Whether each element is in a bin, and if so in which. */
  readonly isInside: Value;
  readonly index: Value;
}

const isCount = (bins: unknown): boolean => isLiteral(bins) || (bins instanceof Value && bins.shape.length === 0);

function givenRange(operation: string, given: unknown): number[] {
  const ends = given instanceof Value && given.shape.length === 1 ? [...download(given)].map(Number) : given;
  if (!Array.isArray(ends) || ends.length !== 2)
    throw new TypeError(`${operation}: a range must be [least, greatest], not ${show(given)}.`);
  const [first, last] = ends.map((end) => checkNumber(operation, "each end of a range", end));
  if (Number.isFinite(first) && Number.isFinite(last) && first <= last) return [first, last];
  throw new RangeError(`${operation}: the range ${show([first, last])} must be finite, with the lesser end first.`);
}

function ownRange(operation: string, x: Value, across?: Across): number[] {
  const extremes = [REDUCTIONS.min, REDUCTIONS.max].map((reduce) => reduce(x, undefined, undefined, across));
  const ends = extremes.map((end) => Number(itemOf(operation, end, true)));
  if (ends.every(Number.isFinite)) return ends;
  throw new RangeError(`${operation}: the data's range, ${ends.join(" to ")}, is not finite. Give { range }.`);
}

/** NumPy's `linspace`, step for step in `working`, since which bin a value falls in can hang on an edge's last bit. */
function evenEdges([least, greatest]: number[], count: number, working: DType): [edges: Float64Array, step: number] {
  const round = (value: number): number => (working === "float64" ? value : (literalOf(working, value) as number));
  const [first, last] = least === greatest ? [round(least - 0.5), round(greatest + 0.5)] : [least, greatest];
  const step = round(round(last - first) / count);
  const edges = new Float64Array(count + 1).fill(last);
  for (let at = 0; at < count; at++) edges[at] = round(round(round(at) * step) + first);
  return [edges, step];
}

/** Truncates a position to a bin below the count. It is only a guess for what lies outside, and 0 for NaN. */
const guessBin = binary("guessBin", {
  rule: "any",
  lower: (position, most) => position.gt(0).select(position.lt(most).select(position, most).floor(), 0),
  cost: 3,
});

function gapsBetween(edges: Value): Value {
  const float = edges.device.narrow("float64");
  const exact = isFloat(edges.dtype) ? edges : cast(edges, float);
  return cast(subtract.of(along(exact, 0, 1, edges.size - 1), along(exact, 0, 0, edges.size - 1)), float);
}

function evenBins(
  operation: string,
  x: Value,
  count: number,
  range: unknown,
  keepsFloat: boolean,
  across?: Across,
): Bins {
  const { device } = x;
  const isEmpty = sizeOf(across ? x.shape.with(0, across.rows) : x.shape) === 0;
  const working = range == null && !isEmpty && isFloat(x.dtype) ? x.dtype : "float64";
  const dtype = keepsFloat && isFloat(x.dtype) ? x.dtype : device.narrow(working);
  const ends = range != null ? givenRange(operation, range) : isEmpty ? [0, 1] : ownRange(operation, x, across);
  const [exact, step] = evenEdges(ends, count, working);
  const numbers = dtype === "float64" ? exact : Float32Array.from(exact, (edge) => literalOf(dtype, edge) as number);
  const [first, last] = [numbers[0], numbers[count]];
  if (!numbers.every((edge, at) => at === 0 || edge > numbers[at - 1])) {
    throw new RangeError(
      `${operation}: ${dtype} cannot tell ${count} bins apart from ${ends.join(" to ")}. Use fewer, or a wider dtype.`,
    );
  }
  const edges = cast(upload(device, widened(dtype), [count + 1], numbers), dtype);
  // Without float64, rounding an edge could carry it past an integer, and would lose digits of the widths.
  const isNarrowed = dtype !== working && !(keepsFloat && isFloat(x.dtype));
  const thresholds =
    isNarrowed && !isFloat(x.dtype)
      ? Float32Array.from(exact, Math.ceil).with(count, Math.floor(exact[count]))
      : numbers;
  const table = thresholds === numbers ? cast(edges, widened(dtype)) : upload(device, dtype, [count + 1], thresholds);
  const values = cast(x, table.dtype);
  // Dividing first keeps the widest and the narrowest ranges from overflowing.
  const position = multiply.of(divide.of(subtract.of(values, first), last - first), count);
  const counter = counterFor(count + 1);
  const guess = guessBin.of(position, count - 1);
  const bin = minimum.of(cast(guess, counter), count - 1);
  // Working an edge out again is quicker than looking it up, where that gives the same bits.
  const edgeAfter = (steps: number): Value =>
    working === table.dtype
      ? add.of(multiply.of(add.of(guess, steps), step), first)
      : takeAt(along(table, 0, steps, count), bin);
  // Rounding can put the guess one bin off.
  const [isBelow, isAbove] = [less.of(values, edgeAfter(0)), greaterEqual.of(values, edgeAfter(1))];
  return {
    count,
    edges,
    widths: () =>
      isNarrowed
        ? upload(
            device,
            dtype,
            [count],
            new Float32Array(count).map((_, at) => exact[at + 1] - exact[at]),
          )
        : gapsBetween(edges),
    isInside: logicalAnd.of(greaterEqual.of(values, thresholds[0]), lessEqual.of(values, thresholds[count])),
    index: minimum.of(subtract.of(add.of(bin, isAbove), isBelow), count - 1),
  };
}

function binsBetween(operation: string, x: Value, given: unknown): Bins {
  const device = deviceOf(operation, [x, given]);
  const edges = copy(valueFor(operation, device, operandOf(operation, device, given)));
  const count = edges.size - 1;
  if (edges.shape.length !== 1 || count < 1)
    throw new ShapeError(
      `${operation}: bins must be a count, or a vector of two edges or more, not of shape ${show(edges.shape)}.`,
    );
  if (isComplex(edges.dtype)) throw new DTypeError(`${operation}: the edges must be real.`);
  if (!itemOf(operation, REDUCTIONS.all(lessEqual.of(along(edges, 0, 0, count), along(edges, 0, 1, count)))))
    throw new RangeError(`${operation}: the edges must not fall, or be NaN. Sort them first.`);
  return {
    count,
    edges,
    widths: () => gapsBetween(edges),
    isInside: logicalAnd.of(greaterEqual.of(x, at(edges, 0, 0)), lessEqual.of(x, at(edges, 0, count))),
    // Only the inner edges are searched, so the last bin has its right edge too.
    index: searchsorted(along(edges, 0, 1, count - 1), x, { side: "right" }),
  };
}

/** `keepsFloat` gives even edges the data's float dtype even where a range is given. */
export function binsOf(
  operation: string,
  given: Value,
  bins: unknown,
  range: unknown,
  keepsFloat: boolean,
  across?: Across,
): Bins {
  if (isComplex(given.dtype))
    throw new DTypeError(`${operation}: complex numbers have no order. Take abs() or real() first.`);
  if (typeof bins === "string")
    throw new TypeError(`${operation}: bins must be a count or a list of edges, not ${show(bins)}.`);
  if (!isCount(bins)) return binsBetween(operation, given, bins);
  const [count] = checkLimits(operation, [checkWhole(operation, "bins", bins, 1)]);
  return evenBins(operation, given, count, range, keepsFloat, across);
}
