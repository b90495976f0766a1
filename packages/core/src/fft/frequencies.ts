import { isFloat } from "@lanewise/compiler";
import { DTypeError } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { rowMajor } from "../layout/layout.ts";
import { axesOf, checkAxis, checkLimits } from "../layout/shape.ts";
import { checkNumber, checkWhole, optionsOrFirst } from "../ops/arguments.ts";
import { cast, copy } from "../ops/cast.ts";
import { PLACEMENT, placementOf, ramp } from "../ops/creation.ts";
import { less, multiply, subtract } from "../ops/elementwise.ts";
import { asValue } from "../ops/operand.ts";
import { roll } from "../ops/rearrange.ts";
import { where } from "../ops/select.ts";
import { halfSpectrum } from "./line-plan.ts";

const frequencies =
  (operation: string, isHalved: boolean) =>
  (given: unknown, options?: unknown): Value => {
    const length = checkWhole(operation, "n", given, 1);
    const { d = 1, ...placement } = optionsOrFirst(operation, options, ["d", ...PLACEMENT]);
    const spacing = checkNumber(operation, "d", d);
    if (spacing === 0) throw new RangeError(`${operation}: d is the spacing of the samples, and cannot be 0.`);
    const { device, dtype = device.narrow("float64") } = placementOf(operation, placement);
    if (!isFloat(dtype))
      throw new DTypeError(`${operation}: frequencies are real floats, not ${dtype}. Give a float dtype.`);
    const bins = ramp(device, "int64", rowMajor(checkLimits(operation, [isHalved ? halfSpectrum(length) : length])));
    const cycles = isHalved ? bins : where.of(less.of(bins, Math.ceil(length / 2)), bins, subtract.of(bins, length));
    return cast(multiply.of(cast(cycles, device.narrow("float64")), 1 / (length * spacing)), dtype);
  };

export const fftfreq = frequencies("fftfreq", false);
export const rfftfreq = frequencies("rfftfreq", true);

const shifting =
  (operation: string, direction: number) =>
  (given: unknown, options?: unknown): Value => {
    const x = asValue(operation, given);
    const listed = optionsOrFirst(operation, options, ["axes"]).axes ?? axesOf(x.shape);
    const axes = [listed].flat().map((axis) => checkAxis(operation, axis, x.shape.length));
    const shifts = axes.map((axis) => direction * Math.floor(x.shape[axis] / 2));
    return axes.length === 0 ? copy(x) : roll(x, shifts, axes);
  };

export const fftshift = shifting("fftshift", 1);
export const ifftshift = shifting("ifftshift", -1);
