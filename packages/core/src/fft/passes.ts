import { isComplex } from "@lanewise/compiler";
import type { Device } from "../device/device.ts";
import type { Value } from "../graph/value.ts";
import type { Nest } from "../kernels/nest.ts";
import type { Buffer } from "../memory/buffer.ts";
import type { LinePlan, PassSide, Twiddles } from "../schedules/fourier-pass.ts";
import { linePlan, type Transform } from "./line-plan.ts";
import { splitOf } from "./tables.ts";

// Offsets and strides here count real numbers.

/** The first of the lines that are read or written. */
interface Line {
  readonly buffer: Buffer;
  readonly offset: number;
  readonly stride: number;
  readonly length: number;
  readonly isReal: boolean;
}

/** A loop over lines, and how far the input, the output and the twiddles move with it. */
interface Loop {
  readonly extent: number;
  readonly strides: readonly [input: number, output: number, twiddles: number];
}

/** Lines to transform, and where to put them. */
export interface Route {
  readonly device: Device;
  readonly input: Line;
  readonly output: Line;
  readonly loops: readonly Loop[];
}

const partsOf = ({ dtype }: Value): number => (isComplex(dtype) ? 2 : 1);

function lineOf(x: Value, axis: number): Line {
  const parts = partsOf(x);
  const buffer = x.storage.buffer();
  return {
    buffer,
    offset: parts * x.offset,
    stride: parts * x.strides[axis],
    length: x.shape[axis],
    isReal: parts === 1,
  };
}

export function routeOf(from: Value, to: Value, axis: number): Route {
  const loops: Loop[] = [];
  for (let other = 0; other < from.shape.length; other++) {
    if (other === axis || from.shape[other] === 1) continue;
    const strides = [partsOf(from) * from.strides[other], partsOf(to) * to.strides[other], 0] as const;
    loops.push({ extent: from.shape[other], strides });
  }
  return { device: from.device, input: lineOf(from, axis), output: lineOf(to, axis), loops };
}

const sideOf = ({ buffer, offset, stride, length, isReal }: Line): PassSide =>
  isReal
    ? { buffer, offset, step: 2 * stride, gap: stride, count: length }
    : { buffer, offset, step: stride, gap: 1, count: 2 * length };

/** Nests are padded to this depth, so that most share one kernel. */
const LEAST_RANK = 3;
const ONCE: Loop = { extent: 1, strides: [0, 0, 0] };

const reachOf = ({ strides }: Loop): number => Math.min(Math.abs(strides[0]), Math.abs(strides[1]));

/** The fewest loops, with the nearest lines innermost, unless those are too few to fill the lanes. */
function nestOf(given: readonly Loop[], lanes: number): Nest {
  const loops: Loop[] = [];
  for (const loop of given.length > 1 ? given.toSorted((a, b) => reachOf(b) - reachOf(a)) : given) {
    const outer = loops.at(-1);
    if (outer?.strides.every((stride, access) => stride === loop.strides[access] * loop.extent))
      loops[loops.length - 1] = { extent: outer.extent * loop.extent, strides: loop.strides };
    else loops.push(loop);
  }
  const full = loops.findLastIndex(({ extent }) => extent >= lanes);
  if (full >= 0) loops.push(...loops.splice(full, 1));
  while (loops.length < LEAST_RANK) loops.unshift(ONCE);
  return { extents: loops.map(({ extent }) => extent), strides: loops.map(({ strides }) => strides) };
}

export function runPass(route: Route, plan: LinePlan, scale: number, twiddles?: Twiddles): void {
  const { runtime, schedules } = route.device;
  const isPacked = plan.realStep === "untangle";
  schedules.fourier(runtime, {
    plan,
    input: sideOf(route.input),
    output: sideOf(route.output),
    spacing: route.input.isReal && !isPacked ? 2 : 1,
    lines: nestOf(route.loops, schedules.fourierLimits[plan.precision].lanes),
    twiddles,
    scale: isPacked ? scale / 2 : scale,
  });
}

/**
 * A complex transform with small factors, in two passes or more: the columns of the line seen as a matrix, which are
 * twiddled and stored as rows, and then the columns of that. The input has its full length, and is not the output.
 */
export function runSplit({ device, input, output, loops }: Route, transform: Transform, scale: number): void {
  const { precision, length, inverse } = transform;
  const split = splitOf(device, precision, length, inverse);
  const { factor } = split;
  const rest = length / factor;
  const endsInPlace = rest <= device.schedules.fourierLimits[precision].columnPoints;
  const { dtype, size } = output.buffer;
  const middle = endsInPlace ? output : { ...output, buffer: device.runtime.allocate(dtype, size) };

  const first: Route = {
    device,
    input: { ...input, stride: input.stride * rest, length: factor },
    output: { ...middle, length: factor },
    loops: [...loops, { extent: rest, strides: [input.stride, output.stride * factor, 1] }],
  };
  runPass(first, linePlan(device, { ...transform, length: factor }), 1, split);

  const columns = { ...output, stride: output.stride * factor, length: rest };
  const inOutput = (extent: number, stride: number): Loop => ({ extent, strides: [stride, stride, 0] });
  const second: Route = {
    device,
    input: { ...columns, buffer: middle.buffer },
    output: columns,
    loops: [...loops.map(({ extent, strides }) => inOutput(extent, strides[1])), inOutput(factor, output.stride)],
  };
  if (endsInPlace) {
    runPass(second, linePlan(device, { ...transform, length: rest }), scale);
  } else {
    runSplit(second, { ...transform, length: rest }, scale);
    middle.buffer.disown();
  }
}
