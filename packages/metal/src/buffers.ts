import { addon } from "@lanewise/native";
import type { Id, ObjectiveC } from "./objective-c.ts";
import type { Queue } from "./queue.ts";
import { MTL } from "./selectors.ts";

/** Up to this size, an upload to a busy buffer is queued. A larger one waits for it, and saves a copy. */
const MOST_QUEUED_BYTES = 4 * 2 ** 20;
/** The copies that wait in the queue are outside the pool, so they have a limit of their own. */
const MOST_STAGED_BYTES = 64 * 2 ** 20;
/** While a read is awaited, the event loop has more to do than to wait for a buffer. */
const MOST_STAGED_WHILE_AWAITED = 256 * 2 ** 20;
/** On macOS, a blit moves whole words. */
const BLIT_UNIT = 4;

/** A buffer with shared storage, which the host reads and writes in place while no command uses it. */
export interface MetalBuffer {
  readonly id: Id;
  readonly contents: bigint;
  readonly length: number;
  /** The number of the last command buffer that uses it. */
  lastUse: number;
}

export const readFrom = ({ contents }: MetalBuffer, offset: number, data: Uint8Array): void =>
  addon().copyNow(addon().addressOf(data), Number(contents) + offset, data.length, data);

const writeTo = ({ contents }: MetalBuffer, data: Uint8Array): void =>
  addon().copyNow(Number(contents), addon().addressOf(data), data.length, data);

/** One device's buffers. Every call needs a pool. */
export class Buffers {
  private readonly objc: ObjectiveC;
  private readonly device: Id;
  private readonly queue: Queue;
  private readonly longest: number;
  awaitedReads = 0;
  private staged = { bytes: 0, lastUse: 0 };

  constructor(objc: ObjectiveC, device: Id, queue: Queue) {
    this.objc = objc;
    this.device = device;
    this.queue = queue;
    this.longest = objc.send.maxBufferLength(device);
  }

  allocate(bytes: number): MetalBuffer | undefined {
    const { send } = this.objc;
    const length = BLIT_UNIT * Math.max(1, Math.ceil(bytes / BLIT_UNIT));
    if (length > this.longest) return undefined;
    const id = send["newBufferWithLength:options:"](this.device, length, MTL.MTLResourceStorageModeShared);
    // A buffer that cannot be mapped has no contents.
    const contents = id && send.contents(id);
    if (id && contents) return { id, contents, length, lastUse: 0 };
    this.objc.release(id);
    return undefined;
  }

  upload(buffer: MetalBuffer, data: Uint8Array): void {
    const { objc, queue } = this;
    if (queue.hasFinished(this.staged.lastUse)) this.staged.bytes = 0;
    const fits =
      this.awaitedReads > 0
        ? this.staged.bytes + data.length <= MOST_STAGED_WHILE_AWAITED
        : data.length <= MOST_QUEUED_BYTES && this.staged.bytes < MOST_STAGED_BYTES;
    const isQueued = fits && !queue.hasFinished(buffer.lastUse);
    const stage = isQueued ? this.allocate(data.length) : undefined;
    if (!stage) queue.wait(buffer.lastUse);
    writeTo(stage ?? buffer, data);
    if (!stage) return;
    try {
      const copy = objc.send["copyFromBuffer:sourceOffset:toBuffer:destinationOffset:size:"];
      buffer.lastUse = queue.encode("blitCommandEncoder", (blit) =>
        copy(blit, stage.id, 0, buffer.id, 0, stage.length),
      );
      this.staged = { bytes: this.staged.bytes + stage.length, lastUse: buffer.lastUse };
    } finally {
      // The command buffer holds on to it.
      objc.release(stage.id);
    }
  }
}
