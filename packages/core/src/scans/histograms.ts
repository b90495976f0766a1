import { isComplex } from "@lanewise/compiler";
import { isInexact } from "../dtypes.ts";
import { ShapeError, show } from "../errors.ts";
import { Value } from "../graph/value.ts";
import { checkLimits, sameNumbers, sizeOf } from "../layout/shape.ts";
import type { Across } from "../ops/across.ts";
import { optionsOrFirst, requireRank, valuesOf } from "../ops/arguments.ts";
import { along, at, lyingAlong } from "../ops/axis-views.ts";
import { cast } from "../ops/cast.ts";
import { add, divide, logicalAnd, multiply } from "../ops/elementwise.ts";
import { asValue } from "../ops/operand.ts";
import { checkFlag } from "../ops/options.ts";
import { REDUCTIONS, totalDType } from "../ops/reductions.ts";
import { where } from "../ops/select.ts";
import { withShape } from "../ops/views.ts";
import { type Bins, binsOf } from "./bins.ts";
import { realWeights, tally, weightsFor } from "./counting.ts";
import { counterFor } from "./launch.ts";

const OPTIONS = ["bins", "range", "weights", "density"] as const;
const DEFAULT_BINS = 10;

/** The count or the weight in each cell of a grid. What lies outside goes to one more cell, which is dropped. */
function countIn(operation: string, grid: readonly Bins[], weights: Value | undefined): Value {
  const shape = checkLimits(
    operation,
    grid.map(({ count }) => count),
  );
  const cells = sizeOf(shape);
  const index = grid
    .map((bins) => cast(bins.index, counterFor(cells + 1)))
    .reduce((outer, inner, axis) => add.of(multiply.of(outer, shape[axis]), inner));
  const isInside = grid.map((bins) => bins.isInside).reduce((a, b) => logicalAnd.of(a, b));
  return withShape(along(tally(where.of(isInside, index, cells), cells + 1, weights), 0, 0, cells), shape);
}

/** Scales counts so that their integral over the grid is 1. */
function densityOf(counts: Value, grid: readonly Bins[]): Value {
  const perUnit = grid.reduce(
    (scaled, bins, axis) => divide.of(scaled, lyingAlong(bins.widths(), axis, grid.length)),
    counts,
  );
  return divide.of(perUnit, REDUCTIONS.sum(counts));
}

export function histogram(given: unknown, binsOrOptions?: unknown, across?: Across): { hist: Value; binEdges: Value } {
  const options = optionsOrFirst("histogram", binsOrOptions, OPTIONS);
  const x = asValue("histogram", given);
  const isDensity = checkFlag("histogram", "density", options.density);
  const weights = weightsFor("histogram", x, options.weights);
  const bins = binsOf("histogram", x, options.bins ?? DEFAULT_BINS, options.range, true, across);
  const widest = (terms: Value): Value =>
    isInexact(terms.dtype)
      ? cast(terms, x.device.narrow(isComplex(terms.dtype) ? "complex128" : "float64"))
      : cast(terms, totalDType({ x: terms, dtype: undefined }));
  const ownSums = (): Value => countIn("histogram", [bins], weights && widest(weights));
  const sums = across ? across.total("histogram", ownSums) : ownSums();
  const counts = weights && isInexact(weights.dtype) ? cast(sums, weights.dtype) : sums;
  return { hist: isDensity ? densityOf(sums, [bins]) : counts, binEdges: bins.edges };
}

/** As in NumPy, two items are one for each variable, even if they could be edges. */
function binsForEach(bins: unknown): unknown[] {
  if (Array.isArray(bins) && bins.length === 2) return bins;
  const isPair = bins instanceof Value && sameNumbers(bins.shape, [2]);
  return isPair ? [at(bins, 0, 0), at(bins, 0, 1)] : [bins, bins];
}

export function histogram2d(
  first: unknown,
  second: unknown,
  binsOrOptions?: unknown,
): { hist: Value; xEdges: Value; yEdges: Value } {
  const name = "histogram2d";
  const options = optionsOrFirst(name, binsOrOptions, OPTIONS);
  const [[x, y], dtype] = valuesOf(name, [first, second]);
  if (!sameNumbers(requireRank(name, x, 1, 1).shape, y.shape))
    throw new ShapeError(
      `${name}: x and y need the same length, not the shapes ${show(x.shape)} and ${show(y.shape)}.`,
    );
  const isDensity = checkFlag(name, "density", options.density);
  const weights = realWeights(name, weightsFor(name, x, options.weights));
  const ranges = options.range ?? [null, null];
  if (!Array.isArray(ranges) || ranges.length !== 2)
    throw new TypeError(`${name}: range must be [[least, greatest], [least, greatest]], not ${show(ranges)}.`);
  const grid = binsForEach(options.bins ?? DEFAULT_BINS).map((bins, axis) =>
    binsOf(name, cast([x, y][axis], dtype), bins, ranges[axis], false),
  );
  const counts = cast(countIn(name, grid, weights), x.device.narrow("float64"));
  return { hist: isDensity ? densityOf(counts, grid) : counts, xEdges: grid[0].edges, yEdges: grid[1].edges };
}
