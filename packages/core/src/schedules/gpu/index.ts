import { planned } from "../../kernels/plans.ts";
import { extended } from "../../records.ts";
import { mirror } from "../mirror.ts";
import type { Schedules } from "../schedules.ts";
import { launchThreads } from "../threads.ts";
import { convolve } from "./convolve.ts";
import { fourier, fourierLimits } from "./fourier.ts";
import { type GpuGeometry, groupSizeOf } from "./geometry.ts";
import { planMap } from "./map.ts";
import { product } from "./product.ts";
import { reduce } from "./reduce.ts";
import { scan } from "./scan.ts";
import { sortingSchedules } from "./sort.ts";
import { tally } from "./tally.ts";
import { isThin, thinProduct } from "./thin-product.ts";

/** The schedules that all GPU backends share. */
export function gpuSchedules(geometry: GpuGeometry): Schedules {
  return {
    map: planned((fusion, program) => planMap(geometry, fusion, program)),
    reduce: (runtime, pass) => reduce(geometry, runtime, pass),
    scan: (runtime, job) => scan(geometry, runtime, job),
    tally: (runtime, job) => tally(geometry, runtime, job),
    sorting: sortingSchedules(geometry),
    product: (runtime, job) => (isThin(job) ? thinProduct : product)(geometry, runtime, job),
    mirror: (runtime, job) => mirror(Math.min(geometry.subgroupSize, groupSizeOf(geometry)), runtime, job),
    convolve: (runtime, job) => convolve(geometry, runtime, job),
    fourier: (runtime, pass) => fourier(geometry, runtime, pass),
    fourierLimits: { float32: fourierLimits(geometry, "float32"), float64: fourierLimits(geometry, "float64") },
    threads: (runtime, job) => launchThreads(runtime, job, extended(geometry, { groupSize: groupSizeOf(geometry) })),
    isSmallProduct: (size) => size.m === 1 || size.n === 1 || (size.m * size.n < 256 && !isThin(size)),
    // Threads that each walk a longer row would not read memory together.
    longestUnrolled: 4,
    hiddenCost: 64,
  };
}
