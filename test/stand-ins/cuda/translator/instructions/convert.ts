import { asBits, isFloat, isSigned, itemsOf, read, write, writeExtended } from "../operands.ts";
import type { Operation, Rules } from "../operation.ts";
import { bitsOf, Unsupported } from "../syntax.ts";
import { flusher, ROUNDINGS } from "./float.ts";

const WHOLE_ROUNDINGS = { rni: "rint", rzi: "trunc", rmi: "floor", rpi: "ceil" };
const FORMATS: Record<string, string> = {
  f16: "FORMAT_F16",
  bf16: "FORMAT_BF16",
  f32: "FORMAT_F32",
  f64: "FORMAT_F64",
};

const isHalf = (type: string) => type === "f16" || type === "bf16";

function convert(operation: Operation): string {
  const [to, from] = operation.types;
  if (operation.types.some((type) => type.endsWith("x2"))) throw new Unsupported("no packed conversions");
  const flush = flusher(operation);
  const saturates = operation.take("sat") !== undefined;
  const whole = operation.take("rni", "rzi", "rmi", "rpi");

  let value = isHalf(from)
    ? `ptx_decode_half(${operation.source(1, "u16")},${FORMATS[from]})`
    : operation.source(1, from);
  if (from === "f32") value = flush(value);
  if (whole) value = `${WHOLE_ROUNDINGS[whole]}(${value})`;

  if (!isFloat(to)) {
    // Conversions from floats always saturate.
    if (isFloat(from) || saturates) value = clampToInteger(value, from, to);
    return writeExtended(operation.operand(0), to, value);
  }
  const rounding = operation.take("rn", "rz", "rm", "rp") ?? "rn";
  if (rounding !== "rn" || isHalf(to)) value = `ptx_round_to_format(${value},${FORMATS[to]},${ROUNDINGS[rounding]})`;
  if (to === "f32") value = flush(`(f32)${value}`);
  if (saturates) value = `ptx_saturate(${value})`;
  return isHalf(to) ? operation.result(`ptx_encode_half(${value},${FORMATS[to]})`, "u16") : operation.result(value);
}

function clampToInteger(value: string, from: string, to: string): string {
  const bits = bitsOf(to);
  // NaN becomes zero only when neither side is 64 bits wide, so code that counts on zero is wrong on a GPU.
  const forNaN = from === "f64" || bits === 64 ? `1ull<<${bits - 1}` : "0";
  return `ptx_clamp_to_integer(${value},${bits},${Number(isSigned(to))},${forNaN})`;
}

/** A copy, or the packing or unpacking of a list, whose first item is the least significant. */
function move(operation: Operation): string {
  const type = asBits(operation.type);
  const [targets, parts] = [itemsOf(operation.operand(0)), itemsOf(operation.operand(1))];
  const width = bitsOf(type) / Math.max(targets.length, parts.length);
  if (parts.length > 1) {
    return operation.result(
      parts.map((part, i) => `(${type})${read(part, `u${width}`)}<<${i * width}`).join("|"),
      type,
    );
  }
  if (targets.length === 1) return operation.result(operation.source(1, type), type);
  return targets.map((target, i) => write(target, `u${width}`, `${operation.source(1, type)}>>${i * width}`)).join("");
}

export const convertRules: Rules = { cvt: convert, mov: move };
