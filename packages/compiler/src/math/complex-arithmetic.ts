import type { Term } from "../ir/builder.ts";
import type { Primitive } from "../ir/primitives.ts";

type Parts = readonly Term[];

const product = ([a, b]: Parts, [c, d]: Parts): Term[] => [a.mul(c).sub(b.mul(d)), a.mul(d).add(b.mul(c))];

/** Smith's method, which scales by the larger part so that no square overflows. Over zero, each part divides alone. */
function quotient([a, b]: Parts, [c, d]: Parts): Term[] {
  const isWide = c.abs().ge(d.abs());
  const [large, small] = [isWide.select(c, d), isWide.select(d, c)];
  const ratio = large.eq(0).select(0, small.div(large));
  const scale = large.eq(0).select(0, large.add(small.mul(ratio)));
  const real = isWide.select(a.add(b.mul(ratio)), a.mul(ratio).add(b));
  const imaginary = isWide.select(b.sub(a.mul(ratio)), b.mul(ratio).sub(a));
  const isByZero = c.eq(0).and(d.eq(0));
  return [isByZero.select(a, real).div(scale), isByZero.select(b, imaginary).div(scale)];
}

/** The primitives on complex numbers, each given as its parts. A comparison gives one term. */
export const ON_COMPLEX: Partial<Record<Primitive, (...operands: Parts[]) => Term[]>> = {
  add: (x, y) => x.map((part, at) => part.add(y[at])),
  sub: (x, y) => x.map((part, at) => part.sub(y[at])),
  neg: (x) => x.map((part) => part.neg()),
  mul: product,
  div: quotient,
  mulAdd: ([a, b], [c, d], [e, f]) => [a.mulAdd(c, b.neg().mulAdd(d, e)), a.mulAdd(d, b.mulAdd(c, f))],
  eq: ([a, b], [c, d]) => [a.eq(c).and(b.eq(d))],
  ne: ([a, b], [c, d]) => [a.ne(c).or(b.ne(d))],
};
