import type { DeviceLike } from "../device/registry.ts";
import type { DefaultFloat } from "../dtypes.ts";
import * as draws from "../random/draws.ts";
import * as sampling from "../random/sampling.ts";
import { Stream } from "../random/stream.ts";
import { onValues } from "./face.ts";
import type { NDArray } from "./ndarray.ts";
import type * as T from "./static-types.ts";

/** A shape, which may be null or left out to take that of the parameters, and then options. */
type Ending<Given, Known> =
  [shape?: T.ShapeLike | null, options?: T.Exactly<Given, Known>] | [options: T.Exactly<Given, Known>];

/** The options of `uniform`. */
export interface UniformOptions extends T.CreationOptions {
  /** The least value. 0 by default. */
  readonly low?: T.Operand;
  /** The end, which is never drawn. 1 by default. */
  readonly high?: T.Operand;
}

/** The options of a distribution that has a scale. */
export interface ScaleOptions extends T.CreationOptions {
  /** What the standard distribution is multiplied by. 1 by default. */
  readonly scale?: T.Operand;
}

/** The options of `normal`. */
export interface NormalOptions extends ScaleOptions {
  /** 0 by default. */
  readonly mean?: T.Operand;
  /** The standard deviation, for which `scale` is NumPy's name. 1 by default. */
  readonly std?: T.Operand;
  /** NumPy's name for `mean`. */
  readonly loc?: T.Operand;
}

/** The options of `integers`. */
export interface IntegerOptions extends T.CreationOptions {
  /** Whether `high` may be drawn too. */
  readonly endpoint?: boolean;
}

/** The options of `permutation`. */
export interface PermutationOptions {
  /** The axis along which an array's members lie. 0 by default. */
  readonly axis?: number;
  /** Where the result goes, if the population is a count or plain data. */
  readonly device?: DeviceLike;
}

/** The options of `choice`. */
export interface ChoiceOptions extends PermutationOptions {
  /** Whether a member may be drawn again. True by default. */
  readonly replace?: boolean;
  /** Each member's probability. They are equal by default. */
  readonly p?: T.Operand | null;
}

/** A count stands for the positions below it. */
type Member<X> = X extends number | bigint ? "int64" : T.DTypeOf<X>;

/**
 * A sequence of draws, each independent of the others. The same seed and the same calls give the same values, up to
 * rounding, on every device. Parameters may be arrays that broadcast. Draws are lazy, and fuse into what consumes them.
 */
export class Generator {
  readonly #stream: Stream;

  constructor(seed?: number | bigint) {
    this.#stream = new Stream(seed);
  }

  /** Floats spread evenly from `low` up to but not including `high`. */
  uniform<const O extends UniformOptions = object>(
    ...args: Ending<O, UniformOptions>
  ): NDArray<T.Chosen<O, DefaultFloat>> {
    return this.#draw(draws.uniform, args);
  }

  /** Floats from the normal distribution with this `mean` and `std`. */
  normal<const O extends NormalOptions = object>(
    ...args: Ending<O, NormalOptions>
  ): NDArray<T.Chosen<O, DefaultFloat>> {
    return this.#draw(draws.normal, args);
  }

  /** Floats from the exponential distribution whose mean is `scale`. */
  exponential<const O extends ScaleOptions = object>(
    ...args: Ending<O, ScaleOptions>
  ): NDArray<T.Chosen<O, DefaultFloat>> {
    return this.#draw(draws.exponential, args);
  }

  /** Floats from the gamma distribution, whose mean is `concentration * scale`. NumPy calls the first its shape. */
  gamma<const O extends ScaleOptions = object>(
    concentration: T.Operand,
    ...args: Ending<O, ScaleOptions>
  ): NDArray<T.Chosen<O, DefaultFloat>> {
    return this.#draw(draws.gamma, [concentration, ...args]);
  }

  /** Whole numbers from `low` up to but not including `high`, all equally likely. Give bigints for ends beyond 2^53. */
  integers<const O extends IntegerOptions = object>(
    low: T.Operand,
    high: T.Operand,
    ...args: Ending<O, IntegerOptions>
  ): NDArray<T.Chosen<O, "int64">> {
    return this.#draw(draws.integers, [low, high, ...args]);
  }

  /** Counts from the Poisson distribution whose mean is `rate`. */
  poisson<const O extends T.CreationOptions = object>(
    rate: T.Operand,
    ...args: Ending<O, T.CreationOptions>
  ): NDArray<T.Chosen<O, "int64">> {
    return this.#draw(draws.poisson, [rate, ...args]);
  }

  /** The whole numbers below a count, or an array's members along `axis`, in a random order. */
  permutation<X extends T.Operand>(population: X, options?: PermutationOptions): NDArray<Member<X>> {
    return this.#draw(sampling.permutation, [population, options]);
  }

  /** A sample of the whole numbers below a count, or of an array's members along `axis`. The options are `replace` and `p`. */
  choice<X extends T.Operand>(population: X, ...args: Ending<ChoiceOptions, ChoiceOptions>): NDArray<Member<X>> {
    return this.#draw(sampling.choice, [population, ...args]);
  }

  #draw(operation: (stream: Stream, ...args: never[]) => unknown, args: unknown[]): NDArray<never> {
    return onValues(operation, [this.#stream, ...args]) as NDArray<never>;
  }
}

/** A generator on Philox4x32-10. The seed is a whole number below 2^64; without one, the system supplies it. */
export const generator = (seed?: number | bigint): Generator => new Generator(seed);
