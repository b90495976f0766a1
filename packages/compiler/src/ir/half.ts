/** The 16-bit floats, by their count of fraction bits. Both are IEEE 754 layouts. */
export const HALF_FRACTION_BITS = { float16: 10, bfloat16: 7 } as const;

export type HalfType = keyof typeof HALF_FRACTION_BITS;

const halfBias = (type: HalfType): number => 2 ** (14 - HALF_FRACTION_BITS[type]) - 1;
const halfInfinity = (type: HalfType): number => (2 * halfBias(type) + 1) << HALF_FRACTION_BITS[type];

const double = new Float64Array(1);
const doubleWords = new Uint32Array(double.buffer);

/** A number from which a second rounding gives what one would have: the bits that it drops are folded into one. */
function shortened(whole: bigint): number {
  const magnitude = whole < 0n ? -whole : whole;
  const dropped = BigInt(Math.max(magnitude.toString(2).length - 53, 0));
  const kept = magnitude >> dropped;
  return Math.sign(Number(whole)) * Number((kept << dropped === magnitude ? kept : kept | 1n) << dropped);
}

/** The bits of the nearest 16-bit float, with ties to even. */
export function halfBits(type: HalfType, given: number | bigint): number {
  const value = typeof given === "bigint" ? shortened(given) : given;
  const [fractionBits, bias, infinity] = [HALF_FRACTION_BITS[type], halfBias(type), halfInfinity(type)];
  if (Number.isNaN(value)) return infinity | (1 << (fractionBits - 1));
  double[0] = value;
  const sign = (doubleWords[1] >>> 16) & 0x8000;
  const exponent = Math.max(((doubleWords[1] >>> 20) & 0x7ff) - 1023, 1 - bias);
  if (exponent > bias) return sign | infinity;
  // Adding 2^52 rounds to a whole number. A fraction that rounds up to the next power of two carries by itself.
  const units = Math.abs(value) * 2 ** (fractionBits - exponent) + 2 ** 52 - 2 ** 52;
  return sign | (((exponent + bias - 1) << fractionBits) + units);
}

export function halfValue(type: HalfType, bits: number): number {
  const [fractionBits, infinity, magnitude] = [HALF_FRACTION_BITS[type], halfInfinity(type), bits & 0x7fff];
  const sign = bits & 0x8000 ? -1 : 1;
  if (magnitude >= infinity) return magnitude === infinity ? sign * Infinity : Number.NaN;
  const exponent = Math.max(magnitude >> fractionBits, 1);
  return sign * (magnitude - ((exponent - 1) << fractionBits)) * 2 ** (exponent - halfBias(type) - fractionBits);
}
