import { isInexact } from "../dtypes.ts";
import { ShapeError } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { conjugated, sumWithin, widenedTo } from "../linalg/products.ts";
import { checkChoice, optionsOrFirst, requireRank, valuesOf } from "../ops/arguments.ts";
import { along, lyingAlong, withRank } from "../ops/axis-views.ts";
import { cast, copy } from "../ops/cast.ts";
import { ramp } from "../ops/creation.ts";
import { less, multiply } from "../ops/elementwise.ts";
import { join } from "../ops/join.ts";
import { pad } from "../ops/pad.ts";
import { where } from "../ops/select.ts";
import { flip } from "../ops/views.ts";

type Mode = "full" | "same" | "valid";

/** Up to this many weights, neighbouring outputs are summed side by side. Beyond, each output is a long sum. */
const SHORT = 128;
/** Where long weights hang over an end, the outputs are taken in this many stretches, each with only the weights it needs. */
const STRETCHES = 4;

/** The outputs from `first` up to `end`, where output `i` is the sum over `j` of `signal[i + j] * weights[j]`. */
function slide(signal: Value, weights: Value, first: number, end: number): Value {
  const { device, dtype } = signal;
  const [skipped, count] = [Math.max(1 - end, 0), end - first];
  const used = Math.min(weights.size, signal.size - first) - skipped;
  const [start, stop] = [first + skipped, end + skipped + used - 1];
  const margins = [Math.max(-start, 0), Math.max(stop - signal.size, 0)];
  const inside = along(signal, 0, start + margins[0], stop - start - margins[0] - margins[1]);
  const overhangs = margins[0] + margins[1] > 0;
  const source = overhangs ? pad(inside, margins) : inside.strides[0] === 1 ? inside : copy(inside);
  // Left pending, each element would be computed again for every weight.
  source.storage.buffer();

  const axis = used <= SHORT && used < count ? 0 : 1;
  const windows = { shape: axis === 0 ? [used, count] : [count, used], strides: [1, 1] };
  const products = multiply.of(
    source.view({ ...windows, offset: source.offset }),
    lyingAlong(along(weights, 0, skipped, used), axis, 2),
  );
  if (!overhangs || !isInexact(dtype)) return sumWithin(products, axis);
  // An infinite weight times the padding would be NaN. Unsigned, positions before the start are past the end too.
  const position = ramp(device, source.size < 2 ** 31 ? "uint32" : "uint64", { ...windows, offset: 0 - margins[0] });
  return sumWithin(where.of(less.of(position, inside.size), products, 0), axis);
}

/** Bounds that cut a range of outputs where the weights begin and cease to lie within the signal, and further outside. */
function stretchesOf(first: number, end: number, validEnd: number): number[] {
  const cut = (from: number, to: number): number[] =>
    Array.from({ length: STRETCHES + 1 }, (_, at) => from + Math.floor(((to - from) * at) / STRETCHES));
  return [...new Set([...cut(first, 0), ...cut(validEnd, end)])];
}

const sliding =
  (operation: string, modes: readonly Mode[], isCorrelation: boolean) =>
  (firstGiven: unknown, secondGiven: unknown, options?: unknown): Value => {
    const [values, dtype] = valuesOf(operation, [firstGiven, secondGiven]);
    const mode = checkChoice(operation, "mode", optionsOrFirst(operation, options, ["mode"]).mode, modes);
    const [a, v] = values.map((x) => widenedTo(requireRank(operation, withRank(x, 1), 1, 1), dtype));
    if (a.size === 0 || v.size === 0) throw new ShapeError(`${operation}: neither vector may be empty.`);
    // A correlation is a convolution with the second vector reversed, and in a convolution the two may trade places.
    const b = isCorrelation ? flip(conjugated(v)) : v;
    const [signal, shorter] = b.size > a.size ? [b, a] : [a, b];
    const weights = copy(flip(shorter));
    weights.storage.buffer();

    const overhang = weights.size - 1;
    const validEnd = signal.size - overhang;
    const half = (isCorrelation && signal === b ? Math.floor : Math.ceil)(overhang / 2);
    const [before, after] = { full: [overhang, overhang], same: [half, overhang - half], valid: [0, 0] }[mode];
    const [first, end] = [0 - before, validEnd + after];
    if (weights.size <= 8 * SHORT || mode === "valid") return cast(slide(signal, weights, first, end), dtype);
    const bounds = stretchesOf(first, end, validEnd);
    const pieces = bounds.slice(1).map((bound, at) => slide(signal, weights, bounds[at], bound));
    return join(operation, pieces, 0, dtype);
  };

export const convolve = sliding("convolve", ["full", "same", "valid"], false);
export const correlate = sliding("correlate", ["valid", "same", "full"], true);
