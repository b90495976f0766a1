import { addon } from "./addon.ts";
import { builtin } from "./builtin.ts";

/** A pointer or a whole number. */
type Word = number | bigint | null;

const RANKS_IN_WILL = 2 ** 36;

let wills = 0;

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
    const words = BigUint64Array.from(args, (word) => BigInt(word ?? 0));
    this.ranks.set(key, this.lowest + place);
    addon().addLastCall(this.lowest + place, routine, words);
  }
}
