import type { Device } from "../device/device.ts";
import type { DType } from "../dtypes.ts";
import { reshapeLayout, rowMajor, sameLayout } from "../layout/layout.ts";
import { sizeOf } from "../layout/shape.ts";
import { type Buffer, type Check, joinChecks, NO_CHECKS, type Read, type Region, regionOf } from "../memory/buffer.ts";
import { blasLayoutOf, multiply, type ProductForm, transposedRegion } from "../schedules/product-dispatch.ts";
import { reduce } from "../schedules/reduction.ts";
import { type Fold, foldOf } from "./folds.ts";
import { Fuser } from "./fuse.ts";
import { current, type Node, type Pending, releaseOperands } from "./nodes.ts";

/** Starts the kernel that computes a node. It must be launched before anything is read. */
export function fuserFor(device: Device, shape: Node["shape"], node: Node): Fuser {
  const { runtime } = device;
  if (node.kind === "pending" && node.holdsProduct) storeProducts(device, node);
  if (node.kind === "pending" && node.makesChecks) runtime.checks.reserve(node.nodes);
  return new Fuser(runtime, shape);
}

/** Computes the products below a node, which is then one like any other. */
export function storeProducts(device: Device, node: Pending): void {
  node.holdsProduct = false;
  for (const operand of node.operands.map(current)) {
    if (operand.kind !== "pending" || !operand.holdsProduct) continue;
    if (operand.work.kind === "product") store(device, operand);
    else storeProducts(device, operand);
  }
}

/** Queues a product straight into a region, if BLAS can address that. */
function multiplyInto(device: Device, target: Region, { product, alpha, addend }: Fold): readonly Check[] | undefined {
  const [a, given] = product.operands.map(current) as Read[];
  const b = given ?? transposedRegion(a);
  const layout = reshapeLayout(target, [...a.shape.slice(0, -1), b.shape[b.shape.length - 1]]);
  if (!layout || !blasLayoutOf(layout)) return undefined;
  let checks = joinChecks(a.checks, (given ?? a).checks);
  if (addend) {
    const old = current(addend);
    const isInPlace =
      old.kind === "read" && old.buffer === target.buffer && old.dtype === target.dtype && sameLayout(old, target);
    checks = joinChecks(checks, isInPlace ? old.checks : computeInto(device, target, addend));
  }
  const { isGram, conjugates, tf32 } = product.work as ProductForm;
  const c = regionOf(target.buffer, { ...layout, dtype: target.dtype });
  multiply(device.runtime, device.schedules, { a, b, c, alpha, beta: addend ? 1 : 0, isGram, conjugates, tf32 });
  return checks;
}

/** Queues the work that writes a node other than a reduction to a region, and returns the checks on which the values depend. */
export function computeInto(device: Device, target: Region, node: Node): readonly Check[] {
  if (sizeOf(target.shape) === 0) return NO_CHECKS;
  const fold = node.kind === "pending" && node.holdsProduct && !node.stored && foldOf(node);
  const checks = fold && multiplyInto(device, target, fold);
  if (checks) return checks;
  const fuser = fuserFor(device, target.shape, node);
  const { fusion } = fuser;
  fusion.store(target, fuser.stepOf(node));
  device.schedules.map(device.runtime, fusion);
  return fusion.checks;
}

/** Queues a node's computation into a new buffer, of which the node becomes a read. */
export function store(device: Device, node: Pending): Read {
  if (node.stored) return node.stored;
  const buffer = device.runtime.allocate(node.dtype, node.size);
  const read = buffer.read(rowMajor(node.shape));
  buffer.checks = node.size === 0 ? NO_CHECKS : launch(device, node, buffer, read);
  read.checks = buffer.checks;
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
  const fuser = fuserFor(device, operands[0].shape, node);
  const { fusion } = fuser;
  const { axes, reducer, divisor } = work;
  reduce(device.runtime, device.schedules, {
    fusion,
    results: fuser.stepsOf(operands),
    axes,
    reducer,
    divisor,
    output,
  });
  return fusion.checks;
}
