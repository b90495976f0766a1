// The library's functions as methods. `methods.ts` installs them, and the build gives each its function's doc comment.
import type { DType } from "../dtypes.ts";
import type * as O from "./option-types.ts";
import type * as T from "./static-types.ts";

/** Names the array class without importing it: its `array` is that class at `this["dtype"]`. */
export interface ArrayType {
  readonly dtype: DType;
  readonly array: unknown;
}

type Of<A extends ArrayType, D extends DType> = (A & { readonly dtype: D })["array"];
type Results<D extends DType> = T.Accumulated<D> & { same: D; position: "int64" };
type Rule = keyof Results<DType>;

type Method<A extends ArrayType, Args extends unknown[], R extends Rule = "same"> = <D extends DType>(
  this: T.Typed<D>,
  ...args: Args
) => Of<A, Results<D>[R]>;

/** Takes an axis or axes, options, or both, after the arguments in `Before`. */
interface Along<
  A extends ArrayType,
  Known extends { readonly axis?: unknown },
  R extends Rule,
  Before extends unknown[] = [],
> {
  <D extends DType>(this: T.Typed<D>, ...args: [...Before, axis?: Known["axis"]]): Of<A, Results<D>[R]>;
  <D extends DType, const Given extends Known>(
    this: T.Typed<D>,
    ...args: [...Before, options: T.Exactly<Given, Known>]
  ): Of<A, T.Chosen<Given, Results<D>[R]>>;
  <D extends DType, const Given extends Known>(
    this: T.Typed<D>,
    ...args: [...Before, axis: Known["axis"], options: T.Exactly<Given, Omit<Known, "axis">>]
  ): Of<A, T.Chosen<Given, Results<D>[R]>>;
}

type Axis<Given = number> = Given | { readonly axis?: Given };
type Whole = number | T.Typed;
type Diagonal = [k?: number | { readonly k?: number }];

export interface LibraryMethods<A extends ArrayType> {
  average: Along<A, O.AverageOptions, "average">;
  countNonzero: Along<A, T.ReductionOptions, "position">;
  kurtosis: Along<A, O.KurtosisOptions, "average">;
  logSumExp: Along<A, T.ReductionOptions, "average">;
  median: Along<A, O.MedianOptions, "average">;
  nanArgmax: Along<A, T.ReductionOptions, "position">;
  nanArgmin: Along<A, T.ReductionOptions, "position">;
  nanMax: Along<A, T.ReductionOptions, "same">;
  nanMean: Along<A, T.TotalOptions, "average">;
  nanMedian: Along<A, O.MedianOptions, "average">;
  nanMin: Along<A, T.ReductionOptions, "same">;
  nanProd: Along<A, T.TotalOptions, "total">;
  nanQuantile: Along<A, O.QuantileOptions, "average" | "same", [q: T.Operand]>;
  nanStd: Along<A, T.SpreadOptions, "spread">;
  nanSum: Along<A, T.TotalOptions, "total">;
  nanVar: Along<A, T.SpreadOptions, "spread">;
  percentile: Along<A, O.QuantileOptions, "average" | "same", [q: T.Operand]>;
  ptp: Along<A, O.MedianOptions, "same">;
  quantile: Along<A, O.QuantileOptions, "average" | "same", [q: T.Operand]>;
  skewness: Along<A, O.MomentOptions, "average">;
  softmax: Method<A, [axis?: Axis<T.Axes | null>], "average">;
  trace: Method<A, [offset?: number | O.DiagonalOptions], "total">;

  cumprod: Along<A, O.CumulativeOptions, "total">;
  cumsum: Along<A, O.CumulativeOptions, "total">;
  cumulativeMax: Along<A, O.RunningOptions, "same">;
  cumulativeMin: Along<A, O.RunningOptions, "same">;
  cumulativeProd: Along<A, O.CumulativeOptions, "total">;
  cumulativeSum: Along<A, O.CumulativeOptions, "total">;
  diff: Method<A, [options?: number | { readonly n?: number; readonly axis?: number }]>;

  argsort: Method<A, [options?: number | null | O.SortOptions], "position">;
  /** A sorted copy. Unlike NumPy's method and JavaScript's, it leaves the array as it is. */
  sort: Method<A, [options?: number | null | O.SortOptions]>;
  topK<D extends DType>(
    this: T.Typed<D>,
    k: Whole,
    options?: number | null | O.TopKOptions,
  ): { values: Of<A, D>; indices: Of<A, "int64"> };
  nonzero(): Of<A, "int64">[];
  take: Method<A, [indices: T.Operand, options?: number | null | O.TakeOptions]>;
  takeAlongAxis: Method<A, [indices: T.Operand, axis?: Axis<number | null>]>;

  diagonal: Method<A, [offset?: number | O.DiagonalOptions]>;
  flatten: Method<A, []>;
  moveaxis: Method<A, [source: T.Axes, destination: T.Axes]>;
  ravel: Method<A, []>;
  repeat: Method<A, [repeats: T.Operand, axis?: Axis<number | null>]>;
  roll: Method<A, [shift: Whole | readonly Whole[], axis?: Axis<T.Axes | null>]>;
  swapaxes: Method<A, [first: number, second: number]>;
  tile: Method<A, [repetitions: Whole | readonly Whole[]]>;
  tril: Method<A, Diagonal>;
  triu: Method<A, Diagonal>;
  unstack<D extends DType>(this: T.Typed<D>, axis?: Axis): Of<A, D>[];

  dot<D extends DType, B extends T.Operand>(this: T.Typed<D>, other: B): Of<A, T.Promote<D, T.KindOf<B>>>;
  isClose(other: T.Operand, options?: O.Tolerances): Of<A, "bool">;
}
