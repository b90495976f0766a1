import { isFloat, isSigned, type Literal } from "@lanewise/compiler";
import { checkDType, type DType, promote, toElement } from "../dtypes.ts";
import { DTypeError, ShapeError, show } from "../errors.ts";
import { newValue, nodeOf, pending } from "../graph/build.ts";
import { type Node, Ramp } from "../graph/nodes.ts";
import type { Value } from "../graph/value.ts";
import * as reducers from "../kernels/reducers.ts";
import { rowMajorStrides } from "../layout/layout.ts";
import { axesOf, checkAxes, type Shape, sizeOf } from "../layout/shape.ts";
import { cast } from "./cast.ts";
import { filled } from "./creation.ts";
import { checkFlag, checkOptions, isPlainObject } from "./options.ts";

/** A reduction's arguments, checked. */
interface Request {
  readonly x: Value;
  /** The dtype to compute in, if one was asked for. */
  readonly dtype: DType | undefined;
  /** How many elements go into each result. */
  readonly count: number;
}

interface Declaration {
  readonly options?: readonly ("dtype" | "correction")[];
  readonly reducer: (request: Request) => reducers.Reducer;
  /** The result for no elements, if there is one. */
  readonly ofNothing?: Literal;
  /** Whether the reducer takes each element's row-major position among the reduced ones, after its value. */
  readonly takesPosition?: boolean;
}

export type ReductionFunction = (x: Value, axisOrOptions?: unknown, options?: unknown) => Value;

function positionsAmong(shape: Shape, axes: readonly number[], dtype: DType): Ramp {
  const reduced = shape.map((length, axis) => (axes.includes(axis) ? length : 1));
  return new Ramp(dtype, { shape: reduced, strides: rowMajorStrides(reduced), offset: 0 });
}

/** The axes that a reduction removes, and the shape that is left. */
export function reducedAxes(
  name: string,
  x: Value,
  axis: unknown,
  keepDims: unknown,
): { axes: number[]; shape: Shape } {
  const axes = axis == null ? axesOf(x.shape) : checkAxes(name, axis, x.shape.length);
  const shape = checkFlag(name, "keepDims", keepDims)
    ? x.shape.map((length, at) => (axes.includes(at) ? 1 : length))
    : x.shape.filter((_, at) => !axes.includes(at));
  return { axes, shape };
}

function reduction(
  name: string,
  { options: own = [], reducer: choose, ofNothing, takesPosition }: Declaration,
): ReductionFunction {
  const [withoutAxis, withAxis] = [
    ["keepDims", ...own],
    ["axis", "keepDims", ...own],
  ] as const;
  return (x, first, second) => {
    const hasAxis = !isPlainObject(first);
    if (!hasAxis && second !== undefined) throw new TypeError(`${name}: the options must be the last argument.`);
    const options = checkOptions<(typeof withAxis)[number]>(
      name,
      hasAxis ? second : first,
      hasAxis ? withoutAxis : withAxis,
    );
    const axis = hasAxis ? first : options.axis;
    const { axes, shape } = reducedAxes(name, x, axis, options.keepDims);
    const { device } = x;
    const dtype = options.dtype == null ? undefined : device.require(name, checkDType(name, options.dtype));
    const { correction = 0 } = options;
    if (typeof correction !== "number")
      throw new TypeError(`${name}: correction must be a number, not ${show(correction)}.`);

    const count = sizeOf(axes.map((at) => x.shape[at]));
    const reducer = choose({ x, dtype, count });
    if (count === 0) {
      if (ofNothing !== undefined)
        return filled(device, reducer.dtype, shape, toElement(name, ofNothing, reducer.dtype));
      throw new ShapeError(
        `${name}: there is nothing to reduce along the axes ${show(axes)} of the shape ${show(x.shape)}.`,
      );
    }
    // A reducer converts its input only where that is safe.
    const operands: Node[] = [nodeOf(dtype && promote(x.dtype, dtype) !== dtype ? cast(x, dtype) : x)];
    if (takesPosition) operands.push(positionsAmong(x.shape, axes, reducer.state[1]));
    const work = { kind: "reduce", reducer, axes, divisor: Math.max(count - correction, 0) } as const;
    return newValue(device, pending(device, work, reducer.dtype, shape, operands));
  };
}

/** Integers add up in 64 bits. */
function totalDType({ x, dtype }: Request): DType {
  return dtype ?? (isFloat(x.dtype) ? x.dtype : isSigned(x.dtype) || x.dtype === "bool" ? "int64" : "uint64");
}

function averageDType(name: string, { x, dtype }: Request): DType {
  if (dtype && !isFloat(dtype))
    throw new DTypeError(`${name}: it computes in floats, not in ${dtype}. Convert the result with astype().`);
  return dtype ?? (isFloat(x.dtype) ? x.dtype : x.device.narrow("float64"));
}

/** Whether an average is of integers that only float64 holds, on a device without it. */
const outgrowsFloats = ({ x, dtype }: Request): boolean => !dtype && !x.device.has(promote(x.dtype, "float32"));

const positionOf = (name: string, which: "min" | "max"): ReductionFunction =>
  reduction(name, {
    reducer: ({ x, count }) => reducers.positionOfExtreme(which, x.dtype, count < 2 ** 31 ? "int32" : "int64"),
    takesPosition: true,
  });

const spread = (name: string, takesRoot: boolean): ReductionFunction =>
  reduction(name, {
    options: ["dtype", "correction"],
    reducer(request) {
      const dtype = averageDType(name, request);
      return reducers.variance(dtype, outgrowsFloats(request) ? request.x.dtype : dtype, takesRoot);
    },
    ofNothing: Number.NaN,
  });

export const REDUCTIONS = {
  sum: reduction("sum", { options: ["dtype"], reducer: (request) => reducers.sum(totalDType(request)), ofNothing: 0 }),
  prod: reduction("prod", {
    options: ["dtype"],
    reducer: (request) => reducers.product(totalDType(request)),
    ofNothing: 1,
  }),
  min: reduction("min", { reducer: ({ x }) => reducers.extreme("min", x.dtype) }),
  max: reduction("max", { reducer: ({ x }) => reducers.extreme("max", x.dtype) }),
  argmin: positionOf("argmin", "min"),
  argmax: positionOf("argmax", "max"),
  any: reduction("any", { reducer: () => reducers.extreme("max", "bool"), ofNothing: false }),
  all: reduction("all", { reducer: () => reducers.extreme("min", "bool"), ofNothing: true }),
  mean: reduction("mean", {
    options: ["dtype"],
    reducer: (request) =>
      outgrowsFloats(request) ? reducers.meanOfIntegers : reducers.mean(averageDType("mean", request)),
    ofNothing: Number.NaN,
  }),
  var: spread("var", false),
  std: spread("std", true),
};
