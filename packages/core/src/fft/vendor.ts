import { complexOf } from "@lanewise/compiler";
import type { Fourier } from "../device/fourier.ts";
import type { Value } from "../graph/value.ts";
import { isContiguous, pickAxes } from "../layout/layout.ts";
import { axesOf, sizeOf } from "../layout/shape.ts";
import { assemble } from "../ops/assemble.ts";
import { along } from "../ops/axis-views.ts";
import { cast, copy } from "../ops/cast.ts";
import { multiply, real } from "../ops/elementwise.ts";
import { inputLength, outputFor } from "./generated.ts";
import { halfSpectrum, type Transform } from "./line-plan.ts";
import { resized, type Temporary, withTemporaries } from "./temporaries.ts";

/** A transform, and the axis along which it goes. */
export interface Step extends Transform {
  readonly axis: number;
}

/** A copy in which the bins that a real signal has no imaginary part in have none. */
function hermitianCopy(x: Value, axis: number, length: number, temporary: Temporary): Value {
  return assemble(x.device, x.dtype, x.shape, undefined, (whole, place) => {
    place(whole, x);
    for (const end of length % 2 === 0 ? [0, length / 2] : [0])
      place(along(whole, axis, end, 1), temporary(real.of(along(x, axis, end, 1))));
  });
}

/**
 * Steps along distinct axes in one call of a vendor's library, or nothing if it declines. Only the first may be a real
 * one. The library takes axes that come first or last in memory, so any others are copied to the end.
 */
export function byVendor(
  library: Fourier<unknown>,
  given: Value,
  steps: readonly Step[],
  scale: number,
): Value | undefined {
  const { runtime } = given.device;
  const [{ kind, precision, inverse, length }] = steps;
  const ordered = steps.toReversed();
  const axes = ordered.map(({ axis }) => axis);
  const others = axesOf(given.shape).filter((axis) => !axes.includes(axis));
  const batches = sizeOf(pickAxes(given, others).shape);
  const leads = batches > 1 && isContiguous(pickAxes(given, [...axes, ...others]));
  const order = leads ? [...axes, ...others] : [...others, ...axes];
  const last = order.indexOf(steps[0].axis);

  const lengths = ordered.map((step) => step.length);
  const layoutFor = (isHalved: boolean) =>
    leads
      ? { stride: batches, distance: 1 }
      : { stride: 1, distance: sizeOf(isHalved ? lengths.with(-1, halfSpectrum(length)) : lengths) };
  const layouts = { input: layoutFor(kind === "toReal"), output: layoutFor(kind === "fromReal") };
  const plan = runtime.withRoom(() => library.plan({ kind, precision, lengths, batches, ...layouts }));
  if (!plan) return undefined;

  return withTemporaries(given, (temporary) => {
    const fitted = steps.reduce((x, step) => temporary(resized(x, step.axis, inputLength(step))), given);
    let x = temporary(
      cast(fitted.view(pickAxes(fitted, order)), kind === "fromReal" ? precision : complexOf(precision)),
    );
    if (kind === "toReal") x = temporary(hermitianCopy(x, last, length, temporary));
    else if (!isContiguous(x) || (kind === "fromReal" && x.offset % 2 !== 0)) x = temporary(copy(x));
    const output = temporary(outputFor(x, last, steps[0]));
    const work = plan.workBytes > 0 ? runtime.allocate("uint8", plan.workBytes) : undefined;
    const placeOf = ({ storage, offset }: Value) => ({ memory: storage.buffer().memory, offset });
    plan.run({ inverse, input: placeOf(x), output: placeOf(output), work: work?.memory });
    work?.disown();
    const scaled = scale === 1 ? output : multiply.of(output, scale);
    const restored = axesOf(order).map((axis) => order.indexOf(axis));
    return scaled.view(pickAxes(scaled, restored));
  });
}
