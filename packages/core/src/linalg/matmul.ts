import { isComplex, isHalf } from "@lanewise/compiler";
import type { ProductSize } from "../device/blas.ts";
import { toElement } from "../dtypes.ts";
import { ShapeError, show } from "../errors.ts";
import { conjugatedReadOf, newValue, pending, productNodeOf, readOf } from "../graph/build.ts";
import { Value } from "../graph/value.ts";
import { broadcastLayout, type Layout, reshapeLayout, sameLayout } from "../layout/layout.ts";
import { broadcastPair, checkLimits, type Shape, sizeOf } from "../layout/shape.ts";
import type { Read } from "../memory/buffer.ts";
import { cast, castNode, copy } from "../ops/cast.ts";
import { filled } from "../ops/creation.ts";
import { multiply } from "../ops/elementwise.ts";
import { commonDType, deviceOf, isLiteral, operandOf, valueFor } from "../ops/operand.ts";
import { checkFlag, checkOptions } from "../ops/options.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import { expandDims, matrixTranspose, withShape } from "../ops/views.ts";
import { blasLayoutOf, productSizeOf, vendorRouteFor } from "../schedules/product-dispatch.ts";
import { namedRoutine } from "./routines.ts";

const withBatch = (x: Layout, batch: Shape): Layout =>
  batch.length === 0 ? x : broadcastLayout(x, batch.concat(x.shape.slice(-2)));

function isTransposeOf(a: Value, b: Value): boolean {
  return a.storage === b.storage && sameLayout(matrixTranspose(a), b);
}

const isConjugate = (x: Value): boolean => isComplex(x.dtype) && conjugatedReadOf(x) !== undefined;

/** A factor in memory, and whether it is to be conjugated. Packing is quadratic, and a vendor's routine saves more. */
function factorFor(x: Value, batch: Shape, usesBlas: boolean): [read: Read, isConjugated: boolean] {
  const source = isComplex(x.dtype) && conjugatedReadOf(x.view(withBatch(x, batch)));
  if (source && (!usesBlas || blasLayoutOf(source)?.transposed)) return [source, true];
  const stored = usesBlas && !blasLayoutOf(x) ? copy(x) : x;
  return [readOf(stored.view(withBatch(stored, batch))), false];
}

/** Products with few results each, as sums that fuse with what computes their factors. */
function summedProduct(a: Value, b: Value, { m, n }: ProductSize): Value {
  const total = REDUCTIONS.sum(multiply.of(expandDims(a, -1), expandDims(b, -3)), { axis: -2, dtype: a.dtype });
  return namedRoutine(total, m * n === 1 ? "dot" : m === 1 || n === 1 ? "gemv" : "gemm");
}

/** The product of two stacks of matrices of one dtype, as an array of `shape`, which has as many elements. */
function product(a: Value, b: Value, batch: Shape, shape: Shape, tf32: boolean): Value {
  const { device, dtype } = a;
  const size = productSizeOf(withBatch(a, batch), b);
  const { m, n, k, batches } = size;
  if (k === 0 || sizeOf(shape) === 0) return filled(device, dtype, shape, toElement("matmul", 0, dtype));

  // Many matrices times one are one tall product.
  const stacked = batches > 1 && b.size === k * n && reshapeLayout(a, [batches * m, k]);
  if (stacked) return product(a.view(stacked), withShape(b, [k, n]), [], shape, tf32);

  const isGram = !isComplex(dtype) && isTransposeOf(a, b);
  const conjugates = [isConjugate(a), isConjugate(b)] as const;
  const usesBlas = vendorRouteFor(device.runtime, dtype, size, { isGram, conjugates, tf32 }) !== undefined;
  if (!usesBlas && isHalf(dtype)) {
    const wide = castFactor(a, "float32");
    const sums = product(wide, isGram ? matrixTranspose(wide) : castFactor(b, "float32"), batch, shape, false);
    const waiting = productNodeOf(sums, "cast", "float32", shape);
    return waiting ? newValue(device, castNode(device, waiting, dtype)) : cast(sums, dtype);
  }
  if (!usesBlas && (m * n === 1 || device.schedules.isSmallProduct(size)))
    return withShape(summedProduct(a, b, size), shape);

  const factors = (isGram ? [a] : [a, b]).map((x) => factorFor(x, batch, usesBlas));
  const work = { kind: "product", isGram, conjugates: [factors[0][1], !isGram && factors[1][1]], tf32 } as const;
  return newValue(
    device,
    pending(
      device,
      work,
      dtype,
      shape,
      factors.map(([read]) => read),
    ),
  );
}

function multiplyArrays(operation: string, a: Value, b: Value, tf32: boolean): Value {
  const left = a.shape.length === 1 ? expandDims(a, 0) : a;
  const right = b.shape.length === 1 ? expandDims(b, 1) : b;
  const problem = (): string => `${operation}: cannot multiply ${show(a.shape)} by ${show(b.shape)}`;
  const [rows, inner] = left.shape.slice(-2);
  const [otherInner, columns] = right.shape.slice(-2);
  if (inner !== otherInner) {
    throw new ShapeError(
      `${problem()}, since the inner lengths ${inner} and ${otherInner} differ. Transpose one side, or use multiply() for elementwise.`,
    );
  }
  const batch = broadcastPair(left.shape.slice(0, -2), right.shape.slice(0, -2));
  if (!batch) throw new ShapeError(`${problem()}, since the batch axes do not broadcast.`);
  const shape = checkLimits(operation, [...batch, ...(left === a ? [rows] : []), ...(right === b ? [columns] : [])]);
  return product(left, right, batch, shape, tf32);
}

/** Both operands as arrays of their common dtype. */
function factorsOf(operation: string, args: readonly unknown[]): Value[] {
  const device = deviceOf(operation, args);
  const operands = args.map((given) => operandOf(operation, device, given));
  const dtype = commonDType(device, operands);
  return operands.map((operand) => castFactor(valueFor(operation, device, operand, dtype), dtype));
}

/** Converts a transposed matrix as it lies in memory, which needs no transposing copy. */
function castFactor(x: Value, dtype: Value["dtype"]): Value {
  const isTransposed = x.dtype !== dtype && x.shape.length > 1 && blasLayoutOf(x)?.transposed;
  return isTransposed ? matrixTranspose(cast(matrixTranspose(x), dtype)) : cast(x, dtype);
}

function allowsTf32(operation: string, options: unknown): boolean {
  if (options === undefined) return false;
  return checkFlag(operation, "tf32", checkOptions(operation, options, ["tf32"]).tf32);
}

export function matmul(first: unknown, second: unknown, options?: unknown): Value {
  const tf32 = allowsTf32("matmul", options);
  const [a, b] = factorsOf("matmul", [first, second]);
  if (a.shape.length === 0 || b.shape.length === 0) {
    throw new ShapeError(
      `matmul: cannot multiply ${show(a.shape)} by ${show(b.shape)}. Use multiply() or mul() to scale.`,
    );
  }
  return multiplyArrays("matmul", a, b, tf32);
}

/** A factor of `mul`. A vector counts as a row once it has been transposed. */
export interface Oriented<Data = unknown> {
  readonly data: Data;
  readonly isRow: boolean;
}

const isScalar = ({ data }: Oriented): boolean => isLiteral(data) || (data instanceof Value && data.shape.length === 0);

/** The product of linear algebra, as `*` is in Julia. */
export function mul(first: Oriented, second: Oriented, options?: unknown): Oriented<Value> {
  const tf32 = allowsTf32("mul", options);
  if (isScalar(first) || isScalar(second)) {
    return { data: multiply.of(first.data, second.data), isRow: first.isRow || second.isRow };
  }
  const [a, b] = factorsOf("mul", [first.data, second.data]);
  const refuse = (advice: string) =>
    new ShapeError(`mul: cannot multiply ${show(a.shape)} by ${show(b.shape)}. ${advice}`);
  if (a.shape.length > 2 || b.shape.length > 2)
    throw refuse("Use matmul() for stacks of matrices, or multiply() for elementwise.");
  if (a.shape.length === 1 && b.shape.length === 1) {
    if (first.isRow === second.isRow) {
      throw refuse("Use multiply() for elementwise, and matmul() or a.transpose().mul(b) for the inner product.");
    }
    if (second.isRow) return { data: multiply.of(expandDims(a, 1), b), isRow: false };
  }
  return { data: multiplyArrays("mul", a, b, tf32), isRow: a.shape.length === 1 && b.shape.length === 2 };
}
