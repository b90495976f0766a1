import { launchThreads, mirror, planned, type Schedules } from "@lanewise/core";
import { convolve } from "./convolve.ts";
import { directProduct, isDirect } from "./direct-product.ts";
import { fourier, fourierLimits } from "./fourier.ts";
import { mapInOrder, planMap } from "./map.ts";
import { mapOver } from "./map-over.ts";
import { product } from "./product.ts";
import { reduce } from "./reduce.ts";
import { rowSchedule } from "./rows.ts";
import { scan } from "./scan.ts";
import { sortingSchedules } from "./sort/index.ts";
import { tally } from "./tally.ts";
import { type CpuGeometry, widthFor } from "./vectors.ts";

/** Few, so that a small launch of costly threads still spreads over the cores. */
const THREADS_PER_TASK = 128;
/** Up to this side, a batch of products with vectors is quicker in a product's kernel than in a reduction's. */
const SHORT_SUM = 16;

export function cpuSchedules(geometry: CpuGeometry): Schedules {
  return {
    map: planned((fusion, program) => planMap(geometry, fusion, program)),
    mapOver: mapOver(geometry),
    mapInOrder: (runtime, fusion) => mapInOrder(geometry, runtime, fusion),
    mapOneByOne: (runtime, fusion) => mapInOrder({ ...geometry, vectorBytes: 1 }, runtime, fusion),
    reduce: (runtime, pass) => reduce(geometry, runtime, pass),
    rows: rowSchedule(geometry),
    longestUnrolled: 32,
    scan: (runtime, job) => scan(geometry, runtime, job),
    tally: (runtime, job) => tally(geometry, runtime, job),
    sorting: sortingSchedules(geometry),
    product: (runtime, job) => (isDirect(job) ? directProduct : product)(geometry, runtime, job),
    mirror: (runtime, job) => mirror(1, runtime, job),
    convolve: (runtime, job) => convolve(geometry, runtime, job),
    fourier: (runtime, pass) => fourier(geometry, runtime, pass),
    fourierLimits: { float32: fourierLimits(geometry, "float32"), float64: fourierLimits(geometry, "float64") },
    threads(runtime, job) {
      const lanes = widthFor(geometry, job.kernel.widestBytes);
      launchThreads(runtime, job, { groupSize: THREADS_PER_TASK, maxGroupSize: 1024, lanes });
    },
    isSmallProduct: ({ m, n, k, batches }) => (m === 1 || n === 1) && (batches === 1 || Math.max(m, n, k) > SHORT_SUM),
    hiddenCost: 0,
  };
}
