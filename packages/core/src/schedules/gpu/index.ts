import type { Schedules } from "../schedules.ts";
import type { GpuGeometry } from "./geometry.ts";
import { map } from "./map.ts";
import { product } from "./product.ts";
import { reduce } from "./reduce.ts";

/** The schedules that all GPU backends share. */
export function gpuSchedules(geometry: GpuGeometry): Schedules {
  return {
    map: (runtime, fusion) => map(geometry, runtime, fusion),
    reduce: (runtime, pass) => reduce(geometry, runtime, pass),
    product: (runtime, job) => product(geometry, runtime, job),
    smallestProduct: 256,
  };
}
