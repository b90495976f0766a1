import type { Memory, Term } from "@lanewise/compiler";
import type { Runtime } from "../device/runtime.ts";
import type { DType } from "../dtypes.ts";
import type { Source } from "../kernels/template.ts";
import type { Buffer } from "../memory/buffer.ts";
import { elementOf, type Key, keyOf, precedes } from "./sort-keys.ts";

/** Elements that lie side by side. */
export interface Span {
  readonly buffer: Buffer;
  readonly offset: number;
}

/** What decides a sort's code. */
export interface SortVariant {
  readonly dtype: DType;
  /** Whether the output has each element's position in its row, as int64, in place of the element. Complex numbers need it. */
  readonly givesPositions: boolean;
}

/** Orders each row of a row-major matrix into `output`. Positions of equal elements always rise. */
export interface SortJob extends SortVariant {
  readonly input: Span;
  readonly rows: number;
  readonly length: number;
  readonly descending: boolean;
  /** Whether 0 and −0, the only equal elements that can be told apart, must keep their order. */
  readonly keepsZeroOrder: boolean;
  /** Only so many at the front of each row will be read. */
  readonly needed: number;
  readonly output: Buffer;
}

/** Finds where in `sorted` each query belongs, as int64. */
export interface SearchJob {
  readonly dtype: DType;
  readonly sorted: Span;
  readonly length: number;
  readonly queries: Span;
  readonly goesAfterEqual: boolean;
  readonly output: Buffer;
}

export interface SortingSchedules {
  sort(runtime: Runtime, job: SortJob): void;
  /**
   * Puts the elements of these rising ranks in place, with no greater one before and no lesser one after. It does
   * nothing, and returns false, where a sort is as quick.
   */
  partition?(runtime: Runtime, job: SortJob, ranks: readonly number[]): boolean;
  search(runtime: Runtime, job: SearchJob): void;
}

/** A sort's input and output, as its kernels see them. `at` counts through the whole matrix. */
export class SortEnds<Context extends { readonly job: SortJob }> {
  readonly rows: Term;
  readonly length: Term;
  readonly needed: Term;
  private readonly source: Source<Context>;
  private readonly variant: SortVariant;
  private readonly descending: Term;

  constructor(source: Source<Context>, variant: SortVariant) {
    this.source = source;
    this.variant = variant;
    this.rows = source.index("rows", ({ job }) => job.rows);
    this.length = source.index("length", ({ job }) => job.length);
    this.needed = source.index("needed", ({ job }) => job.needed);
    this.descending = source.scalar("descending", "bool", ({ job }) => job.descending);
  }

  element(at: Term): Term {
    const { source } = this;
    const input = source.buffer("input", this.variant.dtype, ({ job }) => job.input.buffer);
    return source.builder.load(input, source.index("offset", ({ job }) => job.input.offset).add(at));
  }

  key(at: Term): Key {
    return keyOf(this.element(at), this.descending, !this.variant.givesPositions);
  }

  /** Writes a result, given as a position or as a key. */
  write(at: Term, word: Term): void {
    const { dtype, givesPositions } = this.variant;
    this.source.builder.store(
      this.output,
      at,
      givesPositions ? word.to("int64") : elementOf(word, dtype, this.descending),
    );
  }

  /** Writes the result for an element of the input to each of these places. */
  carry(at: Term, position: Term, places: readonly Term[]): void {
    const result = this.variant.givesPositions ? position.to("int64") : this.element(at);
    for (const place of places) this.source.builder.store(this.output, place, result);
  }

  get output(): Memory {
    const { dtype, givesPositions } = this.variant;
    return this.source.buffer("output", givesPositions ? "int64" : dtype, ({ job }) => job.output);
  }
}

/** How many of the first `count` elements in the merge of two sorted runs come from the first, which wins ties. */
export function takenFromFirst(
  count: Term,
  [firstLength, secondLength]: readonly Term[],
  secondPrecedes: (inSecond: Term, inFirst: Term) => Term,
): Term {
  const { builder } = count;
  const low = builder.variable(count.sub(secondLength).max(0));
  const high = builder.variable(count.min(firstLength));
  builder.while(
    () => low.get().lt(high.get()),
    () => {
      const middle = low.get().add(high.get().sub(low.get()).div(2));
      const isTooMany = secondPrecedes(count.sub(1).sub(middle), middle);
      high.set(isTooMany.select(middle, high.get()));
      low.set(isTooMany.select(low.get(), middle.add(1)));
    },
  );
  return low.get();
}

/** Answers one query. Every query takes the same number of steps, so lanes and threads stay together. */
export function writeSearch(source: Source<SearchJob>, dtype: DType, at: Term): void {
  const { builder } = source;
  const keyIn = (name: "sorted" | "queries", position: Term): Key => {
    const memory = source.buffer(name, dtype, (job) => job[name].buffer);
    const offset = source.index(`${name}Offset`, (job) => job[name].offset);
    return keyOf(builder.load(memory, offset.add(position)), builder.constant("bool", false));
  };
  const query = keyIn("queries", at);
  const goesAfterEqual = source.scalar("goesAfterEqual", "bool", (job) => job.goesAfterEqual);
  const isPassed = (key: Key): Term => goesAfterEqual.select(precedes(query, key).not(), precedes(key, query));
  const first = builder.variable(builder.index(0));
  const candidates = builder.variable(source.index("candidates", (job) => job.length + 1));
  builder.while(
    () => candidates.get().gt(1),
    () => {
      const half = candidates.get().div(2);
      const next = first.get().add(half);
      first.set(isPassed(keyIn("sorted", next.sub(1))).select(next, first.get()));
      candidates.set(candidates.get().sub(half));
    },
  );
  builder.store(
    source.buffer("output", "int64", (job) => job.output),
    at,
    first.get().to("int64"),
  );
}
