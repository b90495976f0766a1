import type { Term } from "@lanewise/compiler";

/** A larger square would not fit the registers. */
export const MOST_SQUARE_SIDE = 8;

/** Transposes as many vectors as each has lanes. */
export function transposed(rows: readonly Term[]): readonly Term[] {
  const lanes = [...rows.keys()];
  let square = rows;
  for (let bit = 1; bit < rows.length; bit *= 2) {
    square = square.map((_, row, before) => {
      const order = lanes.map((lane) => (lane & bit ? rows.length : 0) + (lane & ~bit) + (row & bit));
      return before[row & ~bit].mix(before[row | bit], order);
    });
  }
  return square;
}
