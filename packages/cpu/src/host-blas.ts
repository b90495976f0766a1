import {
  type Blas,
  type BlasMatrix,
  type BlasProduct,
  type BlasRequest,
  bytesOf,
  columnMajorCall,
  type MatrixCall,
  type VectorCall,
} from "@lanewise/core";
import type { SharedLibrary } from "@lanewise/native";
import type { ForeignArgument, ForeignRun } from "./foreign-calls.ts";
import type { Queue } from "./queue.ts";

const TYPES: Record<string, { readonly letter: string; readonly Scalar: { of(...parts: number[]): ForeignArgument } }> =
  {
    float32: { letter: "s", Scalar: Float32Array },
    float64: { letter: "d", Scalar: Float64Array },
    complex64: { letter: "c", Scalar: Float32Array },
    complex128: { letter: "z", Scalar: Float64Array },
  };

/** With a shorter side, or less work, the library's packing costs more than its kernel saves. */
const SHORTEST_SIDE = 33;
const LEAST_WORK = 2 ** 18;
/** The generated kernels take complex numbers apart, so the library is ahead sooner. */
const LEAST_COMPLEX_WORK = 2 ** 12;
/** A vector's product with a smaller matrix is not worth loading a library for. Longer sums need a reduction's accuracy. */
const SHORTEST_GEMV_SIDE = 64;
const LONGEST_GEMV_SUM = 2 ** 14;
/** Below this side, mirroring and the library's slower edges cost what the triangle saves. */
const SHORTEST_SYRK_SIDE = 96;

/** A share of one product is worth a thread from about this many multiplications, or this many elements for `gemv`. */
const SHARE_WORK = 2 ** 19;
const SHARE_ELEMENTS = 2 ** 16;
const SHORTEST_SHARE = 32;
const RUNS_PER_THREAD = 4;

export function suitsHostBlas({ routine, dtype, m, n, k }: BlasRequest): boolean {
  if (!(dtype in TYPES)) return false;
  if (routine === "gemv") return Math.min(m * n, k) >= SHORTEST_GEMV_SIDE && k <= LONGEST_GEMV_SUM;
  if (dtype.startsWith("complex")) return Math.min(m, n) > 1 && m * n * k >= LEAST_COMPLEX_WORK;
  return Math.min(m, n) >= (routine === "syrk" ? SHORTEST_SYRK_SIDE : SHORTEST_SIDE) && m * n * k >= LEAST_WORK;
}

const operationOf = (x: BlasMatrix<number>): string => (x.conjugated ? "C" : x.transposed ? "T" : "N");

/** Where a stretch of an axis begins, and its length. */
type Stretch = readonly [first: number, length: number];

/** Cuts a length into at most `pieces` stretches, which suit the library's register blocks. */
function stretchesOf(length: number, pieces: number): Stretch[] {
  const step = Math.max(SHORTEST_SHARE, 16 * Math.ceil(length / pieces / 16));
  const stretches: Stretch[] = [];
  for (let first = 0; first < length; first += step) stretches.push([first, Math.min(step, length - first)]);
  return stretches;
}

/** Cuts an m×n result into at most `shares` blocks, as many and as square as can be, since each packs its own factors. */
function blocksOf(m: number, n: number, shares: number): Stretch[][] {
  const cost = ([[[, rows]], [[, columns]]]: Stretch[][]): number => rows * columns + SHORTEST_SHARE * (rows + columns);
  let best = [stretchesOf(m, 1), stretchesOf(n, 1)];
  for (let down = 1; down <= shares; down++) {
    const blocks = [stretchesOf(m, down), stretchesOf(n, Math.floor(shares / down))];
    if (cost(blocks) < cost(best)) best = blocks;
  }
  return best;
}

/** The runs of one product, in column-major terms. */
class Runs {
  readonly list: ForeignRun[] = [];
  private readonly routine: (name: string) => number;
  private readonly bytes: number;
  private readonly alpha: ForeignArgument;
  private readonly beta: ForeignArgument;

  constructor(addressOf: (symbol: string) => number, { dtype, alpha, beta }: BlasProduct<number>) {
    const { letter, Scalar } = TYPES[dtype];
    this.routine = (name) => addressOf(`${letter}${name}_`);
    this.bytes = bytesOf(dtype);
    this.alpha = Scalar.of(alpha, 0);
    this.beta = Scalar.of(beta, 0);
  }

  gemv({ m, n, a, x, xStep, y, yStep }: VectorCall<number>, shares: number): void {
    for (const [first, length] of stretchesOf(a.transposed ? n : m, shares)) {
      const size = a.transposed ? [m, length] : [length, n];
      const factors = [this.at(a, first, 0), a.leading, this.at(x, 0, 0), xStep];
      const result = { address: y.memory + (y.offset + first * yStep) * this.bytes };
      const args = [operationOf(a), ...size, this.alpha, ...factors, this.beta, result, yStep];
      this.list.push({ routine: this.routine("gemv"), args });
    }
  }

  gemm({ k, a, b, c }: MatrixCall<number>, [top, rows]: Stretch, [left, columns]: Stretch, entries: Stretch): void {
    const [entry, repeats] = entries;
    const factors = [this.at(a, top, 0, entry), a.leading, this.at(b, 0, left, entry), b.leading];
    const result = [this.beta, this.at(c, top, left, entry), c.leading];
    const args = [operationOf(a), operationOf(b), rows, columns, k, this.alpha, ...factors, ...result];
    this.list.push({ routine: this.routine("gemm"), args, repeats });
  }

  /** Squares above the diagonal first, since each is twice the work of a triangle on it. */
  syrk(call: MatrixCall<number>, shares: number): void {
    const { n, k, a, c } = call;
    const stretches = stretchesOf(n, shares === 1 ? 1 : Math.ceil(Math.sqrt(2 * shares)));
    for (const [at, rows] of stretches.entries()) {
      for (const columns of stretches.slice(at + 1)) this.gemm(call, rows, columns, [0, 1]);
    }
    for (const [first, side] of stretches) {
      const result = [this.beta, this.at(c, first, first), c.leading];
      const args = ["U", operationOf(a), side, k, this.alpha, this.at(a, first, 0), a.leading, ...result];
      this.list.push({ routine: this.routine("syrk"), args });
    }
  }

  /** An element of op(X). */
  private at(x: BlasMatrix<number>, row: number, column: number, entry = 0): ForeignArgument {
    const within = x.transposed ? row * x.leading + column : row + column * x.leading;
    const address = x.memory + (x.offset + entry * x.batchStride + within) * this.bytes;
    return { address, step: x.batchStride * this.bytes };
  }
}

/**
 * Products by the host's BLAS, as jobs on our queue. OpenBLAS is held to one thread and given a block of the result on
 * each of ours: its own threads would spin for the cores that the next kernel needs.
 */
export class HostBlas implements Blas<number> {
  readonly name: string;
  private readonly library: SharedLibrary;
  private readonly queue: Queue;
  private readonly isOpenBlas: boolean;
  private readonly addresses = new Map<string, number>();

  constructor(library: SharedLibrary, queue: Queue) {
    const isOpenBlas = library.has("openblas_set_num_threads");
    this.name = isOpenBlas ? "OpenBLAS" : "BLAS";
    this.library = library;
    this.queue = queue;
    this.isOpenBlas = isOpenBlas;
    if (isOpenBlas) library.bind({ openblas_set_num_threads: "void (int)" }).openblas_set_num_threads(1);
  }

  private get threads(): number {
    return this.isOpenBlas ? this.queue.threads : 1;
  }

  multiply(product: BlasProduct<number>): void {
    const { m, n, k, batches } = product;
    const call = columnMajorCall(product);
    const runs = new Runs(this.addressOf, product);
    const work = m * n * k * (product.dtype.startsWith("complex") ? 4 : 1);
    const worthShares = Math.floor(work / (call.routine === "gemv" ? SHARE_ELEMENTS : SHARE_WORK));
    const shares = Math.max(1, Math.min(Math.ceil(this.threads / batches), worthShares));
    if (call.routine === "gemv") runs.gemv(call, shares);
    else if (call.routine === "syrk") runs.syrk(call, shares);
    else {
      const [down, across] = blocksOf(call.m, call.n, shares);
      const step = this.threads === 1 ? batches : Math.ceil(batches / (RUNS_PER_THREAD * this.threads));
      for (let entry = 0; entry < batches; entry += step) {
        for (const rows of down) {
          for (const columns of across) runs.gemm(call, rows, columns, [entry, Math.min(step, batches - entry)]);
        }
      }
    }
    this.queue.call(runs.list, call.routine === "gemv" ? 2 * work : (batches * work) / 4);
  }

  private readonly addressOf = (symbol: string): number => {
    if (!this.addresses.has(symbol)) this.addresses.set(symbol, this.library.addressOf(symbol) as number);
    return this.addresses.get(symbol) as number;
  };
}
