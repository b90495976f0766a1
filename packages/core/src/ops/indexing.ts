import type { Device } from "../device/device.ts";
import { castsWithinKind, type DType } from "../dtypes.ts";
import { DTypeError, IndexError, ShapeError, show } from "../errors.ts";
import { newValue, nodeOf, pending, readOf } from "../graph/build.ts";
import { store } from "../graph/evaluate.ts";
import type { Node, Pending } from "../graph/nodes.ts";
import { Value } from "../graph/value.ts";
import { scatter, write } from "../graph/write.ts";
import { HostList, upload } from "../io/from-host.ts";
import { type Selection, selectFrom } from "../layout/selection.ts";
import { broadcastsTo, checkLimits, type Shape, sizeOf } from "../layout/shape.ts";
import type { Read } from "../memory/buffer.ts";
import { castNode, copy } from "./cast.ts";
import type { ElementwiseFunction } from "./define.ts";
import { type ArrayIndex, planIndex } from "./index-plan.ts";
import { deviceOf, nodeFor, type Operand, operandOf, valueFor } from "./operand.ts";
import { withShape } from "./views.ts";

/** Valid indices for one axis, shaped to broadcast to the selection's shape. */
function indexNode(device: Device, { values, axis, length }: ArrayIndex, selection: Selection, shape: Shape): Node {
  const trailing = shape.slice(selection.position + selection.indexShape.length).fill(1);
  const placed = [...values.shape, ...trailing];
  const dtype: DType = length < 2 ** 31 ? "int32" : "int64";
  if (values instanceof Value) {
    return pending(device, { kind: "checkIndex", axis, length }, dtype, placed, [nodeOf(withShape(values, placed))]);
  }
  const elements = dtype === "int32" ? new Int32Array(values.numbers) : BigInt64Array.from(values.numbers, BigInt);
  return readOf(upload(device, dtype, placed, elements));
}

const selectedShape = (operation: string, view: Value, selection: Selection): Shape =>
  checkLimits(operation, selectFrom(view, selection)[0].shape);

export function get(x: Value, indices: readonly unknown[]): Value {
  const { view, arrays, selection } = planIndex("get", x, indices);
  if (!selection) return view.shape.length === 0 && !indices.includes("...") ? copy(view) : view;
  const { device } = x;
  const shape = selectedShape("get", view, selection);
  const nodes = arrays.map((index) => indexNode(device, index, selection, shape));
  return newValue(device, pending(device, { kind: "gather", selection }, x.dtype, shape, [readOf(view), ...nodes]));
}

/** The one element that `item` reads: the only one, the one at a full index, or the one at a row-major position. */
export function elementAt(x: Value, indices: readonly unknown[]): Value {
  const rank = x.shape.length;
  if (indices.length === 0 && x.size === 1) return x;
  const isFlat = indices.length === 1 && rank !== 1;
  if (indices.length !== rank && !isFlat) {
    const ErrorClass = indices.length === 0 ? ShapeError : IndexError;
    throw new ErrorClass(
      `item: an array of shape ${show(x.shape)} needs ${rank} indices, not ${indices.length}. Use toArray() for all elements.`,
    );
  }
  const bad = indices.findIndex(
    (index) => typeof index !== "number" && !(index instanceof Value && index.shape.length === 0),
  );
  if (bad >= 0)
    throw new IndexError(
      `item: each index must be one whole number, unlike index ${bad}. Use get() for slices and lists.`,
    );
  const source = isFlat ? withShape(x, [x.size]) : x;
  const { view, selection } = planIndex("item", source, indices);
  return selection ? get(source, indices) : view;
}

export function checkWritable(operation: string, target: Value): void {
  if (target.strides.some((stride, axis) => stride === 0 && target.shape[axis] > 1) && target.size > 0) {
    throw new ShapeError(
      `${operation}: a broadcast view cannot be written to, since its elements share memory. Write to a copy().`,
    );
  }
}

function checkFits(operation: string, from: Shape, to: Shape): void {
  if (broadcastsTo(from, to)) return;
  throw new ShapeError(
    `${operation}: a value of shape ${show(from)} does not broadcast to the target's shape ${show(to)}.`,
  );
}

/** A value to write, converted and broadcast. As in NumPy, it may have leading axes of length 1 to spare. */
function nodeToWrite(operation: string, target: Value, shape: Shape, given: unknown): Pending {
  const device = deviceOf(operation, [target, given]);
  let operand = operandOf(operation, device, given);
  const spare = operand.shape.length - shape.length;
  if (spare > 0 && sizeOf(operand.shape.slice(0, spare)) === 1) {
    operand = withShape(valueFor(operation, device, operand, target.dtype), operand.shape.slice(spare));
  }
  checkFits(operation, operand.shape, shape);
  return castNode(device, nodeFor(operation, device, operand, target.dtype), target.dtype, shape);
}

export function assign(operation: string, target: Value, value: unknown): void {
  checkWritable(operation, target);
  write(target, nodeToWrite(operation, target, target.shape, value));
}

const isIncreasing = ({ values }: ArrayIndex): boolean =>
  values instanceof HostList && values.numbers.every((value, at, all) => at === 0 || value > all[at - 1]);

export function set(x: Value, indices: readonly unknown[], value: unknown): void {
  checkWritable("set", x);
  const { view, arrays, selection } = planIndex("set", x, indices);
  if (!selection) {
    assign("set", view, value);
    return;
  }
  const { device } = x;
  const shape = selectedShape("set", view, selection);
  // A write that fails must change nothing, so the verdict on indices that are on the device is awaited here.
  const reads = arrays.map((index) => {
    const node = indexNode(device, index, selection, shape);
    const read = node.kind === "pending" ? store(device, node) : (node as Read);
    device.runtime.checks.require(read.buffer.checks);
    return read;
  });
  const count = sizeOf(selection.indexShape);
  const mayRepeat = count > 1 && !arrays.some((index) => sizeOf(index.values.shape) === count && isIncreasing(index));
  scatter(view, { selection, indices: reads, mayRepeat }, nodeToWrite("set", view, shape, value));
}

/** NumPy's `+=` and its family. */
export function update(operation: string, function_: ElementwiseFunction, target: Value, value: unknown): void {
  const device = deviceOf(operation, [target, value]);
  checkWritable(operation, target);
  const operands: Operand[] = [target, operandOf(operation, device, value)];
  checkFits(operation, operands[1].shape, target.shape);
  const work = function_.workFor(device, operands);
  if (!castsWithinKind(work.dtype, target.dtype)) {
    throw new DTypeError(
      `${operation}: the result is ${work.dtype}, which does not fit an array of ${target.dtype}. ` +
        `Use ${function_.name}() for a new array, or convert with astype().`,
    );
  }
  const nodes = work.inputs.map((dtype, at) => nodeFor(operation, device, operands[at], dtype));
  const [own] = nodes;
  const result = pending(device, work, work.dtype, target.shape, nodes);
  if (work.dtype === target.dtype) write(target, result, own.kind === "read" ? own : undefined);
  else write(target, castNode(device, result, target.dtype));
}
