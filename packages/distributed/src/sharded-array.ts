import { type DType, ShapeError } from "@lanewise/core";
import { type Device, NDArray, zeros } from "@lanewise/core/api";
import {
  atMost,
  type CovarianceOptions,
  checkWhole,
  type F,
  type HistogramOptions,
  join,
  optionsOrFirst,
  show,
  type T,
  unwrap,
  type Value,
  wrap,
} from "@lanewise/core/values";
import { type HaloOptions, halosOf } from "./halos.ts";
import { type Shard, wholeShapeOf } from "./local-operands.ts";
import { joinRows, moveRows } from "./movement.ts";
import { acrossRows, withWhole } from "./products.ts";
import { evenShares, startsOf } from "./rows.ts";
import type { Asking, ElementwiseMethods, Reducing, ShardedType } from "./shard-types.ts";
import { checkRank, Sharding } from "./sharding.ts";
import { byColumn, histogramOf } from "./statistics.ts";
import { together } from "./together.ts";

interface ThisClass extends ShardedType {
  readonly array: ShardedArray<this["dtype"]>;
}

type Mapped<Result> = [Result] extends [F.Scalar]
  ? ShardedArray<F.DTypeOfScalar<Result>>
  : [Result, keyof Result] extends [{ re: number; im: number }, "re" | "im"]
    ? ShardedArray<T.ComplexDType>
    : { -readonly [Key in keyof Result]: Mapped<Result[Key]> };

type Product<A extends DType, B> = T.Promote<A, T.KindOf<B>>;
type ByColumn<Options> = Omit<Options, "rowVar"> & { readonly rowVar?: false };

/** A sharded matrix or vector, transposed. It serves only as a factor. */
export interface TransposedShards<D extends DType = DType> {
  /** The product over the sharded rows, whole on every rank. The other factor has the same shards, or is whole. */
  mul<B extends T.Operand>(other: B, options?: T.ProductOptions): NDArray<Product<D, B>>;
  /** The same as `mul`. */
  matmul<B extends T.Operand>(other: B, options?: T.ProductOptions): NDArray<Product<D, B>>;
}

export interface ShardedArray<D extends DType = DType> extends ElementwiseMethods<ThisClass> {
  /** The sum. Over the first axis it is whole on every rank, and over others it stays sharded. So for each reduction. */
  sum: Reducing<ThisClass, T.TotalOptions, "total">;
  prod: Reducing<ThisClass, T.TotalOptions, "total">;
  mean: Reducing<ThisClass, T.TotalOptions, "average">;
  var: Reducing<ThisClass, T.SpreadOptions, "spread">;
  std: Reducing<ThisClass, T.SpreadOptions, "spread">;
  min: Reducing<ThisClass, T.ReductionOptions, "same">;
  max: Reducing<ThisClass, T.ReductionOptions, "same">;
  argmin: Reducing<ThisClass, T.ReductionOptions, "position">;
  argmax: Reducing<ThisClass, T.ReductionOptions, "position">;
  any: Asking<ThisClass>;
  all: Asking<ThisClass>;
  /** As an array's `map`. Further arguments may be sharded alike, or whole. */
  map<A extends DType, Args extends unknown[], Result extends F.Returned>(
    this: ShardedArray<A>,
    code: (element: T.ItemOf<A>, ...args: F.Elements<Args>) => Result,
    ...args: Args
  ): Mapped<Result>;
  where<A extends T.Operand, B extends T.Operand>(a: A, b: B): ShardedArray<T.Promote<T.KindOf<A>, T.KindOf<B>>>;
  clip<A extends DType, Min extends T.Operand = boolean, Max extends T.Operand = boolean>(
    this: ShardedArray<A>,
    min?: Min | null,
    max?: Max | null,
  ): ShardedArray<T.Promote<T.Promote<A, T.KindOf<Min>>, T.KindOf<Max>>>;
  astype<To extends DType>(dtype: To, options?: T.CastOptions): ShardedArray<To>;
  assign(value: T.Operand): this;
  copy(): ShardedArray<D>;
  eval(): this;
}

export let shardOf: (given: unknown) => Shard | undefined;

/** An array whose rows are spread over the ranks. `world.shard` and `world.load` make one. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the interface's methods come from shard-methods.ts.
export class ShardedArray<D extends DType = DType> {
  /** This rank's rows. A write to them is a write to the array. */
  readonly local: NDArray<D>;
  readonly #sharding: Sharding;

  static {
    shardOf = (given) =>
      given instanceof ShardedArray
        ? {
            sharding: given.#sharding,
            // It throws if the rows have been disposed of, which the other ranks may need to hear.
            get local() {
              return unwrap(given.local) as Value;
            },
          }
        : undefined;
  }

  constructor(sharding: Sharding, local: NDArray<D>) {
    if (!(sharding instanceof Sharding))
      throw new TypeError("ShardedArray: make one with world.shard() or world.load().");
    this.#sharding = sharding;
    this.local = local;
  }

  /** The length of each axis of the whole array. */
  get shape(): readonly number[] {
    return wholeShapeOf(own(this));
  }

  /** The number of axes. */
  get ndim(): number {
    return this.local.ndim;
  }

  /** The number of elements on all ranks. */
  get size(): number {
    return this.shape.reduce((a, b) => a * b);
  }

  /** The type of the elements. */
  get dtype(): D {
    return this.local.dtype;
  }

  /** Where this rank's rows are. */
  get device(): Device {
    return this.local.device;
  }

  /** How many rows each rank has. */
  get counts(): readonly number[] {
    return this.#sharding.counts;
  }

  /** The number of this rank's first row in the whole array. */
  get offset(): number {
    return this.#sharding.first;
  }

  /** The same as `transpose()`. */
  get T(): TransposedShards<D> {
    return this.transpose();
  }

  /** The transpose, as a factor: `x.transpose().mul(y)`. */
  transpose(...none: []): TransposedShards<D> {
    atMost("transpose", 0, none);
    const mul = (other: unknown, options: unknown): NDArray<never> =>
      together("mul", own(this), [options], () => acrossRows(own(this), shardOf(other) ?? other, options));
    return { mul, matmul: mul };
  }

  /** The product of linear algebra with a matrix, vector or number that every rank has whole. */
  mul<A extends DType, B extends T.Operand>(
    this: ShardedArray<A>,
    other: B,
    options?: T.ProductOptions,
  ): ShardedArray<Product<A, B>> {
    return this.withLocal(withWhole("mul", own(this), shardOf(other) ?? other, options));
  }

  /** As `mul`, and the shard may be a stack of matrices. */
  matmul<A extends DType, B extends T.Operand>(
    this: ShardedArray<A>,
    other: B,
    options?: T.ProductOptions,
  ): ShardedArray<Product<A, B>> {
    return this.withLocal(withWhole("matmul", own(this), shardOf(other) ?? other, options));
  }

  /** The covariance matrix of the columns, whole on every rank. The rows are the observations. */
  cov<A extends DType>(this: ShardedArray<A>, options?: ByColumn<CovarianceOptions>): NDArray<T.Covariance<A>> {
    return byColumn("cov", own(this), options, shardOf);
  }

  /** The correlation matrix of the columns, whole on every rank. */
  corrcoef<A extends DType>(this: ShardedArray<A>, options?: ByColumn<object>): NDArray<T.Covariance<A>> {
    return byColumn("corrcoef", own(this), options, shardOf);
  }

  /** The histogram of all elements, whole on every rank. Its `weights` are sharded alike, or whole. */
  histogram(options?: T.Operand | HistogramOptions): { hist: NDArray; binEdges: NDArray } {
    return histogramOf(own(this), options, shardOf);
  }

  /** Indexes the later axes, as in `x.get(":", 0)`. The first index must be `":"`. */
  get(...index: [rows: ":", ...others: T.Index[]]): ShardedArray<D> {
    const rowsAfter = (rows: number): number =>
      zeros(this.shape.with(0, rows), { like: this.local }).get(...index).shape[0];
    // Index arrays with a slice between them would put their axis first.
    if (index[0] !== ":" || rowsAfter(0) !== 0 || rowsAfter(1) !== 1)
      throw new ShapeError(
        `get: the rows of a sharded array must stay its first axis, so begin with ":". Or index gather().`,
      );
    return this.withLocal(this.local.get(...index));
  }

  /** The `width` rows before this rank's and the `width` after them, from the ranks that have them. */
  halos(width = 1, options?: HaloOptions): { before: NDArray<D>; after: NDArray<D> } {
    const [before, after] = halosOf("halos", own(this).local, this.#sharding, width, options);
    return { before: wrap(before), after: wrap(after) };
  }

  /** This rank's rows between their halos, for a stencil. */
  withHalos(width = 1, options?: HaloOptions): NDArray<D> {
    const { local } = own(this);
    const [before, after] = halosOf("withHalos", local, this.#sharding, width, options);
    return wrap(join("withHalos", [before, local, after], 0, local.dtype));
  }

  /** An array with these shards and other contents, as after a stencil. No rank waits for another. */
  withLocal<E extends DType>(rows: NDArray<E>): ShardedArray<E> {
    const { count } = this.#sharding;
    if (!(rows instanceof NDArray)) throw new TypeError(`withLocal: it takes an array, not ${show(rows)}.`);
    if (rows.shape[0] === count) return new ShardedArray(this.#sharding, rows);
    throw new ShapeError(
      `withLocal: this rank has ${count} rows, so it cannot take the shape ${show(rows.shape)}. Use world.shard().`,
    );
  }

  /** The same array with so many rows on each rank, or with even shards. */
  reshard(counts?: readonly number[]): ShardedArray<D> {
    const { job, rows } = this.#sharding;
    const wanted =
      counts === undefined
        ? evenShares(rows, job.size)
        : Array.from(counts, (count) => checkWhole("reshard", "each count", count, 0));
    if (wanted.length !== job.size || startsOf(wanted)[job.size] !== rows)
      throw new ShapeError(
        `reshard: ${show(wanted)} must have a count for each of ${job.size} ranks, and add up to ${rows} rows.`,
      );
    return new ShardedArray(
      new Sharding(job, wanted),
      wrap(moveRows(job, "reshard", own(this).local, this.counts, wanted)),
    );
  }

  /** The whole array, on every rank, or only on the `root`. */
  gather(): NDArray<D>;
  gather(options: number | { readonly root: number }): NDArray<D> | undefined;
  gather(options?: unknown): NDArray<D> | undefined {
    const { job, counts, rows } = this.#sharding;
    const { root } = optionsOrFirst("gather", options, ["root"]);
    if (root === undefined) return wrap(joinRows(job, "gather", () => own(this).local, counts));
    const wanted = counts.map(() => 0).with(checkRank("gather", job, root), rows);
    const whole = moveRows(job, "gather", own(this).local, counts, wanted);
    return job.rank === root ? wrap(whole) : undefined;
  }

  /** Gives this rank's memory back now. This is optional. */
  dispose(): void {
    this.local.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** Its shape and shards, and this rank's rows. */
  toString(): string {
    return `ShardedArray of shape ${show(this.shape)} in shards of ${show(this.counts)} rows. Here: ${this.local}`;
  }
}

export const own = (array: unknown): Shard => shardOf(array) as Shard;
