import { isFloat, type Memory, type Term } from "@lanewise/compiler";
import type { Blas, BlasMatrix, Gemm, ProductSize } from "../device/driver.ts";
import type { Runtime } from "../device/runtime.ts";
import { counters } from "../device/stats.ts";
import { type DType, isInexact } from "../dtypes.ts";
import { Loops } from "../kernels/loops.ts";
import { type NestForm, nestOver } from "../kernels/nest.ts";
import { addTerms, multiplyTerms, sum } from "../kernels/reducers.ts";
import type { Source } from "../kernels/template.ts";
import { type Layout, pickAxes } from "../layout/layout.ts";
import { axesOf, sizeOf } from "../layout/shape.ts";
import type { Buffer, Region } from "../memory/buffer.ts";
import { mergeParts } from "./reduction.ts";
import type { Factor, ProductJob, Schedules } from "./schedules.ts";

const LARGEST_BLAS_INTEGER = 2 ** 31 - 1;
/** Outputs this few leave most of a device idle, so the inner dimension is split as well. */
const FEW_OUTPUTS = 2 ** 14;
const SHORTEST_PART = 2048;
const MOST_PARTIALS = 2 ** 20;

/** Of factors that have the same batch axes, and then two more. */
export function productSizeOf(a: Layout, b: Layout): ProductSize {
  const [m, k] = a.shape.slice(-2);
  return { m, k, n: b.shape[b.shape.length - 1], batches: sizeOf(a.shape.slice(0, -2)) };
}

export function blasFor(runtime: Runtime, dtype: DType, size: ProductSize): Blas<unknown> | undefined {
  const fits = isFloat(dtype) && Math.max(size.m, size.n, size.k, size.batches) <= LARGEST_BLAS_INTEGER;
  return fits ? runtime.withRoom(() => runtime.driver.blasFor(size)) : undefined;
}

/** A stack of matrices as flags and a leading dimension, if BLAS can address it so. */
export function blasLayoutOf({
  shape,
  strides,
}: Layout): Pick<BlasMatrix<unknown>, "transposed" | "leading"> | undefined {
  if (strides.some((stride, axis) => stride < 0 && shape[axis] > 1)) return undefined;
  for (const transposed of [false, true]) {
    const [outer, inner] = transposed ? [shape.length - 1, shape.length - 2] : [shape.length - 2, shape.length - 1];
    const leading = shape[outer] === 1 ? shape[inner] : strides[outer];
    const isContiguous = shape[inner] === 1 || strides[inner] === 1;
    if (isContiguous && leading >= shape[inner] && leading <= LARGEST_BLAS_INTEGER) return { transposed, leading };
  }
  return undefined;
}

/** Multiplies non-empty stacks of matrices with the same batch axes, by the vendor's library or by generated code. */
export function multiply(runtime: Runtime, schedules: Schedules, a: Region, b: Region, output: Buffer): void {
  const size = productSizeOf(a, b);
  const batchShape = a.shape.slice(0, -2);
  const batchAxes = axesOf(batchShape);
  const batch = nestOver(batchShape, batchAxes, [pickAxes(a, batchAxes), pickAxes(b, batchAxes)]);

  const blas = batch.extents.length === 1 && blasFor(runtime, output.dtype, size);
  const [aLayout, bLayout] = [blasLayoutOf(a), blasLayoutOf(b)];
  if (blas && aLayout && bLayout) {
    const [aStride, bStride] = batch.strides[0];
    const call: Gemm<unknown> = {
      ...size,
      dtype: output.dtype as "float32" | "float64",
      a: { memory: a.buffer.memory, offset: a.offset, batchStride: aStride, ...aLayout },
      b: { memory: b.buffer.memory, offset: b.offset, batchStride: bStride, ...bLayout },
      c: { memory: output.memory, offset: 0, batchStride: size.m * size.n, transposed: false, leading: size.n },
    };
    if (blas.accepts?.(call) !== false) {
      runtime.withRoom(() => blas.gemm(call));
      counters.launches++;
      return;
    }
  }

  const mostParts = output.size > FEW_OUTPUTS ? 1 : Math.floor(MOST_PARTIALS / output.size);
  const partLength = Math.max(SHORTEST_PART, Math.ceil(size.k / mostParts));
  const parts = Math.ceil(size.k / partLength);
  const target = parts === 1 ? output : runtime.allocate(output.dtype, parts * output.size);
  schedules.product(runtime, { ...size, a: factorOf(a), b: factorOf(b), batch, partLength, parts, output: target });
  if (parts > 1) mergeParts(runtime, schedules, [target], { reducer: sum(output.dtype), divisor: 1, output });
}

function factorOf({ buffer, offset, strides }: Region): Factor {
  const [rowStride, columnStride] = strides.slice(-2);
  return { buffer, offset, rowStride, columnStride };
}

export interface ProductVariant {
  readonly dtype: DType;
  readonly batch: NestForm;
}

export function multiplyAdd(a: Term, b: Term, total: Term): Term {
  return isInexact(a.type as DType) ? a.mulAdd(b, total) : addTerms(multiplyTerms(a, b), total);
}

/** One matrix of a product, as a kernel sees it. */
export interface MatrixSource {
  readonly memory: Memory;
  at(row: Term, column: Term): Term;
}

/** The block of one result matrix, and the stretch of the inner dimension, that a group computes. */
export interface ProductTile {
  readonly a: MatrixSource;
  readonly b: MatrixSource;
  readonly c: MatrixSource;
  readonly rows: [begin: Term, end: Term];
  readonly columns: [begin: Term, end: Term];
  readonly depth: [begin: Term, end: Term];
}

export function tileCount({ m, n, batches, parts }: ProductJob, tileRows: number, tileColumns: number): number {
  return parts * batches * Math.ceil(m / tileRows) * Math.ceil(n / tileColumns);
}

/** Finds the group's tile, in a launch of `tileCount` groups. */
export function locateTile(
  source: Source<ProductJob>,
  { dtype, batch }: ProductVariant,
  tile: { readonly rows: number; readonly columns: number; readonly bIsContiguous?: boolean },
): ProductTile {
  const { builder } = source;
  const [m, n, k, batches, partLength] = (["m", "n", "k", "batches", "partLength"] as const).map((name) =>
    source.index(name, (job) => job[name]),
  );
  let rest = builder.position("group");
  const takeRange = (length: Term, step: number): [Term, Term] => {
    const count = length.add(step - 1).div(step);
    const begin = rest.rem(count).mul(step);
    rest = rest.div(count);
    return [begin, begin.add(step).min(length)];
  };
  const [columns, rows] = [takeRange(n, tile.columns), takeRange(m, tile.rows)];
  const first = rest.div(batches).mul(partLength);

  const names = ["a", "b"] as const;
  const starts = names.map((name) => source.index(`${name}Offset`, (job) => job[name].offset));
  const offsets = new Loops(source, "batch", batch, (job) => job.batch).locate(starts, rest.rem(batches));
  const [a, b] = names.map((name, factor): MatrixSource => {
    const rowStride = source.index(`${name}Row`, (job) => job[name].rowStride);
    const columnStride =
      name === "b" && tile.bIsContiguous ? 1 : source.index(`${name}Column`, (job) => job[name].columnStride);
    return {
      memory: source.buffer(name, dtype, (job) => job[name].buffer),
      at: (row, column) => offsets[factor].add(row.mul(rowStride)).add(column.mul(columnStride)),
    };
  });
  const firstRow = rest.mul(m);
  const c: MatrixSource = {
    memory: source.buffer("c", dtype, (job) => job.output),
    at: (row, column) => firstRow.add(row).mul(n).add(column),
  };
  return { a, b, c, rows, columns, depth: [first, first.add(partLength).min(k)] };
}
