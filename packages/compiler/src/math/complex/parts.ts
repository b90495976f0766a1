import type { Term } from "../../ir/builder.ts";

export type Parts = [real: Term, imaginary: Term];

/** A function of x + iy. */
export type OfParts = (x: Term, y: Term) => Parts;

export const partsOf = (z: Term): Parts => [z.real(), z.imaginary()];

export const fromParts = ([real, imaginary]: Parts): Term => real.withImaginary(imaginary);

/** The larger magnitude of the two. It is infinite if either is, even beside a NaN. */
export function largerPart(x: Term, y: Term): Term {
  const [a, b] = [x.abs(), y.abs()];
  return a.eq(Infinity).select(a, a.max(b));
}

/** −i f(iz), which turns a hyperbolic function that is odd into its circular one, and back. */
export const rotated =
  (odd: OfParts): OfParts =>
  (x, y) => {
    const [real, imaginary] = odd(y, x);
    return [imaginary, real];
  };
