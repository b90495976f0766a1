import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { DeviceError } from "@lanewise/core";
import { builtin } from "@lanewise/native";
import { shimPath } from "./onemkl-library.ts";

const TOOLKIT = "/opt/intel/oneapi";
const ADVICE = "Install Intel's oneAPI Base Toolkit and source its setvars.sh";

export interface ShimOptions {
  /** The folder of the shim's C++ files. */
  readonly sources: string;
  readonly output?: string;
}

/** The first root that has one of the files, and that file. A variable that is set is the only place to look. */
function locate(what: string, variable: string, component: string, files: readonly string[]): [string, string] {
  const { [variable]: named, CONDA_PREFIX, ONEAPI_ROOT } = process.env;
  const usual = [CONDA_PREFIX ?? [], join(ONEAPI_ROOT || TOOLKIT, component, "latest")].flat().filter(Boolean);
  const roots = (named ? [named] : usual).map((root) => resolve(root));
  for (const root of roots) {
    const file = files.map((name) => join(root, name)).find((path) => existsSync(path));
    if (file) return [root, file];
  }
  throw new DeviceError(
    `build-onemkl: cannot find ${what}: there is no ${files.join(" or ")} in ${roots.join(" or ")}. ` +
      `${ADVICE}, or set ${variable} to the folder that has it.`,
  );
}

/** The shim has no device code, so any C++17 compiler will do. */
function findCompiler(syclRoot: string): string {
  const { CXX, PATH = "" } = process.env;
  if (CXX) return CXX;
  const folders = [...PATH.split(delimiter).filter(Boolean), join(syclRoot, "bin")];
  const candidates = ["g++", "icpx"].flatMap((name) => folders.map((folder) => join(folder, name)));
  const compiler = candidates.find((path) => existsSync(path));
  if (!compiler) throw new DeviceError("build-onemkl: cannot find g++ or icpx. Install one, or set CXX to a compiler.");
  return compiler;
}

/** Compiles the shim against the oneMKL and the SYCL runtime of this machine, and gives its path. */
export function buildOneMkl({ sources, output }: ShimOptions): string {
  if (process.platform !== "linux") throw new DeviceError("build-onemkl: the oneMKL shim needs Linux.");
  const [, blas] = locate("oneMKL for SYCL", "MKLROOT", "mkl", ["lib/libmkl_sycl_blas.so", "lib/libmkl_sycl.a"]);
  const [sycl] = locate("the SYCL headers", "CMPLR_ROOT", "compiler", ["include/sycl/sycl.hpp"]);
  const compiler = findCompiler(sycl);
  const path = resolve(output ?? shimPath());
  // A program that has the old library loaded keeps it, and a failed build leaves it in place.
  const partial = `${path}.${process.pid}.partial`;
  const folders = [...new Set([dirname(blas), join(sycl, "lib")])];

  const args = [
    ...["-std=c++17", "-O1", "-shared", "-fPIC", "-fvisibility=hidden", "-DSYCL_DISABLE_FSYCL_SYCLHPP_WARNING"],
    ...["include", "include/sycl", "opt/compiler/include"].flatMap((folder) => ["-isystem", join(sycl, folder)]),
    ...readdirSync(sources).flatMap((name) => (name.endsWith(".cpp") ? [join(sources, name)] : [])),
    ...["-o", partial, "-Wl,--no-undefined,--no-as-needed,--exclude-libs=ALL"],
    // Unlike the newer kind of search path, this one also serves the libraries that these load.
    "-Wl,--disable-new-dtags",
    ...folders.flatMap((folder) => [`-L${folder}`, "-Xlinker", `-rpath=${folder}`]),
    ...[blas, "-lmkl_intel_ilp64", "-lmkl_sequential", "-lmkl_core", "-lsycl", "-lOpenCL", "-lpthread", "-ldl"],
  ];
  try {
    mkdirSync(dirname(path), { recursive: true });
    const { status, error, stderr } = builtin("child_process").spawnSync(compiler, args, {
      encoding: "utf8",
      maxBuffer: 2 ** 26,
    });
    if (error) throw new Error(`cannot run ${compiler}: ${error.message}`);
    if (status !== 0) {
      throw new Error(`${compiler} failed. It needs oneMKL 2024 or later, and SYCL of the same release.\n${stderr}`);
    }
    renameSync(partial, path);
  } catch (error) {
    if (existsSync(partial)) rmSync(partial);
    throw new DeviceError(`build-onemkl: ${(error as Error).message}`);
  }
  return path;
}
