import { findLlvm, LLVM_ADVICE } from "@lanewise/compiler";
import { defaultDevice, devicesOfKind, diskCache } from "@lanewise/core";
import { reportCblas, reportLapack, threadCount } from "@lanewise/cpu";
import { reportCublas, reportCufft, reportCusolver, reportNccl } from "@lanewise/cuda";
import { reportMpi } from "@lanewise/distributed";
import { addon, type LibraryReport, type Miss, missesOf, PLATFORM_PACKAGE } from "@lanewise/native";
import { reportOneMkl, shimPath } from "@lanewise/oneapi";
import { array, devices } from "./index.ts";

interface Library {
  readonly title: string;
  readonly setting: string;
  readonly report: () => LibraryReport | null;
  /** What happens without it, and the command that brings it. */
  readonly advice: string;
  /** The kind of GPU without which it is of no use. */
  readonly serves?: string;
  /** A place to look that `missesOf` does not know. */
  readonly firstPlace?: () => string;
}

const GENERATED = "Products use generated code.";
const GPU_KINDS = ["cuda", "metal", "oneapi"];
const IS_MAC = process.platform === "darwin";
const OPENBLAS = "apt install libopenblas0";

function nvidia(title: string, report: Library["report"], without: string): Library {
  const advice = `${without} To get it: pip install nvidia-${title.toLowerCase()}-cu12`;
  return { title, setting: `LANEWISE_${title.toUpperCase()}`, report, advice, serves: "cuda" };
}

function reportLlvm(): LibraryReport | null {
  const llvm = findLlvm();
  return llvm && { path: llvm.path, version: llvm.version };
}

const LIBRARIES = {
  llvm: {
    title: "LLVM",
    setting: "LANEWISE_LLVM",
    report: reportLlvm,
    advice: `The CPU runs plain JavaScript, and CUDA is off. ${LLVM_ADVICE}`,
    firstPlace: () => PLATFORM_PACKAGE,
  },
  blas: {
    title: "BLAS",
    setting: "LANEWISE_BLAS",
    report: reportCblas,
    advice: `${GENERATED} For faster ones: ${OPENBLAS}`,
  },
  lapack: {
    title: "LAPACK",
    setting: "LANEWISE_BLAS",
    report: reportLapack,
    advice: `The host cannot factorize matrices. To get it: ${OPENBLAS}`,
    firstPlace: () => "liblapack.so.3",
  },
  cublas: nvidia("cuBLAS", reportCublas, GENERATED),
  cusolver: nvidia("cuSOLVER", reportCusolver, "Factorizations run in the host's LAPACK."),
  cufft: nvidia("cuFFT", reportCufft, "FFTs use generated code."),
  nccl: nvidia("NCCL", reportNccl, "Arrays go between ranks through the host."),
  onemkl: {
    title: "oneMKL",
    setting: "LANEWISE_ONEMKL",
    report: reportOneMkl,
    advice: `${GENERATED} For faster ones: npx lanewise build-onemkl`,
    serves: "oneapi",
    firstPlace: shimPath,
  },
  mpi: {
    title: "MPI",
    setting: "LANEWISE_MPI",
    report: reportMpi,
    advice: `Only jobs of several ranks need it: ${IS_MAC ? "brew install open-mpi" : "apt install openmpi-bin"}`,
  },
} satisfies Record<string, Library>;

export type LibraryName = keyof typeof LIBRARIES;
export const LIBRARY_LIST = Object.entries(LIBRARIES) as [LibraryName, Library][];

export interface MissingLibrary {
  /** The setting that took the place of a search, as `NAME=value`. */
  readonly setting: string | null;
  readonly searched: readonly Miss[];
  readonly advice: string;
}

export interface Diagnosis extends Readonly<Record<LibraryName, LibraryReport | null>> {
  /** The devices on which a small computation gave the right answer. */
  readonly devices: { readonly id: string; readonly kind: string; readonly name: string }[];
  readonly defaultDevice: string | null;
  readonly threads: number | null;
  /** Its path. */
  readonly addon: string | null;
  /** The libraries that were not found, and that this machine could use. */
  readonly missing: Partial<Record<LibraryName, MissingLibrary>>;
  /** The disk cache, unless it is turned off. One that cannot be written costs only time. */
  readonly cache: { readonly path: string; readonly kernels: number; readonly whyUnwritable: string | null } | null;
  /** For each kind of GPU of which there is none, why not. That is no fault in itself. */
  readonly absent: Record<string, string>;
  readonly problems: string[];
}

function searchFor({ setting, firstPlace, advice }: Library): MissingLibrary {
  const value = process.env[setting];
  if (value) return { setting: `${setting}=${value}`, searched: [], advice };
  const first = firstPlace ? [{ candidate: firstPlace() }] : [];
  return { setting: null, searched: [...first, ...missesOf(setting)], advice };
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

  const addonPath = attempt(() => addon().libraryAt(addon().noteFailure) ?? "unknown");
  // Without the addon nothing can be looked for, and every probe would fail for that one reason.
  const probe: typeof attempt = addonPath ? attempt : () => null;
  const working = (probe(devices) ?? []).filter((device) =>
    probe(() => {
      const sum = array([1, 2, 3], { device }).square().sum().item();
      if (sum !== 14) throw new Error(`${device} computes 1 + 4 + 9 as ${sum}.`);
      return true;
    }),
  );
  const absent: Diagnosis["absent"] = {};
  for (const kind of GPU_KINDS) {
    const found = probe(() => devicesOfKind(kind));
    if (found instanceof Error) absent[kind] = found.message;
  }
  const reports = {} as Record<LibraryName, LibraryReport | null>;
  const missing: Diagnosis["missing"] = {};
  for (const [name, library] of LIBRARY_LIST) {
    reports[name] = probe(library.report);
    if (addonPath && !reports[name] && !(library.serves && absent[library.serves])) missing[name] = searchFor(library);
  }
  const cache = attempt(diskCache);
  return {
    devices: working.map((device) => ({ id: String(device), kind: device.kind, name: device.name })),
    defaultDevice: probe(() => String(defaultDevice())),
    threads: attempt(() => (reports.llvm ? threadCount() : Math.min(threadCount(), 1))),
    addon: addonPath,
    ...reports,
    missing,
    cache: cache && { path: cache.path, kernels: cache.entries().length, whyUnwritable: cache.whyUnwritable() ?? null },
    absent,
    problems: [...problems],
  };
}
