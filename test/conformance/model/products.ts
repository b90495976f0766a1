import { Model } from "./array.ts";
import { isFloat, promote } from "./dtypes.ts";
import { broadcastShapes } from "./shapes.ts";

/** The standard's `matmul`, with floats accumulated in doubles and integers exactly. */
export function matmul(a: Model, b: Model): Model {
  if (a.shape.length === 1) return matmul(a.get(null), b).get(...(b.shape.length === 1 ? [0] : ["...", 0, ":"]));
  if (b.shape.length === 1) return matmul(a, b.get(":", null)).get("...", 0);

  const dtype = promote(a.dtype, b.dtype);
  const [rows, depth] = a.shape.slice(-2);
  const [, columns] = b.shape.slice(-2);
  const batch = broadcastShapes([a.shape.slice(0, -2), b.shape.slice(0, -2)]);
  const left = a.broadcastTo([...batch, rows, depth]).values;
  const right = b.broadcastTo([...batch, depth, columns]).values;

  return Model.from(dtype, [...batch, rows, columns], (flat) => {
    const row = Math.floor(flat / columns);
    const [leftStart, rightStart] = [row * depth, Math.floor(row / rows) * depth * columns + (flat % columns)];
    let [float, integer] = [0, 0n];
    const floats = isFloat(dtype);
    for (let k = 0; k < depth; k++) {
      const [x, y] = [left[leftStart + k], right[rightStart + k * columns]];
      if (floats) float += Number(x) * Number(y);
      else integer += BigInt(x) * BigInt(y);
    }
    return floats ? float : integer;
  });
}
