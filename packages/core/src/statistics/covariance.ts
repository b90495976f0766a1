import { isComplex, realOf } from "@lanewise/compiler";
import { ShapeError, show } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { matmul } from "../linalg/matmul.ts";
import { nearZero } from "../numeric/origin.ts";
import type { Across } from "../ops/across.ts";
import { cast } from "../ops/cast.ts";
import { complex, conj, divide, imag, maximum, multiply, real, sqrt, subtract } from "../ops/elementwise.ts";
import { concat } from "../ops/join.ts";
import { asValue, deviceOf, operandOf, valueFor } from "../ops/operand.ts";
import { checkFlag, checkOptions, isPlainObject } from "../ops/options.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import { clip } from "../ops/select.ts";
import { transpose, withShape } from "../ops/views.ts";
import { centred, inWorkingDType } from "./floats.ts";

const { sum, mean } = REDUCTIONS;

/** The variables of one or two arrays as one matrix, and the axis along which its observations run. */
function tableOf(name: string, first: unknown, second: unknown, rowVar: unknown, across?: Across): [Value, number] {
  const axis = checkFlag(name, "rowVar", rowVar, true) ? 1 : 0;
  const x = asValue(name, first);
  const other = second == null ? [] : [valueFor(name, x.device, operandOf(name, deviceOf(name, [x, second]), second))];
  const tables = [x, ...other].map((each) => {
    if (each.shape.length > 2)
      throw new ShapeError(`${name}: it takes vectors and matrices, not the shape ${show(each.shape)}.`);
    const matrix = each.shape.length === 2 ? each : withShape(each, axis === 1 ? [1, each.size] : [each.size, 1]);
    return inWorkingDType(nearZero(matrix, axis, across));
  });
  const counts = tables.map(({ shape }) => shape[axis]);
  if (counts[0] !== counts.at(-1))
    throw new ShapeError(
      `${name}: one array has ${counts[0]} observations, and the other ${counts[1]}. See the option rowVar.`,
    );
  return [tables.length === 1 ? tables[0] : concat(tables, { axis: 1 - axis }), axis];
}

/** One weight for each observation, laid out to broadcast to the table. */
function weightsFor(option: string, given: unknown, table: Value, axis: number): Value | undefined {
  if (given == null) return undefined;
  const [device, dtype] = [deviceOf("cov", [table, given]), realOf(table.dtype)];
  const weights = cast(valueFor("cov", device, operandOf("cov", device, given), dtype), dtype);
  const count = table.shape[axis];
  if (weights.shape.length === 1 && weights.size === count)
    return withShape(weights, axis === 1 ? [1, count] : [count, 1]);
  throw new ShapeError(
    `cov: ${option} must have one entry for each of the ${count} observations, not the shape ${show(weights.shape)}.`,
  );
}

/** The sums of the products of each pair of variables. */
function crossProducts(left: Value, right: Value, axis: number, across?: Across): Value {
  if (across) return across.total("cov", () => crossProducts(left, right, axis));
  const conjugate = isComplex(right.dtype) ? conj.of(right) : right;
  return axis === 1 ? matmul(left, transpose(conjugate)) : matmul(transpose(left), conjugate);
}

const deviationsOf = (table: Value, axis: number, across?: Across): Value =>
  centred(table, (x) => mean(x, axis, { keepDims: true }, across));

const unlessSingle = (matrix: Value): Value => (matrix.size === 1 ? withShape(matrix, []) : matrix);

const splitArguments = (second: unknown, third: unknown): unknown[] =>
  isPlainObject(second) ? [undefined, second] : [second, third];

/** With `across`, the observations must be the rows. */
export function cov(x: unknown, second?: unknown, third?: unknown, across?: Across): Value {
  const [y, given] = splitArguments(second, third);
  const options = checkOptions("cov", given, ["rowVar", "correction", "fWeights", "aWeights"]);
  const { correction = 1 } = options;
  if (typeof correction !== "number") throw new TypeError(`cov: correction must be a number, not ${show(correction)}.`);
  const [table, axis] = tableOf("cov", x, y, options.rowVar, across);
  const [repeats, importance] = (["fWeights", "aWeights"] as const).map((name) =>
    weightsFor(name, options[name], table, axis),
  );
  const weights = repeats && importance ? multiply.of(repeats, importance) : (repeats ?? importance);
  if (!weights) {
    const deviations = deviationsOf(table, axis, across);
    return unlessSingle(
      divide.of(
        crossProducts(deviations, deviations, axis, across),
        Math.max((across?.rows ?? table.shape[axis]) - correction, 0),
      ),
    );
  }
  const sumOf = (terms: Value, along?: number): Value => sum(terms, along, { keepDims: true }, across);
  const total = sumOf(weights);
  const deviations = centred(table, (x) => divide.of(sumOf(multiply.of(x, weights), axis), total));
  const lost = importance
    ? multiply.of(divide.of(sumOf(multiply.of(weights, importance)), total), correction)
    : correction;
  const products = crossProducts(multiply.of(deviations, weights), deviations, axis, across);
  return unlessSingle(divide.of(products, maximum.of(subtract.of(total, lost), 0)));
}

export function corrcoef(x: unknown, second?: unknown, third?: unknown, across?: Across): Value {
  const [y, given] = splitArguments(second, third);
  const [table, axis] = tableOf("corrcoef", x, y, checkOptions("corrcoef", given, ["rowVar"]).rowVar, across);
  const deviations = deviationsOf(table, axis, across);
  const products = crossProducts(deviations, deviations, axis, across);
  const [count] = products.shape;
  const norms = sqrt.of(
    real.of(
      products.view({ shape: [count], strides: [products.strides[0] + products.strides[1]], offset: products.offset }),
    ),
  );
  const ratios = divide.of(divide.of(products, withShape(norms, [count, 1])), norms);
  // Rounding may take a ratio just past 1.
  const bounded = (part: Value): Value => clip(part, -1, 1);
  return unlessSingle(
    isComplex(ratios.dtype) ? complex.of(bounded(real.of(ratios)), bounded(imag.of(ratios))) : bounded(ratios),
  );
}
