import { availableParallelism, cpus, totalmem } from "node:os";
import { type Capabilities, countSetting } from "@lanewise/core";

const MOST_THREADS = 1024;

export const processorName = (): string => cpus()[0]?.model.trim() || process.arch;

export const threadCount = (): number => countSetting("LANEWISE_THREADS", MOST_THREADS) ?? availableParallelism();

export function hostCapabilities(): Capabilities {
  return {
    float64: true,
    // The system would promise more, and end the process when it was used.
    memoryBytes: Math.min(totalmem(), process.constrainedMemory?.() || Infinity),
    garbageBytes: 8 * 2 ** 20,
    maxBuffers: 64,
    maxArguments: 1000,
  };
}
