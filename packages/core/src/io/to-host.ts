import { type BasicType, isBigInteger, isComplex, realOf, TYPED_ARRAYS } from "@lanewise/compiler";
import { addon } from "@lanewise/native";
import { bytesOf, type DType, widened } from "../dtypes.ts";
import { OutOfMemoryError, ShapeError, show } from "../errors.ts";
import { isTrivial } from "../graph/build.ts";
import type { Value } from "../graph/value.ts";
import { isContiguous } from "../layout/layout.ts";
import type { Shape } from "../layout/shape.ts";
import type { Buffer } from "../memory/buffer.ts";
import { LONGEST_LIST, requireHeapFor } from "../memory/heap-room.ts";
import { copy } from "../ops/cast.ts";
import { bytesIn, type TypedArray } from "./typed-array.ts";

const HUGE_BYTES = 4 * 2 ** 20;

/** Room for elements on the host: a complex one takes two places, and a 16-bit float those of a float32. */
function roomFor({ dtype, size }: Value): TypedArray {
  let room: TypedArray;
  try {
    room = new TYPED_ARRAYS[realOf(widened(dtype)) as BasicType](isComplex(dtype) ? 2 * size : size);
  } catch (cause) {
    throw new OutOfMemoryError(
      `Node cannot make a typed array of ${size} elements of ${dtype}. Read slices of the array, or save() it.`,
      { cause },
    );
  }
  if (room.byteLength >= HUGE_BYTES) addon().preferHugePages(addon().addressOf(room), room.byteLength);
  return room;
}

/** Waits for an array's elements, and returns a row-major copy. */
export function download(x: Value): TypedArray {
  const elements = roomFor(x);
  downloadBytes(x, bytesIn(elements), widened(x.dtype));
  return elements;
}

/** Waits for an array's elements, and fills `bytes` with them, row-major and as memory holds `dtype`. */
export function downloadBytes(x: Value, bytes: Uint8Array, dtype = x.dtype): void {
  if (bytes.length === 0) return;
  const source = rowMajorSource(x, dtype);
  x.device.runtime.driver.download(source.storage.buffer().memory, source.offset * bytesOf(dtype), bytes);
  if (source !== x) source.storage.replace(undefined);
}

/** The elements in memory with no gaps, and past their checks: the array itself, or else a copy for the caller to release. */
export function rowMajorSource(x: Value, dtype = x.dtype): Value {
  // A view of a trivial expression, such as one element of `zeros`, should not compute all of it.
  const { pending } = x.storage;
  const isReady = dtype === x.dtype && isContiguous(x) && !(pending && isTrivial(pending) && !x.isWhole);
  const source = isReady ? x : copy(x, dtype);
  x.device.runtime.checks.require(source.storage.buffer().checks);
  return source;
}

/** As `download`, without blocking. The elements are those as of the call. */
export async function downloadAsync(x: Value): Promise<TypedArray> {
  const elements = roomFor(x);
  if (elements.length === 0) return elements;
  const { runtime } = x.device;
  const dtype = widened(x.dtype);
  // Other drivers' transfers take several steps, so they read a copy that no write can reach.
  const isDirect = runtime.driver.addressOf && dtype === x.dtype && isContiguous(x) && x.isWhole;
  const { storage } = isDirect ? x : copy(x, dtype);
  let buffer: Buffer;
  try {
    buffer = storage.buffer();
  } catch (error) {
    if (isDirect || !(error instanceof OutOfMemoryError)) throw error;
    storage.replace(undefined);
    downloadBytes(x, bytesIn(elements), dtype);
    return elements;
  }
  const { checks } = buffer;
  try {
    await runtime.downloadAsync(buffer, bytesIn(elements));
  } finally {
    if (!isDirect) storage.replace(undefined);
  }
  await runtime.checks.requireAsync(checks);
  return elements;
}

export interface HostFormat {
  readonly operation: string;
  readonly dtype: DType;
  /** Whether 64-bit integers stay bigints. */
  readonly bigint: boolean;
}

/** 64-bit integers as numbers, from their halves, since a bigint for each would take ten times as long. */
function toSafeNumbers(operation: string, elements: TypedArray): Float64Array {
  const lows = new Uint32Array(elements.buffer);
  const highs = elements instanceof BigInt64Array ? new Int32Array(elements.buffer) : lows;
  const numbers = new Float64Array(elements.length);
  for (let at = 0; at < numbers.length; at++) {
    numbers[at] = highs[2 * at + 1] * 2 ** 32 + lows[2 * at];
    if (Math.abs(numbers[at]) < 2 ** 53 || !(elements[at] > 2 ** 53 || elements[at] < -(2 ** 53))) continue;
    throw new RangeError(
      `${operation}: ${elements[at]} is beyond 2^53, so no number holds it exactly. Pass { bigint: true }.`,
    );
  }
  return numbers;
}

/** What V8 takes for a list, an entry, and an entry's own object. */
const HEAP_BYTES = { list: 48, entry: 8, complex: 72, bigint: 24 };

/** The format of an array's lists, if JavaScript can hold them. */
export function formatOf(operation: string, { shape, dtype }: Value, bigint: boolean): HostFormat {
  const advice = "Use toTypedArray(), or read slices of the array.";
  let [lists, entries] = [0, 1];
  for (const length of shape) {
    if (entries > 0 && length > LONGEST_LIST)
      throw new ShapeError(
        `${operation}: the shape ${show(shape)} is past the limit of ${LONGEST_LIST} entries in a list. ${advice}`,
      );
    lists += entries;
    entries *= length;
  }
  const own = isComplex(dtype) ? HEAP_BYTES.complex : bigint && isBigInteger(dtype) ? HEAP_BYTES.bigint : 0;
  requireHeapFor(operation, lists * (HEAP_BYTES.list + HEAP_BYTES.entry) + entries * (HEAP_BYTES.entry + own), advice);
  return { operation, dtype, bigint };
}

/** Row-major elements as nested lists of JavaScript values, or as one value for no axes. */
export function toLists(given: TypedArray, shape: Shape, { operation, dtype, bigint }: HostFormat): unknown {
  const elements = isBigInteger(dtype) && !bigint ? toSafeNumbers(operation, given) : given;
  let next = 0;
  const list = (axis: number): unknown[] => {
    const items = new Array(shape[axis] ?? 1);
    if (axis < shape.length - 1) for (let at = 0; at < items.length; at++) items[at] = list(axis + 1);
    else if (dtype === "bool") for (let at = 0; at < items.length; at++) items[at] = elements[next++] !== 0;
    else if (isComplex(dtype))
      for (let at = 0; at < items.length; at++) items[at] = { re: elements[next++], im: elements[next++] };
    else for (let at = 0; at < items.length; at++) items[at] = elements[next++];
    return items;
  };
  return shape.length === 0 ? list(0)[0] : list(0);
}

/** A new typed array's bytes would cost more to reach than the rest of a read. */
const ITEM_BYTES = new ArrayBuffer(16);

/** The value of an array of one element. */
export function itemOf(operation: string, x: Value, bigint = false): number | bigint | boolean {
  const dtype = widened(x.dtype);
  downloadBytes(x, new Uint8Array(ITEM_BYTES, 0, bytesOf(dtype)), dtype);
  const elements = new TYPED_ARRAYS[realOf(dtype) as BasicType](ITEM_BYTES, 0, isComplex(dtype) ? 2 : 1);
  return toLists(elements, [], { operation, dtype: x.dtype, bigint }) as number | bigint | boolean;
}
