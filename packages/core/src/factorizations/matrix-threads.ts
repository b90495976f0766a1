import { type Builder, realOf, type Term } from "@lanewise/compiler";
import type { Device } from "../device/device.ts";
import { bytesOf, type DType } from "../dtypes.ts";
import type { KernelSource, ThreadKernel } from "../schedules/threads.ts";

export interface Call {
  readonly dtype: DType;
  readonly batches: number;
  readonly m?: number;
  readonly n: number;
  readonly columns?: number;
  readonly upper?: boolean;
}

/** What a kernel is written with. An operand is an array of one element type, for all entries. */
interface Thread {
  readonly builder: Builder;
  readonly index: Term;
  /** A length that the kernel takes as an argument. */
  length(name: "m" | "n" | "columns"): Term;
  load(operand: string, at: Term): Term;
  store(operand: string, at: Term, value: Term): void;
}

export type Writer = (thread: Thread, call: Call) => void;

/** One for each routine, dtype, side and triangle. */
const kernels = new Map<string, ThreadKernel<Call>>();

/** Gives each matrix a thread. The kernel is written for this `side`, and the operands are buffers among the call's members. */
export function launchForEach(
  { runtime, schedules }: Device,
  name: string,
  writer: Writer,
  side: number,
  call: Call,
): void {
  const { dtype, upper, batches } = call;
  const key = `${name} ${dtype} ${side} ${upper}`;
  const kernel = kernels.get(key) ?? {
    cost: 64 + 8 * side ** 3,
    widestBytes: bytesOf(realOf(dtype)),
    write(source: KernelSource<Call>, { group, groupSize, local }) {
      const { builder } = source;
      const types: Record<string, DType> = {
        a: dtype,
        b: dtype,
        sign: dtype,
        det: dtype,
        logarithm: realOf(dtype) as DType,
      };
      const memoryOf = (operand: string) =>
        source.buffer(operand, types[operand] ?? "int32", ({ inputs }) => Reflect.get(inputs, operand));
      const thread: Thread = {
        builder,
        index: group[0].mul(groupSize[0]).add(local[0]),
        length: (length) => source.index(length, ({ inputs }) => inputs[length] as number),
        load: (operand, at) => builder.load(memoryOf(operand), at),
        store: (operand, at, value) => builder.store(memoryOf(operand), at, value),
      };
      writer(thread, { dtype, upper, n: side, batches: 0 });
    },
  };
  kernels.set(key, kernel);
  runtime.userKernelName = name;
  schedules.threads(runtime, { kernel, inputs: call, grid: { size: [batches, 1, 1] } });
}
