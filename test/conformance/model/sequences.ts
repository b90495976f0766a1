// What works along each line of an array, and what picks elements by a mask.
import { Model } from "./array.ts";
import { isFloat, type Value } from "./dtypes.ts";
import { reduce } from "./reductions.ts";
import { range } from "./shapes.ts";

function alongLines(x: Model, axis: number, dtype: Model["dtype"], change: (line: Value[]) => Value[]): Model {
  const order = [...range(x.shape.length).filter((each) => each !== axis), axis];
  const { values, shape } = x.transpose(order);
  const length = x.shape[axis];
  const lines = range(values.length / (length || 1)).flatMap((i) => change(values.slice(i * length, (i + 1) * length)));
  return Model.of(dtype, lines, shape)
    .transpose(range(order.length).map((each) => order.indexOf(each)))
    .copy();
}

/** Floats are added in doubles. */
export function cumulativeSum(x: Model, axis: number): Model {
  const { dtype } = reduce("sum", Model.of(x.dtype, []), { axis: [0] });
  return alongLines(x, axis, dtype, (line) => {
    let [float, integer] = [0, 0n];
    return line.map((value) => {
      if (isFloat(dtype)) float += Number(value);
      else integer += BigInt(value);
      return isFloat(dtype) ? float : integer;
    });
  });
}

/** NaN comes last, as in NumPy. */
const ascending = (a: Value, b: Value) => (a < b ? -1 : a > b ? 1 : Number(Number.isNaN(a)) - Number(Number.isNaN(b)));

export const sort = (x: Model, axis: number): Model => alongLines(x, axis, x.dtype, (line) => line.sort(ascending));

export const argsort = (x: Model, axis: number): Model =>
  alongLines(x, axis, "int64", (line) => range(line.length).sort((i, j) => ascending(line[i], line[j])));

/** For each axis of a mask, the coordinates of the elements that are true. */
export function nonzero(mask: Model): number[][] {
  const chosen = mask.values.flatMap((value, flat) => (value ? [flat] : []));
  return mask.shape.map((length, axis) => {
    const step = mask.shape.slice(axis + 1).reduce((product, each) => product * each, 1);
    return chosen.map((flat) => Math.floor(flat / step) % length);
  });
}
