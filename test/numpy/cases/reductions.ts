import * as lw from "lanewise";
import { ALL, type Case, type Draw, ORDERED, type Sized } from "../harness/case.ts";
import type { ArrayOptions } from "../harness/draw.ts";

interface Manner extends Pick<Case, "ulps" | "scale"> {
  readonly array?: ArrayOptions;
  /** Whether NumPy takes one axis at most, and no `where`. */
  readonly isPosition?: boolean;
  readonly takesCorrection?: boolean;
  /** Python for the reduction of `x` with the keywords `options`. */
  readonly numpy?: string;
}

/** NumPy's answer from its widest floats, since its own sums lose digits along all axes but one. */
const accurately = (name: string) => `
dtype = np.${name}(np.ones(2, x.dtype)).dtype
wide = x.astype(np.result_type(x, np.longdouble)) if dtype.kind in "fc" else x
np.${name}(wide, **options).astype(dtype)`;

/** NumPy divides by a complex count, which spreads a NaN or an infinity from one part to the other. */
const MEAN = `
parts = [np.mean(part(x).astype(np.longdouble), **options) for part in (np.real, np.imag)]
mean = np.array(parts[0], np.mean(np.ones(2, x.dtype)).dtype)
if x.dtype.kind == "c": mean.imag = parts[1]
mean`;

function reduction(name: string, manner: Manner): Case[] {
  const { array, isPosition, takesCorrection, numpy = `np.${name}(x, **options)`, ulps, scale } = manner;
  const call = Reflect.get(lw, name);
  const keywords = `axis=axis, keepdims=keepDims${takesCorrection ? ", ddof=correction" : ""}`;

  const over = (title: string, timed: (sized: Sized) => object, isMasked = false): Case => ({
    name: `${name} ${title}`.trim(),
    draw(draw: Draw) {
      const x = draw.array({ dtype: ALL, ndim: [title ? 1 : 0, 4], ...array });
      const axis = title === "" ? null : isPosition ? draw.axis(x) : draw.axes(x);
      const mask = isMasked ? { where: draw.array({ dtype: "bool", shape: draw.broadcastable(x.shape) }) } : {};
      return { x, axis, keepDims: draw.boolean(), ...mask, ...(takesCorrection && { correction: draw.integer(0, 1) }) };
    },
    ours: ({ x, ...options }) => call(x, options),
    numpy: `options = dict(${keywords}${isMasked ? ", where=where" : ""})\n${numpy}`,
    numpyTimed: `np.${name}(x, axis=axis${isMasked ? `, where=where${/^m(in|ax)/.test(name) ? ", initial=0" : ""}` : ""})`,
    ulps,
    scale,
    draws: 6,
    timed: (sized) => ({ ...timed(sized) }),
  });

  // Truth that is found at once, or a product that underflows, would time something else.
  const range = ({ any: [0, 0], prod: [0.9999, 1.0001] } as Record<string, [number, number]>)[name] ?? [0.5, 1];
  const matrix = (sized: Sized) => sized.matrix({ range });
  const cases = [
    over("", (sized) => ({ x: sized.vector({ range }), axis: null })),
    over("along axes, timed down columns", (sized) => ({ x: matrix(sized), axis: 0 })),
    over("along axes, timed along rows", (sized) => ({ x: matrix(sized), axis: 1 })),
  ];
  if (isPosition) return cases;
  const masked = (sized: Sized) => ({ x: matrix(sized), axis: null, where: sized.matrix({ dtype: "bool" }) });
  return [...cases, over("where", masked, true)];
}

/** NumPy needs `initial` beside `where`. Here the result for no elements is the far end of the dtype. */
function extreme(name: "min" | "max"): Manner {
  const far = name === "min" ? "True, np.inf, 'max'" : "False, -np.inf, 'min'";
  const numpy = `
truth, infinity, end = ${far}
if "where" in options and x.size: options["initial"] = truth if x.dtype == bool else infinity if x.dtype.kind == "f" else getattr(np.iinfo(x.dtype), end)
else: options.pop("where", None)
np.${name}(x, **options)`;
  return { array: { dtype: ORDERED, extreme: true }, numpy };
}

const position = { array: { dtype: ORDERED, extreme: true }, isPosition: true };
const spread = { ulps: 16, scale: 1, takesCorrection: true };

export const cases: Case[] = [
  ...reduction("sum", {
    numpy: accurately("sum"),
    ulps: 4,
    scale: "np.abs(x + 0.0).sum(axis, float, keepdims=keepDims)",
  }),
  ...reduction("mean", { numpy: MEAN, ulps: 4, scale: 10 }),
  ...reduction("prod", { numpy: accurately("prod"), ulps: 64, array: { longest: 3, range: [-2, 2] } }),
  ...reduction("var", { ...spread, numpy: accurately("var") }),
  ...reduction("std", { ...spread, numpy: accurately("std") }),
  ...reduction("min", extreme("min")),
  ...reduction("max", extreme("max")),
  ...reduction("argmin", position),
  ...reduction("argmax", position),
  ...reduction("any", { array: { range: [0, 1], special: true, longest: 3 } }),
  ...reduction("all", { array: { range: [0, 3], special: true, longest: 3 } }),
  {
    name: "sum in a dtype",
    draw(draw) {
      const x = draw.array({ dtype: ORDERED, range: [0, 100], longest: 5 });
      return { x, axis: draw.axes(x), dtype: draw.dtype(["uint8", "int32", "float32", "float64", "complex64"]) };
    },
    ours: ({ x, ...options }) => lw.sum(x, options),
    numpy: "np.sum(x, axis, dtype)",
    ulps: 8,
    timed: (sized) => ({ x: sized.vector({ dtype: "int8", range: [0, 100] }), axis: null, dtype: "int64" }),
  },
];
