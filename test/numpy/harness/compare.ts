import * as lw from "lanewise";
import type { Case } from "./case.ts";
import { Draw } from "./draw.ts";
import { Input } from "./input.ts";
import type { Numpy } from "./python.ts";
import { bytesOf, encode, mapLeaves } from "./wire.ts";

export interface Verdict {
  /** How the two sides differ, with the arguments, if they do. */
  readonly difference?: string;
  /** Whether both sides refused the arguments. */
  readonly refused?: boolean;
}

/** Whether an error was thrown on purpose. Those messages start with the operation's name. */
const isDeliberate = (error: unknown) =>
  error instanceof lw.LanewiseError ||
  ((error instanceof TypeError || error instanceof RangeError) && /^[\w.]+: /.test(error.message));

/** Runs one draw of a case on the default device, and has NumPy judge the outcome. */
export async function compare(numpy: Numpy, subject: Case, seed: number): Promise<Verdict> {
  const hasFloat64 = lw.zeros([]).dtype === "float64";
  const drawn = subject.draw(new Draw(`${subject.name} ${seed}`, hasFloat64));
  const arrays: lw.NDArray[] = [];
  const args = mapLeaves(drawn, (leaf) => (leaf instanceof Input ? arrays[arrays.push(leaf.upload()) - 1] : leaf));
  const before = arrays.map(bytesOf);

  let outcome: object;
  try {
    outcome = { actual: encode(subject.ours(args)) };
  } catch (error) {
    outcome = isDeliberate(error) ? { error: String(error) } : { crash: (error as Error).stack };
  }
  if (!subject.writes && arrays.some((x, at) => !bytesOf(x).equals(before[at])))
    return { difference: "The call changed an argument." };

  const { numpy: code, ulps = 0, scale = 0, signedZeros = false } = subject;
  const flushes = lw.zeros([]).device.kind === "metal";
  const rules = { ulps, scale: String(scale), signedZeros, hasFloat64, flushes };
  return numpy.ask("judge", { code, arguments: encode(drawn), outcome, rules });
}
