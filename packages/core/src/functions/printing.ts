import { frontend, type Memory, type Term } from "@lanewise/compiler";
import type { Runtime } from "../device/runtime.ts";
import type { DType } from "../dtypes.ts";
import type { Buffer } from "../memory/buffer.ts";

/** The first word counts the others. Each line is then its format's number, its thread's, and its values. */
const WORDS = 2 ** 17;

/** Text, and the dtypes of the numbers within it. */
export type LineFormat = readonly (string | { readonly dtype: DType })[];

const lengthOf = (format: LineFormat): number => 2 + format.filter((part) => typeof part !== "string").length;

/** Writes the code that logs a line. The text stays on the host, and never enters the kernel. */
export function writeLine(
  context: frontend.Context,
  log: Memory,
  /** The log again, as `uint32`, since not every GPU has 64-bit atomics. */
  counter: Memory,
  formats: LineFormat[],
  thread: Term,
  parts: readonly (string | frontend.Numeric)[],
): void {
  const { builder, numbers } = context;
  const number = formats.push(parts.map((part) => (typeof part === "string" ? part : { dtype: part.type.dtype })));
  const values = parts
    .filter((part) => typeof part !== "string")
    .map((part) => frontend.toWord(numbers.as(part.type.dtype, part)));
  const words = [number, thread.to("int64"), ...values];
  const start = builder.atomic("add", counter, 0, words.length).to("index").add(1);
  builder.if(
    start.add(words.length).le(WORDS),
    () => {
      for (const [at, word] of words.entries()) builder.store(log, start.add(at), word);
    },
    // Or else the count would wrap round.
    () => builder.atomic("min", counter, 0, WORDS),
  );
}

export function openLog(runtime: Runtime): Buffer {
  const log = runtime.allocate("int64", WORDS);
  runtime.driver.upload(log.memory, new Uint8Array(log.bytes));
  return log;
}

/** Waits for the kernel, and prints its lines in the order of their threads. */
export function printLog(runtime: Runtime, log: Buffer, formats: readonly LineFormat[]): void {
  const words = new BigInt64Array(WORDS);
  runtime.driver.download(log.memory, 0, new Uint8Array(words.buffer));
  log.disown();
  const lines: { thread: number; text: string }[] = [];
  for (let at = 1; at < WORDS && words[at] !== 0n; ) {
    const format = formats[Number(words[at]) - 1];
    let next = at + 2;
    const text = format
      .map((part) => (typeof part === "string" ? part : frontend.fromWord(words[next++], part.dtype)))
      .join("");
    lines.push({ thread: Number(words[at + 1]), text });
    at += lengthOf(format);
  }
  for (const { text } of lines.sort((a, b) => a.thread - b.thread)) console.log("%s", text);
  if (words[0] >= WORDS) console.log(`… and more lines, past the limit of ${WORDS} values in one launch.`);
}
