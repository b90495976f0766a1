import type { Stage } from "@lanewise/core";
import { bytesAt } from "@lanewise/native";
import type { Context } from "./context.ts";
import { CU } from "./driver-api.ts";

/** Pinned host memory, with an event as its marker. An event that was never recorded counts as reached. */
export function pinnedStage(context: Context, size: number): Stage<number> {
  const { api, stream } = context;
  const event = context.create("cuEventCreate", "cuEventDestroy_v2", CU.CU_EVENT_DISABLE_TIMING);
  let address: bigint;
  try {
    address = context.create("cuMemHostAlloc", "cuMemFreeHost", size, 0);
  } catch (error) {
    context.release(api, "cuEventDestroy_v2", event);
    throw error;
  }
  return {
    bytes: bytesAt(address, size),
    marker: {
      set: () => context.call("cuEventRecord", event, stream),
      wait: () => void context.observe("cuEventSynchronize", event),
      isReached: () => context.observe("cuEventQuery", event),
    },
    send: (memory, offset, start, length) =>
      context.call("cuMemcpyHtoDAsync_v2", memory + offset, address + BigInt(start), length, stream),
    fetch: (memory, offset, length) => context.call("cuMemcpyDtoHAsync_v2", address, memory + offset, length, stream),
    release() {
      context.release(api, "cuMemFreeHost", address);
      context.release(api, "cuEventDestroy_v2", event);
    },
  };
}
