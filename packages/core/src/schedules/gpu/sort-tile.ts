import { type Builder, type Cell, isFloat, type Memory, type Term } from "@lanewise/compiler";
import { BELOW_ZERO, greatestOf, type Key, keyWordsOf, precedes, selectKey, type Word } from "../sort-keys.ts";
import { type SortVariant, takenFromFirst } from "../sorting.ts";

export interface TileVariant extends SortVariant {
  readonly groupSize: number;
  /** Odd, so that threads that each start at their own items use different banks of shared memory. */
  readonly itemsPerThread: number;
  readonly indexBits: 32 | 64;
}

/** An item is a key, and then its position if that is wanted. The sort is stable, so positions are never compared. */
export function itemWordsOf({ dtype, givesPositions, indexBits }: Omit<TileVariant, "itemsPerThread">): Word[] {
  return givesPositions ? [...keyWordsOf(dtype), `int${indexBits}`] : keyWordsOf(dtype);
}

export function itemPrecedes({ dtype, givesPositions }: SortVariant, a: Key, b: Key): Term {
  if (givesPositions) return precedes(a.slice(0, -1), b.slice(0, -1));
  return isFloat(dtype) ? precedes(a, b).and(a[0].ne(BELOW_ZERO).or(b[0].ne(0))) : precedes(a, b);
}

/** A group's items: in shared memory, and a few neighbours in each thread's registers. */
export class SortTile {
  readonly size: number;
  readonly thread: Term;
  /** Where the thread's own items begin. */
  readonly own: Term;
  /** An item that no other follows. */
  readonly padding: Key;
  private readonly builder: Builder;
  private readonly variant: TileVariant;
  private readonly shared: Memory[];
  private readonly held: Cell[][];

  constructor(builder: Builder, variant: TileVariant) {
    const words = itemWordsOf(variant);
    this.builder = builder;
    this.variant = variant;
    this.size = variant.groupSize * variant.itemsPerThread;
    this.thread = builder.position("thread");
    this.own = this.thread.mul(variant.itemsPerThread);
    this.padding = words.map((word) => builder.constant(word, greatestOf(word)));
    this.shared = words.map((word) => builder.scratch("shared", word, this.size));
    this.held = Array.from({ length: variant.itemsPerThread }, () =>
      this.padding.map((word) => builder.variable(word)),
    );
  }

  load(cell: Term): Key {
    return this.shared.map((memory) => this.builder.load(memory, cell));
  }

  /** Fills the tile, with neighbouring threads at neighbouring cells. All loads are under way before the first is awaited. */
  fill(fetch: (cell: Term, keep: (item: Key) => void) => void): void {
    const cells = this.held.map((_, at) => this.thread.add(at * this.variant.groupSize));
    for (const [at, cell] of cells.entries()) fetch(cell, (item) => this.hold(at, item));
    for (const [at, cell] of cells.entries()) this.store(cell, this.item(at));
    this.builder.barrier();
  }

  /** Visits the cells below `count`, with neighbouring threads at neighbouring cells. */
  drain(count: Term, visit: (cell: Term) => void): void {
    this.builder.for(this.thread, count, this.variant.groupSize, visit);
  }

  /** Each thread sorts its own cells into its registers. Swapping only neighbours keeps that stable. */
  sortOwn(): void {
    const items = this.held.map((_, at) => this.load(this.own.add(at)));
    for (let round = 0; round < items.length; round++) {
      for (let at = round % 2; at + 1 < items.length; at += 2) {
        const [a, b] = [items[at], items[at + 1]];
        const swaps = itemPrecedes(this.variant, b, a);
        items.splice(at, 2, selectKey(swaps, b, a), selectKey(swaps, a, b));
      }
    }
    for (const [at, item] of items.entries()) this.hold(at, item);
  }

  /** Each thread takes into its registers what follows the first `skipped` items in the merge of two adjacent runs. */
  merge(begin: Term, lengths: readonly Term[], skipped: Term): void {
    const middle = begin.add(lengths[0]);
    const end = middle.add(lengths[1]);
    const taken = takenFromFirst(skipped, lengths, (inSecond, inFirst) =>
      itemPrecedes(this.variant, this.load(middle.add(inSecond)), this.load(begin.add(inFirst))),
    );
    const headAt = (cell: Term): Key => this.load(cell.min(this.size - 1));
    let [first, second] = [begin.add(taken), middle.add(skipped).sub(taken)];
    let [a, b] = [headAt(first), headAt(second)];
    for (let at = 0; at < this.held.length; at++) {
      const takesSecond = second.lt(end).and(first.ge(middle).or(itemPrecedes(this.variant, b, a)));
      this.hold(at, selectKey(takesSecond, b, a));
      const next = takesSecond.select(second, first).add(1);
      const head = headAt(next);
      [first, second] = [takesSecond.select(first, next), takesSecond.select(next, second)];
      [a, b] = [selectKey(takesSecond, a, head), selectKey(takesSecond, head, b)];
    }
  }

  /** Writes each thread's registers to its own cells. */
  publish(): void {
    this.builder.barrier();
    for (let at = 0; at < this.held.length; at++) this.store(this.own.add(at), this.item(at));
    this.builder.barrier();
  }

  private store(cell: Term, item: Key): void {
    for (const [at, memory] of this.shared.entries()) this.builder.store(memory, cell, item[at]);
  }

  private item(at: number): Key {
    return this.held[at].map((cell) => cell.get());
  }

  private hold(at: number, item: Key): void {
    for (const [word, cell] of this.held[at].entries()) cell.set(item[word]);
  }
}
