import type { DType } from "../dtypes.ts";
import type { TypedArray } from "../io/from-host.ts";
import type * as T from "./static-types.ts";

export type Scalar = number | boolean | bigint;
export type Widened<X> = X extends number ? number : X extends boolean ? boolean : bigint;

/** What a mapped function may return. A tuple or a record gives several arrays. */
export type Returned =
  Scalar | readonly [Returned, ...Returned[]] | readonly Returned[] | { readonly [name: string]: Returned };

/** A number's dtype depends on the function's code, which types cannot see. */
export type DTypeOfScalar<X> = X extends boolean
  ? "bool"
  : X extends bigint
    ? "int64" | "uint64"
    : Exclude<RealDType, "float16" | "bfloat16">;

type RealDType = Exclude<DType, "bool" | T.ComplexDType>;

type Callable = (...args: never[]) => unknown;

/** An argument of `map` or `broadcast`, as the function sees it: each array is one of its elements. */
export type Element<X> =
  X extends T.Typed<infer D>
    ? T.ItemOf<D>
    : X extends Scalar
      ? Widened<X>
      : X extends Callable | undefined
        ? X
        : X extends TypedArray | T.Nested<number>[]
          ? number
          : { [Key in keyof X]: Element<X[Key]> };

export type Elements<Args extends unknown[]> = { [Key in keyof Args]: Element<Args[Key]> };

/** An array inside a kernel. Brackets count its elements in row-major order, in a view too. */
export interface KernelArray<D extends DType = RealDType> {
  [index: number]: T.ItemOf<D>;
  /** Only for the types: it ties a parameter to the arrays that can be passed for it. */
  readonly __dtype?: D;
  /** The number of elements. */
  readonly length: number;
  readonly shape: readonly number[];
  /** The element at one index for each axis. */
  get(...index: number[]): T.ItemOf<D>;
  set(...args: [...index: number[], value: T.ItemOf<D>]): void;
  [Symbol.iterator](): Iterator<T.ItemOf<D>>;
}

/** What `launch` takes for a kernel's parameter. */
export type Argument<X> = X extends Scalar
  ? Widened<X>
  : X extends Callable | undefined
    ? X
    : X extends KernelArray<infer D>
      ? ArrayFor<D>
      : { [Key in keyof X]: Argument<X[Key]> };

/**
 * Only for the types. Where values decide a dtype, its static type is a union, and any member of it may be the one.
 * TypeScript compares a method's parameters both ways, so this fits a wider union as well as a narrower one.
 */
export interface MayBe<D extends DType> {
  __mayBe?(dtype: D): void;
}

type ArrayFor<D extends DType> = (T.Typed & MayBe<D>) | T.TypedArrayOf<D> | readonly T.ItemOf<D>[];

export type KernelArguments<Parameters extends unknown[]> = { [Key in keyof Parameters]: Argument<Parameters[Key]> };

/** A count along x, or along x, y and z. */
export type Dimensions = number | readonly number[];

/** Exactly the indices below `size`, or whole groups of threads, which can then work together. */
export type Launch = { readonly size: Dimensions } | { readonly groups?: Dimensions; readonly threads: Dimensions };

/** The options of `kernel`. */
export interface KernelOptions {
  /** Leaves out the bounds checks, unless the kernel can throw. A bad index may then corrupt memory or end the process. */
  readonly unchecked?: boolean;
  /** The name in error messages, if not the function's own. */
  readonly name?: string;
}

interface Coordinates {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** Updates one element with no other thread coming between, and gives its old value. */
type Atomic = (array: KernelArray<RealDType>, index: number, value: number) => number;

/** A kernel's first parameter. */
export interface Thread {
  /** The thread's place in the whole launch. */
  readonly global: Coordinates;
  /** The thread's place in its group. */
  readonly local: Coordinates;
  readonly group: Coordinates;
  readonly groupSize: Coordinates;
  readonly groupCount: Coordinates;

  /** An array of zeros that the group's threads share. Its length must be a constant. */
  shared<D extends DType>(dtype: D, length: number): KernelArray<D>;
  /** Waits for every thread of the group, whose writes can then be read. */
  barrier(): void;
  /** Prints a line on the host. A launch that prints waits for its kernel. */
  print(...values: (Scalar | string)[]): void;

  readonly atomicAdd: Atomic;
  readonly atomicSub: Atomic;
  readonly atomicMin: Atomic;
  readonly atomicMax: Atomic;
  readonly atomicAnd: Atomic;
  readonly atomicOr: Atomic;
  readonly atomicXor: Atomic;
  readonly atomicExchange: Atomic;
  /** Writes `value` only if the element is `expected`. Gives its old value. */
  atomicCompareExchange(array: KernelArray<RealDType>, index: number, expected: number, value: number): number;

  /** A subgroup is 32 neighbouring threads of a group, on every device. */
  readonly subgroupSize: number;
  /** The thread's place in its subgroup. */
  readonly lane: number;
  /** The value that another lane has. Where there is no such lane, a thread gets its own. */
  shuffle(value: number, lane: number): number;
  shuffleUp(value: number, by: number): number;
  shuffleDown(value: number, by: number): number;
  shuffleXor(value: number, bits: number): number;
  subgroupSum(value: number): number;
  subgroupMin(value: number): number;
  subgroupMax(value: number): number;
  subgroupAny(value: boolean): boolean;
  subgroupAll(value: boolean): boolean;
}
