import { bitsOf, integerRange, isComplex, isFloat, realOf, type Term } from "@lanewise/compiler";
import { bytesOf, type DType } from "../dtypes.ts";

export type Word = "int32" | "int64";

/** Signed words of one type, the most significant first, that compare as the element is to be ordered. */
export type Key = readonly Term[];

export const keyWordsOf = (dtype: DType): Word[] =>
  dtype === "complex128" ? ["int64", "int64"] : [bytesOf(dtype) > 4 ? "int64" : "int32"];

export const greatestOf = (word: Word): bigint => integerRange(word)[1];

/** The key of −0 where it is told from 0, whose key is 0. A descending order swaps the two. */
export const BELOW_ZERO = -1;

const INFINITY_BITS = { int32: 0x7f800000n, int64: 0x7ff0000000000000n };

/** Turns a sign and a magnitude into two's complement, and back. */
const foldSign = (bits: Term): Term => bits.xor(bits.shr(bitsOf(bits.type) - 1).and(greatestOf(bits.type as Word)));

/** The bits that a descending order inverts, together with the one that puts unsigned words in signed order. */
function inversionFor(dtype: DType, descending: Term): Term {
  const [word] = keyWordsOf(dtype);
  const [least] = integerRange(word);
  const [up, down] = isFloat(dtype) ? [0n, least] : dtype === `u${word}` ? [least, ~least] : [0n, -1n];
  return descending.select(descending.builder.constant(word, down), up);
}

// By bits alone, since some GPUs compare subnormals as zeros.
function floatKey(x: Term, descending: Term, keepsZeroSign: boolean): Term {
  const [word] = keyWordsOf(x.type as DType);
  const bits = x.to(word === "int32" ? "float32" : "float64").bitcast(word);
  const magnitude = bits.and(greatestOf(word));
  const key = foldSign(bits.xor(inversionFor(x.type as DType, descending)));
  return magnitude
    .gt(INFINITY_BITS[word])
    .select(greatestOf(word), keepsZeroSign ? key : magnitude.eq(0).select(0, key));
}

/** As in NumPy, numbers come first, then those with a NaN in the imaginary part, in the real part, and in both. */
function complexKey(z: Term, descending: Term): Key {
  const [re, im] = [z.real(), z.imaginary()].map((part) => floatKey(part, descending, false));
  const last = greatestOf(re.type as Word);
  const onlyImaginaryIsNan = im.eq(last).and(re.ne(last));
  const words = [onlyImaginaryIsNan.select(last - 1n, re), onlyImaginaryIsNan.select(re, im)];
  if (realOf(z.type) === "float64") return words;
  const low = words[1].to("int64").add(2 ** 31);
  return [words[0].to("int64").shl(32).or(low)];
}

/** An element's key. NaN comes last in either direction. `elementOf` undoes one that keeps the sign of a zero. */
export function keyOf(x: Term, descending: Term, keepsZeroSign = false): Key {
  if (isComplex(x.type)) return complexKey(x, descending);
  if (isFloat(x.type)) return [floatKey(x, descending, keepsZeroSign)];
  const dtype = x.type as DType;
  return [x.to(keyWordsOf(dtype)[0]).xor(inversionFor(dtype, descending))];
}

/** The real element that has a key. */
export function elementOf(key: Term, dtype: DType, descending: Term): Term {
  const inversion = inversionFor(dtype, descending);
  if (!isFloat(dtype)) return key.xor(inversion).to(dtype);
  const float = foldSign(key)
    .xor(inversion)
    .bitcast(key.type === "int32" ? "float32" : "float64");
  return key
    .eq(greatestOf(key.type as Word))
    .select(Number.NaN, float)
    .to(dtype);
}

export function precedes([a, ...restOfA]: Key, [b, ...restOfB]: Key): Term {
  return restOfA.length === 0 ? a.lt(b) : a.lt(b).or(a.eq(b).and(precedes(restOfA, restOfB)));
}

export const selectKey = (condition: Term, whenTrue: Key, whenFalse: Key): Key =>
  whenTrue.map((word, at) => condition.select(word, whenFalse[at]));
