import * as lw from "lanewise";
import { ALL, type Case, type Draw } from "../harness/case.ts";

function factors(draw: Draw, left: number[], right: number[]) {
  const a = draw.array({ shape: left, special: false });
  return { a, b: draw.array({ shape: right, dtype: draw.boolean(0.7) ? a.dtype : ALL, special: false }) };
}

const accuracy = { ulps: 8, scale: "np.abs(a.astype(complex)) @ np.abs(b.astype(complex))" };

export const cases: Case[] = [
  {
    name: "matmul",
    draw(draw) {
      const [rows, inner, columns] = draw.shape({ ndim: 3 });
      const batch = draw.shape({ ndim: [0, 2], longest: 3 });
      const left = draw.boolean(0.2) ? [inner] : [...draw.broadcastable(batch), rows, inner];
      return factors(draw, left, draw.boolean(0.2) ? [inner] : [...draw.broadcastable(batch), inner, columns]);
    },
    ours: ({ a, b }) => lw.matmul(a, b),
    numpy: "a @ b",
    ...accuracy,
    draws: 30,
    timed: (sized) => ({ a: sized.matrix(), b: sized.matrix() }),
    largest: 1e6,
  },
  {
    name: "mul",
    draw(draw) {
      const [rows, inner, columns] = draw.shape({ ndim: 3 });
      return factors(draw, [rows, inner], draw.boolean() ? [inner] : [inner, columns]);
    },
    ours: ({ a, b }) => lw.mul(a, b),
    numpy: "a @ b",
    ...accuracy,
    timed: (sized) => ({ a: sized.matrix(), b: sized.array([sized.side]) }),
  },
  {
    name: "mul of two vectors",
    draw(draw) {
      const shape = draw.shape({ ndim: 1 });
      return factors(draw, shape, shape);
    },
    ours: ({ a, b }) => a.transpose().mul(b),
    numpy: "a @ b",
    ...accuracy,
    timed: (sized) => ({ a: sized.vector(), b: sized.vector() }),
  },
];
