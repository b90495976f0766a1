import { isComplex, isHalf, isSigned, type Literal, literalOf, realOf } from "@lanewise/compiler";
import { checkDType, type DType, isInexact, promote, toElement, widened } from "../dtypes.ts";
import { DTypeError, ShapeError, show } from "../errors.ts";
import { nodeOf, pending } from "../graph/build.ts";
import { storeStates } from "../graph/evaluate.ts";
import { type Node, Ramp, type ReduceWork } from "../graph/nodes.ts";
import { reduced } from "../graph/reductions.ts";
import { Storage, Value } from "../graph/value.ts";
import { counting, masked, ofComplex, spreadOfComplex } from "../kernels/derived-reducers.ts";
import * as reducers from "../kernels/reducers.ts";
import { rowMajorStrides } from "../layout/layout.ts";
import { axesOf, broadcastsTo, checkAxes, type Shape, sizeOf } from "../layout/shape.ts";
import { extended } from "../records.ts";
import type { Across } from "./across.ts";
import { cast } from "./cast.ts";
import { filled } from "./creation.ts";
import { multiply } from "./elementwise.ts";
import { deviceOf, operandOf, valueFor } from "./operand.ts";
import { checkFlag, checkOptions, isPlainObject } from "./options.ts";
import { withShape } from "./views.ts";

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
  /** Whether it divides by the count of its elements. */
  readonly divides?: boolean;
  readonly takesComplex?: boolean;
}

/** With `across`, the first axis must be among those reduced. */
export type ReductionFunction = (x: Value, axisOrOptions?: unknown, options?: unknown, across?: Across) => Value;

function positionsAmong(shape: Shape, axes: readonly number[], dtype: DType, firstRow = 0): Ramp {
  const lengths = shape.map((length, axis) => (axes.includes(axis) ? length : 1));
  const offset = firstRow * sizeOf(lengths.slice(1));
  return new Ramp(dtype, { shape: lengths, strides: rowMajorStrides(lengths), offset });
}

/** Each process stops at its unfinished state. Those merge as the parts of a long reduction do. */
function reducedAcross(
  name: string,
  x: Value,
  across: Across,
  work: ReduceWork,
  shape: Shape,
  operands: Node[],
): Value {
  const { device } = x;
  const { reducer } = work;
  const size = sizeOf(shape);
  const states = (): Value[] =>
    x.size === 0
      ? reducer.state.map((dtype, piece) => filled(device, dtype, [size], literalOf(dtype, reducer.identity[piece])))
      : storeStates(device, pending(device, work, reducer.dtype, shape, operands)).map(
          (buffer) => new Value(new Storage(device, buffer), [size]),
        );
  const merger = { ...work, reducer: reducers.merging(reducer), axes: [0] };
  const merge = (stacks: Value[]): Value => reduced(device, merger, stacks[0].shape.slice(1), stacks.map(nodeOf));
  return withShape(across.combine(name, states, merge), shape);
}

/** The axes that a reduction removes, and the shape that is left. */
export function reducedAxes(
  name: string,
  x: Value,
  axis: unknown,
  keepDims: unknown,
): { axes: number[]; shape: Shape } {
  const axes = axis == null ? axesOf(x.shape) : checkAxes(name, axis, x.shape.length);
  const keeps = checkFlag(name, "keepDims", keepDims);
  const shape: number[] = [];
  for (let at = 0; at < x.shape.length; at++) {
    if (!axes.includes(at)) shape.push(x.shape[at]);
    else if (keeps) shape.push(1);
  }
  return { axes, shape };
}

/** The `where` option, as bools that broadcast to the array. */
export function maskFor(name: string, x: Value, given: unknown): Value {
  const device = deviceOf(name, [x, given]);
  const mask = valueFor(name, device, operandOf(name, device, given));
  if (mask.dtype !== "bool") throw new DTypeError(`${name}: where must be of bools, not ${mask.dtype}. Compare first.`);
  if (broadcastsTo(mask.shape, x.shape)) return mask;
  throw new ShapeError(
    `${name}: where has the shape ${show(mask.shape)}, which does not broadcast to ${show(x.shape)}.`,
  );
}

/** A reduction's arguments after the array, which are axes, options, or both. The result has the axes as `axis`. */
export function reductionOptions<Key extends string>(
  name: string,
  first: unknown,
  second: unknown,
  own: readonly Key[],
) {
  const hasAxis = !isPlainObject(first);
  if (!hasAxis && second !== undefined) throw new TypeError(`${name}: the options must be the last argument.`);
  type Known = Key | "axis" | "keepDims";
  if (hasAxis && second === undefined) return { axis: first } as Partial<Record<Known, unknown>>;
  if (!hasAxis) return checkOptions<Known>(name, first, ["axis", "keepDims", ...own]);
  return extended(checkOptions<Known>(name, second, ["keepDims", ...own]), { axis: first });
}

export function reduction(name: string, declaration: Declaration): ReductionFunction {
  const { options: own = [], reducer: choose, ofNothing, takesPosition, divides, takesComplex } = declaration;
  const known = ["where", ...own] as const;
  return (x, first, second, across) => {
    const options = reductionOptions(name, first, second, known);
    const { axes, shape } = reducedAxes(name, x, options.axis, options.keepDims);
    const { device } = x;
    const asked = options.dtype == null ? undefined : device.require(name, checkDType(name, options.dtype));
    const { correction = 0 } = options;
    if (typeof correction !== "number")
      throw new TypeError(`${name}: correction must be a number, not ${show(correction)}.`);
    if (isComplex(x.dtype) && !takesComplex)
      throw new DTypeError(`${name}: complex numbers have no order. Take abs() or real() first.`);
    const mask = options.where == null ? undefined : maskFor(name, x, options.where);

    // A reducer converts its input only where that is safe. 16-bit floats are reduced as float32, and rounded at the end.
    const converted = asked && promote(x.dtype, asked) !== asked && !(own.includes("correction") && isComplex(x.dtype));
    const given = converted ? cast(x, asked) : x;
    const input = cast(given, isComplex(asked ?? "bool") ? (asked as DType) : widened(given.dtype));
    let count = 1;
    for (let at = 0; at < axes.length; at++) count *= across && axes[at] === 0 ? across.rows : x.shape[axes[at]];
    let reducer = choose({ x: input, dtype: asked && widened(asked), count });
    const isRounded = reducer.dtype === "float32" && isHalf(asked ?? x.dtype);
    const dtype = isRounded ? (asked ?? x.dtype) : reducer.dtype;
    if (count === 0) {
      const constant =
        ofNothing === undefined ? undefined : filled(device, dtype, shape, toElement(name, ofNothing, dtype));
      // Zero over zero is NaN in both parts of a complex mean.
      if (constant) return divides && isComplex(dtype) ? multiply.of(constant, constant) : constant;
      throw new ShapeError(
        `${name}: there is nothing to reduce along the axes ${show(axes)} of the shape ${show(x.shape)}.`,
      );
    }
    const operands: Node[] = [nodeOf(input)];
    if (takesPosition) operands.push(positionsAmong(x.shape, axes, reducer.state[1], across?.first));
    if (mask) {
      operands.push(nodeOf(mask));
      reducer = masked(divides ? counting(reducer, count < 2 ** 31 ? "int32" : "int64") : reducer);
    }
    const divisor = mask ? correction : Math.max(count - correction, 0);
    const work = { kind: "reduce", reducer, axes, divisor } as const;
    if (across) return cast(reducedAcross(name, x, across, work, shape, operands), dtype);
    return cast(reduced(device, work, shape, operands), dtype);
  };
}

/** Integers add up in 64 bits. */
export function totalDType({ x, dtype }: Pick<Request, "x" | "dtype">): DType {
  return dtype ?? (isInexact(x.dtype) ? x.dtype : isSigned(x.dtype) || x.dtype === "bool" ? "int64" : "uint64");
}

function averageDType(name: string, { x, dtype }: Request): DType {
  if (dtype && !isInexact(dtype))
    throw new DTypeError(`${name}: it computes in floats, not in ${dtype}. Convert the result with astype().`);
  return dtype ?? (isInexact(x.dtype) ? x.dtype : x.device.narrow("float64"));
}

/** A reducer of reals, or the one that applies it to both parts of complex numbers. */
const partwise = (make: (dtype: DType) => reducers.Reducer, dtype: DType): reducers.Reducer =>
  isComplex(dtype) ? ofComplex(make(realOf(dtype))) : make(dtype);

/** Whether an average is of integers that only float64 holds, on a device without it. */
const outgrowsFloats = ({ x, dtype }: Request): boolean => !dtype && !x.device.has(promote(x.dtype, "float32"));

export const positionOf = (name: string, which: "min" | "max"): ReductionFunction =>
  reduction(name, {
    reducer: ({ x, count }) => reducers.positionOfExtreme(which, x.dtype, count < 2 ** 31 ? "int32" : "int64"),
    takesPosition: true,
  });

export const spread = (name: string, takesRoot: boolean): ReductionFunction =>
  reduction(name, {
    options: ["dtype", "correction"],
    reducer(request) {
      const dtype = realOf(averageDType(name, request));
      if (isComplex(request.x.dtype)) return spreadOfComplex(reducers.variance(dtype, dtype, false), takesRoot);
      return reducers.variance(dtype, outgrowsFloats(request) ? request.x.dtype : dtype, takesRoot);
    },
    ofNothing: Number.NaN,
    divides: true,
    takesComplex: true,
  });

export const REDUCTIONS = {
  sum: reduction("sum", {
    options: ["dtype"],
    reducer: (request) => partwise(reducers.sum, totalDType(request)),
    ofNothing: 0,
    takesComplex: true,
  }),
  prod: reduction("prod", {
    options: ["dtype"],
    reducer: (request) => reducers.product(totalDType(request)),
    ofNothing: 1,
    takesComplex: true,
  }),
  min: reduction("min", { reducer: ({ x }) => reducers.extreme("min", x.dtype) }),
  max: reduction("max", { reducer: ({ x }) => reducers.extreme("max", x.dtype) }),
  argmin: positionOf("argmin", "min"),
  argmax: positionOf("argmax", "max"),
  any: reduction("any", { reducer: () => reducers.extreme("max", "bool"), ofNothing: false, takesComplex: true }),
  all: reduction("all", { reducer: () => reducers.extreme("min", "bool"), ofNothing: true, takesComplex: true }),
  mean: reduction("mean", {
    options: ["dtype"],
    reducer: (request) =>
      outgrowsFloats(request) ? reducers.meanOfIntegers : partwise(reducers.mean, averageDType("mean", request)),
    ofNothing: Number.NaN,
    divides: true,
    takesComplex: true,
  }),
  var: spread("var", false),
  std: spread("std", true),
};
