import { checkDType, toElement } from "../dtypes.ts";
import { ShapeError } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { pickAxes } from "../layout/layout.ts";
import { axesOf, checkAxis, checkLimits } from "../layout/shape.ts";
import { checkWhole, optionsOrFirst, requireRank } from "./arguments.ts";
import { assemble } from "./assemble.ts";
import { eye, filled, PLACEMENT, placementOf, ramp } from "./creation.ts";
import { greaterEqual, lessEqual } from "./elementwise.ts";
import { asValue } from "./operand.ts";
import { checkOptions } from "./options.ts";
import { REDUCTIONS } from "./reductions.ts";
import { where } from "./select.ts";

export function identity(size: unknown, options?: unknown): Value {
  const placement = placementOf("identity", checkOptions("identity", options, PLACEMENT));
  return eye([checkWhole("identity", "the size", size, 0), placement]);
}

const triangle =
  (operation: string, keeps: typeof lessEqual) =>
  (given: unknown, options?: unknown): Value => {
    const x = requireRank(operation, asValue(operation, given), 1);
    const k = checkWhole(operation, "k", optionsOrFirst(operation, options, ["k"]).k ?? 0);
    // As in NumPy, a vector stands for every row of a square.
    const [rows, columns = rows] = x.shape.slice(-2);
    const dtype = rows + columns < 2 ** 31 ? "int32" : "int64";
    const above = ramp(x.device, dtype, { shape: [rows, columns], strides: [-1, 1], offset: 0 });
    return where.of(keeps.of(above, Math.min(Math.max(k, -rows), columns)), x, false);
  };

export const tril = triangle("tril", lessEqual);
export const triu = triangle("triu", greaterEqual);

const DIAGONAL = ["offset", "axis1", "axis2"] as const;

function diagonalOf(operation: string, x: Value, options: Partial<Record<(typeof DIAGONAL)[number], unknown>>): Value {
  const { shape, strides } = requireRank(operation, x, 2);
  const k = checkWhole(operation, "offset", options.offset ?? 0);
  const [down, across] = [options.axis1 ?? 0, options.axis2 ?? 1].map((axis) =>
    checkAxis(operation, axis, shape.length),
  );
  if (down === across) throw new ShapeError(`${operation}: axis1 and axis2 must differ, but both are axis ${down}.`);
  const [row, column] = [Math.max(-k, 0), Math.max(k, 0)];
  const length = Math.max(Math.min(shape[down] - row, shape[across] - column), 0);
  const rest = pickAxes(
    x,
    axesOf(shape).filter((axis) => axis !== down && axis !== across),
  );
  return x.view({
    shape: [...rest.shape, length],
    strides: [...rest.strides, strides[down] + strides[across]],
    offset: length > 0 ? x.offset + row * strides[down] + column * strides[across] : x.offset,
  });
}

export function diagonal(x: unknown, options?: unknown): Value {
  return diagonalOf("diagonal", asValue("diagonal", x), optionsOrFirst("diagonal", options, DIAGONAL));
}

export function trace(given: unknown, givenOptions?: unknown): Value {
  const x = asValue("trace", given);
  const options = optionsOrFirst("trace", givenOptions, [...DIAGONAL, "dtype"]);
  const dtype = options.dtype == null ? undefined : x.device.require("trace", checkDType("trace", options.dtype));
  return REDUCTIONS.sum(diagonalOf("trace", x, options), { axis: -1, dtype });
}

export function diag(given: unknown, options?: unknown): Value {
  const x = requireRank("diag", asValue("diag", given), 1, 2);
  const offset = checkWhole("diag", "k", optionsOrFirst("diag", options, ["k"]).k ?? 0);
  if (x.shape.length === 2) return diagonalOf("diag", x, { offset });
  const { device, dtype } = x;
  const side = x.size + Math.abs(offset);
  return assemble(device, dtype, checkLimits("diag", [side, side]), undefined, (whole, place) => {
    place(whole, filled(device, dtype, [], toElement("diag", 0, dtype)));
    place(diagonalOf("diag", whole, { offset }), x);
  });
}
