import type { Device } from "../device/device.ts";
import { bytesOf, type DType } from "../dtypes.ts";
import { axisMapOf } from "../layout/axis-map.ts";
import { isContiguous } from "../layout/layout.ts";
import { type Shape, sameNumbers } from "../layout/shape.ts";
import type { Read } from "../memory/buffer.ts";
import { cutOperands } from "./cuts.ts";
import { isViewable } from "./fuse.ts";
import { type Node, needsOwnLaunch, Pending, type Work } from "./nodes.ts";
import { limitPins } from "./pins.ts";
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
  const node = new Pending(work, dtype, shape, operands);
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

/** A value's elements as of now, as an operand that fuses where that does not compute them twice. */
export function nodeOf(value: Value): Node {
  const node = value.storage.pending;
  if (!node || needsOwnLaunch(node) || node.dtype !== value.dtype) return readOf(value);
  if (sameNumbers(value.shape, node.shape) && isContiguous(value)) {
    if (node.use === "spent" && !isTrivial(node)) {
      if (!isCheaperAgain(value.device, node)) return readOf(value);
      node.recomputes = true;
    }
    node.use = "used";
    return node;
  }
  const map =
    (node.use === "fresh" || isTrivial(node)) && isViewable(node) && value.size > 0 && axisMapOf(value, node.shape);
  if (!map) return readOf(value);
  node.use = "spent";
  return pending(value.device, { kind: "view", map }, node.dtype, value.shape, [node]);
}
