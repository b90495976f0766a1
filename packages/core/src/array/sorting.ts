import type { DType } from "../dtypes.ts";
import * as quantiles from "../sorting/quantile.ts";
import type { CHOOSING, QuantileMethod } from "../sorting/quantile-methods.ts";
import * as searches from "../sorting/search.ts";
import * as sorts from "../sorting/sort.ts";
import * as distinct from "../sorting/unique.ts";
import { face } from "./face.ts";
import type { NDArray } from "./ndarray.ts";
import type { MedianOptions, PartitionOptions, QuantileOptions, SortOptions, TopKOptions } from "./option-types.ts";
import type * as T from "./static-types.ts";

type Same<X> = NDArray<T.DTypeOf<X>>;
type Positions = NDArray<"int64">;
type Average<X> = T.Accumulated<T.DTypeOf<X>>["average"];

/** The options, or an axis and then the other options. */
export type AlongAxis<Options> = [options?: Options] | [axis: number | null, options?: Omit<Options, "axis">];

/** The options of `searchsorted`. */
export interface SearchOptions {
  /** Whether a value goes before its equals, as by default, or after them. */
  readonly side?: "left" | "right";
  /** The positions that sort the array, if it is not sorted itself. */
  readonly sorter?: T.Operand;
}

/** The options of `unique`. */
export interface UniqueOptions {
  readonly returnIndex?: boolean;
  readonly returnInverse?: boolean;
  readonly returnCounts?: boolean;
  /** Finds the distinct slices along this axis, in lexicographic order. */
  readonly axis?: number | null;
  /** Whether all NaNs count as one value, as by default. */
  readonly equalNan?: boolean;
}

/** The distinct values of an array, with where and how often they occur. */
export interface UniqueResult<D extends DType> {
  /** The distinct values, sorted. */
  readonly values: NDArray<D>;
  /** Where each first occurs in the flattened array. */
  readonly indices: Positions;
  /** For each element, its position in `values`. */
  readonly inverseIndices: Positions;
  readonly counts: Positions;
}

type Extras<O> =
  | (O extends { readonly returnIndex: true } ? "indices" : never)
  | (O extends { readonly returnInverse: true } ? "inverseIndices" : never)
  | (O extends { readonly returnCounts: true } ? "counts" : never);

/** The signatures of `unique`, whose options decide what it returns. */
export interface Unique {
  <X extends T.Operand>(x: X): Same<X>;
  <X extends T.Operand, const O extends UniqueOptions>(
    x: X,
    options: T.Exactly<O, UniqueOptions>,
  ): [Extras<O>] extends [never] ? Same<X> : Pick<UniqueResult<T.DTypeOf<X>>, "values" | Extras<O>>;
}

/** The signatures of `median` and `nanMedian`. */
export interface Median {
  <X extends T.Operand>(x: X, options?: T.Axes | null | MedianOptions): NDArray<Average<X>>;
  <X extends T.Operand>(x: X, axis: T.Axes | null, options: Omit<MedianOptions, "axis">): NDArray<Average<X>>;
}

type Estimate<X, Method> = NDArray<Method extends keyof typeof CHOOSING ? T.DTypeOf<X> : Average<X>>;

/** The signatures of `quantile` and its family. */
export interface Quantile {
  <X extends T.Operand, Method extends QuantileMethod = "linear">(
    x: X,
    q: T.Operand,
    options?: T.Axes | null | QuantileOptions<Method>,
  ): Estimate<X, Method>;
  <X extends T.Operand, Method extends QuantileMethod = "linear">(
    x: X,
    q: T.Operand,
    axis: T.Axes | null,
    options: Omit<QuantileOptions<Method>, "axis">,
  ): Estimate<X, Method>;
}

/**
 * A sorted copy, along the last axis by default. NaN comes last, −0 equals 0, and complex numbers go by their real and
 * then their imaginary part. Options: `axis`, `descending`, `stable`.
 */
export const sort = face<<X extends T.Operand>(x: X, ...options: AlongAxis<SortOptions>) => Same<X>>(
  "sort",
  sorts.sort,
  3,
);

/** The positions that sort an axis, as `sort` orders it. Those of equal elements rise. Options: `axis`, `descending`, `stable`. */
export const argsort = face<(x: T.Operand, ...options: AlongAxis<SortOptions>) => Positions>(
  "argsort",
  sorts.argsort,
  3,
);

/**
 * The `k` greatest elements along an axis and their positions, best first, with ties in the order of position. NaN is
 * taken last. Options: `axis`, `largest`.
 */
export const topK = face<
  <X extends T.Operand>(
    x: X,
    k: number | T.Typed,
    ...options: AlongAxis<TopKOptions>
  ) => { values: Same<X>; indices: Positions }
>("topK", sorts.topK, 4);

/**
 * A copy with the element of rank `kth`, or of each rank in a list, where a sort would put it: none before it is greater
 * and none after it less. The order of the rest depends on the device. Option: `axis`.
 */
export const partition = face<
  <X extends T.Operand>(x: X, kth: T.Operand, options?: number | null | PartitionOptions) => Same<X>
>("partition", sorts.partition, 3);

/** The positions that partition an axis around the rank `kth`, or each rank in a list. Option: `axis`. */
export const argpartition = face<
  (x: T.Operand, kth: T.Operand, options?: number | null | PartitionOptions) => Positions
>("argpartition", sorts.argpartition, 3);

/** For each value, the position at which it would keep a sorted vector sorted. Options: `side`, `sorter`. */
export const searchsorted = face<(sorted: T.Operand, values: T.Operand, options?: SearchOptions) => Positions>(
  "searchsorted",
  searches.searchsorted,
);

/**
 * The bin of each element: `i` where `bins[i - 1] <= x < bins[i]`, or the reverse for falling bins. With `right`, a bin
 * has its greater edge and not its lesser one.
 */
export const digitize = face<(x: T.Operand, bins: T.Operand, options?: { readonly right?: boolean }) => Positions>(
  "digitize",
  searches.digitize,
);

/** Whether each element equals one of the candidates. NaN equals nothing. Option: `invert`. */
export const isin = face<
  (x: T.Operand, candidates: T.Operand, options?: { readonly invert?: boolean }) => NDArray<"bool">
>("isin", searches.isin);

/**
 * The distinct values, sorted, with all NaNs as one. Given `returnIndex`, `returnInverse` or `returnCounts`, it returns
 * `{ values }` with `indices`, `inverseIndices` or `counts`. Other options: `axis`, `equalNan`.
 */
export const unique = face<Unique>("unique", distinct.unique);

/** The distinct values, sorted. Each NaN is distinct. */
export const uniqueValues = face<<X extends T.Operand>(x: X) => Same<X>>("uniqueValues", distinct.uniqueValues, 1);

/** The distinct values, sorted, and how often each occurs: `{ values, counts }`. Each NaN is distinct. */
export const uniqueCounts = face<<X extends T.Operand>(x: X) => Pick<UniqueResult<T.DTypeOf<X>>, "values" | "counts">>(
  "uniqueCounts",
  distinct.uniqueCounts,
  1,
);

/** The distinct values, sorted, and each element's position among them: `{ values, inverseIndices }`. Each NaN is distinct. */
export const uniqueInverse = face<
  <X extends T.Operand>(x: X) => Pick<UniqueResult<T.DTypeOf<X>>, "values" | "inverseIndices">
>("uniqueInverse", distinct.uniqueInverse, 1);

/** `{ values, indices, inverseIndices, counts }` of the distinct values. `indices` has where each first occurs. */
export const uniqueAll = face<<X extends T.Operand>(x: X) => UniqueResult<T.DTypeOf<X>>>(
  "uniqueAll",
  distinct.uniqueAll,
  1,
);

/** The middle element, or the mean of the middle two. Any NaN makes it NaN. Options: `axis`, `keepDims`. */
export const median = face<Median>("median", quantiles.median, 3);

/**
 * The value below which the fraction `q` of the elements lies. The axes of `q` come first in the result, and any NaN
 * makes it NaN. Options: `axis`, `keepDims`, `method`.
 */
export const quantile = face<Quantile>("quantile", quantiles.quantile, 4);

/** As `quantile`, with `q` from 0 to 100. */
export const percentile = face<Quantile>("percentile", quantiles.percentile, 4);

/** The median of the elements that are not NaN. */
export const nanMedian = face<Median>("nanMedian", quantiles.nanMedian, 3);

/** The quantiles of the elements that are not NaN. */
export const nanQuantile = face<Quantile>("nanQuantile", quantiles.nanQuantile, 4);

/** The percentiles of the elements that are not NaN. */
export const nanPercentile = face<Quantile>("nanPercentile", quantiles.nanPercentile, 4);
