import type { Device } from "../device/device.ts";
import { bytesOf, type DType } from "../dtypes.ts";
import { applyAxisMap, axisMapOf } from "../layout/axis-map.ts";
import { isContiguous } from "../layout/layout.ts";
import { type Shape, sameNumbers } from "../layout/shape.ts";
import type { Read } from "../memory/buffer.ts";
import { reclaimer } from "../memory/reclaim.ts";
import { extended } from "../records.ts";
import { cutOperands } from "./cuts.ts";
import { storeProducts, storeRowReductions } from "./evaluate.ts";
import { scaledProductOf } from "./folds.ts";
import { isViewable } from "./fuse.ts";
import { current, type Node, needsOwnLaunch, Pending, type Role, type Work } from "./nodes.ts";
import { limitPins, pinsFairly } from "./pins.ts";
import { followsRows, rowsBelow } from "./rows.ts";
import { Storage, Value } from "./value.ts";

/** An expression that reads no memory and costs next to nothing, such as `zeros` or `arange`, is never worth storing. */
export const isTrivial = (node: Pending): boolean => node.pinnedBytes === 0 && node.cost <= 4;

/** Whether computing it a second time moves no more bytes than reading it would. Never a third, so that a loop repeats. */
function isCheaperAgain({ schedules }: Device, node: Pending): boolean {
  const readsLittle = node.pinnedBytes <= 1.25 * node.size * bytesOf(node.dtype);
  return node.cost <= schedules.hiddenCost && readsLittle && !node.recomputes && isViewable(node);
}

/** A node for one step of work. The operands that should not fuse with it are stored. */
export function pending(device: Device, work: Work, dtype: DType, shape: Shape, operands: Node[]): Pending {
  device.requireWorking();
  reclaimer.beforeBuilding();
  const node = new Pending(work, dtype, shape, operands);
  const rows = rowsBelow(device, node);
  if (rows === null) storeRowReductions(device, node);
  else node.rows = rows;
  cutOperands(device, node);
  return node;
}

/** A new array with the node as its contents. */
export function newValue(device: Device, node: Pending): Value {
  const storage = new Storage(device, undefined, node);
  limitPins(device, node);
  return new Value(storage, node.shape);
}

/** A value's elements as of now, in memory. */
export const readOf = (value: Value): Read => value.storage.buffer().read(value);

const isOneForEachRow = (value: Value, { rows, size }: Pending): boolean =>
  value.size === size && isContiguous(value) && followsRows(value.shape, rows as Shape);

/** The node takes the shape in which it broadcasts. Its arrays have shapes of their own. */
function rowReductionAs({ shape }: Value, node: Pending): Pending {
  node.shape = shape;
  return node;
}

/** A value's elements as of now, as an operand that fuses where that does not compute them twice. */
export function nodeOf(value: Value): Node {
  const node = value.storage.pending;
  if (!node || node.dtype !== value.dtype) return readOf(value);
  if (needsOwnLaunch(node))
    return node.rows && isOneForEachRow(value, node) ? rowReductionAs(value, node) : readOf(value);
  if (node.holdsProduct) storeProducts(value.device, node);
  if (sameNumbers(value.shape, node.shape) && isContiguous(value)) {
    if (node.use === "spent" && !isTrivial(node)) {
      if (!isCheaperAgain(value.device, node)) return readOf(value);
      node.recomputes = true;
    }
    node.use = "used";
    return node;
  }
  if (node.rows) storeRowReductions(value.device, node);
  const map =
    (node.use === "fresh" || isTrivial(node)) && isViewable(node) && value.size > 0 && axisMapOf(value, node.shape);
  if (!map) return readOf(value);
  node.use = "spent";
  return pending(value.device, { kind: "view", map }, node.dtype, value.shape, [node]);
}

/**
 * The value's node, if that holds a product which work of this role, dtype and shape may take in. Each is taken in
 * once at most: a second use stores it.
 */
export function productNodeOf(value: Value, role: Role, dtype: DType, shape: Shape): Pending | undefined {
  const node = value.storage.pending;
  if (!node?.holdsProduct || node.use !== "fresh" || !pinsFairly(node)) return undefined;
  if (node.dtype !== dtype || value.dtype !== dtype || !isContiguous(value)) return undefined;
  if (!sameNumbers(node.shape, shape) || !sameNumbers(value.shape, shape)) return undefined;
  if (role !== "cast" && (role === "multiply" ? node.work.kind !== "product" : !scaledProductOf(node)))
    return undefined;
  node.use = "spent";
  return node;
}

/** The read of which a value is the conjugate, if that has not been computed. */
export function conjugatedReadOf(value: Value): Read | undefined {
  const node = value.storage.pending;
  if (node?.work.kind !== "apply" || node.work.role !== "conjugate") return undefined;
  const read = current(node.operands[0]);
  const map = read.kind === "read" && read.dtype === value.dtype && axisMapOf(value, node.shape);
  if (!map) return undefined;
  return read.buffer.read(extended(applyAxisMap(map, read), { dtype: read.dtype }));
}
