import type { DeviceLike } from "../device/registry.ts";
import type { Complex, DefaultFloat, DType } from "../dtypes.ts";
import * as creation from "../ops/creation.ts";
import { asValue } from "../ops/operand.ts";
import { type NDArray, unwrap, unwrapOptions, wrap } from "./ndarray.ts";
import type * as T from "./static-types.ts";

type Options<Given, Known = T.CreationOptions> = T.Exactly<Given, Known>;
type Bound = number | bigint | T.Typed;

/** An array with a copy of the data: a number, nested lists, a typed array, an array, or an object of the `ndarray` package. */
export function array<Data extends T.ArrayData, const O extends T.ArrayOptions = object>(
  data: Data,
  options?: Options<O, T.ArrayOptions>,
): NDArray<T.Chosen<O, T.DTypeOfData<Data>>> {
  return wrap(creation.array("array", unwrap(data), unwrapOptions(options)));
}

/** An array with a copy of these bytes, read as elements of `dtype`. */
export function fromBuffer<D extends DType>(
  bytes: ArrayBufferLike | ArrayBufferView,
  dtype: D,
  options?: { readonly shape?: T.ShapeLike; readonly device?: DeviceLike },
): NDArray<D> {
  return wrap(creation.fromBuffer(bytes, dtype, options));
}

/** An array with one value throughout. */
export function full<Fill extends T.Operand, const O extends T.CreationOptions = object>(
  shape: T.ShapeLike,
  value: Fill,
  options?: Options<O>,
): NDArray<T.Chosen<O, T.DTypeOf<Fill>>> {
  return wrap(creation.full("full", shape, unwrap(value), unwrapOptions(options)));
}

/** An array with one value throughout, and the shape, dtype and device of another. */
export function fullLike<X extends T.Operand, const O extends T.CreationOptions = object>(
  x: X,
  value: T.Operand,
  options?: Options<O>,
): NDArray<T.Chosen<O, T.DTypeOf<X>>> {
  return fillLike("fullLike", x, value, options);
}

function fillLike(operation: string, x: unknown, value: unknown, options: unknown): NDArray<never> {
  const like = asValue(operation, unwrap(x));
  return wrap(creation.full(operation, like.shape, unwrap(value), unwrapOptions(options), like));
}

const filler =
  (operation: string, value: number) =>
  <const O extends T.CreationOptions = object>(
    shape: T.ShapeLike,
    options?: Options<O>,
  ): NDArray<T.Chosen<O, DefaultFloat>> =>
    wrap(creation.full(operation, shape, value, unwrapOptions(options)));

const fillerLike =
  (operation: string, value: number) =>
  <X extends T.Operand, const O extends T.CreationOptions = object>(
    x: X,
    options?: Options<O>,
  ): NDArray<T.Chosen<O, T.DTypeOf<X>>> =>
    fillLike(operation, x, value, options);

/** An array of zeros. */
export const zeros = filler("zeros", 0);
/** An array of ones. */
export const ones = filler("ones", 1);
/** An array that is meant to be overwritten. It holds zeros, which cost nothing if it is overwritten whole. */
export const empty = filler("empty", 0);
/** Zeros with the shape, dtype and device of another array. */
export const zerosLike = fillerLike("zerosLike", 0);
/** Ones with the shape, dtype and device of another array. */
export const onesLike = fillerLike("onesLike", 1);
/** As `empty`, with the shape, dtype and device of another array. */
export const emptyLike = fillerLike("emptyLike", 0);

/** Evenly spaced values from `start`, or 0, up to but without `stop`. Whole numbers give `int64`. */
export function arange<const O extends T.CreationOptions = object>(
  start: Bound,
  stop?: Bound | null,
  step?: Bound,
  options?: Options<O>,
): Counted<O>;
export function arange<const O extends T.CreationOptions>(start: Bound, stop: Bound, options: Options<O>): Counted<O>;
export function arange<const O extends T.CreationOptions>(stop: Bound, options: Options<O>): Counted<O>;
export function arange(...args: unknown[]): NDArray {
  return wrap(creation.arange(args.map(unwrapOptions)));
}

type Counted<O> = NDArray<T.Chosen<O, "int64" | DefaultFloat>>;

interface LinspaceOptions extends T.CreationOptions {
  /** Whether `stop` is the last value, as it is by default. */
  readonly endpoint?: boolean;
}

/** `num` evenly spaced values from `start` to `stop`. */
export function linspace<const O extends LinspaceOptions = object>(
  start: Bound,
  stop: Bound,
  num: number,
  options?: Options<O, LinspaceOptions>,
): NDArray<T.Chosen<O, DefaultFloat>>;
export function linspace<const O extends LinspaceOptions = object>(
  start: Bound | Complex,
  stop: Bound | Complex,
  num: number,
  options?: Options<O, LinspaceOptions>,
): NDArray<T.Chosen<O, T.ComplexDType>>;
export function linspace(start: unknown, stop: unknown, num: number, options?: unknown): NDArray {
  return wrap(creation.linspace(unwrap(start), unwrap(stop), unwrap(num), unwrapOptions(options)));
}

interface EyeOptions extends T.CreationOptions {
  /** The diagonal that has the ones: positive above the main one. */
  readonly k?: number;
}

/** A matrix with ones on a diagonal, and zeros elsewhere. */
export function eye<const O extends EyeOptions = object>(
  rows: number,
  columns?: number,
  options?: Options<O, EyeOptions>,
): NDArray<T.Chosen<O, DefaultFloat>>;
export function eye<const O extends EyeOptions>(
  rows: number,
  options: Options<O, EyeOptions>,
): NDArray<T.Chosen<O, DefaultFloat>>;
export function eye(...args: unknown[]): NDArray {
  return wrap(creation.eye(args.map(unwrapOptions)));
}
