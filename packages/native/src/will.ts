import { addon } from "./addon.ts";
import { builtin } from "./builtin.ts";

/** A pointer or a whole number. */
type Word = number | bigint | null;

/** What `Will.begin` has begun. `end` makes its last call at once. */
export interface Begun {
  readonly result: bigint;
  end(): void;
  revoke(): void;
}

const RANKS_IN_WILL = 2 ** 36;

let wills = 0;

const wordsOf = (args: readonly Word[]): BigUint64Array => BigUint64Array.from(args, (word) => BigInt(word ?? 0));

/**
 * What one owner has from a library, and how to give it back. `worker.terminate()` runs no JavaScript, not even `exit`
 * listeners, so the addon makes these calls when a worker ends, once the CPU's queue has stopped. Later wills go first.
 * On the main thread it does nothing, since the system takes everything back.
 */
export class Will {
  private readonly lowest = RANKS_IN_WILL * wills++;
  private readonly ranks = builtin("worker_threads").isMainThread ? undefined : new Map<unknown, number>();
  private added = 0;

  /** A call to make before those of `add`, such as a wait for the queue. These keep their order. */
  first(key: unknown, routine: number | undefined, ...args: Word[]): void {
    this.leave(key, RANKS_IN_WILL - ++this.added, routine, args);
  }

  /** The call, by its address, that releases `key`. It takes up to six words. What was added last is released first. */
  add(key: unknown, routine: number | undefined, ...args: Word[]): void {
    this.leave(key, ++this.added, routine, args);
  }

  /**
   * As `add`, for a handle that a C function writes through a pointer, which `make` passes on as `out`. Making takes long,
   * and a worker that is terminated meanwhile never sees the result. `make` says whether it succeeded, or throws. The
   * handle is the last word of its release, and `keyOf` names it for `revoke`.
   */
  create(
    release: readonly [routine: number | undefined, ...args: Word[]],
    make: (out: bigint) => boolean,
    keyOf: (handle: bigint) => unknown = (handle) => handle,
  ): bigint | undefined {
    const [routine, ...args] = release;
    const rank = this.lowest + ++this.added;
    const out = addon().expectHandle(rank, routine as number, wordsOf(args));
    let isMade = false;
    let handle: bigint;
    try {
      isMade = make(BigInt(out));
    } finally {
      handle = addon().settleHandle(isMade && this.ranks !== undefined);
    }
    if (isMade) this.ranks?.set(keyOf(handle), rank);
    return isMade ? handle : undefined;
  }

  /**
   * For what must be ended exactly once, wherever a worker is terminated. It makes the call `first`, and leaves `last` to
   * be made on its result, in one step. Each is an address and its words. `like` says when its turn comes.
   */
  begin(first: readonly Word[], last: readonly Word[], like: "first" | "add"): Begun {
    const rank = this.lowest + (like === "add" ? ++this.added : RANKS_IN_WILL - ++this.added);
    const result = addon().beginCalls(rank, wordsOf(first), wordsOf(last));
    return { result, end: () => addon().makeLastCall(rank), revoke: () => addon().removeLastCall(rank) };
  }

  /** Comes before the owner's own release, so that nothing can be released twice. */
  revoke(key: unknown): void {
    const rank = this.ranks?.get(key);
    if (rank === undefined) return;
    addon().removeLastCall(rank);
    this.ranks?.delete(key);
  }

  revokeAll(): void {
    for (const key of this.ranks?.keys() ?? []) this.revoke(key);
  }

  private leave(key: unknown, place: number, routine: number | undefined, args: readonly Word[]): void {
    if (!this.ranks || routine === undefined) return;
    this.revoke(key);
    this.ranks.set(key, this.lowest + place);
    addon().addLastCall(this.lowest + place, routine, wordsOf(args));
  }
}
