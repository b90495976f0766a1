import type { Device } from "../device/device.ts";
import { Fusion } from "../kernels/fusion.ts";
import type { Operation, StoreMode } from "../kernels/program.ts";
import { type Layout, rowMajor, rowMajorStrides } from "../layout/layout.ts";
import { type Selection, selectFrom } from "../layout/selection.ts";
import { type Shape, sizeOf } from "../layout/shape.ts";
import { type Buffer, type Check, joinChecks, type Read, regionOf } from "../memory/buffer.ts";
import { extended } from "../records.ts";
import type { ProductForm } from "../schedules/product-dispatch.ts";
import { computeInto, fuserFor, store } from "./evaluate.ts";
import { foldOf } from "./folds.ts";
import { current, elementwise, type Node, type Pending, releaseOperands } from "./nodes.ts";
import { bufferToWrite } from "./protect.ts";
import type { Value } from "./value.ts";

/** Shorter rows are not vectorised along their length. */
const SHORTEST_ROW = 16;

/** Whether the kernel that writes most of a buffer, as a stencil does, can copy the edges as it passes them. */
function mayFillGaps(target: Value, node: Node): boolean {
  const { storage, shape, strides } = target;
  if (!storage.device.schedules.mapOver || target.dtype !== storage.dtype || 4 * target.size < 3 * storage.size)
    return false;
  if (node.kind === "pending" && (node.rows || node.holdsProduct)) return false;
  const last = shape.length - 1;
  for (let axis = 0; axis < last; axis++) if (strides[axis] < shape[axis + 1] * strides[axis + 1]) return false;
  return strides[last] === 1 && shape[last] >= SHORTEST_ROW;
}

/** Whether a product would reach its target in several steps, so that a failure could leave it half written. */
function takesSeveralSteps(node: Pending, ownRead: Read | undefined): boolean {
  const fold = node.holdsProduct && !node.stored && foldOf(node);
  if (!fold) return false;
  const { product, addend } = fold;
  if (current(product.operands[0]).shape.length > 3) return true;
  return addend ? current(addend) !== ownRead : (product.work as ProductForm).isGram;
}

/** Writes a node of the target's dtype and shape, which nothing else uses. The node is read as it was before. */
export function write(target: Value, node: Pending, ownRead?: Read): void {
  const { storage, size, isWhole } = target;
  if (size > 0) {
    const { device } = storage;
    const isStepwise = takesSeveralSteps(node, ownRead);
    const value = isWhole ? node : verified(device, isStepwise ? store(device, node) : node);
    const fillsGaps = !isWhole && mayFillGaps(target, value);
    const old = fillsGaps ? storage.buffer() : undefined;
    const overwrite = { region: target, isFull: true, ownRead: value === node ? ownRead : undefined, fillsGaps };
    const buffer =
      isWhole && isStepwise ? device.runtime.allocate(storage.dtype, storage.size) : bufferToWrite(storage, overwrite);
    const checks = computeInto(device, regionOf(buffer, target), value, old === buffer ? undefined : old);
    commit(target, buffer, isWhole ? checks : joinChecks(buffer.checks, checks));
  }
  releaseOperands(node);
}

/** A node in memory, once the checks on which it depends have passed. */
export function verifiedRead(device: Device, node: Node): Read {
  const read = node.kind === "pending" ? store(device, node) : (node as Read);
  device.runtime.checks.require(read.checks);
  return read;
}

/** A failed value would spoil the elements that a partial write leaves alone, so its verdict is awaited first. */
export function verified(device: Device, node: Node): Node {
  return node.kind === "read" || (node.kind === "pending" && node.mayFail) ? verifiedRead(device, node) : node;
}

/** Readies an array for a kernel that may write any of its elements. */
export function openForWriting(target: Value): void {
  if (target.size === 0) return;
  const buffer = bufferToWrite(target.storage, { region: target, isFull: false });
  commit(target, buffer, buffer.checks);
}

function commit({ storage }: Value, buffer: Buffer, checks: readonly Check[]): void {
  buffer.checks = checks;
  if (storage.pending || storage.buffer() !== buffer) storage.replace(buffer);
}

export interface Scatter {
  readonly selection: Selection;
  /** Valid indices in private buffers, laid out to broadcast to the selection's shape. */
  readonly indices: readonly Read[];
  readonly mayRepeat: boolean;
  /** Bools in a private buffer, laid out as the indices are, that say which of them count. */
  readonly only?: Read;
  /** Operations that make the element to store: the first takes the old one and the value, and the second converts. */
  readonly combines?: readonly [Operation, Operation];
}

const SAME = elementwise({ inputs: [], dtype: "bool", cost: 1, lower: (a, b) => a.eq(b) });

/** Writes a node to selected elements. Among repeated indices the last wins; to combine them takes `mapOneByOne`. */
export function scatter(target: Value, places: Scatter, node: Pending): void {
  const { selection, indices, mayRepeat, only, combines } = places;
  const { device, storage } = target;
  const { runtime, schedules } = device;
  if (node.size > 0) {
    const value = verified(device, node);
    const buffer = bufferToWrite(storage, { region: target, isFull: false });
    const claims = mayRepeat && !schedules.mapInOrder ? claim(target, selection, indices, node.shape) : undefined;

    const fuser = fuserFor(device, node.shape, value);
    const { fusion } = fuser;
    const steps = fuser.stepsOf(indices);
    const [layout, strides] = selectFrom(target, selection);
    let guard = only && fuser.stepOf(only);
    if (claims) {
      const winner = fusion.load(regionOf(claims.table, rowMajor([])), fusion.displace(steps, claims.strides));
      guard = fusion.apply(SAME, [winner, fusion.ramp(claims.table.dtype, claims.positions)]);
    }
    const region = regionOf(buffer, extended(layout, { dtype: target.dtype }));
    const displacement = fusion.displace(steps, strides);
    let result = fuser.stepOf(value);
    if (combines)
      result = fusion.apply(combines[1], [fusion.apply(combines[0], [fusion.load(region, displacement), result])]);
    fusion.store(region, result, { displacement, guard });
    ((mayRepeat && (combines ? schedules.mapOneByOne : schedules.mapInOrder)) || schedules.map)(runtime, fusion);

    claims?.table.disown();
    commit(target, buffer, joinChecks(buffer.checks, fusion.checks));
  }
  releaseOperands(node);
}

/** For each place that the indices name, the last position among them that names it. */
interface Claims {
  readonly table: Buffer;
  readonly strides: readonly number[];
  readonly positions: Layout;
}

function claim(
  target: Value,
  { axes, indexShape, position }: Selection,
  indices: readonly Read[],
  shape: Shape,
): Claims {
  const { runtime, schedules }: Device = target.device;
  const places = axes.map((axis) => target.shape[axis]);
  const table = runtime.allocate(sizeOf(indexShape) < 2 ** 31 ? "int32" : "int64", sizeOf(places));
  const strides = rowMajorStrides(places);
  const positions = rowMajor([...indexShape, ...shape.slice(position + indexShape.length).fill(1)]);
  // The first pass leaves some claimant in each place that is named, so the table needs no clearing.
  for (const mode of ["plain", "atomicMax"] satisfies StoreMode[]) {
    const fusion = new Fusion(positions.shape);
    const steps = indices.map((index) => fusion.load(index));
    const displacement = fusion.displace(steps, strides);
    fusion.store(regionOf(table, rowMajor([])), fusion.ramp(table.dtype, positions), { mode, displacement });
    schedules.map(runtime, fusion);
  }
  return { table, strides, positions };
}
