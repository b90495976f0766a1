import type { Llvm } from "./library.ts";

/** A CPU as LLVM names it. Each feature has a `+` or a `-` before it. */
export interface Processor {
  readonly name: string;
  readonly features: readonly string[];
}

/** What each level of the x86-64 ABI adds to the one before. */
const ADDITIONS = {
  "x86-64": "cmov cx8 fxsr mmx sse sse2",
  "x86-64-v2": "cx16 popcnt sahf sse3 sse4.1 sse4.2 ssse3",
  "x86-64-v3": "avx avx2 bmi bmi2 f16c fma lzcnt movbe xsave",
  "x86-64-v4": "avx512bw avx512cd avx512dq avx512f avx512vl",
};

/** The processors that can be named, newest first. Unlike a model, a level has features that we can check for. */
export function levels(): Processor[] {
  if (process.arch !== "x64") return [];
  let features: string[] = [];
  return Object.entries(ADDITIONS)
    .map(([name, added]) => {
      features = [...features, ...added.split(" ").map((feature) => `+${feature}`)];
      return { name, features };
    })
    .reverse();
}

export function hostProcessor(llvm: Llvm): Processor {
  return {
    name: llvm.takeMessage(llvm.api.LLVMGetHostCPUName()),
    features: llvm.takeMessage(llvm.api.LLVMGetHostCPUFeatures()).split(",").filter(Boolean).sort(),
  };
}

/** What decides the code that schedules write for a processor. */
export function traitsOf({ features }: Processor) {
  const isArm = process.arch === "arm64";
  const has = (feature: string): boolean => features.includes(`+${feature}`);
  return {
    vectorBytes: has("avx512bw") ? 64 : has("avx2") ? 32 : 16,
    vectorRegisters: isArm || has("avx512bw") ? 32 : 16,
    hasFma: isArm || has("fma"),
  };
}

/** The levels whose every instruction a processor has, and whose code gives its results at its vector width. */
export function levelsServing(processor: Processor): Processor[] {
  const { vectorBytes, hasFma } = traitsOf(processor);
  return levels().filter(
    (level) =>
      level.features.every((feature) => processor.features.includes(feature)) &&
      traitsOf(level).vectorBytes === vectorBytes &&
      traitsOf(level).hasFma === hasFma,
  );
}
