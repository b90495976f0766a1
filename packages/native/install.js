// The package's install script: compiles the addon, unless a prebuilt one fits.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const require = createRequire(import.meta.url);
const FOLDER = fileURLToPath(new URL(".", import.meta.url));
const HEADERS = join(dirname(process.execPath), "../include/node");

function prebuiltFits() {
  try {
    return Boolean(require(`#prebuilt/${process.platform}-${process.arch}`));
  } catch {
    return false;
  }
}

function run(program, parameters) {
  const { status, error } = spawnSync(program, parameters, { cwd: FOLDER, stdio: "inherit" });
  if (status === 0) return;
  console.error(
    `Lanewise's addon was not built: ${error ? `${program} cannot be run` : `${program} failed`}. ` +
      "Install a C++ compiler (apt install g++, or xcode-select --install), or a release for this platform.",
  );
  process.exit(1);
}

/** What node-gyp would do, without its need for Python, make and a download of the headers. */
function compile() {
  const [target] = JSON.parse(readFileSync(join(FOLDER, "binding.gyp"), "utf8")).targets;
  const output = join(FOLDER, "build/Release/lanewise.node");
  const [compiler, ...options] = (process.env.CXX || "c++").trim().split(/\s+/);
  mkdirSync(dirname(output), { recursive: true });
  run(compiler, [
    ...options,
    ...["-shared", "-fPIC", "-pthread", "-fno-rtti", "-fno-exceptions", "-fno-strict-aliasing", ...target.cflags_cc],
    ...target.defines.map((name) => `-D${name}`),
    ...[HEADERS, dirname(require.resolve("node-addon-api"))].map((folder) => `-I${folder}`),
    ...[...target.sources, "-ldl", "-o", `${output}.new`],
  ]);
  // A running program may have the old one mapped.
  renameSync(`${output}.new`, output);
}

if (!prebuiltFits()) {
  if (process.platform === "linux" && existsSync(join(HEADERS, "node_api.h"))) compile();
  else run("node-gyp", ["configure", "build"]);
}
