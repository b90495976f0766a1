import type { Term } from "../ir/builder.ts";
import { type ElementType, isHalf } from "../ir/types.ts";
import { isNan } from "./classify.ts";
import { formatOf } from "./format.ts";

/** The neighbour of x in the direction of y, or y if the two are equal. */
export function nextAfter(x: Term, y: Term): Term {
  const unsigned = isHalf(x.type) ? "uint16" : formatOf(x).unsigned;
  const [bits, fromBits] = [x.bitcast(unsigned), (given: Term): Term => given.bitcast(x.type as ElementType)];
  const isOutward = x.lt(y).xor(x.lt(0));
  const stepped = fromBits(isOutward.select(bits.add(1), bits.sub(1)));
  const neighbour = x.eq(0).select(fromBits(bits.like(1)).copySign(y), stepped);
  return x.eq(y).or(isNan(y)).select(y, isNan(x).select(x, neighbour));
}
