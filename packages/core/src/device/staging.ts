import { setImmediate, setTimeout } from "node:timers/promises";
import { OutOfMemoryError } from "../errors.ts";

const PIECE_BYTES = 4 * 2 ** 20;
/** With these, 256 MB of uploads can wait behind a long kernel without blocking the event loop. */
const MOST_SET_ASIDE = 62;
/** Turns of the event loop to poll for before sleeping between polls. */
const EAGER_POLLS = 50;

/** A place in a device's queue. One that was never set has been reached. */
export interface Marker {
  /** Moves it to the end of the queue. */
  set(): void;
  wait(): void;
  isReached(): boolean;
}

/** Host memory that a device can copy by itself. */
export interface Stage<Memory> {
  readonly bytes: Uint8Array;
  /** For the place after which the device has finished with the stage. */
  readonly marker: Marker;
  /** Queues a copy of the stage's bytes from `start` on. */
  send(memory: Memory, byteOffset: number, start: number, length: number): void;
  /** Queues a copy to the stage's first bytes. */
  fetch(memory: Memory, byteOffset: number, length: number): void;
  release(): void;
}

/** Polling needs no second thread, which could still be inside the driver when the process exits. */
export async function arrival(marker: Pick<Marker, "isReached">): Promise<void> {
  for (let polls = 0; !marker.isReached(); polls++) await (polls < EAGER_POLLS ? setImmediate() : setTimeout(1));
}

/**
 * Copies between typed arrays and one GPU, through stages. The driver never sees memory that the collector could free,
 * an upload need not wait for the queue, and the host fills one stage while the device moves the other.
 */
export class Staging<Memory> {
  private readonly makeStage: (bytes: number) => Stage<Memory>;
  /** Two for copies that block, and one for those that are awaited. Each is made on first use. */
  private readonly stages: Stage<Memory>[] = [];
  /** Stages that were still busy when their turn came, the oldest first. */
  private readonly setAside: Stage<Memory>[] = [];
  private awaited = 0;
  private current = 0;
  private filled = 0;
  /** Set while a download is under way. One that fails may leave a copy queued, which would land on the next upload. */
  private mayBeFetchedInto = false;
  private lastAwaited: Promise<unknown> = Promise.resolve();

  constructor(makeStage: (bytes: number) => Stage<Memory>) {
    this.makeStage = makeStage;
  }

  upload(memory: Memory, data: Uint8Array): void {
    if (this.mayBeFetchedInto) this.settle();
    for (let done = 0; done < data.length; done += PIECE_BYTES) {
      const piece = data.subarray(done, done + PIECE_BYTES);
      if (this.filled + piece.length > PIECE_BYTES) this.turn();
      const stage = this.stage(this.current);
      stage.bytes.set(piece, this.filled);
      stage.send(memory, done, this.filled, piece.length);
      // Small uploads share a stage, at aligned places.
      this.filled += Math.ceil(piece.length / 256) * 256;
    }
  }

  download(memory: Memory, byteOffset: number, data: Uint8Array): void {
    // The queue is in order, so these copies come after any upload that still reads a stage.
    const stageAt = (done: number): Stage<Memory> => this.stage((done / PIECE_BYTES) % 2);
    this.mayBeFetchedInto = true;
    this.fetch(stageAt(0), memory, byteOffset, data.length);
    for (let done = 0; done < data.length; done += PIECE_BYTES) {
      const next = done + PIECE_BYTES;
      if (next < data.length) this.fetch(stageAt(next), memory, byteOffset + next, data.length - next);
      stageAt(done).marker.wait();
      data.set(stageAt(done).bytes.subarray(0, data.length - done), done);
    }
    this.mayBeFetchedInto = false;
    this.filled = 0;
    this.releaseSetAside();
  }

  /** Awaited downloads take turns, since they share a stage. */
  downloadAsync(memory: Memory, data: Uint8Array): Promise<void> {
    const transfer = async (): Promise<void> => {
      for (let done = 0; done < data.length; done += PIECE_BYTES) {
        const stage = this.stage(2);
        this.fetch(stage, memory, done, data.length - done);
        await arrival(stage.marker);
        data.set(stage.bytes.subarray(0, data.length - done), done);
      }
      if (this.awaited === 1) this.releaseSetAside();
    };
    this.awaited++;
    const result = this.lastAwaited.then(transfer).finally(() => this.awaited--);
    this.lastAwaited = result.catch(() => {});
    return result;
  }

  release(): void {
    for (const stage of [...this.stages.splice(0), ...this.setAside.splice(0)]) stage?.release();
  }

  private stage(number: number): Stage<Memory> {
    this.stages[number] ??= this.makeStage(PIECE_BYTES);
    return this.stages[number];
  }

  private settle(): void {
    const { marker } = this.stage(0);
    marker.set();
    marker.wait();
    this.mayBeFetchedInto = false;
  }

  private turn(): void {
    this.stage(this.current).marker.set();
    const next = 1 - this.current;
    if (this.awaited > 0 && !this.stage(next).marker.isReached()) this.replace(next);
    this.stage(next).marker.wait();
    this.current = next;
    this.filled = 0;
  }

  /** Someone awaits a download, and so has more for the event loop to do than to wait for this stage. */
  private replace(number: number): void {
    const { setAside, stages } = this;
    const reuses = setAside.length === MOST_SET_ASIDE || setAside[0]?.marker.isReached();
    try {
      const other = reuses ? (setAside.shift() as Stage<Memory>) : this.makeStage(PIECE_BYTES);
      setAside.push(stages[number]);
      stages[number] = other;
    } catch (error) {
      if (!(error instanceof OutOfMemoryError)) throw error;
    }
  }

  private releaseSetAside(): void {
    while (this.setAside[0]?.marker.isReached()) this.setAside.shift()?.release();
  }

  private fetch(stage: Stage<Memory>, memory: Memory, byteOffset: number, remaining: number): void {
    stage.fetch(memory, byteOffset, Math.min(remaining, PIECE_BYTES));
    stage.marker.set();
  }
}
