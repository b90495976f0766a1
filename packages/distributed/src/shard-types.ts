import type { DType } from "@lanewise/core";
import type { NDArray } from "@lanewise/core/api";
import type { ElementwiseFunction, elementwise, T, UPDATES } from "@lanewise/core/values";

type Table = typeof elementwise;

/** Stands for the class, which these types cannot import. `array` is that class with the elements `dtype`. */
export interface ShardedType {
  readonly dtype: DType;
  readonly array: unknown;
}

type Of<S extends ShardedType, D> = (S & { readonly dtype: D })["array"];

export type ElementwiseMethods<S extends ShardedType> = {
  [Name in keyof Table]: Table[Name] extends ElementwiseFunction<infer Arity, infer Rule>
    ? Arity extends 1
      ? <D extends DType>(this: T.Typed<D> & T.Accepted<Rule, D>) => Of<S, T.Apply<Rule, D>>
      : <D extends DType, B extends T.Operand>(
          this: T.Typed<D> & T.Accepted<Rule, D>,
          other: B & T.Accepted<Rule, T.KindOf<B>>,
        ) => Of<S, T.Apply<Rule, T.Promote<D, T.KindOf<B>>>>
    : never;
} & {
  [Name in (typeof UPDATES)[number] as `${Name}Assign`]: <Self>(this: Self, other: T.Operand) => Self;
};

type Results<D extends DType> = T.Accumulated<D> & { same: D; position: "int64"; truth: "bool" };

type LaterAxis = 1 | 2 | 3 | 4 | 5 | 6 | 7;
type WithoutFirst = LaterAxis | readonly LaterAxis[];
type WithFirst = 0 | null | undefined | readonly [0, ...number[]];

/** Over the first axis the result is whole on every rank. Over others it stays sharded. */
type Along<S extends ShardedType, Axis, D extends DType> = [Axis] extends [WithFirst]
  ? NDArray<D>
  : [Axis] extends [WithoutFirst]
    ? Of<S, D>
    : NDArray<D> | Of<S, D>;

export interface Reducing<S extends ShardedType, Known, Rule extends keyof Results<DType>> {
  <D extends DType>(this: T.Typed<D>): NDArray<Results<D>[Rule]>;
  <D extends DType, const Axis extends T.Axes | null | undefined, const O extends Known & object = Known & object>(
    this: T.Typed<D>,
    axis: Axis,
    options?: T.Exactly<O, Omit<Known, "axis">>,
  ): Along<S, Axis, O extends { readonly dtype: infer Asked extends DType } ? Asked : Results<D>[Rule]>;
  <D extends DType, const O extends Known>(
    this: T.Typed<D>,
    options: T.Exactly<O, Known>,
  ): Along<S, O extends { readonly axis: infer Axis } ? Axis : undefined, T.Chosen<O, Results<D>[Rule]>>;
}

/** With no arguments the answer is a boolean, as an array's is. */
export type Asking<S extends ShardedType> = (() => boolean) & Reducing<S, T.ReductionOptions, "truth">;
