import type { BackEnd, Llvm } from "./library.ts";

/** A CPU as LLVM names it. Each feature has a `+` or a `-` before it. */
export interface Processor {
  readonly backEnd: BackEnd;
  /** Left out where it is LLVM's default. */
  readonly triple?: string;
  readonly name: string;
  readonly features: readonly string[];
}

const ARM64_LINUX: Processor = {
  backEnd: "AArch64",
  triple: "aarch64-unknown-linux-gnu",
  name: "generic",
  features: ["+neon"],
};

/** Every Apple silicon Mac runs this code. LLVM takes a chip that it does not know for the newest that it does. */
const APPLE_SILICON: Processor = {
  backEnd: "AArch64",
  triple: "arm64-apple-macosx11.0.0",
  name: "apple-m1",
  features: ["+neon"],
};

/** What each level of the x86-64 ABI adds to the one before. */
const ADDITIONS = {
  "x86-64": "cmov cx8 fxsr mmx sse sse2",
  "x86-64-v2": "cx16 popcnt sahf sse3 sse4.1 sse4.2 ssse3",
  "x86-64-v3": "avx avx2 bmi bmi2 f16c fma lzcnt movbe xsave",
  "x86-64-v4": "avx512bw avx512cd avx512dq avx512f avx512vl",
};

/** Newest first. Unlike a model, a level has features that we can check for. */
function levels(): Processor[] {
  if (process.arch !== "x64") return [];
  let features: string[] = [];
  return Object.entries(ADDITIONS)
    .map(([name, added]) => {
      features = [...features, ...added.split(" ").map((feature) => `+${feature}`)];
      return { backEnd: "X86" as const, name, features };
    })
    .reverse();
}

/** The processors that can be named, as in `"cpu:arm64"`. */
export function namedProcessors(): Map<string, Processor> {
  return new Map([
    ...levels().map((level) => [level.name, level] as const),
    ["arm64", ARM64_LINUX],
    ["apple-m1", APPLE_SILICON],
  ]);
}

export function hostProcessor(llvm: Llvm): Processor {
  if (process.arch === "arm64" && process.platform === "darwin") return APPLE_SILICON;
  const features = llvm.takeMessage(llvm.api.LLVMGetHostCPUFeatures()).split(",").filter(Boolean).sort();
  // An Arm model's name implies extensions, such as SVE, that a virtual machine may have turned off.
  if (process.arch === "arm64")
    return { ...ARM64_LINUX, features: [...ARM64_LINUX.features, ...features.filter((each) => each === "+lse")] };
  return { backEnd: "X86", name: llvm.takeMessage(llvm.api.LLVMGetHostCPUName()), features };
}

/** What decides the code that schedules write for a processor. */
export function traitsOf({ backEnd, features }: Processor) {
  const isArm = backEnd === "AArch64";
  const has = (feature: string): boolean => features.includes(`+${feature}`);
  return {
    vectorBytes: has("avx512bw") ? 64 : has("avx2") ? 32 : 16,
    vectorRegisters: isArm || has("avx512bw") ? 32 : 16,
    hasFma: isArm || has("fma"),
  };
}

/** The named processors whose every instruction a processor has, and whose code gives its results at its vector width. */
export function levelsServing(processor: Processor): Processor[] {
  const { vectorBytes, hasFma } = traitsOf(processor);
  return [...namedProcessors().values()].filter(
    (level) =>
      level.triple === processor.triple &&
      level.features.every((feature) => processor.features.includes(feature)) &&
      traitsOf(level).vectorBytes === vectorBytes &&
      traitsOf(level).hasFma === hasFma,
  );
}
