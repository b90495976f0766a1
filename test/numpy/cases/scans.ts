import * as lw from "lanewise";
import { ALL, type Case, type Draw, INTEGERS, ORDERED, REAL, type Sized, WIDE_FLOATS } from "../harness/case.ts";

/** NumPy's float16 totals are rounded at every step. Ours are rounded once. */
const WIDENED = "w = x.astype('f4') if x.dtype == 'f2' else x\n";
const back = (result: string) => `${WIDENED}r = ${result}\nr.astype('f2') if x.dtype == 'f2' else r`;

/** NumPy's long sums drift, so they are worked out in extended precision. */
const accurately = (result: string) => `w = x.astype(np.result_type(x, np.longdouble)) if x.dtype.kind in 'fc' else x
r = ${result}
r.astype(x.dtype) if x.dtype.kind in 'fc' else r`;

function lines(draw: Draw, options: object = {}, flattens = false) {
  const x = draw.array({ ndim: [1, 3], ...options });
  return { x, axis: flattens && draw.boolean(0.3) ? null : draw.axis(x) };
}

const wholeVector = (sized: Sized) => ({ x: sized.vector(), axis: 0, initial: false });
const factors = (draw: Draw) => ({ longest: 6, range: [-2, 2], dtype: draw.dtype(ALL) });
const nearOne = (sized: Sized) => ({ x: sized.vector({ range: [0.9999, 1.0001] }), axis: 0, initial: false });
const sumScale = { ulps: 64, scale: "np.abs(np.nan_to_num(x.astype(complex), posinf=0, neginf=0)).sum()" };
const sparse = (draw: Draw, options: object) => draw.array({ values: () => draw.pick([0, 0, 1, 3]), ...options });
const coinFlips = (sized: Sized, shape: number[]) => sized.array(shape, { dtype: "bool" });
const indicesBelow = (draw: Draw, length: number, shape: readonly number[]) =>
  draw.array({ shape: [...shape], dtype: ["int32", "int64"], range: [-length, Math.max(length - 1, 0)] });
const positions = (sized: Sized, limit = sized.n) => sized.vector({ dtype: "int64", range: [0, limit - 1] });

/** An array, and a mask for some of its axes after `skipped` others. */
function masked(draw: Draw, writable = false) {
  const x = draw.array({ writable });
  const skipped = draw.integer(0, x.ndim);
  const shape = x.shape.slice(skipped, draw.integer(skipped, x.ndim));
  return { x, skipped, mask: draw.array({ shape, dtype: "bool" }) };
}
const whole = (count: number) => new Array<string>(count).fill(":");
const MASK_INDEX = "(slice(None),) * skipped + (mask,)";

function alongAxis(draw: Draw, writable = false) {
  const x = draw.array({ ndim: [1, 3], shortest: 1, writable });
  const axis = draw.axis(x);
  return { x, axis, indices: indicesBelow(draw, x.shape.at(axis) as number, x.shape.with(axis, draw.integer(0, 5))) };
}
const alongRows = (sized: Sized) => ({
  x: sized.matrix(),
  axis: 1,
  indices: sized.matrix({ dtype: "int64", range: [0, sized.side - 1] }),
});

const edges = (draw: Draw) =>
  draw.pick([
    [-5, 0, 0, 1.5, 7],
    [-10, -1, 10],
    [0, 1, 2, 3],
  ]);
const range = (draw: Draw) => draw.pick([null, null, [-3, 4], [0.1, 7.3], [2, 2]]);
const DATA = [...INTEGERS, ...WIDE_FLOATS];

export const cases: Case[] = [
  {
    name: "cumulativeSum",
    draw: (draw) => ({ ...lines(draw), initial: draw.boolean() }),
    ours: ({ x, axis, initial }) => lw.cumulativeSum(x, { axis, includeInitial: initial }),
    numpy: accurately("np.cumulative_sum(w, axis=axis, include_initial=initial)"),
    numpyTimed: "np.cumulative_sum(x, axis=axis)",
    ...sumScale,
    draws: 20,
    timed: wholeVector,
  },
  {
    name: "cumulativeSum down columns, with where",
    draw(draw) {
      const { x, axis } = lines(draw, { dtype: INTEGERS });
      return { x, axis, mask: draw.array({ shape: draw.broadcastable(x.shape), dtype: "bool" }) };
    },
    ours: ({ x, axis, mask }) => lw.cumulativeSum(x, axis, { where: mask }),
    numpy: "np.cumsum(x if mask is None else np.where(mask, x, 0), axis)",
    timed: (sized) => ({ x: sized.matrix(), axis: 0, mask: null }),
  },
  {
    name: "cumulativeProd",
    draw: (draw) => ({ ...lines(draw, factors(draw)), initial: draw.boolean() }),
    ours: ({ x, axis, initial }) => lw.cumulativeProd(x, { axis, includeInitial: initial }),
    numpy: back("np.cumulative_prod(w, axis=axis, include_initial=initial)"),
    ulps: 16,
    timed: nearOne,
  },
  ...(
    [
      ["cumsum", "cumsum", lw.cumsum],
      ["nanCumulativeSum", "nancumsum", lw.nanCumulativeSum],
    ] as const
  ).map(
    ([name, theirs, scan]): Case => ({
      name,
      draw: (draw) => lines(draw, {}, true),
      ours: ({ x, axis }) => scan(x, axis),
      numpy: accurately(`np.${theirs}(w, axis)`),
      numpyTimed: `np.${theirs}(x, axis)`,
      ...sumScale,
      timed: (sized) => ({ x: sized.matrix(), axis: 1 }),
    }),
  ),
  ...(
    [
      ["cumprod", "cumprod", lw.cumprod],
      ["nanCumulativeProd", "nancumprod", lw.nanCumulativeProd],
    ] as const
  ).map(
    ([name, theirs, scan]): Case => ({
      name,
      draw: (draw) => lines(draw, { longest: 3, dtype: REAL, range: [-2, 2], special: true }, true),
      ours: ({ x, axis }) => scan(x, axis),
      numpy: back(`np.${theirs}(w, axis)`),
      ulps: 16,
      timed: nearOne,
    }),
  ),
  ...(
    [
      ["cumulativeMax", "maximum", lw.cumulativeMax],
      ["cumulativeMin", "minimum", lw.cumulativeMin],
    ] as const
  ).map(
    ([name, theirs, scan]): Case => ({
      name,
      draw: (draw) => lines(draw, { dtype: ORDERED }),
      ours: ({ x, axis }) => scan(x, axis),
      numpy: `np.${theirs}.accumulate(x, axis)`,
      timed: wholeVector,
    }),
  ),
  ...Object.entries({ nonzero: lw.nonzero, flatNonzero: lw.flatNonzero, argwhere: lw.argwhere }).map(
    ([name, find]): Case => ({
      name,
      draw: (draw) => ({ x: draw.boolean() ? sparse(draw, {}) : draw.array() }),
      ours: ({ x }) => find(x),
      numpy: `np.${name.toLowerCase()}(x)`,
      timed: (sized) => ({ x: coinFlips(sized, [sized.side, sized.side]) }),
    }),
  ),
  {
    name: "NDArray.get with a mask",
    draw: masked,
    ours: ({ x, skipped, mask }) => x.get(...whole(skipped), mask),
    numpy: `x[${MASK_INDEX}]`,
    draws: 24,
    timed: (sized) => ({ x: sized.vector(), skipped: 0, mask: coinFlips(sized, [sized.n]) }),
  },
  {
    name: "NDArray.get with a mask among other indices",
    draw(draw) {
      const x = draw.array({ ndim: 4, shortest: 1, longest: 4 });
      return { x, mask: draw.array({ shape: x.shape.slice(2), dtype: "bool" }) };
    },
    ours: ({ x, mask }) => [x.get(-1, "::-1", mask), x.get(null, ":", [[0], [-1]], mask), x.get(true, "...", 0)],
    numpy: "x[-1, ::-1, mask], x[None, :, [[0], [-1]], mask], x[True, ..., 0]",
  },
  {
    name: "NDArray.set of a number through a mask",
    draw: (draw) => masked(draw, true),
    ours: ({ x, skipped, mask }) => x.set(...whole(skipped), mask, 1),
    numpy: `x[${MASK_INDEX}] = 1\nx`,
    writes: true,
    timed: (sized) => ({ x: sized.vector(), skipped: 0, mask: coinFlips(sized, [sized.n]) }),
  },
  {
    name: "NDArray.set of an array through a mask",
    draw: (draw) => masked(draw, true),
    ours: ({ x, skipped, mask }) => x.set(...whole(skipped), mask, lw.flip(x.get(...whole(skipped), mask))),
    numpy: `x[${MASK_INDEX}] = np.flip(x[${MASK_INDEX}])\nx`,
    writes: true,
    draws: 16,
    timed: (sized) => ({ x: sized.matrix(), skipped: 0, mask: coinFlips(sized, [sized.side, sized.side]) }),
  },
  {
    name: "NDArray.addAt",
    draw(draw) {
      const x = draw.array({ ndim: [1, 3], shortest: 1, writable: true, values: () => draw.pick([0, 1, 2]) });
      const skipped = draw.integer(0, x.ndim - 1);
      const shape = draw.shape({ ndim: [0, 2], longest: 7 });
      const lengths = x.shape.slice(skipped, draw.integer(skipped + 1, x.ndim));
      const selected = x.shape.toSpliced(skipped, lengths.length, ...shape);
      const indices = lengths.map((length, at) => indicesBelow(draw, length, at ? draw.broadcastable(shape) : shape));
      const terms = draw.array({
        shape: draw.broadcastable(selected),
        dtype: x.dtype,
        values: () => draw.pick([0, 1, 2]),
      });
      return { x, skipped, indices, terms };
    },
    ours: ({ x, skipped, indices, terms }) => x.addAt(...whole(skipped), ...indices, terms),
    numpy:
      "np.add.at(x, (slice(None),) * skipped + indices, np.broadcast_to(terms, x[(slice(None),) * skipped + indices].shape).copy())\nx",
    numpyTimed: "np.add.at(x, indices[0], terms)",
    writes: true,
    draws: 20,
    timed: (sized) => ({ x: sized.vector(), skipped: 0, indices: [positions(sized)], terms: sized.vector() }),
  },
  {
    name: "ix",
    draw(draw) {
      const x = draw.array({ ndim: 2, shortest: 1 });
      return {
        x,
        rows: indicesBelow(draw, x.shape[0], [3]),
        columns: draw.array({ shape: [x.shape[1]], dtype: "bool" }),
      };
    },
    ours: ({ x, rows, columns }) => [...lw.ix(rows, columns), x.get(...lw.ix(rows, columns))],
    numpy: "(*np.ix_(rows, columns), x[np.ix_(rows, columns)])",
    timed: (sized) => ({
      x: sized.matrix(),
      rows: sized.array([sized.side], { dtype: "int64", range: [0, sized.side - 1] }),
      columns: coinFlips(sized, [sized.side]),
    }),
  },
  {
    name: "take",
    draw(draw) {
      const { x, axis } = lines(draw, { shortest: 1 }, true);
      const mode = draw.pick(["raise", "wrap", "clip"]);
      const length = axis === null ? x.size : (x.shape.at(axis) as number);
      const shape = draw.shape({ ndim: [0, 2], longest: 5 });
      return { x, axis, mode, indices: indicesBelow(draw, mode === "raise" ? length : 3 * length, shape) };
    },
    ours: ({ x, indices, axis, mode }) => lw.take(x, indices, { axis, mode }),
    numpy: "np.take(x, indices, axis, mode=mode)",
    timed: (sized) => ({ x: sized.vector(), indices: positions(sized), axis: 0, mode: "raise" }),
  },
  {
    name: "takeAlongAxis",
    draw: alongAxis,
    ours: ({ x, indices, axis }) => lw.takeAlongAxis(x, indices, { axis }),
    numpy: "np.take_along_axis(x, indices, axis)",
    timed: alongRows,
  },
  {
    name: "putAlongAxis",
    draw(draw) {
      const drawn = alongAxis(draw, true);
      return { ...drawn, values: draw.array({ shape: drawn.indices.shape, dtype: drawn.x.dtype }) };
    },
    ours: ({ x, indices, values, axis }) => [lw.putAlongAxis(x, indices, values, axis), x][1],
    numpy: "np.put_along_axis(x, np.array(indices, order='C'), np.array(values, order='C'), axis)\nx",
    numpyTimed: "np.put_along_axis(x, indices, values, axis)",
    writes: true,
    timed: (sized) => ({ ...alongRows(sized), values: sized.matrix() }),
  },
  {
    name: "repeat",
    draw: (draw) => ({ ...lines(draw, {}, true), counts: draw.integer(0, 3) }),
    ours: ({ x, counts, axis }) => lw.repeat(x, counts, { axis }),
    numpy: "np.repeat(x, counts, axis)",
    timed: (sized) => ({ x: sized.vector(), counts: 3, axis: 0 }),
  },
  {
    name: "repeat by counts",
    draw(draw) {
      const { x, axis } = lines(draw, {}, true);
      const shape = [axis === null ? x.size : (x.shape.at(axis) as number)];
      return { x, axis, counts: draw.array({ shape, dtype: ["int8", "uint16", "int64"], range: [0, 3] }) };
    },
    ours: ({ x, counts, axis }) => lw.repeat(x, counts, axis),
    numpy: "np.repeat(x, counts, axis)",
    timed: (sized) => ({ x: sized.vector(), counts: positions(sized, 4), axis: 0 }),
  },
  ...[false, true].map(
    (isWeighted): Case => ({
      name: isWeighted ? "bincount with weights" : "bincount",
      draw(draw) {
        const x = draw.array({ ndim: 1, shortest: 1, dtype: ["int8", "uint16", "int32", "int64"], range: [0, 20] });
        const weights = isWeighted ? draw.array({ shape: x.shape, dtype: REAL, range: [0, 9] }) : undefined;
        return { x, weights, least: draw.integer(0, 30) };
      },
      ours: ({ x, weights, least }) => lw.bincount(x, { weights, minLength: least }),
      numpy: "np.bincount(x, weights, least)",
      ulps: 16,
      timed: (sized) => ({ x: positions(sized, 1000), weights: isWeighted ? sized.vector() : undefined, least: 0 }),
    }),
  ),
  {
    name: "histogram",
    draw(draw) {
      const ends = range(draw);
      const x = draw.array({ dtype: DATA, special: ends !== null });
      return { x, bins: draw.integer(1, 30), ends, density: draw.boolean(0.3) };
    },
    ours: ({ x, bins, ends, density }) => lw.histogram(x, { bins, range: ends, density }),
    numpy: "np.histogram(x, bins, ends, density=density)",
    ulps: 2,
    draws: 20,
    timed: (sized) => ({ x: sized.vector(), bins: 100, ends: null, density: false }),
  },
  {
    name: "histogram between edges",
    draw(draw) {
      const x = draw.array({ dtype: DATA });
      const weights = draw.boolean()
        ? draw.array({ shape: x.shape, dtype: WIDE_FLOATS, values: () => draw.pick([0.5, 2, -1]) })
        : null;
      return { x, bins: edges(draw), weights };
    },
    ours: ({ x, bins, weights }) => lw.histogram(x, { bins, weights }).hist,
    numpy: "np.histogram(x, bins, weights=weights)[0]",
    timed: (sized) => ({
      x: sized.vector(),
      bins: Array.from({ length: 33 }, (_, at) => (at / 32) ** 2),
      weights: null,
    }),
  },
  {
    name: "histogram2d",
    draw(draw) {
      const x = draw.array({ ndim: 1, dtype: DATA, special: false });
      const y = draw.array({ shape: x.shape, dtype: x.dtype, special: false });
      const weights = draw.boolean()
        ? draw.array({ shape: x.shape, dtype: REAL, values: () => draw.pick([1, 2, 3]) })
        : null;
      const bins = draw.pick([4, [3, 7], [2, [-4.5, 0, 1, 6]]]);
      return { x, y, weights, bins, ends: [range(draw), range(draw)], density: draw.boolean(0.3) };
    },
    ours: ({ x, y, bins, ends, weights, density }) => lw.histogram2d(x, y, { bins, range: ends, weights, density }),
    numpy: "np.histogram2d(x, y, bins, ends, density, weights)",
    ulps: 4,
    timed: (sized) => ({ x: sized.vector(), y: sized.vector(), bins: 32, ends: null, weights: null, density: false }),
  },
];
