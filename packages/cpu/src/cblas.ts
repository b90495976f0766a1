import type { HostCode, HostCompiler } from "@lanewise/compiler";
import {
  type Blas,
  type BlasMatrix,
  bytesOf,
  cachedCode,
  configuredLibrary,
  type Encoding,
  type Gemm,
} from "@lanewise/core";
import { findConfiguredLibrary, type LibraryReport, type SharedLibrary } from "@lanewise/native";
import type { Queue } from "./queue.ts";

const CANDIDATES =
  process.platform === "darwin" ? ["/System/Library/Frameworks/Accelerate.framework/Accelerate"] : ["libopenblas.so.0"];

// From cblas.h.
const ROW_MAJOR = 101;
const NO_TRANSPOSE = 111;
const TRANSPOSE = 112;

/** A share of one product is worth a thread from about this many multiplications. */
const SHARE_WORK = 2 ** 19;
const SHORTEST_SHARE = 32;

function configurationOf(library: SharedLibrary): string | undefined {
  return library.has("openblas_get_config")
    ? library.bind({ openblas_get_config: "const char *()" }).openblas_get_config()
    : undefined;
}

const isUsable = (library: SharedLibrary): boolean =>
  library.has("cblas_sgemm") && library.has("cblas_dgemm") && !configurationOf(library)?.includes("USE64BITINT");

let found: SharedLibrary | null | undefined;

/** The CBLAS that `LANEWISE_BLAS` names, or else the system's. */
export function findCblas(): SharedLibrary | null {
  if (found === undefined) {
    const description = "a CBLAS with 32-bit integers";
    found =
      configuredLibrary(() => findConfiguredLibrary("LANEWISE_BLAS", CANDIDATES, { description, isUsable })) ?? null;
  }
  return found;
}

export function reportCblas(): LibraryReport | null {
  const library = findCblas();
  if (!library) return null;
  const path = library.pathOf("cblas_sgemm");
  const otherwise = path.includes("/Accelerate.framework/") ? "Accelerate" : "unknown";
  return { path, version: configurationOf(library)?.split(" ", 2).join(" ") ?? otherwise };
}

const PARAMETERS = [
  ...["routine", "a", "b", "c", "transposeA", "transposeB", "m", "n", "k", "leadingA", "leadingB", "leadingC"],
  // A task's batch, and its block of C. Steps are in bytes.
  ...[
    "blocks",
    "blocksAcross",
    "blockRows",
    "blockColumns",
    "batchA",
    "batchB",
    "batchC",
    "rowA",
    "rowC",
    "columnB",
    "columnC",
  ],
];

/** A task that calls `cblas_?gemm` for one block of one product. It is LLVM assembly, since our IR cannot call out. */
export function gemmTask(float: string): string {
  const loads = PARAMETERS.map(
    (parameter, slot) => `%${parameter}.at = getelementptr i64, ptr %arguments, i64 ${slot}
  %${parameter} = load i64, ptr %${parameter}.at`,
  );
  const narrow = ["transposeA", "transposeB", "rows", "columns", "k", "leadingA", "leadingB", "leadingC"];
  const address = (matrix: string, steps: string[][]): string =>
    steps
      .map(
        ([count, step], at) => `%${matrix}.by${at} = mul i64 %${count}, %${step}
  %${matrix}.${at + 1} = add i64 %${at === 0 ? matrix : `${matrix}.${at}`}, %${matrix}.by${at}`,
      )
      .concat(`%${matrix}.pointer = inttoptr i64 %${matrix}.${steps.length} to ptr`)
      .join("\n  ");
  return `declare i64 @llvm.smin.i64(i64, i64)
define void @gemm(ptr %arguments, i64 %task) nounwind {
  ${loads.join("\n  ")}
  %batch = udiv i64 %task, %blocks
  %block = urem i64 %task, %blocks
  %down = udiv i64 %block, %blocksAcross
  %across = urem i64 %block, %blocksAcross
  %top = mul i64 %down, %blockRows
  %left = mul i64 %across, %blockColumns
  %below = sub i64 %m, %top
  %beside = sub i64 %n, %left
  %rows = call i64 @llvm.smin.i64(i64 %below, i64 %blockRows)
  %columns = call i64 @llvm.smin.i64(i64 %beside, i64 %blockColumns)
  ${address("a", [
    ["batch", "batchA"],
    ["top", "rowA"],
  ])}
  ${address("b", [
    ["batch", "batchB"],
    ["left", "columnB"],
  ])}
  ${address("c", [
    ["batch", "batchC"],
    ["top", "rowC"],
    ["left", "columnC"],
  ])}
  ${narrow.map((value) => `%${value}.32 = trunc i64 %${value} to i32`).join("\n  ")}
  %gemm = inttoptr i64 %routine to ptr
  call void %gemm(i32 ${ROW_MAJOR}, i32 %transposeA.32, i32 %transposeB.32, i32 %rows.32, i32 %columns.32, i32 %k.32,
    ${float} 1.0, ptr %a.pointer, i32 %leadingA.32, ptr %b.pointer, i32 %leadingB.32, ${float} 0.0, ptr %c.pointer, i32 %leadingC.32)
  ret void
}`;
}

const ENCODINGS: Encoding[] = PARAMETERS.map(() => "integer");

/**
 * Products by CBLAS, as jobs on our queue. OpenBLAS is held to one thread and given a block of the result on each of
 * ours: its own threads would spin for the cores that the next kernel needs.
 */
export class Cblas implements Blas<number> {
  private readonly library: SharedLibrary;
  private readonly compiler: HostCompiler;
  private readonly queue: Queue;
  private readonly threads: number;
  private readonly routines = new Map<string, { readonly address: number; readonly task: HostCode }>();

  constructor(library: SharedLibrary, compiler: HostCompiler, queue: Queue) {
    this.library = library;
    this.compiler = compiler;
    this.queue = queue;
    this.threads = library.has("openblas_set_num_threads") ? queue.threads : 1;
    if (library.has("openblas_set_num_threads"))
      library.bind({ openblas_set_num_threads: "void (int)" }).openblas_set_num_threads(1);
  }

  gemm({ dtype, m, n, k, batches, a, b, c }: Gemm<number>): void {
    const { address, task } = this.routineFor(dtype);
    const bytes = bytesOf(dtype);
    const shares = Math.max(1, Math.min(Math.ceil(this.threads / batches), Math.floor((m * n * k) / SHARE_WORK)));
    const [blockRows, blockColumns] = blockOf(m, n, shares);
    const blocksAcross = Math.ceil(n / blockColumns);
    const blocks = Math.ceil(m / blockRows) * blocksAcross;
    const matrices = [a, b, c];
    const rowStep = (x: BlasMatrix<number>): number => (x.transposed ? 1 : x.leading) * bytes;
    const columnStep = (x: BlasMatrix<number>): number => (x.transposed ? x.leading : 1) * bytes;
    const args = [
      address,
      ...matrices.map(({ memory, offset }) => memory + offset * bytes),
      ...[a, b].map(({ transposed }) => (transposed ? TRANSPOSE : NO_TRANSPOSE)),
      ...[m, n, k, a.leading, b.leading, c.leading, blocks, blocksAcross, blockRows, blockColumns],
      ...matrices.map(({ batchStride }) => batchStride * bytes),
      ...[rowStep(a), rowStep(c), columnStep(b), columnStep(c)],
    ];
    this.queue.submit(task.address, ENCODINGS, args, batches * blocks, (batches * m * n * k) / 4);
  }

  private routineFor(dtype: "float32" | "float64"): { readonly address: number; readonly task: HostCode } {
    let routine = this.routines.get(dtype);
    if (!routine) {
      const [symbol, float] = dtype === "float32" ? ["cblas_sgemm", "float"] : ["cblas_dgemm", "double"];
      const source = gemmTask(float);
      const task = this.compiler.load(source, cachedCode(this.compiler, source));
      routine = { address: this.library.addressOf(symbol) as number, task };
      this.routines.set(dtype, routine);
    }
    return routine;
  }
}

/** Cuts an m×n result into at most `shares` blocks, as many and as square as can be, since each packs its own factors. */
function blockOf(m: number, n: number, shares: number): [rows: number, columns: number] {
  const side = (length: number, pieces: number): number =>
    Math.min(length, Math.max(SHORTEST_SHARE, 16 * Math.ceil(length / pieces / 16)));
  let best: [number, number] = [m, n];
  const cost = ([rows, columns]: [number, number]): number => rows * columns + SHORTEST_SHARE * (rows + columns);
  for (let down = shares; down >= 1; down--) {
    const block: [number, number] = [side(m, down), side(n, Math.floor(shares / down))];
    if (cost(block) < cost(best)) best = block;
  }
  return best;
}
