import { ALL, COMPLEX, type DType, type Element, INEXACT, Input, isAmong, VIEWS, type View } from "./input.ts";

export interface ShapeOptions {
  /** The number of axes, or the least and the most. By default 0 to 3. */
  readonly ndim?: number | readonly [number, number];
  /** The shortest axis. By default 0. */
  readonly shortest?: number;
  /** The longest axis. By default most are under 8, and now and then one is in the hundreds or thousands. */
  readonly longest?: number;
}

export interface ArrayOptions extends ShapeOptions {
  readonly shape?: readonly number[];
  /** The dtype, or those to choose from. By default all. */
  readonly dtype?: DType | readonly DType[];
  /** The least and the greatest element. By default −10 and 10, so that integers repeat. */
  readonly range?: readonly [number, number];
  /** Whether NaN, infinities and signed zeros turn up in some float arrays. They do unless a range is given. */
  readonly special?: boolean;
  /** Whether the ends of the dtype's range turn up too. */
  readonly extreme?: boolean;
  /** The row-major elements, in place of random ones. */
  readonly values?: readonly Element[] | ((at: number) => Element);
  readonly view?: View;
  /** Rules out a broadcast view. */
  readonly writable?: boolean;
}

const SPECIAL = [Number.NaN, Infinity, -Infinity, 0, -0, 1, -1, 0.5, -2.5];

function extremesOf(dtype: DType): Element[] {
  if (dtype === "bool") return [];
  if (dtype === "float16") return [65504, -65504, 2 ** -14];
  if (dtype === "float32" || dtype === "complex64") return [3e38, -3e38, 1e-30];
  if (dtype === "float64" || dtype === "complex128") return [1e308, -1e308, 1e-300];
  const count = 2n ** BigInt(dtype.replace(/\D+/, ""));
  return dtype.startsWith("u") ? [count - 1n, count / 2n] : [count / 2n - 1n, -count / 2n];
}

/** A seeded source of arguments. */
export class Draw {
  #state = 0;

  constructor(
    seed: string,
    readonly hasFloat64 = true,
  ) {
    for (const letter of seed) this.#state = Math.imul(this.#state ^ letter.charCodeAt(0), 16777619);
  }

  /** A number from `low` up to `high`. */
  number(low = 0, high = 1): number {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return low + ((high - low) * ((bits ^ (bits >>> 16)) >>> 0)) / 2 ** 32;
  }

  /** A whole number from `least` to `most`, both included. */
  integer(least: number, most: number): number {
    return Math.floor(this.number(least, most + 1));
  }

  boolean(chance = 0.5): boolean {
    return this.number() < chance;
  }

  pick<const Item>(items: readonly Item[]): Item {
    return items[this.integer(0, items.length - 1)];
  }

  /** The numbers below `count`, in any order. */
  permutation(count: number): number[] {
    const order: number[] = [];
    for (let next = 0; next < count; next++) order.splice(this.integer(0, next), 0, next);
    return order;
  }

  /** One of the dtypes, narrowed if the device has no float64. */
  dtype(among: DType | readonly DType[] = ALL): DType {
    const dtype = typeof among === "string" ? among : this.pick(among);
    if (this.hasFloat64) return dtype;
    return dtype === "float64" ? "float32" : dtype === "complex128" ? "complex64" : dtype;
  }

  shape({ ndim = [0, 3], shortest = 0, longest }: ShapeOptions = {}): number[] {
    const [fewest, most] = typeof ndim === "number" ? [ndim, ndim] : ndim;
    const count = this.integer(this.boolean(0.7) ? Math.min(Math.max(fewest, 1), most) : fewest, most);
    const length = () => (this.boolean(0.04) ? shortest : this.integer(Math.max(shortest, 1), longest ?? shortest + 7));
    const shape = Array.from({ length: count }, length);
    if (longest === undefined && count > 0 && this.boolean(0.25))
      shape[this.integer(0, count - 1)] = shortest + this.integer(30, count === 1 ? 5000 : 300);
    return shape;
  }

  /** A shape that broadcasts to this one. */
  broadcastable(shape: readonly number[]): number[] {
    if (this.boolean()) return [...shape];
    return shape.slice(this.integer(0, shape.length)).map((length) => (this.boolean(0.3) ? 1 : length));
  }

  /** An axis of `x`, counted from either end. */
  axis({ ndim }: { ndim: number }): number {
    return this.integer(-ndim, ndim - 1);
  }

  /** What a reduction takes: null, an axis, or a list of them. */
  axes(x: { ndim: number }): null | number | number[] {
    if (x.ndim === 0 || this.boolean(0.25)) return null;
    return this.boolean(0.65) ? this.axis(x) : this.permutation(x.ndim).slice(0, this.integer(1, x.ndim));
  }

  array(options: ArrayOptions = {}): Input {
    const { values, writable } = options;
    const dtype = this.dtype(options.dtype);
    const shape = options.shape ?? this.shape(options);
    const views = VIEWS.filter((view) => view !== "broadcast" || !(values || writable));
    const view = options.view ?? this.pick(["contiguous", ...views]);
    if (!values) return new Input(dtype, shape, view, this.#elements(dtype, options));
    return new Input(dtype, shape, view, typeof values === "function" ? values : (at) => values[at]);
  }

  #elements(dtype: DType, { range, special = !range, extreme }: ArrayOptions): () => Element {
    const [low, high] = range ?? [-10, 10];
    const isInexact = isAmong(INEXACT, dtype);
    const unusual = [...(special && isInexact ? SPECIAL : []), ...(extreme ? extremesOf(dtype) : [])];
    const share = unusual.length > 0 ? this.pick([0, 0.05, 0.4]) : 0;
    const least = dtype.startsWith("u") ? Math.max(0, Math.ceil(low)) : Math.ceil(low);
    const part = (): Element => {
      if (share > 0 && this.boolean(share)) return this.pick(unusual);
      return isInexact ? this.number(low, high) : this.integer(least, Math.floor(high));
    };
    if (dtype === "bool") return () => this.boolean();
    return isAmong(COMPLEX, dtype) ? () => ({ re: part() as number, im: part() as number }) : part;
  }
}
