/** Interleaved real and imaginary parts. */
export type Parts = ArrayLike<number>;

/** Some bins of a line's forward transform, straight from the definition, with compensated sums. */
export function binsOf(line: Parts, bins: readonly number[]): number[] {
  const length = line.length / 2;
  const angles = Float64Array.from(
    { length },
    (_, at) => (-2 * Math.PI * (2 * at > length ? at - length : at)) / length,
  );
  const [cosines, sines] = [angles.map(Math.cos), angles.map(Math.sin)];
  return bins.flatMap((bin) =>
    [0, 1].map((part) => {
      let [total, lost] = [0, 0];
      for (let at = 0, power = 0; at < length; at++, power = (power + bin) % length) {
        const term =
          line[2 * at + part] * cosines[power] + (2 * part - 1) * line[2 * at + 1 - part] * sines[power] - lost;
        const next = total + term;
        lost = next - total - term;
        total = next;
      }
      return total;
    }),
  );
}

/** The length of the difference, over that of the expected numbers. */
export function relativeError(found: Parts, expected: Parts): number {
  let [error, size] = [found.length === expected.length ? 0 : Number.NaN, 0];
  for (let at = 0; at < expected.length; at++) {
    error += (found[at] - expected[at]) ** 2;
    size += expected[at] ** 2;
  }
  return Math.sqrt(error / size);
}
