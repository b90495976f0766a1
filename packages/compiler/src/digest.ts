import { builtin } from "@lanewise/native";

/** The SHA-256 of the parts, one after another. */
export function digest(...parts: readonly (string | Uint8Array)[]): Buffer {
  return parts.reduce((hash, part) => hash.update(part), builtin("crypto").createHash("sha256")).digest();
}
