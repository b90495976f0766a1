import type { Builder, Input, Memory, Term } from "@lanewise/compiler";
import {
  bytesOf,
  greatestOf,
  type Key,
  keyWordsOf,
  type SortEnds,
  type SortJob,
  type SortVariant,
  type Word,
} from "@lanewise/core";
import { type CpuGeometry, widthFor } from "../vectors.ts";

/** An item is a key with its position as the last word, if that is wanted, which makes any sort of items stable. */
export interface ItemVariant extends SortVariant {
  /** Whether a 32-bit key and its position make one word. */
  readonly isPacked: boolean;
  readonly word: Word;
  readonly words: number;
  readonly width: number;
}

export function itemVariantOf(geometry: CpuGeometry, { dtype, givesPositions, length }: SortJob): ItemVariant {
  const key = keyWordsOf(dtype);
  const isPacked = givesPositions && key[0] === "int32" && length <= 2 ** 32;
  const word = givesPositions ? "int64" : key[0];
  const words = key.length + (givesPositions && !isPacked ? 1 : 0);
  return { dtype, givesPositions, isPacked, word, words, width: widthFor(geometry, bytesOf(word)) };
}

/** Items in memory, with an array for each word. */
export class Items {
  /** An item that no other follows. */
  readonly padding: Key;
  protected readonly builder: Builder;
  readonly memories: readonly Memory[];

  constructor(builder: Builder, { word, words }: ItemVariant, memoryFor: (at: number) => Memory) {
    this.builder = builder;
    this.memories = Array.from({ length: words }, (_, at) => memoryFor(at));
    this.padding = this.memories.map(() => builder.constant(word, greatestOf(word)));
  }

  load(at: Input): Key {
    return this.memories.map((memory) => this.builder.load(memory, at));
  }

  store(at: Input, item: Key): void {
    for (const [word, memory] of this.memories.entries()) this.builder.store(memory, at, item[word]);
  }
}

export function readItem(ends: Pick<SortEnds<never>, "key">, variant: ItemVariant, at: Term, position: Term): Key {
  const key = ends.key(at).map((word) => word.to(variant.word));
  if (!variant.givesPositions) return key;
  return variant.isPacked ? [key[0].shl(32).or(position.to("int64"))] : [...key, position.to("int64")];
}

export function writeItem(ends: Pick<SortEnds<never>, "write">, variant: ItemVariant, at: Term, item: Key): void {
  ends.write(at, variant.isPacked ? item[0].and(2 ** 32 - 1) : item[item.length - 1]);
}
