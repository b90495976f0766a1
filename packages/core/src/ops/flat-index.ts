import { isInteger } from "@lanewise/compiler";
import type { Device } from "../device/device.ts";
import { DTypeError, IndexError, ShapeError, show } from "../errors.ts";
import { newValue, nodeOf, pending } from "../graph/build.ts";
import { Constant } from "../graph/nodes.ts";
import { Value } from "../graph/value.ts";
import type { Call } from "../kernels/program.ts";
import { rowMajorStrides } from "../layout/layout.ts";
import { broadcastShapes, checkShape, type Shape, sizeOf } from "../layout/shape.ts";
import { checkChoice, optionsOrFirst } from "./arguments.ts";
import { cast } from "./cast.ts";
import { binary } from "./define.ts";
import { add, multiply, remainder, subtract } from "./elementwise.ts";
import { unstack } from "./join.ts";
import { deviceOf, operandOf, Scalar, valueFor } from "./operand.ts";
import { clip } from "./select.ts";

const outOfRange = (operation: string, index: number | bigint, length: number | bigint): IndexError =>
  new IndexError(`${operation}: the index ${index} is out of range. It must be from 0 to below ${length}.`);

/** Passes an index on, and fails unless it is below a length. Unlike in `get`, none counts from the end. */
const rangeCheck = (operation: string): Call => ({
  dtypes: ["int64"],
  cost: 4,
  widestBytes: 8,
  hasLoop: false,
  explain: ([, index, length]) => outOfRange(operation, index, length),
  write(builder, [index, length], report) {
    builder.if(index.to("uint64").ge(length.to("uint64")), () => report([builder.constant("int32", 1), index, length]));
    return [index];
  },
});

const RANGE_CHECKS = { unravelIndex: rangeCheck("unravelIndex"), ravelMultiIndex: rangeCheck("ravelMultiIndex") };

/** Whole numbers as int64. Given a length, they must be below it, which is checked at once if the host has them. */
function indicesOf(operation: keyof typeof RANGE_CHECKS, device: Device, given: unknown, length?: number): Value {
  const operand = operandOf(operation, device, given);
  if (operand instanceof Value) {
    if (!isInteger(operand.dtype))
      throw new DTypeError(`${operation}: indices must be integers, not ${operand.dtype}. Convert with astype().`);
    const wide = cast(operand, "int64");
    if (length === undefined) return wide;
    const operands = [nodeOf(wide), new Constant("int64", BigInt(length))];
    return newValue(
      device,
      pending(device, { kind: "call", call: RANGE_CHECKS[operation] }, "int64", wide.shape, operands),
    );
  }
  for (const index of operand instanceof Scalar ? [Number(operand.value)] : operand.numbers) {
    if (!Number.isInteger(index)) throw new IndexError(`${operation}: the index ${index} is not a whole number.`);
    if (length !== undefined && (index < 0 || index >= length)) throw outOfRange(operation, index, length);
  }
  return valueFor(operation, device, operand, "int64");
}

function stridesFor(operation: string, shape: Shape, order: unknown): readonly number[] {
  const isRowMajor = checkChoice(operation, "order", order, ["C", "F"]) === "C";
  return isRowMajor ? rowMajorStrides(shape) : rowMajorStrides(shape.toReversed()).toReversed();
}

/** Of numbers that are not negative, where rounding down needs no correction. */
const quotient = binary("unravelIndex", { rule: "arithmetic", lower: (a, b) => a.div(b), cost: 20 });

export function unravelIndex(indices: unknown, givenShape: unknown, options?: unknown): Value[] {
  const shape = checkShape("unravelIndex", givenShape);
  const strides = stridesFor("unravelIndex", shape, optionsOrFirst("unravelIndex", options, ["order"]).order);
  const size = sizeOf(shape);
  const checked = indicesOf("unravelIndex", deviceOf("unravelIndex", [indices]), indices, size);
  const flat = cast(checked, size < 2 ** 32 ? "uint32" : "uint64");
  const over = (unit: number): Value => (unit <= 1 ? flat : quotient.of(flat, unit));
  return shape.map((length, axis) => {
    const span = strides[axis] * length;
    const steps = over(strides[axis]);
    return cast(span === size ? steps : subtract.of(steps, multiply.of(over(span), length)), "int64");
  });
}

export function ravelMultiIndex(given: unknown, dimensions: unknown, givenOptions?: unknown): Value {
  const operation = "ravelMultiIndex";
  const options = optionsOrFirst(operation, givenOptions, ["mode", "order"]);
  const mode = checkChoice(operation, "mode", options.mode, ["raise", "wrap", "clip"]);
  const shape = checkShape(operation, dimensions);
  const strides = stridesFor(operation, shape, options.order);
  const list = given instanceof Value && given.shape.length > 0 ? unstack(given) : given;
  if (!Array.isArray(list) || list.length !== shape.length || list.length === 0)
    throw new ShapeError(`${operation}: give a list with indices for each axis of the shape ${show(shape)}.`);
  const device = deviceOf(operation, list);
  const indices = shape.map((length, axis) =>
    indicesOf(operation, device, list[axis], mode === "raise" ? length : undefined),
  );
  if (sizeOf(broadcastShapes(operation, indices)) > 0 && sizeOf(shape) === 0)
    throw new ShapeError(`${operation}: the shape ${show(shape)} has no elements to point to.`);
  const placed = (index: Value, length: number): Value =>
    mode === "wrap" ? remainder.of(index, length) : mode === "clip" ? clip(index, 0, length - 1) : index;
  return indices
    .map((index, axis) => multiply.of(placed(index, shape[axis]), strides[axis]))
    .reduce((sum, term) => add.of(sum, term));
}
