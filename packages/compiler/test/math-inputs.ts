import type { FloatType, Operands } from "./math-kernels.ts";
import { LIMITS } from "./math-oracle.ts";

/** Seeded draws from the parts of a type's range that behave differently. */
export function sampler(type: FloatType) {
  const { digits, leastExponent, greatestExponent, round } = LIMITS[type];
  let state = 1n;
  const unit = () => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return Number(state >> 11n) / 2 ** 53;
  };
  const between = (from: number, to: number) => round(from + (to - from) * unit());
  const signed = (x: number) => (unit() < 0.5 ? -x : x);
  const octaves = (from: number, to: number) => round((1 + unit()) * 2 ** Math.floor(from + (to - from) * unit()));
  return {
    between,
    signed,
    octaves,
    /** Where exp overflows. */
    overflow: (greatestExponent + 1) * Math.LN2,
    positive: () => octaves(leastExponent, greatestExponent + 1),
    subnormal: () => octaves(leastExponent, leastExponent + digits),
    small: () => octaves(-digits - 2, -1),
    nearOne: () => round(1 + signed(octaves(-digits, -1))),
  };
}

export type Sampler = ReturnType<typeof sampler>;

/** `count` rows of operands, from as many calls of `draw` as it takes. */
export function sample(type: FloatType, count: number, draw: (sampler: Sampler) => (number | Operands)[]): Operands[] {
  const source = sampler(type);
  const rows: Operands[] = [];
  while (rows.length < count) rows.push(...draw(source).map((row) => [row].flat().map(LIMITS[type].round)));
  return rows;
}

/** Every combination of the values at which rules change. */
export function specialOperands(type: FloatType, arity: number): Operands[] {
  const { digits, leastExponent, greatestExponent } = LIMITS[type];
  const greatest = (2 - 2 ** (1 - digits)) * 2 ** greatestExponent;
  const extremes = [2 ** leastExponent, 2 ** (leastExponent + digits - 1), 2 ** digits - 1, greatest];
  const values = [NaN, ...[0, 0.5, 1, 2, 3, ...extremes, Infinity].flatMap((value) => [value, -value])];
  return arity === 1 ? values.map((x) => [x]) : values.flatMap((x) => values.map((y) => [x, y]));
}
