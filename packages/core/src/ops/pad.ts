import { toElement } from "../dtypes.ts";
import { ShapeError, show } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { HostList } from "../io/from-host.ts";
import { broadcastLayout, type Layout, rowMajor } from "../layout/layout.ts";
import { broadcastsTo, checkLimits } from "../layout/shape.ts";
import { checkChoice, checkWhole, optionsOrFirst } from "./arguments.ts";
import { assemble, type Place } from "./assemble.ts";
import { along } from "./axis-views.ts";
import { filled } from "./creation.ts";
import { asValue, deviceOf, isLiteral, operandOf, valueFor } from "./operand.ts";
import { flip } from "./views.ts";

const MODES = ["constant", "edge", "reflect", "symmetric", "wrap"] as const;

type Mode = (typeof MODES)[number];

/** Something given for all sides, for the two of every axis, or for each, as a layout with a row for each axis. */
function forEachSide(name: string, layout: Layout, rank: number): Layout {
  if (broadcastsTo(layout.shape, [rank, 2])) return broadcastLayout(layout, [rank, 2]);
  throw new ShapeError(
    `pad: ${name} has the shape ${show(layout.shape)}. Give one number, [before, after], or such a pair for each of the ${rank} axes.`,
  );
}

const positionOf = ({ offset, strides }: Layout, axis: number, side: number): number =>
  offset + axis * strides[0] + side * strides[1];

function widthsOf(given: unknown, rank: number): number[][] {
  const { shape, numbers } = new HostList("pad", given);
  const sides = forEachSide("the width", rowMajor(shape), rank);
  return Array.from({ length: rank }, (_, axis) =>
    [0, 1].map((side) => checkWhole("pad", "each width", numbers[positionOf(sides, axis, side)], 0)),
  );
}

/** Gives the 0-d value for each side of each axis. */
function constantsOf(x: Value, given: unknown): (axis: number, side: number) => Value {
  const device = deviceOf("pad", [x, given]);
  if (isLiteral(given)) {
    const value = filled(device, x.dtype, [], toElement("pad", given, x.dtype));
    return () => value;
  }
  const values = valueFor("pad", device, operandOf("pad", device, given), x.dtype);
  const sides = forEachSide("constantValues", values, x.shape.length);
  return (axis, side) => values.view({ shape: [], strides: [], offset: positionOf(sides, axis, side) });
}

/** Fills the rest of an axis from its first `length` positions. A margin that is wider than those doubles with each copy. */
function extend(view: Value, axis: number, length: number, mode: Mode, place: Place): void {
  const total = view.shape[axis];
  if (mode === "edge" || length === 1) {
    place(along(view, axis, length, total - length), along(view, axis, length - 1, 1));
    return;
  }
  const mirrored = mode === "wrap" ? 0 : mode === "reflect" ? length - 1 : length;
  const first = Math.min(mirrored, total - length);
  if (first > 0) place(along(view, axis, length, first), flip(along(view, axis, mirrored - first, first), axis));
  const period = mode === "wrap" ? length : 2 * mirrored;
  for (let done = length + first; done < total; ) {
    const back = done - (done % period);
    const count = Math.min(back, total - done);
    place(along(view, axis, done, count), along(view, axis, done - back, count));
    done += count;
  }
}

export function pad(given: unknown, width: unknown, givenOptions?: unknown): Value {
  const x = asValue("pad", given);
  const options = optionsOrFirst("pad", givenOptions, ["mode", "constantValues"]);
  const mode = checkChoice("pad", "mode", options.mode, MODES);
  if (mode !== "constant" && options.constantValues !== undefined)
    throw new TypeError(`pad: constantValues has no meaning in the mode ${show(mode)}. Leave it out.`);
  const widths = widthsOf(width, x.shape.length);
  const constantFor = constantsOf(x, options.constantValues ?? 0);
  const shape = checkLimits(
    "pad",
    x.shape.map((length, axis) => widths[axis][0] + length + widths[axis][1]),
  );
  const empty = x.shape.findIndex((length, axis) => length === 0 && shape[axis] > 0);
  if (mode !== "constant" && empty >= 0)
    throw new ShapeError(`pad: axis ${empty} is empty, so only the mode "constant" can extend it.`);

  const { device, dtype } = x;
  return assemble(device, dtype, shape, x, (whole, place) => {
    // The axes are padded in turn, so that the corners come from the margins of the earlier ones.
    const paddedBefore = (end: number): Value =>
      x.shape.reduce((view, length, axis) => (axis < end ? view : along(view, axis, widths[axis][0], length)), whole);
    place(paddedBefore(0), x);
    for (const [axis, length] of x.shape.entries()) {
      const slab = paddedBefore(axis + 1);
      for (const [side, margin] of widths[axis].entries()) {
        if (margin === 0) continue;
        const start = side === 0 ? 0 : widths[axis][0];
        const stretch = along(slab, axis, start, length + margin);
        if (mode === "constant") place(along(stretch, axis, side * length, margin), constantFor(axis, side));
        else extend(side === 0 ? flip(stretch, axis) : stretch, axis, length, mode, place);
      }
    }
  });
}
