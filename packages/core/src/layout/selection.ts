import type { Layout } from "./layout.ts";
import type { Shape } from "./shape.ts";

/** Where index arrays act: they replace some axes of an array by their own common shape. */
export interface Selection {
  /** The indexed axes, in order. */
  readonly axes: readonly number[];
  readonly indexShape: Shape;
  /** Where the index arrays' axes go among the others. */
  readonly position: number;
}

/** The selection's layout if every index were zero, and what a step of each index adds to it. */
export function selectFrom(layout: Layout, { axes, indexShape, position }: Selection): [Layout, number[]] {
  const shape: number[] = [];
  const strides: number[] = [];
  for (let axis = 0; axis < layout.shape.length; axis++) {
    if (axes.includes(axis)) continue;
    shape.push(layout.shape[axis]);
    strides.push(layout.strides[axis]);
  }
  shape.splice(position, 0, ...indexShape);
  strides.splice(position, 0, ...indexShape.map(() => 0));
  return [{ shape, strides, offset: layout.offset }, axes.map((axis) => layout.strides[axis])];
}
