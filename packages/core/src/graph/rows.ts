// Reductions along the last axis, which a kernel that takes a row at a time can share with the work that uses them.
import type { Device } from "../device/device.ts";
import { type Shape, sameNumbers, sizeOf } from "../layout/shape.ts";
import { current, type Node, type Pending } from "./nodes.ts";

/** A smaller input is still in the cache for the next kernel. */
const LEAST_ELEMENTS = 2 ** 18;

/** Whether a new node is such a reduction. */
function reducesRows({ schedules }: Device, { work, operands }: Pending): boolean {
  if (work.kind !== "reduce" || !schedules.rows || work.axes.length !== 1) return false;
  const { shape } = operands[0];
  const last = shape.length - 1;
  return work.axes[0] === last && sizeOf(shape) >= LEAST_ELEMENTS && schedules.rows.takes(shape[last]);
}

/** Whether a shape is that of the rows, or of one value for each. */
export function followsRows(shape: Shape, rows: Shape): boolean {
  const last = rows.length - 1;
  return (
    shape.length === rows.length &&
    shape.every((length, axis) => length === rows[axis] || (axis === last && length === 1))
  );
}

/** The shape of the rows whose reductions a new node may keep pending. Null if it has some that it cannot keep. */
export function rowsBelow(device: Device, node: Pending): Shape | undefined | null {
  let rows: Shape | undefined;
  for (const operand of node.operands) {
    if (operand.kind !== "pending" || !operand.rows) continue;
    if (rows && !sameNumbers(rows, operand.rows)) return null;
    rows = operand.rows;
  }
  const { kind } = node.work;
  if (kind !== "reduce")
    return !rows || ((kind === "apply" || kind === "call") && followsRows(node.shape, rows)) ? rows : null;
  const { shape } = node.operands[0];
  if (!reducesRows(device, node)) return rows && null;
  return !rows || sameNumbers(rows, shape) ? shape : null;
}

export const holdsRows = (given: Node): boolean => {
  const node = current(given);
  return node.kind === "pending" && node.rows !== undefined;
};
