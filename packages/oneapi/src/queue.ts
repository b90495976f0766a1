import { DeviceError, type Marker } from "@lanewise/core";
import type { Gpu } from "./discover.ts";
import { type Handle, type LevelZero, ZE } from "./level-zero.ts";
import { encode } from "./structures.ts";

/** One for waits, one for `isIdle`, and one for each stage. */
const MARKERS = 5;
const FOREVER = 2n ** 64n - 1n;

/** One immediate command list, whose commands run in order. */
export class Queue {
  readonly list: Handle;
  private readonly api: LevelZero;
  private readonly events: Handle[] = [];
  readonly needsBarriers: boolean;
  private readonly groupCounts = Uint32Array.of(1, 1, 1);
  private readonly end: Marker;
  private readonly probe: Marker;
  /** How many commands have been appended, and how many are known to have finished. */
  private appended = 0;
  private finished = 0;

  /** `own` is given the way to destroy each thing that is made. */
  constructor(api: LevelZero, gpu: Gpu, context: Handle, own: (destroy: () => void) => void) {
    const ordinal = gpu.queueGroups.findIndex(({ flags }) => flags & ZE.ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE);
    if (ordinal < 0) throw new DeviceError(`${gpu.properties.name} has no queue that can run kernels.`);
    this.api = api;

    const poolDescription = encode("event_pool_desc", { flags: ZE.ZE_EVENT_POOL_FLAG_HOST_VISIBLE, count: MARKERS });
    const pool = api.get("zeEventPoolCreate", context, poolDescription, 1, BigUint64Array.of(gpu.device));
    own(() => api.raw.zeEventPoolDestroy(pool));
    for (let index = 0; index < MARKERS; index++) {
      const scope = ZE.ZE_EVENT_SCOPE_FLAG_HOST;
      const event = api.get("zeEventCreate", pool, encode("event_desc", { index, signal: scope, wait: scope }));
      own(() => api.raw.zeEventDestroy(event));
      this.events.push(event);
    }

    // An older driver has no in-order lists, and lets commands overlap.
    this.needsBarriers = gpu.apiVersion < ZE.ZE_API_VERSION_1_7;
    const flags = this.needsBarriers ? 0 : ZE.ZE_COMMAND_QUEUE_FLAG_IN_ORDER;
    const description = encode("command_queue_desc", { ordinal, flags, mode: ZE.ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS });
    this.list = api.get("zeCommandListCreateImmediate", context, gpu.device, description);
    own(() => api.raw.zeCommandListDestroy(this.list));
    this.end = this.marker();
    this.probe = this.marker();
  }

  copy(to: bigint, from: bigint, bytes: number): void {
    this.api.call("zeCommandListAppendMemoryCopy", this.list, to, from, bytes, null, 0, null);
    this.keepOrder();
  }

  /** The kernel's arguments are taken as they stand. */
  launch(kernel: Handle, groups: number): void {
    this.groupCounts[0] = groups;
    this.api.call("zeCommandListAppendLaunchKernel", this.list, kernel, this.groupCounts, null, 0, null);
    this.keepOrder();
  }

  /** Waits for markers too, so that nothing refers to an event afterwards. */
  synchronize(): void {
    if (this.finished === this.appended) return;
    this.end.set();
    this.end.wait();
  }

  /** A list cannot be asked, so this sends a marker, and a later call finds that it has arrived. */
  isIdle(): boolean {
    if (this.probe.isReached() && this.finished < this.appended) this.probe.set();
    return this.probe.isReached() && this.finished === this.appended;
  }

  marker(): Marker {
    const { api } = this;
    const event = this.events.pop();
    /** Its place among the commands, until it has been seen to be reached. */
    let place: number | undefined;
    const settle = (call: string, status: number): boolean => {
      if (status === ZE.ZE_RESULT_NOT_READY) return false;
      api.check(call, status);
      api.call("zeEventHostReset", event);
      this.finished = Math.max(this.finished, place as number);
      place = undefined;
      return true;
    };
    const wait = (): void => {
      while (place !== undefined) settle("zeEventHostSynchronize", api.raw.zeEventHostSynchronize(event, FOREVER));
    };
    return {
      set: () => {
        // An event can be in the list only once.
        wait();
        api.call("zeCommandListAppendBarrier", this.list, event, 0, null);
        place = ++this.appended;
      },
      wait,
      isReached: () => place === undefined || settle("zeEventQueryStatus", api.raw.zeEventQueryStatus(event)),
    };
  }

  private keepOrder(): void {
    this.appended++;
    if (this.needsBarriers) this.api.call("zeCommandListAppendBarrier", this.list, null, 0, null);
  }
}
