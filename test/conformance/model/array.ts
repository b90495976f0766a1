import { castTo, type DType, type Value } from "./dtypes.ts";
import { type Index, select } from "./indexing.ts";
import { broadcastIndex, flatIndex, range, type Shape, sizeOf, tabulate } from "./shapes.ts";

/**
 * An eager array in plain JavaScript, which gives the answers that devices are held to. A view lists the cell of each
 * of its elements, so the model has none of the stride arithmetic that it checks.
 */
export class Model {
  private constructor(
    readonly dtype: DType,
    readonly shape: Shape,
    private readonly cells: Value[],
    private readonly addresses: readonly number[],
  ) {}

  static of(dtype: DType, values: readonly Value[], shape: Shape = [values.length]): Model {
    return new Model(dtype, shape, values.map(castTo(dtype)), range(values.length));
  }

  static from(dtype: DType, shape: Shape, element: (flat: number) => Value): Model {
    return Model.of(dtype, range(sizeOf(shape)).map(element), shape);
  }

  static counting(dtype: DType, shape: Shape): Model {
    return Model.from(dtype, shape, (flat) => flat);
  }

  /** In row-major order. */
  get values(): Value[] {
    return this.addresses.map((address) => this.cells[address]);
  }

  astype(dtype: DType): Model {
    return Model.of(dtype, this.values, this.shape);
  }

  copy(): Model {
    return this.astype(this.dtype);
  }

  transpose(axes: Shape = range(this.shape.length).reverse()): Model {
    if (axes.every((axis, place) => axis === place)) return this;
    const shape = axes.map((axis) => this.shape[axis]);
    const inverse = range(axes.length).map((axis) => axes.indexOf(axis));
    const elements = tabulate(shape, (point) => flatIndex(this.shape, (axis) => point[inverse[axis]]));
    return this.view(shape, elements);
  }

  broadcastTo(shape: Shape): Model {
    if (String(shape) === String(this.shape)) return this;
    const elements = tabulate(shape, (point) => broadcastIndex(this.shape, point));
    return this.view(shape, elements);
  }

  /** A view if strides can describe the result, and a copy otherwise. */
  reshape(shape: Shape): Model {
    const { addresses } = this;
    const reshaped = new Model(this.dtype, shape, this.cells, addresses);
    const steps = shape.map((length, axis) =>
      length > 1 ? addresses[sizeOf(shape.slice(axis + 1))] - addresses[0] : 0,
    );
    const strided = tabulate(shape, (point) =>
      steps.reduce((sum, step, axis) => sum + step * point[axis], addresses[0]),
    );
    return strided.every((address, i) => address === addresses[i]) ? reshaped : reshaped.copy();
  }

  get(...index: Index[]): Model {
    const { shape, elements, isView } = select(this.shape, index);
    const selected = this.view(shape, elements);
    return isView ? selected : selected.copy();
  }

  set(index: readonly Index[], value: Model): void {
    const { shape, elements } = select(this.shape, index);
    this.view(shape, elements).assign(value);
  }

  assign(value: Model): void {
    const values = value.broadcastTo(this.shape).values.map(castTo(this.dtype));
    for (let i = 0; i < values.length; i++) this.cells[this.addresses[i]] = values[i];
  }

  private view(shape: Shape, elements: readonly number[]): Model {
    const addresses = elements.map((element) => this.addresses[element]);
    return new Model(this.dtype, shape, this.cells, addresses);
  }
}
