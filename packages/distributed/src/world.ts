import { type DType, LanewiseError, ShapeError } from "@lanewise/core";
import { type NDArray, synchronize } from "@lanewise/core/api";
import {
  asValue,
  checkChoice,
  copy,
  loadRows,
  onValues,
  optionsOrFirst,
  show,
  type T,
  unwrap,
  type Value,
  wrap,
} from "@lanewise/core/values";
import { allReduce, OPERATIONS, type ReduceOperation, reduceScatter } from "./combining.ts";
import type { Job } from "./job.ts";
import { broadcast, compareRows, joinRows } from "./movement.ts";
import { evenShares, startsOf } from "./rows.ts";
import { ShardedArray } from "./sharded-array.ts";
import { checkRank, Sharding } from "./sharding.ts";

export type { ReduceOperation };

type How<Operation> = Operation | { readonly op?: Operation };

type Reduced<D extends DType, Operation> = Operation extends "any" | "all"
  ? "bool"
  : Operation extends "mean"
    ? T.Accumulated<D>["average"]
    : D;

function reduction(operation: string, x: unknown, how: unknown): [Value, ReduceOperation] {
  const { op = "sum" } = optionsOrFirst(operation, how, ["op"]);
  return [asValue(operation, unwrap(x)), checkChoice(operation, "op", op, OPERATIONS)];
}

function refuseTags(operation: string, tags: readonly unknown[]): void {
  if (tags.length > 0)
    throw new TypeError(`${operation}: there are no tags. Arrays arrive in the order that they were sent.`);
}

/**
 * The processes of a job, each of which is a rank. Every rank must make the same calls in the same order, apart from `send`
 * and `receive`. If their arguments do not match, or one of them fails, the call throws on every rank.
 */
export class World {
  /** This process's number, from 0. */
  readonly rank: number;
  /** How many ranks there are. */
  readonly size: number;
  /** Its number among the ranks on its machine. */
  readonly localRank: number;
  readonly #job: Job;
  readonly #toSelf: Value[] = [];

  /** `init()` makes the only one. */
  constructor(job: Job) {
    this.rank = job.rank;
    this.size = job.size;
    this.localRank = job.localRank;
    this.#job = job;
  }

  /** Combines the ranks' arrays element by element, and gives every rank the result. It is their sum by default. */
  allReduce<X extends T.Operand, Operation extends ReduceOperation = "sum">(
    x: X,
    options?: How<Operation>,
  ): NDArray<Reduced<T.DTypeOf<X>, Operation>> {
    return wrap(allReduce(this.#job, "allReduce", () => reduction("allReduce", x, options)));
  }

  /** As `allReduce`, but each rank gets only its share of the rows. The first ranks get one more if need be. */
  reduceScatter<X extends T.Operand, Operation extends ReduceOperation = "sum">(
    x: X,
    options?: How<Operation>,
  ): NDArray<Reduced<T.DTypeOf<X>, Operation>> {
    return wrap(reduceScatter(this.#job, () => reduction("reduceScatter", x, options)));
  }

  /** Gives every rank a copy of the root's array. The root is rank 0 by default, and the others may pass `null`. */
  broadcast<X extends T.Operand = NDArray>(
    x: X | null | undefined,
    options?: number | { readonly root?: number },
  ): NDArray<T.DTypeOf<X>> {
    const prepare = () => {
      const root = checkRank("broadcast", this.#job, optionsOrFirst("broadcast", options, ["root"]).root ?? 0);
      return { root, x: root === this.rank ? asValue("broadcast", unwrap(x)) : undefined };
    };
    return wrap(broadcast(this.#job, prepare));
  }

  /** Joins the ranks' arrays along the first axis, whose lengths may differ. A number or a 0-d array counts as one row. */
  allGather<X extends T.Operand>(x: X): NDArray<T.DTypeOf<X>> {
    const [rows, counts] = compareRows(this.#job, "allGather", () => unwrap(x), true);
    return wrap(joinRows(this.#job, "allGather", () => rows, counts));
  }

  /** Sends a copy of an array to a rank. It does not wait for that rank's `receive`. */
  send(x: T.Operand, to: number, ...tags: []): void {
    refuseTags("send", tags);
    const [value, peer] = [asValue("send", unwrap(x)), checkRank("send", this.#job, to)];
    if (peer === this.rank) this.#toSelf.push(copy(value));
    else this.#job.send(value, peer);
  }

  /** Waits for the next array that a rank has sent to this one. */
  receive(from: number, ...tags: []): NDArray {
    refuseTags("receive", tags);
    const peer = checkRank("receive", this.#job, from);
    const value = peer === this.rank ? this.#toSelf.shift() : this.#job.receive(peer);
    if (value) return wrap(value);
    throw new LanewiseError(`receive: rank ${peer} is this one, and has sent itself nothing.`);
  }

  /** Waits until every rank has come here, and has finished its queued work. */
  barrier(): void {
    this.#job.agree("barrier", () => {
      synchronize();
      return { terms: {} };
    });
  }

  /** One array made of every rank's rows, in the order of the ranks. Each may have any number, or none. It copies no array. */
  shard<X extends T.Operand>(localRows: X): ShardedArray<T.DTypeOf<X>> {
    const [rows, counts] = compareRows(this.#job, "shard", () => unwrap(localRows));
    return new ShardedArray(new Sharding(this.#job, counts), wrap(rows));
  }

  /** The array in a `.npy` file, of which each rank reads only its share of the rows. The options are `load`'s. */
  load<const O extends T.CreationOptions = object>(
    path: string | URL,
    options?: T.Exactly<O, T.CreationOptions>,
  ): ShardedArray<T.Chosen<O, DType>> {
    const { rank, size } = this;
    const { local, counts } = this.#job.agree("load", () => {
      let counts: number[] = [];
      let whole: readonly number[] = [];
      const choose = (shape: readonly number[]): [number, number] => {
        if (shape.length === 0)
          throw new ShapeError(`load: ${show(String(path))} holds a 0-d array, which has no rows to share out.`);
        [whole, counts] = [shape, evenShares(shape[0], size)];
        return [startsOf(counts)[rank], counts[rank]];
      };
      const local = onValues((given: unknown) => loadRows(path, given, choose), [options]) as NDArray<never>;
      return { local, counts, terms: { dtype: local.dtype, shape: whole } };
    });
    return new ShardedArray(new Sharding(this.#job, counts), local);
  }
}
