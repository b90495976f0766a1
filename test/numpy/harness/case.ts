import { readdirSync } from "node:fs";
import type { Draw } from "./draw.ts";
import type { Sized } from "./sized.ts";

export * from "./input.ts";
export type { Draw, Sized };

/** Arguments by name: inputs, plain values, and lists and records of them. */
export type Arguments = Record<string, unknown>;

/** One function, in one manner of use, beside NumPy's. */
export interface Case {
  /** The export that it covers, as `sort`, `linalg.norm` or `NDArray.get`. Words after a space tell cases apart. */
  readonly name: string;
  /** Further exports that it covers. */
  readonly covers?: readonly string[];
  readonly draw: (draw: Draw) => Arguments;
  // biome-ignore lint/suspicious/noExplicitAny: the arguments are whatever was drawn.
  readonly ours: (args: any) => unknown;
  /** Python, with the arguments as variables beside `np` and `scipy`. The last line gives the result. */
  readonly numpy: string;
  /** The error allowed, in units of the result's machine epsilon times its magnitude. By default none. */
  readonly ulps?: number;
  /** The least magnitude to reckon with, where terms may cancel: a number, or Python that broadcasts to the result. */
  readonly scale?: number | string;
  /** Whether zeros must have the same sign. */
  readonly signedZeros?: boolean;
  /** Whether the call changes its arguments. Otherwise it must not. */
  readonly writes?: boolean;
  /** How many draws a default run makes. By default 8. */
  readonly draws?: number;
  /** The arguments for timing. */
  readonly timed?: (sized: Sized) => Arguments;
  /** What NumPy is timed on, if `numpy` does more than a user would. */
  readonly numpyTimed?: string;
  /** The most elements to time, for work that grows faster than they do. */
  readonly largest?: number;
}

const FOLDER = new URL("../cases/", import.meta.url);

export const TOPICS = readdirSync(FOLDER).map((file) => file.replace(/\.ts$/, ""));

export async function casesOf(topic: string): Promise<readonly Case[]> {
  return (await import(`../cases/${topic}.ts`)).cases;
}
