import type { Term } from "../ir/builder.ts";
import { formatOf } from "./format.ts";

export const isNan = (x: Term): Term => x.ne(x);

export const isInfinite = (x: Term): Term => x.abs().eq(Infinity);

// biome-ignore lint/suspicious/noShadowRestrictedNames: the global takes numbers, so the types keep the two apart.
export const isFinite = (x: Term): Term => x.abs().lt(Infinity);

/** True for −0 too, and for a NaN whose sign is set. */
export const signBit = (x: Term): Term => x.bitcast(formatOf(x).signed).lt(0);

/** False for zeros, subnormals, negative numbers, infinities and NaN. */
export const isPositiveNormal = (x: Term): Term => x.ge(formatOf(x).leastNormal).and(x.lt(Infinity));
