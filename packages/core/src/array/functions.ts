import type { DType } from "../dtypes.ts";
import { Value } from "../graph/value.ts";
import { itemOf } from "../io/to-host.ts";
import { mul as linearProduct, matmul as matrixProduct } from "../linalg/matmul.ts";
import { asValue } from "../ops/operand.ts";
import { atMost } from "../ops/options.ts";
import * as select from "../ops/select.ts";
import { Slice } from "../ops/slice.ts";
import { lift } from "./lift.ts";
import { NDArray, orient, type ReductionArguments, unwrap, wrap, wrapOriented } from "./ndarray.ts";
import type { Common, Keeps } from "./signatures.ts";
import type * as T from "./static-types.ts";

/** Elements of `a` where the condition holds, and of `b` elsewhere, with broadcasting. */
export const where: <A extends T.Operand, B extends T.Operand>(
  condition: T.Operand,
  a: A,
  b: B,
) => NDArray<Common<A, B>> = lift(select.where);

/** The matrix product, over stacks of matrices whose leading axes broadcast. Two vectors give their inner product. */
export function matmul<A extends T.Operand, B extends T.Operand>(
  ...args: [a: A, b: B, options?: T.ProductOptions]
): NDArray<Common<A, B>> {
  const [a, b, options] = atMost("matmul", 3, args);
  return wrap(matrixProduct(unwrap(a), unwrap(b), options));
}

/** A range of an axis, as Python's `start:stop:step`. Null leaves an end open. */
export function slice(...bounds: [start: Bound, stop: Bound, step?: Bound]): Slice {
  if (bounds.length < 2) throw new TypeError("slice: it takes a start and a stop. Use null for an open end.");
  const [start, stop, step] = bounds
    .map(unwrap)
    .map((bound) => (bound instanceof Value && bound.shape.length === 0 ? itemOf("slice", bound) : bound));
  return new Slice(start, stop, step);
}

type Bound = number | T.Typed | null;

/** The function that calls a method on its first argument, which may be plain data. */
function method<Signature>(name: keyof NDArray & string): Signature {
  const call = (x: unknown, ...args: unknown[]): unknown =>
    Reflect.apply(NDArray.prototype[name] as () => unknown, x instanceof NDArray ? x : wrap(asValue(name, x)), args);
  return call as Signature;
}

type Like<Name extends keyof NDArray> = NDArray[Name] extends (...args: infer Args) => unknown ? Keeps<Args> : never;

interface Accumulating<Known, Rule extends keyof T.Accumulated<DType>> {
  <X extends T.Operand>(x: X, axis?: T.Axes | null): NDArray<T.Accumulated<T.DTypeOf<X>>[Rule]>;
  <X extends T.Operand, const O extends Known>(
    x: X,
    options: T.Exactly<O, Known>,
  ): NDArray<T.Chosen<O, T.Accumulated<T.DTypeOf<X>>[Rule]>>;
  <X extends T.Operand, const O extends Known>(
    x: X,
    axis: T.Axes | null | undefined,
    options: T.Exactly<O, Omit<Known, "axis">>,
  ): NDArray<T.Chosen<O, T.Accumulated<T.DTypeOf<X>>[Rule]>>;
}

type Position = (x: T.Operand, ...args: ReductionArguments) => NDArray<"int64">;

interface Question {
  (x: T.Operand): boolean;
  (x: T.Operand, ...args: ReductionArguments): NDArray<"bool">;
}

/** The sum. Integers add up in 64 bits, and floats with compensation for rounding. */
export const sum = method<Accumulating<T.TotalOptions, "total">>("sum");
/** The product of the elements. */
export const prod = method<Accumulating<T.TotalOptions, "total">>("prod");
/** The arithmetic mean. */
export const mean = method<Accumulating<T.TotalOptions, "average">>("mean");
/** The variance. */
const variance = method<Accumulating<T.SpreadOptions, "spread">>("var");

export { variance as var };
/** The standard deviation. */
export const std = method<Accumulating<T.SpreadOptions, "spread">>("std");
/** The least element, or NaN if there is one. */
export const min = method<Keeps<ReductionArguments>>("min");
/** The greatest element, or NaN if there is one. */
export const max = method<Keeps<ReductionArguments>>("max");
/** The position of the first least element, or of the first NaN. */
export const argmin = method<Position>("argmin");
/** The position of the first greatest element, or of the first NaN. */
export const argmax = method<Position>("argmax");
/** Whether any element is non-zero: a boolean, unless axes or options are given. */
export const any = method<Question>("any");
/** Whether every element is non-zero: a boolean, unless axes or options are given. */
export const all = method<Question>("all");

/** A view with the axes reversed, or in the order given. */
export const transpose = method<Like<"transpose">>("transpose");
/** A view with the axes in the order given. */
export const permuteDims = method<Like<"permuteDims">>("permuteDims");
/** A view with the last two axes swapped. */
export const matrixTranspose = method<Like<"matrixTranspose">>("matrixTranspose");
/** The same elements in another shape, of which one length may be −1. It is a view where the strides allow. */
export const reshape = method<Like<"reshape">>("reshape");
/** A view that repeats the elements to fill a shape. */
export const broadcastTo = method<Like<"broadcastTo">>("broadcastTo");
/** A view with new axes of length 1. */
export const expandDims = method<Like<"expandDims">>("expandDims");
/** A view without these axes of length 1, or without any. */
export const squeeze = method<Like<"squeeze">>("squeeze");
/** A view that runs backwards along these axes, or along all. */
export const flip = method<Like<"flip">>("flip");
/** A row-major array of its own with the same elements. */
export const copy = method<Like<"copy">>("copy");

/** The elements converted. Floats truncate to integers. */
export const astype =
  method<<To extends DType>(x: T.Operand, dtype: To, options?: T.CastOptions) => NDArray<To>>("astype");

/** A view of the same bytes as another dtype. If that has another size, the last axis grows or shrinks. */
export const view = method<<To extends DType>(x: T.Operand, dtype: To) => NDArray<To>>("view");

/** Limits the elements to a range. Null leaves an end open. */
export const clip =
  method<
    <X extends T.Operand, Min extends T.Operand = boolean, Max extends T.Operand = boolean>(
      x: X,
      ...bounds:
        | [min?: Min | null, max?: Max | null]
        | [options: { readonly min?: Min | null; readonly max?: Max | null }]
    ) => NDArray<T.Promote<Common<X, Min>, T.KindOf<Max>>>
  >("clip");

/** The product of linear algebra, as `*` is in Julia. For the elementwise product use `multiply`. */
export function mul<A extends T.Operand, B extends T.Operand>(...args: [a: A, b: B]): NDArray<Common<A, B>> {
  const [a, b] = atMost("mul", 2, args);
  return wrapOriented(linearProduct(orient(a), orient(b)));
}
