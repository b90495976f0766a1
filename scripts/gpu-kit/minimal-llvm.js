import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, ROOT, run } from "../commands.js";

const CONFIG = "llvm-config-22";
const COMPONENTS = ["x86codegen", "nvptx", "orcjit", "passes", "irreader"];
const BACK_ENDS = ["X86", "NVPTX"];

/** The source file that names every function of LLVM's that Lanewise calls. */
export const LLVM_BINDINGS = "packages/compiler/src/targets/llvm/library.ts";

/** Links a libLLVM with only those functions and what they reach, a third the size of the system's. */
export function linkMinimalLlvm(output) {
  if (!attempt([CONFIG, "--version"]).ok) {
    console.error("The kit's libLLVM is linked from LLVM 22's static archives: apt install llvm-22-dev");
    process.exit(1);
  }
  const config = (...query) =>
    run([CONFIG, "--link-static", ...query])
      .trim()
      .split(/\s+/);
  const bound = readFileSync(join(ROOT, LLVM_BINDINGS), "utf8").match(/\bLLVM[A-Z]\w+(?=: ")/g);
  const initialisers = BACK_ENDS.flatMap((backEnd) =>
    ["TargetInfo", "Target", "TargetMC", "AsmPrinter"].map((part) => `LLVMInitialize${backEnd}${part}`),
  );
  const exported = [...bound, ...initialisers];
  writeFileSync(`${output}.map`, `{ global: ${exported.join("; ")}; local: *; };`);
  run([
    "c++",
    "-shared",
    "-s",
    "-o",
    output,
    `-Wl,--version-script=${output}.map,--gc-sections,--as-needed,--no-undefined`,
    ...exported.map((name) => `-Wl,--require-defined=${name}`),
    ...config("--libfiles", ...COMPONENTS),
    // By their run-time names, so that no development packages are needed.
    "-l:libz.so.1",
    "-l:libzstd.so.1",
  ]);
  rmSync(`${output}.map`);
}
