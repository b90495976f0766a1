import type { ElementType } from "@lanewise/compiler";
import { bytesOf, type ConvolutionJob, extended, KernelTemplate, type Runtime, writeConvolution } from "@lanewise/core";
import { type CpuGeometry, firstLanes, widthFor } from "./vectors.ts";

/** The products in a task. */
const TASK_WORK = 2 ** 19;
/** Each multiply-add waits for the last one in its register, so several are kept going. */
const REGISTERS = 4;

interface Variant {
  readonly dtype: ElementType;
  readonly width: number;
}

/** Each lane has an output of its own. */
const template = new KernelTemplate<Variant, ConvolutionJob & { readonly share: number }>(
  "convolve",
  (source, { dtype, width }) => {
    const { builder } = source;
    const share = source.index("share", (job) => job.share);
    const begin = builder.position("group").mul(share);
    const end = begin.add(share).min(source.index("count", (job) => job.output.size));
    const left = end.sub(begin).rem(width);
    const tail = end.sub(left);
    builder.for(begin, tail, width, (first) =>
      builder.lanes(width, (lane) => writeConvolution(source, dtype, first.add(lane), first, width)),
    );
    if (width === 1) return;
    builder.if(left.gt(0), () =>
      builder.lanes(width, (lane) =>
        firstLanes(lane, left, () => writeConvolution(source, dtype, tail.add(lane), tail, width)),
      ),
    );
  },
);

export function convolve(geometry: CpuGeometry, runtime: Runtime, job: ConvolutionJob): void {
  const { dtype, size } = job.output;
  const width = Math.min(REGISTERS * widthFor(geometry, bytesOf(dtype)), widthFor(geometry, 1));
  const share = width * Math.ceil(TASK_WORK / job.taps / width);
  template.launch(runtime, { dtype, width }, extended(job, { share }), Math.ceil(size / share), size * job.taps);
}
