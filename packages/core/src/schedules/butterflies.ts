import type { Input, Term } from "@lanewise/compiler";
import { rootOfUnity } from "../fft/roots.ts";

/** A complex number whose parts stay apart, so that each fills a vector. */
export type Pair = readonly [real: Term, imaginary: Term];

export const plus = (a: Pair, b: Pair): Pair => [a[0].add(b[0]), a[1].add(b[1])];
export const minus = (a: Pair, b: Pair): Pair => [a[0].sub(b[0]), a[1].sub(b[1])];
export const conjugate = (a: Pair): Pair => [a[0], a[1].neg()];

export const times = (a: Pair, b: Pair): Pair => [
  a[0].mulAdd(b[0], a[1].mul(b[1]).neg()),
  a[0].mulAdd(b[1], a[1].mul(b[0])),
];

/** `a * factor + b`, for a real factor. */
export const scaledPlus = (a: Pair, factor: Input, b: Pair): Pair => [
  a[0].mulAdd(factor, b[0]),
  a[1].mulAdd(factor, b[1]),
];

/** `a + i b` and `a − i b`. */
export const turnedBothWays = (a: Pair, b: Pair): [Pair, Pair] => [
  [a[0].sub(b[1]), a[1].add(b[0])],
  [a[0].add(b[1]), a[1].sub(b[0])],
];

/** `a ± b w`, where `w` is so many eighths of a turn clockwise. */
function joined(a: Pair, b: Pair, eighths: number): [Pair, Pair] {
  if (eighths === 0) return [plus(a, b), minus(a, b)];
  if (eighths === 2) return turnedBothWays(a, b).reverse() as [Pair, Pair];
  const turned: Pair = eighths === 1 ? [b[0].add(b[1]), b[1].sub(b[0])] : [b[0].sub(b[1]), b[1].add(b[0])];
  const factor = eighths === 1 ? Math.SQRT1_2 : -Math.SQRT1_2;
  return [scaledPlus(turned, factor, a), scaledPlus(turned, -factor, a)];
}

function evenButterfly(points: readonly Pair[]): Pair[] {
  const [even, odd] = [0, 1].map((parity) => butterfly(points.filter((_, at) => at % 2 === parity)));
  const halves = even.map((point, at) => joined(point, odd[at], (8 * at) / points.length));
  return [0, 1].flatMap((half) => halves.map((both) => both[half]));
}

/** Opposite points share their cosines and sines, and so do opposite results. */
function oddButterfly([first, ...others]: readonly Pair[]): Pair[] {
  const radix = others.length + 1;
  const front = others.slice(0, others.length / 2);
  const sums = front.map((point, at) => plus(point, others[radix - 2 - at]));
  const differences = front.map((point, at) => minus(point, others[radix - 2 - at]));
  const results = [sums.reduce(plus, first)];
  for (let bin = 1; 2 * bin < radix; bin++) {
    const roots = front.map((_, at) => rootOfUnity(bin * (at + 1), radix));
    const even = sums.reduce((total, sum, at) => scaledPlus(sum, roots[at][0], total), first);
    const start: Pair = [differences[0][0].mul(roots[0][1]), differences[0][1].mul(roots[0][1])];
    const odd = differences.slice(1).reduce((total, each, at) => scaledPlus(each, roots[at + 1][1], total), start);
    [results[bin], results[radix - bin]] = turnedBothWays(even, odd);
  }
  return results;
}

/** The forward transform of 2, 4, 8 or an odd number of points, in registers. */
export function butterfly(points: readonly Pair[]): readonly Pair[] {
  if (points.length === 1) return points;
  return points.length % 2 === 0 ? evenButterfly(points) : oddButterfly(points);
}

/**
 * Takes two opposite bins of the spectrum of `x[2j] + i x[2j + 1]` to twice those of the real `x`. With the conjugate
 * root it goes the other way.
 */
export function untangle(bin: Pair, opposite: Pair, root: Pair): [Pair, Pair] {
  const sum: Pair = [bin[0].add(opposite[0]), bin[1].sub(opposite[1])];
  const turned = times([bin[0].sub(opposite[0]), bin[1].add(opposite[1])], root);
  return [plus(sum, turned), [sum[0].sub(turned[0]), turned[1].sub(sum[1])]];
}
