// Conversions between 16-bit floats and others, in integer arithmetic, since few targets have instructions for both kinds.
import type { Term } from "../ir/builder.ts";
import type { HalfType } from "../ir/half.ts";
import { bitsOf, isFloat } from "../ir/types.ts";

const INFINITY = 0x7f800000;
/** The difference between the biases of float32 and float16, in float32's exponent field. */
const REBIAS = (127 - 15) << 23;

/** The float32 that a 16-bit float's bits stand for. */
export function decodeHalf(type: HalfType, stored: Term): Term {
  const bits = stored.to("int32");
  if (type === "bfloat16") return bits.shl(16).bitcast("float32");
  const magnitude = bits.and(0x7fff);
  const widened = magnitude.shl(13);
  const normal = widened.add(magnitude.ge(0x7c00).select(widened.like(2 * REBIAS), REBIAS));
  const subnormal = magnitude
    .to("float32")
    .mul(2 ** -24)
    .bitcast("int32");
  return magnitude.lt(0x400).select(subnormal, normal).or(bits.and(0x8000).shl(16)).bitcast("float32");
}

/** Drops the lowest bits, rounding to nearest and ties to even. */
const dropBits = (bits: Term, count: number): Term =>
  bits
    .add(2 ** (count - 1) - 1)
    .add(bits.shr(count).and(1))
    .shr(count);

/** A float32 from which a second rounding gives what one would have: where it is inexact, its last bit is odd. */
function roundToOdd(x: Term): Term {
  const rounded = x.to("float32");
  if (x.type !== "float64") return rounded;
  const [back, bits] = [rounded.to("float64"), rounded.bitcast("int32")];
  const truncated = bits.sub(back.abs().gt(x.abs()).to("int32"));
  return truncated.or(back.ne(x).to("int32")).bitcast("float32");
}

/** The same for an integer, whose bits past float32's are folded into one. Small ones are exact as they are. */
function shortenInteger(x: Term): Term {
  let kept = x;
  for (let dropped = 8; dropped <= bitsOf(x.type) - 24; dropped += 8) {
    const isLong = x
      .to("float32")
      .abs()
      .ge(2 ** (dropped + 15));
    const low = x.like(2 ** dropped - 1);
    kept = isLong.select(x.and(low.not()).or(x.and(low).ne(0).to(x.type).shl(dropped)), kept);
  }
  return kept.to("float32");
}

/** The bits of the 16-bit float that is nearest to a real number. */
export function encodeHalf(type: HalfType, x: Term): Term {
  // Every integer that float32 would round is past float16's range.
  const single = isFloat(x.type) ? roundToOdd(x) : type === "float16" ? x.to("float32") : shortenInteger(x);
  const bits = single.bitcast("int32");
  const [sign, magnitude] = [bits.shr(16).and(0x8000), bits.and(0x7fffffff)];
  const isNan = magnitude.gt(INFINITY);
  if (type === "bfloat16") return isNan.select(0x7fc0, dropBits(magnitude, 16)).or(sign).to("uint16");
  const normal = dropBits(magnitude.min(INFINITY).sub(REBIAS), 13).min(0x7c00);
  // Beside a half, float32's last place is worth float16's least subnormal.
  const subnormal = single.abs().add(0.5).bitcast("int32").and(0x7ff);
  return isNan
    .select(0x7e00, magnitude.lt(REBIAS + 2 ** 23).select(subnormal, normal))
    .or(sign)
    .to("uint16");
}
