// Samplers of whole numbers, which are the same to the bit on every device.
import type { Term } from "@lanewise/compiler";
import { type Block, joinWords, wordsOf } from "./philox.ts";
import type { Sampler } from "./stream.ts";

/** The upper half of the product of two 64-bit numbers, each given as its words. */
function upperProduct(a: readonly Term[], b: readonly Term[]): Term {
  const product = (i: number, j: number): Term => a[i].to("uint64").mul(b[j].to("uint64"));
  const middle = product(1, 0).add(product(0, 0).shr(32));
  const other = product(0, 1).add(middle.and(0xffffffff));
  return product(1, 1).add(middle.shr(32)).add(other.shr(32));
}

/**
 * Lemire, "Fast Random Integer Generation in an Interval" (2019). Both ends count, and wrap to uint64.
 * A count of 2⁶⁴ wraps to zero.
 */
export const INTEGERS: Sampler = {
  cost: 90,
  sample(bits, [first, last]) {
    const { builder } = bits;
    const count = last.to("uint64").sub(first.to("uint64")).add(1);
    const wordOf = ([high, low]: Block): Term => joinWords(low, high);
    const word = builder.variable(wordOf(bits.block()));
    builder.if(word.get().mul(count).lt(count), () => {
      // So many words would make some results likelier than others.
      const surplus = count.neg().rem(count.max(1));
      const propose = (block: Block): [Term, Term] => [wordOf(block), wordOf(block).mul(count).ge(surplus)];
      word.set(bits.firstAccepted(count, propose));
    });
    return count
      .eq(0)
      .select(word.get(), upperProduct(wordsOf(word.get()), wordsOf(count)))
      .add(first.to("uint64"));
  },
};

/** Each block keys four rounds. */
const KEY_BLOCKS = 3;

/** With sides this long, twelve rounds leave no bias that could be measured, however few the elements. */
const LEAST_SIDE_BITS = 5;

/** The smallest grid of rows, each of 2 ** columnBits cells, that is about square and holds `count` of them. */
export function gridFor(count: number): [rows: number, columnBits: number] {
  const columnBits = Math.max(LEAST_SIDE_BITS, Math.ceil(Math.log2(count) / 2));
  return [Math.max(2 ** LEAST_SIDE_BITS, Math.ceil(count / 2 ** columnBits)), columnBits];
}

/** The finalizer of MurmurHash3, but for its last step, which changes only the low bits. */
function scramble(word: Term): Term {
  const mixed = word.xor(word.shr(16)).mul(0x85ebca6b);
  return mixed.xor(mixed.shr(13)).mul(0xc2b2ae35);
}

/**
 * Where a random permutation of `count` elements takes a position. It is a Feistel network on a grid, applied until the
 * cell is in range, as in Black and Rogaway, "Ciphers with Arbitrary Finite Domains" (2002). No element waits for another.
 */
export const PERMUTATION: Sampler = {
  cost: 250,
  sample(bits, [rows, columnBits, lastRow, lastColumn]) {
    const { builder, position } = bits;
    const keys = Array.from({ length: KEY_BLOCKS }, (_, number) => bits.block(number, rows.like(0))).flat();
    const mask = rows.like(1).shl(columnBits).sub(1);
    // Lanes past the end of the array must start in range too, or they might never come back to it.
    const start = position
      .to("uint64")
      .min(lastRow.to("uint64").shl(columnBits.to("uint64")).or(lastColumn.to("uint64")));
    const row = builder.variable(start.shr(columnBits.to("uint64")).to("uint32"));
    const column = builder.variable(start.to("uint32").and(mask));
    const isOutside = builder.variable(builder.constant("bool", true));
    builder.while(
      () => isOutside.get(),
      () => {
        let [down, across] = [row.get(), column.get()];
        for (let round = 0; round < keys.length; round += 2) {
          const [, step] = wordsOf(scramble(across.xor(keys[round])).to("uint64").mul(rows.to("uint64")));
          const sum = down.add(step);
          down = sum.min(sum.sub(rows));
          across = across.add(scramble(down.xor(keys[round + 1])).shr(rows.like(32).sub(columnBits))).and(mask);
        }
        row.set(down);
        column.set(across);
        isOutside.set(down.gt(lastRow).or(down.eq(lastRow).and(across.gt(lastColumn))));
      },
    );
    return row.get().to("int64").shl(columnBits.to("int64")).or(column.get().to("int64"));
  },
};
