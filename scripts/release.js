// Packs this platform's two tarballs into release/, or into the folder given, and checks them.
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { MANIFEST, ROOT, run } from "./commands.js";
import { linkMinimalLlvm, llvmLicence, llvmVersion } from "./release/minimal-llvm.js";
import { needsOf } from "./release/needs.js";

const PLATFORM = `${process.platform}-${process.arch}`;
const MOST_BYTES = 3e6;

const output = resolve(process.argv[2] ?? join(ROOT, "release"));
const staging = mkdtempSync(join(tmpdir(), "lanewise-release-"));
process.on("exit", () => rmSync(staging, { recursive: true }));

function fail(message) {
  console.error(message);
  process.exit(1);
}

function checkBinary(path) {
  const { foreign, floor } = needsOf(path);
  if (foreign.length > 0) fail(`${basename(path)} needs ${foreign.join(", ")}, which a bare system lacks.`);
  console.log(`${basename(path)} needs ${floor}.`);
}

function pack(folder, manifest) {
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  const [{ filename }] = JSON.parse(run(["npm", "pack", "--json", "--pack-destination", output], { cwd: folder }));
  const tarball = join(output, filename);
  console.log(`${tarball}: ${(statSync(tarball).size / 1e6).toFixed(2)} MB`);
  return tarball;
}

/** It does not list the platform package, since every install would ask the registry for that. */
function packLibrary() {
  const folder = join(staging, "lanewise");
  for (const path of [...MANIFEST.files, "README.md", "LICENSE"].filter((path) => existsSync(join(ROOT, path)))) {
    cpSync(join(ROOT, path), join(folder, path), { recursive: true });
  }
  const addon = join(folder, MANIFEST.imports["#prebuilt/*"].replace("*", PLATFORM));
  cpSync(join(ROOT, MANIFEST.imports["#addon"]), addon);
  checkBinary(addon);
  // The rest serves only a checkout.
  const { devDependencies, packageManager, scripts, ...manifest } = MANIFEST;
  return pack(folder, { ...manifest, scripts: { install: scripts.install } });
}

function packLlvm() {
  const folder = join(staging, "llvm");
  const file = process.platform === "darwin" ? "libLLVM.dylib" : "libLLVM.so";
  mkdirSync(folder);
  linkMinimalLlvm(join(folder, file));
  checkBinary(join(folder, file));
  writeFileSync(join(folder, "LICENSE"), llvmLicence());
  return pack(folder, {
    name: `@lanewise/llvm-${PLATFORM}`,
    version: MANIFEST.version,
    description: `The part of LLVM ${llvmVersion()} that Lanewise compiles kernels with`,
    license: "Apache-2.0 WITH LLVM-exception",
    os: [process.platform],
    cpu: [process.arch],
    ...(process.platform === "linux" && { libc: ["glibc"] }),
    type: "commonjs",
    exports: `./${file}`,
    preferUnplugged: true,
  });
}

// An earlier version's tarballs would be caught by `release/*.tgz`.
if (!process.argv[2]) rmSync(output, { recursive: true, force: true });
mkdirSync(output, { recursive: true });
const library = packLibrary();
if (statSync(library).size >= MOST_BYTES) fail(`${library} is over its limit of ${MOST_BYTES / 1e6} MB.`);
run(["node_modules/.bin/publint", "run", "--strict", library]);
run(["node_modules/.bin/attw", "--profile", "esm-only", "--no-definitely-typed", library]);
console.log("publint and attw find nothing wrong.");
packLlvm();
