import type { DefaultComplex, DefaultFloat, DType } from "../dtypes.ts";
import * as summation from "../linalg/einsum.ts";
import * as products from "../linalg/products.ts";
import * as closeness from "../numeric/closeness.ts";
import * as convolution from "../numeric/convolve.ts";
import * as differences from "../numeric/differences.ts";
import * as interpolation from "../numeric/interpolate.ts";
import * as polynomial from "../numeric/polynomial.ts";
import * as diagonals from "../ops/diagonals.ts";
import * as padding from "../ops/pad.ts";
import * as windows from "../ops/windows.ts";
import { ANY, face } from "./face.ts";
import type { NDArray } from "./ndarray.ts";
import type { DiagonalOptions, Tolerances } from "./option-types.ts";
import type { Common, Joined, Keeps, Product } from "./signatures.ts";
import type * as T from "./static-types.ts";

type PadMode = "constant" | "edge" | "reflect" | "symmetric" | "wrap";
type Widths = number | readonly number[] | readonly (readonly number[])[];

/**
 * The array with margins. Their width is one number, `[before, after]`, or such a pair for each axis. `mode` fills them:
 * `"constant"` (with `constantValues`, given like the widths, or 0), `"edge"`, `"reflect"`, `"symmetric"` or `"wrap"`.
 */
export const pad = face<
  Keeps<[width: Widths, mode?: PadMode | { readonly mode?: PadMode; readonly constantValues?: T.Operand }]>
>("pad", padding.pad);

/** A matrix with a vector on its diagonal `k`, or a view of that diagonal of a matrix. Those above the main one are positive. */
export const diag = face<Keeps<[k?: number | { readonly k?: number }]>>("diag", diagonals.diag);

interface TraceOptions extends DiagonalOptions {
  readonly dtype?: DType;
}

/** A view of the diagonal at `offset` across `axis1` and `axis2`, which are the first two by default. It becomes the last axis. */
export const diagonal = face<Keeps<[offset?: number | DiagonalOptions]>>("diagonal", diagonals.diagonal);
/** The sum of a diagonal. It takes `diagonal`'s options, and `dtype`. */
export const trace = face<
  <X extends T.Operand, const O extends TraceOptions = object>(
    x: X,
    offset?: number | T.Exactly<O, TraceOptions>,
  ) => NDArray<T.Chosen<O, T.Accumulated<T.DTypeOf<X>>["total"]>>
>("trace", diagonals.trace);

/** NumPy's `dot`: it sums products over the last axis of `a` and the last but one of `b`, or its only one. A number scales. */
export const dot = face<Product>("dot", products.dot);
/** Sums products over the last axis of each operand, without conjugating. */
export const inner = face<Product>("inner", products.inner);
/** The matrix of all products of an element of `a` and one of `b`. Both are flattened first. */
export const outer = face<Product>("outer", products.outer);
/** The Kronecker product: a block for each element of `a`, which is `b` times that element. */
export const kron = face<Product>("kron", products.kron);
/**
 * Sums of products in Einstein's notation, as in `einsum("ij,jk->ik", a, b)`, with `...` for axes that broadcast.
 * Operands are multiplied two at a time in a cheap order, as matrices where they can be. One with nothing to sum gives a view.
 */
export const einsum = face<<X extends readonly T.Operand[]>(subscripts: string, ...operands: X) => NDArray<Joined<X>>>(
  "einsum",
  summation.einsum,
  ANY,
);

type Overlap = "full" | "same" | "valid";
type Sliding = Product<[mode?: Overlap | { readonly mode?: Overlap }]>;

/** The convolution of two vectors. `mode` is `"full"` (the default), `"same"` for the longer one's length, or `"valid"` for where they overlap wholly. */
export const convolve = face<Sliding>("convolve", convolution.convolve);
/** The cross-correlation of two vectors, of which the second is conjugated. `mode` is as in `convolve`, but `"valid"` by default. */
export const correlate = face<Sliding>("correlate", convolution.correlate);
/** A view of every window of a shape, whose axes come last. `axis` names the axes that it slides along, if not all. Windows that overlap cannot be written to. */
export const slidingWindowView = face<
  Keeps<[window: T.ShapeLike, axis?: T.Axes | null | { readonly axis?: T.Axes | null }]>
>("slidingWindowView", windows.slidingWindowView);

interface InterpOptions {
  readonly left?: T.Operand;
  readonly right?: T.Operand;
  readonly period?: number | T.Typed;
}

type Interpolated<D> = D extends T.ComplexDType ? DefaultComplex : DefaultFloat;

/**
 * Linear interpolation at `x`, between the heights `fp` at the rising positions `xp`. Beyond the ends it gives `left` and
 * `right`, or the end heights. With a `period` the positions wrap around, and may come in any order.
 */
export const interp = face<
  <F extends T.Operand>(
    x: T.Operand,
    xp: T.Operand,
    fp: F,
    options?: InterpOptions,
  ) => NDArray<Interpolated<T.DTypeOf<F>>>
>("interp", interpolation.interp);

type Slopes<X> = NDArray<T.Apply<"quotient", T.DTypeOf<X>>>;

interface GradientOptions {
  readonly axis?: T.Axes | null;
  readonly edgeOrder?: 1 | 2;
}

/**
 * Derivatives by central differences, along each `axis` or all: an array for one axis, and a list for several.
 * After the samples may come one spacing, or for each axis a spacing or the positions. `edgeOrder` is 1 or 2.
 */
export const gradient = face<{
  <X extends T.Operand>(
    f: X,
    ...args: [...spacings: T.Operand[], options: GradientOptions & { readonly axis: number }]
  ): Slopes<X>;
  <X extends T.Operand>(
    f: X,
    ...args: T.Operand[] | [...spacings: T.Operand[], options: GradientOptions]
  ): Slopes<X> | Slopes<X>[];
}>("gradient", differences.gradient, ANY);

interface TrapezoidOptions<X> {
  readonly x?: X;
  readonly dx?: X;
  readonly axis?: number;
}

/** The integral by the trapezoidal rule along an `axis`, the last by default. The samples lie at the positions `x`, or `dx` apart. */
export const trapezoid = face<
  <Y extends T.Operand, X extends T.Operand = Y>(
    y: Y,
    ...args: [options?: TrapezoidOptions<X>] | [x: X, options?: { readonly axis?: number }]
  ) => NDArray<T.Apply<"quotient", Common<Y, X>>>
>("trapezoid", differences.trapezoid, 3);

/** The values at `x` of the polynomial with these coefficients, of which the highest power's comes first. */
export const polyval = face<<P extends T.Operand, X extends T.Operand>(coefficients: P, x: X) => NDArray<Common<P, X>>>(
  "polyval",
  polynomial.polyval,
);

/** Whether `|a − b|` is at most `atol + rtol · |b|`, element by element. `rtol` is 1e-5 and `atol` 1e-8 by default. With `equalNan`, NaN is close to NaN. */
export const isClose = face<(a: T.Operand, b: T.Operand, options?: Tolerances) => NDArray<"bool">>(
  "isClose",
  (a: unknown, b: unknown, options: unknown) => closeness.isClose(a, b, options),
);
/** Whether `isClose` holds for every element, as a boolean. */
export const allClose = face<(a: T.Operand, b: T.Operand, options?: Tolerances) => boolean>(
  "allClose",
  closeness.allClose,
);
/** Whether two arrays have the same shape and equal elements, as a boolean. With `equalNan`, NaN equals NaN. */
export const arrayEqual = face<(a: T.Operand, b: T.Operand, options?: { readonly equalNan?: boolean }) => boolean>(
  "arrayEqual",
  closeness.arrayEqual,
);
/** A copy with `nan` (0 by default) in place of NaN, and `posinf` and `neginf` (the extreme finite values) in place of infinities. */
export const nanToNum = face<Keeps<[options?: { readonly [Name in "nan" | "posinf" | "neginf"]?: number | T.Typed }]>>(
  "nanToNum",
  closeness.nanToNum,
);
