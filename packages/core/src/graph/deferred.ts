import type { Device } from "../device/device.ts";
import { storeAhead } from "./evaluate.ts";
import type { Node, Pending } from "./nodes.ts";

const MOST_DEFERRED = 8;

/**
 * Values that come from reductions of rows, and keep their large input alive. They wait for the work that uses them, but
 * only until the next evaluation or until the program yields, and only for one input at a time.
 */
let deferred: (readonly [Device, Pending])[] = [];
let awaitsYield = false;

function afterYield(): void {
  awaitsYield = false;
  computeDeferred();
}

export function defer(device: Device, node: Pending): void {
  if (deferred.length >= MOST_DEFERRED || deferred[0]?.[1].largestPin !== node.largestPin) computeDeferred();
  deferred.push([device, node]);
  // Not a timer: what is stored decides how a later sum rounds, so it must follow from the program alone.
  if (!awaitsYield) queueMicrotask(afterYield);
  awaitsYield = true;
}

const waitsForRows = (node: Node): boolean =>
  node.kind === "pending" &&
  node.operands.length > 0 &&
  (node.work.kind === "reduce" || node.operands.some(waitsForRows));

/** The latest first, so that what it uses is computed with it. */
export function computeDeferred(): void {
  if (deferred.length === 0) return;
  const nodes = deferred.reverse();
  deferred = [];
  for (const [device, node] of nodes) if (waitsForRows(node)) storeAhead(device, node);
}
