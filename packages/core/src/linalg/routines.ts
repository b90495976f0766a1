import type { Work } from "../graph/nodes.ts";
import type { Value } from "../graph/value.ts";

/** A product that is computed as a sum has no node of its own to tell `explain` so. */
const routines = new WeakMap<Work, string>();

export function namedRoutine(sum: Value, routine: "dot" | "gemv" | "gemm"): Value {
  const { pending } = sum.storage;
  if (pending?.work.kind === "reduce" || pending?.work.kind === "unrolled") routines.set(pending.work, routine);
  return sum;
}

export const routineOf = (work: Work): string | undefined => routines.get(work);
