import type { Buffer, Check } from "../memory/buffer.ts";
import type { Driver } from "./driver.ts";

/** Enough for a check at each node of a kernel. */
const SLOTS = 1024;
/** While a read is awaited, the checks of this many buffers may stay open, so that the event loop need not wait. */
const MOST_OPEN_BUFFERS = 64;
/** The most 64-bit words of evidence that a check has. */
const EVIDENCE_WORDS = 6;

/** A check with its place on the device. A kernel that finds a fault writes evidence there, whose first word is not zero. */
export interface OpenCheck extends Check {
  readonly buffer: Buffer;
  readonly slot: number;
  readonly explain: (evidence: BigInt64Array) => Error;
}

/** What the log needs of its runtime. */
interface Owner {
  readonly isAwaited: boolean;
  allocate(dtype: "int64", size: number): Buffer;
  downloadAsync(buffer: Buffer, data: Uint8Array): Promise<void>;
}

const buffersOf = (checks: readonly OpenCheck[]): Buffer[] => [...new Set(checks.map(({ buffer }) => buffer))];

/** Brings the results of one device's checks to the host, only when someone needs them. */
export class CheckLog {
  private readonly driver: Driver;
  private readonly owner: Owner;
  private buffer: Buffer | undefined;
  private slotsUsed = 0;
  private added = 0;
  private readonly evidence = new BigInt64Array(SLOTS);
  private readonly evidenceBytes = new Uint8Array(this.evidence.buffer);
  private open: OpenCheck[] = [];
  /** Failures that nobody has been told of. */
  private unreported: Error[] = [];

  constructor(driver: Driver, owner: Owner) {
    this.driver = driver;
    this.owner = owner;
  }

  /** Makes sure that the next `count` checks can be added without settling the earlier ones in between. */
  reserve(count: number): void {
    if (this.buffer && this.slotsUsed + count * EVIDENCE_WORDS <= SLOTS) return;
    // At other times, few open checks keep each array's list of them short.
    if (!this.owner.isAwaited || buffersOf(this.open).length >= MOST_OPEN_BUFFERS) this.settle();
    const buffer = this.owner.allocate("int64", SLOTS);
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
      for (const buffer of buffersOf(open)) {
        await this.owner.downloadAsync(buffer, new Uint8Array(evidence.buffer));
        this.record(open, buffer, evidence);
      }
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
    while (this.open.length > 0) {
      const { buffer } = this.open[0];
      const slots = buffer === this.buffer ? this.slotsUsed : SLOTS;
      this.driver.download(buffer.memory, 0, this.evidenceBytes.subarray(0, 8 * slots));
      this.record(this.open, buffer, this.evidence);
    }
  }

  private record(checks: readonly OpenCheck[], buffer: Buffer, evidence: BigInt64Array): void {
    for (const check of checks) {
      if (check.failure !== undefined || check.buffer !== buffer) continue;
      check.failure = evidence[check.slot] === 0n ? null : check.explain(evidence.subarray(check.slot));
      if (check.failure && this.unreported.length < SLOTS) this.unreported.push(check.failure);
    }
    this.open = this.open.filter((check) => check.failure === undefined);
  }
}
