import * as lw from "lanewise";
import { ALL, type Case, type Draw } from "../harness/case.ts";

type Generator = lw.random.Generator;

const COUNT = 20_000;
const THEIRS = "np.random.default_rng(seed)";

/** Kolmogorov's distance passes this once in a million samples. */
const MOST_DISTANCE = 2.7 / Math.sqrt(COUNT);

interface Distribution {
  /** Its one parameter. */
  readonly draw: (draw: Draw) => number;
  readonly timedWith: number;
  readonly ours: (generator: Generator, a: number, count: number) => lw.NDArray;
  readonly scipy: string;
  readonly numpy: string;
}

/** The share of the draws up to each of some points is SciPy's. Without points, it is only the draw, for timing. */
const distribution = (name: string, { draw, timedWith, ours, scipy, numpy }: Distribution): Case => ({
  name: `random.generator ${name}`,
  draw(source) {
    const a = draw(source);
    const points = [-1, 0, 0.1, 0.5, 0.8, 0.95, 1, 1.05, 1.2, 2, 3].map((factor) => [Math.fround(a * factor)]);
    return { seed: source.integer(0, 1e9), a, count: COUNT, points };
  },
  ours({ seed, a, count, points }) {
    const drawn = ours(lw.random.generator(seed), a, count);
    return points ? drawn.lessEqual(points).mean({ axis: 1, dtype: "float32" }) : drawn;
  },
  numpy: `scipy.stats.${scipy}.cdf(np.ravel(points)).astype("float32")`,
  numpyTimed: `${THEIRS}.${numpy}`,
  ulps: 1,
  scale: MOST_DISTANCE * 2 ** 23,
  draws: 4,
  timed: ({ n }) => ({ seed: 1, a: timedWith, count: n, points: null }),
});

const positive = (draw: Draw) => 2 ** draw.number(-3, 7);

export const cases: Case[] = [
  distribution("uniform", {
    draw: positive,
    timedWith: 1,
    ours: (random, a, count) => random.uniform(count, { low: -a, high: 2 * a }),
    scipy: "uniform(-a, 3 * a)",
    numpy: "uniform(-a, 2 * a, count)",
  }),
  distribution("normal", {
    draw: positive,
    timedWith: 1,
    ours: (random, a, count) => random.normal(count, { mean: a, std: a }),
    scipy: "norm(a, a)",
    numpy: "normal(a, a, count)",
  }),
  distribution("exponential", {
    draw: positive,
    timedWith: 1,
    ours: (random, a, count) => random.exponential(count, { scale: a }),
    scipy: "expon(0, a)",
    numpy: "exponential(a, count)",
  }),
  distribution("gamma", {
    draw: positive,
    timedWith: 2.5,
    ours: (random, a, count) => random.gamma(a, count),
    scipy: "gamma(a)",
    numpy: "gamma(a, 1, count)",
  }),
  distribution("poisson", {
    draw: positive,
    timedWith: 30,
    ours: (random, a, count) => random.poisson(a, count),
    scipy: "poisson(a)",
    numpy: "poisson(a, count)",
  }),
  distribution("integers", {
    draw: (draw) => draw.integer(1, 50),
    timedWith: 100,
    ours: (random, a, count) => random.integers(-a, 2 * a, count),
    scipy: "randint(-a, 2 * a)",
    numpy: "integers(-a, 2 * a, count)",
  }),
  distribution("choice by probability", {
    draw: (draw) => draw.integer(1, 50),
    timedWith: 100,
    ours: (random, a, count) =>
      random.choice(a, count, { p: Array.from({ length: a }, (_, k) => (2 * k + 1) / (a * a)) }),
    scipy: "rv_discrete(values=(np.arange(a), (2 * np.arange(a) + 1) / a**2))",
    numpy: "choice(a, count, p=(2 * np.arange(a) + 1) / a**2)",
  }),
  {
    name: "random.generator permutation",
    draw(draw) {
      const x = draw.array({ dtype: ALL, ndim: [1, 3] });
      return { seed: draw.integer(0, 1e9), x, axis: draw.axis(x), restores: true };
    },
    ours({ seed, x, axis, restores }) {
      const shuffled = lw.random.generator(seed).permutation(x as lw.NDArray, { axis });
      if (!restores) return shuffled;
      return lw.take(shuffled, lw.argsort(lw.random.generator(seed).permutation(x.shape.at(axis) as number)), { axis });
    },
    numpy: "x",
    numpyTimed: `${THEIRS}.permutation(x)`,
    timed: (sized) => ({ seed: 1, x: sized.vector(), axis: 0, restores: false }),
  },
];
