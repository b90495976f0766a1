import { isBigInteger, TYPED_ARRAYS } from "@lanewise/compiler";
import { bytesOf, type DType } from "../dtypes.ts";
import { isTrivial } from "../graph/build.ts";
import type { Value } from "../graph/value.ts";
import { isContiguous } from "../layout/layout.ts";
import type { Shape } from "../layout/shape.ts";
import { copy } from "../ops/cast.ts";
import { bytesIn, type TypedArray } from "./from-host.ts";

/** Waits for an array's elements, and returns a row-major copy. */
export function download(x: Value): TypedArray {
  const elements = new TYPED_ARRAYS[x.dtype](x.size);
  if (elements.length === 0) return elements;
  const { driver, checks } = x.device.runtime;
  // A view of a trivial expression, such as one element of `zeros`, should not compute all of it.
  const { pending, size } = x.storage;
  const source = isContiguous(x) && !(pending && isTrivial(pending) && x.size < size) ? x : copy(x);
  const buffer = source.storage.buffer();
  checks.require(buffer.checks);
  driver.download(buffer.memory, source.offset * bytesOf(x.dtype), bytesIn(elements));
  if (source !== x) source.storage.replace(undefined);
  return elements;
}

/** As `download`, without blocking. The elements are those as of the call. */
export async function downloadAsync(x: Value): Promise<TypedArray> {
  const elements = new TYPED_ARRAYS[x.dtype](x.size);
  if (elements.length === 0) return elements;
  const { driver, checks } = x.device.runtime;
  // The transfer may take several steps, so it reads a copy that no write can reach.
  const { storage } = copy(x);
  const buffer = storage.buffer();
  await driver.downloadAsync(buffer.memory, bytesIn(elements));
  storage.replace(undefined);
  await checks.requireAsync(buffer.checks);
  return elements;
}

export interface HostFormat {
  readonly operation: string;
  readonly dtype: DType;
  /** Whether 64-bit integers stay bigints. */
  readonly bigint: boolean;
}

function toSafeNumber(operation: string, value: bigint): number {
  if (value <= 2 ** 53 && value >= -(2 ** 53)) return Number(value);
  throw new RangeError(`${operation}: ${value} is beyond 2^53, so no number holds it exactly. Pass { bigint: true }.`);
}

function converterFor({ operation, dtype, bigint }: HostFormat): ((element: never) => unknown) | undefined {
  if (dtype === "bool") return (element) => element !== 0;
  return isBigInteger(dtype) && !bigint ? (element) => toSafeNumber(operation, element) : undefined;
}

/** Row-major elements as nested lists of JavaScript values, or as one value for no axes. */
export function toLists(elements: TypedArray, shape: Shape, format: HostFormat): unknown {
  const convert = converterFor(format);
  let next = 0;
  const list = (axis: number): unknown[] => {
    const items = new Array(shape[axis] ?? 1);
    if (axis < shape.length - 1) for (let at = 0; at < items.length; at++) items[at] = list(axis + 1);
    else if (convert) for (let at = 0; at < items.length; at++) items[at] = convert(elements[next++] as never);
    else for (let at = 0; at < items.length; at++) items[at] = elements[next++];
    return items;
  };
  return shape.length === 0 ? list(0)[0] : list(0);
}

/** The value of an array of one element. */
export function itemOf(operation: string, x: Value, bigint = false): number | bigint | boolean {
  return toLists(download(x), [], { operation, dtype: x.dtype, bigint }) as number | bigint | boolean;
}
