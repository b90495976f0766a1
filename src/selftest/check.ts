import type { NDArray } from "../index.ts";

/** One question to a device, asked through the public API. */
export interface Check {
  readonly name: string;
  /** Whether it is skipped on a device without float64. */
  readonly needsFloat64?: boolean;
  /** Whether it is about the end of the process, and passes only once that has ended well. */
  readonly endsProcess?: boolean;
  /** Throws if the default device is wrong. May give a remark for the report. */
  run(): unknown;
}

type Element = number | bigint | boolean;

export const listOf = <Item>(length: number, item: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, index) => item(index));

/** Whole numbers from −8 to 8 in no short pattern, whose sums and products are exact in any order. */
export const smallNumbers = (length: number, seed = 0): number[] =>
  listOf(length, (index) => ((Math.imul(index + 1, 0x9e3779b1 + 2 * seed) >>> 9) % 17) - 8);

export const total = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

function agrees(actual: Element, expected: Element, tolerance: number): boolean {
  if (typeof actual === "bigint" && tolerance === 0) return actual === BigInt(expected);
  const [got, wanted] = [Number(actual), Number(expected)];
  return Number.isFinite(wanted) ? Math.abs(got - wanted) <= tolerance * Math.abs(wanted) : Object.is(got, wanted);
}

/** Compares elements in row-major order. `tolerance` is relative. */
export function expectElements(
  what: string,
  result: NDArray | ArrayLike<Element>,
  expected: ArrayLike<Element>,
  tolerance = 0,
): void {
  const actual: ArrayLike<Element> = "toTypedArray" in result ? result.toTypedArray() : result;
  if (actual.length !== expected.length)
    throw new Error(`${what} has ${actual.length} elements, and should have ${expected.length}.`);
  const wrong = listOf(actual.length, (at) => at).filter((at) => !agrees(actual[at], expected[at], tolerance));
  if (wrong.length === 0) return;
  const examples = wrong.slice(0, 3).map((at) => `element ${at} is ${actual[at]}, not ${expected[at]}`);
  throw new Error(`${what} is wrong in ${wrong.length} of ${actual.length} places: ${examples.join("; ")}.`);
}

export function expectError(what: string, name: string, action: () => unknown): void {
  try {
    action();
  } catch (error) {
    if ((error as Error).name === name) return;
    throw error;
  }
  throw new Error(`${what} threw no ${name}.`);
}
