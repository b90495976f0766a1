// Kernels that walk the pivots of an LU factorization in order.
import { isComplex, math, realOf, type Term } from "@lanewise/compiler";
import { finfo } from "../ops/dtype-info.ts";
import type { Writer } from "./matrix-threads.ts";

/** Replays the exchanges of `getrf` on the row numbers, and notes in `places` where each row has ended up. `order` is scratch. */
export const replay: Writer = ({ builder, index, length, load, store }) => {
  const [m, n] = [length("m"), length("n")];
  const first = index.mul(m);
  builder.for(0, m, 1, (row) => store("order", first.add(row), row.to("int32")));
  builder.for(0, n, 1, (k) => {
    // No library promises which pivot it picks among NaNs.
    const pivot = load("pivots", index.mul(n).add(k)).to("index").min(m).max(1);
    const places = [first.add(k), first.add(pivot).sub(1)];
    const [own, other] = places.map((place) => load("order", place));
    store("order", places[0], other);
    store("order", places[1], own);
  });
  builder.for(0, m, 1, (row) => store("places", first.add(load("order", first.add(row)).to("index")), row.to("int32")));
};

const modulus = (x: Term): Term => (isComplex(x.type) ? math.hypot(x.real(), x.imaginary()) : x.abs());

/** The phase of `x`, whose modulus is `size`, or zero. */
function phaseOf(x: Term, size: Term): Term {
  const part = (term: Term): Term => size.eq(0).select(size, term.div(size));
  if (isComplex(x.type)) return part(x.real()).withImaginary(part(x.imaginary()));
  return size.gt(0).select(size.like(1).copySign(x), size);
}

/** The product of U's diagonal, negated for each exchange: as `det`, and as its `sign` and `logarithm`. */
export const determinant: Writer = ({ builder, index, length, load, store }, { dtype }) => {
  const n = length("n");
  const zero = builder.constant(realOf(dtype), 0);
  const [product, phase] = [0, 1].map(() => builder.variable(zero.like(1).to(dtype)));
  const [sum, span] = [0, 1].map(() => builder.variable(zero));
  builder.for(0, n, 1, (k) => {
    const place = index.mul(n).add(k);
    const element = load("a", place.mul(n).add(k));
    const factor = load("pivots", place).to("index").eq(k.add(1)).select(element, element.neg());
    const size = modulus(factor);
    const logarithm = math.log(size);
    product.set(product.get().mul(factor));
    phase.set(phase.get().mul(phaseOf(factor, size)));
    sum.set(sum.get().add(logarithm));
    span.set(span.get().add(logarithm.abs()));
  });
  // Many phases drift off the unit circle.
  const sign = phaseOf(phase.get(), modulus(phase.get()));
  // The plain product is the more exact, where no part of it can have overflowed or underflowed.
  const isSafe = span.get().lt(-Math.log(finfo(dtype).smallestNormal));
  const size = math.exp(sum.get());
  const scaled = isComplex(dtype) ? sign.real().mul(size).withImaginary(sign.imaginary().mul(size)) : sign.mul(size);
  store("det", index, isSafe.select(product.get(), scaled));
  store("sign", index, sign);
  store("logarithm", index, sum.get());
};
