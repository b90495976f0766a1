import { DeviceError, type Marker, OutOfMemoryError } from "@lanewise/core";
import type { Gpu } from "./discover.ts";
import type { GpuCalls } from "./gpu-calls.ts";
import { type Call, type Handle, ZE } from "./level-zero.ts";
import { encode } from "./structures.ts";

/** Events come in pools of this many. */
const POOL_EVENTS = 8;
const FOREVER = 2n ** 64n - 1n;
/** How often a poll that finds work unfinished asks whether the device is still there. */
const STATUS_MILLISECONDS = 10;
/** A wait that finds no memory is tried this often, a millisecond apart, while the work ends and gives some back. */
const MOST_TRIES = 100;

const pause = (): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);

/** One immediate command list, whose commands run in order. */
export class Queue {
  readonly list: Handle;
  private readonly api: GpuCalls;
  private readonly gpu: Gpu;
  private readonly context: Handle;
  /** Those that no marker has. */
  private readonly events: Handle[] = [];
  readonly needsBarriers: boolean;
  private readonly groupCounts = Uint32Array.of(1, 1, 1);
  private readonly end: Marker;
  private readonly probe: Marker;
  /** How many commands have been appended, and how many are known to have finished. */
  private appended = 0;
  private finished = 0;
  /** Whether the next command could overlap the last. */
  private owesBarrier = false;
  private lastStatus = 0;

  constructor(api: GpuCalls, gpu: Gpu, context: Handle) {
    const ordinal = gpu.queueGroups.findIndex(({ flags }) => flags & ZE.ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE);
    if (ordinal < 0) throw new DeviceError(`${gpu.properties.name} has no queue that can run kernels.`);
    this.api = api;
    this.gpu = gpu;
    this.context = context;
    const last = this.takeEvent();

    // An older driver has no in-order lists, and lets commands overlap.
    this.needsBarriers = gpu.apiVersion < ZE.ZE_API_VERSION_1_7;
    const flags = this.needsBarriers ? 0 : ZE.ZE_COMMAND_QUEUE_FLAG_IN_ORDER;
    const description = encode("command_queue_desc", { ordinal, flags, mode: ZE.ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS });
    this.list = api.make("zeCommandListCreateImmediate", [context, gpu.device, description], ["zeCommandListDestroy"]);
    api.waitAtEnd("zeCommandListAppendBarrier", this.list, last, 0n, 0n);
    api.waitAtEnd("zeEventHostSynchronize", last, FOREVER);
    this.end = this.marker();
    this.probe = this.marker();
  }

  copy(to: bigint, from: bigint, bytes: number): void {
    this.append("zeCommandListAppendMemoryCopy", to, from, bytes);
  }

  /** The kernel's arguments are taken as they stand. */
  launch(kernel: Handle, groups: number): void {
    this.groupCounts[0] = groups;
    this.append("zeCommandListAppendLaunchKernel", kernel, this.groupCounts);
  }

  /** Waits for markers too, so that nothing refers to an event afterwards. */
  synchronize(): void {
    for (let tries = 1; this.finished < this.appended; tries++) {
      try {
        this.end.wait();
        if (this.finished < this.appended) this.end.set();
      } catch (error) {
        if (error instanceof OutOfMemoryError && tries < MOST_TRIES) pause();
        else throw this.api.abandon((error as Error).message);
      }
    }
  }

  /** A list cannot be asked, so this sends a marker, and a later call finds that it has arrived. */
  isIdle(): boolean {
    if (this.probe.isReached() && this.finished < this.appended) this.probe.set();
    return this.probe.isReached() && this.finished === this.appended;
  }

  /** `release` makes its event free for another. */
  marker(): Marker & { release(): void } {
    const { api } = this;
    const event = this.takeEvent();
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
        this.owesBarrier = false;
      },
      wait,
      release: () => {
        if (place === undefined) this.events.push(event);
      },
      isReached: () => {
        api.loss.check();
        if (place === undefined || settle("zeEventQueryStatus", api.raw.zeEventQueryStatus(event))) return true;
        this.lookForHang();
        return false;
      },
    };
  }

  private takeEvent(): Handle {
    const { api, events } = this;
    if (events.length === 0) {
      const description = encode("event_pool_desc", { flags: ZE.ZE_EVENT_POOL_FLAG_HOST_VISIBLE, count: POOL_EVENTS });
      const devices = BigUint64Array.of(this.gpu.device);
      const pool = api.make("zeEventPoolCreate", [this.context, description, 1, devices], ["zeEventPoolDestroy"]);
      for (let index = 0; index < POOL_EVENTS; index++) {
        const fields = { index, signal: ZE.ZE_EVENT_SCOPE_FLAG_HOST, wait: ZE.ZE_EVENT_SCOPE_FLAG_HOST };
        events.push(api.make("zeEventCreate", [pool, encode("event_desc", fields)], ["zeEventDestroy"]));
      }
    }
    return events.pop() as Handle;
  }

  /** The barrier comes first, so that a call that fails has queued no work. */
  private append(command: Call, ...args: unknown[]): void {
    if (this.owesBarrier) this.api.call("zeCommandListAppendBarrier", this.list, null, 0, null);
    this.api.call(command, this.list, ...args, null, 0, null);
    this.appended++;
    this.owesBarrier = this.needsBarriers;
  }

  /** Intel's driver looks for a hang only in a long wait. To a query, the work is just never ready. */
  private lookForHang(): void {
    if (performance.now() - this.lastStatus < STATUS_MILLISECONDS) return;
    this.lastStatus = performance.now();
    this.api.checkDevice();
  }
}
