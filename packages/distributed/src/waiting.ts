import { fixedNumbers, type Mpi, type Request, sleep } from "./mpi.ts";

const NOTE_TAG = 1;
/** A rank with a core of its own polls for this long, and then leaves the core to others between polls. */
const SPIN_MS = { alone: 2, crowded: 0.02 };
const LONGEST_SLEEP_MS = 2;
const PROGRESS_MS = 1;
/** Only ranks that have waited this long look for a ring, so that its notes cost a working program nothing. */
const RING_MS = 500;

/** What a rank tells another as it begins to wait for a message from it. */
interface Note {
  /** How many messages it has asked this rank for, and how many it has sent to this rank. */
  readonly asked: number;
  readonly sent: number;
  /** How many collective calls it has begun. */
  readonly collectives: number;
  /** How many ranks are known to wait in a line that ends with it, each for the next one's message. */
  readonly line: number;
}

const NOTE_LENGTH = 5;

/** Waits for other ranks, and ends the job where they would wait for each other for ever. */
export class Waiting {
  /** By rank. */
  readonly sent: number[];
  readonly asked: number[];
  collectives = 0;
  private readonly mpi: Mpi;
  private readonly spinMs: number;
  private readonly notes = new Map<number, Note>();
  private readonly note = fixedNumbers(NOTE_LENGTH);
  private listening: Request;
  /** How many more notes this rank has sent than it has read. */
  private surplusNotes = 0;
  /** That of its last note. */
  private line = 0;
  /** Sends that nobody waits for. */
  private loose: Request[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(mpi: Mpi, isCrowded: boolean) {
    this.mpi = mpi;
    this.spinMs = isCrowded ? SPIN_MS.crowded : SPIN_MS.alone;
    this.sent = new Array(mpi.size).fill(0);
    this.asked = new Array(mpi.size).fill(0);
    this.listening = this.listen();
  }

  /** Tells a rank that this one waits for its next message. */
  ask(peer: number): void {
    this.asked[peer]++;
    this.tell(peer, 1);
  }

  /** Whether a rank waits for this one's next message, now or within so long. */
  isAskedBy(peer: number, patienceMs: number): boolean {
    const deadline = performance.now() + patienceMs;
    const isAsked = (): boolean => (this.notes.get(peer)?.asked ?? 0) > this.sent[peer];
    this.poll(() => {
      this.readNotes();
      return isAsked() || performance.now() >= deadline;
    });
    return isAsked();
  }

  /** Lets sends go on by themselves. MPI moves them only while it is called, so a timer does that. */
  leave(requests: readonly Request[]): void {
    this.loose.push(...requests);
    this.progress();
    if (this.loose.length > 0) this.timer ??= setInterval(() => this.progress(), PROGRESS_MS).unref();
  }

  /** Waits for a message from a rank, or without one, for all ranks to join a collective call. */
  until(request: Request, operation: string, from?: number): void {
    this.poll((waitedMs) => {
      if (this.mpi.isDone(request)) return true;
      if (waitedMs > this.spinMs) this.refuseDeadlock(operation, from);
      if (waitedMs > RING_MS && from !== undefined) this.refuseRing(from);
      return false;
    });
  }

  /** Once every message has been received: takes the notes that are still on their way, and ends the receive for them, as MPI needs. */
  finish(): void {
    do this.readNotes();
    while (this.mpi.totalOf(this.surplusNotes) > 0);
    const last = this.mpi.startWith("MPI_Isend", fixedNumbers(NOTE_LENGTH), this.mpi.rank, NOTE_TAG);
    for (const request of [...this.loose.splice(0), last, this.listening]) this.mpi.wait(request);
  }

  private tell(peer: number, line: number): void {
    const note = fixedNumbers(NOTE_LENGTH);
    note.set([this.mpi.rank, this.asked[peer], this.sent[peer], this.collectives, line]);
    this.line = line;
    this.surplusNotes++;
    this.leave([this.mpi.startWith("MPI_Isend", note, peer, NOTE_TAG)]);
  }

  private poll(isOver: (waitedMs: number) => boolean): void {
    const start = performance.now();
    for (let waited = 0; !isOver(waited); waited = performance.now() - start)
      if (waited > this.spinMs) sleep(Math.min(waited / 50, LONGEST_SLEEP_MS));
  }

  private progress(): void {
    // Sends mostly end in order, so a long list is not gone through each time.
    const firstOpen = this.loose.findIndex((request) => !this.mpi.isDone(request));
    this.loose.splice(0, firstOpen < 0 ? this.loose.length : firstOpen);
    if (this.loose.length > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }

  /** A receive stays posted, since a probe would go through every message that has not been received yet. */
  private listen(): Request {
    return this.mpi.startWith("MPI_Irecv", this.note, this.mpi.constants.MPI_ANY_SOURCE, NOTE_TAG);
  }

  private readNotes(): void {
    for (; this.mpi.isDone(this.listening); this.listening = this.listen()) {
      const [peer, asked, sent, collectives, line] = this.note;
      this.notes.set(peer, { asked, sent, collectives, line });
      this.surplusNotes--;
    }
  }

  private refuseDeadlock(operation: string, from: number | undefined): void {
    this.readNotes();
    for (const [peer, { asked, sent, collectives }] of this.notes) {
      const needsPeer = from === undefined ? collectives < this.collectives : peer === from && sent < this.asked[peer];
      if (needsPeer && asked > this.sent[peer])
        this.mpi.abort(
          `Rank ${peer} waits in receive for an array that this rank has not sent, and this rank waits for it in ${operation}.`,
        );
    }
  }

  /** None of those in line behind this rank can move until it sends. A line of more ranks than there are is a ring. */
  private refuseRing(from: number): void {
    let line = 1;
    for (const [peer, note] of this.notes) if (note.asked > this.sent[peer]) line = Math.max(line, note.line + 1);
    if (line > this.mpi.size)
      this.mpi.abort(`It waits in receive for rank ${from}, in a ring of ranks that all wait to receive. Send first.`);
    if (line > this.line) this.tell(from, line);
  }
}
