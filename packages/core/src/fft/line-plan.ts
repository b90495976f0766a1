import type { Device } from "../device/device.ts";
import type { FourierKind } from "../device/fourier.ts";
import { upload } from "../io/from-host.ts";
import {
  type Convolution,
  FILTER_STAGE,
  type LinePlan,
  type Precision,
  type RealStep,
  type Repertoire,
  STAGE_FIELDS,
  UNROLLED_RADICES,
} from "../schedules/fourier-pass.ts";
import { radicesOf } from "./factors.ts";
import { rootOfUnity, untanglingRoots } from "./roots.ts";
import { cachedPlan, complexTable } from "./tables.ts";

/** A transform along one axis. A real one's length is that of its real side. */
export interface Transform {
  readonly kind: FourierKind;
  readonly precision: Precision;
  readonly length: number;
  readonly inverse: boolean;
}

type Stage = Record<(typeof STAGE_FIELDS)[number], number>;

/** Whether pairs of real numbers are taken for complex ones. */
export const isPacked = ({ kind, length }: Transform): boolean => kind !== "complex" && length % 2 === 0;

/** The length of the complex transform that does the work. */
export const pointsOf = (transform: Transform): number => transform.length / (isPacked(transform) ? 2 : 1);

export const halfSpectrum = (length: number): number => Math.floor(length / 2) + 1;

function realStepOf(transform: Transform): RealStep {
  if (transform.kind === "toReal") return isPacked(transform) ? "tangle" : "mirror";
  return isPacked(transform) ? "untangle" : "none";
}

function repertoireOf(radices: readonly number[]): Repertoire {
  if (radices.every((radix) => radix % 2 === 0)) return "even";
  return radices.every((radix) => UNROLLED_RADICES.includes(radix)) ? "unrolled" : "all";
}

/** A stage for each radix, over the whole line. It adds their roots to the list. */
function stagesOf(length: number, radices: readonly number[], roots: number[]): Stage[] {
  let span = length;
  return radices.map((radix) => {
    const stage = { radix, first: 0, blocks: length / span, span: span / radix, roots: roots.length };
    const half = UNROLLED_RADICES.includes(radix) ? 0 : (radix - 1) / 2;
    for (let bin = 1; bin <= half; bin++)
      for (let term = 1; term <= half; term++) roots.push(...rootOfUnity(bin * term, radix));
    for (let bin = 1; bin < radix; bin++)
      for (let at = 0; at < stage.span; at++) roots.push(...rootOfUnity(at * bin, span));
    span = stage.span;
    return stage;
  });
}

/** The stages of one run of points, such that each part that fits the cache is finished before the next is begun. */
function depthFirst(stages: readonly Stage[], first: number, cachePoints: number): Stage[] {
  if (stages.length === 0) return [];
  const [{ radix, span, blocks }, ...later] = stages;
  const within = (stage: Stage): Stage => ({ ...stage, first, blocks: stage.blocks / blocks });
  if (radix * span <= cachePoints) return stages.map(within);
  const parts = Array.from({ length: radix }, (_, part) => depthFirst(later, first + 2 * part * span, cachePoints));
  return [within(stages[0]), ...parts.flat()];
}

/** Where the stages leave a bin: its digits, in the opposite order. */
function slotOfBin(stages: readonly Stage[], bin: number): number {
  let [slot, rest] = [0, bin];
  for (const { radix, span } of stages) {
    slot += 2 * span * (rest % radix);
    rest = Math.floor(rest / radix);
  }
  return slot;
}

/** The slot of each number of the output. An inverse transform is a forward one read backwards. */
function exitsOf(transform: Transform, slotOf: (bin: number) => number, spare: number): number[] {
  const points = pointsOf(transform);
  const slots = Array.from({ length: points }, (_, bin) => slotOf(transform.inverse ? (points - bin) % points : bin));
  if (realStepOf(transform) === "mirror") return slots;
  return [...slots, spare].flatMap((slot) => [slot, slot + 1]);
}

/** `convolutionOf` is asked only for a length that has no radices. */
export function linePlan(device: Device, transform: Transform, convolutionOf?: () => Convolution): LinePlan {
  const { kind, precision, length, inverse } = transform;
  return cachedPlan(device, `${kind} ${precision} ${length} ${inverse}`, () => {
    const [points, realStep] = [pointsOf(transform), realStepOf(transform)];
    const convolution = radicesOf(points) ? undefined : convolutionOf?.();
    const size = convolution?.length ?? points;
    const radices = radicesOf(size) as number[];
    const rootParts = [...untanglingRoots(length, isPacked(transform) ? halfSpectrum(points) : 1, inverse)];
    const whole = stagesOf(size, radices, rootParts);
    const stagesFrom = (first: number): Stage[] =>
      depthFirst(whole, first, device.schedules.fourierLimits[precision].cachePoints);

    // A convolution starts in a second run of slots, from which its filter puts the bins back in order.
    const entry = convolution ? 2 * size : 0;
    const filter = { radix: FILTER_STAGE, first: 0, blocks: 0, span: 0, roots: 0 };
    const stages = convolution ? [...stagesFrom(entry), filter, ...stagesFrom(0)] : stagesFrom(0);
    const bins = Array.from({ length: convolution ? size + 1 : 0 }, (_, bin) => slotOfBin(whole, bin % size));
    const exits = exitsOf(transform, (bin) => (convolution ? bins[size - bin] : slotOfBin(whole, bin)), 2 * size);
    const fields = stages.flatMap((stage) => STAGE_FIELDS.map((name) => stage[name]));
    const numbers = Int32Array.from(fields.concat(exits, bins));

    const plan: LinePlan = {
      precision,
      repertoire: repertoireOf(radices),
      realStep,
      points,
      slots: entry + 2 * size + 2,
      entry,
      entrySlots: 2 * size + (realStep === "tangle" ? 2 : 0),
      stages: stages.length,
      indices: upload(device, "int32", [numbers.length], numbers).storage.buffer(),
      exitsAt: fields.length,
      binsAt: fields.length + exits.length,
      roots: complexTable(device, precision, rootParts),
      convolution,
    };
    return [plan, [plan.indices, plan.roots, ...(convolution ? [convolution.chirp, convolution.spectrum] : [])]];
  });
}
