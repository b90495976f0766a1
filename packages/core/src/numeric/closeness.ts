import { isComplex, isInteger } from "@lanewise/compiler";
import { isInexact } from "../dtypes.ts";
import { Value } from "../graph/value.ts";
import { itemOf } from "../io/to-host.ts";
import { broadcastShapes, sameNumbers } from "../layout/shape.ts";
import { checkNumber, valuesOf } from "../ops/arguments.ts";
import { cast, copy } from "../ops/cast.ts";
import { finfo } from "../ops/dtype-info.ts";
import {
  abs,
  add,
  complex,
  equal,
  imag,
  isfinite,
  isnan,
  lessEqual,
  logicalAnd,
  logicalOr,
  multiply,
  real,
  subtract,
} from "../ops/elementwise.ts";
import { asValue, commonDType, deviceOf, operandOf, valueFor } from "../ops/operand.ts";
import { checkFlag, checkOptions } from "../ops/options.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import { where } from "../ops/select.ts";
import { exactDistance } from "./origin.ts";

const holdsThroughout = (operation: string, x: Value): boolean => itemOf(operation, REDUCTIONS.all(x)) as boolean;

function orBothNan(operation: string, agree: Value, [a, b]: readonly Value[], equalNan: unknown): Value {
  return checkFlag(operation, "equalNan", equalNan)
    ? logicalOr.of(agree, logicalAnd.of(isnan.of(a), isnan.of(b)))
    : agree;
}

export function isClose(first: unknown, second: unknown, given?: unknown, operation = "isClose"): Value {
  const options = checkOptions(operation, given, ["rtol", "atol", "equalNan"]);
  const device = deviceOf(operation, [first, second, options.rtol, options.atol]);
  const operands = [first, second].map((each) => operandOf(operation, device, each));
  broadcastShapes(operation, operands);
  const common = commonDType(device, operands);
  const dtype = isInexact(common) ? common : device.narrow("float64");
  const [rtol, atol] = (["rtol", "atol"] as const).map((name, at) => {
    const tolerance = options[name] ?? [1e-5, 1e-8][at];
    return tolerance instanceof Value ? tolerance : checkNumber(operation, name, tolerance);
  });
  const [a, b] = operands.map((operand) => valueFor(operation, device, operand, dtype));
  const reference = cast(b, dtype);
  const distance =
    isInteger(a.dtype) && isInteger(b.dtype) && isInteger(common)
      ? exactDistance(a, b)
      : abs.of(subtract.of(a, reference));
  const isWithin = lessEqual.of(distance, add.of(multiply.of(abs.of(reference), rtol), atol));
  const agree = logicalOr.of(logicalAnd.of(isWithin, isfinite.of(b)), equal.of(a, b));
  return orBothNan(operation, agree, [a, b], options.equalNan);
}

export const allClose = (a: unknown, b: unknown, options?: unknown): boolean =>
  holdsThroughout("allClose", isClose(a, b, options, "allClose"));

export function arrayEqual(first: unknown, second: unknown, options?: unknown): boolean {
  const { equalNan } = checkOptions("arrayEqual", options, ["equalNan"]);
  const [[a, b]] = valuesOf("arrayEqual", [first, second]);
  return (
    sameNumbers(a.shape, b.shape) &&
    holdsThroughout("arrayEqual", orBothNan("arrayEqual", equal.of(a, b), [a, b], equalNan))
  );
}

export function nanToNum(given: unknown, givenOptions?: unknown): Value {
  const x = asValue("nanToNum", given);
  const options = checkOptions("nanToNum", givenOptions, ["nan", "posinf", "neginf"]);
  if (!isInexact(x.dtype)) return copy(x);
  const { min, max } = finfo(x.dtype);
  const [nan, posinf, neginf] = (["nan", "posinf", "neginf"] as const).map((name, at) =>
    checkNumber("nanToNum", name, options[name] ?? [0, max, min][at]),
  );
  const mended = (part: Value): Value => {
    const finite = where.of(equal.of(part, Infinity), posinf, where.of(equal.of(part, -Infinity), neginf, part));
    return where.of(isnan.of(part), nan, finite);
  };
  return isComplex(x.dtype) ? complex.of(mended(real.of(x)), mended(imag.of(x))) : mended(x);
}
