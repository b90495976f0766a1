import { asBits, cType, isFloat, itemsOf, read, write, writeExtended } from "../operands.ts";
import type { Operation, Rules } from "../operation.ts";
import { bitsOf } from "../syntax.ts";

const SCOPES = ["cta", "cluster", "gpu", "sys"];
const CACHE_HINTS = ["ca", "cg", "cs", "lu", "cv", "wb", "wt"];

function takeSpace(operation: Operation): string {
  return operation.take("global", "shared", "shared::cta", "local", "const", "param")?.split("::")[0] ?? "generic";
}

/** What `.volatile`, `.relaxed` and the like add to an access's flags. */
function orderingFlags(operation: Operation): string {
  operation.take(...SCOPES);
  const ordering = operation.take("weak", "volatile", "relaxed", "acquire", "release", "acq_rel") ?? "weak";
  if (ordering === "weak") return "";
  return ordering === "release" || ordering === "acq_rel" ? "|ACCESS_ORDERED|ACCESS_RELEASE" : "|ACCESS_ORDERED";
}

/** A statement that points `p` at the host memory behind an address, once the driver has checked the access. */
function locate(operation: Operation, position: number, space: string, flags: string, count = 1): string {
  const access = `SPACE_${space.toUpperCase()}|${flags}${orderingFlags(operation)}`;
  const bytes = (count * bitsOf(operation.type)) / 8;
  return `p=ptx_locate(t,${operation.source(position, "u64")},${access},${bytes},${operation.instruction.line});`;
}

function transfer(operation: Operation, direction: "load" | "store"): string {
  operation.take("v2", "v4", "v8");
  operation.take(...CACHE_HINTS);
  const type = isFloat(operation.type) ? asBits(operation.type) : cType(operation.type);
  const element = (index: number) => `((${type}*)p)[${index}]`;
  const space = takeSpace(operation);
  if (direction === "store") {
    const values = itemsOf(operation.operand(1));
    const copies = values.map((value, index) => `${element(index)}=${read(value, type)};`);
    return locate(operation, 0, space, "ACCESS_WRITE", values.length) + copies.join("");
  }
  operation.take("nc");
  const targets = itemsOf(operation.operand(0));
  const copies = targets.map((target, index) => writeExtended(target, type, element(index)));
  return locate(operation, 1, space, "ACCESS_READ", targets.length) + copies.join("");
}

/** Threads never run at the same time here, so a plain read and write is atomic. */
function atomic(operation: Operation, returnsOld: boolean): string {
  const position = returnsOld ? 1 : 0;
  const space = takeSpace(operation);
  const value = operation.source(position + 1);
  // In global memory, float32 atomic addition flushes subnormals.
  const flushes = operation.type === "f32" && space !== "shared";
  const updates: Record<string, () => string> = {
    add: () => (flushes ? `ptx_flush(ptx_flush(old)+ptx_flush(${value}))` : `old+${value}`),
    min: () => `old<${value}?old:${value}`,
    max: () => `old>${value}?old:${value}`,
    and: () => `old&${value}`,
    or: () => `old|${value}`,
    xor: () => `old^${value}`,
    inc: () => `old>=${value}?0:old+1`,
    dec: () => `old==0||old>${value}?${value}:old-1`,
    exch: () => value,
    cas: () => `old==${value}?${operation.source(position + 2)}:old`,
  };
  const update = updates[operation.require(...Object.keys(updates))]();
  const type = cType(operation.type);
  const pointer = locate(operation, position, space, "ACCESS_READ|ACCESS_WRITE|ACCESS_ORDERED");
  const result = returnsOld ? write(operation.operand(0), type, "old") : "";
  return `${pointer}{${type} old=*(${type}*)p;*(${type}*)p=${update};${result}}`;
}

function convertAddress(operation: Operation): string {
  const sign = operation.take("to") ? "-" : "+";
  const shift = takeSpace(operation) === "global" ? "" : `${sign}GENERIC_WINDOW`;
  return operation.result(operation.source(1) + shift);
}

function fence(operation: Operation): string {
  operation.take("sc", "acq_rel", "acquire", "release");
  return operation.require(...SCOPES, "gl") === "cta" ? "" : "ptx_fence(t);";
}

export const memoryRules: Rules = {
  ld: (operation) => transfer(operation, "load"),
  ldu: (operation) => transfer(operation, "load"),
  st: (operation) => transfer(operation, "store"),
  atom: (operation) => atomic(operation, true),
  red: (operation) => atomic(operation, false),
  cvta: convertAddress,
  membar: fence,
  fence,
};
