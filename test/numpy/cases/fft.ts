import * as lw from "lanewise";
import { ALL, type Case, type Draw, FLOATS, ORDERED } from "../harness/case.ts";

const NORMS = [undefined, "backward", "ortho", "forward"];
const LENGTHS = [1, 2, 3, 7, 16, 22, 45, 64, 101, 202, 360];
const TAKES_REAL = ["rfft", "ihfft", "rfftn", "rfft2"];
const GIVES_REAL = ["irfft", "hfft", "irfftn", "irfft2"];

/** In extended precision, so that the errors are ours alone. NumPy answers in float16 where we widen. */
const exactly = (name: string, options: string) => ({
  numpy: `dtype = np.result_type(np.fft.${name}(x, ${options}), np.float32)
np.fft.${name}(x.astype(np.result_type(x, np.longdouble)), ${options}).astype(dtype)`,
  numpyTimed: `np.fft.${name}(x, ${options})`,
  // A peak's rounding spreads to the bins that share its butterflies.
  scale: `np.abs(np.fft.${name}(x.astype(np.result_type(x, float)), ${options})).max(initial=0)`,
  ulps: 6,
});

const signal = (draw: Draw, name: string, least: number) =>
  draw.array({ dtype: TAKES_REAL.includes(name) ? ORDERED : ALL, ndim: [least, 3], special: false });

const timedDType = (name: string) => ({ dtype: TAKES_REAL.includes(name) ? "float64" : "complex128" }) as const;

const alongOneAxis = (["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"] as const).map(
  (name): Case => ({
    name: `fft.${name}`,
    draw(draw) {
      const x = signal(draw, name, 1);
      const axis = draw.axis(x);
      // From no bins at all, NumPy's real results are whatever lay in memory.
      const hasLength = draw.boolean(0.4) && !(GIVES_REAL.includes(name) && x.size === 0);
      return { x, axis, n: hasLength ? draw.pick(LENGTHS) : undefined, norm: draw.pick(NORMS) };
    },
    ours: ({ x, ...options }) => lw.fft[name](x, options),
    ...exactly(name, "n, axis, norm"),
    timed: (sized) => ({ x: sized.vector(timedDType(name)), axis: -1, n: undefined, norm: undefined }),
  }),
);

const alongAxes = (["fftn", "ifftn", "rfftn", "irfftn", "fft2", "ifft2", "rfft2", "irfft2"] as const).map(
  (name): Case => ({
    name: `fft.${name}`,
    draw(draw) {
      const isPlanar = name.endsWith("2");
      const x = signal(draw, name, isPlanar ? 2 : 1);
      const axes = draw.permutation(x.ndim).slice(0, isPlanar ? 2 : draw.integer(1, x.ndim));
      const s = draw.boolean(0.4) && x.size > 0 ? axes.map(() => draw.integer(1, 12)) : undefined;
      return { x, s, axes: s || draw.boolean() ? axes : undefined, norm: draw.pick(NORMS) };
    },
    ours: ({ x, ...options }) => lw.fft[name](x, options),
    ...exactly(name, 's, norm=norm, **({} if axes is None else {"axes": axes})'),
    timed: (sized) => ({ x: sized.matrix(timedDType(name)), s: undefined, axes: undefined, norm: undefined }),
  }),
);

const frequencies = (["fftfreq", "rfftfreq"] as const).map(
  (name): Case => ({
    name: `fft.${name}`,
    draw: (draw) => ({ n: draw.integer(1, 40), d: draw.number(0.1, 3), dtype: draw.dtype(FLOATS) }),
    ours: ({ n, d, dtype }) => lw.fft[name](n, { d, dtype }),
    numpy: `np.fft.${name}(n, d).astype(dtype)`,
    ulps: 1,
    timed: (sized) => ({ n: sized.n, d: 0.5, dtype: "float64" }),
  }),
);

const shifts = (["fftshift", "ifftshift"] as const).map(
  (name): Case => ({
    name: `fft.${name}`,
    draw(draw) {
      const x = draw.array({ ndim: [1, 3] });
      return { x, axes: draw.boolean(0.3) ? null : draw.permutation(x.ndim).slice(0, draw.integer(1, x.ndim)) };
    },
    ours: ({ x, axes }) => lw.fft[name](x, { axes }),
    numpy: `np.fft.${name}(x, axes)`,
    timed: (sized) => ({ x: sized.matrix(), axes: null }),
  }),
);

export const cases: Case[] = [...alongOneAxis, ...alongAxes, ...frequencies, ...shifts];
