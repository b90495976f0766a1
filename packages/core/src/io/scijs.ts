import { installed } from "@lanewise/native";
import { ShapeError, show } from "../errors.ts";
import { type Layout, rowMajorStrides, spanOf } from "../layout/layout.ts";
import { checkShape, type Shape, sizeOf } from "../layout/shape.ts";
import { isTypedArray, type TypedArray } from "./from-host.ts";

/** What Lanewise reads of an object of the `ndarray` package. */
export interface NdarrayLike<Data = unknown> {
  readonly data: Data;
  readonly shape: readonly number[];
  readonly stride: readonly number[];
  readonly offset: number;
}

export function isNdarray(given: unknown): given is NdarrayLike {
  const { data, shape, stride, offset } = (given ?? {}) as Partial<NdarrayLike>;
  return data !== undefined && Array.isArray(shape) && Array.isArray(stride) && typeof offset === "number";
}

/** The stretch of an `ndarray`'s data that it uses, and its layout there. */
export function fromNdarray(operation: string, source: NdarrayLike): [TypedArray | unknown[], Layout] {
  const shape = checkShape(operation, source.shape);
  const strides = [...source.stride];
  const data = source.data as { readonly length: number; get?(at: number): unknown } & ArrayLike<unknown>;
  const isEmpty = sizeOf(shape) === 0;
  const [first, last] = isEmpty ? [0, -1] : spanOf({ shape, strides, offset: source.offset });
  const isWellFormed = strides.length === shape.length && [...strides, source.offset].every(Number.isInteger);
  if (!isWellFormed || first < 0 || !(last < data.length)) {
    throw new ShapeError(
      `${operation}: an ndarray of shape ${show(shape)}, stride ${show(strides)} and offset ${source.offset} ` +
        `does not fit its ${data.length} elements.`,
    );
  }
  if (isTypedArray(data)) return [data.subarray(first, last + 1), { shape, strides, offset: source.offset - first }];

  // Other stores may have holes between the elements, so only those are visited.
  const elements: unknown[] = [];
  const visit = (axis: number, at: number): void => {
    if (axis === shape.length) elements.push(data.get ? data.get(at) : data[at]);
    else for (let step = 0; step < shape[axis]; step++) visit(axis + 1, at + step * strides[axis]);
  };
  visit(0, source.offset);
  return [elements, { shape, strides: rowMajorStrides(shape), offset: 0 }];
}

export function toNdarray(elements: TypedArray, shape: Shape): unknown {
  return installed()("ndarray")(elements, [...shape]);
}
