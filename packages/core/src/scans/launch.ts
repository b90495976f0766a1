// Runs the scan and tally schedules on values, with their inputs fused in.
import type { Device } from "../device/device.ts";
import type { DType } from "../dtypes.ts";
import { nodeOf, pending } from "../graph/build.ts";
import { computeInto, fuserFor } from "../graph/evaluate.ts";
import { Constant, releaseOperands } from "../graph/nodes.ts";
import { Storage, Value } from "../graph/value.ts";
import type { Fusion } from "../kernels/fusion.ts";
import { nestFollowing } from "../kernels/nest.ts";
import type { Program } from "../kernels/program.ts";
import { sum } from "../kernels/reducers.ts";
import { countOfChosen, type Scanner } from "../kernels/scanners.ts";
import { axesByStride, type Layout, pickAxes, rowMajor } from "../layout/layout.ts";
import { axesOf, type Shape, sizeOf } from "../layout/shape.ts";
import { type Buffer, regionOf } from "../memory/buffer.ts";
import { filled } from "../ops/creation.ts";
import { dominantStrides } from "../schedules/reduction.ts";
import { scanLoops } from "../schedules/scan.ts";
import { TALLY_UNIT } from "../schedules/tally.ts";

const FEWEST_IN_TABLE = 2 ** 16;
const MOST_TABLES = 64;

/** The narrowest dtype for positions and counts up to a limit. */
export const counterFor = (limit: number): DType => (limit < 2 ** 31 ? "int32" : "int64");

/** Has `launch` fill the output from the inputs as one program. They broadcast to the first's shape. */
function fillFrom(inputs: readonly Value[], output: Buffer, launch: (fusion: Fusion, program: Program) => void): void {
  const [{ device, shape, dtype }] = inputs;
  // As a reduction's operands, they are cut down to what one kernel can take.
  const work = { kind: "reduce", reducer: sum("bool"), axes: [], divisor: 0 } as const;
  const node = pending(device, work, dtype, shape, inputs.map(nodeOf));
  const fuser = fuserFor(device, shape, node);
  const { fusion } = fuser;
  launch(fusion, fusion.program(fuser.stepsOf(node.operands)));
  output.checks = fusion.checks;
  releaseOperands(node);
}

const valueIn = (device: Device, buffer: Buffer, { shape, strides, offset }: Layout): Value =>
  new Value(new Storage(device, buffer), shape, strides, offset);

/** A dense layout whose axes lie in memory in the given order. */
const layoutInOrder = (shape: Shape, order: readonly number[]): Layout =>
  pickAxes(
    rowMajor(order.map((axis) => shape[axis])),
    axesOf(shape).map((axis) => order.indexOf(axis)),
  );

export interface ScanRequest {
  readonly scanner: Scanner;
  /** Without one, all elements make one line, in row-major order. */
  readonly axis?: number;
  readonly dtype?: DType;
  /** An element to put before each line. */
  readonly initial?: Constant["value"];
}

/** The scanner's result after each element. Its axes lie in memory as the input's do. */
export function scanOf(
  inputs: readonly Value[],
  { scanner, axis, dtype = scanner.dtype, initial }: ScanRequest,
): Value {
  const [{ device, shape, size }] = inputs;
  const { runtime, schedules } = device;
  const added = initial === undefined ? 0 : 1;
  const grown = axis === undefined ? [size + added] : shape.with(axis, shape[axis] + added);
  if (size === 0) return filled(device, dtype, grown, initial ?? 0);

  const output = runtime.allocate(dtype, sizeOf(grown));
  let layout = rowMajor(grown);
  fillFrom(inputs, output, (fusion, program) => {
    const order = axis === undefined ? axesOf(shape) : axesByStride(dominantStrides(fusion.accesses, shape));
    if (axis !== undefined) layout = layoutInOrder(grown, order);
    const { strides } = axis === undefined ? rowMajor(shape) : layout;
    const target = { shape, strides, offset: added * layout.strides[axis ?? 0] };
    const across = order.filter((each) => axis !== undefined && each !== axis);
    schedules.scan(runtime, {
      fusion,
      program,
      scanner,
      ...scanLoops(fusion, across, axis === undefined ? order : [axis], target),
      runsAlong: axis === undefined || strides[axis] === 1,
      writes: "results",
      outputs: [output],
    });
  });
  if (initial !== undefined)
    computeInto(device, regionOf(output, { ...layout, shape: grown.with(axis ?? 0, 1) }), new Constant(dtype, initial));
  return valueIn(device, output, layout);
}

/** The values where the mask is true, in row-major order. There are `count` of them. */
export function compactTo(count: number, mask: Value, values: Value): Value {
  const { device, shape } = mask;
  const { runtime, schedules } = device;
  const output = runtime.allocate(values.dtype, count);
  if (count > 0) {
    fillFrom([mask, values], output, (fusion, program) =>
      schedules.scan(runtime, {
        fusion,
        program,
        scanner: countOfChosen(counterFor(mask.size)),
        ...scanLoops(fusion, [], axesOf(shape), rowMajor(shape)),
        runsAlong: true,
        writes: "compact",
        outputs: [output],
      }),
    );
  }
  return valueIn(device, output, rowMajor([count]));
}

/** Tables, one in each row, that add up to the count or the weight in each bin. Every key must name a bin. */
export function tablesOf(keys: Value, bins: number, weights?: Value): Value {
  const { device, size } = keys;
  // Clearing and adding up the tables should take much less than filling them.
  const share = Math.min(Math.max(FEWEST_IN_TABLE, 8 * bins, size / MOST_TABLES), 2 ** 30);
  const partLength = TALLY_UNIT * Math.ceil(share / TALLY_UNIT);
  const result = filled(device, weights?.dtype ?? "int32", [Math.ceil(size / partLength) || 1, bins], 0);
  if (size === 0) return result;
  const tables = result.storage.buffer();
  fillFrom(weights ? [keys, weights] : [keys], tables, (fusion, program) => {
    const nest = nestFollowing(fusion.shape, fusion.accesses, undefined);
    device.schedules.tally(device.runtime, { fusion, program, nest, size, bins, partLength, tables });
  });
  return result;
}
