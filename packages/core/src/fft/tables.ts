import { TYPED_ARRAYS } from "@lanewise/compiler";
import type { Device } from "../device/device.ts";
import { upload } from "../io/from-host.ts";
import { BoundedCache } from "../memory/bounded-cache.ts";
import type { Buffer } from "../memory/buffer.ts";
import type { Precision, Twiddles } from "../schedules/fourier-pass.ts";
import { firstFactorOf } from "./factors.ts";
import { rootOfUnity, tabulate } from "./roots.ts";

const MOST_PLANS = 128;
const MOST_BYTES = 2 ** 28;

/** A plan, and the tables that it keeps on the device. */
type Entry<Plan> = readonly [plan: Plan, tables: readonly Buffer[]];

const caches = new WeakMap<Device, BoundedCache<Entry<unknown>>>();

/** A plan that leaves the cache is only forgotten: the collector frees its tables once no transform has them. */
export function cachedPlan<Plan>(device: Device, key: string, make: () => Entry<Plan>): Plan {
  let cache = caches.get(device);
  if (!cache) {
    cache = new BoundedCache({
      count: MOST_PLANS,
      bytes: Math.min(MOST_BYTES, device.runtime.driver.capabilities.memoryBytes / 16),
      bytesOf: ([, tables]) => tables.reduce((sum, { bytes }) => sum + bytes, 0),
    });
    caches.set(device, cache);
  }
  return cache.get(key, make)[0] as Plan;
}

/** Complex numbers, from their parts. They are worked out in float64 on the host, and rounded once. */
export function complexTable(device: Device, precision: Precision, parts: ArrayLike<number>): Buffer {
  const dtype = precision === "float32" ? "complex64" : "complex128";
  return upload(device, dtype, [parts.length / 2], new TYPED_ARRAYS[precision](parts)).storage.buffer();
}

/** A long transform as `length / factor` of length `factor`, and then, after twiddles, the other way about. */
export interface Split extends Twiddles {
  readonly factor: number;
}

export function splitOf(device: Device, precision: Precision, length: number, inverse: boolean): Split {
  return cachedPlan(device, `split ${precision} ${length} ${inverse}`, () => {
    const { columnPoints, lanes } = device.schedules.fourierLimits[precision];
    const factor = firstFactorOf(length, columnPoints, lanes);
    const lines = length / factor;
    const period = lanes * Math.ceil(Math.sqrt(lines) / lanes);
    const root = (line: number, bin: number) =>
      rootOfUnity(inverse ? length - ((line * bin) % length) : line * bin, length);
    const coarseParts = tabulate(Math.ceil(lines / period) * factor, (at) =>
      root(Math.floor(at / factor) * period, at % factor),
    );
    const fineParts = new Float64Array(2 * period * factor);
    for (let line = 0; line < period; line++) {
      for (let bin = 0; bin < factor; bin++) {
        const place = 2 * lanes * (Math.floor(line / lanes) * factor + bin) + (line % lanes);
        [fineParts[place], fineParts[place + lanes]] = root(line, bin);
      }
    }
    const [coarse, fine] = [coarseParts, fineParts].map((parts) => complexTable(device, precision, parts));
    return [{ factor, coarse, fine, period, lanes }, [coarse, fine]];
  });
}
