import type { Device } from "../device/device.ts";
import type { DType } from "../dtypes.ts";
import { nodeOf } from "../graph/build.ts";
import { computeInto } from "../graph/evaluate.ts";
import { releaseOperands } from "../graph/nodes.ts";
import { Storage, Value } from "../graph/value.ts";
import { type Shape, sizeOf } from "../layout/shape.ts";
import { joinChecks, regionOf } from "../memory/buffer.ts";
import { castNode } from "./cast.ts";

/** Writes an array, converted and broadcast, to a view of the new one. It may be another part of that. */
export type Place = (to: Value, from: Value) => void;

/**
 * A new array that `fill` writes piece by piece, and must cover. Pending pieces are computed straight into place.
 * Unlike a write to a user's array, it waits for no check: a piece that fails spoils the whole.
 */
export function assemble(
  device: Device,
  dtype: DType,
  shape: Shape,
  fill: (whole: Value, place: Place) => void,
): Value {
  const buffer = device.runtime.allocate(dtype, sizeOf(shape));
  const whole = new Value(new Storage(device, buffer), shape);
  fill(whole, (to, from) => {
    if (to.size === 0) return;
    const node = castNode(device, nodeOf(from), dtype, to.shape);
    const checks = computeInto(device, regionOf(buffer, to), node);
    buffer.checks = joinChecks(buffer.checks, checks);
    releaseOperands(node);
  });
  return whole;
}
