import { show } from "../errors.ts";
import { Value } from "../graph/value.ts";
import { broadcastLayout, rowMajor } from "../layout/layout.ts";
import { checkLimits, checkShape } from "../layout/shape.ts";
import { checkChoice, checkNumber, checkWhole, separateValuesOf, withTrailingOptions } from "./arguments.ts";
import { lyingAlong, withRank } from "./axis-views.ts";
import { cast, copy } from "./cast.ts";
import { array, filled, linspace, PLACEMENT, placementOf, ramp } from "./creation.ts";
import { equal, multiply, pow } from "./elementwise.ts";
import { join } from "./join.ts";
import { checkFlag, checkOptions } from "./options.ts";
import { where } from "./select.ts";

export function asarray(data: unknown, given?: unknown): Value {
  const { copy: copies, ...options } = checkOptions("asarray", given, [...PLACEMENT, "copy"]);
  const mustCopy = checkFlag("asarray", "copy", copies ?? undefined);
  if (data instanceof Value && !mustCopy) {
    const { device, dtype = data.dtype } = placementOf("asarray", options, data.device);
    if (device === data.device && dtype === data.dtype) return data;
  }
  if (copies === false)
    throw new TypeError(
      "asarray: only an array that has the dtype and the device already needs no copy. Leave out { copy: false }.",
    );
  return array("asarray", data, options);
}

export function meshgrid(...args: unknown[]): Value[] {
  const [given, options] = withTrailingOptions("meshgrid", args, ["indexing", "sparse"]);
  const swaps = checkChoice("meshgrid", "indexing", options.indexing, ["xy", "ij"]) === "xy" && given.length > 1;
  const isSparse = checkFlag("meshgrid", "sparse", options.sparse);
  const axisOf = (index: number): number => (swaps && index < 2 ? 1 - index : index);
  const lines = separateValuesOf("meshgrid", given).map((x, index) => lyingAlong(x, axisOf(index), given.length));
  const shape = checkLimits(
    "meshgrid",
    lines.map((_, axis) => lines[axisOf(axis)].size),
  );
  return lines.map((line) => copy(isSparse ? line : line.view(broadcastLayout(line, shape))));
}

export function indices(dimensions: unknown, given?: unknown): Value | Value[] {
  const options = checkOptions("indices", given, [...PLACEMENT, "sparse"]);
  const { device, dtype = "int64" } = placementOf("indices", options);
  const shape = checkShape("indices", dimensions);
  const isSparse = checkFlag("indices", "sparse", options.sparse);
  const grids = shape.map((length, axis) => {
    const line = lyingAlong(ramp(device, "int64", rowMajor([length])), axis, shape.length);
    return isSparse ? copy(line, dtype) : withRank(line.view(broadcastLayout(line, shape)), shape.length + 1);
  });
  if (isSparse) return grids;
  return grids.length > 0 ? join("indices", grids, 0, dtype) : filled(device, dtype, [0], 0);
}

/** `base` to evenly spaced powers in the device's widest float, and the dtype that was asked for. */
function powers(
  operation: string,
  base: number,
  [start, stop]: number[],
  num: unknown,
  options: Record<string, unknown>,
) {
  const { device, dtype = device.narrow("float64") } = placementOf(operation, options);
  const endpoint = checkFlag(operation, "endpoint", options.endpoint, true);
  const exponents = linspace(start, stop, checkWhole(operation, "num", num, 0), { device, endpoint });
  return { values: pow.of(base, exponents), dtype, endpoint };
}

export function logspace(start: unknown, stop: unknown, num: unknown, given?: unknown): Value {
  const options = checkOptions("logspace", given, [...PLACEMENT, "endpoint", "base"]);
  const ends = [checkNumber("logspace", "start", start), checkNumber("logspace", "stop", stop)];
  const { values, dtype } = powers("logspace", checkNumber("logspace", "base", options.base ?? 10), ends, num, options);
  return cast(values, dtype);
}

export function geomspace(givenStart: unknown, givenStop: unknown, num: unknown, given?: unknown): Value {
  const options = checkOptions("geomspace", given, [...PLACEMENT, "endpoint"]);
  const [start, stop] = [checkNumber("geomspace", "start", givenStart), checkNumber("geomspace", "stop", givenStop)];
  const sign = Math.sign(start);
  if (sign * Math.sign(stop) !== 1)
    throw new RangeError(
      `geomspace: the ends must have one sign and not be 0, unlike ${show(start)} and ${show(stop)}.`,
    );
  const exponents = [start, stop].map((end) => Math.log10(Math.abs(end)));
  const { values, dtype, endpoint } = powers("geomspace", 10, exponents, num, options);
  // The logarithms have rounded the ends.
  const position = ramp(values.device, "int64", rowMajor(values.shape));
  const signed = multiply.of(values, sign);
  const ended = endpoint ? where.of(equal.of(position, values.size - 1), stop, signed) : signed;
  return cast(where.of(equal.of(position, 0), start, ended), dtype);
}
