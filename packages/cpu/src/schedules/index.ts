import type { Schedules } from "@lanewise/core";
import { map, mapInOrder } from "./map.ts";
import { product } from "./product.ts";
import { reduce } from "./reduce.ts";
import type { CpuGeometry } from "./vectors.ts";

export function cpuSchedules(geometry: CpuGeometry): Schedules {
  return {
    map: (runtime, fusion) => map(geometry, runtime, fusion),
    mapInOrder: (runtime, fusion) => mapInOrder(geometry, runtime, fusion),
    reduce: (runtime, pass) => reduce(geometry, runtime, pass),
    product: (runtime, job) => product(geometry, runtime, job),
    smallestProduct: 0,
  };
}
