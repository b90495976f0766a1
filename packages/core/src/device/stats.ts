/** Counters over all devices. */
export interface Stats {
  /** Kernels and vendor routines queued. */
  launches: number;
  /** Runs of Lanewise's compiler. */
  kernelsCompiled: number;
  /** Kernels that were loaded from disk instead of compiled. */
  diskCacheHits: number;
  /** Memory held by arrays, including dead ones that have not been reclaimed yet. */
  liveBytes: number;
  /** Memory kept for reuse. */
  pooledBytes: number;
  /** The greatest `liveBytes` so far. */
  peakBytes: number;
}

export const counters: Stats = {
  launches: 0,
  kernelsCompiled: 0,
  diskCacheHits: 0,
  liveBytes: 0,
  pooledBytes: 0,
  peakBytes: 0,
};

/** A snapshot of the counters, over all devices. */
export const stats = (): Stats => ({ ...counters });
