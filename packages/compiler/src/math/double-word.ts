import type { Term } from "../ir/builder.ts";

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
