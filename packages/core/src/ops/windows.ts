import { ShapeError } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { axesOf, checkAxis, checkLimits } from "../layout/shape.ts";
import { checkWholes, optionsOrFirst } from "./arguments.ts";
import { asValue } from "./operand.ts";

export function slidingWindowView(given: unknown, windowShape: unknown, options?: unknown): Value {
  const operation = "slidingWindowView";
  const x = asValue(operation, given);
  const window = checkWholes(operation, "each length of the window", windowShape, 0);
  const axis = optionsOrFirst(operation, options, ["axis"]).axis ?? axesOf(x.shape);
  const axes = (Array.isArray(axis) ? axis : [axis]).map((each) => checkAxis(operation, each, x.shape.length));
  if (window.length !== axes.length) {
    throw new ShapeError(
      `${operation}: the window has ${window.length} lengths for ${axes.length} axes. Name the axis of each with { axis }.`,
    );
  }
  const shape = [...x.shape];
  for (const [at, each] of axes.entries()) {
    if (window[at] > shape[each])
      throw new ShapeError(
        `${operation}: a window of ${window[at]} does not fit a length of ${shape[each]} on axis ${each}.`,
      );
    shape[each] -= window[at] - 1;
  }
  // Left pending, each element would be computed again for every window that it is in.
  x.storage.buffer();
  return x.view({
    shape: checkLimits(operation, [...shape, ...window]),
    strides: [...x.strides, ...axes.map((each) => x.strides[each])],
    offset: x.offset,
  });
}
