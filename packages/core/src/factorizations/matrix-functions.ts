import type { Value } from "../graph/value.ts";
import { itemOf } from "../io/to-host.ts";
import { matmul } from "../linalg/matmul.ts";
import { checkWhole } from "../ops/arguments.ts";
import { copy } from "../ops/cast.ts";
import { filled } from "../ops/creation.ts";
import { tril, triu } from "../ops/diagonals.ts";
import { finfo } from "../ops/dtype-info.ts";
import {
  abs,
  add,
  ceil,
  divide,
  exp,
  exp2,
  fmin,
  greater,
  isfinite,
  log2,
  logicalAnd,
  logicalNot,
  maximum,
  multiply,
  pow,
  subtract,
} from "../ops/elementwise.ts";
import { asValue } from "../ops/operand.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import { where } from "../ops/select.ts";
import { expandDims, matrixTranspose } from "../ops/views.ts";
import {
  batchOf,
  diagonalsOf,
  identities,
  MATRIX_AXES,
  requireSquare,
  sidesOf,
  squaresOf,
  stored,
} from "./matrices.ts";
import { ofMatrices } from "./norms.ts";
import { inverse, solveInPlace } from "./systems.ts";

export function matrixPower(given: unknown, exponent: unknown): Value {
  const x = requireSquare("matrixPower", asValue("matrixPower", given));
  const n = checkWhole("matrixPower", "the exponent", exponent);
  let power = n < 0 ? inverse("matrixPower", squaresOf("matrixPower", x)) : x;
  let result: Value | undefined;
  for (let rest = Math.abs(n); rest > 0; rest = Math.floor(rest / 2)) {
    if (rest % 2 === 1) result = result ? matmul(result, power) : power;
    if (rest > 1) power = matmul(power, power);
  }
  return result === x ? copy(x) : (result ?? identities(x, x.shape));
}

/** For each degree of Padé approximant, the 1-norm up to which it is exact in float64 (Higham, 2005). */
const REACH = [
  [3, 1.495585217958292e-2],
  [5, 2.53939833006323e-1],
  [7, 9.504178996162932e-1],
  [9, 2.097847961257068],
] as const;
const TOP_DEGREE = 13;
const TOP_REACH = 5.371920351148152;
/** With more halvings than this, a sixth power or its scale may have left the range of float32. */
const MOST_RESCALED = 16;

const factorial = (n: number): number => (n > 1 ? n * factorial(n - 1) : 1);

/** Of the approximant's numerator, from the constant term up. */
function coefficientsOf(degree: number): number[] {
  const coefficients = [1];
  for (let k = 0; k < degree; k++) coefficients.push((coefficients[k] * (degree - k)) / ((2 * degree - k) * (k + 1)));
  return coefficients;
}

/** Each matrix's 1-norm, which broadcasts against it. */
const normOf = (x: Value): Value => expandDims(ofMatrices("expm", x, 1), MATRIX_AXES);

/** How often to halve a size until it is within `limit`. */
const halvings = (size: Value, limit: number): Value => maximum.of(ceil.of(log2.of(divide.of(size, limit))), 0);
const halved = (x: Value, times: Value, power = 1): Value => multiply.of(x, exp2.of(multiply.of(times, -power)));
const greatest = (x: Value): number => Number(itemOf("expm", REDUCTIONS.max(x)));

/** I, A², A⁴ and so on. */
function evenPowers(a: Value, count: number): Value[] {
  const powers = [identities(a, sidesOf(a)), matmul(a, a)];
  while (powers.length < count) powers.push(matmul(powers[1], powers[powers.length - 1]));
  return powers;
}

function approximant(a: Value, powers: readonly Value[], degree: number): Value {
  const coefficients = coefficientsOf(degree);
  const combination = (terms: readonly Value[], weights: readonly number[]): Value =>
    weights.map((weight, at) => multiply.of(terms[at], weight)).reduce((sum, term) => add.of(sum, term));
  const [even, odd] = [0, 1].map((parity) => {
    const weights = coefficients.filter((_, k) => k % 2 === parity);
    const low = combination(powers, weights.slice(0, powers.length));
    if (weights.length <= powers.length) return low;
    return add.of(low, matmul(powers[powers.length - 1], combination(powers.slice(1), weights.slice(powers.length))));
  });
  const [v, u] = [stored(even), matmul(a, odd)];
  // Polynomials in one matrix commute, so the transposed system has the transposed solution, and nothing is transposed.
  return matrixTranspose(
    solveInPlace("expm", matrixTranspose(subtract.of(v, u)), matrixTranspose(stored(add.of(v, u))), true),
  );
}

/** The further halvings that a matrix needs because its powers cancel, from the first term of the approximant's error. */
function halvingsForCancellation(a: Value): Value {
  const magnitudes = stored(abs.of(a));
  let sums = filled(a.device, magnitudes.dtype, [...batchOf(a), 1, sidesOf(a)[0]], 1);
  for (let power = 0; power <= 2 * TOP_DEGREE; power++) sums = matmul(sums, magnitudes);
  const term = factorial(TOP_DEGREE) ** 2 / (factorial(2 * TOP_DEGREE) * factorial(2 * TOP_DEGREE + 1));
  const growth = pow.of(divide.of(normOf(sums), normOf(magnitudes)), 1 / (2 * TOP_DEGREE));
  return halvings(growth, (finfo(a.dtype).eps / 2 / term) ** (1 / (2 * TOP_DEGREE)));
}

/**
 * Restores the diagonals of the triangular matrices in an exponential of `a`, halved so many times. They are known
 * exactly, and a small element would be lost beside 1 while a large one is halved.
 */
function diagonalRepair(a: Value): (result: Value, times: Value) => Value {
  const [hasUpper, hasLower] = [triu(a, 1), tril(a, -1)].map((part) => REDUCTIONS.any(part, MATRIX_AXES));
  const isTriangular = stored(logicalNot.of(logicalAnd.of(hasUpper, hasLower)));
  if (!itemOf("expm", REDUCTIONS.any(isTriangular))) return (result) => result;
  const isKnown = stored(logicalAnd.of(expandDims(isTriangular, MATRIX_AXES), identities(a, sidesOf(a))));
  const exponents = expandDims(diagonalsOf(a), -1);
  return (result, times) => where.of(isKnown, stored(exp.of(halved(exponents, times))), result);
}

/** Scaling and squaring. The norms of powers decide the scaling (Al-Mohy and Higham, 2009), since too much costs digits. */
export function expm(given: unknown): Value {
  const x = squaresOf("expm", given);
  if (x.size === 0 || sidesOf(x)[0] === 1) return exp.of(x);
  const size = stored(normOf(x));
  const largest = greatest(size);
  const [degree] = REACH.find(([, reach]) => largest <= reach) ?? [];
  if (degree) return approximant(x, evenPowers(x, (degree + 1) / 2), degree);

  const isBounded = isfinite.of(size);
  const a = stored(where.of(isBounded, x, Number.NaN));
  const powers = evenPowers(a, 4);
  const growth = maximum.of(pow.of(normOf(powers[2]), 1 / 4), pow.of(normOf(powers[3]), 1 / 6));
  // The plain norm always gives enough halvings, and stands in where a power has overflowed.
  const most = stored(where.of(isBounded, halvings(size, TOP_REACH), 0));
  const least = stored(fmin.of(halvings(growth, TOP_REACH), most));
  const mayNeedMore = greatest(subtract.of(most, least)) > 0;
  const times = mayNeedMore ? stored(fmin.of(add.of(least, halvingsForCancellation(halved(a, least))), most)) : least;
  const count = greatest(times);

  const small = halved(a, times);
  const rescaled = (power: Value, at: number): Value => (at === 0 ? power : stored(halved(power, times, 2 * at)));
  let result = approximant(small, count > MOST_RESCALED ? evenPowers(small, 4) : powers.map(rescaled), TOP_DEGREE);
  if (count === 0) return result;
  const repaired = diagonalRepair(a);
  for (let done = 0; done < count; done++) {
    const square = repaired(matmul(result, result), subtract.of(times, done + 1));
    result = times.size === 1 ? square : where.of(greater.of(times, done), square, result);
  }
  return result;
}
