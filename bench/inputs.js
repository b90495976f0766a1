import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const TYPED_ARRAYS = { float32: Float32Array, float64: Float64Array, int32: Int32Array };

export const sizeOf = (shape) => shape.reduce((size, extent) => size * extent, 1);

/** Writes an input's elements to a file, so that every side reads the very same ones. */
export function writeInput(folder, { shape, low, high, seed, dtype, isEven }) {
  const path = join(folder, [dtype, sizeOf(shape), low, high, isEven ? "even" : seed].join("_"));
  if (!existsSync(path)) {
    const elements = new TYPED_ARRAYS[dtype](sizeOf(shape));
    let state = Math.imul(seed, 0x9e3779b9);
    for (let index = 0; index < elements.length; index++) {
      // Marsaglia's xorshift generator.
      state ^= state << 13;
      state ^= state >>> 17;
      state ^= state << 5;
      elements[index] = low + (high - low) * (isEven ? index / elements.length : (state >>> 0) / 2 ** 32);
    }
    writeFileSync(path, elements);
  }
  return { path, shape, dtype };
}

export function readInput({ path, dtype }) {
  const bytes = readFileSync(path);
  const TypedArray = TYPED_ARRAYS[dtype];
  return new TypedArray(bytes.buffer, bytes.byteOffset, bytes.length / TypedArray.BYTES_PER_ELEMENT);
}
