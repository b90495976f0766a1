import { broadcastStride, type Layout, rowMajorStrides } from "./layout.ts";
import type { Shape } from "./shape.ts";

/** A view of an array, told by coordinates instead of addresses, so that it applies to any layout of that array. */
export interface AxisMap {
  readonly shape: Shape;
  /** The source's coordinates of the view's first element. */
  readonly start: readonly number[];
  /** For each axis of the view, the source's axis that it moves along, and by how much. */
  readonly moves: readonly { readonly axis: number; readonly step: number }[];
}

/** The map of a non-empty view of a row-major array. There is none if one of its axes runs across several. */
export function axisMapOf(view: Layout, source: Shape): AxisMap | undefined {
  const units = rowMajorStrides(source);
  const start = units.map((unit, axis) => Math.floor(view.offset / unit) % source[axis]);
  const [least, greatest] = [[...start], [...start]];
  const moves = view.strides.map((stride, along) => {
    if (stride === 0 || view.shape[along] === 1) return { axis: 0, step: 0 };
    const axis = units.findIndex((unit) => stride % unit === 0);
    const step = stride / units[axis];
    (step < 0 ? least : greatest)[axis] += step * (view.shape[along] - 1);
    return { axis, step };
  });
  const staysInside = source.every((length, axis) => least[axis] >= 0 && greatest[axis] < length);
  return staysInside ? { shape: view.shape, start, moves } : undefined;
}

/** Views a layout that broadcasts to the map's source. */
export function applyAxisMap({ shape, start, moves }: AxisMap, layout: Layout): Layout {
  const strideAlong = (axis: number): number => broadcastStride(layout.shape, layout.strides, axis, start.length);
  return {
    shape,
    strides: moves.map(({ axis, step }) => (step === 0 ? 0 : step * strideAlong(axis))),
    offset: start.reduce((offset, coordinate, axis) => offset + coordinate * strideAlong(axis), layout.offset),
  };
}

/** The same view of a source that has one more axis at its end, which the view keeps whole. */
export function withLastAxis({ shape, start, moves }: AxisMap, length: number): AxisMap {
  return { shape: [...shape, length], start: [...start, 0], moves: [...moves, { axis: start.length, step: 1 }] };
}
