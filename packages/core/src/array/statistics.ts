import type { DType } from "../dtypes.ts";
import * as covariance from "../statistics/covariance.ts";
import * as exponentials from "../statistics/exponentials.ts";
import * as missing from "../statistics/missing.ts";
import * as summaries from "../statistics/summaries.ts";
import { face } from "./face.ts";
import type { NDArray } from "./ndarray.ts";
import type { AverageOptions, KurtosisOptions, MomentOptions } from "./option-types.ts";
import type * as T from "./static-types.ts";

type Results<D extends DType> = T.Accumulated<D> & { same: D; count: "int64" };

/** A reduction with these options, whose result's dtype follows one of the rules unless the options name one. */
export interface Statistic<Known, Rule extends keyof Results<DType>> {
  <X extends T.Operand>(x: X, axis?: T.Axes | null): NDArray<Results<T.DTypeOf<X>>[Rule]>;
  <X extends T.Operand, const O extends Known>(
    x: X,
    options: T.Exactly<O, Known>,
  ): NDArray<T.Chosen<O, Results<T.DTypeOf<X>>[Rule]>>;
  <X extends T.Operand, const O extends Known>(
    x: X,
    axis: T.Axes | null | undefined,
    options: T.Exactly<O, Omit<Known, "axis">>,
  ): NDArray<T.Chosen<O, Results<T.DTypeOf<X>>[Rule]>>;
}

type Unmasked = Omit<T.ReductionOptions, "where">;
type Average<X> = NDArray<T.Accumulated<T.DTypeOf<X>>["average"]>;

/** The options of `corrcoef`. */
export interface CorrelationOptions {
  /** Whether each row is a variable, as by default. `false` takes one variable a column. */
  readonly rowVar?: boolean;
}

/** The options of `cov`. */
export interface CovarianceOptions extends CorrelationOptions {
  /** Subtracted from the count before dividing. 1 by default. */
  readonly correction?: number;
  /** How often each observation was made. */
  readonly fWeights?: T.Operand;
  /** How much each observation counts. */
  readonly aWeights?: T.Operand;
}

/** A statistic of each pair of the variables in one array, or in two. */
export interface Pairwise<Options> {
  <X extends T.Operand>(x: X, options?: Options): NDArray<T.Covariance<T.DTypeOf<X>>>;
  (x: T.Operand, y: T.Operand, options?: Options): NDArray<Exclude<T.Inexact, T.Half>>;
}

/** A function that scales an array along some axes, or along all. */
export type Normalising = <X extends T.Operand>(
  x: X,
  axis?: T.Axes | null | { readonly axis?: T.Axes | null },
) => Average<X>;

/** How many elements are not zero. */
export const countNonzero = face<Statistic<T.ReductionOptions, "count">>("countNonzero", summaries.countNonzero);
/** The greatest element less the least. */
export const ptp = face<Statistic<Unmasked, "same">>("ptp", summaries.ptp);
/** The mean, with `weights` of the array's shape or of the shape of the reduced axes. */
export const average = face<Statistic<AverageOptions, "average">>("average", summaries.average);
/** The third standardised moment. `{ bias: false }` gives the sample's estimate. */
export const skewness = face<Statistic<MomentOptions, "average">>("skewness", summaries.skewness);
/** The fourth standardised moment less 3, or with `{ fisher: false }` as it is. `{ bias: false }` gives the sample's estimate. */
export const kurtosis = face<Statistic<KurtosisOptions, "average">>("kurtosis", summaries.kurtosis);

/** The covariance matrix, with one variable a row unless `rowVar` is false. It also takes `correction`, `fWeights` and `aWeights`. */
export const cov = face<Pairwise<CovarianceOptions>>("cov", covariance.cov, 3);
/** Pearson's correlation matrix, with one variable a row unless `rowVar` is false. */
export const corrcoef = face<Pairwise<CorrelationOptions>>("corrcoef", covariance.corrcoef, 3);

/** `log(sum(exp(x)))`, without overflow. */
export const logSumExp = face<Statistic<T.ReductionOptions, "average">>("logSumExp", exponentials.logSumExp);
/** `exp(x)` over its sum along the axes, or along all, without overflow. */
export const softmax = face<Normalising>("softmax", exponentials.softmax);
/** The logarithm of `softmax`, without underflow. */
export const logSoftmax = face<Normalising>("logSoftmax", exponentials.logSoftmax);

/** The sum of the elements that are not NaN. */
export const nanSum = face<Statistic<T.TotalOptions, "total">>("nanSum", missing.nanSum);
/** The product of the elements that are not NaN. */
export const nanProd = face<Statistic<T.TotalOptions, "total">>("nanProd", missing.nanProd);
/** The mean of the elements that are not NaN. */
export const nanMean = face<Statistic<T.TotalOptions, "average">>("nanMean", missing.nanMean);
/** The variance of the elements that are not NaN. */
export const nanVar = face<Statistic<T.SpreadOptions, "spread">>("nanVar", missing.nanVar);
/** The standard deviation of the elements that are not NaN. */
export const nanStd = face<Statistic<T.SpreadOptions, "spread">>("nanStd", missing.nanStd);
/** The least element that is not NaN, or NaN if there is none. */
export const nanMin = face<Statistic<T.ReductionOptions, "same">>("nanMin", missing.nanMin);
/** The greatest element that is not NaN, or NaN if there is none. */
export const nanMax = face<Statistic<T.ReductionOptions, "same">>("nanMax", missing.nanMax);
/** The position of the first least element that is not NaN. It waits for the device, and throws if there is none. */
export const nanArgmin = face<Statistic<T.ReductionOptions, "count">>("nanArgmin", missing.nanArgmin);
/** The position of the first greatest element that is not NaN. It waits for the device, and throws if there is none. */
export const nanArgmax = face<Statistic<T.ReductionOptions, "count">>("nanArgmax", missing.nanArgmax);
