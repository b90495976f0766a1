import { availableParallelism, cpus, totalmem } from "node:os";
import { type Capabilities, countSetting } from "@lanewise/core";
import { addon } from "@lanewise/native";
import { allowedBytes, allowedCores } from "./container.ts";

const MOST_THREADS = 1024;
/** Left to the JavaScript heap and the compiler, of all that the process may have. */
const HEADROOM = { share: 1 / 16, leastBytes: 32 * 2 ** 20 };
/** Asking the system takes as long as writing this much. */
const LEAST_CHECKED_BYTES = 2 ** 20;

export const processorName = (): string => cpus()[0]?.model.trim() || process.arch;

/** The processes of one job on this machine, this one included, and those of them that are bound to the same cores. */
export interface Neighbours {
  readonly onMachine: number;
  readonly onOurCores: number;
}

/** Threads beyond a container's share would use it up early in each period, and then stall the event loop too. */
export const coresBeside = ({ onMachine, onOurCores }: Neighbours): number =>
  Math.min(availableParallelism() / onOurCores, allowedCores() / onMachine);

export const threadCount = (neighbours: Neighbours = { onMachine: 1, onOurCores: 1 }): number =>
  countSetting("LANEWISE_THREADS", MOST_THREADS) ?? Math.max(1, Math.floor(coresBeside(neighbours)));

/** The system promises more memory than it has, and ends the process that uses it. This says no first. */
export class HostRoom {
  readonly bytes: number;
  private uncheckedBytes = 0;
  /** What the process has held beside arrays, at least. */
  private otherBytes = Math.max(0, process.memoryUsage.rss() - addon().bytesInProcess());

  constructor() {
    const allowed = Math.min(totalmem(), allowedBytes());
    this.bytes = allowed - Math.max(HEADROOM.leastBytes, Math.ceil(HEADROOM.share * allowed));
  }

  /** It counts every worker's arrays, also those that are not resident yet since their kernels are still queued. */
  hasSpaceFor(bytes: number): boolean {
    this.uncheckedBytes += bytes;
    if (this.uncheckedBytes < LEAST_CHECKED_BYTES) return true;
    const [resident, arrays] = [process.memoryUsage.rss(), addon().bytesInProcess()];
    if (Math.max(resident, arrays + this.otherBytes) + bytes > this.bytes) return false;
    this.uncheckedBytes = 0;
    return true;
  }
}

export const hostCapabilities = (room = new HostRoom()): Capabilities => ({
  float64: true,
  memoryBytes: room.bytes,
  mostSpareBytes: room.bytes / 4,
  garbageBytes: 8 * 2 ** 20,
  maxBuffers: 64,
  maxArguments: 1000,
});
