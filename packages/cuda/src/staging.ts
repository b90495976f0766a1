import { setImmediate, setTimeout } from "node:timers/promises";
import { ffi } from "@lanewise/native";
import { CU, type DriverApi, type Handle } from "./driver-api.ts";

const PIECE_BYTES = 4 * 2 ** 20;
/** Turns of the event loop to poll for before sleeping between polls. */
const EAGER_POLLS = 50;

/** Pinned host memory, and the event after which the device has finished with it. */
class Stage {
  readonly address: bigint;
  readonly bytes: Uint8Array;
  readonly event: Handle;

  constructor(api: DriverApi) {
    this.event = api.get("cuEventCreate", CU.CU_EVENT_DISABLE_TIMING);
    try {
      this.address = api.get("cuMemHostAlloc", PIECE_BYTES, 0);
    } catch (error) {
      api.raw.cuEventDestroy_v2(this.event);
      throw error;
    }
    this.bytes = new Uint8Array(ffi().view(this.address, PIECE_BYTES));
  }
}

/**
 * Copies between typed arrays and one device, through pinned memory. The driver never sees memory that the collector
 * could free, an upload need not wait for the queue, and the host fills one stage while the device moves the other.
 */
export class Staging {
  private readonly api: DriverApi;
  private readonly stream: Handle;
  private readonly makeCurrent: () => void;
  /** Two for copies that block, and one for those that are awaited. Each is made on first use. */
  private readonly stages: Stage[] = [];
  private current = 0;
  private filled = 0;
  private lastAwaited: Promise<unknown> = Promise.resolve();

  constructor(api: DriverApi, stream: Handle, makeCurrent: () => void) {
    this.api = api;
    this.stream = stream;
    this.makeCurrent = makeCurrent;
  }

  upload(address: number, data: Uint8Array): void {
    for (let done = 0; done < data.length; done += PIECE_BYTES) {
      const piece = data.subarray(done, done + PIECE_BYTES);
      if (this.filled + piece.length > PIECE_BYTES) this.turn();
      const stage = this.stage(this.current);
      stage.bytes.set(piece, this.filled);
      this.api.call(
        "cuMemcpyHtoDAsync_v2",
        address + done,
        stage.address + BigInt(this.filled),
        piece.length,
        this.stream,
      );
      // Small uploads share a stage, at aligned places.
      this.filled += Math.ceil(piece.length / 256) * 256;
    }
  }

  download(address: number, data: Uint8Array): void {
    // The stream is in order, so these copies come after any upload that still reads a stage.
    const stageAt = (done: number): Stage => this.stage((done / PIECE_BYTES) % 2);
    this.fetch(stageAt(0), address, data.length);
    for (let done = 0; done < data.length; done += PIECE_BYTES) {
      const next = done + PIECE_BYTES;
      if (next < data.length) this.fetch(stageAt(next), address + next, data.length - next);
      this.api.call("cuEventSynchronize", stageAt(done).event);
      data.set(stageAt(done).bytes.subarray(0, data.length - done), done);
    }
    this.filled = 0;
  }

  /** Awaited downloads take turns, since they share a stage. */
  downloadAsync(address: number, data: Uint8Array): Promise<void> {
    const transfer = async (): Promise<void> => {
      for (let done = 0; done < data.length; done += PIECE_BYTES) {
        this.makeCurrent();
        const stage = this.stage(2);
        this.fetch(stage, address + done, data.length - done);
        await this.arrival(stage);
        data.set(stage.bytes.subarray(0, data.length - done), done);
      }
    };
    const result = this.lastAwaited.then(transfer);
    this.lastAwaited = result.catch(() => {});
    return result;
  }

  release(): void {
    for (const stage of this.stages.splice(0).filter(Boolean)) {
      this.api.raw.cuMemFreeHost(stage.address);
      this.api.raw.cuEventDestroy_v2(stage.event);
    }
  }

  private stage(number: number): Stage {
    this.stages[number] ??= new Stage(this.api);
    return this.stages[number];
  }

  private turn(): void {
    this.api.call("cuEventRecord", this.stage(this.current).event, this.stream);
    // Waiting for an event that was never recorded returns at once.
    this.api.call("cuEventSynchronize", this.stage(1 - this.current).event);
    this.current = 1 - this.current;
    this.filled = 0;
  }

  private fetch(stage: Stage, address: number, remaining: number): void {
    this.api.call("cuMemcpyDtoHAsync_v2", stage.address, address, Math.min(remaining, PIECE_BYTES), this.stream);
    this.api.call("cuEventRecord", stage.event, this.stream);
  }

  // Polling needs no second thread, which could still be inside the driver when the process exits.
  private async arrival({ event }: Stage): Promise<void> {
    for (let polls = 0; ; polls++) {
      this.makeCurrent();
      const status = this.api.raw.cuEventQuery(event);
      if (status !== CU.CUDA_ERROR_NOT_READY) return this.api.check("cuEventQuery", status);
      await (polls < EAGER_POLLS ? setImmediate() : setTimeout(1));
    }
  }
}
