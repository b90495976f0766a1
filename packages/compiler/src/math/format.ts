import type { Term } from "../ir/builder.ts";

/** The layout of an IEEE 754 binary type. */
export interface Format {
  readonly type: "float32" | "float64";
  readonly unsigned: "uint32" | "uint64";
  readonly signed: "int32" | "int64";
  readonly width: number;
  readonly fractionBits: number;
  readonly fractionMask: number;
  readonly bias: number;
  readonly leastNormal: number;
  /** The gap between 1 and the next number. */
  readonly epsilon: number;
  /** Adding this to a small number rounds it to an integer, which then sits in the low bits of the sum. */
  readonly shifter: number;
}

function layout(width: 32 | 64, fractionBits: number): Format {
  const bias = 2 ** (width - fractionBits - 2) - 1;
  return {
    type: `float${width}`,
    unsigned: `uint${width}`,
    signed: `int${width}`,
    width,
    fractionBits,
    fractionMask: 2 ** fractionBits - 1,
    bias,
    leastNormal: 2 ** (1 - bias),
    epsilon: 2 ** -fractionBits,
    shifter: 1.5 * 2 ** fractionBits,
  };
}

const FLOAT32 = layout(32, 23);
const FLOAT64 = layout(64, 52);

export function formatOf({ type }: Term): Format {
  if (type === "float32") return FLOAT32;
  if (type === "float64") return FLOAT64;
  throw new TypeError(`Math functions take float32 or float64, not ${type}. Convert the operand first.`);
}

/** A float's bits, as an unsigned integer. */
export const toBits = (x: Term): Term => x.bitcast(formatOf(x).unsigned);

export const fromBits = (bits: Term): Term => bits.bitcast(bits.type === "uint32" ? "float32" : "float64");

/** The bits of a number that is known while building. */
export function literalBits({ type }: Format, value: number): bigint {
  if (type === "float32") return BigInt(new Uint32Array(Float32Array.of(value).buffer)[0]);
  return new BigUint64Array(Float64Array.of(value).buffer)[0];
}
