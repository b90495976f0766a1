import type { Value } from "../graph/value.ts";
import { assemble } from "../ops/assemble.ts";
import { along } from "../ops/axis-views.ts";
import { filled } from "../ops/creation.ts";

/** Notes an array that only the computation has. */
export type Temporary = (x: Value) => Value;

/** Frees a computation's temporaries as soon as it is queued, so that a loop reuses memory that is still in the cache. */
export function withTemporaries(input: Value, compute: (temporary: Temporary) => Value): Value {
  const noted: Value[] = [];
  const result = compute((x) => {
    noted.push(x);
    return x;
  });
  for (const { storage } of noted)
    if (storage !== input.storage && storage !== result.storage) storage.replace(undefined);
  return result;
}

/** Takes an array through steps that each make a new one, and keeps no more than two of those at a time. */
export function inTurn(input: Value, steps: readonly ((x: Value) => Value)[]): Value {
  return steps.reduce((x, step) => {
    const next = step(x);
    next.storage.buffer();
    if (x !== input) x.storage.replace(undefined);
    return next;
  }, input);
}

/** A view of the front of an axis, or all of it if it is no longer. */
export const cropped = (x: Value, axis: number, length: number): Value =>
  x.shape[axis] > length ? along(x, axis, 0, length) : x;

/** The array with an axis cut to this length, or filled up to it with zeros. */
export function resized(x: Value, axis: number, length: number): Value {
  const { dtype } = x;
  const present = x.shape[axis];
  if (present >= length) return cropped(x, axis, length);
  return assemble(x.device, dtype, x.shape.with(axis, length), undefined, (whole, place) => {
    place(along(whole, axis, 0, present), x);
    place(along(whole, axis, present, length - present), filled(x.device, dtype, [], 0));
  });
}
