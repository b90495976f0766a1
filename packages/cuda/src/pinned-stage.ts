import type { Stage } from "@lanewise/core";
import { ffi } from "@lanewise/native";
import { CU, type DriverApi, type Handle } from "./driver-api.ts";

/** Pinned host memory, with an event as its marker. An event that was never recorded counts as reached. */
export function pinnedStage(api: DriverApi, stream: Handle, makeCurrent: () => void, size: number): Stage<number> {
  const call: DriverApi["call"] = (...args) => {
    makeCurrent();
    api.call(...args);
  };
  makeCurrent();
  const event = api.get<Handle>("cuEventCreate", CU.CU_EVENT_DISABLE_TIMING);
  let address: bigint;
  try {
    address = api.get("cuMemHostAlloc", size, 0);
  } catch (error) {
    api.raw.cuEventDestroy_v2(event);
    throw error;
  }
  return {
    bytes: new Uint8Array(ffi().view(address, size)),
    marker: {
      set: () => call("cuEventRecord", event, stream),
      wait: () => call("cuEventSynchronize", event),
      isReached() {
        makeCurrent();
        const status = api.raw.cuEventQuery(event);
        if (status !== CU.CUDA_ERROR_NOT_READY) api.check("cuEventQuery", status);
        return status === CU.CUDA_SUCCESS;
      },
    },
    send: (memory, offset, start, length) =>
      call("cuMemcpyHtoDAsync_v2", memory + offset, address + BigInt(start), length, stream),
    fetch: (memory, offset, length) => call("cuMemcpyDtoHAsync_v2", address, memory + offset, length, stream),
    release() {
      api.raw.cuMemFreeHost(address);
      api.raw.cuEventDestroy_v2(event);
    },
  };
}
