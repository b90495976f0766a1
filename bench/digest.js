// Sides compare digests of their results: the size, the mean magnitude, and evenly spread elements.
// peers/measure.py makes the same ones.

const SAMPLES = 4096;
// Loose, since some peers add a million float32 values one after another.
const TOLERANCE = 2e-3;

export function digestOf(elements) {
  // An odd stride, so as not to stay in one column.
  const stride = Math.floor(elements.length / SAMPLES) | 1;
  const samples = [];
  for (let index = 0; index < elements.length; index += stride) samples.push(Number(elements[index]));
  let total = 0;
  for (let index = 0; index < elements.length; index++) total += Math.abs(Number(elements[index]));
  return { size: elements.length, magnitude: total / elements.length, samples };
}

export function agree(one, other, { ties = 0, tolerance = TOLERANCE }) {
  // JSON turns NaN and the infinities into null.
  if (one.size !== other.size || one.magnitude === null || other.magnitude === null) return false;
  const isClose = (a, b) => Math.abs(a - b) <= tolerance * Math.max(Math.abs(b), other.magnitude);
  const misses = one.samples.filter((sample, index) => !isClose(sample, other.samples[index]));
  return isClose(one.magnitude, other.magnitude) && misses.length <= ties * one.samples.length;
}
