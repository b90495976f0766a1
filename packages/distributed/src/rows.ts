/** Where each of these lengths starts if they are laid end to end, and then where the last one ends. */
export function startsOf(lengths: readonly number[]): number[] {
  const starts = [0];
  for (const [at, length] of lengths.entries()) starts.push(starts[at] + length);
  return starts;
}

/** Shares that differ by one at most, the longer ones first, as NumPy's `array_split` makes them. */
export const evenShares = (count: number, ranks: number): number[] =>
  Array.from({ length: ranks }, (_, rank) => Math.floor(count / ranks) + (rank < count % ranks ? 1 : 0));
