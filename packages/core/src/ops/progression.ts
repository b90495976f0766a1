import { math } from "@lanewise/compiler";
import type { Device } from "../device/device.ts";
import { newValue, pending } from "../graph/build.ts";
import { Constant, elementwise, Ramp } from "../graph/nodes.ts";
import type { Value } from "../graph/value.ts";

const PROGRESSION = elementwise({
  inputs: [],
  dtype: "float32",
  cost: 24,
  lower(position, origin, originRest, step, stepRest, scale) {
    const steps = math.wordsOfInteger(position);
    const [value] = math.addWords([origin, originRest], math.multiplyWords(steps, [step, stepRest]));
    // An overflow makes the low words NaN.
    return math.isFinite(value).select(value, steps[0].mulAdd(step, origin)).mul(scale);
  },
});

function wordsOf(value: number): [high: number, low: number] {
  const high = Math.fround(value);
  return [high, value - high];
}

/** A power of two that keeps both words of numbers of this size within float32's range. */
const scaleFor = (size: number): number => (size < 2 ** -40 ? 2 ** -64 : size > 2 ** 100 ? 4 : 1);

/** `start + i * step`, within an ulp of what float64 would round to, for a device that has only float32. */
export function float32Progression(device: Device, count: number, start: number, step: number): Value {
  // Counting from the element nearest to zero, nothing cancels.
  const nearest = Math.max(Math.min(Math.round(-start / step) || 0, count - 1), 0);
  const origin = nearest * step + start;
  const scale = scaleFor(Math.abs(origin) + Math.abs(step));
  const shape = [count];
  const position = new Ramp(count < 2 ** 31 ? "int32" : "int64", { shape, strides: [1], offset: 0 - nearest });
  const numbers = [...wordsOf(origin / scale), ...wordsOf(step / scale), scale];
  const operands = [position, ...numbers.map((number) => new Constant("float32", number))];
  return newValue(device, pending(device, PROGRESSION, "float32", shape, operands));
}
