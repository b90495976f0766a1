import { DeviceLoss, type Marker } from "@lanewise/core";
import { type Id, made, type ObjectiveC } from "./objective-c.ts";
import { MTL } from "./selectors.ts";

/** Committing costs tens of microseconds, so commands are gathered while the GPU has other work. */
const MOST_COMMANDS = 32;
/** At 64 unfinished command buffers, asking for another would block. */
const MOST_UNFINISHED = 32;

type EncoderKind = "computeCommandEncoder" | "blitCommandEncoder";

/**
 * One command queue. Work is encoded into the open command buffer, which is committed when it is full, or is waited for,
 * or the GPU has nothing else to do. Metal keeps commands that share a buffer in order. Every call needs a pool.
 */
export class Queue {
  private readonly objc: ObjectiveC;
  private readonly queue: Id;
  /** Stays empty. A terminated worker commits it last, and so waits for whatever else it had committed. */
  private readonly closing: Id;
  private readonly callOffClosing: () => void;
  private open: Id | undefined;
  private encoder: { readonly kind: EncoderKind; readonly id: Id; end(): void } | undefined;
  private commands = 0;
  private lateCommit: NodeJS.Immediate | undefined;
  /** Committed, the oldest first. */
  private readonly unfinished: Id[] = [];
  private finished = 0;
  /** Whatever came after failed work may have used its results, so a failure is for good, even one for lack of memory. */
  readonly loss = new DeviceLoss();

  constructor(objc: ObjectiveC, device: Id) {
    this.objc = objc;
    this.queue = made(objc.send.newCommandQueue(device), "a command queue");
    try {
      this.closing = this.take(objc.send.commandBuffer(this.queue));
    } catch (error) {
      objc.release(this.queue);
      throw error;
    }
    this.callOffClosing = objc.sendAtEnd(this.closing, "commit", "waitUntilCompleted");
  }

  /** Command buffers are numbered from 1. This is the number of the last that has any work. */
  get last(): number {
    return this.finished + this.unfinished.length + (this.open ? 1 : 0);
  }

  /** Has `write` add one command to an encoder, or with no kind to the command buffer itself. Gives that one's number. */
  encode(kind: EncoderKind | undefined, write: (target: Id) => void): number {
    this.loss.check();
    this.open ??= this.take(this.objc.send.commandBuffer(this.queue));
    if (this.encoder?.kind !== kind) this.endEncoding();
    if (kind) this.encoder ??= this.openEncoder(this.open, kind);
    write(this.encoder?.id ?? this.open);
    const number = this.last;
    if (++this.commands >= MOST_COMMANDS || this.hasFinished(number - 1)) this.commit();
    // Otherwise the last few commands would wait for the next call, while the GPU has long been idle.
    else this.lateCommit ??= setImmediate(() => this.objc.pooled(() => this.commitIfRoom())).unref();
    return number;
  }

  hasFinished(number: number): boolean {
    while (this.finished < number && this.unfinished.length > 0 && this.retire());
    this.loss.check();
    return this.finished >= number;
  }

  wait(number = this.last): void {
    if (number === this.last) this.commit();
    this.drain(number);
    this.loss.check();
  }

  /** A way to poll for the work so far, which never waits, and has pools of its own. */
  marker(): Pick<Marker, "isReached"> {
    const { last } = this;
    const isReached = (): boolean => {
      if (last === this.last) this.commitIfRoom();
      return this.hasFinished(last);
    };
    return { isReached: () => this.objc.pooled(isReached) };
  }

  /** Once all work has been waited for. */
  release(): void {
    this.callOffClosing();
    this.objc.release(this.closing);
    this.objc.release(this.queue);
  }

  /** For callers that must not wait. */
  private commitIfRoom(): void {
    while (this.unfinished.length >= MOST_UNFINISHED && this.retire());
    if (this.unfinished.length < MOST_UNFINISHED) this.commit();
  }

  private commit(): void {
    const { open } = this;
    if (!open) return;
    clearImmediate(this.lateCommit);
    this.lateCommit = undefined;
    this.endEncoding();
    this.objc.send.commit(open);
    this.unfinished.push(open);
    this.open = undefined;
    this.commands = 0;
    if (this.unfinished.length > MOST_UNFINISHED) this.drain(this.finished + 1);
  }

  /** Waits for committed work, whether or not some of it fails. */
  private drain(number: number): void {
    while (this.finished < number) {
      this.objc.send.waitUntilCompleted(this.unfinished[0]);
      this.retire();
    }
  }

  /** Lets go of the oldest command buffer, if it has ended. */
  private retire(): boolean {
    const { objc } = this;
    const [oldest] = this.unfinished;
    const status = objc.send.status(oldest);
    if (status < MTL.MTLCommandBufferStatusCompleted) return false;
    if (status === MTL.MTLCommandBufferStatusError)
      this.loss.declare(`a command buffer failed: ${objc.describe(objc.send.error(oldest))}`);
    objc.release(this.unfinished.shift());
    this.finished++;
    return true;
  }

  /** Metal ends the process if an encoder is released before it has been ended, or is ended twice. */
  private openEncoder(commands: Id, kind: EncoderKind): Queue["encoder"] {
    const { result, end } = this.objc.begin(commands, kind, "endEncoding");
    return { kind, id: this.take(result), end };
  }

  private endEncoding(): void {
    if (!this.encoder) return;
    this.encoder.end();
    this.objc.release(this.encoder.id);
    this.encoder = undefined;
  }

  private take(borrowed: Id | null): Id {
    return this.objc.retain(made(borrowed, "more commands"));
  }
}
