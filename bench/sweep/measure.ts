import { rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as lw from "lanewise";
import { counters } from "../../packages/core/src/device/stats.ts";
import { openPools } from "../../packages/core/src/memory/pool.ts";
import { reclaimer } from "../../packages/core/src/memory/reclaim.ts";
import { type Arguments, type Case, Input } from "../../test/numpy/harness/case.ts";
import type { Numpy } from "../../test/numpy/harness/python.ts";
import { encode, mapLeaves } from "../../test/numpy/harness/wire.ts";

export interface Cost {
  /** The least time of a call. */
  readonly seconds: number;
  /** The most memory that a call holds at once, beyond its arguments. */
  readonly bytes?: number;
}

export interface Effort {
  /** How long to repeat the call. */
  readonly seconds: number;
  readonly memory: boolean;
}

function computeAll(result: unknown): void {
  if (result instanceof lw.NDArray) result.eval();
  else if (result && typeof result === "object" && !ArrayBuffer.isView(result))
    for (const each of Object.values(result)) computeAll(each);
}

/** Calls in batches long enough for the clock. `server.py` does the same. */
function leastTime(call: () => void, seconds: number): number {
  const now = () => performance.now() / 1000;
  let [best, count] = [Infinity, 1];
  for (let batches = 0, end = now() + seconds; batches < 2 || now() < end; batches++) {
    const start = now();
    for (let done = 0; done < count; done++) call();
    const elapsed = now() - start;
    best = Math.min(best, elapsed / count);
    if (elapsed > 5 * seconds) break;
    if (elapsed < 5e-4) count *= 2;
  }
  return best;
}

function peakBytesOf(call: () => void): number {
  // Dead arrays that were reclaimed during the call would hide as many new bytes.
  for (const pool of openPools) reclaimer.makeRoom(pool);
  const before = counters.liveBytes;
  counters.peakBytes = before;
  call();
  return counters.peakBytes - before;
}

export function measureOurs({ ours }: Case, drawn: Arguments, { seconds, memory }: Effort): Cost {
  const arrays: lw.NDArray[] = [];
  const args = mapLeaves(drawn, (leaf) => (leaf instanceof Input ? arrays[arrays.push(leaf.upload()) - 1] : leaf));
  const call = () => {
    computeAll(ours(args));
    lw.synchronize();
  };
  // The first call compiles our kernels, and the next few hundred make V8 compile the code around them.
  call();
  const warmUp = arrays.some(({ size }) => size > 1e5) ? 0 : 1000 * seconds;
  for (let left = 500, end = performance.now() + warmUp; left > 0 && performance.now() < end; left--) call();
  const cost = { seconds: leastTime(call, seconds), bytes: memory ? peakBytesOf(call) : undefined };
  for (const array of arrays) array.dispose();
  return cost;
}

const files = new Map<Buffer, string>();

/** Large inputs go to Python through files, which the cases share. The launcher makes and removes their folder. */
function throughFile(bytes: Buffer): { file: string } {
  const file = files.get(bytes) ?? join(tmpdir(), `input-${files.size}`);
  if (!files.has(bytes)) writeFileSync(file, bytes);
  files.set(bytes, file);
  return { file };
}

export function forgetInputs(): void {
  for (const file of files.values()) rmSync(file);
  files.clear();
}

export function measureNumpy(numpy: Numpy, subject: Case, drawn: Arguments, effort: Effort): Promise<Cost> {
  const code = subject.numpyTimed ?? subject.numpy;
  return numpy.ask("measure", { code, arguments: encode(drawn, throughFile), ...effort });
}
