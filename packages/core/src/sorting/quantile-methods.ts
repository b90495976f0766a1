/** Where a quantile lies among `count` sorted elements, counted from 0. It may be a fraction, and beyond either end. */
export type RankOf = (q: number, count: number) => number;

/** Hyndman and Fan's continuous estimates, by their plotting positions. */
const continuous =
  (alpha: number, beta: number): RankOf =>
  (q, count) =>
    count * q + (alpha + q * (1 - alpha - beta)) - 1;

const linear: RankOf = (q, count) => (count - 1) * q;

const roundEven = (x: number): number => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

/** The methods that always give one of the elements. */
export const CHOOSING = {
  lower: (q, count) => Math.floor(linear(q, count)),
  higher: (q, count) => Math.ceil(linear(q, count)),
  nearest: (q, count) => roundEven(linear(q, count)),
  inverted_cdf: (q, count) => Math.ceil(count * q - 1),
  closest_observation: (q, count) => roundEven(count * q) - 1,
} satisfies Record<string, RankOf>;

/** NumPy's methods, under its names. The first is the default. */
export const METHODS = {
  linear,
  midpoint: (q, count) => (CHOOSING.lower(q, count) + CHOOSING.higher(q, count)) / 2,
  ...CHOOSING,
  averaged_inverted_cdf: (q, count) => (Number.isInteger(count * q - 1) ? count * q - 0.5 : Math.ceil(count * q - 1)),
  interpolated_inverted_cdf: continuous(0, 1),
  hazen: continuous(1 / 2, 1 / 2),
  weibull: continuous(0, 0),
  median_unbiased: continuous(1 / 3, 1 / 3),
  normal_unbiased: continuous(3 / 8, 3 / 8),
} satisfies Record<string, RankOf>;

export type QuantileMethod = keyof typeof METHODS;
