import { isHalf } from "@lanewise/compiler";
import { toElement } from "../dtypes.ts";
import { ShapeError, show } from "../errors.ts";
import { newValue, pending, readOf } from "../graph/build.ts";
import { Value } from "../graph/value.ts";
import { broadcastLayout, reshapeLayout, rowMajor } from "../layout/layout.ts";
import { broadcastPair, checkLimits, type Shape, sizeOf } from "../layout/shape.ts";
import { cast, copy } from "../ops/cast.ts";
import { filled } from "../ops/creation.ts";
import { multiply } from "../ops/elementwise.ts";
import { commonDType, deviceOf, isLiteral, operandOf, valueFor } from "../ops/operand.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import { expandDims, matrixTranspose, withShape } from "../ops/views.ts";
import { blasFor, blasLayoutOf, productSizeOf } from "../schedules/product.ts";

const withBatch = (x: Value, batch: Shape): Value => x.view(broadcastLayout(x, [...batch, ...x.shape.slice(-2)]));

/** The product of two stacks of matrices of one dtype, as an array of `shape`, which has as many elements. */
function product(a: Value, b: Value, batch: Shape, shape: Shape): Value {
  const { device, dtype } = a;
  if (isHalf(dtype)) return cast(product(castFactor(a, "float32"), castFactor(b, "float32"), batch, shape), dtype);
  const size = productSizeOf(withBatch(a, batch), b);
  const { m, n, k, batches } = size;
  if (k === 0 || sizeOf(shape) === 0) return filled(device, dtype, shape, toElement("matmul", 0, dtype));

  // Many matrices times one are one tall product.
  const stacked = batches > 1 && b.size === k * n && reshapeLayout(a, [batches * m, k]);
  if (stacked) return product(a.view(stacked), withShape(b, [k, n]), [], shape);

  // An inner product is a sum, and gets a sum's accuracy.
  const usesBlas = m * n > 1 && blasFor(device.runtime, dtype, size) !== undefined;
  if (!usesBlas && (m === 1 || n === 1 || device.schedules.isSmallProduct(size))) {
    return withShape(REDUCTIONS.sum(multiply.of(expandDims(a, -1), expandDims(b, -3)), { axis: -2, dtype }), shape);
  }
  // Packing is quadratic, and the vendor's routine then saves more than that.
  const factors = [a, b].map((x) => readOf(withBatch(usesBlas && !blasLayoutOf(x) ? copy(x) : x, batch)));
  return newValue(device, pending(device, { kind: "product" }, dtype, [...batch, m, n], factors)).view(rowMajor(shape));
}

function multiplyArrays(operation: string, a: Value, b: Value): Value {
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
  return product(left, right, batch, shape);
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

export function matmul(first: unknown, second: unknown): Value {
  const [a, b] = factorsOf("matmul", [first, second]);
  if (a.shape.length === 0 || b.shape.length === 0) {
    throw new ShapeError(
      `matmul: cannot multiply ${show(a.shape)} by ${show(b.shape)}. Use multiply() or mul() to scale.`,
    );
  }
  return multiplyArrays("matmul", a, b);
}

/** A factor of `mul`. A vector counts as a row once it has been transposed. */
export interface Oriented<Data = unknown> {
  readonly data: Data;
  readonly isRow: boolean;
}

const isScalar = ({ data }: Oriented): boolean => isLiteral(data) || (data instanceof Value && data.shape.length === 0);

/** The product of linear algebra, as `*` is in Julia. */
export function mul(first: Oriented, second: Oriented): Oriented<Value> {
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
  return { data: multiplyArrays("mul", a, b), isRow: a.shape.length === 1 && b.shape.length === 2 };
}
