import * as lw from "lanewise";
import { ALL, type Case, type Draw, FLOATS, INEXACT, SIGNED, WIDE_FLOATS } from "../harness/case.ts";

const filled = (name: "zeros" | "ones" | "empty", numpy = name): Case[] => [
  {
    name,
    draw: (draw) => ({ shape: draw.shape(), dtype: draw.dtype() }),
    ours: ({ shape, dtype }) => Reflect.get(lw, name)(shape, { dtype }),
    numpy: `np.${numpy}(shape, dtype)`,
    // NumPy's zeros are pages that the system has yet to clear.
    numpyTimed: `np.full(shape, ${numpy === "ones" ? 1 : 0}, dtype)`,
    timed: ({ n }) => ({ shape: [n], dtype: "float32" }),
  },
  {
    name: `${name}Like`,
    draw: (draw) => ({ x: draw.array(), dtype: draw.boolean() ? draw.dtype() : undefined }),
    ours: ({ x, dtype }) => Reflect.get(lw, `${name}Like`)(x, { dtype }),
    numpy: `np.${numpy}_like(x, dtype)`,
    timed: (sized) => ({ x: sized.vector(), dtype: undefined }),
  },
];

/** Elements and a dtype that holds them, since a float that does not fit an integer has no defined value in NumPy. */
function conversion(draw: Draw) {
  const dtype = draw.dtype();
  const isInexact = (INEXACT as readonly string[]).includes(dtype);
  return { x: draw.array(isInexact || dtype === "bool" ? { extreme: true } : { range: [0, 127] }), dtype };
}

export const cases: Case[] = [
  ...filled("zeros"),
  ...filled("ones"),
  ...filled("empty", "zeros"),
  {
    name: "full",
    draw: (draw) => ({ shape: draw.shape(), value: draw.pick([0, 7, 2.5, true]), dtype: draw.dtype() }),
    ours: ({ shape, value, dtype }) => lw.full(shape, value, { dtype }),
    numpy: "np.full(shape, value, dtype)",
    timed: ({ n }) => ({ shape: [n], value: 2.5, dtype: "float32" }),
  },
  {
    name: "fullLike",
    draw: (draw) => ({ x: draw.array(), value: draw.pick([0, 7, 2.5, true]) }),
    ours: ({ x, value }) => lw.fullLike(x, value),
    numpy: "np.full_like(x, value)",
    timed: (sized) => ({ x: sized.vector(), value: 2.5 }),
  },
  {
    name: "arange",
    draw: (draw) => ({
      start: draw.integer(-50, 50),
      stop: draw.integer(-100, 100),
      step: draw.integer(-4, 4),
      dtype: draw.boolean() ? draw.dtype([...SIGNED, ...FLOATS]) : undefined,
    }),
    ours: ({ start, stop, step, dtype }) => lw.arange(start, stop, step, { dtype }),
    numpy: "np.arange(start, stop, step, dtype)",
    draws: 16,
    timed: ({ n }) => ({ start: 0, stop: n, step: 1, dtype: undefined }),
  },
  {
    name: "arange of fractions",
    draw: (draw) => ({ start: draw.number(-5, 5), stop: draw.number(-5, 50), step: draw.number(0.01, 2) }),
    ours: ({ start, stop, step }) => lw.arange(start, stop, step),
    numpy: "np.arange(start, stop, step)",
    ulps: 2,
    // NumPy steps by (start + step) − start, so its error grows with each step.
    scale: "(abs(start) + step) * (1 + np.arange(np.arange(start, stop, step).size))",
  },
  {
    name: "linspace",
    draw: (draw) => ({
      start: draw.number(-5, 5),
      stop: draw.number(-5, 50),
      count: draw.shape({ ndim: 1 })[0],
      endpoint: draw.boolean(),
      dtype: draw.dtype([...FLOATS, "int32"]),
    }),
    ours: ({ start, stop, count, ...options }) => lw.linspace(start, stop, count, options),
    numpy: "np.linspace(start, stop, count, endpoint, dtype=dtype)",
    ulps: 2,
    scale: 5,
    timed: ({ n }) => ({ start: 0, stop: 1, count: n, endpoint: true, dtype: undefined }),
  },
  {
    name: "eye",
    draw: (draw) => ({ shape: draw.shape({ ndim: 2 }), k: draw.integer(-4, 4), dtype: draw.dtype() }),
    ours: ({ shape, ...options }) => lw.eye(shape[0], shape[1], options),
    numpy: "np.eye(*shape, k, dtype)",
    timed: ({ side }) => ({ shape: [side, side], k: 0, dtype: undefined }),
  },
  {
    name: "array",
    draw: conversion,
    ours: ({ x, dtype }) => lw.array(x, { dtype }),
    numpy: "np.array(x, dtype)",
    timed: (sized) => ({ x: sized.vector(), dtype: undefined }),
  },
  {
    name: "array of lists",
    draw: (draw) => ({ x: draw.array({ shortest: 1 }) }),
    ours: ({ x }) => lw.array(x.toArray(), { dtype: x.dtype }),
    numpy: "np.array(x.tolist(), x.dtype)",
    signedZeros: true,
    timed: (sized) => ({ x: sized.matrix() }),
    largest: 1e6,
  },
  {
    name: "NDArray.toTypedArray",
    draw: (draw) => ({ x: draw.array({ dtype: WIDE_FLOATS, ndim: [1, 3], shortest: 1 }) }),
    ours: ({ x }) => x.toTypedArray().at(-1),
    numpy: "float(x.flatten()[-1])",
    timed: (sized) => ({ x: sized.vector() }),
  },
  {
    name: "NDArray.toArray",
    draw: (draw) => ({ x: draw.array({ dtype: WIDE_FLOATS, ndim: 2, shortest: 1 }) }),
    ours: ({ x }) => x.toArray().at(-1).at(-1),
    numpy: "x.tolist()[-1][-1]",
    timed: (sized) => ({ x: sized.matrix() }),
    largest: 1e6,
  },
  {
    name: "fromBuffer",
    draw: (draw) => ({ x: draw.array({ dtype: ALL.filter((dtype) => dtype !== "float16") }) }),
    ours: ({ x }) => lw.fromBuffer(x.toTypedArray(), x.dtype),
    numpy: "np.frombuffer(x.tobytes(), x.dtype).copy()",
    timed: (sized) => ({ x: sized.vector() }),
  },
  {
    name: "astype",
    draw: conversion,
    ours: ({ x, dtype }) => lw.astype(x, dtype),
    numpy: "x.astype(dtype)",
    draws: 40,
    timed: (sized) => ({ x: sized.vector(), dtype: "float32" }),
  },
  {
    name: "astype to float16",
    draw: (draw) => ({ x: draw.array({ range: [-70000, 70000], dtype: ["int32", "float32", "float64"] }) }),
    ours: ({ x }) => lw.astype(x, "float16"),
    numpy: "x.astype('float16')",
    timed: (sized) => ({ x: sized.vector({ dtype: "float32" }) }),
  },
  {
    name: "copy",
    draw: (draw) => ({ x: draw.array({ extreme: true }) }),
    ours: ({ x }) => lw.copy(x),
    numpy: "x.copy()",
    signedZeros: true,
    timed: (sized) => ({ x: sized.matrix() }),
  },
];
