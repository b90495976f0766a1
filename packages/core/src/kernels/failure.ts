import type { Term } from "@lanewise/compiler";
import type { OpenCheck } from "../device/check-log.ts";
import type { Source } from "./template.ts";

/**
 * Leaves the evidence of a failed check, whose first word is not zero.
 * Of several words, the first fits 32 bits, and one thread's are kept whole.
 */
export function reportFailure<Context>(
  source: Pick<Source<Context>, "builder" | "buffer" | "index">,
  name: string,
  checkOf: (context: Context) => OpenCheck,
  [first, ...others]: readonly Term[],
): void {
  const { builder } = source;
  const memory = source.buffer("evidence", "int64", (context) => checkOf(context).buffer);
  const at = source.index(name, (context) => checkOf(context).slot);
  if (others.length === 0) {
    builder.store(memory, at, first.to("int64"));
    return;
  }
  // Not every GPU has 64-bit atomics, so the threads compete for the first word's lower half.
  const halves = source.buffer("evidenceHalves", "int32", (context) => checkOf(context).buffer);
  builder.if(builder.atomic("compareExchange", halves, at.mul(2), first.to("int32"), 0).eq(0), () => {
    for (const [index, word] of others.entries()) builder.store(memory, at.add(index + 1), word.to("int64"));
  });
}
