import type { ProductSize } from "../device/blas.ts";
import type { Runtime } from "../device/runtime.ts";
import type { DType } from "../dtypes.ts";
import type { Fusion } from "../kernels/fusion.ts";
import type { Nest } from "../kernels/nest.ts";
import type { Program } from "../kernels/program.ts";
import type { Reducer } from "../kernels/reducers.ts";
import type { Buffer } from "../memory/buffer.ts";
import type { FourierLimits, FourierPass, Precision } from "./fourier-pass.ts";
import type { MirrorJob } from "./mirror.ts";
import type { ScanJob } from "./scan.ts";
import type { SortingSchedules, Span } from "./sorting.ts";
import type { TallyJob } from "./tally.ts";
import type { ThreadJob } from "./threads.ts";

/** One pass of a reduction. Both nests have one access more than the fusion: the output's. */
export interface ReductionPass {
  readonly fusion: Fusion;
  readonly program: Program;
  readonly reducer: Reducer;
  readonly divisor: number;
  readonly kept: Nest;
  readonly reduced: Nest;
  readonly outputCount: number;
  /** How many elements go into each output. */
  readonly count: number;
  /** Whether the largest input's neighbouring elements go into the same output. */
  readonly runsAlongReduced: boolean;
  /** Whether even a lone part gives its state, for a merge with other processes' states. */
  readonly keepsState: boolean;
  /**
   * Gives the buffers to write, once the schedule has split each output's elements into `parts`. For one part that is
   * the result. For more it is a buffer for each piece of the state, to hold the parts' outputs one after another.
   */
  outputsFor(parts: number): readonly Buffer[];
}

export interface Factor {
  readonly buffer: Buffer;
  readonly offset: number;
  readonly rowStride: number;
  readonly columnStride: number;
}

/** C = alpha·A·B + beta·C. The rows of C are contiguous. If there are several parts, their results follow each other. */
export interface ProductJob extends ProductSize {
  readonly dtype: DType;
  readonly a: Factor;
  readonly b: Factor;
  readonly c: Factor;
  /** Its accesses are those of `a`, `b` and `c`. */
  readonly batch: Nest;
  readonly conjugates: readonly [boolean, boolean];
  readonly alpha: number;
  readonly beta: 0 | 1;
  /** How the inner dimension is split. */
  readonly partLength: number;
  readonly parts: number;
}

/** Output `i` is the sum of `signal[start + i + j] * weights[j * step]`, over each `j` that stays within the signal. */
export interface ConvolutionJob {
  readonly signal: Span;
  readonly length: number;
  readonly start: number;
  readonly weights: Span;
  readonly taps: number;
  readonly step: number;
  readonly output: Buffer;
}

/** Runs programs that reduce rows and use the results. */
export interface RowSchedule {
  takes(length: number): boolean;
  /** Gives false, and runs nothing, if the rows do not lie along memory. `outputs` gives a buffer for each reduction. */
  run(runtime: Runtime, fusion: Fusion, outputs: () => readonly Buffer[]): boolean;
}

/** How a family of devices runs each kind of work. There is one for CPUs and one for all GPUs. No work is empty. */
export interface Schedules {
  /** Runs a program that stores its results, for each element, in any order. */
  map(runtime: Runtime, fusion: Fusion): void;
  /**
   * As `map`, and copies from `old` every element of the target's buffer that the store leaves out. The store's rows are
   * contiguous, and rise through the buffer.
   */
  mapOver?(runtime: Runtime, fusion: Fusion, old: Buffer): void;
  /** As `map`, in row-major order. A device with no use for a single thread leaves it out. */
  mapInOrder?(runtime: Runtime, fusion: Fusion): void;
  /** As `mapInOrder`, and each element sees what those before it have stored. */
  mapOneByOne?(runtime: Runtime, fusion: Fusion): void;
  /** The order of combining depends on the pass alone, so that results repeat bit for bit. */
  reduce(runtime: Runtime, pass: ReductionPass): void;
  readonly rows?: RowSchedule;
  /** The longest axis whose reduction is quicker written out for each result. */
  readonly longestUnrolled: number;
  /** As in `reduce`, the order of combining depends on the job alone. */
  scan(runtime: Runtime, job: ScanJob): void;
  tally(runtime: Runtime, job: TallyJob): void;
  readonly sorting: SortingSchedules;
  product(runtime: Runtime, job: ProductJob): void;
  mirror(runtime: Runtime, job: MirrorJob): void;
  convolve(runtime: Runtime, job: ConvolutionJob): void;
  fourier(runtime: Runtime, pass: FourierPass): void;
  readonly fourierLimits: Readonly<Record<Precision, FourierLimits>>;
  /** Runs a user's kernel. */
  threads(runtime: Runtime, job: ThreadJob): void;
  /** Whether a product that no vendor's routine takes does better as a reduction. */
  isSmallProduct(size: ProductSize): boolean;
  /** How much arithmetic on an element takes no longer than moving it. */
  readonly hiddenCost: number;
}
