import { builtin } from "@lanewise/native";
import { OutOfMemoryError, showBytes } from "../errors.ts";

const UNCHECKED_BYTES = 2 ** 24;
/** V8 ends the process for a list that grows much past this. */
export const LONGEST_LIST = 100_000_000;

/** Refuses JavaScript values that could not fit the heap, since filling that ends the process. */
export function requireHeapFor(operation: string, bytes: number, advice: string): void {
  if (bytes <= UNCHECKED_BYTES) return;
  const limit = builtin("v8").getHeapStatistics().heap_size_limit;
  if (bytes <= 0.75 * limit) return;
  throw new OutOfMemoryError(
    `${operation}: the result would take ${showBytes(bytes)} of a JavaScript heap whose limit is ${showBytes(limit)}. ${advice}`,
  );
}
