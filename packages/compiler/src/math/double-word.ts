import type { Term } from "../ir/builder.ts";
import { bitsOf, isSigned } from "../ir/types.ts";

/** A number with twice the digits, held as the sum of a float and a much smaller one. */
export type DoubleWord = [high: Term, low: Term];

export function exactProduct(a: Term, b: Term): DoubleWord {
  const product = a.mul(b);
  return [product, a.fma(b, product.neg())];
}

export function exactSum(a: Term, b: Term): DoubleWord {
  const sum = a.add(b);
  const fromB = sum.sub(a);
  return [sum, a.sub(sum.sub(fromB)).add(b.sub(fromB))];
}

/** Half the work of `exactSum`, where `larger` is zero or has the greater magnitude. */
export function exactOrderedSum(larger: Term, smaller: Term): DoubleWord {
  const sum = larger.add(smaller);
  return [sum, larger.sub(sum).add(smaller)];
}

/** Accurate even where the high words cancel. */
export function addWords(a: DoubleWord, b: DoubleWord): DoubleWord {
  const [high, carry] = exactSum(a[0], b[0]);
  const [low, rest] = exactSum(a[1], b[1]);
  const [sum, error] = exactOrderedSum(high, carry.add(low));
  return exactOrderedSum(sum, error.add(rest));
}

export function multiplyWords(a: DoubleWord, b: DoubleWord): DoubleWord {
  const [product, error] = exactProduct(a[0], b[0]);
  return exactOrderedSum(product, a[0].mulAdd(b[1], a[1].mulAdd(b[0], error)));
}

/** An integer of 32 or 64 bits in float32 words, exact up to 2^48. It converts only 32 bits at a time. */
export function wordsOfInteger(x: Term): DoubleWord {
  if (bitsOf(x.type) === 32) {
    const low = x.and(0xff);
    return exactOrderedSum(x.sub(low).to("float32"), low.to("float32"));
  }
  const [high, low] = wordsOfInteger(x.shr(32).to(isSigned(x.type) ? "int32" : "uint32"));
  return addWords([high.mul(2 ** 32), low.mul(2 ** 32)], wordsOfInteger(x.to("uint32")));
}
