import fc from "fast-check";
import * as lw from "lanewise";
import { expect } from "vitest";
import { FULL } from "../conformance/harness/devices.ts";

/** `LANEWISE_TEST_SEEDS=17` tries other inputs. */
const SEED = Number.parseInt(process.env.LANEWISE_TEST_SEEDS ?? "0", 10);

/** Parsing is the same for every device, and this one needs no compiler. */
export const device = "reference";

/**
 * Checks a property, which says whether its input was accepted. Some inputs must be and some not, or else the
 * generator has drifted from what it is meant to try.
 */
export function fuzz<Input>(runs: number, inputs: fc.Arbitrary<Input>, isAccepted: (input: Input) => boolean): void {
  const numRuns = FULL ? 50 * runs : runs;
  let accepted = 0;
  const property = fc.property(inputs, (input) => {
    if (isAccepted(input)) accepted++;
  });
  fc.assert(property, { seed: SEED, numRuns });
  expect(accepted / numRuns).toBeGreaterThan(0.02);
  expect(accepted / numRuns).toBeLessThan(0.98);
}

/** The result, or nothing after a refusal by the operation. An error of JavaScript's own has no such start. */
export function unlessRefused<Result>(start: RegExp, action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    const isTyped = [lw.LanewiseError, TypeError, RangeError].some((type) => error instanceof type);
    if (isTyped && start.test((error as Error).message)) return undefined;
    throw error;
  }
}

/** A list after a few of its items are replaced, removed or added. */
export function mutated<Item>(items: readonly Item[], others: fc.Arbitrary<Item>, most = 3): fc.Arbitrary<Item[]> {
  const place = fc.noBias(fc.nat(items.length));
  const edit = fc.tuple(place, fc.constantFrom("replace", "replace", "replace", "remove", "add"), others);
  return fc.array(edit, { minLength: 1, maxLength: most }).map((edits) => {
    const result = [...items];
    for (const [at, kind, item] of edits)
      result.splice(at, kind === "add" ? 0 : 1, ...(kind === "remove" ? [] : [item]));
    return result;
  });
}
