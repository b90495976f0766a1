import type { Device } from "../device/device.ts";
import type { DType } from "../dtypes.ts";
import type { Layout } from "../layout/layout.ts";
import { type Shape, sizeOf } from "../layout/shape.ts";
import { joinChecks, regionOf } from "../memory/buffer.ts";
import { computeInto } from "./evaluate.ts";
import { type Pending, releaseOperands } from "./nodes.ts";
import { Storage, Value } from "./value.ts";

/** Writes a node that nothing else uses to a region of the same shape. */
export type Place = (region: Layout, node: Pending) => void;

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
  fill(whole, ({ shape, strides, offset }, node) => {
    const checks = computeInto(device, regionOf(buffer, { shape, strides, offset }), node);
    buffer.checks = joinChecks(buffer.checks, checks);
    releaseOperands(node);
  });
  return whole;
}
