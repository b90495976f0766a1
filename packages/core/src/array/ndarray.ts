import { isComplex } from "@lanewise/compiler";
import type { DeviceInfo } from "../device/device.ts";
import { type DeviceLike, resolveDevice } from "../device/registry.ts";
import type { Complex, DType } from "../dtypes.ts";
import { LanewiseError, ShapeError, show } from "../errors.ts";
import { broadcast, type Results } from "../functions/broadcast.ts";
import { fold, scan } from "../functions/folds.ts";
import { Value } from "../graph/value.ts";
import { describe } from "../io/describe.ts";
import { type NdarrayLike, toNdarray } from "../io/scijs.ts";
import { download, downloadAsync, formatOf, itemOf, toLists } from "../io/to-host.ts";
import { matmul, mul, type Oriented } from "../linalg/matmul.ts";
import { reclaimer } from "../memory/reclaim.ts";
import { addAt } from "../ops/add-at.ts";
import { copy } from "../ops/cast.ts";
import { array, astype } from "../ops/creation.ts";
import type { ElementwiseFunction } from "../ops/define.ts";
import type * as elementwise from "../ops/elementwise.ts";
import { assign, elementAt, get, set, type UPDATES } from "../ops/indexing.ts";
import { checkFlag, checkOptions, isPlainObject } from "../ops/options.ts";
import { clip, where } from "../ops/select.ts";
import { transfer } from "../ops/transfer.ts";
import * as views from "../ops/views.ts";
import { bracketGuard } from "./bracket-guard.ts";
import type * as F from "./function-types.ts";
import type { ArrayType, LibraryMethods } from "./method-types.ts";
import type * as T from "./static-types.ts";

type Table = typeof elementwise;

type ElementwiseMethods = {
  [Name in keyof Table]: Table[Name] extends ElementwiseFunction<infer Arity, infer Rule>
    ? Arity extends 1
      ? <D extends DType>(this: T.Typed<D> & T.Accepted<Rule, D>) => NDArray<T.Apply<Rule, D>>
      : <D extends DType, B extends T.Operand>(
          this: T.Typed<D> & T.Accepted<Rule, D>,
          other: B & T.Accepted<Rule, T.KindOf<B>>,
        ) => NDArray<T.Apply<Rule, T.Promote<D, T.KindOf<B>>>>
    : never;
};

/** NumPy's `+=` and its family: `addAssign`, `multiplyAssign` and so on. */
type UpdateMethods = {
  [Name in (typeof UPDATES)[number] as `${Name}Assign`]: <Self>(this: Self, other: T.Operand) => Self;
};

/** A reduction takes axes, options, or both. */
export type ReductionArguments =
  [options?: T.ReductionOptions] | [axis: T.Axes | null | undefined, options?: Omit<T.ReductionOptions, "axis">];

/** A reduction that has a `dtype` option. */
interface Accumulating<Known, Rule extends keyof T.Accumulated<DType>> {
  <D extends DType>(this: T.Typed<D>, axis?: T.Axes | null): NDArray<T.Accumulated<D>[Rule]>;
  <D extends DType, const O extends Known>(
    this: T.Typed<D>,
    options: T.Exactly<O, Known>,
  ): NDArray<T.Chosen<O, T.Accumulated<D>[Rule]>>;
  <D extends DType, const O extends Known>(
    this: T.Typed<D>,
    axis: T.Axes | null | undefined,
    options: T.Exactly<O, Omit<Known, "axis">>,
  ): NDArray<T.Chosen<O, T.Accumulated<D>[Rule]>>;
}

interface ThisClass extends ArrayType {
  readonly array: NDArray<this["dtype"]>;
}

export interface NDArray<D extends DType = DType>
  extends ElementwiseMethods,
    UpdateMethods,
    LibraryMethods<ThisClass>,
    F.MayBe<D> {
  /** The sum. Integers add up in 64 bits, and floats with compensation for rounding. */
  sum: Accumulating<T.TotalOptions, "total">;
  /** The product of the elements. */
  prod: Accumulating<T.TotalOptions, "total">;
  /** The arithmetic mean. */
  mean: Accumulating<T.TotalOptions, "average">;
  /** The variance. */
  var: Accumulating<T.SpreadOptions, "spread">;
  /** The standard deviation. */
  std: Accumulating<T.SpreadOptions, "spread">;
  /** The least element, or NaN if there is one. */
  min(...args: ReductionArguments): NDArray<D>;
  /** The greatest element, or NaN if there is one. */
  max(...args: ReductionArguments): NDArray<D>;
  /** The position of the first least element, or of the first NaN. */
  argmin(...args: ReductionArguments): NDArray<"int64">;
  /** The position of the first greatest element, or of the first NaN. */
  argmax(...args: ReductionArguments): NDArray<"int64">;
  /** Whether any element is non-zero. With no arguments the answer is a boolean, since every object is truthy. */
  any(): boolean;
  any(...args: ReductionArguments): NDArray<"bool">;
  /** Whether every element is non-zero. With no arguments the answer is a boolean, since every object is truthy. */
  all(): boolean;
  all(...args: ReductionArguments): NDArray<"bool">;
}

export let valueIn: (array: NDArray) => Value;
let isArray: (given: object) => given is NDArray;

/** An n-dimensional array on a device: 0-based, row-major, with any strides. Operations are lazy and fuse. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the interface's methods are installed by `methods.ts`.
export class NDArray<D extends DType = DType> {
  #value: Value | undefined;
  #shape: readonly number[] | undefined;

  static {
    isArray = (given) => #value in given;
    valueIn = (array) => {
      if (array.#value) return array.#value;
      throw new LanewiseError(
        "This array has been disposed of, so it cannot be used. Call dispose() after its last use.",
      );
    };
  }

  /** The same as `array(data, options)`. */
  constructor(data: T.ArrayData, options?: T.ArrayOptions) {
    this.#value = data instanceof Value ? data : array("array", unwrap(data), unwrapOptions(options));
    this.#value.storage.arrays++;
    reclaimer.afterCall();
  }

  /** The length of each axis. */
  get shape(): readonly number[] {
    this.#shape ??= Object.freeze([...valueIn(this).shape]);
    return this.#shape;
  }

  /** The number of axes. */
  get ndim(): number {
    return valueIn(this).shape.length;
  }

  /** The number of elements. */
  get size(): number {
    return valueIn(this).size;
  }

  /** The type of the elements. */
  get dtype(): D {
    return valueIn(this).dtype as D;
  }

  /** Where the elements are. */
  get device(): DeviceInfo {
    return valueIn(this).device;
  }

  /** The same as `transpose()`. */
  get T(): NDArray<D> {
    return this.transpose();
  }

  /** The same as `matrixTranspose()`. */
  get mT(): NDArray<D> {
    return this.matrixTranspose();
  }

  /**
   * The product of linear algebra, as `*` is in Julia; for the elementwise product use `multiply`. It takes matrices and
   * vectors, and a number scales. For two vectors, `v.transpose().mul(w)` is the inner product.
   */
  mul<A extends DType, B extends T.Operand>(
    this: NDArray<A>,
    other: B,
    options?: T.ProductOptions,
  ): NDArray<T.Promote<A, T.KindOf<B>>> {
    return wrapOriented(mul(orient(this), orient(other), options));
  }

  /** The matrix product, over stacks of matrices whose leading axes broadcast. Two vectors give their inner product. */
  matmul<A extends DType, B extends T.Operand>(
    this: NDArray<A>,
    other: B,
    options?: T.ProductOptions,
  ): NDArray<T.Promote<A, T.KindOf<B>>> {
    return wrap(matmul(valueIn(this), unwrap(other), options));
  }

  /**
   * Applies a function to each element, compiled for the array's device and fused with the operations around it.
   * The function sees only its parameters: further arguments are passed on to it, and arrays among them broadcast.
   */
  map<A extends DType, Args extends unknown[], Result extends F.Returned>(
    this: NDArray<A>,
    code: (element: T.ItemOf<A>, ...args: F.Elements<Args>) => Result,
    ...args: Args
  ): Mapped<Result> {
    return wrapResults(broadcast("map", code, [this, ...args], unwrap)) as Mapped<Result>;
  }

  /** Folds the elements in order, as a list's `reduce` does. Sums, products, maxima and minima run in parallel. */
  reduce<A extends DType, Total extends F.Scalar>(
    this: NDArray<A>,
    code: (total: F.Widened<Total>, element: T.ItemOf<A>) => F.Widened<Total>,
    initial: Total,
    options?: T.Axes | Omit<T.ReductionOptions, "where">,
  ): NDArray<F.DTypeOfScalar<Total>> {
    return wrap(fold(valueIn(this), code, unwrap(initial), options));
  }

  /** As `reduce`, keeping the total after each element. Without an axis, the array is flattened first. */
  scan<A extends DType, Total extends F.Scalar>(
    this: NDArray<A>,
    code: (total: F.Widened<Total>, element: T.ItemOf<A>) => F.Widened<Total>,
    initial: Total,
    options?: number | { readonly axis?: number | null },
  ): NDArray<F.DTypeOfScalar<Total>> {
    return wrap(scan(valueIn(this), code, unwrap(initial), options));
  }

  /** Elements of `a` where this array is non-zero, and of `b` elsewhere, with broadcasting. */
  where<A extends T.Operand, B extends T.Operand>(a: A, b: B): NDArray<T.Promote<T.KindOf<A>, T.KindOf<B>>> {
    return wrap(where.of(valueIn(this), unwrap(a), unwrap(b)));
  }

  /** Limits the elements to a range. Null leaves an end open. */
  clip<A extends DType, Min extends T.Operand = boolean, Max extends T.Operand = boolean>(
    this: NDArray<A>,
    ...bounds:
      | [min?: Min | null, max?: Max | null]
      | [options: { readonly min?: Min | null; readonly max?: Max | null }]
  ): NDArray<T.Promote<T.Promote<A, T.KindOf<Min>>, T.KindOf<Max>>> {
    const { min, max } = isPlainObject(bounds[0])
      ? checkOptions("clip", bounds[0], ["min", "max"])
      : { min: bounds[0], max: bounds[1] };
    return wrap(clip(valueIn(this), unwrap(min), unwrap(max)));
  }

  /** A view with the axes reversed, or in the order given. */
  transpose(axes?: readonly number[]): NDArray<D> {
    return wrapOriented({ data: views.transpose(valueIn(this), axes), isRow: this.ndim === 1 && !rows.has(this) });
  }

  /** A view with the axes in the order given. */
  permuteDims(axes: readonly number[]): NDArray<D> {
    return wrap(views.transpose(valueIn(this), axes, "permuteDims"));
  }

  /** A view with the last two axes swapped. */
  matrixTranspose(): NDArray<D> {
    return wrap(views.matrixTranspose(valueIn(this)));
  }

  /** The same elements in another shape, of which one length may be −1. It is a view where the strides allow. */
  reshape(shape: T.ShapeLike, options?: { readonly copy?: boolean | null }): NDArray<D> {
    return wrap(views.reshape(valueIn(this), shape, options));
  }

  /** A view that repeats the elements to fill a shape. It cannot be written to. */
  broadcastTo(shape: T.ShapeLike): NDArray<D> {
    return wrap(views.broadcastTo(valueIn(this), shape));
  }

  /** A view with new axes of length 1, at the front by default. */
  expandDims(axis?: T.Axes | { readonly axis?: T.Axes }): NDArray<D> {
    return wrap(views.expandDims(valueIn(this), axis));
  }

  /** A view without these axes of length 1, or without any. */
  squeeze(axis?: T.Axes | { readonly axis?: T.Axes }): NDArray<D> {
    return wrap(views.squeeze(valueIn(this), axis));
  }

  /** A view that runs backwards along these axes, or along all. */
  flip(axis?: T.Axes | { readonly axis?: T.Axes | null }): NDArray<D> {
    return wrap(views.flip(valueIn(this), axis));
  }

  /** The elements converted. Floats truncate to integers, and complex numbers lose their imaginary parts. */
  astype<To extends DType>(dtype: To, options?: T.CastOptions): NDArray<To> {
    return wrap(astype(valueIn(this), dtype, options));
  }

  /** A view of the same bytes as another dtype. If that has another size, the last axis grows or shrinks. */
  view<To extends DType>(dtype: To): NDArray<To> {
    return wrap(views.reinterpret(valueIn(this), dtype));
  }

  /** A row-major array of its own with the same elements. */
  copy(): NDArray<D> {
    return wrap(copy(valueIn(this)));
  }

  /** A copy on another device, or the array itself if it is there already. */
  to(device: DeviceLike): NDArray<D> {
    const target = resolveDevice("to", device);
    return target === this.device ? this : wrap(transfer(valueIn(this), target));
  }

  /** NumPy's indexing. Slices and integers give a view, except that an integer for every axis gives a copy. */
  get(...index: T.Index[]): NDArray<D> {
    return wrap(get(valueIn(this), index.map(unwrap)));
  }

  /** Writes the last argument to what the others index, with broadcasting. Among repeated indices the last wins. */
  set(...args: [...index: T.Index[], value: T.Operand]): this {
    const index = args.map(unwrap);
    const value = index.pop();
    set(valueIn(this), index, value);
    return this;
  }

  /** Adds the last argument to what the others index. Unlike `addAssign` on a selection, repeated indices accumulate. */
  addAt(...args: [...index: T.Index[], value: T.Operand]): this {
    const index = args.map(unwrap);
    const value = index.pop();
    addAt(valueIn(this), index, value);
    return this;
  }

  /** Overwrites every element, with broadcasting. The value is read in full first. */
  assign(value: T.Operand): this {
    assign("assign", valueIn(this), unwrap(value));
    return this;
  }

  /** One element as a JavaScript value: the only one, or the one at an index. */
  item<A extends DType>(this: NDArray<A>, ...index: (number | T.Typed)[]): T.ItemOf<A>;
  item<A extends DType>(
    this: NDArray<A>,
    ...args: [...index: (number | T.Typed)[], options: { readonly bigint: true }]
  ): T.ExactItemOf<A>;
  item(...args: unknown[]): unknown {
    const bigint = wantsBigint("item", isPlainObject(args.at(-1)) ? args.pop() : undefined);
    return itemOf("item", elementAt(valueIn(this), args.map(unwrap)), bigint);
  }

  /** The elements as nested lists. */
  toArray<A extends DType>(this: NDArray<A>): T.Nested<T.ItemOf<A>>;
  toArray<A extends DType>(this: NDArray<A>, options: { readonly bigint: true }): T.Nested<T.ExactItemOf<A>>;
  toArray(options?: unknown): unknown {
    const x = valueIn(this);
    const format = formatOf("toArray", x, wantsBigint("toArray", options));
    return toLists(download(x), x.shape, format);
  }

  /** As `toArray`, without blocking the event loop. */
  readArray<A extends DType>(this: NDArray<A>): Promise<T.Nested<T.ItemOf<A>>>;
  readArray<A extends DType>(this: NDArray<A>, options: { readonly bigint: true }): Promise<T.Nested<T.ExactItemOf<A>>>;
  async readArray(options?: unknown): Promise<unknown> {
    const x = valueIn(this);
    const format = formatOf("readArray", x, wantsBigint("readArray", options));
    return toLists(await downloadAsync(x), x.shape, format);
  }

  /** A row-major copy of the elements. Bools are 0 and 1, 16-bit floats widen, and a complex number takes two places. */
  toTypedArray<A extends DType>(this: NDArray<A>): T.TypedArrayOf<A> {
    return download(valueIn(this)) as T.TypedArrayOf<A>;
  }

  /** As `toTypedArray`, without blocking the event loop. */
  async read<A extends DType>(this: NDArray<A>): Promise<T.TypedArrayOf<A>> {
    return (await downloadAsync(valueIn(this))) as T.TypedArrayOf<A>;
  }

  /** A copy as an object of the `ndarray` package. Complex numbers get a last axis of two. */
  toNdarray<A extends DType>(this: NDArray<A>): T.ScijsArray<A> {
    const shape = isComplex(this.dtype) ? [...this.shape, 2] : this.shape;
    return toNdarray(this.toTypedArray(), shape) as NdarrayLike as T.ScijsArray<A>;
  }

  /** Nested lists, for `JSON.stringify`. */
  toJSON(): T.Nested<T.ItemOf<DType>> {
    return (this as NDArray).toArray();
  }

  /** The elements as NumPy would print them, with the shape, the dtype and the device. */
  toString(): string {
    return this.#value ? describe(this.#value, this.constructor.name) : `${this.constructor.name}(disposed)`;
  }

  /** Queues the pending work, and returns the array. It is needed only for timing. */
  eval(): this {
    valueIn(this).storage.buffer();
    reclaimer.afterCall();
    return this;
  }

  /** Gives the memory back now, or once no view or pending value needs it. This is optional. */
  dispose(): void {
    const value = this.#value;
    this.#value = undefined;
    value?.storage.release();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** A 0-d array converts to its value, and any array to its text. */
  [Symbol.toPrimitive](hint: string): number | boolean | string {
    if (this.ndim === 0 && !isComplex(this.dtype)) return (this as NDArray).item() as number | boolean;
    if (hint === "string") return this.toString();
    throw new TypeError(
      `An array of shape ${show(this.shape)} is not a number, so JavaScript's operators do not work on it. ` +
        "Use methods such as add(), multiply() and greater(), or item() for one element.",
    );
  }

  /** Views along the first axis. */
  *[Symbol.iterator](): Iterator<NDArray<D>> {
    if (this.ndim === 0) throw new ShapeError("A 0-d array has no axis to iterate over. Use item().");
    for (let at = 0; at < this.shape[0]; at++) yield this.get(at);
  }
}

function wantsBigint(operation: string, options: unknown): boolean {
  return checkFlag(operation, "bigint", checkOptions(operation, options, ["bigint"]).bigint);
}

/** An array's value. Anything else stays as it is. */
export function unwrap(given: unknown): unknown {
  return typeof given === "object" && given !== null && isArray(given) ? valueIn(given) : given;
}

export function unwrapOptions(given: unknown): unknown {
  if (!isPlainObject(given)) return unwrap(given);
  if (given.like) return { ...given, like: unwrap(given.like) };
  return given.where ? { ...given, where: unwrap(given.where) } : given;
}

/** The class of the arrays on each kind of device. */
export const classes = new Map<string, typeof NDArray>();

/** The array for a value. Its static dtype is for the caller's signature to give. */
export function wrap(value: Value): NDArray<never> {
  return new (classes.get(value.device.kind) ?? NDArray)(value as never);
}

/** An array for each number that a function returns, arranged as it arranges them. */
export type Mapped<Result> = [Result] extends [F.Scalar]
  ? NDArray<F.DTypeOfScalar<Result>>
  : [Result, keyof Result] extends [Complex, keyof Complex]
    ? NDArray<T.ComplexDType>
    : { -readonly [Key in keyof Result]: Mapped<Result[Key]> };

export function wrapResults(results: Results<Value>): unknown {
  if (results instanceof Value) return wrap(results);
  if (Array.isArray(results)) return results.map(wrapResults);
  return Object.fromEntries(Object.entries(results).map(([name, each]) => [name, wrapResults(each)]));
}

/** The vectors that have been transposed, which only `mul` tells from the others. */
const rows = new WeakSet<object>();

export const orient = (given: unknown): Oriented => ({ data: unwrap(given), isRow: rows.has(given as object) });

export function wrapOriented({ data, isRow }: Oriented<Value>): NDArray<never> {
  const array = wrap(data);
  if (isRow) rows.add(array);
  return array;
}

Object.setPrototypeOf(NDArray.prototype, bracketGuard);
