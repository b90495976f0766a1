import type * as lw from "lanewise";
import { Model } from "../model/array.ts";
import { apply } from "../model/elementwise.ts";
import { matmul } from "../model/products.ts";
import { reduce } from "../model/reductions.ts";
import { range, type Shape, sizeOf } from "../model/shapes.ts";
import type { Target } from "./devices.ts";
import { expectModel } from "./expectations.ts";
import { noise, type RandomSource, randomSource } from "./inputs.ts";

/** One array, on the device and in the model. */
interface Variable {
  readonly name: string;
  readonly array: lw.NDArray;
  readonly model: Model;
}

const scalar = (value: number) => Model.of("int32", [value], []);

/** Runs random steps on a device and on the model together. They use int32 matrices, whose arithmetic is exact. */
export class RandomProgram {
  private readonly random: RandomSource;
  private readonly variables: Variable[] = [];
  private readonly listing: string[] = [];

  constructor(target: Target, seed: number) {
    this.random = randomSource(seed);
    const order = this.random.pick([3, 4, 6, 35]);
    for (const i of range(2)) {
      const model = noise("int32", [order, order], 2 * seed + i);
      this.define(`noise([${order}, ${order}])`, target.upload(model), model);
    }
  }

  step(): void {
    const { view, compute, gather, contract, write, scatter, observe, dispose } = this;
    const steps = [view, view, view, compute, compute, compute, gather, contract, write, write, write, scatter];
    this.random.pick([...steps, observe, dispose]).call(this, this.random.pick(this.variables));
  }

  expectAllValues(): void {
    while (this.variables.length > 0) this.check(this.remove(this.random.pick(this.variables)));
  }

  private view({ name, array, model }: Variable): void {
    const { pick } = this.random;
    const [rows, columns] = model.shape;
    const index = model.shape.map((length) => (length > 1 ? pick([":", "::-1", "1:", ":-1", "::2"]) : ":"));
    pick([
      () => this.define(`${name}.T`, array.T, model.transpose()),
      () => this.define(`${name}[${index}]`, array.get(...index), model.get(...index)),
      () =>
        this.define(`${name}.reshape(${columns}, -1)`, array.reshape([columns, rows]), model.reshape([columns, rows])),
    ])();
  }

  private compute({ name, array, model }: Variable): void {
    const operation = this.random.pick(["add", "subtract", "multiply", "maximum"] as const);
    const other = this.operandOf(model.shape);
    const result = array[operation](other.array);
    this.define(`${name}.${operation}(${other.name})`, result, apply(operation, model, other.model));
  }

  private gather({ name, array, model }: Variable): void {
    const rows = this.rowsOf(model);
    this.define(`${name}[[${rows}]]`, array.get(rows), model.get(rows));
  }

  private contract({ name, array, model }: Variable): void {
    const options = { axis: [this.random.integer(0, 1)], keepDims: true };
    this.random.pick([
      () => this.define(`${name}.max(${options.axis})`, array.max(options), reduce("max", model, options)),
      () => this.define(`${name}.mul(${name}.T)`, array.mul(array.T), matmul(model, model.transpose())),
    ])();
  }

  private write({ name, array, model }: Variable): void {
    const operation = this.random.pick(["assign", "addAssign"] as const);
    const value = this.operandOf(model.shape);
    this.listing.push(`${name}.${operation}(${value.name})`);
    array[operation](value.array);
    model.assign(operation === "assign" ? value.model : apply("add", model, value.model));
  }

  private scatter({ name, array, model }: Variable): void {
    const [rows, value] = [this.rowsOf(model), this.operandOf(model.shape)];
    this.listing.push(`${name}[[${rows}]] = ${value.name}`);
    array.set(rows, value.array);
    model.set([rows], value.model);
  }

  private observe(variable: Variable): void {
    if (this.random.unit() < 0.5) this.check(variable);
    else {
      this.listing.push(`${variable.name}.eval()`);
      variable.array.eval();
    }
  }

  private dispose(variable: Variable): void {
    if (this.variables.length < 4) return;
    this.listing.push(`${variable.name}.dispose()`);
    this.remove(variable).array.dispose();
  }

  /** A number, or a corner of some variable that broadcasts to the shape. */
  private operandOf(shape: Shape): { name: string; array: lw.NDArray | number; model: Model } {
    const { name, array, model } = this.random.pick(this.variables);
    const value = this.random.integer(-9, 9);
    if (this.random.unit() < 0.2) return { name: String(value), array: value, model: scalar(value) };
    if (String(model.shape) === String(shape) || sizeOf(model.shape) === 1) return { name, array, model };
    const index = shape.map((length, axis) => `-${model.shape[axis] >= length ? length : 1}:`);
    return { name: `${name}[${index}]`, array: array.get(...index), model: model.get(...index) };
  }

  private rowsOf({ shape: [rows] }: Model): number[] {
    return range(rows).map(() => this.random.integer(-rows, rows - 1));
  }

  private define(expression: string, array: lw.NDArray, model: Model): void {
    const name = `v${this.listing.length}`;
    this.listing.push(`${name} = ${expression}`);
    this.variables.push({ name, array, model });
  }

  private remove(variable: Variable): Variable {
    return this.variables.splice(this.variables.indexOf(variable), 1)[0];
  }

  private check({ name, array, model }: Variable): void {
    this.listing.push(`read ${name}`);
    expectModel(array, model, this.listing.join("\n"));
  }
}
