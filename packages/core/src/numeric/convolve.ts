import { ShapeError } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { conjugated, sumOfProducts, widenedTo } from "../linalg/products.ts";
import { checkChoice, optionsOrFirst, requireRank, valuesOf } from "../ops/arguments.ts";
import { withRank } from "../ops/axis-views.ts";
import { cast } from "../ops/cast.ts";
import { flip } from "../ops/views.ts";
import { slidingWindowView } from "../ops/windows.ts";
import { launched } from "../sorting/rows.ts";

type Mode = "full" | "same" | "valid";

/** With this many weights for each output, a device is kept busier by sharing out the weights. */
const FEW_OUTPUTS = 64;

/** `count` outputs, of which the first has the weights begin at `start` in the signal. */
function slide(signal: Value, weights: Value, start: number, count: number): Value {
  const { device, dtype, size: length } = signal;
  const taps = weights.size;
  if (count * FEW_OUTPUTS <= taps) return sumOfProducts(slidingWindowView(signal, taps), weights, dtype);
  const step = weights.strides[0] < 0 ? -1 : 1;
  return launched(
    [signal, step < 0 ? flip(weights) : weights],
    dtype,
    [count],
    ([samples, { buffer, offset }], output) => {
      const first = { buffer, offset: step < 0 ? offset + taps - 1 : offset };
      device.schedules.convolve(device.runtime, { signal: samples, length, start, weights: first, taps, step, output });
    },
  );
}

const sliding =
  (operation: string, modes: readonly Mode[], isCorrelation: boolean) =>
  (first: unknown, second: unknown, options?: unknown): Value => {
    const [values, dtype] = valuesOf(operation, [first, second]);
    const mode = checkChoice(operation, "mode", optionsOrFirst(operation, options, ["mode"]).mode, modes);
    const [a, v] = values.map((x) => widenedTo(requireRank(operation, withRank(x, 1), 1, 1), dtype));
    if (a.size === 0 || v.size === 0) throw new ShapeError(`${operation}: neither vector may be empty.`);
    // A correlation is a convolution with the second vector reversed, and in a convolution the two may trade places.
    const b = isCorrelation ? flip(conjugated(v)) : v;
    const trades = b.size > a.size;
    const [signal, shorter] = trades ? [b, a] : [a, b];
    const overhang = shorter.size - 1;
    const half = (isCorrelation && trades ? Math.floor : Math.ceil)(overhang / 2);
    const [before, after] = { full: [overhang, overhang], same: [half, overhang - half], valid: [0, 0] }[mode];
    return cast(slide(signal, flip(shorter), 0 - before, before + signal.size - overhang + after), dtype);
  };

export const convolve = sliding("convolve", ["full", "same", "valid"], false);
export const correlate = sliding("correlate", ["valid", "same", "full"], true);
