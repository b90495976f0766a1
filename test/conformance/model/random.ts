// Philox in big integers, and the statistics by which draws are judged.

const WORD = 2n ** 32n;

export function philox(counter: readonly bigint[], key: readonly bigint[]): bigint[] {
  let [words, keys] = [[...counter], [...key]];
  for (let round = 0; round < 10; round++) {
    const [left, right] = [words[0] * 0xd2511f53n, words[2] * 0xcd9e8d57n];
    words = [(right / WORD) ^ words[1] ^ keys[0], right % WORD, (left / WORD) ^ words[3] ^ keys[1], left % WORD];
    keys = [(keys[0] + 0x9e3779b9n) % WORD, (keys[1] + 0xbb67ae85n) % WORD];
  }
  return words;
}

/** The 64 bits that an element of a generator's call starts from. */
export function bitsAt(seed: bigint, call: number, position: number): bigint {
  const at = BigInt(position);
  const [high, low] = philox([at % WORD, at / WORD, BigInt(call), 0n], [seed % WORD, seed / WORD]);
  return high * WORD + low;
}

/** Kolmogorov's distance times √n. A true sample passes 2 less than once in a thousand. */
export function kolmogorov(sample: ArrayLike<number>, cdf: (x: number) => number): number {
  const sorted = Float64Array.from(sample).sort();
  const gaps = sorted.map((x, at) => Math.abs(cdf(x) - (at + 0.5) / sorted.length));
  return gaps.reduce((most, gap) => Math.max(most, gap)) * Math.sqrt(sorted.length);
}

/** Pearson's statistic in standard deviations, by Wilson and Hilferty's cube root. Rare outcomes are pooled. */
export function pearson(outcomes: readonly number[], probabilities: readonly number[]): number {
  const counts = probabilities.map(() => 0);
  for (const outcome of outcomes) counts[outcome]++;
  const cells = probabilities
    .map((p, at) => [counts[at], p * outcomes.length])
    .filter(([, expected]) => expected >= 10);
  const [seen, expected] = [0, 1].map((side) => cells.reduce((rest, cell) => rest - cell[side], outcomes.length));
  if (seen > 0 || expected > 1) cells.push([seen, Math.max(expected, 1e-9)]);
  const freedom = cells.length - 1;
  const statistic = cells.reduce((sum, [found, mean]) => sum + (found - mean) ** 2 / mean, 0);
  return Math.abs(Math.cbrt(statistic / freedom) - 1 + 2 / (9 * freedom)) / Math.sqrt(2 / (9 * freedom));
}

/** The gamma distribution, for a concentration that is a multiple of ½. */
export function gammaCdf(concentration: number, x: number): number {
  let term = concentration % 1 ? Math.sqrt(Math.PI) ** -1 : 1;
  for (let factor = concentration; factor > 0; factor--) term /= factor;
  let sum = term;
  for (let k = 1; term > 1e-17 * sum; k++) {
    term *= x / (concentration + k);
    sum += term;
  }
  return sum * x ** concentration * Math.exp(-x);
}

export const normalCdf = (x: number): number => 0.5 + (Math.sign(x) * gammaCdf(0.5, (x * x) / 2)) / 2;

export function poissonProbabilities(rate: number): number[] {
  const logarithms = [-rate];
  for (let k = 1; k < 2 * rate + 50; k++) logarithms.push(logarithms[k - 1] + Math.log(rate / k));
  return logarithms.map(Math.exp);
}
