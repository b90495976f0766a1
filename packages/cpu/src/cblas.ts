import { configuredLibrary } from "@lanewise/core";
import { findConfiguredLibrary, type LibraryReport, type SharedLibrary } from "@lanewise/native";
import { withBriefSpin } from "./lapack-threads.ts";

const CANDIDATES =
  process.platform === "darwin" ? ["/System/Library/Frameworks/Accelerate.framework/Accelerate"] : ["libopenblas.so.0"];

function configurationOf(library: SharedLibrary): string | undefined {
  return library.has("openblas_get_config")
    ? library.bind({ openblas_get_config: "const char *()" }).openblas_get_config()
    : undefined;
}

const isUsable = (library: SharedLibrary): boolean =>
  library.has("sgemm_") && library.has("zgemm_") && !configurationOf(library)?.includes("USE64BITINT");

let found: SharedLibrary | null | undefined;

/** The BLAS that `LANEWISE_BLAS` names, or else the system's. */
export function findCblas(): SharedLibrary | null {
  if (found === undefined) {
    const description = "a BLAS with 32-bit integers";
    const find = () => findConfiguredLibrary("LANEWISE_BLAS", CANDIDATES, { description, isUsable });
    found = configuredLibrary(() => withBriefSpin(find)) ?? null;
  }
  return found;
}

export function reportCblas(): LibraryReport | null {
  const library = findCblas();
  if (!library) return null;
  const path = library.pathOf("sgemm_");
  const otherwise = path.includes("/Accelerate.framework/") ? "Accelerate" : "unknown";
  return { path, version: configurationOf(library)?.split(" ", 2).join(" ") ?? otherwise };
}
