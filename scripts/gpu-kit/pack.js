// Packs .kit/, which tests and benchmarks Lanewise on an offline Linux machine that has a GPU and no Node.
import { copyFileSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { doctor, ROOT, run } from "../commands.js";
import { LLVM_INPUTS } from "../release/minimal-llvm.js";
import { unlessUpToDate } from "../up-to-date.js";
import { dependencyFiles, projectFiles } from "./project-files.js";
import { gatherRuntime } from "./runtime.js";

const LIMIT_MIB = 55;
const KIT = join(ROOT, ".kit");

if (process.platform !== "linux" || process.arch !== "x64") {
  console.error("The kit carries this machine's binaries, so it must be packed on x86-64 Linux.");
  process.exit(1);
}

function archive(name, folder, paths) {
  const flags = [
    "--create",
    "--use-compress-program=xz --threads=0 --x86 --lzma2=preset=6",
    "--null",
    "--files-from=-",
  ];
  run(["tar", "--directory", folder, "--file", join(KIT, `${name}.tar.xz`), ...flags], { input: paths.join("\0") });
}

/** For the parts that are slow to compress and seldom change. */
function whenChanged(name, inputs, make) {
  unlessUpToDate(`kit-${name}`, { inputs, outputs: [`.kit/${name}.tar.xz`] }, () => {
    console.error(`Packing the ${name}…`);
    make();
  });
}

mkdirSync(KIT, { recursive: true });
const blas = doctor().blas?.path;
const recipes = ["scripts/gpu-kit/runtime.js", ...LLVM_INPUTS];
whenChanged("runtime", [...recipes, process.execPath, ...(blas ? [blas] : [])], () => {
  const staging = join(ROOT, ".cache/gpu-kit");
  rmSync(staging, { recursive: true, force: true });
  gatherRuntime(join(staging, "runtime"), blas);
  archive("runtime", staging, ["runtime"]);
  rmSync(staging, { recursive: true });
});
whenChanged("dependencies", ["scripts/gpu-kit/project-files.js", "pnpm-lock.yaml"], () => {
  archive("dependencies", ROOT, dependencyFiles());
});
archive("project", ROOT, projectFiles());
copyFileSync(join(ROOT, "scripts/gpu-kit/run"), join(KIT, "run"));

const mebibytes = readdirSync(KIT).reduce((sum, name) => sum + statSync(join(KIT, name)).size, 0) / 2 ** 20;
if (mebibytes > LIMIT_MIB) {
  console.error(`The kit is ${mebibytes.toFixed(1)} MiB, over its limit of ${LIMIT_MIB} MiB.`);
  process.exit(1);
}
console.log(`.kit/ is ${mebibytes.toFixed(1)} MiB. Copy it to the GPU's machine, and run .kit/run there.`);
