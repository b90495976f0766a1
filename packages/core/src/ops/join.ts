import { checkDType, type DType } from "../dtypes.ts";
import { ShapeError, show } from "../errors.ts";
import { Value } from "../graph/value.ts";
import { checkAxis, checkLimits, sameNumbers } from "../layout/shape.ts";
import { requireHeapFor } from "../memory/heap-room.ts";
import { checkWhole, checkWholes, optionsOrFirst, requireRank, valuesOf } from "./arguments.ts";
import { assemble } from "./assemble.ts";
import { along, at, ravel, withRank } from "./axis-views.ts";
import { asValue } from "./operand.ts";
import { checkOptions } from "./options.ts";
import { Slice } from "./slice.ts";
import { expandDims } from "./views.ts";

/** Joins arrays on one device along an axis that they all have. */
export function join(operation: string, parts: readonly Value[], axis: number, dtype: DType): Value {
  const [{ device, shape: first }] = parts;
  const across = first.with(axis, 0);
  let length = 0;
  for (const [index, { shape }] of parts.entries()) {
    if (shape.length !== first.length || !sameNumbers(shape.with(axis, 0), across)) {
      throw new ShapeError(
        `${operation}: array ${index} has the shape ${show(shape)}, and array 0 has ${show(first)}. They may differ only along axis ${axis}.`,
      );
    }
    length += shape[axis];
  }
  const largest = parts.reduce((a, b) => (b.size > a.size ? b : a));
  return assemble(device, dtype, checkLimits(operation, first.with(axis, length)), largest, (whole, place) => {
    let position = 0;
    for (const part of parts) {
      place(along(whole, axis, position, part.shape[axis]), part);
      position += part.shape[axis];
    }
  });
}

/** The arrays in a list, or along an array's first axis, and the dtype to join them in. */
function partsOf(operation: string, given: unknown, asked: unknown): [Value[], DType] {
  const list = given instanceof Value && given.shape.length > 0 ? unstack(given) : given;
  if (!Array.isArray(list)) {
    const found = given instanceof Value ? "a 0-d array" : show(given);
    throw new TypeError(`${operation}: give the arrays as one list, as in ${operation}([a, b]), not ${found}.`);
  }
  if (list.length === 0) throw new ShapeError(`${operation}: it needs one array at least, and the list is empty.`);
  const gap = list.findIndex((each) => each == null);
  if (gap >= 0) throw new TypeError(`${operation}: entry ${gap} of the list is ${list[gap]}, not an array.`);
  const [parts, common] = valuesOf(operation, Array.from(list));
  return [parts, asked == null ? common : parts[0].device.require(operation, checkDType(operation, asked))];
}

export function concat(arrays: unknown, given?: unknown, operation = "concat"): Value {
  const { axis = 0, dtype: asked } = optionsOrFirst(operation, given, ["axis", "dtype"]);
  if (axis instanceof Value && axis.shape.length > 0)
    throw new TypeError(`${operation}: give the arrays as one list, as in ${operation}([a, b]).`);
  const [parts, dtype] = partsOf(operation, arrays, asked);
  if (axis === null) return join(operation, parts.map(ravel), 0, dtype);
  if (parts[0].shape.length === 0) throw new ShapeError(`${operation}: a 0-d array has no axis to join. Use stack().`);
  return join(operation, parts, checkAxis(operation, axis, parts[0].shape.length), dtype);
}

export function stack(arrays: unknown, given?: unknown): Value {
  const options = optionsOrFirst("stack", given, ["axis", "dtype"]);
  const [parts, dtype] = partsOf("stack", arrays, options.dtype);
  const [{ shape }] = parts;
  const odd = parts.findIndex((part) => !sameNumbers(part.shape, shape));
  if (odd >= 0) {
    throw new ShapeError(
      `stack: array ${odd} has the shape ${show(parts[odd].shape)}, and array 0 has ${show(shape)}. They must be equal. concat() joins along an existing axis.`,
    );
  }
  const axis = checkAxis("stack", options.axis ?? 0, shape.length + 1);
  const slabs = parts.map((part) => expandDims(part, axis));
  return join("stack", slabs, axis, dtype);
}

/** A way of joining that first gives each array enough axes. */
const joining =
  (operation: string, raise: (part: Value) => Value, axisOf: (first: Value) => number) =>
  (arrays: unknown, options?: unknown): Value => {
    const [given, dtype] = partsOf(operation, arrays, checkOptions(operation, options, ["dtype"]).dtype);
    const parts = given.map(raise);
    return join(operation, parts, axisOf(parts[0]), dtype);
  };

export const hstack = joining(
  "hstack",
  (part) => withRank(part, 1),
  ({ shape }) => (shape.length === 1 ? 0 : 1),
);

export const vstack = joining(
  "vstack",
  (part) => withRank(part, 2),
  () => 0,
);

export const columnStack = joining(
  "columnStack",
  (part) => (part.shape.length < 2 ? expandDims(ravel(part), 1) : part),
  () => 1,
);

export function append(x: unknown, values: unknown, options?: unknown): Value {
  return concat([x, values], { axis: optionsOrFirst("append", options, ["axis"]).axis ?? null }, "append");
}

function axisToCut(operation: string, x: Value, options: unknown): number {
  const { axis = 0 } = optionsOrFirst(operation, options, ["axis"]);
  return checkAxis(operation, axis, requireRank(operation, x, 1).shape.length);
}

/** Roughly what an array takes of the JavaScript heap. */
const ARRAY_BYTES = 300;

function piecesOf(operation: string, count: number, piece: (position: number) => Value): Value[] {
  requireHeapFor(operation, count * ARRAY_BYTES, "Use fewer pieces, or reshape().");
  return Array.from({ length: count }, (_, position) => piece(position));
}

export function unstack(given: unknown, options?: unknown): Value[] {
  const x = asValue("unstack", given);
  const axis = axisToCut("unstack", x, options);
  return piecesOf("unstack", x.shape[axis], (position) => at(x, axis, position));
}

const splitting =
  (operation: string, mustBeEven: boolean) =>
  (given: unknown, cuts: unknown, options?: unknown): Value[] => {
    const x = asValue(operation, given);
    const axis = axisToCut(operation, x, options);
    const length = x.shape[axis];
    if (typeof cuts === "object" && !(cuts instanceof Value && cuts.shape.length === 0)) {
      const bounds = [0, ...checkWholes(operation, "each position", cuts), length];
      return bounds.slice(1).map((end, index) => {
        const { first, count } = new Slice(bounds[index], end, 1).within(length);
        return along(x, axis, first, count);
      });
    }
    const count = checkWhole(operation, "the number of sections", cuts, 1);
    const [least, longer] = [Math.floor(length / count), length % count];
    if (mustBeEven && longer > 0) {
      throw new ShapeError(
        `${operation}: a length of ${length} does not split into ${count} equal parts. Use arraySplit().`,
      );
    }
    return piecesOf(operation, count, (index) =>
      along(x, axis, index * least + Math.min(index, longer), index < longer ? least + 1 : least),
    );
  };

export const split = splitting("split", true);
export const arraySplit = splitting("arraySplit", false);
