import { complexOf, isComplex, realOf } from "@lanewise/compiler";
import type { FourierKind } from "../device/fourier.ts";
import { isInexact, widened } from "../dtypes.ts";
import { DTypeError, ShapeError, show } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { axesOf, checkAxis, checkLimits } from "../layout/shape.ts";
import { checkChoice, checkWhole, checkWholes, optionsOrFirst } from "../ops/arguments.ts";
import { cast, copy } from "../ops/cast.ts";
import { filled } from "../ops/creation.ts";
import { conj } from "../ops/elementwise.ts";
import { asValue } from "../ops/operand.ts";
import type { Precision } from "../schedules/fourier-pass.ts";
import { generated } from "./generated.ts";
import { halfSpectrum } from "./line-plan.ts";
import { withTemporaries } from "./temporaries.ts";
import { byVendor, type Step } from "./vendor.ts";

const NORMS = ["backward", "ortho", "forward"] as const;
const MOST_VENDOR_AXES = 3;

/** What a function does along its last axis. Along any others it is a complex transform in the same direction. */
interface Family {
  readonly kind: FourierKind;
  readonly inverse: boolean;
  /** Whether it is the signal that has Hermitian symmetry. Its transform is the conjugate of the opposite one. */
  readonly isHermitian?: boolean;
}

/** How many of the first steps a vendor's library could take in one call. */
function vendorRun(steps: readonly Step[]): number {
  const fits = ({ kind, length, axis }: Step, at: number): boolean =>
    length > 1 &&
    at < MOST_VENDOR_AXES &&
    (at === 0 || (kind === "complex" && steps.findIndex((step) => step.axis === axis) === at));
  const misfit = steps.findIndex((step, at) => !fits(step, at));
  return misfit < 0 ? steps.length : misfit;
}

function runSteps(x: Value, steps: readonly Step[], scale: number, isSpare: boolean): Value {
  const library = x.device.runtime.driver.fourier?.();
  const count = library ? vendorRun(steps) : 0;
  const scaleAfter = (done: number): number => (done === steps.length ? scale : 1);
  const vendors = library && count > 0 ? byVendor(library, x, steps.slice(0, count), scaleAfter(count)) : undefined;
  const result = vendors ?? generated(x, steps[0].axis, steps[0], scaleAfter(1), isSpare);
  if (isSpare && result.storage !== x.storage) x.storage.replace(undefined);
  const done = vendors ? count : 1;
  return done === steps.length ? result : runSteps(result, steps.slice(done), scale, true);
}

/** `lengths` has a gap where the array's own decides. */
function transform(
  operation: string,
  { kind, inverse, isHermitian = false }: Family,
  x: Value,
  axes: readonly number[],
  lengths: readonly (number | undefined)[],
  givenNorm: unknown,
): Value {
  const { device } = x;
  const norm = checkChoice(operation, "norm", givenNorm ?? undefined, NORMS);
  if (kind === "fromReal" && isComplex(x.dtype))
    throw new DTypeError(
      `${operation}: it needs real numbers, not ${x.dtype}. Use fft() or fftn(), or take real() first.`,
    );
  const precision = (isInexact(x.dtype) ? realOf(widened(x.dtype)) : device.narrow("float64")) as Precision;
  if (axes.length === 0) {
    if (kind === "complex") return copy(x, complexOf(precision));
    throw new ShapeError(`${operation}: a real transform needs one axis at least.`);
  }

  const steps = axes.map((axis, at): Step => {
    const own = at === axes.length - 1 ? kind : "complex";
    const length = lengths[at] ?? (own === "toReal" ? 2 * (x.shape[axis] - 1) : x.shape[axis]);
    if (length >= 1) return { kind: own, precision, length, inverse, axis };
    throw new ShapeError(
      `${operation}: axis ${axis} of the shape ${show(x.shape)} gives a transform of no points. Give a length of 1 or more.`,
    );
  });
  // The last axis is most often the dense one, so it makes the copy. But real results can only come last.
  if (kind !== "toReal") steps.reverse();
  const shape = [...x.shape];
  let points = 1;
  for (const step of steps) {
    shape[step.axis] = step.kind === "fromReal" ? halfSpectrum(step.length) : step.length;
    points *= step.length;
  }
  checkLimits(operation, shape);
  if (x.size === 0) return filled(device, kind === "toReal" ? precision : complexOf(precision), shape, 0);

  const isScaled = (norm === "backward") === (inverse !== isHermitian);
  const scale = norm === "ortho" ? 1 / Math.sqrt(points) : isScaled ? 1 / points : 1;
  return withTemporaries(x, (temporary) => {
    const input = isComplex(x.dtype) ? (isHermitian ? conj.of(x) : x) : cast(x, precision);
    const result = runSteps(temporary(input), steps, scale, false);
    return isHermitian && kind === "fromReal" ? conj.of(temporary(result)) : result;
  });
}

const alongOneAxis =
  (operation: string, family: Family) =>
  (given: unknown, options?: unknown): Value => {
    const x = asValue(operation, given);
    const { n, axis = -1, norm } = optionsOrFirst(operation, options, ["n", "axis", "norm"]);
    const length = n == null ? undefined : checkWhole(operation, "n", n, 1);
    return transform(operation, family, x, [checkAxis(operation, axis, x.shape.length)], [length], norm);
  };

const alongAxes =
  (operation: string, family: Family, usualAxes?: readonly number[]) =>
  (given: unknown, options?: unknown): Value => {
    const x = asValue(operation, given);
    const { s, axes: givenAxes = usualAxes, norm } = optionsOrFirst(operation, options, ["s", "axes", "norm"]);
    const lengths = s == null ? undefined : checkWholes(operation, "s", s);
    if (lengths?.some((length) => length < 1 && length !== -1))
      throw new RangeError(
        `${operation}: each length in s must be 1 or more, or -1 for a whole axis, not ${show(lengths)}.`,
      );
    const listed =
      givenAxes == null ? (lengths?.map((_, at) => at - lengths.length) ?? axesOf(x.shape)) : [givenAxes].flat();
    const axes = listed.map((axis) => checkAxis(operation, axis, x.shape.length));
    if (lengths && lengths.length !== axes.length)
      throw new ShapeError(
        `${operation}: s is ${show(lengths)} and the axes are ${show(listed)}. Give one length for each axis.`,
      );
    return transform(
      operation,
      family,
      x,
      axes,
      lengths?.map((length) => (length < 0 ? undefined : length)) ?? [],
      norm,
    );
  };

const FORWARD: Family = { kind: "complex", inverse: false };
const INVERSE: Family = { kind: "complex", inverse: true };
const FROM_REAL: Family = { kind: "fromReal", inverse: false };
const TO_REAL: Family = { kind: "toReal", inverse: true };
const LAST_TWO = [-2, -1];

export const fft = alongOneAxis("fft", FORWARD);
export const ifft = alongOneAxis("ifft", INVERSE);
export const rfft = alongOneAxis("rfft", FROM_REAL);
export const irfft = alongOneAxis("irfft", TO_REAL);
export const hfft = alongOneAxis("hfft", { ...TO_REAL, isHermitian: true });
export const ihfft = alongOneAxis("ihfft", { ...FROM_REAL, isHermitian: true });

export const fftn = alongAxes("fftn", FORWARD);
export const ifftn = alongAxes("ifftn", INVERSE);
export const rfftn = alongAxes("rfftn", FROM_REAL);
export const irfftn = alongAxes("irfftn", TO_REAL);

export const fft2 = alongAxes("fft2", FORWARD, LAST_TWO);
export const ifft2 = alongAxes("ifft2", INVERSE, LAST_TWO);
export const rfft2 = alongAxes("rfft2", FROM_REAL, LAST_TWO);
export const irfft2 = alongAxes("irfft2", TO_REAL, LAST_TWO);
