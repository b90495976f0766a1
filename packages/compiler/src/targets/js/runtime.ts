const scratch = new ArrayBuffer(8);
const float64 = new Float64Array(scratch);
const int64 = new BigInt64Array(scratch);

/** A finite number as `mantissa * 2 ** exponent`. */
function decompose(x: number): [mantissa: bigint, exponent: number] {
  float64[0] = x;
  const biased = Number((int64[0] >> 52n) & 0x7ffn);
  const mantissa = (int64[0] & 0xfffffffffffffn) | (biased ? 1n << 52n : 0n);
  return [x < 0 ? -mantissa : mantissa, Math.max(biased, 1) - 1075];
}

/** Rounds `mantissa * 2 ** exponent` once, to a float with this many digits and this least exponent. */
function roundExact(mantissa: bigint, exponent: number, digits: number, leastExponent: number): number {
  if (mantissa < 0n) return -roundExact(-mantissa, exponent, digits, leastExponent);
  const dropped = Math.max(mantissa.toString(2).length - digits, leastExponent - exponent, 0);
  const shift = BigInt(dropped);
  const kept = mantissa >> shift;
  const twiceRest = (mantissa - (kept << shift)) * 2n;
  const roundsUp = twiceRest + (kept & 1n) > 1n << shift;
  return mantissa === 0n ? 0 : Number(roundsUp ? kept + 1n : kept) * 2 ** (exponent + dropped);
}

function exactFma(a: number, b: number, c: number, digits: number, leastExponent: number): number {
  if (!Number.isFinite(a) || !Number.isFinite(b) || a === 0 || b === 0) return a * b + c;
  if (!Number.isFinite(c)) return c;
  const [[ma, ea], [mb, eb], [mc, ec]] = [decompose(a), decompose(b), decompose(c)];
  const exponent = Math.min(ea + eb, ec);
  const sum = ((ma * mb) << BigInt(ea + eb - exponent)) + (mc << BigInt(ec - exponent));
  return roundExact(sum, exponent, digits, leastExponent);
}

const sumError = (a: number, b: number, sum: number): number => a - (sum - (sum - a)) + (b - (sum - a));

/** The upper half of a number's digits (Veltkamp's split). */
function upperHalf(x: number): number {
  const scaled = x * (2 ** 27 + 1);
  return scaled - (scaled - x);
}

const isModerate = (x: number): boolean => Math.abs(x) > 2 ** -400 && Math.abs(x) < 2 ** 400;

/** What generated JavaScript calls for the primitives that the language lacks. */
export const runtime = {
  bits: {
    float32: new Float32Array(scratch),
    float64,
    int8: new Int8Array(scratch),
    int16: new Int16Array(scratch),
    int32: new Int32Array(scratch),
    int64,
    uint8: new Uint8Array(scratch),
    uint16: new Uint16Array(scratch),
    uint32: new Uint32Array(scratch),
    uint64: new BigUint64Array(scratch),
  },

  fma32(a: number, b: number, c: number): number {
    const product = a * b;
    const sum = product + c;
    const error = sumError(product, c, sum);
    // Rounding twice goes wrong only if the first rounding crossed or met a float32 tie.
    const nudge = sum * 2 ** -51;
    const isSafe = !error || Math.fround(sum + nudge) === Math.fround(sum - nudge);
    return Math.fround(isSafe ? sum : exactFma(a, b, c, 24, -149));
  },

  fma64(a: number, b: number, c: number): number {
    if (isModerate(a) && isModerate(b)) {
      const product = a * b;
      const [aHigh, bHigh] = [upperHalf(a), upperHalf(b)];
      const [aLow, bLow] = [a - aHigh, b - bHigh];
      const productError = aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
      const sum = product + c;
      const errors = sumError(product, c, sum) + productError;
      // The exact result lies between these two, so where they agree it rounds to the same.
      const result = sum + errors * (1 + 2 ** -51);
      if (result === sum + errors * (1 - 2 ** -51)) return result;
    }
    return exactFma(a, b, c, 53, -1074);
  },

  /** Going through float64 would round twice. */
  bigintToFloat32: (x: bigint): number => roundExact(x, 0, 24, -149),

  floatToBigint: (x: number): bigint => (Number.isFinite(x) ? BigInt(Math.trunc(x)) : 0n),

  roundEven(x: number): number {
    const rounded = Math.round(x);
    return rounded - x === 0.5 ? 2 * Math.round(x / 2) : rounded;
  },

  copySign(magnitude: number, sign: number): number {
    float64[0] = sign;
    return int64[0] < 0n ? -Math.abs(magnitude) : Math.abs(magnitude);
  },
};
