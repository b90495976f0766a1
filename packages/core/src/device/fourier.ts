/**
 * `complex` takes complex numbers to complex ones. `fromReal` takes `n` real numbers along the last axis to the first
 * `floor(n / 2) + 1` of their spectrum, and is always forward. `toReal` is its opposite, and always inverse.
 */
export type FourierKind = "complex" | "fromReal" | "toReal";

/**
 * Where the input or the output lies. With the transformed axes flattened in row-major order, element `i` of transform
 * `b` is at `b * distance + i * stride`. Both are positive, and count this side's own elements, real or complex. The
 * complex side of a real transform has `floor(n / 2) + 1` elements along its last axis. No two elements coincide.
 */
export interface FourierLayout {
  readonly stride: number;
  readonly distance: number;
}

/** All that a plan depends on. No transform is scaled: the inverse only has the positive sign in its exponent. */
export interface FourierProblem {
  readonly kind: FourierKind;
  /** The type of a real element, and of a complex one's parts. */
  readonly precision: "float32" | "float64";
  /** One to three lengths, outermost first, and exactly one for `toReal`. Each is 2 or more, and is the real side's. */
  readonly lengths: readonly number[];
  /** One or more. Like the other numbers here it may pass 31 bits, so a library with that limit must look. */
  readonly batches: number;
  readonly input: FourierLayout;
  readonly output: FourierLayout;
}

/** Where the first transform starts. The offset counts the side's own elements, and is even on a real side. */
export interface FourierPlace<Memory> {
  readonly memory: Memory;
  readonly offset: number;
}

/** The input and the output are never the same memory. */
export interface FourierCall<Memory> {
  /** Always false for `fromReal`, and true for `toReal`. */
  readonly inverse: boolean;
  /**
   * It must stay as it is, except for `toReal`. That gets a private copy which it may overwrite, and in which the first
   * element of each transform, and the last one if the length is even, has no imaginary part.
   */
  readonly input: FourierPlace<Memory>;
  readonly output: FourierPlace<Memory>;
  /** `workBytes` of the pool's memory, for this call alone, or nothing if it needs none. It starts uninitialised. */
  readonly work: Memory | undefined;
}

export interface FourierPlan<Memory> {
  readonly workBytes: number;
  /** Queues the transforms, in order with the device's other work. */
  run(call: FourierCall<Memory>): void;
}

/** A vendor's FFT. It keeps its plans in a `BoundedCache`, which it clears in `teardown.releaseLibraries`. */
export interface Fourier<Memory> {
  /**
   * A plan that is run at once, before another is asked for, or nothing to leave the problem to the generated kernels.
   * After an `OutOfMemoryError`, the pool is trimmed and the plan is asked for once more.
   */
  plan(problem: FourierProblem): FourierPlan<Memory> | undefined;
}

/** A text that two problems share only if they are the same. */
export const fourierKey = ({ kind, precision, lengths, batches, input, output }: FourierProblem): string =>
  `${kind} ${precision} ${lengths} ${batches} ${input.stride} ${input.distance} ${output.stride} ${output.distance}`;
