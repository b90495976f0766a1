import type { Nest } from "../kernels/nest.ts";
import type { Buffer } from "../memory/buffer.ts";

// A pass copies lines of numbers to scratch memory, transforms them there in place, and copies them out. Memory is
// counted in real numbers throughout. In scratch these are called slots, and point `j` is the slots `2j` and `2j + 1`.

export type Precision = "float32" | "float64";

/** The radices whose butterflies are straight code. Any other is a prime up to the largest, and a loop. */
export const UNROLLED_RADICES = [8, 4, 2, 3, 5, 7];
export const LARGEST_RADIX = 97;

/** Which butterflies a kernel has: only the even ones, all the unrolled ones, or the loop too. */
export type Repertoire = "even" | "unrolled" | "all";

/**
 * What a real transform does besides a complex one. An even length is transformed as half as many complex numbers, which
 * are untangled afterwards or tangled before. An odd one is transformed whole, from a spectrum that is mirrored first.
 */
export type RealStep = "none" | "untangle" | "tangle" | "mirror";

/**
 * A stage is these numbers in a plan's `indices`. From the slot `first` on, it takes `blocks` runs of `radix * span`
 * points each to `radix` runs of `span`. Its twiddles are in `roots`, after the butterfly's own if that is a loop.
 */
export const STAGE_FIELDS = ["radix", "first", "blocks", "span", "roots"] as const;

/** In place of a radix: multiplies a convolution's first transform by `spectrum`, on its way to the second. */
export const FILTER_STAGE = 0;

/** Bluestein's method: a transform is a convolution with a chirp. */
export interface Convolution {
  readonly length: number;
  readonly chirp: Buffer;
  readonly spectrum: Buffer;
}

/** How to transform one line. Kernels read it as data, so that a new length needs no new code. */
export interface LinePlan {
  readonly precision: Precision;
  readonly repertoire: Repertoire;
  readonly realStep: RealStep;
  /** The length of the complex transform. */
  readonly points: number;
  /** How many slots a line needs, and the run of them that the input fills. */
  readonly slots: number;
  readonly entry: number;
  readonly entrySlots: number;
  readonly stages: number;
  /** The stages; from `exitsAt`, the slot of each output number; from `binsAt`, that of each bin of a convolution. */
  readonly indices: Buffer;
  readonly exitsAt: number;
  readonly binsAt: number;
  /** Those of the real step, and then those of the stages. */
  readonly roots: Buffer;
  readonly convolution: Convolution | undefined;
}

/**
 * The factors between two passes of a long transform. That of bin `k` in line `j` is the product of two that are exact to
 * rounding: `coarse[j / period][k]`, and `fine[j % period / lanes][k][part][j % lanes]`.
 */
export interface Twiddles {
  readonly coarse: Buffer;
  readonly fine: Buffer;
  readonly period: number;
  readonly lanes: number;
}

/** Of a line's `count` numbers, number `s` is at `offset + floor(s / 2) * step + s % 2 * gap`. */
export interface PassSide {
  readonly buffer: Buffer;
  readonly offset: number;
  readonly step: number;
  readonly gap: number;
  readonly count: number;
}

/** The output may be the input itself. What the input lacks is zero. */
export interface FourierPass {
  readonly plan: LinePlan;
  readonly input: PassSide;
  readonly output: PassSide;
  /** 2 if the input's numbers are real parts alone, and otherwise 1. */
  readonly spacing: number;
  /** Its accesses are the input, the output, and a line's number for `twiddles`. Tiles lie along the inner loop. */
  readonly lines: Nest;
  readonly twiddles: Twiddles | undefined;
  readonly scale: number;
}

/** What the planning needs to know of a device. All but `lanes` count the points of one line. */
export interface FourierLimits {
  /** The most that scratch holds, with one to spare. */
  readonly points: number;
  /** The most at which it holds all the lines that are best taken together. */
  readonly bundledPoints: number;
  /** The most at which lines that lie side by side are still read in long enough runs. */
  readonly columnPoints: number;
  /** The most that stay in the nearest cache. */
  readonly cachePoints: number;
  /** The most at which one pass over fewer lines than `lanes` beats two over many. */
  readonly lonePoints: number;
  /** How many neighbouring lines are best taken together. */
  readonly lanes: number;
}
