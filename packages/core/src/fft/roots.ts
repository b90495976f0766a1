export type Root = readonly [real: number, imaginary: number];

/** `exp(−2πi · power / order)`. Whole numbers bring the angle within an eighth of a turn, where it loses nothing. */
export function rootOfUnity(power: number, order: number): Root {
  const quarters = Math.round((4 * (power % order)) / order);
  const angle = (Math.PI / 2) * ((4 * (power % order) - quarters * order) / order);
  const cosine = Math.cos(angle);
  const sine = Math.sin(angle);
  switch (quarters & 3) {
    case 0:
      return [cosine, 0 - sine];
    case 1:
      return [0 - sine, -cosine];
    case 2:
      return [-cosine, sine];
    default:
      return [sine, cosine];
  }
}

/** The parts of `count` complex numbers, side by side. */
export function tabulate(count: number, element: (at: number) => Root): Float64Array {
  const parts = new Float64Array(2 * count);
  for (let at = 0; at < count; at++) {
    const root = element(at);
    parts[2 * at] = root[0];
    parts[2 * at + 1] = root[1];
  }
  return parts;
}

/** `exp(−πi k² / length)` for each `k` below the length. The square is kept modulo a whole turn, so it stays exact. */
export function chirpOf(length: number): Float64Array {
  let square = 0;
  return tabulate(length, (at) => {
    if (at > 0) square = (square + 2 * at - 1) % (2 * length);
    return rootOfUnity(square, 2 * length);
  });
}

/** The first roots that `untangle` takes for a real transform of an even length: `−i` times those of that order. */
export function untanglingRoots(length: number, count: number, inverse: boolean): Float64Array {
  return tabulate(count, (at) => {
    const [real, imaginary] = rootOfUnity(at, length);
    return [imaginary, inverse ? real : -real];
  });
}
