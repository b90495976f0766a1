import { axesByStride, broadcastStride } from "../layout/layout.ts";
import { axesOf, type Shape } from "../layout/shape.ts";
import type { Access } from "./fusion.ts";

/** Nested loops, outermost first, and how far each access moves with each. */
export interface Nest {
  readonly extents: readonly number[];
  /** By loop, and then by access. */
  readonly strides: readonly (readonly number[])[];
}

/** The fewest loops that walk these axes of `shape` in the order given. There is always one at least. */
export function nestOver(shape: Shape, axes: readonly number[], accesses: readonly Access[]): Nest {
  const extents: number[] = [];
  const strides: number[][] = [];
  let outer = -1;
  for (const axis of axes) {
    if (shape[axis] === 1) continue;
    const along = new Array<number>(accesses.length);
    let merges = outer >= 0;
    for (let at = 0; at < accesses.length; at++) {
      const access = accesses[at];
      along[at] = broadcastStride(access.shape, access.strides, axis, shape.length);
      merges &&= continues(access, access.strides, shape, outer, axis);
      const { firstStrides = access.strides } = access;
      if (firstStrides !== access.strides) merges &&= continues(access, firstStrides, shape, outer, axis);
    }
    const loop = merges ? extents.length - 1 : extents.length;
    extents[loop] = merges ? extents[loop] * shape[axis] : shape[axis];
    strides[loop] = along;
    outer = axis;
  }
  return outer < 0 ? { extents: [1], strides: [accesses.map(() => 1)] } : { extents, strides };
}

function continues(access: Access, strides: readonly number[], shape: Shape, outer: number, inner: number): boolean {
  const reach = broadcastStride(access.shape, strides, inner, shape.length) * shape[inner];
  return broadcastStride(access.shape, strides, outer, shape.length) === reach;
}

/** An access's strides along every axis of `shape`, as they were before any move. */
export function firstStridesOf(access: Access, shape: Shape): number[] {
  return shape.map((_, axis) =>
    broadcastStride(access.shape, access.firstStrides ?? access.strides, axis, shape.length),
  );
}

const ONE_AXIS = [0];

/** Loops over all of `shape` that walk the access `leader` in the order of its memory, or else in row-major order. */
export function nestFollowing(shape: Shape, accesses: readonly Access[], leader: number | undefined): Nest {
  if (shape.length === 1) return nestOver(shape, ONE_AXIS, accesses);
  const axes = leader === undefined ? axesOf(shape) : axesByStride(firstStridesOf(accesses[leader], shape));
  return nestOver(shape, axes, accesses);
}

/** The nest with one loop moved to another depth. */
export function moveLoop({ extents, strides }: Nest, from: number, to: number): Nest {
  const order = axesOf(extents);
  order.splice(to, 0, ...order.splice(from, 1));
  return { extents: order.map((loop) => extents[loop]), strides: order.map((loop) => strides[loop]) };
}

export const innerExtent = ({ extents }: Nest): number => extents[extents.length - 1];
export const innerStrides = ({ strides }: Nest): readonly number[] => strides[strides.length - 1];

/** What a kernel is specialised on: the count of loops, and then each stride as 0, 1, or 2 for any other. */
export type NestForm = readonly number[];

export function formOf({ strides }: Nest): NestForm {
  const form = [strides.length];
  for (let loop = 0; loop < strides.length; loop++) {
    const along = strides[loop];
    for (let at = 0; at < along.length; at++) form.push(along[at] === 1 ? 1 : along[at] === 0 ? 0 : 2);
  }
  return form;
}

/** Whether the innermost loop meets an access in whole, aligned vectors, provided that it starts at one. */
export function isAligned(nest: Nest, access: number, offset: number, width: number): boolean {
  const inner = nest.strides.length - 1;
  return (
    offset % width === 0 &&
    nest.strides.every((along, loop) => (loop === inner ? along[access] === 1 : along[access] % width === 0))
  );
}
