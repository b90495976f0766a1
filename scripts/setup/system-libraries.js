import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, doctor, ROOT } from "../commands.js";

const LLVM_VERSIONS = [22, 21, 20, 19, 18, 17, 16, 15];
// Older ones work, but do not know recent processors and GPUs.
const PREFERRED_LLVM = 19;
const ATTEMPTED = join(ROOT, ".cache/stamps/system-libraries");

const PACKAGE_MANAGERS = [
  {
    install: ["apt-get", "install", "-y", "--no-install-recommends"],
    refresh: ["apt-get", "update"],
    needsRoot: true,
    blas: "libopenblas0",
    llvm(installed) {
      const offered = attempt(["apt-cache", "pkgnames", "libllvm"]).output.split("\n");
      const newest = LLVM_VERSIONS.find((major) => offered.includes(`libllvm${major}`)) ?? PREFERRED_LLVM;
      return newest > installed ? `libllvm${newest}` : undefined;
    },
  },
  { install: ["dnf", "install", "-y"], needsRoot: true, blas: "openblas", llvm: () => "llvm-libs" },
  { install: ["brew", "install"], needsRoot: false, blas: "openblas", llvm: () => `llvm@${LLVM_VERSIONS[0]}` },
];

/** Installs libLLVM and OpenBLAS if that needs no sudo, and otherwise says how. Lanewise works without either. */
export function installSystemLibraries() {
  const wanted = wantedLibraries();
  if (!wanted.llvm && !wanted.blas) return;
  const manager = PACKAGE_MANAGERS.find(({ install }) => attempt([install[0], "--version"]).ok);
  if (!manager) return advise("install libLLVM (19 to 22) and OpenBLAS with your package manager");

  const needsSudo = manager.needsRoot && process.getuid() !== 0;
  // Only once, so that a machine with no network does not wait for it at every start.
  const mayInstall = !needsSudo && !existsSync(ATTEMPTED);
  if (mayInstall && manager.refresh) attempt(manager.refresh);
  const packages = [wanted.llvm && manager.llvm(wanted.installedLlvm), wanted.blas && manager.blas].filter(Boolean);
  if (packages.length === 0) return;

  const command = [...manager.install, ...packages];
  if (mayInstall) {
    console.error(`Installing system libraries: ${command.join(" ")}`);
    const { ok, reason } = attempt(command, { env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
    writeFileSync(ATTEMPTED, "");
    if (ok) return;
    console.error(reason);
  }
  advise(`run: ${needsSudo ? "sudo " : ""}${command.join(" ")}`);
}

function wantedLibraries() {
  const { llvm, blas } = doctor();
  const installedLlvm = Number.parseInt(llvm?.version ?? "0", 10);
  // A setting, even "none", is the user's choice.
  return {
    installedLlvm,
    llvm: installedLlvm < PREFERRED_LLVM && !process.env.LANEWISE_LLVM,
    blas: !blas && !process.env.LANEWISE_BLAS,
  };
}

function advise(action) {
  console.error(`Carrying on with slower fallbacks. For full speed, ${action}`);
}
