import { isComplex, isHalf } from "@lanewise/compiler";
import type { Blas, BlasMatrix, BlasProduct, BlasRoutine, ProductSize } from "../device/blas.ts";
import type { Runtime } from "../device/runtime.ts";
import { bytesOf, type DType, isInexact } from "../dtypes.ts";
import { moveLoop, type Nest, nestOver } from "../kernels/nest.ts";
import { sum } from "../kernels/reducers.ts";
import { isContiguous, type Layout, pickAxes, rowMajor, withLastTwoSwapped } from "../layout/layout.ts";
import { axesOf, sizeOf } from "../layout/shape.ts";
import { type Region, regionOf } from "../memory/buffer.ts";
import { extended } from "../records.ts";
import { mergeParts } from "./reduction.ts";
import type { Factor, Schedules } from "./schedules.ts";

const LARGEST_BLAS_INTEGER = 2 ** 31 - 1;
/** Batch axes that no one stride describes take several calls. More than these must each have this much work. */
const FEW_CALLS = 64;
const CALL_WORK = 2 ** 20;
/** Outputs this few leave most of a device idle, so the inner dimension is split as well. */
const FEW_OUTPUTS = 2 ** 14;
const SHORTEST_PART = 2048;
const MOST_PARTIALS = 2 ** 20;

/** What is known of a product beside its factors' layouts. */
export interface ProductForm {
  /** Whether the second factor is the transpose of the first. */
  readonly isGram: boolean;
  readonly conjugates: readonly [boolean, boolean];
  readonly tf32: boolean;
}

/** C = alpha·A·B + beta·C, for non-empty stacks with the same batch axes. C has a BLAS layout and overlaps no factor. */
export interface Product extends ProductForm {
  readonly a: Region;
  readonly b: Region;
  readonly c: Region;
  readonly alpha: number;
  readonly beta: 0 | 1;
}

/** Of factors that have the same batch axes, and then two more. */
export function productSizeOf(a: Layout, b: Layout): ProductSize {
  const [m, k] = a.shape.slice(-2);
  return { m, k, n: b.shape[b.shape.length - 1], batches: sizeOf(a.shape.slice(0, -2)) };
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
    const isDense = shape[inner] === 1 || strides[inner] === 1;
    if (isDense && leading >= shape[inner] && leading <= LARGEST_BLAS_INTEGER) return { transposed, leading };
  }
  return undefined;
}

export const transposedRegion = (x: Region): Region =>
  regionOf(x.buffer, extended(withLastTwoSwapped(x), { dtype: x.dtype }));

/** The routines that could compute a product, the best first. An inner product is a sum, and gets a sum's accuracy. */
function routinesFor(dtype: DType, { m, n, k, batches }: ProductSize, form: ProductForm): BlasRoutine[] {
  if (!isInexact(dtype) || m * n === 1 || Math.max(m, n, k, batches) > LARGEST_BLAS_INTEGER) return [];
  if (batches > 1) return ["batched"];
  if (m === 1 || n === 1) return form.conjugates.includes(true) ? ["gemm"] : ["gemv", "gemm"];
  return form.isGram && !isComplex(dtype) && !isHalf(dtype) ? ["syrk", "gemm"] : ["gemm"];
}

/** The vendor's routine for a product, if the device has one that would beat the generated kernels. */
export function vendorRouteFor(
  runtime: Runtime,
  dtype: DType,
  size: ProductSize,
  form: ProductForm,
): { readonly blas: Blas<unknown>; readonly routine: BlasRoutine } | undefined {
  const { m, n, k, batches } = size;
  for (const routine of routinesFor(dtype, size, form)) {
    const blas = runtime.withRoom(() => runtime.driver.blasFor({ m, n, k, batches, routine, dtype }));
    if (blas) return { blas, routine };
  }
  return undefined;
}

/** Queues a product, in the vendor's library or in generated code. */
export function multiply(runtime: Runtime, schedules: Schedules, product: Product): void {
  const { a, b, c, conjugates } = product;
  if (blasLayoutOf(c)?.transposed) {
    const [left, right, result] = [b, a, c].map(transposedRegion);
    const swapped = { a: left, b: right, c: result, conjugates: [conjugates[1], conjugates[0]] as const };
    multiply(runtime, schedules, extended(product, swapped));
    return;
  }
  const size = productSizeOf(a, b);
  const batchShape = a.shape.slice(0, -2);
  const axes = axesOf(batchShape);
  const batch = nestOver(batchShape, axes, [pickAxes(a, axes), pickAxes(b, axes), pickAxes(c, axes)]);
  if (!multiplyByVendor(runtime, schedules, product, size, batch)) generate(runtime, schedules, product, size, batch);
}

function blasMatrixOf(x: Region, conjugated: boolean, batchStride: number): BlasMatrix<unknown> | undefined {
  const layout = blasLayoutOf(x);
  if (!layout || (conjugated && !layout.transposed)) return undefined;
  const { buffer, offset, dtype } = x;
  const { transposed, leading } = layout;
  const room = buffer.bytes / bytesOf(dtype);
  return { memory: buffer.memory, offset, leading, batchStride, room, transposed, conjugated };
}

function multiplyByVendor(
  runtime: Runtime,
  schedules: Schedules,
  product: Product,
  size: ProductSize,
  nest: Nest,
): boolean {
  const { alpha, beta, tf32, conjugates } = product;
  const { dtype } = product.c;
  // Mirroring the triangle would lose what the other one held.
  const route = vendorRouteFor(runtime, dtype, size, beta === 0 ? product : { ...product, isGram: false });
  if (!route) return false;
  const { blas, routine } = route;
  const longest = nest.extents.indexOf(Math.max(...nest.extents));
  const { extents, strides } = longest === 0 ? nest : moveLoop(nest, longest, 0);
  const a = blasMatrixOf(product.a, conjugates[0], strides[0][0]);
  const b = blasMatrixOf(product.b, conjugates[1], strides[0][1]);
  const c = blasMatrixOf(product.c, false, strides[0][2]);
  const { m, n, k } = size;
  const [batches] = extents;
  const isTooFine = size.batches > FEW_CALLS * batches && batches * m * n * k < CALL_WORK && !isHalf(dtype);
  if (!a || !b || !c || isTooFine) return false;

  let calls: BlasProduct<unknown>[] = [{ routine, dtype, m, n, k, batches, a, b, c, alpha, beta, tf32 }];
  for (let loop = 1; loop < extents.length; loop++) {
    calls = calls.flatMap((call) => Array.from({ length: extents[loop] }, (_, at) => shifted(call, strides[loop], at)));
  }
  if (calls.some((call) => blas.accepts?.(call) === false)) return false;
  for (const call of calls) runtime.callLibrary(blas, call);
  if (routine === "syrk") schedules.mirror(runtime, extended(factorOf(product.c), { dtype, side: n }));
  return true;
}

function shifted(call: BlasProduct<unknown>, strides: readonly number[], steps: number): BlasProduct<unknown> {
  const [a, b, c] = [call.a, call.b, call.c].map((x, at) => ({ ...x, offset: x.offset + steps * strides[at] }));
  return { ...call, a, b, c };
}

function factorOf({ buffer, offset, strides }: Region): Factor {
  const last = strides.length - 1;
  return { buffer, offset, rowStride: strides[last - 1], columnStride: strides[last] };
}

function generate(runtime: Runtime, schedules: Schedules, product: Product, size: ProductSize, batch: Nest): void {
  const { c, alpha, beta, conjugates } = product;
  const { buffer: output, dtype } = c;
  const count = size.batches * size.m * size.n;
  const fillsBuffer = beta === 0 && output.dtype === dtype && output.size === count && isContiguous(c);
  const mostParts = count > FEW_OUTPUTS || !fillsBuffer ? 1 : Math.floor(MOST_PARTIALS / count);
  const partLength = Math.max(SHORTEST_PART, Math.ceil(size.k / mostParts));
  const parts = Math.ceil(size.k / partLength);
  const partials = parts > 1 && runtime.allocate(dtype, parts * count);
  const [a, b] = [factorOf(product.a), factorOf(product.b)];
  const target = factorOf(partials ? regionOf(partials, rowMajor(c.shape)) : c);
  schedules.product(
    runtime,
    extended(size, { dtype, a, b, c: target, batch, conjugates, alpha, beta, partLength, parts }),
  );
  if (partials) mergeParts(runtime, schedules, [partials], { reducer: sum(dtype), divisor: 1, output });
}
