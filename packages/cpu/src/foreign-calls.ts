import { ArgumentSlots } from "@lanewise/core";

/** An argument of a routine that follows Fortran's conventions. */
export type ForeignArgument =
  /** A 32-bit integer, by reference. */
  | number
  /** One character, by reference. Its hidden length is added after the other arguments. */
  | string
  /** A real or complex scalar, by reference. */
  | Float32Array
  | Float64Array
  /** An address, or a whole number for a C routine, by value. It grows by `step` with each repeat. */
  | { readonly address: number; readonly step?: number };

/** Calls of one routine, which one thread makes one after another. The routine must not write to its scalars. */
export interface ForeignRun {
  readonly routine: number;
  readonly args: readonly ForeignArgument[];
  /** 1 if left out. */
  readonly repeats?: number;
}

// The layout is that of `foreign-calls.h` in the addon.
const MOST_ARGUMENTS = 24;
const RUN_WORDS = 3 + 3 * MOST_ARGUMENTS;
const HIDDEN_LENGTH = { address: 1 };

let words = new Float64Array(0);
let slots = new ArgumentSlots(words.buffer);

function writeArgument(at: number, argument: ForeignArgument): void {
  const isByValue = typeof argument === "object" && "address" in argument;
  slots.setInteger(at, isByValue ? 0 : 1);
  if (isByValue) {
    slots.setInteger(at + 1, argument.address);
    slots.setInteger(at + 2, argument.step ?? 0);
  } else if (argument instanceof Float64Array) {
    words.set(argument, at + 1);
  } else if (argument instanceof Float32Array) {
    new Float32Array(words.buffer, 8 * (at + 1)).set(argument);
  } else {
    slots.setInteger(at + 1, typeof argument === "string" ? argument.charCodeAt(0) : argument);
  }
}

/** The words of a job for the addon, which are valid until the next call. */
export function encodeRuns(runs: readonly ForeignRun[]): Float64Array {
  const length = 1 + runs.length * RUN_WORDS;
  if (words.length < length) {
    words = new Float64Array(length);
    slots = new ArgumentSlots(words.buffer);
  }
  slots.setInteger(0, RUN_WORDS);
  for (let index = 0; index < runs.length; index++) {
    const { routine, args, repeats = 1 } = runs[index];
    const start = 1 + index * RUN_WORDS;
    let count = 0;
    for (const argument of args) writeArgument(start + 3 * ++count, argument);
    for (const argument of args) if (typeof argument === "string") writeArgument(start + 3 * ++count, HIDDEN_LENGTH);
    if (count > MOST_ARGUMENTS) throw new Error(`A library call has ${count} arguments. This is a fault in Lanewise.`);
    slots.setInteger(start, routine);
    slots.setInteger(start + 1, repeats);
    slots.setInteger(start + 2, count);
  }
  return words.subarray(0, length);
}
