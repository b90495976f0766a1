import * as lw from "lanewise";
import { collectAll, collectYoung } from "../../packages/core/src/memory/collector.ts";
import { randomSource } from "../conformance/harness/inputs.ts";
import type { Shape } from "../conformance/model/shapes.ts";
import * as effects from "./effects.ts";
import { type DeviceName, Program, type Variable } from "./program.ts";
import * as results from "./results.ts";

/** This many seeds in a row share a form, since a kernel takes longer to compile than a program to run. */
export const FAMILY = 50;

const STEPS = { ...results, ...effects };
const weighted = (weights: Partial<Record<keyof typeof STEPS, number>>) =>
  Object.entries(weights).flatMap(([name, weight]) => new Array<results.Step>(weight).fill(Reflect.get(STEPS, name)));

const ANY_STEP = weighted({
  ...{ slice: 8, transpose: 4, reshape: 3, broadcast: 1, create: 1, convert: 2, unary: 2, binary: 10, choose: 1 },
  ...{ reduction: 3, centreRows: 1, scan: 1, order: 1, gather: 3, compress: 1, join: 1, product: 4, mapFunction: 3 },
  ...{ setRegion: 5, scatter: 2, assign: 3, update: 5, shift: 2, setMasked: 1, addAt: 2, launch: 4 },
  ...{ evaluate: 2, read: 1, startRead: 4, release: 5 },
});

/** What behaves differently on large arrays. */
const LARGE_STEP = weighted({
  ...{ slice: 2, transpose: 1, reshape: 1, binary: 4, reduction: 2, centreRows: 5, scan: 1, gather: 1, mapFunction: 1 },
  ...{ setRegion: 5, update: 2, shift: 1, launch: 1, evaluate: 1, startRead: 2, release: 2 },
});

type Scale = "small" | "medium" | "large";

/** One program in 100 is past 16 KB. One in 1,000 is past 1 MB, where launches take threads and row reductions wait. */
export const scaleOf = (seed: number): Scale => (seed % 100 < 99 ? "small" : seed % 1000 < 999 ? "medium" : "large");

function firstShape({ form, own }: Program, scale: Scale): Shape {
  const [kind, excess] = [form.pick(["vector", "matrix", "matrix", "matrix", "stack"]), form.pick([0, 0, 1, 3])];
  if (scale === "large") {
    const length = own.pick([3, 40, 515, 515, 4100]);
    return [Math.ceil(2 ** 18 / length) + own.integer(2, 9), length];
  }
  const length = scale === "medium" ? own.integer(66, 90) : own.integer(5, 9);
  if (kind === "vector") return [length * own.integer(length - 4, length)];
  return kind === "matrix" ? [length, length + excess] : [3, Math.ceil(length * 0.6) + 2, length];
}

async function runSteps(program: Program, seed: number): Promise<void> {
  const { own } = program;
  const scale = scaleOf(seed);
  // Each step draws afresh, so that one which goes its own way does not take the rest with it.
  const formAt = (step: number) => randomSource(Math.imul(Math.floor(seed / FAMILY) * 64 + step, 0x9e3779b1));
  program.form = formAt(0);
  const [shape, dtype] = [firstShape(program, scale), results.someDType(program)];
  program.input(dtype, shape);
  program.input(program.form.unit() < 0.6 ? dtype : results.someDType(program), shape);

  const [steps, count] = scale === "large" ? [LARGE_STEP, 10] : [ANY_STEP, program.form.integer(12, 30)];
  for (let step = 1; step <= count; step++) {
    program.form = formAt(step);
    program.form.pick(steps)(program, program.pick() as Variable);
    const chance = own.unit();
    if (chance < (scale === "small" ? 0.0002 : 0.03)) program.perform("collectAll()", collectAll);
    else if (chance < 0.05) program.perform("collectYoung()", collectYoung);
    else if (chance < 0.07) await program.finishReads();
    else if (chance < 0.08) program.perform("lw.synchronize()", lw.synchronize);
  }
  program.form = formAt(count + 1);
  for (let x = program.pick(); x; x = program.pick()) {
    program.check(x);
    program.remove(x);
  }
  await program.finishReads();
}

/** Runs a seed's program on a device and on the model, and gives its count of lines. A failure has the seed and the program. */
export async function runProgram(device: DeviceName, seed: number): Promise<number> {
  const program = new Program(device, lw.zeros([], { device }).dtype, randomSource(Math.imul(seed, 0x85ebca6b)));
  try {
    await runSteps(program, seed);
    return program.listing.length;
  } catch (cause) {
    const again = `pnpm fuzz --device ${device} --seeds ${seed}`;
    throw new Error(`Seed ${seed}: ${cause}\n${program.listing.join("\n")}\nRun it again with: ${again}`, { cause });
  }
}
