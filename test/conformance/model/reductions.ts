import { Model } from "./array.ts";
import { type DType, isFloat, isUnsigned, quotientOf, type Value } from "./dtypes.ts";
import { range, type Shape, sizeOf } from "./shapes.ts";

interface Definition {
  readonly result: (dtype: DType) => DType;
  readonly fold: (run: Value[], dtype: DType, correction: number) => Value;
}

const widened = (dtype: DType): DType => (isFloat(dtype) ? dtype : isUnsigned(dtype) ? "uint64" : "int64");

/** Neumaier's summation, which is as good as summing in twice the precision. */
function wideSum(terms: readonly number[]): number {
  let [sum, lost] = [0, 0];
  for (const term of terms) {
    const next = sum + term;
    lost += Math.abs(sum) > Math.abs(term) ? sum - next + term : term - next + sum;
    sum = next;
  }
  return Number.isFinite(sum) ? sum + lost : sum;
}

const mean = (run: Value[]) => wideSum(run.map(Number)) / run.length;

function variance(run: Value[], _: DType, correction: number): number {
  const centre = mean(run);
  return wideSum(run.map((value) => (Number(value) - centre) ** 2)) / Math.max(run.length - correction, 0);
}

/** The place of the first NaN, or else of the first value that no other beats. */
function placeOfBest(run: Value[], beats: (a: Value, b: Value) => boolean): number {
  const firstNan = run.findIndex(Number.isNaN);
  return firstNan >= 0 ? firstNan : run.reduce<number>((best, value, i) => (beats(value, run[best]) ? i : best), 0);
}

const argmax = (run: Value[]) => placeOfBest(run, (a, b) => a > b);
const argmin = (run: Value[]) => placeOfBest(run, (a, b) => a < b);

const DEFINITIONS = {
  sum: {
    result: widened,
    fold: (run, dtype) => (isFloat(dtype) ? wideSum(run.map(Number)) : run.map(BigInt).reduce((a, b) => a + b, 0n)),
  },
  prod: {
    result: widened,
    fold: (run, dtype) =>
      isFloat(dtype)
        ? run.map(Number).reduce((a, b) => a * b, 1)
        : run.map(BigInt).reduce((a, b) => BigInt.asUintN(64, a * b), 1n),
  },
  min: { result: (dtype) => dtype, fold: (run) => run[argmin(run)] },
  max: { result: (dtype) => dtype, fold: (run) => run[argmax(run)] },
  argmin: { result: () => "int64", fold: argmin },
  argmax: { result: () => "int64", fold: argmax },
  any: { result: () => "bool", fold: (run) => run.some((value) => Number(value) !== 0) },
  all: { result: () => "bool", fold: (run) => run.every((value) => Number(value) !== 0) },
  mean: { result: quotientOf, fold: mean },
  var: { result: quotientOf, fold: variance },
  std: { result: quotientOf, fold: (...operands) => Math.sqrt(variance(...operands)) },
} satisfies Record<string, Definition>;

export type Reduction = keyof typeof DEFINITIONS;

export const REDUCTIONS = Object.keys(DEFINITIONS) as Reduction[];

export interface ReductionOptions {
  readonly axis: Shape;
  readonly keepDims?: boolean;
  readonly correction?: number;
}

export function reduce(name: Reduction, x: Model, { axis, keepDims, correction = 0 }: ReductionOptions): Model {
  const { result, fold }: Definition = DEFINITIONS[name];
  const kept = range(x.shape.length).filter((each) => !axis.includes(each));
  const { values } = x.transpose([...kept, ...axis]);
  const extent = sizeOf(axis.map((each) => x.shape[each]));
  const shape = x.shape.flatMap((length, each) => (kept.includes(each) ? [length] : keepDims ? [1] : []));
  return Model.from(result(x.dtype), shape, (i) =>
    fold(values.slice(i * extent, (i + 1) * extent), x.dtype, correction),
  );
}
