/** Makes any call of a stand-in fail on demand, through the file that `injection.h` maps. */
import { closeSync, openSync, readFileSync, writeFileSync, writeSync } from "node:fs";

const PLAN_BYTES = 128;
const NAME_OFFSET = 20;

/** "once" fails one call, "persistent" the next 8 of the same name as well, and "loss" loses the device. */
export type Manner = "once" | "persistent" | "loss";

const FIELDS = { once: [1, 0], persistent: [1, 8], loss: [2, 0] };

export class Injection {
  /** The value for `STAND_IN_FAULTS`. */
  readonly path: string;

  /** Takes up a plan's file, in this process or in one that uses the stand-in. */
  constructor(path: string) {
    this.path = path;
  }

  /** A new plan, in which calls are counted and none fails. */
  static create(path: string): Injection {
    writeFileSync(path, new Uint8Array(PLAN_BYTES));
    return new Injection(path);
  }

  /** How many calls there have been. */
  get calls(): number {
    return readFileSync(this.path).readInt32LE(0);
  }

  /** The name of the call that has failed, if one has. */
  get failedCall(): string | undefined {
    const plan = readFileSync(this.path);
    return plan.readInt32LE(16) ? plan.toString("latin1", NAME_OFFSET, plan.indexOf(0, NAME_OFFSET)) : undefined;
  }

  /** Fails the call that is `ahead` calls from now. The next is 1. */
  fail(ahead: number, manner: Manner): void {
    this.write([this.calls + ahead, ...FIELDS[manner], 0]);
  }

  /** Fails the next calls of one name, in passing. */
  failNext(name: string, times = 1): void {
    const padded = new Uint8Array(PLAN_BYTES - NAME_OFFSET);
    padded.set(Buffer.from(name));
    this.write([0, FIELDS.once[0], times, 1, ...new Int32Array(padded.buffer)]);
  }

  /** No more calls fail, except that a lost device stays lost. */
  stop(): void {
    const plan = readFileSync(this.path);
    this.write([0, plan.readInt32LE(8), 0]);
  }

  private write(fields: readonly number[]): void {
    const file = openSync(this.path, "r+");
    writeSync(file, Int32Array.from(fields), 0, 4 * fields.length, 4);
    closeSync(file);
  }
}
