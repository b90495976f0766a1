import type { TYPED_ARRAYS } from "@lanewise/compiler";
import type { NdArray } from "ndarray";
import type { DeviceLike } from "../device/registry.ts";
import type { Complex, DefaultComplex, DefaultFloat, DType, SAFE_CASTS } from "../dtypes.ts";
import type { TypedArray } from "../io/from-host.ts";
import type { NdarrayLike } from "../io/scijs.ts";
import type { Slice } from "../ops/slice.ts";
import type { TypeRule } from "../ops/type-rules.ts";

/** Any array, by the part of its type that decides a result's dtype. */
export interface Typed<D extends DType = DType> {
  readonly dtype: D;
  readonly ndim: number;
}

/** A value, or lists of such values to any depth. */
export type Nested<T> = T | Nested<T>[];
export type PlainValue = number | boolean | bigint | Complex;
export type List = readonly (PlainValue | TypedArray | Typed | List)[];

/** What operations take: an array, a typed array, or plain values, which adapt to the array beside them. */
export type Operand = Typed | TypedArray | PlainValue | List;
/** What `array` takes: an operand, or an object of the `ndarray` package. */
export type ArrayData = Operand | NdarrayLike;

/** One position in `get` and `set`: an integer, a slice, `null` for a new axis, `"..."`, or whole numbers or bools in a list or an array. */
export type Index = number | bigint | string | Slice | null | List | TypedArray | Typed;

export type ShapeLike = number | readonly number[];
export type Axes = number | readonly number[];

/** Where a new array goes, and its dtype. */
export interface CreationOptions {
  readonly dtype?: DType;
  readonly device?: DeviceLike;
  /** An array to take the dtype and the device from. */
  readonly like?: Typed;
}

/** The options of `array`. */
export interface ArrayOptions extends CreationOptions {
  /** The shape to give the elements. One length may be −1. */
  readonly shape?: ShapeLike;
}

/** The options of `astype`. */
export interface CastOptions extends Pick<CreationOptions, "device"> {
  /** With false, an array that needs no conversion is not copied. */
  readonly copy?: boolean;
}

/** What every reduction takes. */
export interface ReductionOptions {
  /** The axes to reduce. All of them by default. */
  readonly axis?: Axes | null;
  /** Keeps the reduced axes, with length 1. */
  readonly keepDims?: boolean;
  /** Bools that broadcast to the array. Only the elements where they are true count. */
  readonly where?: Operand;
}

/** The options of sums, products and means. */
export interface TotalOptions extends ReductionOptions {
  /** The dtype to compute in. */
  readonly dtype?: DType;
}

/** The options of `var` and `std`. */
export interface SpreadOptions extends TotalOptions {
  /** Subtracted from the count before dividing: 1 gives the sample's estimate. 0 by default. */
  readonly correction?: number;
}

/** Options of the given kind, with no key beyond those. */
export type Exactly<Given, Known> = Given & Record<Exclude<keyof Given, keyof Known>, never>;

export type TypedArrayOf<D extends DType> = InstanceType<
  (typeof TYPED_ARRAYS)[D extends Half ? "float32" : Exclude<RealOf<D>, Half | ComplexDType>]
>;
export type ItemOf<D extends DType> = D extends "bool" ? boolean : D extends ComplexDType ? Complex : number;
export type ExactItemOf<D extends DType> = D extends "int64" | "uint64" ? bigint : ItemOf<D>;

export type Half = "float16" | "bfloat16";
type Float = Half | "float32" | "float64";
export type ComplexDType = "complex64" | "complex128";
export type Inexact = Float | ComplexDType;
export type RealOf<D extends DType> = D extends "complex64" ? "float32" : D extends "complex128" ? "float64" : D;
export type ComplexOf<D> = D extends "float64" | "complex128"
  ? "complex128"
  : D extends Inexact
    ? "complex64"
    : DefaultComplex;
type Unsigned = "uint8" | "uint16" | "uint32" | "uint64";
type Numeric = Exclude<keyof typeof TYPED_ARRAYS, "bool">;
type Weak = "boolean" | "bigint" | "whole" | "number";

type DTypeOfTypedArray<X> = X extends Uint8ClampedArray
  ? "uint8"
  : { [D in Numeric]: X extends TypedArrayOf<D> ? D : never }[Numeric];

type WeakKindOf<X, Depth extends unknown[] = []> = X extends boolean
  ? "boolean"
  : X extends bigint
    ? "bigint"
    : X extends readonly (infer Item)[]
      ? Depth["length"] extends 8
        ? Weak
        : [Item] extends [never]
          ? "number"
          : WeakKindOf<Item, [...Depth, 0]>
      : X extends number
        ? `${X}` extends `${bigint}`
          ? "whole"
          : "number"
        : X extends Complex
          ? "complex"
          : "number";

/** An operand's dtype, or its kind if it is weak. */
export type KindOf<X> =
  X extends Typed<infer D>
    ? D
    : X extends TypedArray
      ? DTypeOfTypedArray<X>
      : X extends readonly (infer Row extends TypedArray | Typed)[]
        ? [Row] extends [never]
          ? "number"
          : KindOf<Row>
        : WeakKindOf<X>;

type FirstOf<Order, Among> = Order extends readonly [infer Head, ...infer Rest]
  ? Head extends Among
    ? Head
    : FirstOf<Rest, Among>
  : never;

/** A float64 that no operand had is float32 on a device without it. */
type OnDevice<Result, Inputs> = [Inputs & ("float64" | "complex128")] extends [never]
  ? Result extends "float64"
    ? DefaultFloat
    : Result extends "complex128"
      ? DefaultComplex
      : Result
  : Result;

type PromoteStrong<A extends DType, B extends DType> = OnDevice<
  FirstOf<(typeof SAFE_CASTS)[A], (typeof SAFE_CASTS)[B][number]>,
  A | B
>;

type PromoteWeak<D, Kind> = Kind extends "complex"
  ? ComplexOf<D>
  : D extends Inexact
    ? D
    : Kind extends "boolean"
      ? D
      : (D extends "bool" ? "int64" : D) | (Kind extends "number" ? DefaultFloat : never);

type Alone<Kind> = Kind extends DType
  ? Kind
  : Kind extends "boolean"
    ? "bool"
    : Kind extends "bigint"
      ? "int64"
      : Kind extends "complex"
        ? DefaultComplex
        : DefaultFloat;

/** The common dtype of two dtypes or weak kinds. */
export type Promote<A, B> = (A extends DType
  ? B extends DType
    ? PromoteStrong<A, B>
    : PromoteWeak<A, B>
  : B extends DType
    ? PromoteWeak<B, A>
    : Alone<A> extends infer First extends DType
      ? Alone<B> extends infer Second extends DType
        ? First extends DType
          ? Second extends DType
            ? PromoteStrong<First, Second>
            : never
          : never
        : never
      : never) &
  DType;

export type DTypeOf<X> = Alone<KindOf<X>> & DType;

/** The dtype that `array` gives to data. */
export type DTypeOfData<X> = X extends NdarrayLike<infer Data> ? DTypeOf<Data> : DTypeOf<X>;

/** The dtype that options ask for, or else the fallback. */
export type Chosen<Options, Fallback extends DType> = Options extends { readonly dtype: infer D extends DType }
  ? D
  : Options extends { readonly like: Typed<infer D> }
    ? D
    : Options extends { readonly dtype?: infer D } | { readonly like?: Typed<infer D> }
      ? Fallback | (keyof Options & ("dtype" | "like") extends never ? never : D & DType)
      : Fallback;

type Floating<D extends DType> = D extends Inexact ? D : Promote<D, "float32">;

/** The result's dtype under one of the table's type rules. */
export type Apply<Rule extends TypeRule, D extends DType> = {
  any: D;
  numeric: Exclude<D, "bool">;
  arithmetic: D extends "bool" ? "int8" : D;
  bitwise: Exclude<D, Inexact>;
  shift: D extends "bool" ? "int8" : Exclude<D, Inexact>;
  floating: Floating<D>;
  part: RealOf<D>;
  phase: RealOf<Floating<D>>;
  pair: ComplexOf<Floating<D>>;
  quotient: D extends Inexact ? D : DefaultFloat;
  predicate: "bool";
  logical: "bool";
}[Rule];

// A table and not a condition, so that a union passes if any member does, and a type parameter if its bound does.
type WithBits = Record<Exclude<DType, Inexact> | Weak, unknown> & Record<Inexact | "complex", never>;

/** Nothing, if the rule refuses every dtype that an operand of this kind may have. */
export type Accepted<Rule extends TypeRule, Kind extends keyof WithBits> = Rule extends "bitwise" | "shift"
  ? WithBits[Kind]
  : unknown;

/** The dtype of a covariance matrix. */
export type Covariance<D extends DType> = D extends Half ? "float32" : Accumulated<D>["average"];

/** The dtypes of reductions that were not asked for one. */
export interface Accumulated<D extends DType> {
  total: D extends Inexact ? D : D extends Unsigned ? "uint64" : "int64";
  average: D extends Inexact ? D : DefaultFloat;
  spread: D extends Inexact ? RealOf<D> : DefaultFloat;
}

/** An object of the `ndarray` package. */
export type ScijsArray<D extends DType> = NdArray<TypedArrayOf<D>>;

/** The options of `mul` and `matmul`. */
export interface ProductOptions {
  /** Lets an NVIDIA GPU round `float32` and `complex64` factors to TF32, which keeps about three digits. Other devices ignore it. */
  tf32?: boolean;
}
