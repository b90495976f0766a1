import * as lw from "lanewise";
import { ALL, type Case, FLOATS, INEXACT, INTEGERS, ORDERED, REAL, WIDE_FLOATS } from "../harness/case.ts";

const along = (options) => (draw) => {
  const x = draw.array({ shortest: 1, ...options });
  return { x, axis: draw.axes(x), keepDims: draw.boolean(0.3) };
};

const rows = (sized) => ({ x: sized.matrix(), axis: 1, keepDims: false });

/** NumPy works in the array's own precision, so the answer is taken from wider values, and then rounded as NumPy's is. */
const wide = (call) =>
  `
  wide = x.astype(np.result_type(x, np.float64))
  np.asarray(${call("wide")}).astype(np.asarray(${call("x")}).dtype)`.replace(/^ +/gm, "");

function reduction(name, numpy, options, more = {}): Case {
  const call = (x) => `${numpy}(${x}, axis=axis, keepdims=keepDims)`;
  return {
    name,
    draw: along(options),
    ours: ({ x, axis, keepDims }) => Reflect.get(lw, name)(x, { axis, keepDims }),
    numpy: "ulps" in more ? wide(call) : call("x"),
    numpyTimed: call("x"),
    timed: rows,
    ...more,
  };
}

/** NumPy divides by a complex count, which spreads an infinity from one part to the other. Each part goes by itself. */
const NAN_MEAN = `(lambda x, **options: np.nanmean(x, **options) if x.dtype.kind != "c" else np.stack([np.nanmean(np.where(np.isnan(x), np.nan, part), **options) for part in (x.real, x.imag)], -1).copy(order="C").view(x.dtype)[..., 0])`;

const position = (name): Case => ({
  name,
  draw(draw) {
    const x = draw.array({ dtype: FLOATS, ndim: [1, 3], shortest: 1, values: [3, 1, Number.NaN, 1, 7, 0, 7] });
    return { x, axis: draw.axis(x) };
  },
  ours: ({ x, axis }) => Reflect.get(lw, name)(x, axis),
  numpy: `np.${name.toLowerCase()}(x, axis=axis)`,
  timed: rows,
});

const moment = (name, scipy): Case => ({
  name,
  draw(draw) {
    const x = draw.array({ dtype: WIDE_FLOATS, ndim: [1, 3], shortest: 5, range: [-3, 9], view: "contiguous" });
    return { x, axis: draw.axis(x), bias: draw.boolean() };
  },
  ours: ({ x, axis, bias }) => Reflect.get(lw, name)(x, { axis, bias }),
  numpy: wide((x) => `scipy.stats.${scipy}(${x}, axis=axis, bias=bias)`),
  numpyTimed: `scipy.stats.${scipy}(x, axis=axis)`,
  ulps: 16,
  // Correcting the bias of five elements takes one term of about this size from another.
  scale: 12,
  timed: (sized) => ({ x: sized.matrix(), axis: 1, bias: true }),
});

const normalising = (name, scipy, scale): Case => ({
  name,
  draw: along({ dtype: WIDE_FLOATS, ndim: [1, 3] }),
  ours: ({ x, axis }) => Reflect.get(lw, name)(x, { axis }),
  numpy: wide((x) => `scipy.special.${scipy}(${x}, axis=axis)`),
  numpyTimed: `scipy.special.${scipy}(x, axis=axis)`,
  ulps: 16,
  scale,
  timed: rows,
});

function table(draw, dtype) {
  const [variables, count, rowVar] = [draw.integer(2, 5), draw.integer(4, 40), draw.boolean()];
  const shape = rowVar ? [variables, count] : [count, variables];
  return {
    x: draw.array({ dtype, shape, range: [-5, 9], view: draw.pick(["contiguous", "transposed"]) }),
    rowVar,
    count,
  };
}

const tall = (sized) => ({ x: sized.array([Math.ceil(sized.n / 8) + 1, 8]), rowVar: false });
/** Unlike NumPy, we keep single precision. */
const IN_OWN_PRECISION = "(x.dtype if x.dtype.kind in 'fc' else np.float64)";
const TABLE_DTYPES = [...WIDE_FLOATS, "complex64", "int32"];

export const cases: Case[] = [
  reduction("countNonzero", "np.count_nonzero", { dtype: ALL, shortest: 0 }),
  reduction("ptp", "np.ptp", { dtype: REAL }),
  reduction("nanSum", "np.nansum", { dtype: ALL, shortest: 0 }, { ulps: 4, scale: 10 }),
  reduction(
    "nanProd",
    "np.nanprod",
    { dtype: WIDE_FLOATS, longest: 4, values: [0.5, Number.NaN, 1.5, -2] },
    { ulps: 16 },
  ),
  reduction(
    "nanMean",
    NAN_MEAN,
    { dtype: [...INEXACT, ...INTEGERS] },
    { ulps: 4, scale: 10, numpyTimed: "np.nanmean(x, axis)" },
  ),
  reduction("nanVar", "np.nanvar", { dtype: [...INEXACT, ...INTEGERS] }, { ulps: 16 }),
  reduction("nanStd", "np.nanstd", { dtype: [...FLOATS, ...INTEGERS] }, { ulps: 16 }),
  reduction("nanMin", "np.nanmin", { dtype: ORDERED }),
  reduction("nanMax", "np.nanmax", { dtype: ORDERED }),
  reduction("logSumExp", "scipy.special.logsumexp", { dtype: WIDE_FLOATS, ndim: [1, 3] }, { ulps: 8, scale: 1 }),
  position("nanArgmin"),
  position("nanArgmax"),
  moment("skewness", "skew"),
  moment("kurtosis", "kurtosis"),
  normalising("softmax", "softmax", 0),
  normalising("logSoftmax", "log_softmax", 1),
  {
    name: "average",
    draw(draw) {
      const x = draw.array({ dtype: WIDE_FLOATS, ndim: [1, 3], shortest: 1 });
      const axis = draw.axis(x);
      const shape = draw.boolean() ? x.shape : [x.shape.at(axis)];
      return { x, axis, weights: draw.array({ dtype: x.dtype, shape, range: [0.5, 3] }) };
    },
    ours: ({ x, axis, weights }) => lw.average(x, { axis, weights }),
    numpy: wide((x) => `np.average(${x}, axis=axis, weights=weights)`),
    numpyTimed: "np.average(x, axis=axis, weights=weights)",
    ulps: 8,
    scale: 10,
    timed: (sized) => ({ x: sized.vector(), axis: 0, weights: sized.vector({ range: [1, 2] }) }),
  },
  {
    name: "cov",
    draw: (draw) => table(draw, TABLE_DTYPES),
    ours: ({ x, rowVar }) => lw.cov(x, { rowVar }),
    numpy: `np.cov(x, rowvar=rowVar).astype${IN_OWN_PRECISION}`,
    ulps: 16,
    scale: 30,
    timed: tall,
  },
  {
    name: "cov with weights",
    draw(draw) {
      const { count, ...rest } = table(draw, WIDE_FLOATS);
      const fWeights = draw.boolean() ? draw.array({ dtype: "int32", shape: [count], range: [1, 4] }) : null;
      const aWeights = draw.array({ dtype: rest.x.dtype, shape: [count], range: [0.5, 2] });
      return { ...rest, fWeights, aWeights, correction: draw.integer(0, 1) };
    },
    ours: ({ x, ...options }) => lw.cov(x, options),
    numpy: `np.cov(x, rowvar=rowVar, fweights=fWeights, aweights=aWeights, ddof=correction).astype${IN_OWN_PRECISION}`,
    ulps: 16,
    scale: 30,
  },
  {
    name: "corrcoef",
    draw: (draw) => table(draw, TABLE_DTYPES),
    ours: ({ x, rowVar }) => lw.corrcoef(x, { rowVar }),
    numpy: `np.corrcoef(x, rowvar=rowVar).astype${IN_OWN_PRECISION}`,
    ulps: 16,
    scale: 1,
    timed: tall,
  },
  {
    name: "corrcoef of two vectors",
    draw(draw) {
      const options = {
        dtype: draw.dtype(WIDE_FLOATS),
        shape: [draw.integer(3, 50)],
        range: [-4, 4],
        view: "contiguous",
      };
      return { x: draw.array(options), y: draw.array(options) };
    },
    ours: ({ x, y }) => lw.corrcoef(x, y),
    numpy: "np.corrcoef(x, y).astype(x.dtype)",
    ulps: 16,
    scale: 1,
  },
];
