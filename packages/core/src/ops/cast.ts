import { bitsOf, integers, isInteger, realOf, type Term } from "@lanewise/compiler";
import type { Device } from "../device/device.ts";
import { type DType, isInexact, SAFE_CASTS, widened } from "../dtypes.ts";
import { newValue, nodeOf, pending } from "../graph/build.ts";
import { type ElementwiseWork, elementwise, type Node, type Pending } from "../graph/nodes.ts";
import type { Value } from "../graph/value.ts";
import type { Shape } from "../layout/shape.ts";

function convert(given: Term, dtype: DType): Term {
  if (!isInexact(given.type as DType) || !isInteger(dtype)) return given.to(dtype);
  const x = given.to(widened(realOf(given.type as DType)));
  // NumPy leaves this undefined. Narrow types wrap, as they do there on common machines: -1.0 becomes 255 in uint8.
  return integers.saturate(x, bitsOf(dtype) < 32 ? "int32" : dtype === "uint32" ? "int64" : dtype).to(dtype);
}

export const CASTS = Object.fromEntries(
  SAFE_CASTS.bool.map((dtype) => [
    dtype,
    elementwise({ inputs: [], dtype, cost: 1, lower: (x) => convert(x, dtype) }, "cast"),
  ]),
) as Record<DType, ElementwiseWork>;

/** A node of its own with another's elements, converted and broadcast. */
export function castNode(device: Device, node: Node, dtype: DType, shape: Shape = node.shape): Pending {
  return pending(device, CASTS[dtype], dtype, shape, [node]);
}

/** A row-major array of its own. */
export const copy = (x: Value, dtype = x.dtype): Value => newValue(x.device, castNode(x.device, nodeOf(x), dtype));

/** The array itself if it has the dtype already. */
export const cast = (x: Value, dtype: DType): Value => (x.dtype === dtype ? x : copy(x, dtype));
