import { isComplex, type Literal } from "@lanewise/compiler";
import type { Device } from "../device/device.ts";
import { checkDType, type DType, isInexact, promote, toElement, widened } from "../dtypes.ts";
import { DTypeError, ShapeError, show } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { extreme, product } from "../kernels/reducers.ts";
import { inOrder, productInGroups, runningSum, type Scanner } from "../kernels/scanners.ts";
import { checkAxis } from "../layout/shape.ts";
import { cast } from "../ops/cast.ts";
import { filled } from "../ops/creation.ts";
import { isnan } from "../ops/elementwise.ts";
import { asValue } from "../ops/operand.ts";
import { checkFlag, checkOptions, isPlainObject } from "../ops/options.ts";
import { maskFor, totalDType } from "../ops/reductions.ts";
import { where } from "../ops/select.ts";
import { scanOf } from "./launch.ts";

interface Declaration {
  readonly scanner: (dtype: DType, device: Device) => Scanner;
  /** The total of no elements. A function that has one takes `dtype` and `includeInitial`. */
  readonly ofNothing?: Literal;
  /** Whether it flattens the array when there is no axis, as NumPy does, where the standard refuses. */
  readonly flattens?: boolean;
  readonly skipsNan?: boolean;
}

export type CumulativeFunction = (x: unknown, axisOrOptions?: unknown, options?: unknown) => Value;

function axisFor(name: string, x: Value, given: unknown, flattens = false): number | undefined {
  const rank = x.shape.length;
  if (given != null) {
    const axis = checkAxis(name, given, Math.max(rank, 1));
    return rank > 1 ? axis : undefined;
  }
  if (flattens || rank <= 1) return undefined;
  throw new ShapeError(`${name}: an array of shape ${show(x.shape)} needs an axis. Give one, or reshape([-1]) first.`);
}

function cumulative(name: string, { scanner: choose, ofNothing, flattens, skipsNan }: Declaration): CumulativeFunction {
  const isTotal = ofNothing !== undefined;
  const known = isTotal ? ["dtype", "includeInitial", "where"] : ["where"];
  return (given, first, second) => {
    const x = asValue(name, given);
    const { device } = x;
    const hasAxis = !isPlainObject(first);
    if (!hasAxis && second !== undefined) throw new TypeError(`${name}: the options must be the last argument.`);
    const options = checkOptions(name, hasAxis ? second : first, hasAxis ? known : ["axis", ...known]);
    const axis = axisFor(name, x, hasAxis ? first : options.axis, flattens);
    if (!isTotal && isComplex(x.dtype))
      throw new DTypeError(`${name}: complex numbers have no order. Take abs() or real() first.`);
    const asked = options.dtype == null ? undefined : device.require(name, checkDType(name, options.dtype));
    const dtype = isTotal ? totalDType({ x, dtype: asked }) : x.dtype;
    const scanner = choose(widened(dtype), device);
    const hasInitial = checkFlag(name, "includeInitial", options.includeInitial);

    const neutral = (type: DType): Value =>
      filled(device, type, [], toElement(name, ofNothing ?? scanner.identity[0], type));
    let terms = skipsNan && isInexact(x.dtype) ? where.of(isnan.of(x), neutral(x.dtype), x) : x;
    // A scanner converts its input only where that is safe. 16-bit floats run as float32, and each result is rounded.
    if (promote(x.dtype, dtype) !== dtype || isComplex(dtype)) terms = cast(terms, dtype);
    if (options.where != null) terms = where.of(maskFor(name, x, options.where), terms, neutral(terms.dtype));
    const initial = isTotal && hasInitial ? toElement(name, ofNothing, dtype) : undefined;
    return scanOf([terms], { scanner, axis, dtype, initial });
  };
}

const SUM: Declaration = { scanner: runningSum, ofNothing: 0 };
const PRODUCT: Declaration = {
  scanner(dtype, { schedules }) {
    if (!isInexact(dtype)) return product(dtype);
    return isComplex(dtype) || schedules.mapOneByOne ? inOrder(product(dtype)) : productInGroups(dtype);
  },
  ofNothing: 1,
};

export const cumulativeSum = cumulative("cumulativeSum", SUM);
export const cumulativeProd = cumulative("cumulativeProd", PRODUCT);
export const cumsum = cumulative("cumsum", { ...SUM, flattens: true });
export const cumprod = cumulative("cumprod", { ...PRODUCT, flattens: true });
export const nanCumulativeSum = cumulative("nanCumulativeSum", { ...SUM, flattens: true, skipsNan: true });
export const nanCumulativeProd = cumulative("nanCumulativeProd", { ...PRODUCT, flattens: true, skipsNan: true });
export const cumulativeMax = cumulative("cumulativeMax", { scanner: (dtype) => extreme("max", dtype) });
export const cumulativeMin = cumulative("cumulativeMin", { scanner: (dtype) => extreme("min", dtype) });
