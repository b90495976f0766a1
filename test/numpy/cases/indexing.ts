import * as lw from "lanewise";
import { type Case, type Draw, INTEGERS, type Input, NUMERIC, REAL, SIGNED } from "../harness/case.ts";

/** An index of integers, slices, new axes and an ellipsis, and of index arrays too if it is `advanced`. */
function indexInto(draw: Draw, { shape }: Input, advanced: boolean): unknown[] {
  const picks = draw.shape({ ndim: [1, 2], longest: 4 });
  const bound = (length: number) => (draw.boolean(0.4) ? "" : draw.integer(-length - 1, length + 1));
  const along = (length: number) => {
    if (advanced && length > 0 && draw.boolean(0.6)) {
      const reach = Math.min(length, 128);
      return draw.array({ dtype: SIGNED, shape: draw.broadcastable(picks), range: [-reach, reach - 1] });
    }
    if (draw.boolean(0.3)) return draw.integer(-length, draw.boolean(0.1) ? length : length - 1);
    return `${bound(length)}:${bound(length)}:${draw.pick(["", "", 2, -1, -3])}`;
  };
  const index: unknown[] = shape.map(along);
  if (draw.boolean(0.3)) index.splice(draw.integer(0, index.length), draw.integer(0, 1), "...");
  if (draw.boolean(0.3)) index.splice(draw.integer(0, index.length), 0, null);
  return index;
}

const PARSE = "index = tuple(eval(f'np.s_[{each}]') if isinstance(each, str) else each for each in index)\n";

const reading = (advanced: boolean) =>
  ({
    draw(draw: Draw) {
      const x = draw.array({ ndim: [1, 4] });
      return { x, index: indexInto(draw, x, advanced) };
    },
    ours: ({ x, index }) => x.get(...index),
    numpy: `${PARSE}x[index]`,
    draws: 30,
  }) satisfies Partial<Case>;

const writing = (advanced: boolean) =>
  ({
    draw(draw: Draw) {
      const x = draw.array({ ndim: [1, 4], writable: true });
      return { x, index: indexInto(draw, x, advanced), value: draw.array({ dtype: x.dtype, ndim: 0 }) };
    },
    ours: ({ x, index, value }) => x.set(...index, value),
    numpy: `${PARSE}x[index] = value\nx`,
    writes: true,
    draws: 20,
  }) satisfies Partial<Case>;

const UPDATES = {
  add: ["+=", NUMERIC],
  subtract: ["-=", NUMERIC],
  multiply: ["*=", REAL],
  divide: ["/=", REAL],
  floorDivide: ["//=", REAL],
  remainder: ["%=", REAL],
  pow: ["**=", REAL],
  bitwiseAnd: ["&=", INTEGERS],
  bitwiseOr: ["|=", INTEGERS],
  bitwiseXor: ["^=", INTEGERS],
  bitwiseLeftShift: ["<<=", INTEGERS],
  bitwiseRightShift: [">>=", INTEGERS],
} as const;

const updates = Object.entries(UPDATES).map(
  ([name, [operator, dtypes]]): Case => ({
    name: `NDArray.${name}Assign`,
    draw(draw) {
      const x = draw.array({ dtype: dtypes, writable: true });
      const dtype = draw.boolean(0.7) ? x.dtype : dtypes;
      return { x, other: draw.array({ dtype, shape: draw.broadcastable(x.shape), range: [0, 4] }) };
    },
    ours: ({ x, other }) => x[`${name}Assign`](other),
    numpy: `x ${operator} other\nx`,
    ulps: name === "pow" ? 6 : 0,
    writes: true,
    // Repeating the others would drive the elements to zero or infinity.
    timed: name === "add" ? (sized) => ({ x: sized.vector(), other: sized.vector() }) : undefined,
  }),
);

export const cases: Case[] = [
  {
    name: "NDArray.get",
    ...reading(false),
    numpyTimed: "x[1:, ::2]",
    timed: (sized) => ({ x: sized.matrix(), index: ["1:", "::2"] }),
  },
  {
    name: "NDArray.get with index arrays",
    ...reading(true),
    numpyTimed: "x[index]",
    timed: (sized) => ({ x: sized.vector(), index: [sized.vector({ dtype: "int64", range: [0, sized.n - 1] })] }),
  },
  {
    name: "NDArray.set",
    ...writing(false),
    numpyTimed: "x[1:] = value\nx",
    timed: (sized) => ({ x: sized.matrix(), index: ["1:"], value: sized.array([sized.side]) }),
  },
  {
    name: "NDArray.set with index arrays",
    ...writing(true),
    numpyTimed: "x[index] = value\nx",
    timed: (sized) => ({
      x: sized.vector(),
      index: [sized.vector({ dtype: "int64", range: [0, sized.n - 1] })],
      value: sized.vector(),
    }),
  },
  {
    name: "NDArray.set from an overlapping view",
    draw: (draw) => ({ x: draw.array({ ndim: [1, 3], writable: true }) }),
    ours: ({ x }) => x.set("1:", x.get(":-1").flip()),
    numpy: "x[1:] = np.flip(x[:-1]).copy()\nx",
    writes: true,
  },
  {
    name: "NDArray.assign",
    draw(draw) {
      const x = draw.array({ writable: true });
      return { x, value: draw.array({ dtype: REAL, shape: draw.broadcastable(x.shape), range: [0, 100] }) };
    },
    ours: ({ x, value }) => x.assign(value),
    numpy: "x[...] = value\nx",
    writes: true,
    timed: (sized) => ({ x: sized.vector(), value: sized.vector() }),
  },
  {
    name: "NDArray.item",
    draw(draw) {
      const x = draw.array({ shortest: 1 });
      return { x, index: x.shape.map((length) => draw.integer(-length, length - 1)) };
    },
    ours: ({ x, index }) => x.item(...index),
    numpy: "x[index]",
    timed: (sized) => ({ x: sized.matrix(), index: [1, 2] }),
  },
  {
    name: "slice",
    draw(draw) {
      const bound = () => (draw.boolean(0.3) ? null : draw.integer(-9, 9));
      return { x: draw.array({ ndim: [1, 2] }), start: bound(), stop: bound(), step: draw.integer(-3, 3) };
    },
    ours: ({ x, start, stop, step }) => x.get(lw.slice(start, stop, step)),
    numpy: "x[start:stop:step]",
    draws: 16,
  },
  ...updates,
];
