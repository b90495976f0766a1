import * as lw from "lanewise";
import { type Case, WIDE_FLOATS } from "../harness/case.ts";

const scaledSum = lw.kernel((t, out, x, y) => {
  out[t.global.x] = 2 * x[t.global.x] + y[t.global.x];
});

export const cases: Case[] = [
  {
    name: "kernel",
    draw(draw) {
      const x = draw.array({ dtype: WIDE_FLOATS, ndim: 1, shortest: 1 });
      return { x, y: draw.array({ dtype: x.dtype, shape: x.shape }) };
    },
    ours({ x, y }) {
      const out = lw.emptyLike(x);
      scaledSum.launch({ size: x.size }, out, x, y);
      return out;
    },
    numpy: "2 * x + y",
    timed: (sized) => ({ x: sized.vector(), y: sized.vector() }),
  },
  {
    name: "NDArray.map",
    draw: (draw) => ({ x: draw.array({ dtype: WIDE_FLOATS }) }),
    ours: ({ x }) => x.map((v: number) => (v > 0 ? v : 0.25 * v)),
    numpy: "np.where(x > 0, x, 0.25 * x)",
    timed: (sized) => ({ x: sized.vector({ range: [-1, 1] }) }),
  },
  {
    name: "broadcast",
    draw(draw) {
      const a = draw.array({ dtype: WIDE_FLOATS });
      return { a, b: draw.array({ dtype: a.dtype, shape: draw.broadcastable(a.shape) }) };
    },
    ours: ({ a, b }) => lw.broadcast((p: number, q: number) => [p - q, p * q], a, b),
    numpy: "a - b, a * b",
    timed: (sized) => ({ a: sized.vector(), b: sized.vector() }),
  },
  {
    name: "NDArray.reduce",
    draw(draw) {
      const x = draw.array({ dtype: WIDE_FLOATS });
      return { x, axis: draw.axes(x) };
    },
    ours: ({ x, axis }) => x.reduce((a: number, b: number) => Math.max(a, b), -Infinity, { axis }),
    numpy: "np.maximum.reduce(x, axis, initial=-np.inf)",
    timed: (sized) => ({ x: sized.vector(), axis: null }),
  },
  {
    name: "NDArray.scan",
    draw(draw) {
      const x = draw.array({ dtype: WIDE_FLOATS, ndim: [1, 3] });
      return { x, axis: draw.axis(x) };
    },
    ours: ({ x, axis }) => x.scan((a: number, b: number) => Math.max(a, b), -Infinity, { axis }),
    numpy: "np.maximum.accumulate(x, axis)",
    timed: (sized) => ({ x: sized.vector(), axis: 0 }),
  },
];
