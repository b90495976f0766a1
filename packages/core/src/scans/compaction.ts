import type { Device } from "../device/device.ts";
import type { DType } from "../dtypes.ts";
import { ShapeError } from "../errors.ts";
import { newValue } from "../graph/build.ts";
import { Ramp } from "../graph/nodes.ts";
import type { Value } from "../graph/value.ts";
import { upload } from "../io/from-host.ts";
import { itemOf } from "../io/to-host.ts";
import { rowMajor, rowMajorStrides } from "../layout/layout.ts";
import type { Shape } from "../layout/shape.ts";
import { cast, castNode } from "../ops/cast.ts";
import { binary } from "../ops/define.ts";
import { asValue } from "../ops/operand.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import { withShape } from "../ops/views.ts";
import { compactTo, counterFor } from "./launch.ts";

/** Each element's row-major position. */
export const positionsIn = (device: Device, shape: Shape, dtype: DType = "int64"): Value =>
  newValue(device, castNode(device, new Ramp(dtype, rowMajor(shape)), dtype));

/** The values, which broadcast to a mask, where that is true, in row-major order. It waits for their count. */
export function compact(mask: Value, values: Value): Value {
  // The mask is read up to three times, and its bytes are fewer than those of what it is computed from.
  if (mask.isWhole) mask.storage.buffer();
  const count = itemOf("nonzero", REDUCTIONS.sum(mask, { dtype: counterFor(mask.size) })) as number;
  return compactTo(count, mask, values);
}

function flatPositions(x: Value, dtype: DType): Value {
  return compact(cast(x, "bool"), positionsIn(x.device, x.shape, dtype));
}

// Positions are never negative and lengths never zero, so these need none of the care that `floorDivide` takes.
const quotient = binary("quotient", { rule: "any", lower: (a, b) => a.div(b), cost: 8 });
const modulo = binary("modulo", { rule: "any", lower: (a, b) => a.rem(b), cost: 8 });

/** For each axis, the coordinates of the non-zero elements, in the narrowest dtype that serves. */
export function coordinatesOf(x: Value): Value[] {
  const flat = flatPositions(x, counterFor(x.size));
  return rowMajorStrides(x.shape).map((stride, axis) => {
    const steps = stride > 1 ? quotient.of(flat, stride) : flat;
    return axis === 0 ? steps : modulo.of(steps, x.shape[axis]);
  });
}

export const flatNonzero = (x: unknown): Value => flatPositions(asValue("flatNonzero", x), "int64");

export function nonzero(given: unknown): Value[] {
  const x = asValue("nonzero", given);
  if (x.shape.length === 0)
    throw new ShapeError("nonzero: a 0-d array has no axes to give positions on. Use reshape([1]) first.");
  return x.shape.length === 1 ? [flatNonzero(x)] : coordinatesOf(x).map((along) => cast(along, "int64"));
}

export function argwhere(given: unknown): Value {
  const x = asValue("argwhere", given);
  const { device, shape } = x;
  const flat = flatPositions(x, shape.length === 1 ? "int64" : counterFor(x.size));
  const column = withShape(flat, [flat.size, 1]);
  if (shape.length === 1) return column;
  const row = (numbers: readonly number[]): Value =>
    cast(upload(device, "int64", [numbers.length], BigInt64Array.from(numbers, BigInt)), flat.dtype);
  return cast(modulo.of(quotient.of(column, row(rowMajorStrides(shape))), row(shape)), "int64");
}
