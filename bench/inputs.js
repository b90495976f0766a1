import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const TYPED_ARRAYS = {
  float32: Float32Array,
  float64: Float64Array,
  int32: Int32Array,
  complex64: Float32Array,
  complex128: Float64Array,
};

export const sizeOf = (shape) => shape.reduce((size, extent) => size * extent, 1);

export const uniform = (shape, low, high, { seed = 1, dtype = "float32" } = {}) => ({ shape, low, high, seed, dtype });
export const even = (shape, low, high) => ({ shape, low, high, seed: 1, dtype: "float64", isEven: true });

/** Marsaglia's xorshift generator, for fractions from 0 to 1. */
export function fractionsFrom(seed) {
  let state = Math.imul(seed, 0x9e3779b9);
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** Makes each matrix symmetric, and its diagonal large enough for it to be positive definite. */
function makeDefinite(elements, side) {
  for (let start = 0; start < elements.length; start += side * side) {
    for (let i = 0; i < side; i++) {
      for (let j = 0; j < i; j++) elements[start + j * side + i] = elements[start + i * side + j];
      elements[start + i * side + i] += 2 * Math.sqrt(side) + 1;
    }
  }
}

/** Writes an input's elements to a file, so that every side reads the very same ones. */
export function writeInput(folder, { shape: seen, low, high, seed, dtype, isEven, isDefinite, view }) {
  // Each side makes the view, of a transposed matrix or of every other column.
  const shape = view === "transposed" ? seen.toReversed() : view === "sliced" ? seen.with(-1, 2 * seen.at(-1)) : seen;
  const path = join(folder, [dtype, sizeOf(shape), low, high, isEven ? "even" : seed, isDefinite && shape].join("_"));
  if (!existsSync(path)) {
    const elements = new TYPED_ARRAYS[dtype](sizeOf(shape) * (dtype.startsWith("complex") ? 2 : 1));
    const next = fractionsFrom(seed);
    for (let index = 0; index < elements.length; index++)
      elements[index] = low + (high - low) * (isEven ? index / elements.length : next());
    if (isDefinite) makeDefinite(elements, shape.at(-1));
    writeFileSync(path, elements);
  }
  return { path, shape, dtype, view };
}

export function readInput({ path, dtype }) {
  const bytes = readFileSync(path);
  const TypedArray = TYPED_ARRAYS[dtype];
  return new TypedArray(bytes.buffer, bytes.byteOffset, bytes.length / TypedArray.BYTES_PER_ELEMENT);
}
