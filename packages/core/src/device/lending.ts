import { bytesAt } from "@lanewise/native";
import type { Driver } from "./driver.ts";

/** Node frees the record of a view only when its event loop turns, so a loop of small copies must not make any. */
const LEAST_LENT_BYTES = 2 ** 20;

/** The memory itself, until more work is queued, if it is the host's and there is enough to be worth it. */
export function lend(driver: Driver, memory: unknown, byteOffset: number, length: number): Uint8Array | undefined {
  if (!driver.addressOf || length < LEAST_LENT_BYTES) return undefined;
  return bytesAt(driver.addressOf(memory) + byteOffset, length);
}
