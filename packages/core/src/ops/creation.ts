import { isComplex, isInteger, type Literal, realOf } from "@lanewise/compiler";
import type { Device } from "../device/device.ts";
import { defaultDevice, resolveDevice } from "../device/registry.ts";
import { bytesOf, checkDType, DTYPE_OF_WEAK, type DType, isInexact, toElement, weakKindOf } from "../dtypes.ts";
import { DTypeError, ShapeError, show } from "../errors.ts";
import { newValue } from "../graph/build.ts";
import { Constant, Ramp } from "../graph/nodes.ts";
import { Value } from "../graph/value.ts";
import {
  dtypeOfTypedArray,
  HostList,
  isComplexNumber,
  isTypedArray,
  type TypedArray,
  upload,
} from "../io/from-host.ts";
import { fromNdarray, isNdarray } from "../io/scijs.ts";
import { itemOf } from "../io/to-host.ts";
import { bytesIn } from "../io/typed-array.ts";
import { type Layout, rowMajor } from "../layout/layout.ts";
import { checkShape, type Shape } from "../layout/shape.ts";
import { cast, castNode, copy } from "./cast.ts";
import { add, complex, divide, equal, floor, multiply, notEqual } from "./elementwise.ts";
import { homeOf, isLiteral } from "./operand.ts";
import { checkFlag, checkOptions, isPlainObject } from "./options.ts";
import { float32Progression } from "./progression.ts";
import { where } from "./select.ts";
import { transfer } from "./transfer.ts";
import { broadcastTo, withShape } from "./views.ts";

/** Where a new array goes, and its dtype if one was asked for. */
export interface Placement {
  readonly device: Device;
  readonly dtype: DType | undefined;
}

export const PLACEMENT = ["dtype", "device", "like"] as const;

export function placementOf(
  operation: string,
  options: { dtype?: unknown; device?: unknown; like?: unknown },
  home?: Device,
): Placement {
  const { like } = options;
  if (like !== undefined && !(like instanceof Value))
    throw new TypeError(`${operation}: like must be an array, not ${show(like)}.`);
  const device =
    options.device === undefined ? (like?.device ?? home ?? defaultDevice()) : resolveDevice(operation, options.device);
  const dtype = options.dtype === undefined ? like?.dtype : checkDType(operation, options.dtype);
  return { device, dtype: dtype && device.require(operation, dtype) };
}

const itemIn = (operation: string, given: unknown): unknown =>
  given instanceof Value && given.shape.length === 0 ? itemOf(operation, given, true) : given;

/** A plain number, or the one in a 0-d array. */
function literalArgument(operation: string, name: string, given: unknown): Literal {
  const item = itemIn(operation, given);
  if (isLiteral(item)) return item;
  throw new TypeError(
    `${operation}: ${name} must be a real number, not ${item instanceof Value ? `an array of shape ${show(item.shape)}` : show(item)}.`,
  );
}

export function astype(x: Value, givenDType: unknown, given?: unknown): Value {
  const options = checkOptions("astype", given, ["copy", "device"]);
  const dtype = checkDType("astype", givenDType);
  const placement = placementOf("astype", { dtype, device: options.device }, x.device);
  const copies = checkFlag("astype", "copy", options.copy, true);
  return copies || placement.device !== x.device ? fromElements("astype", x, placement) : cast(x, dtype);
}

function fromElements(operation: string, data: unknown, { device, dtype }: Placement): Value {
  if (data instanceof Value) {
    const converted = copy(data, dtype && data.device.has(dtype) ? dtype : data.dtype);
    return data.device === device ? converted : cast(transfer(converted, device, operation), dtype ?? data.dtype);
  }
  // Doubles that the device cannot convert are converted here, as a list is.
  const staysOnHost = data instanceof Float64Array && dtype && dtype !== "float32" && !device.has("float64");
  if (isTypedArray(data) && !staysOnHost) {
    // Rounding first halves the transfer, and suits a device without float64.
    const elements = dtype === "float32" && data instanceof Float64Array ? new Float32Array(data) : data;
    const own = device.require(operation, dtypeOfTypedArray(elements) as DType);
    return cast(upload(device, own, [elements.length], elements), dtype ?? own);
  }
  const list = new HostList(operation, data);
  return list.upload(device, dtype ?? list.dtypeOn(device));
}

/** Always copies. `home` is the device unless the options or the data name one. */
export function array(operation: string, data: unknown, given: unknown, home?: Device): Value {
  const options = checkOptions(operation, given, ["shape", ...PLACEMENT]);
  const placement = placementOf(operation, options, home ?? homeOf(data));
  const [elements, layout] = isNdarray(data) ? fromNdarray(operation, data) : [data];
  const flat = fromElements(operation, elements, placement);
  const x = layout ? copy(flat.view(layout)) : flat;
  return options.shape === undefined ? x : withShape(x, checkShape(operation, options.shape, x.size));
}

export function fromBuffer(data: unknown, givenDType: unknown, given: unknown): Value {
  const options = checkOptions("fromBuffer", given, ["shape", "device"]);
  const dtype = checkDType("fromBuffer", givenDType);
  const { device } = placementOf("fromBuffer", { dtype, device: options.device });
  const isBuffer = /^\[object (Shared)?ArrayBuffer]$/.test(Object.prototype.toString.call(data));
  if (!isBuffer && !ArrayBuffer.isView(data))
    throw new TypeError(`fromBuffer: ${show(data)} is not an ArrayBuffer or a view of one.`);
  const bytes = isBuffer ? new Uint8Array(data as ArrayBuffer) : bytesIn(data as TypedArray);
  const size = bytes.length / bytesOf(dtype);
  if (!Number.isInteger(size)) {
    throw new ShapeError(`fromBuffer: ${bytes.length} bytes are not a whole number of ${dtype} elements.`);
  }
  const shape = checkShape("fromBuffer", options.shape ?? [size], size);
  // Any non-zero byte is true, but a bool is stored as 0 or 1.
  return dtype === "bool" ? notEqual.of(upload(device, "uint8", shape, bytes), 0) : upload(device, dtype, shape, bytes);
}

export function filled(device: Device, dtype: DType, shape: Shape, element: Literal): Value {
  return newValue(device, castNode(device, new Constant(dtype, element), dtype, shape));
}

export function full(operation: string, givenShape: unknown, value: unknown, given: unknown, like?: Value): Value {
  const options = { like, ...checkOptions(operation, given, PLACEMENT) };
  const shape = checkShape(operation, givenShape);
  if (!isLiteral(value)) return copy(broadcastTo(array(operation, value, options), shape));
  const { device, dtype = device.narrow(DTYPE_OF_WEAK[weakKindOf(value)]) } = placementOf(operation, options);
  return filled(device, dtype, shape, toElement(operation, value, dtype));
}

export function ramp(device: Device, dtype: DType, layout: Layout): Value {
  return newValue(device, castNode(device, new Ramp(dtype, layout), dtype));
}

/** Computes on the host, for a device without float64: which integer a double falls to can hang on its last bit. */
function tabulate(operation: string, placement: Placement, count: number, element: (at: number) => number): Value {
  const doubles = new Float64Array(count).map((_, at) => element(at));
  return fromElements(operation, doubles, placement);
}

/** Splits off the options, which may follow fewer positional arguments than there can be. */
function splitOptions(args: readonly unknown[], most: number): [unknown[], unknown] {
  const count = Math.min(isPlainObject(args.at(-1)) ? args.length - 1 : args.length, most);
  return [args.slice(0, count), args[count]];
}

export function arange(args: readonly unknown[]): Value {
  const [positional, options] = splitOptions(args, 3);
  const bounds =
    positional[1] == null ? [0, positional[0], positional[2] ?? 1] : [positional[0], positional[1], positional[2] ?? 1];
  const [start, stop, step] = bounds.map((bound, at) =>
    literalArgument("arange", ["start", "stop", "step"][at], bound),
  );
  if (Number(step) === 0 || ![start, stop, step].every((bound) => Number.isFinite(Number(bound)))) {
    throw new RangeError(`arange: it needs finite bounds and a step other than 0, not ${start} to ${stop} by ${step}.`);
  }
  const areWhole = [start, stop, step].every((bound) => weakKindOf(bound) !== "fraction");
  const placement = placementOf("arange", checkOptions("arange", options, PLACEMENT));
  const { device, dtype = areWhole ? "int64" : device.narrow("float64") } = placement;
  if (dtype === "bool") throw new DTypeError("arange: it cannot count in bool. Use an integer or a float dtype.");

  const distance = areWhole ? Number(BigInt(stop) - BigInt(start)) : Number(stop) - Number(start);
  const layout = rowMajor(checkShape("arange", Math.max(0, Math.ceil(distance / Number(step)))));
  const [count] = layout.shape;
  if (count > 0 && isInteger(dtype)) {
    const last = areWhole
      ? BigInt(start) + BigInt(count - 1) * BigInt(step)
      : Number(start) + (count - 1) * Number(step);
    for (const end of [start, last]) toElement("arange", end, dtype);
  }
  if (Number(start) === 0 && Number(step) === 1) return ramp(device, dtype, layout);
  if (!areWhole || isInexact(dtype)) {
    if (device.has("float64")) return cast(add.of(multiply.of(ramp(device, "float64", layout), step), start), dtype);
    const [from, by] = [start, step].map(Number);
    if (isInexact(dtype)) return cast(float32Progression(device, count, from, by), dtype);
    return tabulate("arange", { device, dtype }, count, (at) => at * by + from);
  }
  // Wrapping arithmetic is exact, since every result fits.
  const [from, by] = [start, step].map((bound) => BigInt.asIntN(64, BigInt(bound)));
  return cast(add.of(multiply.of(ramp(device, "int64", layout), by), from), dtype);
}

export function linspace(givenStart: unknown, givenStop: unknown, num: unknown, given: unknown): Value {
  const options = checkOptions("linspace", given, [...PLACEMENT, "endpoint"]);
  const ends = [givenStart, givenStop].map((end, at) => {
    const item = itemIn("linspace", end);
    return isComplexNumber(item) ? item : Number(literalArgument("linspace", at === 0 ? "start" : "stop", item));
  });
  if (ends.every((end) => typeof end === "number")) return realLinspace(ends, num, options);
  const { device, dtype = device.narrow("complex128") } = placementOf("linspace", options);
  if (!isComplex(dtype)) throw new DTypeError(`linspace: complex ends need a complex dtype, not ${dtype}.`);
  const numbers = ends.map((end) => (typeof end === "object" ? end : { re: end, im: 0 }));
  const ofParts = { ...options, dtype: realOf(dtype) };
  const [re, im] = (["re", "im"] as const).map((part) =>
    realLinspace(
      numbers.map((z) => z[part]),
      num,
      ofParts,
    ),
  );
  return complex.of(re, im);
}

function realLinspace([start, stop]: number[], num: unknown, options: Record<string, unknown>): Value {
  const { device, dtype = device.narrow("float64") } = placementOf("linspace", options);
  const layout = rowMajor(checkShape("linspace", [Number(literalArgument("linspace", "num", num))]));
  const hasEnd = checkFlag("linspace", "endpoint", options.endpoint, true);
  const steps = layout.shape[0] - (hasEnd ? 1 : 0);
  const [count] = layout.shape;
  const step = (stop - start) / Math.max(steps, 1);
  const endsAtStop = hasEnd && steps > 0;
  let spaced: Value;
  if (device.has("float64")) {
    const position = ramp(device, "float64", layout);
    // A step too small to represent would collapse the range.
    const covered =
      step === 0 ? multiply.of(divide.of(position, Math.max(steps, 1)), stop - start) : multiply.of(position, step);
    spaced = add.of(covered, start);
  } else if (isInexact(dtype) && Number.isFinite(step)) {
    spaced = float32Progression(device, count, start, step);
  } else {
    const round = isInteger(dtype) ? Math.floor : Number;
    return tabulate("linspace", { device, dtype }, count, (at) =>
      round(endsAtStop && at === steps ? stop : at * step + start),
    );
  }
  const exact = endsAtStop ? where.of(equal.of(ramp(device, "int64", layout), steps), stop, spaced) : spaced;
  return cast(isInteger(dtype) ? floor.of(exact) : exact, dtype);
}

export function eye(args: readonly unknown[]): Value {
  const [[rows, columns], given] = splitOptions(args, 2);
  const options = checkOptions("eye", given, [...PLACEMENT, "k"]);
  const { device, dtype = device.narrow("float64") } = placementOf("eye", options);
  const shape = checkShape("eye", [rows, columns ?? rows]);
  const diagonal = options.k ?? 0;
  if (!Number.isSafeInteger(diagonal)) throw new TypeError(`eye: k must be a whole number, not ${show(diagonal)}.`);
  return cast(equal.of(ramp(device, "int64", { shape, strides: [-1, 1], offset: 0 }), diagonal), dtype);
}
