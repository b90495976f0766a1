import * as lw from "lanewise";
import { Input } from "./input.ts";

/** Applies `change` to everything in lists and plain records. */
export function mapLeaves(given: unknown, change: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(given)) return given.map((each) => mapLeaves(each, change));
  if (!given || Object.getPrototypeOf(given) !== Object.prototype) return change(given);
  return Object.fromEntries(Object.entries(given).map(([name, each]) => [name, mapLeaves(each, change)]));
}

export function bytesOf(x: lw.NDArray): Buffer {
  const { buffer, byteOffset, byteLength } = x.toTypedArray();
  return Buffer.from(buffer, byteOffset, byteLength);
}

const inline = (bytes: Buffer): object => ({ base64: bytes.toString("base64") });

/** Arguments or results as JSON that `server.py` reads. */
export function encode(given: unknown, carry = inline): unknown {
  return mapLeaves(given, (leaf) => {
    if (leaf instanceof Input) {
      const { dtype, shape, stored, view, bytes } = leaf;
      return { $: "array", dtype, shape, stored, view, ...carry(bytes) };
    }
    if (leaf instanceof lw.NDArray) {
      const { dtype, shape } = leaf;
      return { $: "array", dtype, shape, stored: shape, view: "contiguous", ...carry(bytesOf(leaf)) };
    }
    if (typeof leaf === "bigint") return { $: "int", text: String(leaf) };
    if (typeof leaf === "number" && !Number.isSafeInteger(leaf)) return { $: "float", text: String(leaf) };
    return Object.is(leaf, -0) ? { $: "float", text: "-0" } : (leaf ?? null);
  });
}
