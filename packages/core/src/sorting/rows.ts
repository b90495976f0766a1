import { isComplex, isFloat } from "@lanewise/compiler";
import type { DType } from "../dtypes.ts";
import { Storage, Value } from "../graph/value.ts";
import { isContiguous } from "../layout/layout.ts";
import { type Shape, sizeOf } from "../layout/shape.ts";
import { type Buffer, joinChecks } from "../memory/buffer.ts";
import { along, ravel } from "../ops/axis-views.ts";
import { copy } from "../ops/cast.ts";
import { add, multiply } from "../ops/elementwise.ts";
import { takeAt } from "../ops/take.ts";
import { extended } from "../records.ts";
import { positionsIn } from "../scans/compaction.ts";
import type { Span } from "../schedules/sorting.ts";

// Everything here works along the last axis.

export const lengthOf = (x: Value): number => x.shape[x.shape.length - 1];

/** A view of the first elements of each row. */
export const front = (x: Value, count: number): Value => along(x, x.shape.length - 1, 0, count);

/** A new array that `launch` fills from the inputs, which it gets in row-major order. */
export function launched(
  inputs: readonly Value[],
  dtype: DType,
  shape: Shape,
  launch: (spans: Span[], output: Buffer) => void,
): Value {
  const { device } = inputs[0];
  const dense = inputs.map((x) => (isContiguous(x) && (x.isWhole || !x.storage.pending) ? x : copy(x)));
  const spans = dense.map(({ storage, offset }) => ({ buffer: storage.buffer(), offset }));
  const output = device.runtime.allocate(dtype, sizeOf(shape));
  output.checks = spans.map(({ buffer }) => buffer.checks).reduce(joinChecks);
  if (output.size > 0) launch(spans, output);
  for (const x of dense) if (!inputs.includes(x)) x.storage.replace(undefined);
  return new Value(new Storage(device, output), shape);
}

/** The elements at these positions of each row. */
export function pick(x: Value, positions: Value): Value {
  if (x.shape.length === 1) return takeAt(x, positions);
  const starts = multiply.of(positionsIn(x.device, x.shape.with(-1, 1)), lengthOf(x));
  return takeAt(ravel(x), add.of(starts, positions));
}

export interface Arrangement {
  readonly givesPositions?: boolean;
  readonly descending?: boolean;
  readonly stable?: boolean;
  /** Rising. If they are given, only the elements of these ranks need be in place, with the others on their proper sides. */
  readonly ranks?: readonly number[];
  /** Only so many at the front of each row will be read. */
  readonly needed?: number;
}

/** Each row in order, or its positions in that order, and whether that took a full sort. */
export function arrange(x: Value, arrangement: Arrangement): [arranged: Value, isSorted: boolean] {
  const { dtype, device } = x;
  const length = lengthOf(x);
  const { givesPositions = false, descending = false, stable = false, ranks, needed = length } = arrangement;
  if (isComplex(dtype) && !givesPositions && x.size > 0) {
    const [positions, isSorted] = arrange(x, extended(arrangement, { givesPositions: true, needed: length }));
    return [pick(x, positions), isSorted];
  }
  const keepsZeroOrder = stable && !givesPositions && isFloat(dtype);
  let isSorted = true;
  const arranged = launched([x], givesPositions ? "int64" : dtype, x.shape, ([input], output) => {
    const { runtime, schedules } = device;
    const rows = x.size / length;
    const job = { dtype, givesPositions, input, rows, length, descending, keepsZeroOrder, needed, output };
    isSorted = !(ranks && schedules.sorting.partition?.(runtime, job, ranks));
    if (isSorted) schedules.sorting.sort(runtime, job);
  });
  return [arranged, isSorted];
}

export const sortRows = (x: Value, arrangement: Arrangement = {}): Value => arrange(x, arrangement)[0];

/** The stable order of each row. */
export const orderOf = (x: Value, descending = false): Value => sortRows(x, { givesPositions: true, descending });
