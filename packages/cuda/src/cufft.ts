import {
  BoundedCache,
  bytesOf,
  type Fourier,
  type FourierCall,
  type FourierPlan,
  type FourierProblem,
  fourierKey,
  orFallback,
  sizeOf,
} from "@lanewise/core";
import type { SharedLibrary } from "@lanewise/native";
import { CUFFT, CUFFT_LIBRARY, type CufftFunction } from "./cufft-library.ts";
import { LibraryApi } from "./libraries.ts";
import type { Queue } from "./queue.ts";

const MOST_PLANS = 64;
const MOST_TABLE_BYTES = 256 * 2 ** 20;
/** cuFFT does not say what a plan holds. A convolution for an awkward length has tables of a few times that length. */
const TABLE_ELEMENTS_PER_POINT = 4;

const TYPES = {
  complex: { float32: "C2C", float64: "Z2Z" },
  fromReal: { float32: "R2C", float64: "D2Z" },
  toReal: { float32: "C2R", float64: "Z2D" },
} as const;

interface Plan extends FourierPlan<number> {
  readonly handle: number;
  readonly tableBytes: number;
}

/** The embedding, stride and distance of the input, and then of the output. */
function layoutsOf({ kind, lengths, input, output }: FourierProblem): unknown[] {
  const halved = lengths.with(-1, Math.floor(lengths[lengths.length - 1] / 2) + 1);
  const sides = [
    { ...input, shape: kind === "toReal" ? halved : lengths },
    { ...output, shape: kind === "fromReal" ? halved : lengths },
  ];
  // No embeddings mean the basic layout, which cuFFT's fastest kernels are for.
  const isPacked = sides.every(({ stride, distance, shape }) => stride === 1 && distance === sizeOf(shape));
  return sides.flatMap(({ stride, distance, shape }) => [
    isPacked ? null : BigInt64Array.from(shape, BigInt),
    stride,
    distance,
  ]);
}

/** Transforms on one stream. Plans own no work area: each run borrows one from the pool. */
export class Cufft implements Fourier<number> {
  private readonly api: LibraryApi<CufftFunction>;
  private readonly queue: Queue;
  /** Null for a problem that cuFFT has refused. */
  private readonly plans = new BoundedCache<Plan | null>({
    count: MOST_PLANS,
    bytes: MOST_TABLE_BYTES,
    bytesOf: (plan) => plan?.tableBytes ?? 0,
    release: (plan) => {
      if (!plan) return;
      // Queued work may still read its tables.
      this.queue.context.drain();
      this.api.release("cufftDestroy", plan.handle);
    },
  });

  constructor(file: SharedLibrary, queue: Queue) {
    this.api = new LibraryApi(CUFFT_LIBRARY, file, queue.context);
    this.queue = queue;
  }

  plan(problem: FourierProblem): FourierPlan<number> | undefined {
    const make = (): Plan | null =>
      orFallback(`An FFT of [${problem.lengths.join(", ")}] will use generated code`, () => this.make(problem));
    return this.plans.get(fourierKey(problem), make) ?? undefined;
  }

  release(): void {
    this.plans.clear();
  }

  private make(problem: FourierProblem): Plan {
    const { api } = this;
    const { kind, precision, lengths, batches } = problem;
    const type = CUFFT[`CUFFT_${TYPES[kind][precision]}`];
    const sizes = [lengths.length, BigInt64Array.from(lengths, BigInt)];
    const workBytes = [0];
    const handle = Number(api.create("cufftCreate", "cufftDestroy"));
    try {
      api.call("cufftSetAutoAllocation", handle, 0);
      api.call("cufftMakePlanMany64", handle, ...sizes, ...layoutsOf(problem), type, batches, workBytes);
      api.call("cufftSetStream", handle, this.queue.context.stream);
    } catch (error) {
      api.release("cufftDestroy", handle);
      throw error;
    }
    const points = lengths.reduce((sum, length) => sum + length);
    return {
      handle,
      tableBytes: TABLE_ELEMENTS_PER_POINT * points * 2 * bytesOf(precision),
      workBytes: Number(workBytes[0]),
      run: (call) => this.run(handle, problem, call),
    };
  }

  private run(handle: number, { kind, precision }: FourierProblem, call: FourierCall<number>): void {
    const { inverse, input, output, work } = call;
    const from = input.memory + input.offset * bytesOf(precision) * (kind === "fromReal" ? 1 : 2);
    const to = output.memory + output.offset * bytesOf(precision) * (kind === "toReal" ? 1 : 2);
    const direction = kind === "complex" ? [inverse ? CUFFT.CUFFT_INVERSE : CUFFT.CUFFT_FORWARD] : [];
    if (work !== undefined) this.api.call("cufftSetWorkArea", handle, work);
    this.api.call(`cufftExec${TYPES[kind][precision]}`, handle, from, to, ...direction);
  }
}
