import type { Device } from "../device/device.ts";
import { store } from "./evaluate.ts";
import { addWeight, costOf, current, type Node, type Pending, type Weight } from "./nodes.ts";

// These bound a kernel's compile time and arguments, and the depth of every walk over an expression.
const MAX_NODES = 160;
const MAX_COST = 1200;
const MAX_ACCESSES = 24;
/** Arguments and buffers that schedules need for themselves. */
const RESERVED_ARGUMENTS = 48;
const RESERVED_BUFFERS = 6;

/** An operand that is repeated this often, and costs more than this, is computed once instead. */
const MANY_REPEATS = 4;
const CHEAP = 8;
/** Less arithmetic than this takes no longer than a launch. */
const LAUNCH_COST = 2 ** 12;

function fits(device: Device, weight: Weight, rank: number): boolean {
  if (weight.nodes <= 4) return true;
  const { maxArguments, maxBuffers } = device.runtime.driver.capabilities;
  return (
    weight.nodes <= MAX_NODES &&
    weight.cost <= MAX_COST &&
    weight.accesses <= Math.min(MAX_ACCESSES, maxBuffers - RESERVED_BUFFERS) &&
    weight.nodes + (weight.accesses + 1) * (rank + 2) <= maxArguments - RESERVED_ARGUMENTS
  );
}

/** Replaces a node's upper bounds by its true weight. */
export function weigh(root: Pending): void {
  const weight: Weight = { nodes: 0, accesses: 0, cost: 0, pinnedBytes: 0, largestPin: 0, largestPinBytes: 0 };
  const pinned = new Map<number, number>();
  const visit = (given: Node, seen: Set<Node>, repeats: number): void => {
    const node = current(given);
    if (seen.has(node)) return;
    seen.add(node);
    if (node.kind === "read") pinned.set(node.firstBuffer, node.pinnedBytes);
    if (node.kind !== "pending") {
      addWeight(weight, node);
      return;
    }
    weight.nodes++;
    const count = node.work.kind === "unrolled" ? node.work.count : repeats;
    weight.cost += count * costOf(node.work);
    // What lies behind a view is computed again for it.
    const scope = node.work.kind === "view" ? new Set<Node>() : seen;
    for (const operand of node.operands) visit(operand, scope, count);
  };
  visit(root, new Set(), 1);
  Object.assign(root, weight, { pinnedBytes: [...pinned.values()].reduce((sum, bytes) => sum + bytes, 0) });
}

/** Stores those operands of a new node that one kernel should not compute. The cuts repeat in a loop, as do the kernels. */
export function cutOperands(device: Device, node: Pending): void {
  let rank = node.shape.length;
  for (const operand of node.operands) {
    rank = Math.max(rank, operand.shape.length);
    if (operand.kind !== "pending" || node.work.kind === "reduce" || operand.rows) continue;
    if (operand.cost > CHEAP && operand.size * MANY_REPEATS <= node.size && operand.cost * node.size >= LAUNCH_COST)
      store(device, operand);
  }
  while (!fits(device, node, rank)) {
    weigh(node);
    const pending = node.operands.map(current).filter((operand) => operand.kind === "pending");
    if (fits(device, node, rank) || pending.length === 0) return;
    const heaviest = pending.reduce((a, b) => (b.nodes > a.nodes ? b : a));
    store(device, heaviest);
  }
}
