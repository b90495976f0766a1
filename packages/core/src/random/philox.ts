// Philox4x32-10, from Salmon and others, "Parallel Random Numbers: As Easy as 1, 2, 3" (2011).
import type { Term } from "@lanewise/compiler";

/** Four uint32 terms. */
export type Block = readonly [Term, Term, Term, Term];

const ROUNDS = 10;
const MULTIPLIERS = [0xd2511f53, 0xcd9e8d57];
const KEY_STEPS = [0x9e3779b9, 0xbb67ae85];

export const wordsOf = (x: Term): [low: Term, high: Term] => [x.to("uint32"), x.to("uint64").shr(32).to("uint32")];

export const joinWords = (low: Term, high: Term): Term => high.to("uint64").shl(32).or(low.to("uint64"));

/** The random block for a counter, under a key of two uint32 terms. */
export function philox(counter: Block, key: readonly Term[]): Block {
  let [a, b, c, d] = counter;
  for (let round = 0; round < ROUNDS; round++) {
    const [first, second] = key.map((word, at) => word.add((round * KEY_STEPS[at]) % 2 ** 32));
    const [[lowA, highA], [lowC, highC]] = [a, c].map((word, at) => wordsOf(word.to("uint64").mul(MULTIPLIERS[at])));
    [a, b, c, d] = [highC.xor(b).xor(first), lowC, highA.xor(d).xor(second), lowA];
  }
  return [a, b, c, d];
}
