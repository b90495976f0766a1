import { writeFileSync } from "node:fs";
import { unwrap } from "../array/ndarray.ts";
import { openRuntimes } from "../device/runtime.ts";
import { type ProfileEvent, timelines } from "../device/timeline.ts";
import { show } from "../errors.ts";
import { Value } from "../graph/value.ts";
import { isPlainObject } from "../ops/options.ts";

/** All the events of one kind and name on one device. */
export interface ProfileRow extends Pick<ProfileEvent, "kind" | "name" | "device"> {
  readonly count: number;
  readonly milliseconds: number;
  readonly bytes: number;
}

function rowsOf(events: readonly ProfileEvent[]): ProfileRow[] {
  const rows = new Map<string, ProfileRow>();
  for (const { kind, name, device, duration, bytes = 0 } of events) {
    const key = `${kind} ${device} ${name}`;
    const { count, milliseconds, bytes: earlier } = rows.get(key) ?? { count: 0, milliseconds: 0, bytes: 0 };
    rows.set(key, {
      kind,
      name,
      device,
      count: count + 1,
      milliseconds: milliseconds + duration,
      bytes: earlier + bytes,
    });
  }
  return [...rows.values()].sort((a, b) => b.milliseconds - a.milliseconds);
}

const HEADINGS = ["Kind", "Name", "Device", "Count", "Total ms", "Mean ms", "Bytes"];
const TEXT_COLUMNS = 3;

/** Where a function's time went. It prints as a table. */
export class Profile<Result> {
  /** What the function returned. */
  readonly result: Result;
  /** The time from its start to the end of its work. */
  readonly milliseconds: number;
  /** In the order in which they ended. */
  readonly events: readonly ProfileEvent[];
  /** The slowest first. */
  readonly rows: readonly ProfileRow[];

  constructor(result: Result, milliseconds: number, events: readonly ProfileEvent[]) {
    this.result = result;
    this.milliseconds = milliseconds;
    this.events = events;
    this.rows = rowsOf(events);
  }

  toString(): string {
    const cells = this.rows.map(({ kind, name, device, count, milliseconds, bytes }) =>
      [kind, name, device, count, milliseconds.toFixed(3), (milliseconds / count).toFixed(3), bytes || ""].map(String),
    );
    const table = [HEADINGS, ...cells];
    const widths = HEADINGS.map((_, column) => table.reduce((most, row) => Math.max(most, row[column].length), 0));
    const pad = (cell: string, column: number): string =>
      column < TEXT_COLUMNS ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
    const lines = table.map((row) => row.map(pad).join("  ").trimEnd());
    return [...lines, `${this.milliseconds.toFixed(3)} ms in all`].join("\n");
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }

  /** Writes the events in Chrome's trace format, with a track for each device. */
  writeTrace(path: string | URL): void {
    const { pid } = process;
    const devices = [...new Set(this.events.map(({ device }) => device))];
    const tracks = devices.map((name, tid) => ({ ph: "M", name: "thread_name", pid, tid, args: { name } }));
    const spans = this.events.map(({ kind, name, device, start, duration, bytes }) => ({
      ph: "X",
      cat: kind,
      name: kind === "compile" || kind === "cache" ? `${kind} ${name}` : name,
      pid,
      tid: devices.indexOf(device),
      ts: 1000 * start,
      dur: 1000 * duration,
      args: { bytes },
    }));
    writeFileSync(path, JSON.stringify({ traceEvents: [...tracks, ...spans] }));
  }
}

/** Without this, the profile of `() => a.add(b)` would be empty. */
function computeArraysIn(result: unknown): void {
  for (const item of Array.isArray(result) ? result : isPlainObject(result) ? Object.values(result) : [result]) {
    const value = unwrap(item);
    if (value instanceof Value) value.storage.buffer();
  }
}

/**
 * Runs a function, and times each kernel, copy and compilation until it has returned, or its promise has settled.
 * Arrays that it returns are computed. Each launch is waited for, so work that would overlap does not.
 */
export function profile<Result>(work: () => Promise<Result>): Promise<Profile<Result>>;
export function profile<Result>(work: () => Result): Profile<Result>;
export function profile(work: () => unknown): Profile<unknown> | Promise<Profile<unknown>> {
  if (typeof work !== "function") throw new TypeError(`profile: a function is needed, not ${show(work)}.`);
  for (const { driver } of openRuntimes) driver.synchronize();
  const events: ProfileEvent[] = [];
  timelines.add(events);
  for (const runtime of openRuntimes) runtime.chooseDriver();
  const start = performance.now();

  const finish = (result: unknown): Profile<unknown> => {
    computeArraysIn(result);
    return new Profile(result, performance.now() - start, events);
  };
  const stop = (): void => {
    timelines.delete(events);
    for (const runtime of openRuntimes) runtime.chooseDriver();
  };
  let result: unknown;
  try {
    result = work();
    return result instanceof Promise ? result.then(finish).finally(stop) : finish(result);
  } finally {
    if (!(result instanceof Promise)) stop();
  }
}
