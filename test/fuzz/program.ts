import * as lw from "lanewise";
import { type RandomSource, randomSource, wholeNumbers } from "../conformance/harness/inputs.ts";
import { Model } from "../conformance/model/array.ts";
import { type DType, type FloatType, isFloat, isUnsigned, toTypedArray } from "../conformance/model/dtypes.ts";
import { range, type Shape, sizeOf } from "../conformance/model/shapes.ts";

export type DeviceName = Parameters<typeof lw.setDefaultDevice>[0] & string;

/** One array, on the device and in the model. */
export interface Variable {
  readonly name: string;
  readonly array: lw.NDArray;
  readonly model: Model;
  /** A broadcast, or a view of one. */
  readonly isReadOnly?: boolean;
}

export interface Operand extends Omit<Variable, "array"> {
  readonly array: lw.NDArray | number;
}

/** Every float but NaN stays a whole number within this, so that no sum of two rounds, even in float32. */
export const GREATEST_FLOAT = 2 ** 22;

export function greatestOf({ values }: Model): number {
  let greatest = 0;
  for (const value of values) greatest = Math.max(greatest, Math.abs(Number(value)) || 0);
  return greatest;
}

export const staysExact = (model: Model) => !isFloat(model.dtype) || greatestOf(model) <= GREATEST_FLOAT;

/** Bit for bit, but for the sign of a zero, which sums and extremes leave open. */
function compare(name: string, found: ArrayLike<number | bigint>, expected: Model["values"]): void {
  if (found.length !== expected.length) throw new Error(`${name} has ${found.length} values, not ${expected.length}`);
  for (let i = 0; i < expected.length; i++) {
    // biome-ignore lint/suspicious/noDoubleEquals: it compares numbers, bigints and booleans exactly
    if (found[i] != expected[i] && !(Number.isNaN(found[i]) && Number.isNaN(expected[i])))
      throw new Error(`element ${i} of ${name} is ${found[i]}, not ${expected[i]}`);
  }
}

/** The state of a program that runs on a device and on the model together. */
export class Program {
  readonly variables: Variable[] = [];
  readonly listing: string[] = [];
  /** Draws what kernels are specialised on. A family of programs shares these draws, and so its kernels. */
  form: RandomSource = randomSource(0);
  private readonly reads: Promise<unknown>[] = [];

  constructor(
    readonly device: DeviceName,
    readonly float: FloatType,
    /** Draws what is this program's alone: lengths, data, scalars, indices, and when to collect. */
    readonly own: RandomSource,
  ) {}

  /** Recent variables are the likeliest, so that expressions grow. */
  pick(suits: (variable: Variable) => boolean = () => true): Variable | undefined {
    const suitable = this.variables.filter(suits);
    return suitable[Math.floor(Math.sqrt(this.form.unit()) * suitable.length)];
  }

  upload(model: Model): lw.NDArray {
    const { dtype, shape, values } = model;
    return lw.array(toTypedArray(values, dtype), { dtype, shape, device: this.device });
  }

  input(dtype: DType, shape: Shape): Variable {
    const seed = this.own.integer(0, 2 ** 30);
    const model = wholeNumbers(dtype, shape, seed);
    const gapCount = isFloat(dtype) ? this.own.pick([0, 0, 0, 0, 0, 0, 1, 3]) : 0;
    const gaps = range(gapCount).map(() => shape.map((length) => this.own.integer(0, length - 1)));
    for (const index of gaps) model.set(index, Model.of(dtype, [Number.NaN], []));
    const sets = gaps.map((index) => `.set(${index}, NaN)`).join("");
    return this.define(`wholeNumbers("${dtype}", [${shape}], ${seed})${sets}`, model, () => this.upload(model));
  }

  /** A plain number, or a corner of some variable that broadcasts to the shape. */
  operandFor({ dtype, shape }: Model): Operand {
    const other = this.pick(({ model }) => model.shape.length <= shape.length && sizeOf(model.shape) > 0);
    if (!other || this.form.unit() < 0.2) {
      const value = this.own.integer(isUnsigned(dtype) ? 0 : -9, 9);
      return { name: String(value), array: value, model: Model.of(dtype === "bool" ? "int64" : dtype, [value], []) };
    }
    const { name, array, model } = other;
    const lengths = shape.slice(shape.length - model.shape.length);
    if (String(model.shape) === String(lengths)) return other;
    const fromEnd = this.form.unit() < 0.5;
    const index = lengths.map((length, axis) => {
      const kept = model.shape[axis] >= length && length > 0 ? length : 1;
      return fromEnd ? `-${kept}:` : `:${kept}`;
    });
    return { name: `${name}.get(${written(index)})`, array: array.get(...index), model: model.get(...index) };
  }

  /** The line is listed before it runs, so that it shows if it throws. */
  define(expression: string, model: Model, make: () => lw.NDArray, isReadOnly = false): Variable {
    const name = `v${this.listing.length}`;
    this.listing.push(`const ${name} = ${expression}; // ${model.dtype} [${model.shape}]`);
    const array = make();
    if (array.dtype !== model.dtype || String(array.shape) !== String(model.shape))
      throw new Error(`${name} is ${array.dtype} [${array.shape}]`);
    const variable = { name, array, model, isReadOnly };
    this.variables.push(variable);
    return variable;
  }

  /** Defines a result unless it would leave the range in which floats are exact. */
  defineIfExact(expression: string, model: Model, make: () => lw.NDArray): Variable | undefined {
    return staysExact(model) ? this.define(expression, model, make) : undefined;
  }

  perform(statement: string, action: () => unknown): void {
    this.listing.push(`${statement};`);
    action();
  }

  remove(variable: Variable): void {
    this.variables.splice(this.variables.indexOf(variable), 1);
  }

  check({ name, array, model }: Variable): void {
    this.perform(`${name}.toTypedArray()`, () => compare(name, array.toTypedArray(), model.values));
  }

  /** The read must give the values of now, whatever happens before it is awaited. */
  startRead({ name, array, model }: Variable): void {
    const { values } = model;
    this.perform(`reads.push(${name}.read())`, () => {
      const outcome = array.read().then((found) => compare(`${name}.read()`, found, values));
      this.reads.push(outcome.catch((error) => error));
    });
  }

  async finishReads(): Promise<void> {
    this.listing.push("await Promise.all(reads);");
    const failure = (await Promise.all(this.reads.splice(0))).find(Boolean);
    if (failure) throw failure;
  }
}

/** Arguments as they are typed, with long lists cut short. */
export const written = (values: readonly unknown[]): string =>
  values.map((value) => JSON.stringify(value).replace(/^(.{60}).{4,}$/, "$1…")).join(", ");
