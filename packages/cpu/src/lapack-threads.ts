import { builtin } from "@lanewise/native";

const SPIN_SETTING = "OPENBLAS_THREAD_TIMEOUT";
/** 2^20 cycles bridge the gaps within a factorization, and end before they cost the next kernel much. */
const SPIN_EXPONENT = "20";

/**
 * Loads a library that may be OpenBLAS, whose idle threads would spin for a tenth of a second on the cores that ours
 * need. It reads the setting once, as it loads, so child processes need not inherit it.
 */
export function withBriefSpin<Library>(load: () => Library): Library {
  if (!builtin("worker_threads").isMainThread || process.env[SPIN_SETTING] !== undefined) return load();
  process.env[SPIN_SETTING] = SPIN_EXPONENT;
  try {
    return load();
  } finally {
    delete process.env[SPIN_SETTING];
  }
}
