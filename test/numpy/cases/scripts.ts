import * as lw from "lanewise";
import { callFunction } from "../../conformance/harness/calls.ts";
import { ALL, type Case, INEXACT, WIDE_FLOATS } from "../harness/case.ts";
import type { Draw } from "../harness/draw.ts";

/** Python for the sizes of a sum's terms, which bound its rounding. */
const magnitudes = (...names: string[]) => names.map((name) => `np.abs(${name} * 1.0)`).join(", ");

/** Rising positions, evenly spaced or not, that every float holds exactly. */
function positions(draw: Draw, length: number) {
  const jitter = draw.boolean(0.7) ? 0.25 : 0;
  return draw.array({
    dtype: WIDE_FLOATS,
    shape: [length],
    view: "contiguous",
    values: (at) => 2 * at - 4 + jitter * ((at * at) % 5),
  });
}

const overOneAxis = (["dot", "inner"] as const).map(
  (name): Case => ({
    name,
    draw(draw) {
      const a = draw.array({ longest: 9, special: false });
      const shape = draw.shape({ longest: 9 });
      const axis = name === "dot" && shape.length > 1 ? -2 : -1;
      return {
        a,
        b: draw.array({ shape: shape.length > 0 ? shape.with(axis, a.shape.at(-1) ?? 2) : [], special: false }),
      };
    },
    ours: ({ a, b }) => callFunction(name, a, b),
    numpy: `np.${name}(a, b)`,
    ulps: 8,
    scale: `np.${name}(${magnitudes("a", "b")})`,
    timed: (sized) => ({
      a: name === "dot" ? sized.vector() : sized.matrix(),
      b: name === "dot" ? sized.vector() : sized.array([sized.side]),
    }),
  }),
);

const allPairs = (["outer", "kron"] as const).map(
  (name): Case => ({
    name,
    draw: (draw) => ({ a: draw.array({ longest: 4, special: false }), b: draw.array({ longest: 4, special: false }) }),
    ours: ({ a, b }) => callFunction(name, a, b),
    numpy: `np.${name}(a, b)`,
    // NumPy may fuse the products within a complex one.
    ulps: 2,
    timed: (sized) =>
      name === "outer"
        ? { a: sized.array([sized.side]), b: sized.array([sized.side]) }
        : { a: sized.matrix(), b: sized.array([3, 3]) },
  }),
);

const slidingSums = (["convolve", "correlate"] as const).flatMap((name) =>
  [5, 100, 3000].map(
    (taps): Case => ({
      name: taps === 5 ? name : `${name} with ${taps} weights`,
      draw(draw) {
        const dtype = taps < 3000 ? ALL : (["int32", "float32"] as const);
        const [a, v] = [0, 1].map(() => {
          const kind = draw.dtype(dtype);
          return draw.array({ dtype: kind, shape: [draw.integer(1, 2 * taps)], special: false });
        });
        return { a, v, mode: draw.pick(["full", "same", "valid"]) };
      },
      ours: ({ a, v, mode }) => callFunction(name, a, v, mode),
      numpy: `np.${name}(a, v, mode)`,
      ulps: 8,
      scale: `np.${name}(${magnitudes("a", "v")}, mode)`,
      draws: taps === 5 ? 12 : 3,
      timed: (sized) => ({ a: sized.vector(), v: sized.array([taps]), mode: name === "convolve" ? "full" : "valid" }),
      largest: 3e8 / taps,
    }),
  ),
);

/** Subscripts with repeated labels and an ellipsis now and then, and operands that fit them. */
function contraction(draw: Draw) {
  const letters = [..."ijkLm"];
  const lengths = letters.map(() => draw.pick([0, 1, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6]));
  const batch = draw.boolean(0.3) ? draw.shape({ ndim: [1, 2], longest: 3 }) : undefined;
  const dtype = draw.dtype(ALL);
  const terms = Array.from({ length: draw.integer(1, 5) }, () =>
    Array.from({ length: draw.integer(0, 3) }, () => draw.integer(0, 4)),
  );
  const operands = terms.map((term) =>
    draw.array({
      dtype,
      shape: [...(batch ? draw.broadcastable(batch) : []), ...term.map((at) => lengths[at])],
      range: [0, 2],
    }),
  );
  const spell = (term: number[]) => (batch ? "..." : "") + term.map((at) => letters[at]).join("");
  const output = draw.permutation(5).filter((at) => terms.flat().includes(at) && draw.boolean());
  return { subscripts: terms.map(spell).join() + (draw.boolean(0.7) ? `->${spell(output)}` : ""), operands };
}

const einsums = (
  [
    ["einsum", "ij,jk->ik", (sized) => [sized.matrix(), sized.matrix()]],
    ["einsum by rows", "ij,ij->i", (sized) => [sized.matrix(), sized.matrix()]],
    [
      "einsum of small matrices",
      "bij,bj->bi",
      (sized) => [[3, 3], [3]].map((shape) => sized.array([Math.ceil(sized.n / 9), ...shape])),
    ],
  ] satisfies [string, string, (sized: Parameters<NonNullable<Case["timed"]>>[0]) => unknown[]][]
).map(
  ([name, subscripts, operandsOf]): Case => ({
    name,
    draw: contraction,
    ours: ({ subscripts, operands }) => lw.einsum(subscripts, ...operands),
    // NumPy adds its terms one by one in the operands' dtype, which is less accurate.
    numpy: `dtype = operands[0].dtype
wide = np.result_type(dtype, np.float64) if dtype.kind in "fc" else dtype
np.einsum(subscripts, *[x.astype(wide) for x in operands]).astype(dtype)`,
    numpyTimed: `np.einsum(subscripts, *operands, optimize=${name === "einsum" ? "True" : "False"})`,
    ulps: 16,
    scale: `np.einsum(subscripts, *[np.abs(x).astype(float) for x in operands])`,
    timed: (sized) => ({ subscripts, operands: operandsOf(sized) }),
    largest: 1e6,
  }),
);

function diagonalOf(draw: Draw) {
  const x = draw.array({ ndim: [2, 4] });
  const [axis1, axis2] = draw.permutation(x.ndim);
  return { x, options: { offset: draw.integer(-3, 3), axis1, axis2 } };
}

/** Arrays that are equal or nearly so in many places. */
function nearPair(draw: Draw) {
  const values = [1, 1, 1.0009765625, 2, 0, ...(draw.boolean() ? [] : [Number.NaN, Infinity, -Infinity])];
  const a = draw.array(values.length > 5 ? { dtype: INEXACT, values: () => draw.pick(values) } : { range: [0, 1] });
  const b = draw.boolean(0.3)
    ? a
    : draw.array({ dtype: WIDE_FLOATS, shape: draw.broadcastable(a.shape), values: () => draw.pick(values) });
  return { a, b, equalNan: draw.boolean() };
}

const closeness = (["isClose", "allClose"] as const).map(
  (name): Case => ({
    name,
    draw: (draw) => ({ ...nearPair(draw), rtol: draw.pick([0, 1e-5, 0.01, 0.5]), atol: draw.pick([0, 1e-8, 1]) }),
    ours: ({ a, b, ...options }) => callFunction(name, a, b, options),
    numpy: `np.${name.toLowerCase()}(a, b, rtol, atol, equalNan)`,
    timed: (sized) => ({ a: sized.vector(), b: sized.vector(), rtol: 1e-5, atol: 1e-8, equalNan: false }),
  }),
);

export const cases: Case[] = [
  ...overOneAxis,
  ...allPairs,
  ...slidingSums,
  ...einsums,
  ...closeness,
  {
    name: "pad",
    draw(draw) {
      const x = draw.array({ ndim: [1, 3] });
      const forSides = (most: number) => {
        const pair = () => [draw.integer(0, most), draw.integer(0, most)];
        return draw.pick([draw.integer(0, most), pair(), x.shape.map(pair)]);
      };
      const mode = draw.pick(["constant", "edge", "reflect", "symmetric", "wrap"]);
      return { x, width: forSides(draw.pick([2, 14])), mode, values: mode === "constant" ? forSides(9) : null };
    },
    ours: ({ x, width, mode, values }) => lw.pad(x, width, { mode, constantValues: values ?? undefined }),
    numpy: "np.pad(x, width, mode) if values is None else np.pad(x, width, constant_values=values)",
    draws: 20,
    timed: (sized) => ({ x: sized.matrix(), width: 2, mode: "reflect", values: null }),
  },
  {
    name: "diag",
    draw: (draw) => ({ x: draw.array({ ndim: [1, 2], longest: 40 }), k: draw.integer(-3, 3) }),
    ours: ({ x, k }) => lw.diag(x, { k }),
    numpy: "np.diag(x, k)",
    timed: (sized) => ({ x: sized.array([sized.side]), k: 0 }),
  },
  {
    name: "diagonal",
    draw: diagonalOf,
    ours: ({ x, options }) => lw.diagonal(x, options),
    numpy: "np.diagonal(x, **options)",
  },
  {
    name: "trace",
    draw: diagonalOf,
    ours: ({ x, options }) => lw.trace(x, options),
    numpy: "np.trace(x, **options)",
    ulps: 4,
    scale: `np.trace(${magnitudes("x")}, **options)`,
    timed: (sized) => ({ x: sized.array([2, 2, Math.ceil(sized.n / 4)]), options: {} }),
  },
  {
    name: "slidingWindowView",
    draw(draw) {
      const x = draw.array({ ndim: [1, 3], shortest: 2 });
      const axis = draw.pick([null, [draw.axis(x)], [draw.axis(x), draw.axis(x)]]);
      return { x, window: (axis ?? x.shape).map(() => draw.integer(1, 3)), axis };
    },
    ours: ({ x, window, axis }) => lw.slidingWindowView(x, window, { axis }),
    numpy: "np.lib.stride_tricks.sliding_window_view(x, window, axis)",
  },
  {
    name: "gradient",
    draw(draw) {
      const x = draw.array({
        dtype: ["int16", "uint8", "float32", "float64", "complex64"],
        ndim: [1, 3],
        shortest: 3,
        special: false,
      });
      const axis = draw.pick([null, [draw.axis(x)]]);
      const lengths = axis ? [x.shape.at(axis[0]) as number] : x.shape;
      const each = lengths.map((length) => (draw.boolean() ? positions(draw, length) : draw.number(1, 3)));
      return { x, spacings: draw.pick([[], [0.5], each, each]), axis, edgeOrder: draw.integer(1, 2) };
    },
    ours: ({ x, spacings, axis, edgeOrder }) => lw.gradient(x, ...spacings, { axis, edgeOrder }),
    numpy: "np.gradient(x, *[np.asarray(each, float) for each in spacings], axis=axis, edge_order=edgeOrder)",
    numpyTimed: "np.gradient(x)",
    ulps: 8,
    scale: 40,
    draws: 12,
    timed: (sized) => ({ x: sized.matrix(), spacings: [], axis: null, edgeOrder: 1 }),
  },
  {
    name: "trapezoid",
    draw(draw) {
      const y = draw.array({
        dtype: ["int32", "int64", "float32", "float64", "complex64"],
        ndim: [1, 3],
        shortest: 1,
        special: false,
      });
      const axis = draw.axis(y);
      const spacings = [
        {},
        { dx: 0.25 },
        { x: positions(draw, y.shape.at(axis) as number) },
        { x: draw.array({ dtype: WIDE_FLOATS, shape: y.shape, range: [0, 2] }) },
      ];
      return { y, options: { axis, ...draw.pick(spacings) } };
    },
    ours: ({ y, options }) => lw.trapezoid(y, options),
    // NumPy combines neighbours in their own dtype, even if the result's is wider.
    numpy: `dtype = np.trapezoid(y, **options).dtype
np.trapezoid(y.astype(dtype), **{name: each.astype(dtype) if name == "x" else each for name, each in options.items()})`,
    numpyTimed: "np.trapezoid(y, **options)",
    ulps: 8,
    scale: `2 * ${magnitudes("y")}.sum(options["axis"])`,
    timed: (sized) => ({ y: sized.vector(), options: { x: sized.vector() } }),
  },
  {
    name: "interp",
    draw(draw) {
      const length = draw.integer(1, 9);
      const options = draw.pick([{}, { left: -7, right: 0.5 }, { period: draw.pick([7.125, -30]) }]);
      const fp = draw.array({ dtype: ["int32", ...INEXACT], shape: [length] });
      return { x: draw.array({ dtype: ["int32", ...WIDE_FLOATS] }), xp: positions(draw, length), fp, options };
    },
    ours: ({ x, xp, fp, options }) => lw.interp(x, xp, fp, options),
    numpy: "np.interp(x, xp, fp, **options)",
    ulps: 8,
    scale: 30,
    timed: (sized) => ({
      x: sized.vector(),
      xp: sized.array([1000], { values: (at) => at / 999 }),
      fp: sized.array([1000]),
      options: {},
    }),
  },
  {
    name: "polyval",
    draw(draw) {
      const dtype = draw.dtype(ALL);
      return {
        p: draw.array({ dtype, shape: [draw.integer(1, 5)], range: [0, 2] }),
        x: draw.array({ dtype, range: [0, 2] }),
      };
    },
    ours: ({ p, x }) => lw.polyval(p, x),
    numpy: "np.polyval(p, x)",
    ulps: 8,
    scale: `np.polyval(${magnitudes("p", "x")})`,
    timed: (sized) => ({ p: sized.array([6]), x: sized.vector() }),
  },
  {
    name: "arrayEqual",
    draw: nearPair,
    ours: ({ a, b, equalNan }) => lw.arrayEqual(a, b, { equalNan }),
    numpy: "np.array_equal(a, b, equalNan)",
    timed: (sized) => ({ a: sized.vector(), b: sized.vector(), equalNan: false }),
  },
  {
    name: "nanToNum",
    draw: (draw) => ({
      x: draw.array({ special: true }),
      options: draw.pick([{}, { nan: 1.5, posinf: 7 }, { neginf: -2 }]),
    }),
    ours: ({ x, options }) => lw.nanToNum(x, options),
    numpy: "np.nan_to_num(x, **options)",
    timed: (sized) => ({ x: sized.vector(), options: {} }),
  },
];
