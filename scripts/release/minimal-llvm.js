import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, ROOT, run } from "../commands.js";

const MAJOR = 22;
const IS_MAC = process.platform === "darwin";
const BACK_ENDS = [process.arch === "arm64" ? "AArch64" : "X86", ...(IS_MAC ? [] : ["NVPTX"])];
const COMPONENTS = [...BACK_ENDS.map((name) => `${name.toLowerCase()}codegen`), "orcjit", "passes", "irreader"];

/** The sources that name every function of LLVM's that Lanewise calls. */
const CALLERS = "packages/compiler/src/targets/llvm";

/** What the library is made from, besides LLVM. */
export const LLVM_INPUTS = [CALLERS, "scripts/release/minimal-llvm.js"];

const brewed = (formula, path) => join(attempt(["brew", "--prefix", formula]).output.trim(), path);

function config(...query) {
  const program = IS_MAC ? brewed(`llvm@${MAJOR}`, "bin/llvm-config") : `llvm-config-${MAJOR}`;
  if (!attempt([program, "--version"]).ok) {
    const command = IS_MAC ? `brew install llvm@${MAJOR}` : `apt install llvm-${MAJOR}-dev`;
    console.error(`The minimal libLLVM is linked from LLVM ${MAJOR}'s static archives: ${command}`);
    process.exit(1);
  }
  return run([program, "--link-static", ...query]).trim();
}

export const llvmVersion = () => config("--version");

/** The terms of all that is linked in. Debian's file refers to the Apache licence without giving it. */
export function llvmLicence() {
  const files = IS_MAC
    ? [brewed(`llvm@${MAJOR}`, "LICENSE.TXT"), brewed("zstd", "LICENSE")]
    : [`/usr/share/doc/llvm-${MAJOR}-dev/copyright`, "/usr/share/common-licenses/Apache-2.0"];
  return files.map((file) => readFileSync(file, "utf8")).join("\n");
}

/** Those with a prototype, and those named in quotes for their address. One that is only asked after may be absent. */
function functionsCalled() {
  const sources = readdirSync(join(ROOT, CALLERS)).map((file) => readFileSync(join(ROOT, CALLERS, file), "utf8"));
  const named = sources.join("").match(/\bLLVM[A-Z]\w+(?=:\s+")|(?<=(?<!has\()")LLVM[A-Z]\w+(?=")/g);
  const initialisers = BACK_ENDS.flatMap((backEnd) =>
    ["TargetInfo", "Target", "TargetMC", "AsmPrinter"].map((part) => `LLVMInitialize${backEnd}${part}`),
  );
  return [...new Set([...named, ...initialisers])];
}

// LLVM's one use of glibc 2.36, which would rule out Ubuntu 22.04. It is not exported.
const ARC4RANDOM = `#include <sys/random.h>
  extern "C" unsigned arc4random() { unsigned bits = 0; getentropy(&bits, sizeof bits); return bits; }`;

/** Each linker's list of exports, and its flags. Both fail if a function is not defined. */
const LINKERS = {
  linux: (names, listFile) => ({
    list: `{ global: ${names.join("; ")}; local: *; };`,
    flags: [
      ...["-shared", "-s", `-Wl,--version-script=${listFile},--gc-sections,--as-needed,--no-undefined`],
      ...names.map((name) => `-Wl,--require-defined=${name}`),
      ...["-fPIC", "-x", "c++", "-", "-x", "none"],
    ],
    input: ARC4RANDOM,
    // By their run-time names, so that no development packages are needed.
    libraries: ["-l:libz.so.1", "-l:libzstd.so.1"],
  }),
  darwin: (names, listFile) => ({
    list: names.map((name) => `_${name}\n`).join(""),
    flags: [
      "-dynamiclib",
      `-Wl,-exported_symbols_list,${listFile},-dead_strip,-x,-install_name,@rpath/libLLVM.dylib`,
      ...names.map((name) => `-Wl,-u,_${name}`),
    ],
    // macOS has zlib, but not zstd.
    libraries: ["-lz", brewed("zstd", "lib/libzstd.a")],
  }),
};

/** Links a libLLVM with only those functions and what they reach, a third the size of the system's. */
export function linkMinimalLlvm(output) {
  const archives = config("--libfiles", ...COMPONENTS).split(/\s+/);
  const listFile = `${output}.exports`;
  const { list, flags, input, libraries } = LINKERS[process.platform](functionsCalled(), listFile);
  writeFileSync(listFile, list);
  run(["c++", "-o", output, ...flags, ...archives, ...libraries], { input });
  rmSync(listFile);
}
