import type { Device } from "../device/device.ts";
import { sizeOf } from "../layout/shape.ts";
import { survivorsOf } from "../memory/collector.ts";
import { weigh } from "./cuts.ts";
import { defer } from "./deferred.ts";
import { store, storeAhead } from "./evaluate.ts";
import type { Pending } from "./nodes.ts";

/** A pending value may keep this much alive for as long as it likes: as much as eight float64 inputs, or a trifle. */
const FAIR_BYTES_PER_ELEMENT = 64;
const TRIFLING_BYTES = 1024;
/** One that keeps more alive, such as a sum or a row of a table, is computed at once from this size on. */
const MOST_BYTES_EACH = 8 * 2 ** 20;
/** Below that it may still fuse, but only until this many of them, or this many bytes, have gathered. */
const MOST_WAITING = 256;
const MOST_BYTES_WAITING = 16 * 2 ** 20;
/** A reduction of rows does not wait with more of the device's memory than this, which the next input may need. */
const MOST_SHARE_DEFERRED = 1 / 4;
/** A pending gather is in the way of every write to its source, which is worth it only if it takes much of that. */
const SPARSE_GATHER = 8;

let waiting: Pending[] = [];
let waitingOn: Device[] = [];
const waitingPins = new Set<number>();
let waitingBytes = 0;

const isUnfinished = (node: Pending): boolean => node.operands.length > 0;

/** Computes the waiting values that are still alive, the latest first, so that what only it uses fuses into it. */
function computeWaiting(): void {
  const devices = waitingOn.filter((_, at) => isUnfinished(waiting[at]));
  const unfinished = waiting.filter(isUnfinished);
  waiting = [];
  waitingOn = [];
  waitingPins.clear();
  waitingBytes = 0;
  const alive = survivorsOf(unfinished, false);
  for (let at = alive.length - 1; at >= 0; at--) {
    const node = alive[at];
    if (node && isUnfinished(node)) storeAhead(devices[at], node);
  }
}

const fairBytesOf = (node: Pending): number => Math.max(TRIFLING_BYTES, FAIR_BYTES_PER_ELEMENT * node.size);

/** Whether it may stay pending for as long as it likes, so that the collector has no say in when it is computed. */
export const pinsFairly = (node: Pending): boolean => node.pinnedBytes <= fairBytesOf(node);

/** Sees to it that a new array's expression does not hoard memory that its result has no need of. */
export function limitPins(device: Device, node: Pending): void {
  const fairBytes = fairBytesOf(node);
  const [source] = node.operands;
  const isSparse = node.work.kind === "gather" && source.kind === "read" && source.size > SPARSE_GATHER * node.size;
  if (node.pinnedBytes <= fairBytes && !isSparse) return;
  const leavesRoom = node.largestPinBytes <= MOST_SHARE_DEFERRED * device.runtime.memoryLimit;
  if (node.rows && node.size < sizeOf(node.rows) && leavesRoom) {
    defer(device, node);
    return;
  }
  // Shared operands have been counted more than once.
  if (node.pinnedBytes > MOST_BYTES_EACH || node.largestPinBytes <= fairBytes) weigh(node);
  if (isSparse || node.pinnedBytes > Math.max(fairBytes, MOST_BYTES_EACH)) {
    store(device, node);
  } else if (node.pinnedBytes > fairBytes) {
    if (waiting.length >= MOST_WAITING || waitingBytes > MOST_BYTES_WAITING) computeWaiting();
    if (!waitingPins.has(node.largestPin)) waitingBytes += node.pinnedBytes;
    waitingPins.add(node.largestPin);
    waiting.push(node);
    waitingOn.push(device);
  }
}
