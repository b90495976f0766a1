import type { Term } from "@lanewise/compiler";
import type { OpenCheck } from "../device/check-log.ts";
import type { Source } from "./template.ts";

/** Leaves the evidence of a failed check, whose first word is not zero. Of several words, one thread's are kept whole. */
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
  builder.if(builder.atomic("compareExchange", memory, at, first.to("int64"), 0).eq(0), () => {
    for (const [index, word] of others.entries()) builder.store(memory, at.add(index + 1), word.to("int64"));
  });
}
