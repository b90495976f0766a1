import { axesOf, type Shape, sameNumbers, sizeOf } from "./shape.ts";

/** Where an array's elements lie in a flat run of them. The offset and the strides count elements. */
export interface Layout {
  readonly shape: Shape;
  readonly strides: readonly number[];
  readonly offset: number;
}

const UNIT_STRIDE = [1];

export function rowMajorStrides(shape: Shape): readonly number[] {
  if (shape.length === 1) return UNIT_STRIDE;
  const strides = shape.slice();
  for (let axis = shape.length - 1, stride = 1; axis >= 0; axis--) {
    strides[axis] = stride;
    stride *= shape[axis];
  }
  return strides;
}

export const rowMajor = (shape: Shape): Layout => ({ shape, strides: rowMajorStrides(shape), offset: 0 });

/** Whether the elements lie side by side in row-major order, from any offset. */
export function isContiguous({ shape, strides }: Layout): boolean {
  for (let axis = shape.length - 1, expected = 1; axis >= 0; axis--) {
    if (shape[axis] !== 1 && strides[axis] !== expected) return false;
    expected *= shape[axis];
  }
  return true;
}

export function sameLayout(a: Layout, b: Layout): boolean {
  return a.offset === b.offset && sameNumbers(a.shape, b.shape) && sameNumbers(a.strides, b.strides);
}

/** The stride along one axis of a shape of rank `rank`, to which `shape` broadcasts. */
export function broadcastStride(shape: Shape, strides: readonly number[], axis: number, rank: number): number {
  const own = axis - rank + shape.length;
  return own < 0 || shape[own] === 1 ? 0 : strides[own];
}

export function broadcastLayout(layout: Layout, shape: Shape): Layout {
  const strides = shape.map((_, axis) => broadcastStride(layout.shape, layout.strides, axis, shape.length));
  return { shape, strides, offset: layout.offset };
}

/** The layout with just these axes, in this order. */
export function pickAxes({ shape, strides, offset }: Layout, axes: readonly number[]): Layout {
  return { shape: axes.map((axis) => shape[axis]), strides: axes.map((axis) => strides[axis]), offset };
}

export function withLastTwoSwapped(layout: Layout): Layout {
  const axes = axesOf(layout.shape);
  axes[axes.length - 1]--;
  axes[axes.length - 2]++;
  return pickAxes(layout, axes);
}

/** The same elements under another shape, where strides can express that. */
export function reshapeLayout(layout: Layout, shape: Shape): Layout | undefined {
  const { offset } = layout;
  if (isContiguous(layout) || sizeOf(shape) === 0) return { shape, strides: rowMajorStrides(shape), offset };
  const strides = [...shape];
  // Walks both shapes from the last axis. `run` elements that lie `stride` apart are still to be given out.
  let [from, run, stride] = [layout.shape.length - 1, 1, 1];
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    for (; run % shape[axis] !== 0; from--) {
      if (run === 1) stride = layout.strides[from];
      else if (layout.shape[from] !== 1 && layout.strides[from] !== stride * run) return undefined;
      run *= layout.shape[from];
    }
    strides[axis] = stride;
    stride *= shape[axis];
    run /= shape[axis];
  }
  return { shape, strides, offset };
}

/** The first and the last position of a non-empty layout. Axes whose stride is a multiple of `modulus` are left out. */
export function spanOf({ shape, strides, offset }: Layout, modulus = 0): [first: number, last: number] {
  let first = offset;
  let last = offset;
  for (let axis = 0; axis < shape.length; axis++) {
    if (modulus > 0 && strides[axis] % modulus === 0) continue;
    const reach = (shape[axis] - 1) * strides[axis];
    if (reach < 0) first += reach;
    else last += reach;
  }
  return [first, last];
}

/** False only if two non-empty layouts certainly share no element. It tells apart rows, columns and blocks. */
export function mayOverlap(a: Layout, b: Layout): boolean {
  const [aSpan, bSpan] = [spanOf(a), spanOf(b)];
  if (aSpan[1] < bSpan[0] || bSpan[1] < aSpan[0]) return false;
  return a.strides.every((stride) => {
    const modulus = Math.abs(stride);
    if (modulus <= 1) return true;
    // Modulo a stride, each layout covers one arc of a circle.
    const [[aStart, aEnd], [bStart, bEnd]] = [spanOf(a, modulus), spanOf(b, modulus)];
    const gap = (((bStart - aStart) % modulus) + modulus) % modulus;
    return gap <= aEnd - aStart || gap + (bEnd - bStart) >= modulus;
  });
}

/** Whether two positions may be the same element, as in a broadcast view or in sliding windows. */
export function repeatsElements({ shape, strides }: Layout): boolean {
  for (let axis = 0; axis < shape.length; axis++) {
    if (shape[axis] <= 1) continue;
    // A step along each axis must clear all that the axes with shorter strides reach.
    const step = Math.abs(strides[axis]);
    let reach = 0;
    for (let other = 0; other < shape.length; other++) {
      const stride = Math.abs(strides[other]);
      if (other !== axis && stride <= step) reach += (shape[other] - 1) * stride;
    }
    if (step <= reach) return sizeOf(shape) > 0;
  }
  return false;
}

/** The axes from the longest stride to the shortest. */
export function axesByStride(strides: readonly number[], axes = axesOf(strides)): number[] {
  // There are few, mostly in order, and the built-in sort costs half a microsecond to start.
  for (let next = 1; next < axes.length; next++) {
    const axis = axes[next];
    let at = next;
    for (; at > 0 && Math.abs(strides[axes[at - 1]]) < Math.abs(strides[axis]); at--) axes[at] = axes[at - 1];
    axes[at] = axis;
  }
  return axes;
}

/** A layout of the same shape without gaps, whose axes keep their order in memory, their direction and their repeats. */
export function compacted({ shape, strides }: Layout): Layout {
  const compact = [...strides];
  let [offset, step] = [0, 1];
  for (const axis of axesByStride(strides).reverse()) {
    if (strides[axis] === 0) continue;
    compact[axis] = Math.sign(strides[axis]) * step;
    if (strides[axis] < 0) offset += (shape[axis] - 1) * step;
    step *= shape[axis];
  }
  return { shape, strides: compact, offset };
}

/** Layouts that cover the rest of a run of `size` elements, for a non-empty layout that repeats no element. */
export function gapsAround(layout: Layout, size: number): Layout[] | undefined {
  const axes = axesByStride(layout.strides).filter((axis) => layout.shape[axis] > 1);
  const shape = axes.map((axis) => layout.shape[axis]);
  const strides = axes.map((axis) => Math.abs(layout.strides[axis]));
  const [first, last] = spanOf(layout);
  const after = size - last - 1;
  const gaps: Layout[] =
    first === after
      ? [{ shape: [2, first], strides: [last + 1, 1], offset: 0 }]
      : [rowMajor([first]), { shape: [after], strides: UNIT_STRIDE, offset: last + 1 }];
  for (let level = axes.length - 1, block = 1; level >= 0; level--) {
    if (strides[level] < block) return undefined;
    if (strides[level] > block) {
      gaps.push({
        shape: shape.slice(0, level).concat(shape[level] - 1, strides[level] - block),
        strides: strides.slice(0, level + 1).concat(1),
        offset: first + block,
      });
    }
    block += (shape[level] - 1) * strides[level];
  }
  return gaps.filter((gap) => sizeOf(gap.shape) > 0);
}
