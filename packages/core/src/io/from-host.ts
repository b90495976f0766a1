import {
  type BasicType,
  halfBits,
  isBigInteger,
  isComplex,
  isFloat,
  isHalf,
  type Literal,
  realOf,
  TYPED_ARRAYS,
} from "@lanewise/compiler";
import { Device, requireSameDevice } from "../device/device.ts";
import {
  type Complex,
  DTYPE_OF_WEAK,
  type DType,
  integerBounds,
  promote,
  promoteWeak,
  toElement,
  type WeakKind,
} from "../dtypes.ts";
import { DTypeError, ShapeError, show } from "../errors.ts";
import { Storage, Value } from "../graph/value.ts";
import { checkLimits, MAX_RANK, type Shape, sizeOf } from "../layout/shape.ts";
import { download, toLists } from "./to-host.ts";
import { bytesIn, type TypedArray } from "./typed-array.ts";

export type { TypedArray };

// By name, since a typed array from another realm is no instance of our classes.
const DTYPE_BY_CLASS = new Map<unknown, DType>([
  ...Object.entries(TYPED_ARRAYS).map(([dtype, { name }]) => [name, dtype as BasicType] as const),
  ["Float16Array", "float16"],
  ["Uint8ClampedArray", "uint8"],
]);

/** The dtype of a typed array, and nothing for anything else. */
export function dtypeOfTypedArray(data: unknown): DType | undefined {
  return ArrayBuffer.isView(data) ? DTYPE_BY_CLASS.get((data as TypedArray)[Symbol.toStringTag]) : undefined;
}

export const isTypedArray = (data: unknown): data is TypedArray => dtypeOfTypedArray(data) !== undefined;

/** A new array with a copy of these bytes. */
export function upload(device: Device, dtype: DType, shape: Shape, data: ArrayBufferView): Value {
  const { runtime } = device;
  const buffer = runtime.allocate(dtype, sizeOf(shape));
  if (buffer.bytes > 0) runtime.driver.upload(buffer.memory, bytesIn(data));
  return new Value(new Storage(device, buffer), shape);
}

export function isComplexNumber(given: unknown): given is Complex {
  const { re, im } = (given ?? {}) as Partial<Complex>;
  return typeof re === "number" && typeof im === "number";
}

const isList = (data: unknown): data is ArrayLike<unknown> => Array.isArray(data) || isTypedArray(data);

/** What a list needs to know of an array inside it. */
interface Member {
  readonly dtype: DType;
  readonly device: Device;
  toArray(options: { bigint: true }): unknown;
}

const isMember = (item: unknown): item is Member => (item as Partial<Member> | null)?.device instanceof Device;

/** Lists that share their rows can stand for far more than memory holds. Node 20 has no longer typed array. */
const MOST_ENTRIES = 2 ** 32;

/** A plain value or nested lists of them, checked and laid flat. */
export class HostList {
  readonly shape: Shape;
  /** The highest kind among the values. */
  readonly kind: WeakKind;
  /** The common dtype and the device of the arrays and typed arrays in the lists, if there are any. */
  dtype: DType | undefined;
  device: Device | undefined;
  /** Rounded, where they were bigints. */
  readonly numbers: Float64Array;
  /** The imaginary parts, if any value has one. */
  private imaginary: Float64Array | undefined;
  private readonly operation: string;
  private readonly bigints = new Map<number, bigint>();
  private readonly ownDTypes = new Set<DType>();
  private booleans = 0;
  private filled = 0;

  constructor(operation: string, data: unknown) {
    const shape: number[] = [];
    this.operation = operation;
    for (let item = this.plain(data); isList(item) && shape.length <= MAX_RANK; item = this.plain(item[0]))
      shape.push(item.length);
    this.shape = checkLimits(operation, shape);
    // Only the last length can be 0, and the empty lists are walked too.
    if ((sizeOf(shape) || sizeOf(shape.slice(0, -1))) > MOST_ENTRIES)
      throw new ShapeError(
        `${operation}: lists of the shape ${show(shape)} are past the limit of 2^32 entries. Join smaller arrays, or broadcast one.`,
      );
    this.numbers = new Float64Array(sizeOf(shape));
    if (shape.length === 0) this.addItem(data, []);
    else this.addList(data, []);
    this.kind = this.highestKind();
    // Plain values beside arrays are weak, as they are in an operation.
    if (this.dtype) this.dtype = promoteWeak(this.dtype, this.kind);
  }

  /** The values as memory holds a dtype. One that does not fit is a `RangeError`. */
  elements(dtype: DType): TypedArray {
    const { numbers } = this;
    if (isComplex(dtype)) return this.interleaved(realOf(dtype));
    if (this.imaginary)
      throw new DTypeError(
        `${this.operation}: complex numbers do not fit ${dtype}. Use a complex dtype, or their real parts.`,
      );
    if (isHalf(dtype))
      return new Uint16Array(numbers.length).map((_, at) => halfBits(dtype, this.bigints.get(at) ?? numbers[at]));
    if (isFloat(dtype)) return dtype === "float64" ? numbers : new Float32Array(numbers);
    const elements = new TYPED_ARRAYS[dtype](numbers.length);
    if (dtype === "bool") return (elements as Uint8Array).map((_, at) => (numbers[at] === 0 ? 0 : 1));
    const [least, limit] = integerBounds(dtype);
    // Making a bigint for each element would take ten times as long as writing its two halves.
    const halves = isBigInteger(dtype) && new Int32Array(elements.buffer);
    for (let at = 0; at < numbers.length; at++) {
      const value = Math.trunc(numbers[at]);
      if (!(value >= least && value < limit && Math.abs(value) < 2 ** 53)) {
        elements[at] = toElement(this.operation, this.bigints.get(at) ?? numbers[at], dtype) as never;
      } else if (halves) {
        halves[2 * at] = value;
        halves[2 * at + 1] = Math.floor(value / 2 ** 32);
      } else {
        elements[at] = value as never;
      }
    }
    return elements;
  }

  /** The dtype that the lists make on their own. The device must have those of the arrays in them. */
  dtypeOn(device: Device): DType {
    for (const dtype of this.ownDTypes) device.require(this.operation, dtype);
    return device.narrow(this.dtype ?? DTYPE_OF_WEAK[this.kind]);
  }

  upload(device: Device, dtype: DType, shape = this.shape): Value {
    return upload(device, dtype, shape, this.elements(dtype));
  }

  private interleaved(dtype: "float32" | "float64"): TypedArray {
    const { numbers, imaginary } = this;
    const parts = new TYPED_ARRAYS[dtype](2 * numbers.length);
    for (let at = 0; at < numbers.length; at++) {
      parts[2 * at] = numbers[at];
      if (imaginary) parts[2 * at + 1] = imaginary[at];
    }
    return parts;
  }

  /** An array in a list is read back, so that `[x.sum(), y.sum()]` is a list of numbers. */
  private plain(item: unknown): unknown {
    if (!isMember(item)) return item;
    this.device ??= item.device;
    requireSameDevice(this.operation, this.device, item.device);
    this.include(item.dtype);
    if ("local" in item)
      throw new TypeError(
        `${this.operation}: a ShardedArray is only part of an array here. Call its own methods, or gather() it.`,
      );
    if (!(item instanceof Value)) return item.toArray({ bigint: true });
    return toLists(download(item), item.shape, { operation: this.operation, dtype: item.dtype, bigint: true });
  }

  private include(dtype: DType): void {
    this.ownDTypes.add(dtype);
    this.dtype = promote(this.dtype ?? dtype, dtype);
  }

  private highestKind(): WeakKind {
    const { numbers } = this;
    if (this.imaginary) return "complex";
    if (numbers.length === 0) return "whole";
    if (this.booleans === numbers.length) return "boolean";
    for (let at = 0; at < numbers.length; at++) if (!Number.isInteger(numbers[at])) return "fraction";
    return this.bigints.size > 0 ? "bigint" : "whole";
  }

  private addList(given: unknown, path: number[]): void {
    const list = isList(given) ? given : this.plain(given);
    const depth = path.length;
    const length = this.shape[depth];
    if (!isList(list) || list.length !== length) throw this.ragged(path, list, `a list of ${length}`);
    if (depth < this.shape.length - 1) {
      path.push(0);
      for (let at = 0; at < length; at++) {
        path[depth] = at;
        this.addList(list[at], path);
      }
      path.pop();
      return;
    }
    if (!Array.isArray(list)) this.include(dtypeOfTypedArray(list) as DType);
    const { numbers } = this;
    for (let at = 0; at < length; at++) {
      const item = list[at];
      if (typeof item === "number") numbers[this.filled++] = item;
      else if (typeof item === "boolean") this.addBoolean(item);
      else this.addItem(item, path, at);
    }
  }

  private addBoolean(item: boolean): void {
    this.booleans++;
    this.numbers[this.filled++] = item ? 1 : 0;
  }

  private addItem(given: unknown, path: number[], ...at: number[]): void {
    const item = typeof given === "object" ? this.plain(given) : given;
    if (isComplexNumber(item)) {
      this.imaginary ??= new Float64Array(this.numbers.length);
      this.imaginary[this.filled] = item.im;
      this.numbers[this.filled++] = item.re;
      return;
    }
    if (typeof item === "bigint") this.bigints.set(this.filled, item);
    else if (typeof item === "boolean") this.booleans++;
    else if (isList(item)) throw this.ragged([...path, ...at], item, "a number");
    else if (typeof item !== "number") {
      const place = at.length > 0 ? ` at ${show([...path, ...at])}` : "";
      throw new TypeError(`${this.operation}: ${show(item)}${place} is not a number, a boolean, a list or an array.`);
    }
    this.numbers[this.filled++] = Number(item as Literal);
  }

  private ragged(path: number[], found: unknown, expected: string): ShapeError {
    const description = isList(found) ? `a list of ${found.length}` : show(found);
    return new ShapeError(
      `${this.operation}: the lists are ragged. At ${show(path)} there is ${description}, where the first entry has ${expected}.`,
    );
  }
}
