// The functions of the standard's extension that differ from their namesakes at the top level, or have none.

import { DTypeError, ShapeError, show } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { broadcastShapes, checkAxis } from "../layout/shape.ts";
import { optionsOrFirst, requireRank, valuesOf } from "../ops/arguments.ts";
import { assemble } from "../ops/assemble.ts";
import { at, moveaxis } from "../ops/axis-views.ts";
import * as diagonals from "../ops/diagonals.ts";
import { multiply, subtract } from "../ops/elementwise.ts";
import { extended } from "../records.ts";
import * as products from "./products.ts";

const LAST_TWO = { axis1: -2, axis2: -1 };

export const diagonal = (x: unknown, options?: unknown): Value =>
  diagonals.diagonal(x, extended(optionsOrFirst("diagonal", options, ["offset"]), LAST_TWO));

export const trace = (x: unknown, options?: unknown): Value =>
  diagonals.trace(x, extended(optionsOrFirst("trace", options, ["offset", "dtype"]), LAST_TWO));

export function outer(first: unknown, second: unknown): Value {
  const [a, b] = valuesOf("outer", [first, second])[0].map((x) => requireRank("outer", x, 1, 1));
  return products.outer(a, b);
}

export function cross(first: unknown, second: unknown, options?: unknown): Value {
  const [factors, dtype] = valuesOf("cross", [first, second]);
  if (dtype === "bool") throw new DTypeError("cross: it is not defined for bool. Convert with astype() first.");
  const { axis = -1 } = optionsOrFirst("cross", options, ["axis"]);
  const [a, b] = factors.map((x) => moveaxis(x, checkAxis("cross", axis, x.shape.length), -1));
  if (a.shape.at(-1) !== 3 || b.shape.at(-1) !== 3) {
    const shapes = factors.map(({ shape }) => show(shape)).join(" and ");
    throw new ShapeError(`cross: the axis ${axis} must have the length 3 in both of the shapes ${shapes}.`);
  }
  const part = (x: Value, position: number): Value => at(x, x.shape.length - 1, position % 3);
  const term = (left: number, right: number): Value => multiply.of(part(a, left), part(b, right));
  const result = assemble(a.device, dtype, broadcastShapes("cross", [a, b]), undefined, (whole, place) => {
    for (const k of [0, 1, 2]) place(part(whole, k), subtract.of(term(k + 1, k + 2), term(k + 2, k + 1)));
  });
  return moveaxis(result, -1, axis);
}
