import type { DeviceInfo } from "../device/device.ts";
import type { DeviceLike } from "../device/registry.ts";
import type { DefaultComplex, DefaultFloat, DType } from "../dtypes.ts";
import * as products from "../linalg/products.ts";
import * as differences from "../numeric/differences.ts";
import * as axisViews from "../ops/axis-views.ts";
import * as diagonals from "../ops/diagonals.ts";
import * as dtypeInfo from "../ops/dtype-info.ts";
import * as flatIndex from "../ops/flat-index.ts";
import * as grids from "../ops/grids.ts";
import * as joins from "../ops/join.ts";
import * as rearrange from "../ops/rearrange.ts";
import { ANY, face } from "./face.ts";
import type { NDArray } from "./ndarray.ts";
import type { Arrays, Joined, Keeps, Product } from "./signatures.ts";
import type * as T from "./static-types.ts";

export type { DTypeKind, FloatInfo } from "../ops/dtype-info.ts";

/** The base of the natural logarithm. */
export const e = Math.E;
/** Positive infinity. */
export const inf = Number.POSITIVE_INFINITY;
/** Not a number. */
export const nan = Number.NaN;
/** The index that adds an axis of length 1, which is `null`. */
export const newaxis = null;
/** The ratio of a circle's circumference to its diameter. */
export const pi = Math.PI;

/** An axis, on its own or in options. */
type Axis<Given = number> = Given | { readonly axis?: Given };
type Whole = number | T.Typed;

interface AsArrayOptions extends T.CreationOptions {
  readonly copy?: boolean | null;
}

/** As `array`, but an array that has the `dtype` and the `device` already is shared. `copy: true` always copies, and `copy: false` never. */
export const asarray = face<
  <Data extends T.ArrayData, const O extends AsArrayOptions = object>(
    data: Data,
    options?: T.Exactly<O, AsArrayOptions>,
  ) => NDArray<T.Chosen<O, T.DTypeOfData<Data>>>
>("asarray", grids.asarray);

/** A square matrix with ones on its diagonal, and zeros elsewhere. */
export const identity = face<
  <const O extends T.CreationOptions = object>(
    size: Whole,
    options?: T.Exactly<O, T.CreationOptions>,
  ) => NDArray<T.Chosen<O, DefaultFloat>>
>("identity", diagonals.identity);

interface SpacingOptions extends T.CreationOptions {
  readonly endpoint?: boolean;
  readonly base?: number;
}

type NoOptions = Record<never, never>;
type Spaced<Known extends SpacingOptions> = <const O extends Known | NoOptions = NoOptions>(
  start: Whole,
  stop: Whole,
  num: number,
  options?: T.Exactly<O, Known>,
) => NDArray<T.Chosen<O, DefaultFloat>>;

/** `num` powers of `base` (10 by default), with evenly spaced exponents from `start` to `stop`. It takes `linspace`'s options. */
export const logspace = face<Spaced<SpacingOptions>>("logspace", grids.logspace);
/** `num` values with a constant ratio, from `start` to `stop`, which have one sign. It takes `linspace`'s options. */
export const geomspace = face<Spaced<Omit<SpacingOptions, "base">>>("geomspace", grids.geomspace);

interface MeshOptions {
  readonly indexing?: "xy" | "ij";
  readonly sparse?: boolean;
}

/**
 * The coordinates of every point of a grid, from those along each axis. The first two axes are swapped unless
 * `indexing` is `"ij"`. With `sparse`, each result has length 1 along the other axes.
 */
export const meshgrid = face<{
  <X extends readonly T.Operand[]>(...vectors: X): Arrays<X>;
  <X extends readonly T.Operand[]>(...args: [...vectors: X, options: MeshOptions]): Arrays<X>;
}>("meshgrid", grids.meshgrid, ANY);

interface IndicesOptions extends T.CreationOptions {
  readonly sparse?: boolean;
}

/** For each axis of a shape, every element's index along it, stacked. With `sparse` they are a list of arrays that broadcast. */
export const indices = face<
  <const O extends IndicesOptions = object>(
    shape: T.ShapeLike,
    options?: T.Exactly<O, IndicesOptions>,
  ) => O extends { sparse: true } ? NDArray<T.Chosen<O, "int64">>[] : NDArray<T.Chosen<O, "int64">>
>("indices", grids.indices);

type Order = "C" | "F";
type RangeMode = "raise" | "wrap" | "clip";

/** Flat positions as an index array for each axis of a shape. They count row by row, or by columns with `order: "F"`. */
export const unravelIndex = face<
  (positions: T.Operand, shape: T.ShapeLike, options?: { readonly order?: Order }) => NDArray<"int64">[]
>("unravelIndex", flatIndex.unravelIndex);
/** The flat positions of indices, given for each axis of a shape. One out of range is an error, unless `mode` is `"wrap"` or `"clip"`. It takes `order` too. */
export const ravelMultiIndex = face<
  (
    indices: readonly T.Operand[] | T.Typed,
    shape: T.ShapeLike,
    options?: { readonly mode?: RangeMode; readonly order?: Order },
  ) => NDArray<"int64">
>("ravelMultiIndex", flatIndex.ravelMultiIndex);

interface JoinOptions {
  readonly dtype?: DType;
}

type Joins<Known, Short = never> = <
  X extends readonly [] | readonly T.Operand[] | T.Typed,
  const O extends Known | Short = never,
>(
  arrays: X,
  options?: O extends object ? T.Exactly<O, Known> : O,
) => NDArray<[O] extends [never] ? Joined<X> : T.Chosen<O, Joined<X>>>;

type Concat = Joins<JoinOptions & { readonly axis?: number | null }, number | null>;

/** Joins arrays along an `axis` that they have, the first by default. With `axis: null` they are flattened first. It takes `dtype`. */
export const concat = face<Concat>("concat", (arrays: unknown, options: unknown) => joins.concat(arrays, options));
/** NumPy's name for `concat`. */
export const concatenate = face<Concat>("concatenate", (arrays: unknown, options: unknown) =>
  joins.concat(arrays, options, "concatenate"),
);
/** Joins arrays of one shape along a new `axis`, the first by default. It takes `dtype`. */
export const stack = face<Joins<JoinOptions & { readonly axis?: number }, number>>("stack", joins.stack);
/** Joins matrices side by side, or vectors end to end. */
export const hstack = face<Joins<JoinOptions>>("hstack", joins.hstack);
/** Joins matrices one below the other. A vector is a row. */
export const vstack = face<Joins<JoinOptions>>("vstack", joins.vstack);
/** Joins matrices side by side. A vector is a column. */
export const columnStack = face<Joins<JoinOptions>>("columnStack", joins.columnStack);
/** A new array with values added at the end of an `axis`. Without one, both are flattened first. */
export const append = face<Product<[axis?: Axis<number | null>]>>("append", joins.append);

type Splits<Args extends unknown[]> = <X extends T.Operand>(x: X, ...args: Args) => NDArray<T.DTypeOf<X>>[];

/** A view of each position along an `axis`, the first by default. */
export const unstack = face<Splits<[axis?: Axis]>>("unstack", joins.unstack);
/** Views that cut an `axis`, the first by default, into a number of equal sections, or at a list of positions. */
export const split = face<Splits<[sections: Whole | readonly Whole[], axis?: Axis]>>("split", joins.split);
/** As `split`, but where the sections cannot be equal, the first ones are longer by one. */
export const arraySplit = face<Splits<[sections: Whole | readonly Whole[], axis?: Axis]>>(
  "arraySplit",
  joins.arraySplit,
);

/** Views of the arrays, all broadcast to their common shape. */
export const broadcastArrays = face<<X extends readonly T.Operand[]>(...arrays: X) => Arrays<X>>(
  "broadcastArrays",
  rearrange.broadcastArrays,
  ANY,
);
/** The shape that these shapes broadcast to. */
export const broadcastShapes = face<(...shapes: T.ShapeLike[]) => number[]>(
  "broadcastShapes",
  rearrange.broadcastShapes,
  ANY,
);

/** A view with some axes moved to new places, and the others in their order. */
export const moveaxis = face<Keeps<[source: T.Axes, destination: T.Axes]>>("moveaxis", axisViews.moveaxis);
/** A view with two axes swapped. */
export const swapaxes = face<Keeps<[first: number, second: number]>>("swapaxes", axisViews.swapaxes);
/** The elements as a vector, in row-major order. It is a view where the strides allow. */
export const ravel = face<Keeps<[]>>("ravel", axisViews.ravel);
/** The elements as a vector of its own, in row-major order. */
export const flatten = face<Keeps<[]>>("flatten", axisViews.flatten);

interface AtLeast {
  <X extends T.Operand>(x: X): NDArray<T.DTypeOf<X>>;
  <X extends readonly T.Operand[]>(...arrays: X): Arrays<X>;
}

/** A view with one axis at least. Several arrays give a list. */
export const atleast1d = face<AtLeast>("atleast1d", rearrange.atleast1d, ANY);
/** A view with two axes at least, in which a vector is a row. Several arrays give a list. */
export const atleast2d = face<AtLeast>("atleast2d", rearrange.atleast2d, ANY);
/** A view turned by `k` right angles (1 by default), from the first of two `axes` towards the second. */
export const rot90 = face<Keeps<[k?: number | { readonly k?: number; readonly axes?: readonly number[] }]>>(
  "rot90",
  rearrange.rot90,
);
/** Shifts the elements along an `axis` or several, and those that leave one end come in at the other. Without an axis they shift in row-major order. */
export const roll = face<Keeps<[shift: Whole | readonly Whole[], axis?: Axis<T.Axes | null>]>>("roll", rearrange.roll);
/** The whole array repeated, a number of times along each axis. */
export const tile = face<Keeps<[repetitions: Whole | readonly Whole[]]>>("tile", rearrange.tile);

type Triangle = Keeps<[k?: number | { readonly k?: number }]>;

/** Each matrix with zeros above the diagonal `k`. The main one is 0, and those above it are positive. */
export const tril = face<Triangle>("tril", diagonals.tril);
/** Each matrix with zeros below the diagonal `k`. The main one is 0, and those above it are positive. */
export const triu = face<Triangle>("triu", diagonals.triu);

interface DiffOptions<Before, After> {
  readonly n?: number;
  readonly axis?: number;
  readonly prepend?: Before;
  readonly append?: After;
}

/** Each element minus the one before it along an `axis`, the last by default, taken `n` times. `prepend` and `append` are joined on first. */
export const diff = face<
  <X extends T.Operand, Before extends T.Operand = X, After extends T.Operand = X>(
    x: X,
    options?: number | DiffOptions<Before, After>,
  ) => NDArray<Joined<[X, Before, After]>>
>("diff", differences.diff);

type Contracted = number | readonly [T.Axes, T.Axes];

/** Sums products over the last `axes` axes of `a` and the first of `b` (2 by default), or over a pair of lists of axes. */
export const tensordot = face<Product<[axes?: Contracted | { readonly axes?: Contracted }]>>(
  "tensordot",
  products.tensordot,
);
/** The inner products of vectors along an `axis`, the last by default, while the others broadcast. The first operand is conjugated. */
export const vecdot = face<Product<[axis?: Axis]>>("vecdot", products.vecdot);

type HasDType<D extends DType = DType> = D | T.Typed<D>;
type Casting = "no" | "safe" | "same_kind" | "unsafe";

/** Whether promotion leads from one dtype to the other. `casting` may ask for another of NumPy's rules: `"no"`, `"same_kind"` or `"unsafe"`. */
export const canCast = face<(from: HasDType, to: DType, casting?: Casting | { readonly casting?: Casting }) => boolean>(
  "canCast",
  dtypeInfo.canCast,
);
/** The dtype that arrays, dtypes and plain numbers promote to. */
export const resultType = face<(...operands: (DType | T.Operand)[]) => DType>("resultType", dtypeInfo.resultType, ANY);
/** Whether a dtype is of a kind, or of one in a list: a dtype, `"signed integer"`, `"unsigned integer"`, `"integral"`, `"real floating"`, `"complex floating"` or `"numeric"`. */
export const isdtype = face<(dtype: DType, kind: Kinds) => boolean>("isdtype", dtypeInfo.isdtype);
/** The limits of a float dtype, or of a complex one's parts: `bits`, `eps`, `max`, `min`, `smallestNormal` and `smallestSubnormal`. */
export const finfo = face<(dtype: HasDType) => dtypeInfo.FloatInfo>("finfo", dtypeInfo.finfo);

/** The limits of an integer dtype. */
export interface IntegerInfo<D extends DType = DType> {
  readonly dtype: D;
  readonly bits: number;
  readonly min: D extends "int64" | "uint64" ? bigint : number;
  readonly max: D extends "int64" | "uint64" ? bigint : number;
}

/** The limits of an integer dtype: `bits`, `min` and `max`, which are bigints for 64 bits. */
export const iinfo = face<<D extends DType>(dtype: HasDType<D>) => IntegerInfo<D>>("iinfo", dtypeInfo.iinfo);

type Kinds = dtypeInfo.DTypeKind | readonly dtypeInfo.DTypeKind[];

/** The standard's inspection functions. A device that is left out is the default one. */
export interface NamespaceInfo {
  capabilities(): { "boolean indexing": boolean; "data-dependent shapes": boolean; "max dimensions": number };
  defaultDevice(): DeviceInfo;
  defaultDtypes(options?: { readonly device?: DeviceLike }): {
    "real floating": DefaultFloat;
    "complex floating": DefaultComplex;
    integral: "int64";
    indexing: "int64";
  };
  devices(): DeviceInfo[];
  dtypes(options?: { readonly device?: DeviceLike; readonly kind?: Kinds }): DType[];
}

/** Tells what the library and each device offer: `capabilities()`, `defaultDevice()`, `defaultDtypes({ device })`, `devices()` and `dtypes({ device, kind })`. */
export const arrayNamespaceInfo = (): NamespaceInfo => dtypeInfo.NAMESPACE_INFO as NamespaceInfo;
/** The version of the array API standard that the library follows. */
export const arrayApiVersion = "2025.12";
