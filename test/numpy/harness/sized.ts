import { type ArrayOptions, Draw } from "./draw.ts";
import type { Input } from "./input.ts";

export type SizedOptions = Pick<ArrayOptions, "dtype" | "range" | "values">;

/** A source of arguments for timing, of about `n` elements. They are float64 from 0 to 1 by default. */
export class Sized {
  /** The side of a square matrix of about `n` elements. */
  readonly side: number;
  readonly #made = new Map<string, Input>();
  readonly #taken = new Set<Input>();

  constructor(
    readonly n: number,
    readonly isStrided = false,
    readonly hasFloat64 = true,
  ) {
    this.side = Math.round(Math.sqrt(n));
  }

  /** Starts on another case, which may have the arrays of earlier ones again. */
  next(): this {
    this.#taken.clear();
    return this;
  }

  array(shape: readonly number[], { dtype = "float64", range = [0, 1], values }: SizedOptions = {}): Input {
    let key = JSON.stringify([shape, dtype, range]);
    while (this.#taken.has(this.#made.get(key) as Input)) key += "'";
    const view = !this.isStrided ? "contiguous" : shape.length > 1 ? "transposed" : "sliced";
    const make = () => new Draw(key, this.hasFloat64).array({ shape, dtype, range, values, view });
    if (values) return make();
    const input = this.#made.get(key) ?? make();
    this.#made.set(key, input);
    this.#taken.add(input);
    return input;
  }

  vector(options?: SizedOptions): Input {
    return this.array([this.n], options);
  }

  matrix(options?: SizedOptions): Input {
    return this.array([this.side, this.side], options);
  }
}
