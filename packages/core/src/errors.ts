/** The base of every error that Lanewise throws, other than JavaScript's own `TypeError` and `RangeError`. */
export class LanewiseError extends Error {
  override name = "LanewiseError";
}

/** Shapes or axes do not fit an operation. */
export class ShapeError extends LanewiseError {
  override name = "ShapeError";
}

/** A dtype is unknown, or an operation or a device does not support it. */
export class DTypeError extends LanewiseError {
  override name = "DTypeError";
}

/** An index is malformed or out of range. */
export class IndexError extends LanewiseError {
  override name = "IndexError";
}

/** A matrix lacks a property that a factorization needs. */
export class LinAlgError extends LanewiseError {
  override name = "LinAlgError";
}

/** A kernel could not be compiled. */
export class CompileError extends LanewiseError {
  override name = "CompileError";
}

/** A kernel failed while it ran. */
export class KernelError extends LanewiseError {
  override name = "KernelError";
}

/** A device is missing or has failed, or operands are on different devices. */
export class DeviceError extends LanewiseError {
  override name = "DeviceError";
}

/** A device has no room, even after dead arrays were reclaimed. */
export class OutOfMemoryError extends LanewiseError {
  override name = "OutOfMemoryError";
}

/** From a call that may have changed its operands before it ran out of memory, so that it must not be made again. */
export class UnrepeatableError extends OutOfMemoryError {}

/** A user's value as a message shows it: short, and without running the user's code. */
export function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (typeof value === "bigint") return `${value}n`;
  if (Array.isArray(value)) {
    const items = value.slice(0, 33).map((item) => (Array.isArray(item) ? "[…]" : show(item)));
    return `[${items.join(", ")}${value.length > items.length ? ", …" : ""}]`;
  }
  if (typeof value === "function") return "a function";
  if (typeof value === "object" && value !== null && "storage" in value && "strides" in value) return "an array";
  return typeof value === "object" && value !== null ? `an object (${value.constructor?.name})` : String(value);
}

export function showBytes(count: number): string {
  const power = Math.min(Math.max(Math.floor(Math.log2(count) / 10), 1), 4);
  return `${(count / 1024 ** power).toFixed(1)} ${"KMGT"[power - 1]}iB`;
}
