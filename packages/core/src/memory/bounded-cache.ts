export interface CacheLimits<Item> {
  readonly count: number;
  readonly bytes: number;
  /** How much memory an item holds. It is asked once, when the item is added. */
  bytesOf(item: Item): number;
  /** Called for each item that leaves. Work that uses the item may still be queued. */
  release?(item: Item): void;
}

/** Drops what was used least recently to stay within its limits. The newest item stays, however large it is. */
export class BoundedCache<Item> {
  private readonly limits: CacheLimits<Item>;
  /** From the least recently used to the most. */
  private readonly entries = new Map<string, { readonly item: Item; readonly bytes: number }>();
  private newest: string | undefined;
  private bytes = 0;

  constructor(limits: CacheLimits<Item>) {
    this.limits = limits;
  }

  /** The item under this key, which `make` makes if there is none. If that throws, nothing is kept. */
  get(key: string, make: () => Item): Item {
    let entry = this.entries.get(key);
    if (entry && key === this.newest) return entry.item;
    if (entry) {
      this.entries.delete(key);
    } else {
      const item = make();
      entry = { item, bytes: this.limits.bytesOf(item) };
      this.shrinkTo(this.limits.count - 1, this.limits.bytes - entry.bytes);
      this.bytes += entry.bytes;
    }
    this.entries.set(key, entry);
    this.newest = key;
    return entry.item;
  }

  clear(): void {
    this.shrinkTo(0, 0);
  }

  private shrinkTo(count: number, bytes: number): void {
    for (const [key, entry] of this.entries) {
      if (this.entries.size <= count && this.bytes <= bytes) return;
      this.entries.delete(key);
      this.bytes -= entry.bytes;
      this.limits.release?.(entry.item);
    }
  }
}
