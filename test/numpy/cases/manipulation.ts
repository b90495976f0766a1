import * as lw from "lanewise";
import { callFunction } from "../../conformance/harness/calls.ts";
import { ALL, type Case, INEXACT, INTEGERS, NUMERIC, REAL, WIDE_FLOATS } from "../harness/case.ts";
import type { Draw } from "../harness/draw.ts";

/** One to three arrays that differ only along an axis, of one dtype or several. */
function joinable(draw: Draw, shape: readonly number[], axis: number | undefined) {
  const dtype = draw.boolean() ? draw.dtype(ALL) : ALL;
  return Array.from({ length: draw.integer(1, 3) }, () =>
    draw.array({ dtype, shape: axis === undefined ? shape : shape.with(axis, draw.integer(0, 5)) }),
  );
}

const halves: Case["timed"] = (sized) => ({ arrays: [sized.matrix(), sized.matrix()], axis: 1 });

const concatenations = (["concat", "concatenate"] as const).map(
  (name): Case => ({
    name,
    draw(draw) {
      const shape = draw.shape({ ndim: [1, 3] });
      const axis = draw.integer(-shape.length, shape.length - 1);
      return { arrays: joinable(draw, shape, axis), axis: draw.boolean(0.2) ? null : axis };
    },
    ours: ({ arrays, axis }) => callFunction(name, arrays, { axis }),
    numpy: "np.concatenate(arrays, axis=axis)",
    timed: halves,
  }),
);

const stackings = (
  [
    ["hstack", "hstack", 1],
    ["vstack", "vstack", 0],
    ["columnStack", "column_stack", 1],
  ] as const
).map(
  ([name, theirs, axis]): Case => ({
    name,
    draw(draw) {
      const shape = draw.shape();
      return { arrays: joinable(draw, shape, shape.length > 1 ? axis : undefined) };
    },
    ours: ({ arrays }) => callFunction(name, arrays),
    numpy: `np.${theirs}(arrays)`,
    timed: (sized) => ({ arrays: [sized.vector(), sized.vector()] }),
  }),
);

const splits = (["split", "arraySplit"] as const).map(
  (name): Case => ({
    name,
    draw(draw) {
      const x = draw.array({ ndim: [1, 3] });
      const cuts = draw.boolean() ? draw.integer(1, 3) : [draw.integer(-3, 3), draw.integer(-3, 9)];
      return { x, cuts, axis: draw.axis(x) };
    },
    ours: ({ x, cuts, axis }) => callFunction(name, x, cuts, { axis }),
    numpy: `np.${name === "split" ? "split" : "array_split"}(x, cuts, axis=axis)`,
  }),
);

const ofOneArray = (
  [
    ["ravel", "np.ravel(x)"],
    ["flatten", "x.flatten()"],
    ["atleast1d", "np.atleast_1d(x)"],
    ["atleast2d", "np.atleast_2d(x)"],
  ] as const
).map(
  ([name, numpy]): Case => ({
    name,
    draw: (draw) => ({ x: draw.array() }),
    ours: ({ x }) => callFunction(name, x),
    numpy,
    timed: name === "flatten" ? (sized) => ({ x: sized.matrix() }) : undefined,
  }),
);

const triangles = (["tril", "triu"] as const).map(
  (name): Case => ({
    name,
    draw: (draw) => ({ x: draw.array({ ndim: [1, 3], longest: 40 }), k: draw.integer(-4, 4) }),
    ours: ({ x, k }) => callFunction(name, x, { k }),
    numpy: `np.${name}(x, k)`,
    timed: (sized) => ({ x: sized.matrix(), k: 0 }),
  }),
);

const KINDS = [
  "bool",
  "signed integer",
  "unsigned integer",
  "integral",
  "real floating",
  "complex floating",
  "numeric",
];

export const cases: Case[] = [
  ...concatenations,
  ...stackings,
  ...splits,
  ...ofOneArray,
  ...triangles,
  {
    name: "stack",
    draw(draw) {
      const shape = draw.shape();
      return { arrays: joinable(draw, shape, undefined), axis: draw.integer(-shape.length - 1, shape.length) };
    },
    ours: ({ arrays, axis }) => lw.stack(arrays, { axis }),
    numpy: "np.stack(arrays, axis=axis)",
    timed: halves,
  },
  {
    name: "append",
    draw(draw) {
      const x = draw.array({ ndim: [1, 3] });
      const axis = draw.boolean() ? null : draw.axis(x);
      return { x, values: draw.array(axis === null ? {} : { shape: x.shape.with(axis, 2) }), axis };
    },
    ours: ({ x, values, axis }) => lw.append(x, values, { axis }),
    numpy: "np.append(x, values, axis=axis)",
    timed: (sized) => ({ x: sized.vector(), values: sized.array([10]), axis: null }),
  },
  {
    name: "unstack",
    draw(draw) {
      const x = draw.array({ ndim: [1, 3], longest: 5 });
      return { x, axis: draw.axis(x) };
    },
    ours: ({ x, axis }) => lw.unstack(x, { axis }),
    numpy: "tuple(np.moveaxis(x, axis, 0))",
  },
  {
    name: "asarray",
    draw: (draw) => ({ x: draw.array({ dtype: INTEGERS }), dtype: draw.dtype(ALL) }),
    ours: ({ x, dtype }) => [lw.asarray(x), lw.asarray(x, { dtype }), lw.asarray(x, { copy: true })],
    numpy: "np.asarray(x), np.asarray(x, dtype=dtype), np.asarray(x, copy=True)",
  },
  {
    name: "broadcastArrays",
    covers: ["broadcastShapes"],
    draw(draw) {
      const shape = draw.shape();
      return {
        a: draw.array({ shape: draw.broadcastable(shape) }),
        b: draw.array({ shape: draw.broadcastable(shape) }),
      };
    },
    ours: ({ a, b }) => [lw.broadcastArrays(a, b), lw.broadcastShapes(a.shape, b.shape, [1])],
    numpy: "np.broadcast_arrays(a, b), np.broadcast_shapes(a.shape, b.shape, (1,))",
  },
  {
    name: "moveaxis",
    draw(draw) {
      const x = draw.array({ ndim: [1, 4] });
      const count = draw.integer(1, x.ndim);
      return { x, source: draw.permutation(x.ndim).slice(0, count), target: draw.permutation(x.ndim).slice(0, count) };
    },
    ours: ({ x, source, target }) => lw.moveaxis(x, source, target),
    numpy: "np.moveaxis(x, source, target)",
  },
  {
    name: "swapaxes",
    draw(draw) {
      const x = draw.array({ ndim: [1, 4] });
      return { x, first: draw.axis(x), second: draw.axis(x) };
    },
    ours: ({ x, first, second }) => lw.swapaxes(x, first, second),
    numpy: "np.swapaxes(x, first, second)",
  },
  {
    name: "rot90",
    draw(draw) {
      const x = draw.array({ ndim: [2, 3] });
      return { x, k: draw.integer(-5, 5), axes: draw.permutation(x.ndim).slice(0, 2) };
    },
    ours: ({ x, k, axes }) => lw.rot90(x, { k, axes }),
    numpy: "np.rot90(x, k, axes)",
  },
  {
    name: "roll",
    draw(draw) {
      const x = draw.array({ ndim: [1, 4] });
      const axis = draw.pick([null, draw.axis(x), [draw.axis(x), draw.axis(x)], draw.permutation(x.ndim)]);
      const shift = Array.isArray(axis) && draw.boolean() ? axis.map(() => draw.integer(-9, 9)) : draw.integer(-20, 20);
      return { x, shift, axis };
    },
    ours: ({ x, shift, axis }) => lw.roll(x, shift, { axis }),
    numpy: "np.roll(x, shift, axis)",
    timed: (sized) => ({ x: sized.matrix(), shift: 1, axis: 1 }),
  },
  {
    name: "tile",
    draw: (draw) => ({ x: draw.array(), repetitions: draw.shape({ longest: 3 }) }),
    ours: ({ x, repetitions }) => lw.tile(x, repetitions),
    numpy: "np.tile(x, repetitions)",
    timed: (sized) => ({ x: sized.matrix(), repetitions: [2, 2] }),
  },
  {
    name: "meshgrid",
    draw: (draw) => ({
      vectors: Array.from({ length: draw.integer(1, 3) }, () => draw.array({ ndim: 1, longest: 9 })),
      indexing: draw.pick(["xy", "ij"]),
      sparse: draw.boolean(0.3),
    }),
    ours: ({ vectors, indexing, sparse }) => lw.meshgrid(...vectors, { indexing, sparse }),
    numpy: "np.meshgrid(*vectors, indexing=indexing, sparse=sparse)",
    timed: (sized) => ({
      vectors: [sized.array([sized.side]), sized.array([sized.side])],
      indexing: "xy",
      sparse: false,
    }),
  },
  {
    name: "indices",
    draw: (draw) => ({ shape: draw.shape({ longest: 20 }), dtype: draw.dtype(REAL), sparse: draw.boolean(0.3) }),
    ours: ({ shape, dtype, sparse }) => lw.indices(shape, { dtype, sparse }),
    numpy: "np.indices(shape, dtype=dtype, sparse=sparse)",
    timed: (sized) => ({ shape: [sized.side, sized.side], dtype: "int64", sparse: false }),
  },
  {
    name: "identity",
    draw: (draw) => ({ n: draw.integer(0, 9), dtype: draw.dtype(ALL) }),
    ours: ({ n, dtype }) => lw.identity(n, { dtype }),
    numpy: "np.identity(n, dtype)",
    timed: (sized) => ({ n: sized.side, dtype: "float64" }),
  },
  {
    name: "logspace",
    draw: (draw) => ({
      start: draw.number(-3, 3),
      stop: draw.number(-3, 3),
      num: draw.integer(0, 40),
      options: { base: draw.pick([2, 10, 0.5]), endpoint: draw.boolean(), dtype: draw.dtype(WIDE_FLOATS) },
    }),
    ours: ({ start, stop, num, options }) => lw.logspace(start, stop, num, options),
    numpy: "np.logspace(start, stop, num, **options)",
    // Half an ulp in the exponent is up to 3 · ln 10 times that in the power.
    ulps: 12,
    timed: (sized) => ({ start: 0, stop: 3, num: sized.n, options: {} }),
  },
  {
    name: "geomspace",
    draw(draw) {
      const sign = draw.pick([-1, 1]);
      const options = { endpoint: draw.boolean(), dtype: draw.dtype(WIDE_FLOATS) };
      return {
        start: sign * draw.number(0.01, 9),
        stop: sign * draw.number(1, 900),
        num: draw.integer(0, 40),
        options,
      };
    },
    ours: ({ start, stop, num, options }) => lw.geomspace(start, stop, num, options),
    numpy: "np.geomspace(start, stop, num, **options)",
    ulps: 12,
    timed: (sized) => ({ start: 1, stop: 1000, num: sized.n, options: {} }),
  },
  {
    name: "unravelIndex",
    draw(draw) {
      const shape = draw.shape({ ndim: [1, 4], shortest: 1, longest: 3 });
      const last = shape.reduce((size, length) => size * length) - (draw.boolean(0.1) ? 0 : 1);
      return {
        flat: draw.array({ dtype: INTEGERS, range: [0, last], shortest: 1 }),
        shape,
        order: draw.pick(["C", "F"]),
      };
    },
    ours: ({ flat, shape, order }) => lw.unravelIndex(flat, shape, { order }),
    numpy: "np.unravel_index(flat, shape, order)",
    timed: (sized) => ({ flat: sized.vector({ dtype: "int64", range: [0, 5999] }), shape: [10, 20, 30], order: "C" }),
  },
  {
    name: "ravelMultiIndex",
    draw(draw) {
      const [shape, common] = [draw.shape({ ndim: [1, 3], shortest: 1 }), draw.shape({ shortest: 1 })];
      const mode = draw.pick(["raise", "wrap", "clip"]);
      const beyond = mode === "raise" && draw.boolean(0.8) ? 0 : 3;
      const indices = shape.map((length) =>
        draw.array({
          dtype: ["int32", "int64"],
          shape: draw.broadcastable(common),
          range: [-beyond, length - 1 + beyond],
        }),
      );
      return { indices, shape, options: { mode, order: draw.pick(["C", "F"]) } };
    },
    ours: ({ indices, shape, options }) => lw.ravelMultiIndex(indices, shape, options),
    numpy: "np.ravel_multi_index(indices, shape, **options)",
    timed: (sized) => ({
      indices: [0, 1].map(() => sized.vector({ dtype: "int64", range: [0, 99] })),
      shape: [100, 100],
      options: {},
    }),
  },
  {
    name: "diff",
    draw(draw) {
      const x = draw.array({ ndim: [1, 3] });
      const axis = draw.axis(x);
      const ends = [
        {},
        { prepend: draw.array({ dtype: x.dtype, shape: [] }) },
        { append: draw.array({ shape: x.shape.with(axis, 2) }) },
      ];
      return { x, options: { axis, n: draw.integer(0, 3), ...draw.pick(ends) } };
    },
    ours: ({ x, options }) => lw.diff(x, options),
    numpy: "np.diff(x, **options)",
    timed: (sized) => ({ x: sized.vector(), options: {} }),
  },
  {
    name: "tensordot",
    draw(draw) {
      const finite = { longest: 5, special: false };
      const a = draw.array(finite);
      const summed = draw.permutation(a.ndim).slice(0, draw.integer(0, a.ndim));
      const lengths = [...summed.map((axis) => a.shape[axis]), ...draw.shape({ ndim: [0, 2], longest: 5 })];
      const order = draw.permutation(lengths.length);
      const b = draw.array({ ...finite, shape: order.map((axis) => lengths[axis]) });
      return { a, b, axes: [summed, summed.map((_, at) => order.indexOf(at))] };
    },
    ours: ({ a, b, axes }) => lw.tensordot(a, b, { axes }),
    numpy: "np.tensordot(a, b, axes)",
    ulps: 8,
    scale: "np.tensordot(np.abs(a * 1.0), np.abs(b * 1.0), axes)",
    timed: (sized) => ({ a: sized.matrix(), b: sized.matrix(), axes: [[0], [1]] }),
    largest: 1e6,
  },
  {
    name: "vecdot",
    draw(draw) {
      const a = draw.array({ dtype: NUMERIC, ndim: [1, 3], special: false });
      const axis = -draw.integer(1, a.ndim);
      const shape = a.shape.map((length, at) => (at === a.ndim + axis || draw.boolean() ? length : 1));
      return { a, b: draw.array({ shape, special: false }), axis };
    },
    ours: ({ a, b, axis }) => lw.vecdot(a, b, { axis }),
    numpy: "np.vecdot(a, b, axis=axis)",
    ulps: 8,
    scale: "np.vecdot(np.abs(a * 1.0), np.abs(b * 1.0), axis=axis)",
    timed: (sized) => ({ a: sized.matrix(), b: sized.matrix(), axis: -1 }),
  },
  {
    name: "canCast",
    covers: ["resultType", "isdtype"],
    draw: (draw) => ({
      a: draw.dtype(ALL),
      b: draw.dtype(ALL),
      casting: draw.pick(["no", "safe", "same_kind", "unsafe"]),
      kind: draw.pick(KINDS),
      number: draw.pick([true, 1, 0.5, { re: 0, im: 1 }]),
    }),
    ours: ({ a, b, casting, kind, number }) => [
      lw.canCast(a, b, { casting }),
      lw.resultType(a, b),
      lw.resultType(a, number),
      lw.isdtype(a, kind),
    ],
    numpy:
      "np.can_cast(a, b, casting), np.result_type(a, b).name, np.result_type(a, number).name, np.isdtype(np.dtype(a), kind)",
    draws: 60,
  },
  {
    name: "finfo",
    draw: (draw) => ({ dtype: draw.dtype(INEXACT) }),
    ours: ({ dtype }) => lw.finfo(dtype),
    numpy: `f = np.finfo(dtype)
(f.dtype.name, f.bits, *map(float, (f.eps, f.max, f.min, f.smallest_normal, f.smallest_subnormal)))`,
  },
  {
    name: "iinfo",
    draw: (draw) => ({ dtype: draw.pick(INTEGERS) }),
    ours: ({ dtype }) => Object.values(lw.iinfo(dtype)).map(String),
    numpy: `i = np.iinfo(dtype)
tuple(map(str, (i.dtype, i.bits, i.min, i.max)))`,
  },
  {
    name: "arrayNamespaceInfo",
    covers: ["e", "inf", "nan", "newaxis", "pi"],
    draw: (draw) => ({ kind: draw.pick(["bool", "integral", "unsigned integer", "complex floating"]) }),
    ours: ({ kind }) => [
      lw.arrayNamespaceInfo().dtypes({ device: "cpu", kind }).sort(),
      lw.e,
      lw.inf,
      lw.nan,
      lw.pi,
      lw.newaxis === null,
    ],
    numpy: "sorted(np.__array_namespace_info__().dtypes(kind=kind)), np.e, np.inf, np.nan, np.pi, np.newaxis is None",
  },
];
