import type * as Crypto from "node:crypto";
import { createRequire } from "node:module";

let crypto: typeof Crypto | undefined;

/** The SHA-256 of the parts, one after another. */
export function digest(...parts: readonly (string | Uint8Array)[]): Buffer {
  // Loaded on first use, since it would slow every start.
  crypto ??= createRequire(import.meta.url)("node:crypto") as typeof Crypto;
  return parts.reduce((hash, part) => hash.update(part), crypto.createHash("sha256")).digest();
}
