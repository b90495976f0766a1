const TICK_MS = 500;

/** Calls back twice a second while nothing is allocated, until told that there is no need. It keeps no process alive. */
export class Idleness {
  private readonly whenIdle: (idleMs: number) => boolean;
  private timer: NodeJS.Timeout | undefined;
  private isActive = false;
  private idleMs = 0;

  /** `whenIdle` says whether it wants to be called again. */
  constructor(whenIdle: Idleness["whenIdle"]) {
    this.whenIdle = whenIdle;
  }

  noteActivity(): void {
    if (this.isActive) return;
    this.isActive = true;
    this.timer ??= setInterval(() => this.tick(), TICK_MS).unref();
  }

  private tick(): void {
    this.idleMs = this.isActive ? 0 : this.idleMs + TICK_MS;
    this.isActive = false;
    if (this.idleMs === 0 || this.whenIdle(this.idleMs)) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }
}
