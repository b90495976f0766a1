import type { NDArray } from "./ndarray.ts";
import type * as T from "./static-types.ts";

/** A function whose result has its first operand's dtype. */
export type Keeps<Args extends unknown[]> = <X extends T.Operand>(x: X, ...args: Args) => NDArray<T.DTypeOf<X>>;

export type Common<A, B> = T.Promote<T.KindOf<A>, T.KindOf<B>>;

/** A function whose result has the common dtype of two operands. */
export type Product<Args extends unknown[] = []> = <A extends T.Operand, B extends T.Operand>(
  a: A,
  b: B,
  ...args: Args
) => NDArray<Common<A, B>>;

/** An array for each operand. */
export type Arrays<X extends readonly unknown[]> = { -readonly [At in keyof X]: NDArray<T.DTypeOf<X[At]>> };

/** The common dtype of a list of operands. Of a list whose length is unknown, it is whatever any two of them make. */
export type Joined<X> = X extends readonly [infer Only]
  ? T.DTypeOf<Only>
  : X extends readonly [infer First, infer Second, ...infer Rest]
    ? Joined<[T.Typed<Common<First, Second>>, ...Rest]>
    : X extends readonly (infer Item)[]
      ? Common<Item, Item>
      : T.DTypeOf<X>;
