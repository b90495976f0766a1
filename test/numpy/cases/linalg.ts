import * as lw from "lanewise";
import { type Case, COMPLEX, type Draw, NUMERIC, type Sized, WIDE_FLOATS } from "../harness/case.ts";

const { linalg } = lw;
const FACTORED = [...WIDE_FLOATS, ...COMPLEX];

const batchOf = (draw: Draw) => draw.shape({ ndim: [0, 2], longest: 3 }).map((length) => Math.min(length, 3));
const sideOf = (draw: Draw, least = 0) => (draw.boolean(0.15) ? draw.integer(9, 40) : draw.integer(least, 6));

function matrices(draw: Draw, shape: readonly number[], dtype: Parameters<Draw["dtype"]>[0] = FACTORED) {
  return draw.array({ shape, dtype, range: [-1, 1] });
}

function any(draw: Draw, least = 0) {
  return { x: matrices(draw, [...batchOf(draw), sideOf(draw, least), sideOf(draw, least)]) };
}

function square(draw: Draw, least = 0) {
  const n = sideOf(draw, least);
  return { x: matrices(draw, [...batchOf(draw), n, n]) };
}

function system(draw: Draw, m: number, n: number, batch: number[]) {
  const x = matrices(draw, [...draw.broadcastable(batch), m, n]);
  const shape = draw.boolean(0.3) ? [m] : [...draw.broadcastable(batch), m, draw.integer(1, 4)];
  return { x, b: matrices(draw, shape, [x.dtype]) };
}

function squareSystem(draw: Draw) {
  const n = sideOf(draw, 1);
  return system(draw, n, n, batchOf(draw));
}

const timedSquare = { timed: (sized: Sized) => ({ x: sized.matrix() }), largest: 1e6 };
const timedSystem = { timed: (sized: Sized) => ({ x: sized.matrix(), b: sized.array([sized.side]) }), largest: 1e6 };
const tiny = (sized: Sized) => sized.array([Math.ceil(sized.n / 16), 4, 4]);

/** A matrix whose diagonal outweighs the rest of its row. Its triangles are well conditioned, and positive definite if Hermitian. */
const dominant = (sized: Sized, shape = [sized.side, sized.side]) => {
  const n = shape[shape.length - 1];
  return sized.array(shape, { values: (at) => ((at % (n * n)) % (n + 1) === 0 ? n : Math.sin(at)) });
};
const shifted = (x: lw.NDArray) =>
  x.add(lw.eye(x.shape.at(-1) as number, { like: x }).multiply(2 * (x.shape.at(-1) as number)));
const SHIFTED = "x = x + 2 * x.shape[-1] * np.eye(x.shape[-1], dtype=x.dtype)";

const TRIANGLE = `t = np.where(np.eye(x.shape[-1], dtype=bool) & unit, 1, np.tril(x) if lower else np.triu(x))
t = {"N": t, "T": t.mT, "C": t.conj().mT}[trans]`;

const SIZE = "max(x.shape[-2:])";
const COND = "float(np.max(np.linalg.cond(x), initial=1)) if x.size else 1";
/** For a result that an inverse is part of. */
const sensitive = (size: string) => ({ ulps: 16, scale: `(${COND}) * float(np.abs(${size}).max(initial=0))` });

const product = (...factors: lw.NDArray[]) => factors.reduce((a, b) => a.matmul(b));
const adjoint = (x: lw.NDArray) => lw.conj(x).matrixTranspose();
const scaled = (x: lw.NDArray, values: lw.NDArray) => x.multiply(values.expandDims(-2));

const ORDERS = ["fro", "nuc", 1, -1, 2, -2, Infinity, -Infinity] as const;

export const cases: Case[] = [
  {
    name: "linalg.cholesky",
    draw: (draw) => ({ ...square(draw), upper: draw.boolean() }),
    ours: ({ x, upper }) => linalg.cholesky(shifted(x), { upper }),
    numpy: `${SHIFTED}\nnp.linalg.cholesky(x, upper=upper)`,
    ulps: 8,
    scale: 1,
  },
  ...[false, true].map(
    (isStack): Case => ({
      name: `linalg.cholesky of ${isStack ? "many small matrices" : "a dominant matrix"}`,
      draw: (draw) => ({
        x: draw.array({
          shape: [isStack ? 300 : 1, 3, 3],
          dtype: FACTORED,
          values: (at) => ((at % 9) % 4 ? Math.sin(at) : 3),
        }),
      }),
      ours: ({ x }) => linalg.cholesky(x),
      numpy: "np.linalg.cholesky(x)",
      ulps: 8,
      scale: 1,
      draws: 2,
      timed: (sized) => ({ x: dominant(sized, isStack ? [Math.ceil(sized.n / 16), 4, 4] : undefined) }),
      largest: 1e6,
    }),
  ),
  {
    name: "linalg.lu",
    draw: (draw) => ({ x: matrices(draw, [draw.integer(1, 3), sideOf(draw, 2), sideOf(draw, 2)]) }),
    ours: ({ x }) => linalg.lu(x),
    numpy: "p, l, u = scipy.linalg.lu(x)\n(p.astype(x.dtype), l, u)",
    numpyTimed: "scipy.linalg.lu(x)",
    ulps: 64,
    scale: SIZE,
    ...timedSquare,
  },
  {
    name: "linalg.lu with indices",
    draw: (draw) => ({ x: matrices(draw, [sideOf(draw, 2), sideOf(draw, 2)]) }),
    ours: ({ x }) => linalg.lu(x, { pIndices: true }).P,
    numpy: "scipy.linalg.lu(x, p_indices=True)[0].astype(np.int64)",
  },
  {
    name: "linalg.qr",
    draw: (draw) => ({ ...any(draw), mode: draw.pick(["reduced", "complete", "r"]) }),
    ours: ({ x, mode }) => linalg.qr(x, { mode }),
    numpy: "np.linalg.qr(x, mode=mode)",
    ulps: 16,
    scale: `${SIZE} * (${COND})`,
    draws: 16,
    timed: (sized) => ({ x: sized.matrix(), mode: "reduced" }),
    largest: 1e6,
  },
  {
    name: "linalg.svd",
    draw: (draw) => ({ ...any(draw), full: draw.boolean() }),
    ours({ x, full }) {
      const { U, S, Vh } = linalg.svd(x, { fullMatrices: full });
      if (full === undefined) return { U, S, Vh };
      const k = `:${S.shape.at(-1)}`;
      return [
        S,
        product(scaled(U.get("...", k), S), Vh.get("...", k, ":")),
        product(adjoint(U), U),
        product(Vh, adjoint(Vh)),
      ];
    },
    numpy: "u, s, vh = np.linalg.svd(x, full_matrices=full)\n(s, x, u.conj().mT @ u, vh @ vh.conj().mT)",
    numpyTimed: "np.linalg.svd(x)",
    ulps: 16,
    scale: SIZE,
    draws: 16,
    timed: (sized) => ({ x: sized.matrix(), full: undefined }),
    largest: 1e6,
  },
  {
    name: "linalg.svdvals",
    draw: any,
    ours: ({ x }) => linalg.svdvals(x),
    numpy: "np.linalg.svdvals(x)",
    ulps: 8,
    scale: SIZE,
    ...timedSquare,
  },
  {
    name: "linalg.eigh",
    draw: (draw) => ({ ...square(draw), upper: draw.boolean() }),
    ours({ x, upper }) {
      const { eigenvalues, eigenvectors } = linalg.eigh(x, { upper });
      if (upper === undefined) return { eigenvalues, eigenvectors };
      return [eigenvalues, product(scaled(eigenvectors, eigenvalues), adjoint(eigenvectors))];
    },
    numpy: "w, v = np.linalg.eigh(x, 'U' if upper else 'L')\n(w, (v * w[..., None, :]) @ v.conj().mT)",
    numpyTimed: "np.linalg.eigh(x)",
    ulps: 16,
    scale: SIZE,
    timed: (sized) => ({ x: sized.matrix(), upper: undefined }),
    largest: 1e6,
  },
  {
    name: "linalg.eigvalsh",
    draw: (draw) => ({ ...square(draw), upper: draw.boolean() }),
    ours: ({ x, upper }) => linalg.eigvalsh(x, { upper }),
    numpy: "np.linalg.eigvalsh(x, 'U' if upper else 'L')",
    ulps: 8,
    scale: SIZE,
    timed: (sized) => ({ x: sized.matrix(), upper: false }),
    largest: 1e6,
  },
  {
    name: "linalg.eig",
    draw: (draw) => ({ ...square(draw), checks: true }),
    ours({ x, checks }) {
      const { eigenvalues, eigenvectors: v } = linalg.eig(x);
      if (!checks) return [eigenvalues, v];
      return [
        lw.sort(lw.abs(eigenvalues)),
        x.matmul(v).subtract(scaled(v, eigenvalues)),
        linalg.vectorNorm(v, { axis: -2 }),
      ];
    },
    numpy: "w = np.sort(np.abs(np.linalg.eigvals(x)))\n(w, np.zeros(x.shape, np.result_type(x, 1j)), np.ones_like(w))",
    numpyTimed: "np.linalg.eig(x)",
    ulps: 64,
    scale: SIZE,
    timed: (sized) => ({ x: sized.matrix(), checks: false }),
    largest: 1e6,
  },
  {
    name: "linalg.eigvals",
    draw: square,
    ours({ x }) {
      const values = linalg.eigvals(x);
      return [lw.sort(lw.real(values)), lw.sort(lw.imag(values))];
    },
    numpy: "w = np.linalg.eigvals(x)\n(np.sort(w.real), np.sort(w.imag))",
    ulps: 64,
    scale: SIZE,
    ...timedSquare,
  },
  {
    name: "linalg.solve",
    draw: squareSystem,
    ours: ({ x, b }) => linalg.solve(x, b),
    numpy: "np.linalg.solve(x, b)",
    ...sensitive("np.linalg.solve(x, b)"),
    draws: 24,
    ...timedSystem,
  },
  {
    name: "linalg.solve of many small systems",
    draw(draw) {
      const n = draw.integer(1, 4);
      const x = matrices(draw, [300, n, n]);
      return { x, b: matrices(draw, [300, n, 2], [x.dtype]) };
    },
    ours: ({ x, b }) => linalg.solve(x, b),
    numpy: "np.linalg.solve(x, b)",
    ulps: 16,
    scale: "(np.linalg.cond(x) * np.abs(np.linalg.solve(x, b)).max((1, 2)))[:, None, None]",
    draws: 3,
    timed: (sized) => ({ x: tiny(sized), b: sized.array([Math.ceil(sized.n / 16), 4, 1]) }),
    largest: 1e6,
  },
  {
    name: "linalg.solveTriangular",
    draw: (draw) => ({
      ...squareSystem(draw),
      lower: draw.boolean(),
      trans: draw.pick(["N", "T", "C"]),
      unit: draw.boolean(0.3),
    }),
    ours: ({ x, b, lower, trans, unit }) => linalg.solveTriangular(x, b, { lower, trans, unitDiagonal: unit }),
    numpy: `${TRIANGLE}\nnp.linalg.solve(t, b)`,
    numpyTimed: "scipy.linalg.solve_triangular(x, b, check_finite=False)",
    ulps: 16,
    scale: `${TRIANGLE}\nnp.max(np.linalg.cond(t), initial=1) * np.abs(np.linalg.solve(t, b)).max(initial=0)`,
    draws: 24,
    timed: (sized) => ({ x: dominant(sized), b: sized.matrix(), lower: false, trans: "N", unit: false }),
    largest: 1e6,
  },
  {
    name: "linalg.lstsq",
    draw: (draw) => system(draw, sideOf(draw), sideOf(draw), []),
    ours: ({ x, b }) => linalg.lstsq(x, b),
    numpy: "solution, residuals, rank, s = np.linalg.lstsq(x, b)\n(solution, residuals, np.array(rank, np.int64), s)",
    ulps: 16,
    scale: `solution, _, rank, s = np.linalg.lstsq(x, b)
${SIZE} * float(s[0] / s[rank - 1] if rank else 1) * float(np.abs(solution).max(initial=1))`,
    draws: 16,
    ...timedSystem,
  },
  {
    name: "linalg.inv",
    draw: square,
    ours: ({ x }) => linalg.inv(x),
    numpy: "np.linalg.inv(x)",
    ...sensitive("np.linalg.inv(x)"),
    ...timedSquare,
  },
  ...(["inv", "det"] as const).map(
    (name): Case => ({
      name: `linalg.${name} of many small matrices`,
      draw: (draw) => ({ x: matrices(draw, [2, 150, 4, 4]) }),
      ours: ({ x }) => linalg[name](x),
      numpy: `np.linalg.${name}(x)`,
      ulps: 16,
      scale: name === "det" ? 8 : "(np.linalg.cond(x) * np.abs(np.linalg.inv(x)).max((2, 3)))[..., None, None]",
      draws: 2,
      timed: (sized) => ({ x: tiny(sized) }),
      largest: 1e6,
    }),
  ),
  {
    name: "linalg.pinv",
    draw: any,
    ours: ({ x }) => linalg.pinv(x),
    numpy: "np.linalg.pinv(x, rtol=None)",
    ...sensitive("np.linalg.pinv(x)"),
    ...timedSquare,
  },
  {
    name: "linalg.det",
    draw: square,
    ours: ({ x }) => linalg.det(x),
    numpy: "np.linalg.det(x)",
    ulps: 16,
    scale: `${SIZE} * (${COND}) * np.abs(np.linalg.det(x))`,
    ...timedSquare,
  },
  {
    name: "linalg.slogdet",
    draw: square,
    ours: ({ x }) => linalg.slogdet(x),
    numpy: "np.linalg.slogdet(x)",
    ulps: 16,
    scale: `${SIZE} * (${COND})`,
    ...timedSquare,
  },
  {
    name: "linalg.matrixRank",
    draw: (draw) => ({ ...any(draw, 1), rtol: draw.pick([null, 0.3]) }),
    ours: ({ x, rtol }) => linalg.matrixRank(x, { rtol }),
    numpy: "np.asarray(np.linalg.matrix_rank(x, rtol=rtol), np.int64)",
    timed: (sized) => ({ x: sized.matrix(), rtol: null }),
    largest: 1e6,
  },
  {
    name: "linalg.cond",
    draw: (draw) => ({ ...square(draw, 1), p: draw.pick(ORDERS) }),
    ours: ({ x, p }) => linalg.cond(x, p),
    numpy: "np.linalg.cond(x, p)",
    ...sensitive("np.linalg.cond(x, p)"),
    draws: 16,
    timed: (sized) => ({ x: sized.matrix(), p: 2 }),
    largest: 1e6,
  },
  {
    name: "linalg.vectorNorm",
    draw(draw) {
      const x = draw.array({ dtype: [...FACTORED, "int32"], ndim: [1, 3], shortest: 1 });
      return {
        x,
        axis: draw.axes(x),
        keepDims: draw.boolean(),
        ord: draw.pick([2, 2, 1, 0, 3, 0.5, -1, Infinity, -Infinity]),
      };
    },
    ours: ({ x, ...options }) => linalg.vectorNorm(x, options),
    numpy: "np.linalg.vector_norm(x, axis=axis, keepdims=keepDims, ord=ord)",
    ulps: 32,
    draws: 24,
    timed: (sized) => ({ x: sized.vector(), axis: null, keepDims: false, ord: 2 }),
  },
  {
    name: "linalg.matrixNorm",
    draw: (draw) => ({ ...any(draw), keepDims: draw.boolean(), ord: draw.pick(ORDERS) }),
    ours: ({ x, ...options }) => linalg.matrixNorm(x, options),
    numpy: "np.linalg.matrix_norm(x, keepdims=keepDims, ord=ord)",
    ulps: 8,
    scale: SIZE,
    draws: 24,
    timed: (sized) => ({ x: sized.matrix(), keepDims: false, ord: 1 }),
  },
  {
    name: "linalg.norm",
    draw(draw) {
      const x = draw.array({ dtype: FACTORED, ndim: [1, 3], shortest: 1, special: false });
      return {
        x,
        axis: draw.boolean(0.3) ? null : draw.permutation(x.ndim).slice(0, draw.integer(1, 2)),
        keepDims: draw.boolean(),
        ord: draw.pick([null, ...ORDERS]),
      };
    },
    ours: ({ x, ...options }) => linalg.norm(x, options),
    numpy: "np.linalg.norm(x, ord, axis, keepDims)",
    ulps: 32,
    scale: 10,
    draws: 24,
    timed: (sized) => ({ x: sized.matrix(), axis: 1, keepDims: false, ord: null }),
  },
  {
    name: "linalg.matrixPower",
    draw(draw) {
      const n = draw.integer(0, 5);
      return {
        x: draw.array({ shape: [...batchOf(draw), n, n], dtype: [...FACTORED, "int32"], range: [0, 1] }),
        n: draw.integer(-3, 7),
      };
    },
    ours: ({ x, n }) => linalg.matrixPower(n < 0 ? shifted(x) : x, n),
    numpy: `if n < 0: ${SHIFTED}\nnp.linalg.matrix_power(x, n)`,
    ulps: 64,
    scale: "float(np.abs(np.linalg.matrix_power(x, n)).max(initial=0)) if n >= 0 else (2 * x.shape[-1] + 1.0) ** n",
    draws: 16,
    timed: (sized) => ({ x: sized.matrix(), n: 5 }),
    largest: 1e6,
  },
  {
    name: "linalg.expm",
    draw(draw) {
      const [n, size] = [draw.integer(1, 8), draw.pick([0.001, 0.03, 0.1, 0.3, 1, 8])];
      return { x: draw.array({ shape: [draw.integer(1, 3), n, n], dtype: FACTORED, range: [-size, size] }) };
    },
    ours: ({ x }) => linalg.expm(x),
    numpy: "scipy.linalg.expm(x.astype(np.result_type(x, np.float64))).astype(x.dtype)",
    numpyTimed: "scipy.linalg.expm(x)",
    ulps: 16,
    scale: "np.abs(scipy.linalg.expm(x)).max((1, 2), keepdims=True) * (1 + np.abs(x).sum(1).max())",
    draws: 16,
    timed: (sized) => ({ x: sized.matrix({ range: [-1, 1] }) }),
    largest: 1e6,
  },
  {
    name: "linalg.cross",
    draw(draw) {
      const batch = batchOf(draw);
      const axis = draw.integer(0, batch.length);
      const a = draw.array({ shape: batch.toSpliced(axis, 0, 3), dtype: NUMERIC, special: false });
      const shape = batch.map((length) => draw.pick([1, length])).toSpliced(axis, 0, 3);
      return { a, b: draw.array({ shape, dtype: a.dtype, special: false }), axis: axis - a.ndim };
    },
    ours: ({ a, b, axis }) => linalg.cross(a, b, { axis }),
    numpy: "np.linalg.cross(a, b, axis=axis)",
    ulps: 4,
    scale: 200,
    timed: (sized) => ({
      a: sized.array([Math.ceil(sized.n / 3), 3]),
      b: sized.array([Math.ceil(sized.n / 3), 3]),
      axis: -1,
    }),
  },
  {
    name: "linalg.outer",
    draw: (draw) => ({ a: draw.array({ ndim: [1, 2], special: false }), b: draw.array({ ndim: 1, special: false }) }),
    ours: ({ a, b }) => linalg.outer(a, b),
    numpy: "np.linalg.outer(a, b)",
    ulps: 4,
  },
  {
    name: "linalg.diagonal",
    covers: ["linalg.trace", "linalg.matrixTranspose"],
    draw: (draw) => ({ ...any(draw), offset: draw.integer(-3, 3) }),
    ours: ({ x, offset }) => [linalg.diagonal(x, { offset }), linalg.trace(x, { offset }), linalg.matrixTranspose(x)],
    numpy: "(np.linalg.diagonal(x, offset=offset), np.linalg.trace(x, offset=offset), np.linalg.matrix_transpose(x))",
    ulps: 2,
    scale: SIZE,
  },
  {
    name: "linalg.matmul",
    covers: ["linalg.tensordot", "linalg.vecdot"],
    draw: square,
    ours: ({ x }) => [linalg.matmul(x, x), linalg.tensordot(x, x, { axes: [[-1], [-2]] }), linalg.vecdot(x, x)],
    numpy: "(np.linalg.matmul(x, x), np.linalg.tensordot(x, x, axes=((-1,), (-2,))), np.linalg.vecdot(x, x))",
    ulps: 8,
    scale: SIZE,
    draws: 4,
  },
];
