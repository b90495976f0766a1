import type { Term } from "../ir/builder.ts";
import { isNan } from "./classify.ts";
import { formatOf, fromBits, toBits } from "./format.ts";

/** The neighbour of x in the direction of y, or y if the two are equal. */
export function nextAfter(x: Term, y: Term): Term {
  const { leastNormal, epsilon } = formatOf(x);
  const bits = toBits(x);
  const isOutward = x.lt(y).xor(x.lt(0));
  const stepped = fromBits(isOutward.select(bits.add(1), bits.sub(1)));
  const neighbour = x.eq(0).select(x.like(leastNormal * epsilon).copySign(y), stepped);
  return x.eq(y).or(isNan(y)).select(y, isNan(x).select(x, neighbour));
}
