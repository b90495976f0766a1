import { realOf } from "@lanewise/compiler";
import { type DType, isInexact, widened } from "../dtypes.ts";
import { ShapeError, show } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { broadcastLayout } from "../layout/layout.ts";
import { axesOf, broadcastShapes, checkAxes, checkAxis } from "../layout/shape.ts";
import {
  checkWhole,
  optionsOrFirst,
  requireRank,
  separateValuesOf,
  valuesOf,
  withTrailingOptions,
} from "../ops/arguments.ts";
import { along, lyingAlong, withRank } from "../ops/axis-views.ts";
import { cast } from "../ops/cast.ts";
import { add, divide, equal, multiply, negative, notEqual, subtract } from "../ops/elementwise.ts";
import { join } from "../ops/join.ts";
import { asValue, isLiteral } from "../ops/operand.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import { where } from "../ops/select.ts";
import { flip } from "../ops/views.ts";
import { nearZero } from "./origin.ts";

/** An axis without its first position, and without its last. */
function neighbours(x: Value, axis: number): [later: Value, earlier: Value] {
  const count = Math.max(x.shape[axis] - 1, 0);
  return [along(x, axis, 1, count), along(x, axis, 0, count)];
}

const difference = (x: Value, axis: number): Value =>
  (x.dtype === "bool" ? notEqual : subtract).of(...neighbours(x, axis));

const inexactFor = ({ device }: Value, dtype: DType): DType => (isInexact(dtype) ? dtype : device.narrow("float64"));

export function diff(given: unknown, givenOptions?: unknown): Value {
  let x = requireRank("diff", asValue("diff", given), 1);
  const options = optionsOrFirst("diff", givenOptions, ["n", "axis", "prepend", "append"]);
  const order = checkWhole("diff", "n", options.n ?? 1, 0);
  const axis = checkAxis("diff", options.axis ?? -1, x.shape.length);
  const pieces = [options.prepend, x, options.append].filter((piece) => piece != null);
  if (pieces.length > 1 && order > 0) {
    const [parts, dtype] = valuesOf("diff", pieces);
    const slab = x.shape.with(axis, 1);
    x = join(
      "diff",
      parts.map((part) => (part.shape.length > 0 ? part : part.view(broadcastLayout(part, slab)))),
      axis,
      dtype,
    );
  }
  for (let left = order; left > 0 && x.shape[axis] > 0; left--) x = difference(x, axis);
  return x;
}

export function trapezoid(...args: unknown[]): Value {
  const [[heights, positional], options] = withTrailingOptions("trapezoid", args, ["x", "dx", "axis"]);
  const positions = positional ?? options.x;
  if (positions != null && options.dx !== undefined)
    throw new TypeError("trapezoid: give the positions x or their spacing dx, not both.");
  const { dx = 1 } = options;
  const isPlain = positions == null && isLiteral(dx);
  const [values, common] = valuesOf("trapezoid", isPlain ? [heights] : [heights, positions ?? dx]);
  const dtype = inexactFor(values[0], common);
  const [y, x] = values.map((value, at) => cast(at > 0 && positions != null ? nearZero(value) : value, widened(dtype)));
  const rank = requireRank("trapezoid", y, 1).shape.length;
  const axis = checkAxis("trapezoid", options.axis ?? -1, rank);
  const sums = add.of(...neighbours(y, axis));
  let widths = x;
  if (positions != null) {
    const placed = requireRank("trapezoid", x, 1).shape.length === 1 ? lyingAlong(x, axis, rank) : withRank(x, rank);
    if (placed.shape.length > rank || placed.shape[axis] !== y.shape[axis])
      throw new ShapeError(
        `trapezoid: positions of shape ${show(x.shape)} do not fit axis ${axis} of the shape ${show(y.shape)}.`,
      );
    widths = difference(placed, axis);
  }
  if (widths) broadcastShapes("trapezoid", [sums, widths]);
  return cast(REDUCTIONS.sum(multiply.of(multiply.of(sums, widths ?? dx), 0.5), axis - rank), dtype);
}

/** The distance between all samples, or that between each two, lying along the axis. */
type Spacing = number | Value;

const isUneven = (spacing: Spacing): spacing is Value => typeof spacing !== "number" && spacing.shape.length > 0;

const combination = (weights: readonly Spacing[], samples: readonly Value[]): Value =>
  samples.map((sample, at) => multiply.of(weights[at], sample)).reduce((sum, term) => add.of(sum, term));

/** The slope at the middle one of each three samples, of the parabola through them. */
function centralSlopes(f: Value, axis: number, spacing: Spacing): Value {
  const samples = [0, 1, 2].map((first) => along(f, axis, first, f.shape[axis] - 2));
  const even = (step: Spacing): Value =>
    divide.of(subtract.of(samples[2], samples[0]), typeof step === "number" ? 2 * step : add.of(step, step));
  if (!isUneven(spacing)) return even(spacing);
  const [after, before] = neighbours(spacing, axis);
  const both = add.of(before, after);
  const weights = [
    divide.of(negative.of(after), multiply.of(before, both)),
    divide.of(subtract.of(after, before), multiply.of(before, after)),
    divide.of(before, multiply.of(after, both)),
  ];
  // Evenly spaced positions must act as their spacing does, where a NaN in the middle sample does not count.
  return where.of(REDUCTIONS.all(equal.of(before, after)), even(before), combination(weights, samples));
}

/** The slope at the first sample, of the line through two or the parabola through three. */
function firstSlope(f: Value, axis: number, spacing: Spacing, order: number): Value {
  const samples = Array.from({ length: order + 1 }, (_, at) => along(f, axis, at, 1));
  const step = (at: number): Spacing => (isUneven(spacing) ? along(spacing, axis, at, 1) : spacing);
  if (order === 1) return divide.of(subtract.of(samples[1], samples[0]), step(0));
  if (!isUneven(spacing)) return divide.of(combination([-1.5, 2, -0.5], samples), spacing);
  const [near, far] = [step(0), step(1)];
  const both = add.of(near, far);
  const weights = [
    divide.of(negative.of(add.of(near, both)), multiply.of(near, both)),
    divide.of(both, multiply.of(near, far)),
    divide.of(negative.of(near), multiply.of(far, both)),
  ];
  return combination(weights, samples);
}

function spacingFor(f: Value, axis: number, given: unknown): Spacing {
  if (isLiteral(given)) return Number(given);
  const [, own] = separateValuesOf("gradient", [f, given]);
  const positions = cast(own.shape.length > 0 ? nearZero(own) : own, widened(inexactFor(own, own.dtype)));
  if (positions.shape.length === 0) return positions;
  if (positions.shape.length > 1 || positions.size !== f.shape[axis])
    throw new ShapeError(
      `gradient: axis ${axis} needs a spacing or ${f.shape[axis]} positions, not an array of shape ${show(own.shape)}.`,
    );
  // Positions keep their own precision until they have been subtracted.
  const steps = cast(difference(positions, 0), realOf(f.dtype));
  steps.storage.buffer();
  return lyingAlong(steps, axis, f.shape.length);
}

export function gradient(given: unknown, ...args: unknown[]): Value | Value[] {
  const x = asValue("gradient", given);
  const [spacings, options] = withTrailingOptions("gradient", args, ["axis", "edgeOrder"]);
  const axes = checkAxes("gradient", options.axis ?? axesOf(x.shape), x.shape.length);
  const order = checkWhole("gradient", "edgeOrder", options.edgeOrder ?? 1);
  if (order !== 1 && order !== 2) throw new RangeError(`gradient: edgeOrder must be 1 or 2, not ${order}.`);
  if (spacings.length > 1 && spacings.length !== axes.length)
    throw new TypeError(
      `gradient: ${spacings.length} spacings do not match ${axes.length} axes. Give one, or one for each.`,
    );
  const { shape } = x;
  const dtype = inexactFor(x, x.dtype);
  const f = cast(nearZero(x, axes), widened(dtype));
  // Every sample is read several times.
  f.storage.buffer();
  const slopes = axes.map((axis, at) => {
    const length = shape[axis];
    if (length <= order)
      throw new ShapeError(`gradient: axis ${axis} has ${length} samples, and edgeOrder ${order} needs ${order + 1}.`);
    const spacing = spacingFor(f, axis, spacings[at] ?? spacings[0] ?? 1);
    const backwards =
      typeof spacing === "number" ? -spacing : negative.of(isUneven(spacing) ? flip(spacing, axis) : spacing);
    const parts = [
      firstSlope(f, axis, spacing, order),
      centralSlopes(f, axis, spacing),
      firstSlope(flip(f, axis), axis, backwards, order),
    ];
    return join("gradient", parts, axis, dtype);
  });
  return slopes.length === 1 ? slopes[0] : slopes;
}
