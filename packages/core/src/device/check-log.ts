import type { Buffer, Check } from "../memory/buffer.ts";
import type { Driver } from "./driver.ts";

/** Enough for a check at each node of a kernel. */
const SLOTS = 1024;
/** The most 64-bit words of evidence that a check has. */
export const EVIDENCE_WORDS = 6;

/** A check with its place on the device. A kernel that finds a fault writes evidence there, whose first word is not zero. */
export interface OpenCheck extends Check {
  readonly buffer: Buffer;
  readonly slot: number;
  readonly explain: (evidence: BigInt64Array) => Error;
}

/** Brings the results of one device's checks to the host, only when someone needs them. */
export class CheckLog {
  private readonly driver: Driver;
  private readonly allocate: (size: number) => Buffer;
  private buffer: Buffer | undefined;
  private slotsUsed = 0;
  private added = 0;
  private readonly evidence = new BigInt64Array(SLOTS);
  private readonly evidenceBytes = new Uint8Array(this.evidence.buffer);
  private open: OpenCheck[] = [];
  /** Failures that nobody has been told of. */
  private unreported: Error[] = [];

  constructor(driver: Driver, allocateInt64: (size: number) => Buffer) {
    this.driver = driver;
    this.allocate = allocateInt64;
  }

  /** Makes sure that the next `count` checks can be added without settling the earlier ones in between. */
  reserve(count: number): void {
    if (this.buffer && this.slotsUsed + count * EVIDENCE_WORDS <= SLOTS) return;
    this.settle();
    const buffer = this.allocate(SLOTS);
    this.driver.upload(buffer.memory, new Uint8Array(buffer.bytes));
    this.buffer = buffer;
    this.slotsUsed = 0;
  }

  /** Takes a reserved slot. The kernel must be queued before anything is read. */
  add(explain: OpenCheck["explain"]): OpenCheck {
    const check = {
      serial: this.added++,
      buffer: this.buffer as Buffer,
      slot: this.slotsUsed,
      explain,
      failure: undefined,
    };
    this.slotsUsed += EVIDENCE_WORDS;
    this.open.push(check);
    return check;
  }

  /** Throws the first failure among the checks. */
  require(checks: readonly Check[]): void {
    for (const check of checks) {
      if (check.failure === undefined) this.settle();
      if (!check.failure) continue;
      this.unreported = this.unreported.filter((failure) => failure !== check.failure);
      throw check.failure;
    }
  }

  async requireAsync(checks: readonly Check[]): Promise<void> {
    if (checks.some((check) => check.failure === undefined)) {
      const open = [...this.open];
      const evidence = new BigInt64Array(SLOTS);
      await this.driver.downloadAsync(open[0].buffer.memory, new Uint8Array(evidence.buffer));
      this.record(open, evidence);
    }
    this.require(checks);
  }

  /** Whether a check has failed, and someone has been told. */
  wasReported({ failure }: Check): boolean {
    return failure instanceof Error && !this.unreported.includes(failure);
  }

  /** Throws the first failure that has not been thrown yet, and forgets the others. */
  report(): void {
    this.settle();
    const [first] = this.unreported.splice(0);
    if (first) throw first;
  }

  private settle(): void {
    if (this.open.length === 0) return;
    const { buffer } = this.open[0];
    this.driver.download(buffer.memory, 0, this.evidenceBytes.subarray(0, 8 * this.slotsUsed));
    this.record(this.open, this.evidence);
  }

  private record(checks: readonly OpenCheck[], evidence: BigInt64Array): void {
    for (const check of checks) {
      if (check.failure !== undefined) continue;
      check.failure = evidence[check.slot] === 0n ? null : check.explain(evidence.subarray(check.slot));
      if (check.failure && this.unreported.length < SLOTS) this.unreported.push(check.failure);
    }
    this.open = this.open.filter((check) => check.failure === undefined);
  }
}
