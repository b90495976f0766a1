import type { Literal } from "@lanewise/compiler";
import { ArgumentSlots, type Encoding } from "@lanewise/core";
import { addon, MANNER } from "@lanewise/native";
import { encodeRuns, type ForeignRun } from "./foreign-calls.ts";
import { coresBeside, type Neighbours, threadCount } from "./host.ts";

/** Less work than this is over before another thread could have started on it. */
const SMALL_WORK = 2 ** 18;
const HEADER_SLOTS = 4;

const mannerFor = (work: number): number => (work < SMALL_WORK ? MANNER.small : MANNER.shared);

/** The addon's in-order queue. */
export class Queue {
  threads: number;
  private readonly native = addon();
  private readonly slots: ArgumentSlots;
  private readonly waiters: (() => void)[] = [];

  constructor(threads: number) {
    this.threads = threads;
    this.slots = new ArgumentSlots(this.native.start(threads, () => this.waiters.shift()?.()));
  }

  resize(threads: number): void {
    this.threads = threads;
    this.native.resize(threads);
  }

  /** Queues a call of the machine code at `address` for each task. */
  submit(address: number, encodings: readonly Encoding[], args: readonly Literal[], tasks: number, work: number): void {
    const { slots } = this;
    slots.setInteger(0, address);
    slots.setInteger(1, tasks);
    slots.setInteger(2, encodings.length);
    slots.setInteger(3, mannerFor(work));
    slots.pack(HEADER_SLOTS, encodings, args);
    this.native.submit();
  }

  /** Queues one job of calls into a library. Its runs may go in any order, and at once. */
  call(runs: readonly ForeignRun[], work: number): void {
    this.native.submitCalls(encodeRuns(runs), runs.length, mannerFor(work));
  }

  /** Queues a run between two calls that raise and lower the library's thread count, and leaves the cores to its threads. */
  callAlone(runs: readonly [raise: ForeignRun, work: ForeignRun, lower: ForeignRun]): void {
    this.native.submitCalls(encodeRuns(runs), runs.length, MANNER.alone);
  }

  /** Makes a call that touches no queued memory. */
  callNow(run: ForeignRun): void {
    this.native.callNow(encodeRuns([run]));
  }

  /** Waits for the queue. It comes back to JavaScript now and then, since only there can a worker be terminated. */
  wait(): void {
    while (!this.isDoneSoon());
  }

  /** Settles once the work queued so far is done. `held` stays alive until then. */
  finished(held: object): Promise<unknown> {
    return new Promise((resolve) => {
      this.waiters.push(() => resolve(held));
      this.native.mark();
    });
  }

  /** A function of its own, since the interpreter looks for a termination on each call, but not on each turn of a loop. */
  private isDoneSoon(): boolean {
    return this.native.drainBriefly();
  }
}

let started: Queue | undefined;
let neighbours: Neighbours | undefined;

/** The one queue of this JavaScript thread. */
export function hostQueue(): Queue {
  started ??= new Queue(threadCount(neighbours));
  return started;
}

/** Leaves the other processes their share of the cores. Returns ours, which may be a fraction. */
export function shareCores(given: Neighbours): number {
  neighbours = given;
  started?.resize(threadCount(given));
  return coresBeside(given);
}
