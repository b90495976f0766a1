import * as lw from "lanewise";
import { ALL, type Case, ORDERED, REAL, WIDE_FLOATS } from "../harness/case.ts";
import type { Draw } from "../harness/draw.ts";
import type { Sized } from "../harness/sized.ts";

const FUNCTIONS = { ...lw };

// NumPy's default sort is its quickest, so that is what is timed. Its stable one is what must agree.

function alongAxis(draw: Draw, dtype = ALL, shortest = 0) {
  const x = draw.array({ dtype, ndim: [1, 3], shortest });
  return { x, axis: draw.axis(x) };
}

/** Positions in a stable descending order with NaN last. */
const DESCENDING = "np.argsort(~x if x.dtype.kind in 'biu' else -x, axis=axis, kind='stable')";

type Timed = (sized: Sized) => { x: ReturnType<Sized["vector"]>; axis: number };

const rowsOf =
  (length: number): Timed =>
  (sized) => ({ x: sized.array([Math.ceil(sized.n / length), length]), axis: -1 });

const LAYOUTS: Record<string, Timed> = {
  "": (sized) => ({ x: sized.vector(), axis: -1 }),
  " float32": (sized) => ({ x: sized.vector({ dtype: "float32" }), axis: -1 }),
  " rows of 10": rowsOf(10),
  " columns": (sized) => ({ x: sized.matrix(), axis: 0 }),
};

const sorts = (["sort", "argsort"] as const).flatMap((name) =>
  Object.entries(LAYOUTS).map(
    ([layout, timed]): Case => ({
      name: name + layout,
      draw: (draw) => alongAxis(draw),
      ours: ({ x, axis }) => FUNCTIONS[name](x, { axis }),
      numpy: `np.${name}(x, axis=axis, kind='stable')`,
      numpyTimed: `np.${name}(x, axis=axis)`,
      signedZeros: true,
      draws: 3,
      timed,
    }),
  ),
);

function withRank(draw: Draw) {
  const { x, axis } = alongAxis(draw, ALL, 1);
  const length = x.shape.at(axis) as number;
  return { x, axis, kth: draw.integer(-length, length - 1) };
}

/** The order within each side is open, so each is sorted before the comparison. Timing leaves that out. */
function finished(parted: lw.NDArray, kth: number, axis: number): lw.NDArray {
  const rank = kth < 0 ? kth + (parted.shape.at(axis) as number) : kth;
  const rows = lw.moveaxis(parted, axis, -1);
  const sides = [`:${rank}`, `${rank}:${rank + 1}`, `${rank + 1}:`].map((side) => lw.sort(rows.get("...", side)));
  return lw.moveaxis(lw.concat(sides, -1), -1, axis);
}

const partitions = (["partition", "argpartition"] as const).map(
  (name): Case => ({
    name,
    draw: (draw) => ({ ...withRank(draw), finishes: true }),
    ours({ x, kth, axis, finishes }) {
      const found = FUNCTIONS[name](x, kth, { axis });
      if (!finishes) return found;
      return finished(name === "partition" ? found : lw.takeAlongAxis(x, found, { axis }), kth, axis);
    },
    numpy: "np.sort(x, axis=axis)",
    numpyTimed: `np.${name}(x, kth, axis=axis)`,
    timed: (sized) => ({ x: sized.vector(), kth: sized.n >> 1, axis: -1, finishes: false }),
  }),
);

const repeating = (sized: Sized) => ({ x: sized.vector({ dtype: "int64", range: [0, sized.n >> 2] }) });

/** The standard leaves the order open. NumPy's `unique` sorts, and keeps NaNs in order if it is asked for indices. */
const standardUnique = (name: "uniqueAll" | "uniqueCounts" | "uniqueInverse", python: string, parts: string): Case => ({
  name,
  draw: (draw) => ({ x: draw.array() }),
  ours: ({ x }) => FUNCTIONS[name](x),
  numpy: `found = np.unique(x, True, True, True, equal_nan=False)\ntuple(found[at] for at in (${parts}))`,
  numpyTimed: `np.${python}(x)`,
  timed: repeating,
});

const METHODS = [
  ...["linear", "lower", "higher", "nearest", "midpoint", "inverted_cdf", "averaged_inverted_cdf"],
  ...["closest_observation", "interpolated_inverted_cdf", "hazen", "weibull", "median_unbiased", "normal_unbiased"],
];

/** NumPy makes NaN of an infinity beside a quantile, so these have only NaN for a special value. */
function sample(draw: Draw) {
  const dtype = draw.dtype(draw.boolean(0.7) ? WIDE_FLOATS : REAL);
  const hasNan = dtype.startsWith("float") && draw.boolean(0.5);
  const values = () => (hasNan && draw.boolean(0.15) ? Number.NaN : draw.integer(0, 100));
  const x = draw.array({ dtype, shortest: 1, ndim: [1, 3], values });
  return { x, axis: draw.axes(x), keepDims: draw.boolean(0.3) };
}

const medians = (["median", "nanMedian"] as const).map(
  (name): Case => ({
    name,
    draw: sample,
    ours: ({ x, axis, keepDims }) => FUNCTIONS[name](x, { axis, keepDims }),
    numpy: `np.${name.toLowerCase()}(x, axis=axis, keepdims=keepDims)`,
    timed: (sized) => ({ x: sized.vector(), axis: null, keepDims: false }),
  }),
);

const quantiles = (["quantile", "percentile", "nanQuantile", "nanPercentile"] as const).map((name): Case => {
  const whole = name.endsWith("ercentile") ? 100 : 1;
  const call = (x: string) => `np.${name.toLowerCase()}(${x}, q, axis=axis, keepdims=keepDims, method=method)`;
  return {
    name,
    draw(draw) {
      const fraction = () => whole * (draw.boolean(0.5) ? draw.integer(0, 8) / 8 : draw.number(0, 1));
      const q = draw.boolean(0.5) ? fraction() : [fraction(), fraction(), fraction()];
      return { ...sample(draw), q, method: draw.pick(METHODS) };
    },
    ours: ({ x, q, axis, keepDims, method }) => FUNCTIONS[name](x, q, { axis, keepDims, method }),
    // Ranks are worked out in float64, and floats keep their dtype whatever q is.
    numpy: `chooses = method in ('lower', 'higher', 'nearest', 'inverted_cdf', 'closest_observation')
np.asarray(${call("x.astype(float)")}).astype(x.dtype if chooses or x.dtype.kind == 'f' else float)`,
    numpyTimed: call("x"),
    ulps: 4,
    scale: 100,
    timed: (sized) => ({ x: sized.vector(), q: 0.9 * whole, axis: null, keepDims: false, method: "linear" }),
  };
});

export const cases: Case[] = [
  ...sorts,
  ...partitions,
  ...medians,
  ...quantiles,
  {
    name: "argsort descending",
    draw: (draw) => alongAxis(draw),
    ours: ({ x, axis }) => lw.argsort(x, { axis, descending: true }),
    numpy: DESCENDING,
  },
  {
    name: "topK",
    draw(draw) {
      const { x, axis } = alongAxis(draw);
      return { x, axis, k: draw.integer(0, x.shape.at(axis) as number), largest: draw.boolean(0.5) };
    },
    ours: ({ x, k, axis, largest }) => lw.topK(x, k, { axis, largest }),
    numpy: `best = np.take(${DESCENDING} if largest else np.argsort(x, axis=axis, kind='stable'), np.arange(k), axis)
np.take_along_axis(x, best, axis), best`,
    numpyTimed: "best = np.argpartition(x, -k)[-k:]\nbest = best[np.argsort(-x[best])]\nx[best], best",
    timed: (sized) => ({ x: sized.vector(), axis: -1, k: 10, largest: true }),
  },
  {
    name: "searchsorted",
    draw: (draw) => ({ x: draw.array({ ndim: 1 }), v: draw.array(), side: draw.pick(["left", "right"]) }),
    ours: ({ x, v, side }) => lw.searchsorted(x, v, { side, sorter: lw.argsort(x) }),
    numpy: "np.searchsorted(x, v, side=side, sorter=np.argsort(x))",
  },
  {
    name: "searchsorted without a sorter",
    draw: (draw) => ({ x: draw.array({ dtype: REAL, ndim: 1, longest: 100, values: (at) => at % 100 }), v: 3 }),
    ours: ({ x, v }) => lw.searchsorted(x, v),
    numpy: "np.searchsorted(x, v)",
    timed: (sized) => ({ x: sized.vector({ values: (at) => at / sized.n }), v: sized.vector() }),
  },
  {
    name: "digitize",
    draw(draw) {
      const edges = [-7, -2, 0, 0, 1, 4.5, 9].slice(draw.integer(0, 6));
      const bins = draw.array({
        dtype: "float32",
        shape: [edges.length],
        values: draw.boolean(0.5) ? edges : edges.reverse(),
      });
      return { x: draw.array({ dtype: ORDERED }), bins, right: draw.boolean(0.5) };
    },
    ours: ({ x, bins, right }) => lw.digitize(x, bins, { right }),
    numpy: "np.digitize(x, bins, right=right)",
    timed: (sized) => ({ x: sized.vector(), bins: sized.array([100], { values: (at) => at / 100 }), right: false }),
  },
  {
    name: "isin",
    draw: (draw) => ({ x: draw.array(), among: draw.array(), invert: draw.boolean(0.3) }),
    ours: ({ x, among, invert }) => lw.isin(x, among, { invert }),
    numpy: "np.isin(x, among, invert=invert)",
    timed: (sized) => ({
      ...repeating(sized),
      among: sized.array([1000], { dtype: "int64", range: [0, sized.n >> 2] }),
      invert: false,
    }),
  },
  standardUnique("uniqueAll", "unique_all", "0, 1, 2, 3"),
  standardUnique("uniqueCounts", "unique_counts", "0, 3"),
  standardUnique("uniqueInverse", "unique_inverse", "0, 2"),
  {
    name: "uniqueValues",
    draw: (draw) => ({ x: draw.array() }),
    ours: ({ x }) => lw.uniqueValues(x),
    numpy: "np.sort(np.unique_values(x))",
    numpyTimed: "np.unique_values(x)",
    timed: repeating,
  },
  {
    name: "unique",
    draw: (draw) => ({ x: draw.array({ dtype: ORDERED }) }),
    ours: ({ x }) => lw.unique(x),
    numpy: "np.unique(x)",
    timed: (sized) => ({ x: sized.vector() }),
  },
  {
    name: "unique along an axis",
    draw(draw) {
      const x = draw.array({ dtype: REAL, ndim: [1, 3], shortest: 1, longest: 6, values: () => draw.integer(0, 1) });
      return { x, axis: draw.axis(x) };
    },
    ours: ({ x, axis }) => lw.unique(x, { axis, returnIndex: true, returnInverse: true, returnCounts: true }),
    numpy: "np.unique(x, True, True, True, axis=axis)",
  },
];
