import { LARGEST_RADIX, UNROLLED_RADICES } from "../schedules/fourier-pass.ts";

/**
 * The radices of a length's stages, or nothing if a convolution would be quicker. A butterfly that is a loop costs
 * each point about as many operations as its radix. A 2 or an 8 comes last, where it needs no twiddles.
 */
export function radicesOf(length: number): number[] | undefined {
  let [rest, twos, loopedCost] = [length, 0, 0];
  for (; rest % 2 === 0; rest /= 2) twos++;
  const radices: number[] = [];
  for (let prime = 3; rest > 1 && prime <= LARGEST_RADIX; prime += 2) {
    for (; rest % prime === 0; rest /= prime) {
      radices.unshift(prime);
      if (!UNROLLED_RADICES.includes(prime)) loopedCost += prime;
    }
  }
  if (rest > 1 || loopedCost > 2 * LARGEST_RADIX) return undefined;
  if (twos === 1) return [...radices, 2];
  for (; twos > 0 && twos !== 3; twos -= 2) radices.push(4);
  return twos === 3 ? [...radices, 8] : radices;
}

/** A quick length in which a cyclic convolution of this many points does not wrap around. */
export function convolutionLength(length: number): number {
  let best = Number.POSITIVE_INFINITY;
  for (let candidate of [1, 3, 5, 7, 9, 15, 25, 35]) {
    while (candidate < 2 * length - 1) candidate *= 2;
    best = Math.min(best, candidate);
  }
  return best;
}

/** The length of the first of the fewest passes of at most `longest` points: near their mean, and whole vectors. */
export function firstFactorOf(length: number, longest: number, lanes: number): number {
  const mean = length ** (1 / Math.max(2, Math.ceil(Math.log2(length) / Math.log2(longest))));
  const raggedness = (count: number): number => (Math.ceil(count / lanes) * lanes) / count - 1;
  let [best, least] = [length, Number.POSITIVE_INFINITY];
  for (let factor = 2; factor <= longest && factor < length; factor++) {
    if (length % factor !== 0) continue;
    const cost = Math.abs(Math.log(factor / mean)) + 4 * (raggedness(factor) + raggedness(length / factor));
    if (cost < least) [best, least] = [factor, cost];
  }
  return best;
}
