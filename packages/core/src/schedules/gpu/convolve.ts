import type { Runtime } from "../../device/runtime.ts";
import type { DType } from "../../dtypes.ts";
import { KernelTemplate } from "../../kernels/template.ts";
import { writeConvolution } from "../convolution.ts";
import type { ConvolutionJob } from "../schedules.ts";
import { type GpuGeometry, groupSizeOf, indexBitsFor } from "./geometry.ts";

interface Variant {
  readonly dtype: DType;
  readonly groupSize: number;
  readonly indexBits: 32 | 64;
}

/** A thread for each output. Neighbours read neighbouring samples, and the same weight. */
const template = new KernelTemplate<Variant, ConvolutionJob>("convolve", (source, { dtype, groupSize, indexBits }) => {
  const { builder } = source;
  source.groupSize = groupSize;
  source.indexBits = indexBits;
  const output = builder.position("group").mul(groupSize).add(builder.position("thread"));
  const count = source.index("count", (job) => job.output.size);
  builder.if(output.lt(count), () => writeConvolution(source, dtype, output, output, 1));
});

export function convolve(geometry: GpuGeometry, runtime: Runtime, job: ConvolutionJob): void {
  const { signal, weights, length, taps, output } = job;
  const groupSize = groupSizeOf(geometry);
  const indexBits = indexBitsFor(signal.offset + length + taps, weights.offset + taps);
  template.launch(
    runtime,
    { dtype: output.dtype, groupSize, indexBits },
    job,
    Math.ceil(output.size / groupSize),
    output.size * taps,
  );
}
