/** A map keyed by sequences. A loop follows the same path each time, so each step remembers where it last went. */
export class Trie<Value> {
  value: Value | undefined = undefined;
  private lastKey: unknown = this;
  private last: Trie<Value> = this;
  private children: Map<unknown, Trie<Value>> | undefined = undefined;

  at(key: unknown): Trie<Value> {
    if (key === this.lastKey) return this.last;
    if (this.last !== this) this.children ??= new Map([[this.lastKey, this.last]]);
    const child = this.children?.get(key) ?? new Trie();
    this.children?.set(key, child);
    this.lastKey = key;
    this.last = child;
    return child;
  }
}
