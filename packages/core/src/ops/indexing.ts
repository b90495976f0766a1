import type { Device } from "../device/device.ts";
import { castsWithinKind, type DType } from "../dtypes.ts";
import { DTypeError, IndexError, ShapeError, show } from "../errors.ts";
import { newValue, nodeOf, pending, productNodeOf, readOf } from "../graph/build.ts";
import type { ElementwiseWork, Node, Pending } from "../graph/nodes.ts";
import { Value } from "../graph/value.ts";
import { type Scatter, scatter, verified, verifiedRead, write } from "../graph/write.ts";
import { HostList, upload } from "../io/from-host.ts";
import { repeatsElements } from "../layout/layout.ts";
import { type Selection, selectFrom } from "../layout/selection.ts";
import { broadcastsTo, checkLimits, type Shape, sizeOf } from "../layout/shape.ts";
import type { Read } from "../memory/buffer.ts";
import { compact } from "../scans/compaction.ts";
import { withRank } from "./axis-views.ts";
import { castNode, copy } from "./cast.ts";
import { filled } from "./creation.ts";
import type { ElementwiseFunction } from "./define.ts";
import {
  type ArrayIndex,
  type IndexPlan,
  Mask,
  type ParsedIndex,
  parseIndex,
  planFrom,
  planIndex,
} from "./index-plan.ts";
import { deviceOf, nodeFor, nodesFor, type Operand, operandOf, valueFor } from "./operand.ts";
import { where } from "./select.ts";
import { withShape } from "./views.ts";

/** A `where` rewrites what a mask leaves alone too. Past these sizes, scattering whole rows is quicker. */
const MOST_BLENDED_EACH = 8;
const FEW_ELEMENTS = 2 ** 13;

/** Valid indices for one axis, shaped to broadcast to the selection's shape. */
function indexNode(device: Device, index: ArrayIndex, selection: Selection, shape: Shape): Node {
  const { values, axis, length } = index;
  const trailing = shape.slice(selection.position + selection.indexShape.length).fill(1);
  const placed = [...values.shape, ...trailing];
  const dtype: DType = length < 2 ** 31 ? "int32" : "int64";
  if (values instanceof Value) {
    const node = nodeOf(withShape(values, placed));
    return index.origin === "user"
      ? pending(device, { kind: "checkIndex", axis, length }, dtype, placed, [node])
      : node;
  }
  const elements = dtype === "int32" ? new Int32Array(values.numbers) : BigInt64Array.from(values.numbers, BigInt);
  return readOf(upload(device, dtype, placed, elements));
}

const selectedShape = (operation: string, view: Value, selection: Selection): Shape =>
  checkLimits(operation, selectFrom(view, selection)[0].shape);

/** The indices in memory, once those that were on the device are known to be valid. */
function verifiedIndices(device: Device, { arrays }: IndexPlan, selection: Selection, shape: Shape): Read[] {
  return arrays.map((index) => verifiedRead(device, indexNode(device, index, selection, shape)));
}

/** The mask, if it is the only index that is not a basic one, and the axis of the view at which it begins. */
function soleMask({ advanced }: ParsedIndex): { mask: Value; at: number } | undefined {
  const [first] = advanced;
  return advanced.length === 1 && first.index instanceof Mask
    ? { mask: withRank(first.index.values, 1), at: first.at }
    : undefined;
}

export function get(x: Value, indices: readonly unknown[], operation = "get"): Value {
  const parsed = parseIndex(operation, x, indices);
  const { view } = parsed;
  if (parsed.advanced.length === 0) return view.shape.length === 0 && !indices.includes("...") ? copy(view) : view;
  const sole = soleMask(parsed);
  if (sole?.mask.shape.length === view.shape.length) return compact(sole.mask, view);
  const plan = planFrom(operation, parsed);
  const [{ arrays }, selection] = [plan, plan.selection as Selection];
  const { device } = x;
  const shape = selectedShape(operation, view, selection);
  // No kernel runs for an empty result, so none would find a bad index.
  if (sizeOf(shape) === 0) {
    verifiedIndices(device, plan, selection, shape);
    return filled(device, x.dtype, shape, 0);
  }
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
    (index) =>
      typeof index !== "number" && !(index instanceof Value && index.shape.length === 0 && index.dtype !== "bool"),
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
  if (repeatsElements(target)) {
    throw new ShapeError(
      `${operation}: this view cannot be written to, since its elements share memory, as in a broadcast view or in sliding windows. Write to a copy().`,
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
export function nodeToWrite(operation: string, device: Device, dtype: DType, shape: Shape, given: Operand): Pending {
  let operand = given;
  const spare = operand.shape.length - shape.length;
  if (spare > 0 && sizeOf(operand.shape.slice(0, spare)) === 1) {
    operand = withShape(valueFor(operation, device, operand, dtype), operand.shape.slice(spare));
  }
  checkFits(operation, operand.shape, shape);
  return castNode(device, nodeFor(operation, device, operand, dtype), dtype, shape);
}

export const operandFor = (operation: string, target: Value, given: unknown): Operand =>
  operandOf(operation, deviceOf(operation, [target, given]), given);

export function assign(operation: string, target: Value, value: unknown): void {
  checkWritable(operation, target);
  const { device, dtype, shape } = target;
  const operand = operandFor(operation, target, value);
  const product = operand instanceof Value && productNodeOf(operand, "cast", dtype, shape);
  write(target, product ? castNode(device, product, dtype) : nodeToWrite(operation, device, dtype, shape, operand));
}

const isDistinct = ({ values, origin }: ArrayIndex): boolean =>
  origin === "mask" ||
  (values instanceof HostList && values.numbers.every((value, at, all) => at === 0 || value > all[at - 1]));

/** Where a write goes, and the shape of what it takes. A write that fails must change nothing, so bad indices throw here. */
export function scatterFor(operation: string, plan: IndexPlan, selection: Selection): [Scatter, Shape] {
  const { view, arrays } = plan;
  const shape = selectedShape(operation, view, selection);
  const count = sizeOf(selection.indexShape);
  const mayRepeat = count > 1 && !arrays.some((index) => sizeOf(index.values.shape) === count && isDistinct(index));
  return [{ selection, indices: verifiedIndices(view.device, plan, selection, shape), mayRepeat }, shape];
}

/** Writes through a mask as one `where`, with no count to wait for, if the value is the same for each true element. */
function blend(operation: string, parsed: ParsedIndex, operand: Operand): boolean {
  const { view } = parsed;
  const { device, dtype, shape } = view;
  const sole = soleMask(parsed);
  if (!sole || view.size > Math.max(MOST_BLENDED_EACH * sole.mask.size, FEW_ELEMENTS)) return false;
  const trailing = shape.slice(sole.at + sole.mask.shape.length);
  if (operand.shape.length > trailing.length && sizeOf(operand.shape) !== 1) return false;
  const [condition, value] = [
    nodeOf(withShape(sole.mask, [...sole.mask.shape, ...trailing.map(() => 1)])),
    nodeToWrite(operation, device, dtype, trailing, operand),
  ].map((node) => verified(device, node));
  const own = nodeOf(view);
  const work = where.workFor(device, [sole.mask, view, view]);
  write(view, pending(device, work, dtype, shape, [condition, value, own]), own.kind === "read" ? own : undefined);
  return true;
}

export function set(x: Value, indices: readonly unknown[], value: unknown, operation = "set"): void {
  checkWritable(operation, x);
  const parsed = parseIndex(operation, x, indices);
  const { view } = parsed;
  if (parsed.advanced.length === 0) {
    assign(operation, view, value);
    return;
  }
  const operand = operandFor(operation, x, value);
  if (blend(operation, parsed, operand)) return;
  const plan = planFrom(operation, parsed);
  const [places, shape] = scatterFor(operation, plan, plan.selection as Selection);
  scatter(view, places, nodeToWrite(operation, x.device, x.dtype, shape, operand));
}

/** The function as it updates a target, whose dtype must be able to take the result. */
export function updateWork(
  operation: string,
  function_: ElementwiseFunction,
  target: Value,
  operand: Operand,
): ElementwiseWork {
  const work = function_.workFor(target.device, [target, operand]);
  if (castsWithinKind(work.dtype, target.dtype)) return work;
  throw new DTypeError(
    `${operation}: the result is ${work.dtype}, which does not fit an array of ${target.dtype}. ` +
      `Use ${function_.name}() for a new array, or convert with astype().`,
  );
}

/** NumPy's `+=` and its family. */
export function update(operation: string, function_: ElementwiseFunction, target: Value, value: unknown): void {
  const device = deviceOf(operation, [target, value]);
  checkWritable(operation, target);
  const operands: Operand[] = [target, operandOf(operation, device, value)];
  checkFits(operation, operands[1].shape, target.shape);
  const work = updateWork(operation, function_, target, operands[1]);
  const nodes = nodesFor(operation, device, operands, work, target.shape);
  const [own] = nodes;
  const result = pending(device, work, work.dtype, target.shape, nodes);
  if (work.dtype === target.dtype) write(target, result, own.kind === "read" ? own : undefined);
  else write(target, castNode(device, result, target.dtype));
}

/** The functions that have a form for `update`, as `addAssign`. */
// biome-ignore format: a list of names.
export const UPDATES = [
  "add", "subtract", "multiply", "divide", "floorDivide", "remainder", "pow",
  "bitwiseAnd", "bitwiseOr", "bitwiseXor", "bitwiseLeftShift", "bitwiseRightShift",
] as const;
