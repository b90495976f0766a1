import type { DefaultFloat } from "../dtypes.ts";
import * as taking from "../ops/take.ts";
import * as compaction from "../scans/compaction.ts";
import * as counting from "../scans/counting.ts";
import * as cumulative from "../scans/cumulative.ts";
import * as histograms from "../scans/histograms.ts";
import { ANY, face } from "./face.ts";
import type { NDArray } from "./ndarray.ts";
import type { CumulativeOptions, RunningOptions, TakeOptions } from "./option-types.ts";
import type * as T from "./static-types.ts";

type Total<X> = T.Accumulated<T.DTypeOf<X>>["total"];
type Same<X> = NDArray<T.DTypeOf<X>>;
type AxisArgument = number | null | { readonly axis?: number | null };

/** A running sum or product. */
interface Cumulative {
  <X extends T.Operand>(x: X, axis?: number | null): NDArray<Total<X>>;
  <X extends T.Operand, const O extends CumulativeOptions>(
    x: X,
    options: T.Exactly<O, CumulativeOptions>,
  ): NDArray<T.Chosen<O, Total<X>>>;
  <X extends T.Operand, const O extends CumulativeOptions>(
    x: X,
    axis: number | null | undefined,
    options: T.Exactly<O, Omit<CumulativeOptions, "axis">>,
  ): NDArray<T.Chosen<O, Total<X>>>;
}

/** A running maximum or minimum. */
interface RunningExtreme {
  <X extends T.Operand>(x: X, options?: number | null | RunningOptions): Same<X>;
  <X extends T.Operand>(x: X, axis: number | null | undefined, options: Omit<RunningOptions, "axis">): Same<X>;
}

/** The sum up to each element along `axis`, which only a vector may leave out. Options: `axis`, `dtype`, `includeInitial`, `where`. */
export const cumulativeSum = face<Cumulative>("cumulativeSum", cumulative.cumulativeSum);

/** The product up to each element, with the options of `cumulativeSum`. */
export const cumulativeProd = face<Cumulative>("cumulativeProd", cumulative.cumulativeProd);

/** As `cumulativeSum`, except that without an axis the array is flattened. */
export const cumsum = face<Cumulative>("cumsum", cumulative.cumsum);

/** As `cumulativeProd`, except that without an axis the array is flattened. */
export const cumprod = face<Cumulative>("cumprod", cumulative.cumprod);

/** As `cumsum`, with NaN taken for 0. */
export const nanCumulativeSum = face<Cumulative>("nanCumulativeSum", cumulative.nanCumulativeSum);

/** As `cumprod`, with NaN taken for 1. */
export const nanCumulativeProd = face<Cumulative>("nanCumulativeProd", cumulative.nanCumulativeProd);

/** The greatest element so far along `axis`, which only a vector may leave out. It is NaN from the first NaN on. */
export const cumulativeMax = face<RunningExtreme>("cumulativeMax", cumulative.cumulativeMax);

/** The least element so far along `axis`, which only a vector may leave out. It is NaN from the first NaN on. */
export const cumulativeMin = face<RunningExtreme>("cumulativeMin", cumulative.cumulativeMin);

/** For each axis, the positions of the non-zero elements, in row-major order. It waits for their count. */
export const nonzero = face<(x: T.Operand) => NDArray<"int64">[]>("nonzero", compaction.nonzero);

/** The positions of the non-zero elements in the flattened array. */
export const flatNonzero = face<(x: T.Operand) => NDArray<"int64">>("flatNonzero", compaction.flatNonzero);

/** The index of each non-zero element, one to a row. */
export const argwhere = face<(x: T.Operand) => NDArray<"int64">>("argwhere", compaction.argwhere);

/** Lays vectors of indices or bools along an axis each, so that `a.get(...ix(rows, columns))` is the block that they cross in. */
export const ix = face<(...vectors: T.Operand[]) => NDArray[]>("ix", taking.ix, ANY);

/** The slices at the indices along `axis`, or without one the elements of the flattened array. Options: `axis`, `mode`. */
export const take = face<
  <X extends T.Operand>(x: X, indices: T.Operand, options?: number | null | TakeOptions) => Same<X>
>("take", taking.take);

/** From each line along `axis` (the last by default), the elements at that line's own indices, such as `argsort` gives. */
export const takeAlongAxis = face<<X extends T.Operand>(x: X, indices: T.Operand, axis?: AxisArgument) => Same<X>>(
  "takeAlongAxis",
  taking.takeAlongAxis,
);

/** Writes values where `takeAlongAxis` would read. Among repeated indices the last wins. */
export const putAlongAxis = face<(x: T.Typed, indices: T.Operand, values: T.Operand, axis?: AxisArgument) => void>(
  "putAlongAxis",
  taking.putAlongAxis,
);

/** Repeats each slice along `axis`, or without one each element, a number of times or by a count of its own. */
export const repeat = face<<X extends T.Operand>(x: X, repeats: T.Operand, axis?: AxisArgument) => Same<X>>(
  "repeat",
  counting.repeat,
);

/** Options of `bincount`. */
export interface BincountOptions {
  /** What each element counts for. */
  readonly weights?: T.Operand;
  /** The least length of the result. */
  readonly minLength?: number | T.Typed;
}

/** How often each integer from 0 up occurs in a vector, or the sum of its `weights`. Options: `weights`, `minLength`. */
export const bincount = face<{
  (x: T.Operand, options?: BincountOptions & { readonly weights?: undefined }): NDArray<"int64">;
  (x: T.Operand, options: BincountOptions & { readonly weights: T.Operand }): NDArray<DefaultFloat>;
  (x: T.Operand, options?: BincountOptions): NDArray<"int64" | DefaultFloat>;
}>("bincount", counting.bincount);

type Range = readonly (number | T.Typed)[] | T.Typed;

/** Options of `histogram`. */
export interface HistogramOptions {
  /** A count of equal bins, 10 by default, or their edges. */
  readonly bins?: T.Operand;
  /** The ends of equal bins. By default, the least and the greatest element. */
  readonly range?: Range | null;
  /** What each element counts for. */
  readonly weights?: T.Operand;
  /** Scales the result so that its integral is 1. */
  readonly density?: boolean;
}

/** Options of `histogram2d`. */
export interface Histogram2dOptions extends Omit<HistogramOptions, "range"> {
  /** A range for each variable. */
  readonly range?: readonly (Range | null)[] | null;
}

type Unweighted = HistogramOptions & { readonly weights?: undefined; readonly density?: false };

/**
 * Counts the elements in bins, each of which has its left edge, and the last its right one too.
 * Options: `bins` (which may be given alone), `range`, `weights`, `density`.
 */
export const histogram = face<{
  (x: T.Operand, options?: number | T.List | T.Typed | Unweighted): { hist: NDArray<"int64">; binEdges: NDArray };
  (x: T.Operand, options: T.Operand | HistogramOptions): { hist: NDArray; binEdges: NDArray };
}>("histogram", histograms.histogram, 2);

/** Counts the points (x, y) in a grid, with x down its rows. The options are `histogram`'s, and `bins` may be a pair. */
export const histogram2d = face<
  (
    x: T.Operand,
    y: T.Operand,
    options?: T.Operand | Histogram2dOptions,
  ) => { hist: NDArray<DefaultFloat>; xEdges: NDArray; yEdges: NDArray }
>("histogram2d", histograms.histogram2d);
