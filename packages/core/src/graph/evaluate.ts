import type { Device } from "../device/device.ts";
import type { DType } from "../dtypes.ts";
import { rowMajor } from "../layout/layout.ts";
import { sizeOf } from "../layout/shape.ts";
import { type Buffer, type Check, joinChecks, NO_CHECKS, type Read, type Region, regionOf } from "../memory/buffer.ts";
import { multiply } from "../schedules/product.ts";
import { reduce } from "../schedules/reduction.ts";
import { Fuser } from "./fuse.ts";
import { current, type Node, type Pending, releaseOperands } from "./nodes.ts";

/** Starts the kernel that computes a node. It must be launched before anything is read. */
export function fuserFor({ runtime }: Device, shape: Node["shape"], node: Node): Fuser {
  if (node.kind === "pending" && node.makesChecks) runtime.checks.reserve(node.nodes);
  return new Fuser(runtime, shape);
}

/** Queues the kernel that writes a fusable node to a region, and returns the checks on which the values depend. */
export function computeInto(device: Device, target: Region, node: Node): readonly Check[] {
  if (sizeOf(target.shape) === 0) return NO_CHECKS;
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
  if (work.kind === "product") {
    const [a, b] = operands.map(current) as Read[];
    multiply(device.runtime, device.schedules, a, b, output);
    return joinChecks(a.checks, b.checks);
  }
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
