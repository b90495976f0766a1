import { copyFileSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { run } from "../commands.js";
import { linkMinimalLlvm } from "../release/minimal-llvm.js";

// The C and C++ libraries must match the loader, so they are kept apart and used only all together.
const SYSTEM_LIBRARY = /^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+))\.so/;

/** Fills a folder with Node, libLLVM, OpenBLAS if there is one, and every library that they need. */
export function gatherRuntime(folder, blas) {
  for (const part of ["bin", "lib", "system"]) mkdirSync(join(folder, part), { recursive: true });
  const [node, llvm] = [join(folder, "bin/node"), join(folder, "lib/libLLVM.so")];
  run(["strip", "-o", node, process.execPath]);
  linkMinimalLlvm(llvm);
  if (blas) copyFileSync(blas, join(folder, "lib/libopenblas.so.0"));

  const needed = run(["ldd", node, llvm, ...(blas ? [blas] : [])]).match(/\/\S+(?= \(0x)/g);
  // The GPU's driver links librt.
  const librt = needed.find((path) => basename(path) === "libc.so.6").replace("libc.so.6", "librt.so.1");
  for (const path of new Set([...needed, librt])) {
    const name = basename(path);
    copyFileSync(path, join(folder, SYSTEM_LIBRARY.test(name) ? "system" : "lib", name));
  }
}
