import { isComplex, isInteger, math } from "@lanewise/compiler";
import { promote } from "../dtypes.ts";
import { DTypeError, ShapeError, show } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { checkNumber, requireRank, separateValuesOf } from "../ops/arguments.ts";
import { along, at } from "../ops/axis-views.ts";
import { cast } from "../ops/cast.ts";
import { ElementwiseFunction } from "../ops/define.ts";
import { add, complex, greater, imag, isnan, less, real, remainder, subtract } from "../ops/elementwise.ts";
import { join } from "../ops/join.ts";
import { checkOptions } from "../ops/options.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import { where } from "../ops/select.ts";
import { takeAt } from "../ops/take.ts";
import { searchsorted } from "../sorting/search.ts";
import { argsort } from "../sorting/sort.ts";
import { isRounded, relativeTo } from "./origin.ts";

/** The line through two points, taken from the other end where an infinity spoils it from the first. */
const line = new ElementwiseFunction("interp", 5, {
  rule: "floating",
  cost: 20,
  lower(x, x0, x1, y0, y1) {
    const slope = y1.sub(y0).div(x1.sub(x0));
    const [forwards, backwards] = [slope.mul(x.sub(x0)).add(y0), slope.mul(x.sub(x1)).add(y1)];
    const level = math.isNan(backwards).and(y0.eq(y1)).and(x.eq(x)).select(y0, backwards);
    return x.eq(x1).select(y1, x.eq(x0).select(y0, math.isNan(forwards).select(level, forwards)));
  },
});

function between(x: Value, xp: Value, fp: Value): Value {
  const count = xp.size - 1;
  // Counting only the inner points, the search gives the first or the last interval for what lies outside.
  const interval = searchsorted(along(xp, 0, 1, count - 1), x, { side: "right" });
  const endsOf = (table: Value): Value[] => [0, 1].map((first) => takeAt(along(table, 0, first, count), interval));
  const ends = endsOf(xp);
  const through = (heights: Value): Value => line.of(x, ...ends, ...endsOf(heights));
  if (!isComplex(fp.dtype)) return through(fp);
  return complex.of(through(real.of(fp)), where.of(isnan.of(x), 0, through(imag.of(fp))));
}

/** One period's points in order, with a neighbour from the period on each side. */
function aroundOnePeriod(xp: Value, fp: Value, period: number): Value[] {
  const wrapped = remainder.of(xp, period);
  const order = argsort(wrapped);
  return [wrapped, fp].map((table) => {
    const sorted = takeAt(table, order);
    const [last, first] = [along(sorted, 0, sorted.size - 1, 1), along(sorted, 0, 0, 1)];
    const parts = table === fp ? [last, sorted, first] : [subtract.of(last, period), sorted, add.of(first, period)];
    return join("interp", parts, 0, table.dtype);
  });
}

export function interp(points: unknown, positions: unknown, heights: unknown, given?: unknown): Value {
  const { left, right, period } = checkOptions("interp", given, ["left", "right", "period"]);
  const values = separateValuesOf("interp", [points, positions, heights]);
  if (values.slice(0, 2).some(({ dtype }) => isComplex(dtype)))
    throw new DTypeError("interp: only the heights may be complex, not the positions.");
  const movesOrigin = period == null && isRounded(values[1]) && isInteger(promote(values[0].dtype, values[1].dtype));
  const origin = movesOrigin && REDUCTIONS.min(values[1]);
  const [x, xp, fp] = values.map((each, at) =>
    origin && at < 2
      ? relativeTo(each, origin)
      : cast(each, each.device.narrow(isComplex(each.dtype) ? "complex128" : "float64")),
  );
  if (requireRank("interp", xp, 1, 1).size === 0 || requireRank("interp", fp, 1, 1).size !== xp.size)
    throw new ShapeError(
      `interp: it needs as many heights as positions, and one at least, not ${fp.size} and ${xp.size}.`,
    );
  if (period != null) {
    const length = Math.abs(checkNumber("interp", "period", period));
    if (!(length > 0)) throw new RangeError(`interp: the period cannot be ${show(period)}.`);
    const [xs, fs] = aroundOnePeriod(xp, fp, length);
    return between(remainder.of(x, length), xs, fs);
  }
  const last = xp.size - 1;
  const inside = last > 0 ? between(x, xp, fp) : at(fp, 0, 0);
  const raised = where.of(less.of(x, at(xp, 0, 0)), left ?? at(fp, 0, 0), inside);
  return where.of(greater.of(x, at(xp, 0, last)), right ?? at(fp, 0, last), raised);
}
