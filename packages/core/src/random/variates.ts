// Standard variates from random words. Each float type reads the same bits, so float32 gives float64's values, rounded.
import { math, type Term } from "@lanewise/compiler";

/** A multiple of the type's spacing below 1, from 0 up to but not including 1. */
export function unitInterval(type: Term["type"], high: Term, low: Term): Term {
  const top = (word: Term, bits: number): Term =>
    word
      .shr(32 - bits)
      .bitcast("int32")
      .to(type);
  if (type === "float32") return top(high, 24).mul(2 ** -24);
  return high.to(type).mulAdd(2 ** -32, top(low, 21).mul(2 ** -53));
}

/** The nearest float to a fraction that is above 0 and below 1, so that small ones keep all their digits. */
export const fraction = (type: Term["type"], high: Term, low?: Term): Term =>
  high.to(type).mulAdd(2 ** -32, low ? low.to(type).mulAdd(2 ** -64, 2 ** -65) : 2 ** -33);

/** −log of a fraction of 64 bits. It is above 0, and at most 45. */
export function standardExponential(type: Term["type"], high: Term, low: Term): Term {
  const rounded = fraction(type, high, low);
  // Near 1, the complement has the digits that the rounding lost.
  const lost = rounded
    .like(1)
    .sub(rounded)
    .sub(fraction(type, high.not(), low.not()));
  return math.log(rounded).add(rounded.gt(0.5).select(lost, 0)).neg();
}

/** Box and Muller's transform. `turn` is a fraction of half a turn. */
export function standardNormal(turn: Term, high: Term, low: Term): Term {
  const radius = standardExponential(turn.type, high, low).mul(2).sqrt();
  return radius.mul(math.sinPi(turn.sub(0.5)));
}

/** log(1 + t) − t + t² / 2 − t³ / 3. Acceptance tests that use it do not cancel, however large their parameter. */
export function logTail(t: Term): Term {
  const powers = Array.from({ length: t.type === "float32" ? 6 : 12 }, (_, at) => at + 4);
  const series = math.horner(
    t,
    powers.map((power) => -((-1) ** power) / power),
  );
  const square = t.mul(t);
  const direct = math
    .log1p(t)
    .sub(t)
    .sub(square.mul(t.mulAdd(1 / 3, -0.5)));
  return t
    .abs()
    .lt(1 / 16)
    .select(series.mul(square).mul(square), direct);
}
