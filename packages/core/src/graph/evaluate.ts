import type { Device } from "../device/device.ts";
import type { DType } from "../dtypes.ts";
import { LanewiseError } from "../errors.ts";
import { reshapeLayout, rowMajor, sameLayout } from "../layout/layout.ts";
import { type Shape, sameNumbers, sizeOf } from "../layout/shape.ts";
import { type Buffer, type Check, joinChecks, NO_CHECKS, type Read, type Region, regionOf } from "../memory/buffer.ts";
import { extended } from "../records.ts";
import { blasLayoutOf, multiply, type ProductForm, transposedRegion } from "../schedules/product-dispatch.ts";
import { reduce } from "../schedules/reduction.ts";
import { type Fold, foldOf } from "./folds.ts";
import { Fuser } from "./fuse.ts";
import { current, type Node, type Pending, type ReduceWork, releaseOperands, type Work } from "./nodes.ts";
import { holdsRows } from "./rows.ts";

const isReduction = (node: Node): node is Pending => node.kind === "pending" && node.work.kind === "reduce";

/** Starts the kernel that computes a node. It must be launched before anything is read. */
export function fuserFor(device: Device, shape: Node["shape"], node: Node, takesRows = false): Fuser {
  const { runtime } = device;
  if (node.kind === "pending" && node.holdsProduct) storeProducts(device, node);
  if (node.kind === "pending" && node.rows && !takesRows) storeRowReductions(device, node);
  if (node.kind === "pending" && node.makesChecks) runtime.checks.reserve(node.nodes);
  return new Fuser(runtime, shape);
}

/** Makes the walk that computes the nodes of one kind below a node, which is then one like any other. */
function storingBelow(kind: Work["kind"], holds: (node: Pending) => unknown, forget: (node: Pending) => void) {
  return function storeBelow(device: Device, node: Pending): void {
    for (const given of node.operands) {
      const operand = current(given);
      if (operand.kind !== "pending" || !holds(operand)) continue;
      if (operand.work.kind === kind) store(device, operand);
      else storeBelow(device, operand);
    }
    // Only now, since a failure leaves some for the next try.
    forget(node);
  };
}

export const storeProducts = storingBelow(
  "product",
  (node) => node.holdsProduct,
  (node) => {
    node.holdsProduct = false;
  },
);

export const storeRowReductions = storingBelow(
  "reduce",
  (node) => node.rows,
  (node) => {
    node.rows = undefined;
  },
);

/**
 * Queues one kernel that takes a row at a time through the reductions in an expression, which it stores, and writes the
 * node to `target`. A node that is itself a reduction has `target` as its result.
 */
function computeByRows(device: Device, target: Region, node: Pending): readonly Check[] | undefined {
  const isElementwise = node.work.kind !== "reduce";
  const rows = node.rows as Shape;
  if (isElementwise && !sameNumbers(target.shape, rows)) return undefined;
  const fuser = fuserFor(device, rows, node, true);
  const { fusion, rowReductions } = fuser;
  const step = fuser.stepOf(node);
  if (rowReductions.length <= (isElementwise ? 0 : 1)) return undefined;
  if (isElementwise) fusion.store(target, step);
  let buffers: Buffer[] = [];
  const outputs = (): Buffer[] => {
    buffers = rowReductions.map((each) =>
      each === node ? target.buffer : device.runtime.allocate(each.dtype, each.size),
    );
    return buffers;
  };
  if (!device.schedules.rows?.run(device.runtime, fusion, outputs)) return undefined;
  for (const [at, each] of rowReductions.entries()) if (each !== node) settle(each, buffers[at], fuser.checksOf(each));
  return fusion.checks;
}

/** Queues a product straight into a region, if BLAS can address that. */
function multiplyInto(device: Device, target: Region, { product, alpha, addend }: Fold): readonly Check[] | undefined {
  const [a, given] = product.operands.map(current) as Read[];
  const b = given ?? transposedRegion(a);
  const layout = reshapeLayout(target, [...a.shape.slice(0, -1), b.shape[b.shape.length - 1]]);
  if (!layout || !blasLayoutOf(layout)) return undefined;
  let checks = joinChecks(a.checks, (given ?? a).checks);
  if (addend) {
    const old = isReduction(addend) ? store(device, addend) : current(addend);
    const isInPlace =
      old.kind === "read" && old.buffer === target.buffer && old.dtype === target.dtype && sameLayout(old, target);
    checks = joinChecks(checks, isInPlace ? old.checks : computeInto(device, target, old));
  }
  const { isGram, conjugates, tf32 } = product.work as ProductForm;
  const c = regionOf(target.buffer, extended(layout, { dtype: target.dtype }));
  multiply(device.runtime, device.schedules, { a, b, c, alpha, beta: addend ? 1 : 0, isGram, conjugates, tf32 });
  return checks;
}

/**
 * Queues the work that writes a node other than a reduction to a region, and returns the checks on which the values
 * depend. With `old`, it is as in `Schedules.mapOver`.
 */
export function computeInto(device: Device, target: Region, node: Node, old?: Buffer): readonly Check[] {
  if (sizeOf(target.shape) === 0) return NO_CHECKS;
  const fold = node.kind === "pending" && node.holdsProduct && !node.stored && foldOf(node);
  const checks = fold && multiplyInto(device, target, fold);
  if (checks) return checks;
  const byRows = node.kind === "pending" && node.rows && !node.stored && computeByRows(device, target, node);
  if (byRows) return byRows;
  const fuser = fuserFor(device, target.shape, node);
  const { fusion } = fuser;
  fusion.store(target, fuser.stepOf(node));
  if (old) device.schedules.mapOver?.(device.runtime, fusion, old);
  else device.schedules.map(device.runtime, fusion);
  return fusion.checks;
}

/** Queues a node's computation into a new buffer, of which the node becomes a read. */
export function store(device: Device, node: Pending): Read {
  if (node.stored) return node.stored;
  const buffer = device.runtime.allocate(node.dtype, node.size);
  const read = buffer.read(rowMajor(node.shape));
  return settle(node, buffer, node.size === 0 ? NO_CHECKS : launch(device, node, buffer, read), read);
}

/** Stores a node that nobody has asked for yet. If that fails it stays pending, and whoever reads it meets the failure. */
export function storeAhead(device: Device, node: Pending): void {
  try {
    store(device, node);
  } catch (error) {
    if (!(error instanceof LanewiseError)) throw error;
  }
}

function settle(
  node: Pending,
  buffer: Buffer,
  checks: readonly Check[],
  read = buffer.read(rowMajor(node.shape)),
): Read {
  buffer.checks = checks;
  read.checks = checks;
  read.users = node.users;
  node.stored = read;
  releaseOperands(node);
  if (!node.isOwned && node.users > 0) buffer.disown();
  return read;
}

/** Queues one kernel for all the results of a call that nothing else uses, and returns their buffers. */
export function storeResults(device: Device, node: Pending, dtypes: readonly DType[]): Buffer[] {
  const buffers = dtypes.map((dtype) => device.runtime.allocate(dtype, node.size));
  if (node.size > 0) {
    const fuser = fuserFor(device, node.shape, node);
    const { fusion } = fuser;
    const call = fuser.stepOf(node);
    for (const [index, buffer] of buffers.entries()) {
      fusion.store(regionOf(buffer, rowMajor(node.shape)), fusion.result(buffer.dtype, call, index));
      buffer.checks = fusion.checks;
    }
    device.schedules.map(device.runtime, fusion);
  }
  releaseOperands(node);
  return buffers;
}

function launch(device: Device, node: Pending, output: Buffer, whole: Region): readonly Check[] {
  const { work, operands } = node;
  if (work.kind !== "reduce") return computeInto(device, whole, node);
  const byRows = node.rows && operands.some(holdsRows) && computeByRows(device, whole, node);
  return byRows || launchReduction(device, node, output);
}

/** Queues a reduction that nothing else uses, and returns the pieces of its unfinished state. */
export function storeStates(device: Device, node: Pending): Buffer[] {
  const states = (node.work as ReduceWork).reducer.state.map((dtype) => device.runtime.allocate(dtype, node.size));
  const checks = launchReduction(device, node, states[0], states);
  for (const state of states) state.checks = checks;
  releaseOperands(node);
  return states;
}

function launchReduction(device: Device, node: Pending, output: Buffer, states?: readonly Buffer[]): readonly Check[] {
  const { operands } = node;
  const fuser = fuserFor(device, operands[0].shape, node);
  const { fusion } = fuser;
  const { axes, reducer, divisor } = node.work as ReduceWork;
  reduce(device.runtime, device.schedules, {
    fusion,
    results: fuser.stepsOf(operands),
    axes,
    reducer,
    divisor,
    output,
    states,
  });
  return fusion.checks;
}
