import type { Literal } from "@lanewise/compiler";
import { ArgumentSlots, type Encoding } from "@lanewise/core";
import { addon } from "@lanewise/native";
import { encodeRuns, type ForeignRun } from "./foreign-calls.ts";
import { threadCount } from "./host.ts";

/** Less work than this is over before another thread could have started on it. */
const SMALL_WORK = 2 ** 18;
const HEADER_SLOTS = 4;

/** The addon's in-order queue. */
export class Queue {
  readonly threads: number;
  private readonly native = addon();
  private readonly slots: ArgumentSlots;
  private readonly waiters: (() => void)[] = [];

  constructor(threads: number) {
    this.threads = threads;
    this.slots = new ArgumentSlots(this.native.start(threads, () => this.waiters.shift()?.()));
  }

  /** Queues a call of the machine code at `address` for each task. */
  submit(address: number, encodings: readonly Encoding[], args: readonly Literal[], tasks: number, work: number): void {
    const { slots } = this;
    slots.setInteger(0, address);
    slots.setInteger(1, tasks);
    slots.setInteger(2, encodings.length);
    slots.setInteger(3, work < SMALL_WORK ? 1 : 0);
    slots.pack(HEADER_SLOTS, encodings, args);
    this.native.submit();
  }

  /** Queues one job of calls into a library. Its runs may go in any order, and at once. */
  call(runs: readonly ForeignRun[], work: number): void {
    this.native.submitCalls(encodeRuns(runs), runs.length, work < SMALL_WORK);
  }

  /** Makes calls in turn, after the queued work, and leaves the cores to the library's own threads meanwhile. */
  callAlone(runs: readonly ForeignRun[]): void {
    this.native.callAlone(encodeRuns(runs), runs.length);
  }

  /** Settles once the work queued so far is done. `held` stays alive until then. */
  finished(held: object): Promise<unknown> {
    return new Promise((resolve) => {
      this.waiters.push(() => resolve(held));
      this.native.mark();
    });
  }
}

let started: Queue | undefined;

/** The one queue of this JavaScript thread. */
export function hostQueue(): Queue {
  started ??= new Queue(threadCount());
  return started;
}
