import { complexOf, type Term } from "@lanewise/compiler";
import type { Device } from "../device/device.ts";
import { newValue, nodeOf, pending } from "../graph/build.ts";
import { type ElementwiseWork, elementwise } from "../graph/nodes.ts";
import { Storage, Value } from "../graph/value.ts";
import { isContiguous } from "../layout/layout.ts";
import { sizeOf } from "../layout/shape.ts";
import type { Buffer } from "../memory/buffer.ts";
import { assemble } from "../ops/assemble.ts";
import { along, lyingAlong, moveaxis } from "../ops/axis-views.ts";
import { cast, copy } from "../ops/cast.ts";
import { conj, multiply, real } from "../ops/elementwise.ts";
import { flip, reinterpret } from "../ops/views.ts";
import { type Pair, untangle } from "../schedules/butterflies.ts";
import type { Convolution, Precision } from "../schedules/fourier-pass.ts";
import { convolutionLength, radicesOf } from "./factors.ts";
import { halfSpectrum, isPacked, linePlan, pointsOf, type Transform } from "./line-plan.ts";
import { type Route, routeOf, runPass, runSplit } from "./passes.ts";
import { chirpOf, untanglingRoots } from "./roots.ts";
import { cachedPlan, complexTable } from "./tables.ts";
import { cropped, inTurn, resized, withTemporaries } from "./temporaries.ts";

/** Kernels take arguments for each loop, so a view with more axes than this is copied. */
const MOST_STRIDED_AXES = 5;
/** A split real transform takes a further pass, so it is left whole up to this many times the usual length. */
const PATIENCE = 4;

export const inputLength = ({ kind, length }: Transform): number => (kind === "toReal" ? halfSpectrum(length) : length);

/** A new array for a transform's result, which depends on the checks that the input does. */
export function outputFor(x: Value, axis: number, { kind, precision, length }: Transform): Value {
  const shape = x.shape.with(axis, kind === "fromReal" ? halfSpectrum(length) : length);
  const { checks } = x.storage.buffer();
  const buffer = x.device.runtime.allocate(kind === "toReal" ? precision : complexOf(precision), sizeOf(shape));
  buffer.checks = checks;
  return new Value(new Storage(x.device, buffer), shape);
}

function filledBy(x: Value, axis: number, output: Value, run: (route: Route) => void): Value {
  run(routeOf(x, output, axis));
  return output;
}

const vectorOf = (device: Device, table: Buffer): Value => new Value(new Storage(device, table), [table.size]);

function convolutionOf(device: Device, precision: Precision, points: number): Convolution {
  return cachedPlan(device, `chirp ${precision} ${points}`, () => {
    const [length, parts] = [convolutionLength(points), chirpOf(points)];
    const filter = new Float64Array(2 * length);
    for (let at = 0; at < points; at++) {
      const opposite = (length - at) % length;
      filter[2 * at] = filter[2 * opposite] = parts[2 * at];
      filter[2 * at + 1] = filter[2 * opposite + 1] = -parts[2 * at + 1];
    }
    const taps = complexTable(device, precision, filter);
    const forward = { kind: "complex", precision, length, inverse: false } as const;
    const spectrum = generated(vectorOf(device, taps), 0, forward, 1 / length).storage.buffer();
    taps.disown();
    const chirp = complexTable(device, precision, parts);
    return [{ length, chirp, spectrum }, [chirp, spectrum]];
  });
}

/** Bluestein's method, for lines too long for one pass. The filter is even, so the inverse conjugates both tables. */
function byConvolution(x: Value, axis: number, transform: Transform, scale: number): Value {
  const { device } = x;
  const convolution = convolutionOf(device, transform.precision, transform.length);
  const { length } = convolution;
  const timesTable = (table: Buffer) => (y: Value) => {
    const count = Math.min(y.shape[axis], table.size);
    const factors = lyingAlong(cropped(vectorOf(device, table), 0, count), axis, x.shape.length);
    return multiply.of(cropped(y, axis, count), transform.inverse ? conj.of(factors) : factors);
  };
  return inTurn(x, [
    (y) => withTemporaries(y, (temporary) => resized(temporary(timesTable(convolution.chirp)(y)), axis, length)),
    (y) => generated(y, axis, { ...transform, length, inverse: false }, 1),
    timesTable(convolution.spectrum),
    (y) => generated(y, axis, { ...transform, length, inverse: true }, scale),
    timesTable(convolution.chirp),
  ]);
}

const UNTANGLE = Object.fromEntries(
  (["complex64", "complex128"] as const).map((dtype) => {
    const lower = (...operands: Term[]): Term => {
      const [bin, opposite, root] = operands.map((each): Pair => [each.real(), each.imaginary()]);
      const [[first, second]] = untangle(bin, opposite, root);
      return first.withImaginary(second);
    };
    return [dtype, elementwise({ inputs: [], dtype, cost: 10, lower })];
  }),
) as Record<string, ElementwiseWork>;

/** A real transform of an even length along the last axis, as a complex one of half that and a pass of its own. */
function byPacking(x: Value, transform: Transform, scale: number): Value {
  const { kind, precision, length, inverse } = transform;
  const { device } = x;
  const [axis, half, dtype] = [x.shape.length - 1, length / 2, complexOf(precision)];
  const complex = { ...transform, kind: "complex", length: half } as const;
  const table = cachedPlan(device, `untangle ${precision} ${length} ${inverse}`, () => {
    const made = complexTable(device, precision, untanglingRoots(length, half + 1, inverse));
    return [made, [made]];
  });
  const roots = vectorOf(device, table);
  return withTemporaries(x, (temporary) => {
    /** The bins between the ends pair up in mirror image. `ends` gives those to pair for the others. */
    const paired = (bins: Value, count: number, ends: readonly Value[]): Value =>
      assemble(device, dtype, bins.shape.with(axis, count), undefined, (whole, place) => {
        const write = (first: number, [own, opposite]: readonly Value[]): void => {
          const operands = [own, opposite, along(roots, 0, first, own.shape[axis])].map(nodeOf);
          const result = temporary(newValue(device, pending(device, UNTANGLE[dtype], dtype, own.shape, operands)));
          place(along(whole, axis, first, own.shape[axis]), result);
        };
        const between = along(bins, axis, 1, half - 1);
        write(1, [between, flip(between, axis)]);
        for (let end = 0; end < count; end += half) write(end, ends);
      });

    const whole = temporary(resized(x, axis, inputLength(transform)));
    if (kind === "toReal") {
      const ends = [0, half].map((end) => temporary(real.of(along(whole, axis, end, 1))));
      return reinterpret(generated(temporary(paired(whole, half, ends)), axis, complex, scale), precision);
    }
    const dense = isContiguous(whole) && whole.offset % 2 === 0 ? whole : temporary(copy(whole));
    const bins = temporary(generated(reinterpret(dense, dtype), axis, complex, scale / 2));
    const first = along(bins, axis, 0, 1);
    return paired(bins, half + 1, [first, first]);
  });
}

/** A real transform of an odd length, as the complex one. */
function byWidening(x: Value, axis: number, transform: Transform, scale: number): Value {
  const { kind, length } = transform;
  const [complex, kept] = [{ ...transform, kind: "complex" } as const, halfSpectrum(length)];
  return withTemporaries(x, (temporary) => {
    if (kind === "fromReal") return copy(cropped(temporary(generated(x, axis, complex, scale)), axis, kept));
    const half = temporary(resized(x, axis, kept));
    const others = along(half, axis, 1, kept - 1);
    const bins = assemble(x.device, x.dtype, x.shape.with(axis, length), undefined, (whole, place) => {
      place(along(whole, axis, 0, 1), temporary(real.of(along(half, axis, 0, 1))));
      place(along(whole, axis, 1, kept - 1), others);
      place(along(whole, axis, kept, kept - 1), temporary(conj.of(flip(others, axis))));
    });
    return real.of(temporary(generated(temporary(bins), axis, complex, scale)));
  });
}

function takesOnePass(x: Value, axis: number, transform: Transform, isSmooth: boolean): boolean {
  const limits = x.device.schedules.fourierLimits[transform.precision];
  const points = pointsOf(transform);
  const lines = x.size / x.shape[axis];
  const areFew = lines < limits.lanes;
  if (!isSmooth) return 2 * convolutionLength(points) <= (areFew ? limits.points : limits.bundledPoints);
  if (lines > 1 && Math.abs(x.strides[axis]) > 1 && points > limits.columnPoints) return false;
  if (!areFew) return points <= limits.bundledPoints;
  return points <= Math.min(limits.points, limits.lonePoints * (transform.kind === "complex" ? 1 : PATIENCE));
}

/**
 * One transform by the generated kernels. The array is not empty, and has the transform's precision. If it `isSpare`,
 * nothing else has it, and it may be overwritten.
 */
export function generated(given: Value, axis: number, transform: Transform, scale: number, isSpare = false): Value {
  const { device } = given;
  const { kind, precision, length } = transform;
  return withTemporaries(given, (temporary) => {
    let x = cropped(given, axis, inputLength(transform));
    if (kind === "toReal") x = temporary(cast(x, complexOf(precision)));
    const isAwkward = x.storage.pending ? !x.isWhole : x.shape.length > MOST_STRIDED_AXES && !isContiguous(x);
    if (isAwkward) x = temporary(copy(x));
    const points = pointsOf(transform);
    const isSmooth = radicesOf(points) !== undefined;

    if (takesOnePass(x, axis, transform, isSmooth)) {
      const plan = linePlan(device, transform, () => convolutionOf(device, precision, points));
      const isInPlace = isSpare && kind === "complex" && given.shape[axis] === length;
      return filledBy(x, axis, isInPlace ? x : outputFor(x, axis, transform), (route) => runPass(route, plan, scale));
    }
    if (isPacked(transform)) return moveaxis(byPacking(moveaxis(x, axis, -1), transform, scale), -1, axis);
    if (kind !== "complex") return byWidening(x, axis, transform, scale);
    if (!isSmooth) return byConvolution(x, axis, transform, scale);
    const whole = temporary(resized(x, axis, length));
    return filledBy(whole, axis, outputFor(whole, axis, transform), (route) => runSplit(route, transform, scale));
  });
}
