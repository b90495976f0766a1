import * as lw from "lanewise";
import { expect } from "vitest";
import { Model } from "../model/array.ts";
import { castTo, type DType, type Value } from "../model/dtypes.ts";

export type Agreement = (actual: Value, expected: Value, flat: number) => boolean;

/** For where the standard leaves the sign of a zero open. */
export const upToSignOfZero: Agreement = (actual, expected) => actual === expected || Object.is(actual, expected);

/** Within `tolerance` of the expected value's size, or of `scale` if that is greater. */
export function within(tolerance: number, scale = 0): Agreement {
  return (actual, expected) =>
    Object.is(actual, expected) ||
    (Number.isFinite(expected) &&
      Math.abs(Number(actual) - Number(expected)) <= tolerance * Math.max(Math.abs(Number(expected)), scale));
}

export const valuesOf = (x: lw.NDArray): Value[] => [...x.toTypedArray()].map(castTo(x.dtype));

export const download = (x: lw.NDArray): Model => Model.of(x.dtype, valuesOf(x), x.shape);

/** The dtype, the shape and every value are the model's: bit for bit, unless `agree` says otherwise. */
export function expectModel(actual: lw.NDArray, model: Model, about = "", agree: Agreement = Object.is): void {
  expect({ dtype: actual.dtype, shape: actual.shape }, about).toEqual({ dtype: model.dtype, shape: model.shape });
  const [found, expected] = [valuesOf(actual), model.values];
  expect(found.length, about).toBe(expected.length);
  const misses = [];
  for (let flat = 0; flat < found.length && misses.length < 5; flat++) {
    if (!agree(found[flat], expected[flat], flat)) misses.push({ flat, found: found[flat], expected: expected[flat] });
  }
  expect(misses, about).toEqual([]);
}

export function expectArray(actual: lw.NDArray, dtype: DType, nested: unknown): void {
  expect({ dtype: actual.dtype, values: actual.toArray() }).toEqual({ dtype, values: nested });
}

/** The action throws an error of exactly this class, whose message has all the mentions. */
export function expectError(action: () => unknown, type: { name: string }, ...mentions: (string | RegExp)[]): void {
  let thrown: unknown;
  try {
    action();
  } catch (error) {
    thrown = error;
  }
  expect(thrown, `${action} should throw a ${type.name}`).toBeInstanceOf(type);
  const { name, message } = thrown as Error;
  if (type !== Error) expect(name, message).toBe(type.name);
  for (const mention of mentions) expect(message).toMatch(mention);
}

/** By how much the action changes each counter of `stats()`. */
export function costOf(action: () => unknown): ReturnType<typeof lw.stats> {
  lw.synchronize();
  const before = { ...lw.stats() };
  action();
  lw.synchronize();
  const cost = { ...lw.stats() };
  for (const counter of Object.keys(cost) as (keyof typeof cost)[]) cost[counter] -= before[counter];
  return cost;
}
