import { type DType, defaultDevice, devicesOfKind } from "@lanewise/core";
import { type Device, MAX_RANK, resolveDevice, SAFE_CASTS, type Shape, type Value } from "@lanewise/core/values";
import { fixedNumbers } from "./mpi.ts";

/** What a rank needs to know of an array that is coming. */
export interface Label {
  readonly dtype: DType;
  readonly shape: Shape;
  /** Whether it comes through NCCL. */
  readonly isDirect: boolean;
  /** This rank's device of the sender's kind, or the default if it has none. */
  device(): Device;
}

const DTYPES: readonly DType[] = SAFE_CASTS.bool;
const KIND_BYTES = 16;
const FIRST_NUMBER = KIND_BYTES / 8;

export const blankLabel = (): Float64Array => fixedNumbers(FIRST_NUMBER + 3 + MAX_RANK);

export function writeLabel({ dtype, shape, device }: Value, isDirect: boolean): Float64Array {
  const numbers = blankLabel();
  Buffer.from(numbers.buffer).write(device.kind.padEnd(KIND_BYTES));
  numbers.set([DTYPES.indexOf(dtype), Number(isDirect), shape.length, ...shape], FIRST_NUMBER);
  return numbers;
}

export function readLabel(operation: string, numbers: Float64Array): Label {
  const kind = Buffer.from(numbers.buffer).toString("utf8", 0, KIND_BYTES).trim();
  const [dtype, isDirect, rank, ...lengths] = numbers.subarray(FIRST_NUMBER);
  return {
    dtype: DTYPES[dtype],
    // A whole number from a Float64Array would otherwise stay a float, which slows all arithmetic on shapes.
    shape: lengths.slice(0, rank).map(Math.round),
    isDirect: isDirect === 1,
    device() {
      const usual = defaultDevice();
      return usual.kind !== kind && Array.isArray(devicesOfKind(kind)) ? resolveDevice(operation, kind) : usual;
    },
  };
}
