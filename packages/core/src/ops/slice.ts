import { IndexError, show } from "../errors.ts";

const placed = (bound: number, length: number, least: number): number =>
  Math.min(Math.max(bound < 0 ? bound + length : bound, least), length + least);

/** No axis is this long, so a greater bound or step means the same, and would make a stride infinite. */
const clamped = (bound: number): number => Math.min(Math.max(bound, -(2 ** 50)), 2 ** 50);

/** A range of an axis, as Python's `start:stop:step`. Null leaves an end open. */
export class Slice {
  readonly start: number | null;
  readonly stop: number | null;
  readonly step: number;

  constructor(start: unknown, stop: unknown, step: unknown) {
    const [first, last, by] = [start, stop, step].map((bound) => {
      if (bound == null) return null;
      if (Number.isInteger(bound) || typeof bound === "bigint") return clamped(Number(bound));
      throw new IndexError(`slice: the bound ${show(bound)} is not a whole number. Use null for an open end.`);
    });
    if (by === 0) throw new IndexError("slice: the step cannot be 0.");
    this.start = first;
    this.stop = last;
    this.step = by ?? 1;
  }

  /** The first position and the count of those that it takes from an axis. */
  within(length: number): { first: number; count: number } {
    const { start, stop, step } = this;
    const least = step > 0 ? 0 : -1;
    const greatest = length + least;
    const first = start === null ? (step > 0 ? least : greatest) : placed(start, length, least);
    const end = stop === null ? (step > 0 ? greatest : least) : placed(stop, length, least);
    const count = Math.ceil((end - first) / step);
    return count > 0 ? { first, count } : { first: 0, count: 0 };
  }
}

const BOUND = /^[-+]?\d+$/;

/** Loops repeat their slices, and parsing one costs as much as the rest of the view. */
const parsed = new Map<string, Slice>();
const MOST_PARSED = 256;

export function parseSlice(operation: string, text: string): Slice {
  const known = parsed.get(text);
  if (known) return known;
  const parts = text.split(":", 4).map((part) => part.trim());
  if (parts.length < 2 || parts.length > 3 || parts.some((part) => part !== "" && !BOUND.test(part))) {
    throw new IndexError(
      `${operation}: ${show(text)} is not a slice. Write whole numbers as "start:stop:step", one argument to an axis.`,
    );
  }
  const [start, stop, step] = parts.map((part) => (part === "" ? null : clamped(Number(part))));
  if (parsed.size >= MOST_PARSED) parsed.clear();
  const slice = new Slice(start, stop, step);
  parsed.set(text, slice);
  return slice;
}
