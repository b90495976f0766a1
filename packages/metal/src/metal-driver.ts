import { totalmem } from "node:os";
import { isMemory, type Kernel, type Literal, writtenParameters } from "@lanewise/compiler";
import {
  ArgumentSlots,
  arrival,
  type Blas,
  type BlasRequest,
  type Capabilities,
  DeviceError,
  type DeviceLoss,
  type Driver,
  type Encoding,
  encodingsOf,
} from "@lanewise/core";
import { Buffers, type MetalBuffer, readFrom } from "./buffers.ts";
import { Mps, suitsMps } from "./mps.ts";
import type { Id, ObjectiveC } from "./objective-c.ts";
import { makePipeline } from "./pipelines.ts";
import { Queue } from "./queue.ts";

/** Of Metal's 31 bindings, one is for the numbers. */
const MAX_BUFFERS = 30;
/** `setBytes` takes 4 KB, of which a launch in parts needs one word. */
const MAX_ARGUMENTS = 511;
/** Metal counts the threads of a grid in 32 bits, and takes 2^32 for none. */
const MOST_THREADS = 2 ** 32 - 1;

interface Code {
  readonly kernel: Kernel;
  readonly pipeline: Id;
  /** For a launch with more threads than one grid has. It is made when there is one. */
  pipelineInParts?: Id;
  readonly encodings: readonly Encoding[];
  /** The places of the buffers among the arguments, and of those that are written. */
  readonly buffers: readonly number[];
  readonly written: readonly number[];
}

/** An `MTLSize`. */
const along = (width: number): Uint8Array => new Uint8Array(BigUint64Array.of(BigInt(width), 1n, 1n).buffer);

/** One Apple GPU, with a command queue of our own. */
export class MetalDriver implements Driver<MetalBuffer, Code> {
  readonly capabilities: Capabilities;
  readonly loss: DeviceLoss;
  private readonly objc: ObjectiveC;
  private readonly device: Id;
  private readonly queue: Queue;
  private readonly buffers: Buffers;
  private readonly argumentWords = new BigUint64Array(MAX_ARGUMENTS + 1);
  private readonly slots = new ArgumentSlots(this.argumentWords.buffer);
  private mps: Mps | null | undefined;

  /** It needs a pool, and retains the device. */
  constructor(objc: ObjectiveC, device: Id) {
    // A virtual machine's GPU may answer 0.
    const memoryBytes = objc.send.recommendedMaxWorkingSetSize(device) || Math.floor(totalmem() / 2);
    this.capabilities = {
      float64: false,
      memoryBytes,
      garbageBytes: 256 * 2 ** 20,
      maxBuffers: MAX_BUFFERS,
      maxArguments: MAX_ARGUMENTS,
    };
    this.objc = objc;
    this.queue = new Queue(objc, device);
    this.loss = this.queue.loss;
    this.device = objc.retain(device);
    this.buffers = new Buffers(objc, device, this.queue);
  }

  readonly teardown = {
    stopQueue: (): void => this.synchronize(),
    releaseDevice: (): void =>
      this.objc.pooled(() => {
        this.queue.release();
        this.objc.release(this.device);
      }),
  };

  allocate(bytes: number): MetalBuffer | undefined {
    return this.objc.pooled(() => this.buffers.allocate(bytes));
  }

  free({ id }: MetalBuffer): void {
    this.objc.pooled(() => this.objc.release(id));
  }

  upload(buffer: MetalBuffer, data: Uint8Array): void {
    this.objc.pooled(() => this.buffers.upload(buffer, data));
  }

  download(buffer: MetalBuffer, byteOffset: number, data: Uint8Array): void {
    this.objc.pooled(() => this.queue.wait(buffer.lastUse));
    readFrom(buffer, byteOffset, data);
  }

  async downloadAsync(buffer: MetalBuffer, data: Uint8Array): Promise<void> {
    this.buffers.awaitedReads++;
    await arrival(this.queue.marker()).finally(() => this.buffers.awaitedReads--);
    readFrom(buffer, 0, data);
  }

  load(kernel: Kernel): Code {
    return {
      kernel,
      pipeline: this.objc.pooled(() => makePipeline(this.objc, this.device, kernel)),
      encodings: encodingsOf(kernel),
      buffers: kernel.parameters.flatMap((parameter, slot) => (isMemory(parameter) ? [slot] : [])),
      written: writtenParameters(kernel),
    };
  }

  unload({ pipeline, pipelineInParts }: Code): void {
    this.objc.pooled(() => {
      this.objc.release(pipeline);
      this.objc.release(pipelineInParts);
    });
  }

  launch(code: Code, args: readonly (MetalBuffer | Literal)[], groups: number): void {
    if (groups >= 2 ** 32)
      throw new DeviceError(`A launch of ${groups} groups is past Metal's limit. Work in smaller pieces.`);
    const { send } = this.objc;
    const { groupSize } = code.kernel;
    const most = Math.floor(MOST_THREADS / groupSize);
    const pipeline = groups > most ? this.pipelineInParts(code) : code.pipeline;
    const buffers = code.buffers.map((slot) => args[slot] as MetalBuffer);
    const numbers = [...args];
    // In a buffer's place goes the place of the argument through which the kernel is to reach it.
    for (const slot of code.buffers) numbers[slot] = code.written.find((other) => args[other] === args[slot]) ?? slot;
    this.slots.pack(0, code.encodings, numbers as Literal[]);
    const dispatch = (encoder: Id): void => {
      send["setComputePipelineState:"](encoder, pipeline);
      for (const [at, { id }] of buffers.entries()) send["setBuffer:offset:atIndex:"](encoder, id, 0, at + 1);
      for (let first = 0; first < groups; first += most) {
        this.slots.setInteger(args.length, first);
        send["setBytes:length:atIndex:"](encoder, this.argumentWords, 8 * (args.length + 1), 0);
        const count = Math.min(most, groups - first);
        send["dispatchThreadgroups:threadsPerThreadgroup:"](encoder, along(count), along(groupSize));
      }
    };
    const number = this.objc.pooled(() => this.queue.encode("computeCommandEncoder", dispatch));
    for (const buffer of buffers) buffer.lastUse = number;
  }

  blasFor(request: BlasRequest): Blas<MetalBuffer> | undefined {
    if (!suitsMps(request)) return undefined;
    if (this.mps === undefined) this.mps = Mps.open(this.objc, this.device, this.queue);
    return this.mps ?? undefined;
  }

  isIdle(): boolean {
    try {
      return this.queue.marker().isReached();
    } catch {
      return false;
    }
  }

  synchronize(): void {
    this.objc.pooled(() => this.queue.wait());
  }

  private pipelineInParts(code: Code): Id {
    code.pipelineInParts ??= this.objc.pooled(() => makePipeline(this.objc, this.device, code.kernel, true));
    return code.pipelineInParts;
  }
}
