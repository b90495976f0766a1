// The options that a function shares with the method of its name.
import type { DType } from "../dtypes.ts";
import type { QuantileMethod } from "../sorting/quantile-methods.ts";
import type * as T from "./static-types.ts";

/** Options of every cumulative function. */
export interface RunningOptions {
  /** The axis to run along. */
  readonly axis?: number | null;
  /** Bools that broadcast to the array. Where they are false, the result stays as it was. */
  readonly where?: T.Operand;
}

/** Options of the running sums and products. */
export interface CumulativeOptions extends RunningOptions {
  /** The dtype to compute in. Integers go to 64 bits by default. */
  readonly dtype?: DType;
  /** Puts the total of no elements first, so that the axis grows by one. */
  readonly includeInitial?: boolean;
}

/** Options of `take`. */
export interface TakeOptions {
  /** Without it the array is flattened. */
  readonly axis?: number | null;
  /** What an index out of range does: it is an `IndexError` (the default), wraps round, or stops at the ends. */
  readonly mode?: "raise" | "wrap" | "clip";
}

/** The options of `partition`. */
export interface PartitionOptions {
  /** The last by default. `null` flattens the array first. */
  readonly axis?: number | null;
}

/** The options of `sort`. */
export interface SortOptions extends PartitionOptions {
  /** Puts the greatest first. NaN stays last, and equal elements still keep their order. */
  readonly descending?: boolean;
  /** Whether equal elements must keep their order, as by default. */
  readonly stable?: boolean;
}

/** The options of `topK`. */
export interface TopKOptions extends PartitionOptions {
  /** `false` takes the least elements. */
  readonly largest?: boolean;
}

/** The options of `median`. */
export type MedianOptions = Omit<T.ReductionOptions, "where">;

/** The options of `quantile`. */
export interface QuantileOptions<Method extends QuantileMethod = QuantileMethod> extends MedianOptions {
  /** How to estimate between two elements, by NumPy's name for it. `"linear"` by default. */
  readonly method?: Method;
}

/** Which diagonal, and of which two axes. */
export interface DiagonalOptions {
  readonly offset?: number;
  readonly axis1?: number;
  readonly axis2?: number;
}

/** How near counts as close: within `atol + rtol * abs(b)`. */
export interface Tolerances {
  readonly rtol?: number | T.Typed;
  readonly atol?: number | T.Typed;
  readonly equalNan?: boolean;
}

/** The options of `skewness` and `kurtosis`. */
export interface MomentOptions extends MedianOptions {
  /** Whether to leave the sample's bias uncorrected, as by default. */
  readonly bias?: boolean;
}

/** The options of `kurtosis`. */
export interface KurtosisOptions extends MomentOptions {
  /** Whether to subtract 3, as by default, so that a normal distribution has 0. */
  readonly fisher?: boolean;
}

/** The options of `average`. */
export interface AverageOptions extends MedianOptions {
  /** Of the array's shape, or of the shape of the reduced axes. */
  readonly weights?: T.Operand;
}
