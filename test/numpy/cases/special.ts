import * as lw from "lanewise";
import { type Case, COMPLEX, ORDERED, WIDE_FLOATS } from "../harness/case.ts";

const call = (name: string, ...operands: unknown[]): unknown => Reflect.get(lw, name)(...operands);

/** The other side computes in float64, so that its own error counts for less. */
function ofFloats(name: string, theirs: string, range: readonly [number, number], more: Partial<Case> = {}): Case {
  return {
    name,
    draw: (draw) => ({ a: draw.array({ dtype: [...WIDE_FLOATS, "float16"], range }) }),
    ours: ({ a }) => call(name, a),
    numpy: `${theirs}(a.astype("float64")).astype(a.dtype)`,
    numpyTimed: `${theirs}(a)`,
    ulps: 8,
    draws: 4,
    timed: (sized) => ({ a: sized.vector({ range }) }),
    ...more,
  };
}

const ofPairs = (name: string): Case => ({
  name,
  draw(draw) {
    const a = draw.array({ dtype: ORDERED, extreme: true });
    return { a, b: draw.array({ dtype: draw.boolean() ? a.dtype : ORDERED, shape: draw.broadcastable(a.shape) }) };
  },
  ours: ({ a, b }) => call(name, a, b),
  numpy: `np.${name}(a, b)`,
  timed: (sized) => ({ a: sized.vector(), b: sized.vector() }),
});

/** Parts of every size. NumPy's extended precision is the oracle, where the platform has it. */
const ofFarComplex = (name: string): Case => ({
  name: `${name} of complex numbers of any size`,
  draw(draw) {
    const dtype = draw.dtype(WIDE_FLOATS);
    const reach = dtype === "float32" ? 40 : 1020;
    const values = () => draw.pick([-1, 1]) * 2 ** (draw.number(-1, 1) * draw.pick([2, 20, reach]));
    return { x: draw.array({ dtype, shape: [200], values }), y: draw.array({ dtype, shape: [200], values }) };
  },
  ours: ({ x, y }) => call(name, lw.complex(x, y)),
  numpy: `z = x + 1j * y\nnp.${name}(z.astype(np.clongdouble)).astype(z.dtype)`,
  ulps: 6,
  draws: 2,
});

const ofComplex = (name: string): Case => ({
  name: `${name} of complex numbers`,
  draw: (draw) => ({ a: draw.array({ dtype: COMPLEX, range: [-3, 3] }) }),
  ours: ({ a }) => call(name, a),
  numpy: `np.${name}(a)`,
  ulps: 16,
  scale: 1,
  draws: 3,
});

export const cases: Case[] = [
  ofFloats("cbrt", "np.cbrt", [-100, 100]),
  ofFloats("exp2", "np.exp2", [-10, 10]),
  ofFloats("deg2rad", "np.deg2rad", [-720, 720]),
  ofFloats("rad2deg", "np.rad2deg", [-7, 7]),
  // NumPy rounds πx first, which moves the zeros.
  ofFloats("sinc", "np.sinc", [-10, 10], { scale: 0.1 }),
  ofFloats("erf", "scipy.special.erf", [-4, 4]),
  ofFloats("erfc", "scipy.special.erfc", [-2, 2]),
  ofFloats("erfinv", "scipy.special.erfinv", [-1, 1]),
  ofFloats("gamma", "scipy.special.gamma", [-8, 20]),
  ofFloats("lgamma", "scipy.special.gammaln", [-8, 100], { scale: 1 }),
  ...["fmod", "fmax", "fmin"].map(ofPairs),
  ...["exp2", "sinc"].map(ofComplex),
  ..."sqrt exp log sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh".split(" ").map(ofFarComplex),
];
