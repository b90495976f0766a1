import { findLlvm, LLVM_ADVICE } from "@lanewise/compiler";
import { defaultDevice, devicesOfKind, diskCache } from "@lanewise/core";
import { reportCblas, threadCount } from "@lanewise/cpu";
import { reportCublas } from "@lanewise/cuda";
import type { LibraryReport } from "@lanewise/native";
import { array, devices } from "./index.ts";

export interface Diagnosis {
  /** The devices on which a small computation gave the right answer. */
  readonly devices: { readonly id: string; readonly kind: string; readonly name: string }[];
  readonly defaultDevice: string | null;
  readonly threads: number | null;
  readonly llvm: LibraryReport | null;
  readonly blas: LibraryReport | null;
  readonly cublas: LibraryReport | null;
  /** The disk cache, unless it is turned off. One that cannot be written costs only time. */
  readonly cache: { readonly path: string; readonly kernels: number; readonly whyUnwritable: string | null } | null;
  /** Why there is no CUDA device, which is no fault in itself. */
  readonly cudaAbsence: string | null;
  readonly problems: string[];
}

export function diagnose(): Diagnosis {
  const problems = new Set<string>();
  function attempt<T>(probe: () => T): T | null {
    try {
      return probe();
    } catch (error) {
      problems.add((error as Error).message);
      return null;
    }
  }

  const working = (attempt(devices) ?? []).filter((device) =>
    attempt(() => {
      const sum = array([1, 2, 3], { device }).square().sum().item();
      if (sum !== 14) throw new Error(`${device} computes 1 + 4 + 9 as ${sum}.`);
      return true;
    }),
  );
  const llvm = attempt(findLlvm);
  const cuda = attempt(() => devicesOfKind("cuda"));
  const cache = attempt(diskCache);
  return {
    devices: working.map((device) => ({ id: String(device), kind: device.kind, name: device.name })),
    defaultDevice: attempt(() => String(defaultDevice())),
    threads: attempt(threadCount),
    llvm: llvm && { path: llvm.path, version: llvm.version },
    blas: attempt(reportCblas),
    cublas: attempt(reportCublas),
    cache: cache && { path: cache.path, kernels: cache.entries().length, whyUnwritable: cache.whyUnwritable() ?? null },
    cudaAbsence: cuda instanceof Error ? cuda.message : null,
    problems: [...problems],
  };
}

export function formatDiagnosis(found: Diagnosis): string {
  const library = (report: LibraryReport | null, advice: string): string =>
    report ? `${report.version}  ${report.path}` : `not found. ${advice}`;
  const notes = (id: string): string =>
    `${id === "cpu" ? `, ${found.threads} threads` : ""}${id === found.defaultDevice ? " (default)" : ""}`;
  const { cache } = found;
  const fault = cache?.whyUnwritable ? `. Nothing can be added: ${cache.whyUnwritable}` : "";
  const rows = [
    ...found.devices.map(({ id, name }) => [id, name + notes(id)]),
    ...(found.cudaAbsence ? [["cuda", `none. ${found.cudaAbsence}`]] : []),
    ["LLVM", library(found.llvm, LLVM_ADVICE)],
    [
      "BLAS",
      library(found.blas, "Products use generated code. For faster ones, install OpenBLAS (apt install libopenblas0)."),
    ],
    ...(found.cudaAbsence ? [] : [["cuBLAS", library(found.cublas, "Products use generated code.")]]),
    ["Cache", cache ? `${cache.kernels} kernels in ${cache.path}${fault}` : "off"],
    ...found.problems.map((problem) => ["Problem", problem]),
  ];
  return rows.map(([label, text]) => `${label.padEnd(11)}${text}`).join("\n");
}
