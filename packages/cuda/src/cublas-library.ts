import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { configuredLibrary } from "@lanewise/core";
import { findConfiguredLibrary, type LibraryReport, type SharedLibrary } from "@lanewise/native";

/** Matrices are device addresses, and alpha and beta point to the host. A test checks these against `cublas_api.h`. */
const GEMM = "void *, int, int, int, int, int, const void *, uint64_t, int, uint64_t, int, const void *, uint64_t, int";
const GEMV = "void *, int, int, int, const void *, uint64_t, int, uint64_t, int, const void *, uint64_t, int";
const BATCHED =
  "void *, int, int, int, int, int, const void *, uint64_t, int, int64_t, uint64_t, int, int64_t, const void *, uint64_t, int, int64_t, int";

export const CUBLAS_PROTOTYPES = {
  cublasCreate_v2: "int (_Out_ void **)",
  cublasDestroy_v2: "int (void *)",
  cublasSetStream_v2: "int (void *, void *)",
  cublasGetProperty: "int (int, _Out_ int *)",
  cublasGetStatusString: "const char *(int)",
  cublasSgemm_v2: `int (${GEMM})`,
  cublasDgemm_v2: `int (${GEMM})`,
  cublasSgemv_v2: `int (${GEMV})`,
  cublasDgemv_v2: `int (${GEMV})`,
  cublasSgemmStridedBatched: `int (${BATCHED})`,
  cublasDgemmStridedBatched: `int (${BATCHED})`,
};

function foldersIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** Many machines have cuBLAS only in a toolkit's folder, or because a Python package brought it. */
function* libraryFolders(): Iterable<string> {
  const { CUDA_HOME, CUDA_PATH, CONDA_PREFIX, VIRTUAL_ENV, PATH = "" } = process.env;
  for (const toolkit of [CUDA_HOME, CUDA_PATH, "/usr/local/cuda"]) if (toolkit) yield join(toolkit, "lib64");
  const onPath = PATH.split(delimiter)
    .filter((folder) => folder.startsWith("/"))
    .map((folder) => dirname(folder));
  for (const prefix of new Set([CONDA_PREFIX, VIRTUAL_ENV, join(homedir(), ".local"), ...onPath])) {
    if (!prefix) continue;
    yield join(prefix, "lib");
    for (const python of foldersIn(join(prefix, "lib")).filter((folder) => /python3[.\d]*t?$/.test(folder))) {
      const wheels = ["site-packages", "dist-packages"].flatMap((packages) =>
        foldersIn(join(python, packages, "nvidia")),
      );
      yield* wheels.map((wheel) => join(wheel, "lib"));
    }
  }
}

function* candidates(newest: number): Iterable<string> {
  const names = [13, 12, 11].filter((major) => major <= newest).map((major) => `libcublas.so.${major}`);
  yield* names;
  for (const folder of libraryFolders()) yield* names.map((name) => join(folder, name));
}

/** The cuBLAS that `LANEWISE_CUBLAS` names, or else the newest that suits the driver and a GPU of this capability. */
export function findCublas(driverVersion: number, capability = Infinity): SharedLibrary | undefined {
  // A library needs a driver of its own major version or later, and CUDA 13 dropped the GPUs before Turing.
  const newest = Math.min(Math.floor(driverVersion / 1000), capability < 75 ? 12 : Infinity);
  const isUsable = (library: SharedLibrary): boolean =>
    Object.keys(CUBLAS_PROTOTYPES).every((name) => library.has(name));
  return configuredLibrary(() =>
    findConfiguredLibrary("LANEWISE_CUBLAS", candidates(newest), { description: "cuBLAS 11.4 or later", isUsable }),
  );
}

export function reportOf(library: SharedLibrary): LibraryReport {
  const parts = [[0], [0], [0]];
  for (const [property, part] of parts.entries()) library.bind(CUBLAS_PROTOTYPES).cublasGetProperty(property, part);
  return { path: library.pathOf("cublasCreate_v2"), version: parts.join(".") };
}
