import { bitsOf, integerRange, isInteger, realOf, TYPES } from "@lanewise/compiler";
import type { Device } from "../device/device.ts";
import { defaultDevice, devices, resolveDevice } from "../device/registry.ts";
import {
  castsWithinKind,
  checkDType,
  DTYPE_OF_WEAK,
  type DType,
  promote,
  promoteWeak,
  SAFE_CASTS,
  type WeakKind,
} from "../dtypes.ts";
import { DTypeError, show } from "../errors.ts";
import { Value } from "../graph/value.ts";
import { dtypeOfTypedArray, HostList } from "../io/from-host.ts";
import { MAX_RANK } from "../layout/shape.ts";
import { checkChoice, inexactFirst, optionsOrFirst } from "./arguments.ts";
import { checkOptions } from "./options.ts";

const dtypeOf = (operation: string, given: unknown): DType =>
  given instanceof Value ? given.dtype : (dtypeOfTypedArray(given) ?? checkDType(operation, given));

export function canCast(source: unknown, target: unknown, options?: unknown): boolean {
  const [from, to] = [dtypeOf("canCast", source), checkDType("canCast", target)];
  const { casting } = optionsOrFirst("canCast", options, ["casting"]);
  const rule = checkChoice("canCast", "casting", casting, ["safe", "no", "same_kind", "unsafe"]);
  return { no: from === to, safe: promote(from, to) === to, same_kind: castsWithinKind(from, to), unsafe: true }[rule];
}

export function resultType(...args: unknown[]): DType {
  if (args.length === 0) throw new TypeError("resultType: it needs one array, dtype or number at least.");
  const strong: DType[] = [];
  const weak: WeakKind[] = [];
  for (const given of args) {
    const isTyped = typeof given === "string" || given instanceof Value || ArrayBuffer.isView(given);
    const list = isTyped ? undefined : new HostList("resultType", given);
    if (list && !list.dtype) weak.push(list.kind);
    else strong.push(list?.dtype ?? dtypeOf("resultType", given));
  }
  const dtype =
    strong.length > 0
      ? weak.reduce(promoteWeak, inexactFirst(strong, (each) => each).reduce(promote))
      : weak.map((kind): DType => DTYPE_OF_WEAK[kind]).reduce(promote);
  return args.find((given) => given instanceof Value)?.device.narrow(dtype) ?? dtype;
}

/** The bits after the point, and the greatest exponent. */
const FLOAT_FORMATS = { float16: [10, 15], bfloat16: [7, 127], float32: [23, 127], float64: [52, 1023] } as const;

/** The limits of a float dtype. */
export interface FloatInfo {
  readonly dtype: keyof typeof FLOAT_FORMATS;
  readonly bits: number;
  /** The distance from 1 to the next float. */
  readonly eps: number;
  /** The greatest and the least finite value. */
  readonly max: number;
  readonly min: number;
  readonly smallestNormal: number;
  readonly smallestSubnormal: number;
}

export function finfo(given: unknown): FloatInfo {
  const dtype = realOf(dtypeOf("finfo", given)) as FloatInfo["dtype"];
  if (!(dtype in FLOAT_FORMATS))
    throw new DTypeError(`finfo: ${dtype} is no float or complex dtype. Use iinfo() for integers.`);
  const [fraction, exponent] = FLOAT_FORMATS[dtype];
  const [eps, smallestNormal] = [2 ** -fraction, 2 ** (1 - exponent)];
  const max = (2 - eps) * 2 ** exponent;
  return { dtype, bits: bitsOf(dtype), eps, max, min: -max, smallestNormal, smallestSubnormal: smallestNormal * eps };
}

export function iinfo(given: unknown): { dtype: DType; bits: number; min: number | bigint; max: number | bigint } {
  const dtype = dtypeOf("iinfo", given);
  if (!isInteger(dtype)) throw new DTypeError(`iinfo: ${dtype} is no integer dtype. Use finfo() for floats.`);
  const bits = bitsOf(dtype);
  const [min, max] = integerRange(dtype).map((end) => (bits === 64 ? end : Number(end)));
  return { dtype, bits, min, max };
}

const KINDS = {
  "signed integer": ["signed"],
  "unsigned integer": ["unsigned"],
  integral: ["signed", "unsigned"],
  "real floating": ["float"],
  "complex floating": ["complex"],
  numeric: ["signed", "unsigned", "float", "complex"],
};

/** A dtype, or the standard's name for a family of them. */
export type DTypeKind = DType | keyof typeof KINDS;

function isOfKind(operation: string, dtype: DType, given: unknown): boolean {
  const matches = (Array.isArray(given) ? given : [given]).map((kind) => {
    if (Object.hasOwn(KINDS, kind)) return KINDS[kind as keyof typeof KINDS].includes(TYPES[dtype].kind);
    if (Object.hasOwn(SAFE_CASTS, kind)) return kind === dtype;
    throw new DTypeError(
      `${operation}: ${show(kind)} is no dtype, nor one of ${Object.keys(KINDS).map(show).join(", ")}.`,
    );
  });
  return matches.includes(true);
}

export const isdtype = (dtype: unknown, kind: unknown): boolean =>
  isOfKind("isdtype", checkDType("isdtype", dtype), kind);

const deviceIn = (operation: string, { device }: { device?: unknown }): Device =>
  device == null ? defaultDevice() : resolveDevice(operation, device);

export const NAMESPACE_INFO = Object.freeze({
  capabilities: () => ({ "boolean indexing": true, "data-dependent shapes": true, "max dimensions": MAX_RANK }),
  defaultDevice,
  devices,
  defaultDtypes(options?: unknown) {
    const device = deviceIn("defaultDtypes", checkOptions("defaultDtypes", options, ["device"]));
    const [real, complex] = [device.narrow("float64"), device.narrow("complex128")];
    return { "real floating": real, "complex floating": complex, integral: "int64", indexing: "int64" };
  },
  dtypes(given?: unknown): DType[] {
    const options = checkOptions("dtypes", given, ["device", "kind"]);
    const device = deviceIn("dtypes", options);
    return SAFE_CASTS.bool.filter((dtype) => device.has(dtype) && isOfKind("dtypes", dtype, options.kind ?? dtype));
  },
});
