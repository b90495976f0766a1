import * as lw from "lanewise";
import { type Case, NUMERIC, type Sized } from "../harness/case.ts";

const onMatrix = (others: object) => (sized: Sized) => ({ x: sized.matrix(), ...others });

export const cases: Case[] = [
  {
    name: "transpose",
    draw: (draw) => ({ x: draw.array() }),
    ours: ({ x }) => lw.transpose(x),
    numpy: "x.T",
    timed: onMatrix({}),
  },
  {
    name: "permuteDims",
    draw(draw) {
      const x = draw.array({ ndim: [0, 4] });
      return { x, axes: draw.permutation(x.ndim).map((axis) => (draw.boolean() ? axis : axis - x.ndim)) };
    },
    ours: ({ x, axes }) => lw.permuteDims(x, axes),
    numpy: "np.permute_dims(x, axes)",
    timed: onMatrix({ axes: [1, 0] }),
  },
  {
    name: "matrixTranspose",
    draw: (draw) => ({ x: draw.array({ ndim: [1, 4] }) }),
    ours: ({ x }) => lw.matrixTranspose(x),
    numpy: "np.matrix_transpose(x)",
    timed: onMatrix({}),
  },
  {
    name: "reshape",
    draw(draw) {
      const x = draw.array({ ndim: [0, 4] });
      const lengths = draw.permutation(x.ndim).map((axis) => x.shape[axis]);
      return { x, shape: draw.pick([lengths, [-1], [...lengths.slice(2), -1], [1, ...lengths], [2, -1]]) };
    },
    ours: ({ x, shape }) => lw.reshape(x, shape),
    numpy: "x.reshape(shape)",
    draws: 16,
    timed: onMatrix({ shape: [-1] }),
  },
  {
    name: "broadcastTo",
    draw(draw) {
      const shape = draw.shape();
      return { x: draw.array(draw.boolean(0.8) ? { shape: draw.broadcastable(shape) } : {}), shape };
    },
    ours: ({ x, shape }) => lw.broadcastTo(x, shape),
    numpy: "np.broadcast_to(x, shape)",
    timed: (sized) => ({ x: sized.vector(), shape: [2, sized.n] }),
  },
  {
    name: "expandDims",
    draw(draw) {
      const x = draw.array();
      return { x, axis: draw.axes({ ndim: x.ndim + 1 }) ?? 0 };
    },
    ours: ({ x, axis }) => lw.expandDims(x, axis),
    numpy: "np.expand_dims(x, axis)",
    timed: onMatrix({ axis: 1 }),
  },
  {
    name: "squeeze",
    draw(draw) {
      const x = draw.array({ longest: 2 });
      return { x, axis: draw.axes(x) ?? undefined };
    },
    ours: ({ x, axis }) => lw.squeeze(x, axis),
    numpy: "np.squeeze(x, axis)",
    draws: 16,
    timed: onMatrix({ axis: undefined }),
  },
  {
    name: "flip",
    draw(draw) {
      const x = draw.array();
      return { x, axis: draw.axes(x) };
    },
    ours: ({ x, axis }) => lw.flip(x, { axis }),
    numpy: "np.flip(x, axis)",
    timed: onMatrix({ axis: 0 }),
  },
  {
    name: "view",
    draw: (draw) => ({
      x: draw.array({ ndim: [1, 3], shortest: 2, special: false, view: draw.boolean() ? "contiguous" : undefined }),
      dtype: draw.dtype(NUMERIC),
    }),
    ours: ({ x, dtype }) => lw.view(x, dtype),
    numpy: "x.view(dtype)",
    draws: 24,
    timed: onMatrix({ dtype: "int64" }),
  },
];
