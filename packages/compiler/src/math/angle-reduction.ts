import type { Term } from "../ir/builder.ts";
import { INVERSE_PI_WORDS, PARTS } from "./coefficients.ts";
import { formatOf, toBits } from "./format.ts";
import { rarelyEach } from "./rarely.ts";

/** The angles (k − phase) × π / divisions, for every integer k. */
export interface Lattice {
  readonly divisions: 1 | 2;
  readonly phase: 0 | 0.5;
}

/** An angle's distance from the nearest point of a lattice, and an unsigned integer whose lowest bit is that of k. */
type ReducedAngle = [remainder: Term, parity: Term];

/** Up to here, a rounded quotient is near enough to k, and three parts of π outlast the worst cancellation. */
const MODERATE_LIMIT = { float32: 2 ** 18, float64: 2 ** 40 };

/** Words of 1 / π that cover the mantissa, the worst cancellation (31 or 63 bits), and then the result's digits. */
const WINDOW_WORDS = { float32: 3, float64: 6 };

const LOW_WORD = 0xffffffff;

/** Cody and Waite's method. The parts of π are all positive, which keeps the sign of a zero. */
function reduceModerate(x: Term, { divisions, phase }: Lattice): ReducedAngle {
  const { type, shifter } = formatOf(x);
  const perRadian = divisions / Math.PI;
  const shifted = phase ? x.mulAdd(perRadian, phase).add(shifter) : x.mulAdd(perRadian, shifter);
  const steps = phase ? shifted.sub(shifter).sub(phase) : shifted.sub(shifter);
  return [PARTS.pi[type].reduce((rest, part) => steps.fma(-part / divisions, rest), x), toBits(shifted)];
}

/** |x| × divisions / π modulo 2, as 128 bits with the point after the first. */
function stepsModuloTwo(x: Term, divisions: number): [upper: Term, lower: Term] {
  const { builder } = x;
  const { type, bias, fractionBits, fractionMask } = formatOf(x);
  const bits = toBits(x.abs().max(MODERATE_LIMIT[type])).to("uint64");
  const mantissa = bits.and(fractionMask).or(2 ** fractionBits);
  const [mantissaHigh, mantissaLow] = [mantissa.shr(32), mantissa.and(LOW_WORD)];

  // Earlier bits of 1 / π only add even integers.
  const firstBit = bits.shr(fractionBits).sub(bias + fractionBits - 31 - Math.log2(divisions));
  const lastWord = firstBit.shr(5).to("index").add(WINDOW_WORDS[type]);
  const shift = bits.like(32).sub(firstBit.and(31));
  const table = builder.table("uint32", INVERSE_PI_WORDS);
  const wordAt = (index: Term) => builder.load(table, index).to("uint64");

  // Long multiplication from the least word up. Each word of the product enters at the top and pushes the rest down.
  const following = builder.variable(wordAt(lastWord));
  const [carry, upper, lower] = [0, 0, 0].map((zero) => builder.variable(bits.like(zero)));
  builder.for(1, WINDOW_WORDS[type] + 1, 1, (distance) => {
    const word = wordAt(lastWord.sub(distance));
    const aligned = word.shl(32).or(following.get()).shr(shift).and(LOW_WORD);
    const product = aligned.mul(mantissaLow).add(carry.get().and(LOW_WORD));
    following.set(word);
    carry.set(carry.get().shr(32).add(product.shr(32)).add(aligned.mul(mantissaHigh)));
    lower.set(lower.get().shr(32).or(upper.get().shl(32)));
    upper.set(upper.get().shr(32).or(product.shl(32)));
  });
  return [upper.get(), lower.get()];
}

/** Payne and Hanek's method. */
function reduceHuge(x: Term, { divisions, phase }: Lattice): ReducedAngle {
  const { type, unsigned } = formatOf(x);
  const [upper, lower] = stepsModuloTwo(x, divisions);
  const rounded = upper.add(BigInt((phase + 0.5) * 2 ** 63));
  const fraction = rounded
    .shl(1)
    .shr(1)
    .sub(2n ** 62n)
    .bitcast("int64");

  const head = fraction.to(type);
  const tail = lower
    .shr(1)
    .bitcast("int64")
    .to(type)
    .mulAdd(2 ** -63, fraction.sub(head.to("int64")).to(type));
  const [high, low] = PARTS.pi[type].map((part) => part / divisions / 2 ** 63);
  const remainder = head.fma(high, head.mulAdd(low, tail.mul(high)));
  // x / |x| restores the sign, and is NaN for an infinity.
  return [remainder.mul(x.div(x.abs())), rounded.shr(63).to(unsigned)];
}

/** Accurate for every finite x, however near the lattice. With a phase, x must not be negative. */
export function reduceAngle(x: Term, lattice: Lattice): ReducedAngle {
  const isHuge = x.abs().gt(MODERATE_LIMIT[formatOf(x).type]);
  return rarelyEach(isHuge, () => reduceHuge(x, lattice), reduceModerate(x, lattice));
}
