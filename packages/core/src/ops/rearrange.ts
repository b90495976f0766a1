import { ShapeError, show } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { broadcastLayout } from "../layout/layout.ts";
import {
  checkAxes,
  checkAxis,
  checkLimits,
  checkShape,
  broadcastShapes as commonShape,
  SCALAR,
  type Shape,
} from "../layout/shape.ts";
import { checkWhole, checkWholes, optionsOrFirst, requireRank, separateValuesOf } from "./arguments.ts";
import { assemble } from "./assemble.ts";
import { along, ravel, swapaxes, withRank } from "./axis-views.ts";
import { copy } from "./cast.ts";
import { asValue } from "./operand.ts";
import { flip, withShape } from "./views.ts";

export function broadcastShapes(...given: unknown[]): Shape {
  const items = given.map((shape) => ({ shape: checkShape("broadcastShapes", shape) }));
  return items.length === 0 ? SCALAR : commonShape("broadcastShapes", items);
}

export function broadcastArrays(...given: unknown[]): Value[] {
  if (given.length === 0) return [];
  const arrays = separateValuesOf("broadcastArrays", given);
  const shape = commonShape("broadcastArrays", arrays);
  return arrays.map((x) => x.view(broadcastLayout(x, shape)));
}

const atLeast =
  (rank: number) =>
  (...given: unknown[]): Value | Value[] => {
    const arrays = given.map((x) => withRank(asValue(`atleast${rank}d`, x), rank));
    return arrays.length === 1 ? arrays[0] : arrays;
  };

export const atleast1d = atLeast(1);
export const atleast2d = atLeast(2);

export function rot90(given: unknown, options?: unknown): Value {
  const x = requireRank("rot90", asValue("rot90", given), 2);
  const { k = 1, axes = [0, 1] } = optionsOrFirst("rot90", options, ["k", "axes"]);
  const plane = checkAxes("rot90", axes, x.shape.length);
  if (plane.length !== 2) throw new ShapeError(`rot90: axes must name the two axes of a plane, unlike ${show(axes)}.`);
  const turns = modulo(checkWhole("rot90", "k", k), 4);
  if (turns % 2 === 0) return turns === 0 ? x : flip(x, plane);
  return swapaxes(flip(x, plane[turns === 1 ? 1 : 0]), plane[0], plane[1]);
}

const modulo = (number: number, length: number): number => ((number % length) + length) % length;

/** Each rolled axis doubles the number of blocks to move, so more than these take another pass. */
const AXES_IN_A_PASS = 3;

type Shift = readonly [axis: number, by: number];

function rolled(x: Value, shifts: readonly Shift[]): Value {
  const { device, dtype, shape } = x;
  const result = assemble(device, dtype, shape, x, (whole, place) => {
    const move = (from: Value, to: Value, [shift, ...rest]: readonly Shift[]): void => {
      if (!shift) {
        place(to, from);
        return;
      }
      const [axis, by] = shift;
      const kept = shape[axis] - by;
      move(along(from, axis, kept, by), along(to, axis, 0, by), rest);
      move(along(from, axis, 0, kept), along(to, axis, by, kept), rest);
    };
    move(x, whole, shifts.slice(0, AXES_IN_A_PASS));
  });
  return shifts.length > AXES_IN_A_PASS ? rolled(result, shifts.slice(AXES_IN_A_PASS)) : result;
}

export function roll(given: unknown, shift: unknown, options?: unknown): Value {
  const x = asValue("roll", given);
  const { axis } = optionsOrFirst("roll", options, ["axis"]);
  if (axis == null) return withShape(roll(ravel(x), shift, 0), x.shape);
  const amounts = checkWholes("roll", "shift", shift);
  const axes = (Array.isArray(axis) ? axis : [axis]).map((each) => checkAxis("roll", each, x.shape.length));
  if (amounts.length !== axes.length && amounts.length !== 1 && axes.length !== 1)
    throw new ShapeError(`roll: ${amounts.length} shifts do not match ${axes.length} axes. Give one, or one for each.`);
  const totals = x.shape.map(() => 0);
  for (let at = 0; at < (axes.length === 1 ? amounts : axes).length; at++) {
    const each = axes[at % axes.length];
    totals[each] = modulo(totals[each] + (amounts[at % amounts.length] % x.shape[each]), x.shape[each]);
  }
  return rolled(
    x,
    [...totals.entries()].filter(([, by]) => by > 0),
  );
}

/** How a grid of blocks is laid out: each axis is a position in the grid, and then one in the block. */
export interface Blocks {
  /** Shapes that broadcast against each other. Axes of length 1 are left out, to stay within the limit of rank. */
  readonly grid: Shape;
  readonly block: Shape;
  readonly both: Shape;
  /** The shape of all the blocks together. */
  readonly shape: Shape;
}

export function blocksOf(operation: string, outer: Shape, inner: Shape): Blocks {
  const rank = Math.max(outer.length, inner.length);
  const pairs = Array.from({ length: rank }, (_, axis) =>
    [outer, inner].map((shape) => shape[axis - rank + shape.length] ?? 1),
  );
  const axes = pairs
    .flatMap(([count, length]) => [
      [count, 1],
      [1, length],
    ])
    .filter(([a, b]) => a * b !== 1);
  return {
    grid: axes.map(([count]) => count),
    block: axes.map(([, length]) => length),
    both: checkLimits(
      operation,
      axes.map(([count, length]) => count * length),
    ),
    shape: checkLimits(
      operation,
      pairs.map(([count, length]) => count * length),
    ),
  };
}

export function tile(given: unknown, repetitions: unknown): Value {
  const x = asValue("tile", given);
  const { block, both, shape } = blocksOf("tile", checkWholes("tile", "each repetition", repetitions, 0), x.shape);
  const one = withShape(x, block);
  return withShape(copy(one.view(broadcastLayout(one, both))), shape);
}
