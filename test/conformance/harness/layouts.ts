import type * as lw from "lanewise";
import { Model } from "../model/array.ts";
import { type Shape, sizeOf } from "../model/shapes.ts";
import type { Target } from "./devices.ts";

/** What the model and a device's array have in common, so that one function takes the same view of both. */
interface Viewable<Self> {
  get(...index: string[]): Self;
  reshape(shape: Shape): Self;
  transpose(axes?: Shape): Self;
}

interface Placement {
  baseShape(shape: Shape): Shape;
  view<X extends Viewable<X>>(base: X, shape: Shape): X;
}

const lastAxes = (shape: Shape) => shape.slice(-2);
const growLastAxes = (shape: Shape, grow: (length: number) => number) => [
  ...shape.slice(0, -2),
  ...lastAxes(shape).map(grow),
];
const swapLastAxes = (items: Shape) => [...items.slice(0, -2), ...lastAxes(items).toReversed()];

const PLACEMENTS = {
  contiguous: { baseShape: (shape) => shape, view: (base) => base },
  misaligned: {
    baseShape: (shape) => [sizeOf(shape) + 2],
    view: (base, shape) => base.get("1:-1").reshape(shape),
  },
  transposed: {
    baseShape: swapLastAxes,
    view: (base, shape) => base.transpose(swapLastAxes([...shape.keys()])),
  },
  strided: {
    baseShape: (shape) => growLastAxes(shape, (length) => 2 * length + 1),
    view: (base, shape) => base.get("...", ...lastAxes(shape).map(() => "1::2")),
  },
  reversed: {
    baseShape: (shape) => shape,
    view: (base, shape) => base.get("...", ...shape.map(() => "::-1")),
  },
  windowed: {
    baseShape: (shape) => growLastAxes(shape, (length) => length + 3),
    view: (base, shape) => base.get("...", ...lastAxes(shape).map(() => "1:-2")),
  },
  "column-major": { baseShape: (shape) => shape.toReversed(), view: (base) => base.transpose() },
} satisfies Record<string, Placement>;

export type Layout = keyof typeof PLACEMENTS;

export const LAYOUTS = Object.keys(PLACEMENTS) as Layout[];

/** The layouts that differ for one axis, and for two. */
export const VECTOR_LAYOUTS: readonly Layout[] = ["contiguous", "misaligned", "strided", "reversed"];
export const MATRIX_LAYOUTS = LAYOUTS.filter((layout) => layout !== "column-major");

/** What lies around and between a view's elements, to show a stray read or write. */
const FILLER = 111;

/** The model's values as a view of a base, on the device and in the model. */
export function place({ upload }: Target, model: Model, layout: Layout) {
  const { baseShape, view }: Placement = PLACEMENTS[layout];
  const modelBase = Model.from(model.dtype, baseShape(model.shape), () => FILLER);
  const modelView = view(modelBase, model.shape);
  modelView.assign(model);
  const base = upload(modelBase);
  return { base, view: view(base, model.shape), modelBase, modelView };
}

export function laidOut(target: Target, model: Model, layout: Layout): lw.NDArray {
  return layout === "contiguous" ? target.upload(model) : place(target, model, layout).view;
}
