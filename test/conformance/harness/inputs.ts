import { specialOperands } from "../../../packages/compiler/test/math-inputs.ts";
import { Model } from "../model/array.ts";
import { bitsOf, type DType, isFloat, isUnsigned, rangeOf, type Value } from "../model/dtypes.ts";
import type { Shape } from "../model/shapes.ts";

/** Seeded draws, by the mulberry32 generator. */
export function randomSource(seed: number) {
  let state = seed;
  const unit = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const integer = (least: number, greatest: number) => least + Math.floor(unit() * (greatest - least + 1));
  return { unit, integer, pick: <Item>(items: readonly Item[]) => items[integer(0, items.length - 1)] };
}

export type RandomSource = ReturnType<typeof randomSource>;

/** Whole numbers so small that floats add and multiply them exactly, in any order. */
export function wholeNumbers(dtype: DType, shape: Shape, seed = 1, greatest = 9): Model {
  const { integer } = randomSource(seed);
  if (dtype === "bool") return Model.from(dtype, shape, () => integer(0, 1));
  const least = isUnsigned(dtype) ? 0 : -greatest;
  return Model.from(dtype, shape, () => integer(least, greatest));
}

/** Values that use every bit of the dtype: floats between −1 and 1, and integers from the whole range. */
export function noise(dtype: DType, shape: Shape, seed = 1): Model {
  const { unit, integer } = randomSource(seed);
  if (dtype === "bool") return wholeNumbers(dtype, shape, seed);
  if (isFloat(dtype)) return Model.from(dtype, shape, () => 2 * (unit() + unit() / 2 ** 32) - 1);
  const word = () => BigInt(integer(0, 2 ** 32 - 1));
  return Model.from(dtype, shape, () => (word() << 32n) | word());
}

function edgesOf(dtype: DType): Value[] {
  if (dtype === "bool") return [false, true];
  if (isFloat(dtype))
    return [...specialOperands(dtype, 1).flat(), 0.1, 1.5, -1.5, 2.5, -2.5, 0.49999997, -9, 4, 1e10 / 3];
  const [least, greatest] = rangeOf(dtype);
  const bits = BigInt(bitsOf(dtype));
  const beyondFloats = [2n ** 24n + 1n, 2n ** 53n + 1n, 2n ** 60n + 2n ** 36n + 1n];
  const magnitudes = [0n, 1n, 2n, 4n, 9n, bits - 1n, bits, ...beyondFloats, greatest / 2n + 1n, greatest];
  const values = [least, ...magnitudes.flatMap((value) => [value, -value])];
  return [...new Set(values)].filter((value) => value >= least && value <= greatest);
}

/** The values at which a dtype's rules change. */
export const specialValues = (dtype: DType): Model => Model.of(dtype, edgesOf(dtype));

/** Flat operands that hold every combination of the given vectors' values. */
export function combinations(...vectors: Model[]): Model[] {
  const lengths = vectors.map((vector) => vector.shape[0]);
  return vectors.map((vector, axis) => {
    const spread = vector.reshape(lengths.map((length, each) => (each === axis ? length : 1))).broadcastTo(lengths);
    return Model.of(vector.dtype, spread.values);
  });
}
