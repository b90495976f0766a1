import { findLlvm, LLVM_ADVICE } from "@lanewise/compiler";
import { defaultDevice, devicesOfKind, diskCache } from "@lanewise/core";
import { reportCblas, threadCount } from "@lanewise/cpu";
import { reportCublas, reportCufft, reportCusolver, reportNccl } from "@lanewise/cuda";
import type { LibraryReport } from "@lanewise/native";
import { reportOneMkl } from "@lanewise/oneapi";
import { array, devices } from "./index.ts";

export interface Diagnosis {
  /** The devices on which a small computation gave the right answer. */
  readonly devices: { readonly id: string; readonly kind: string; readonly name: string }[];
  readonly defaultDevice: string | null;
  readonly threads: number | null;
  readonly llvm: LibraryReport | null;
  readonly blas: LibraryReport | null;
  readonly cublas: LibraryReport | null;
  readonly cusolver: LibraryReport | null;
  readonly cufft: LibraryReport | null;
  readonly nccl: LibraryReport | null;
  readonly onemkl: LibraryReport | null;
  /** The disk cache, unless it is turned off. One that cannot be written costs only time. */
  readonly cache: { readonly path: string; readonly kernels: number; readonly whyUnwritable: string | null } | null;
  /** For each kind of GPU of which there is none, why not. That is no fault in itself. */
  readonly absent: Record<string, string>;
  readonly problems: string[];
}

const GENERATED = "Products use generated code.";
const GPU_KINDS = ["cuda", "metal", "oneapi"];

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
  const absent = GPU_KINDS.flatMap((kind) => {
    const found = attempt(() => devicesOfKind(kind));
    return found instanceof Error ? [[kind, found.message]] : [];
  });
  const cache = attempt(diskCache);
  return {
    devices: working.map((device) => ({ id: String(device), kind: device.kind, name: device.name })),
    defaultDevice: attempt(() => String(defaultDevice())),
    threads: attempt(threadCount),
    llvm: llvm && { path: llvm.path, version: llvm.version },
    blas: attempt(reportCblas),
    cublas: attempt(reportCublas),
    cusolver: attempt(reportCusolver),
    cufft: attempt(reportCufft),
    nccl: attempt(reportNccl),
    onemkl: attempt(reportOneMkl),
    cache: cache && { path: cache.path, kernels: cache.entries().length, whyUnwritable: cache.whyUnwritable() ?? null },
    absent: Object.fromEntries(absent),
    problems: [...problems],
  };
}

export function formatDiagnosis(found: Diagnosis): string {
  const library = (report: LibraryReport | null, advice: string): string =>
    report ? `${report.version}  ${report.path}` : `not found. ${advice}`;
  const notes = (id: string): string =>
    `${id === "cpu" ? `, ${found.threads} threads` : ""}${id === found.defaultDevice ? " (default)" : ""}`;
  const { cache, absent } = found;
  const fault = cache?.whyUnwritable ? `. Nothing can be added: ${cache.whyUnwritable}` : "";
  const rows = [
    ...found.devices.map(({ id, name }) => [id, name + notes(id)]),
    ...Object.entries(absent).map(([kind, reason]) => [kind, `none. ${reason}`]),
    ["LLVM", library(found.llvm, LLVM_ADVICE)],
    ["BLAS", library(found.blas, `${GENERATED} For faster ones, install OpenBLAS (apt install libopenblas0).`)],
    ...(absent.cuda
      ? []
      : [
          ["cuBLAS", library(found.cublas, GENERATED)],
          ["cuSOLVER", library(found.cusolver, "Factorizations run in the host's LAPACK.")],
          ["cuFFT", library(found.cufft, "FFTs use generated code.")],
          ["NCCL", library(found.nccl, "Arrays go between ranks through the host.")],
        ]),
    ...(absent.oneapi
      ? []
      : [["oneMKL", library(found.onemkl, `${GENERATED} For faster ones: lanewise build-onemkl`)]]),
    ["Cache", cache ? `${cache.kernels} kernels in ${cache.path}${fault}` : "off"],
    ...found.problems.map((problem) => ["Problem", problem]),
  ];
  return rows.map(([label, text]) => `${label.padEnd(11)}${text}`).join("\n");
}
