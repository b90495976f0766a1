import type { Term } from "@lanewise/compiler";
import { type Key, precedes, selectKey } from "@lanewise/core";

// Sorting networks on registers, for use inside `lanes`. Keys that tie are identical, so no order among them can show.

export const countTo = (length: number): number[] => Array.from({ length }, (_, at) => at);

/** Vector instruction sets have a minimum and a maximum for these, where wider keys take a comparison and blends. */
const isNarrow = (key: Key): boolean => key.length === 1 && key[0].type === "int32";

export function ordered(a: Key, b: Key): [Key, Key] {
  if (isNarrow(a)) return [[a[0].min(b[0])], [a[0].max(b[0])]];
  const lesser = selectKey(precedes(b, a), b, a);
  // Blends run on few ports, so two exclusive ors are quicker than a second one.
  return [lesser, lesser.map((word, at) => a[at].xor(b[at]).xor(word))];
}

function compare(keys: Key[], low: number, high: number): void {
  [keys[low], keys[high]] = ordered(keys[low], keys[high]);
}

/** Batcher's odd-even merge sort, down each lane, of a power of two of registers. */
export function sortRegisters(keys: Key[]): void {
  for (let run = 1; run < keys.length; run *= 2) {
    for (let distance = run; distance >= 1; distance /= 2) {
      for (let low = distance % run; low + distance < keys.length; low++) {
        const isPaired = Math.floor((low - (distance % run)) / distance) % 2 === 0;
        if (isPaired && (low ^ (low + distance)) < 2 * run) compare(keys, low, low + distance);
      }
    }
  }
}

/** Sorts, down each lane, registers that are bitonic, or else two sorted halves. */
export function mergeRegisters(keys: Key[], areSortedHalves = false): void {
  for (let distance = keys.length / 2; distance >= 1; distance /= 2) {
    const partner = areSortedHalves && distance === keys.length / 2 ? keys.length - 1 : distance;
    for (const low of countTo(keys.length)) if ((low & distance) === 0) compare(keys, low, low ^ partner);
  }
}

export const shuffled = (key: Key, distance: number): Key =>
  distance === 0 ? key : key.map((word) => word.shuffleXor(distance));

export const hasBit = (lane: Term, bit: number): Term => lane.to("int32").and(bit).ne(0);

/** Swaps the lanes of `a` that have this bit in their number with the lanes of `b` that lack it. */
function transposed([a, b]: readonly Key[], lane: Term, bit: number): [Key, Key] {
  const isUpper = hasBit(lane, bit);
  return [selectKey(isUpper, shuffled(b, bit), a), selectKey(isUpper, b, shuffled(a, bit))];
}

/** Sorts each bitonic stretch of `span` lanes. Two registers trade halves, so that no comparison is made twice. */
export function mergeLanes(pair: [Key, Key], lane: Term, span: number): [Key, Key] {
  if (span === 1) return pair;
  const halved = ordered(...transposed(pair, lane, span / 2));
  return transposed(mergeLanes(halved, lane, span / 2), lane, span / 2);
}

export function sumOfLanes(term: Term, width: number): Term {
  return width === 1 ? term.firstLane() : sumOfLanes(term.add(term.shuffleXor(width / 2)), width / 2);
}
