import { delimiter, join } from "node:path";
import { configuredLibrary, DeviceError } from "@lanewise/core";
import { findConfiguredLibrary, type LibraryReport, type SharedLibrary, textIn } from "@lanewise/native";
import { type Abi, abiOf, MPICH, OPEN_MPI } from "./mpi-abi.ts";

/** What started this process. */
export interface Launcher {
  /** The MPIs that can talk to it, the likelier first. */
  readonly abis: readonly Abi[];
  /** How many processes it says that it started, if it does. */
  readonly size: number | undefined;
}

const FILES = new Map([
  [OPEN_MPI, ["libmpi.so.40", "libmpi.40.dylib"]],
  [MPICH, ["libmpich.so.12", "libmpi.so.12", "libmpi_cray.so.12", "libmpi.12.dylib"]],
]);

export function findLauncher(): Launcher | undefined {
  const { OMPI_COMM_WORLD_SIZE, PMI_SIZE, PMI_PORT, PMIX_RANK, SLURM_STEP_NUM_TASKS, SLURM_PTY_PORT } = process.env;
  if (OMPI_COMM_WORLD_SIZE) return { abis: [OPEN_MPI], size: Number(OMPI_COMM_WORLD_SIZE) };
  if (PMI_SIZE || PMI_PORT) return { abis: [MPICH, OPEN_MPI], size: Number(PMI_SIZE) || undefined };
  // A program started from an interactive `srun --pty` shell inherits the variables of that step.
  const size = SLURM_PTY_PORT ? undefined : Number(SLURM_STEP_NUM_TASKS) || undefined;
  if (PMIX_RANK && !SLURM_PTY_PORT) return { abis: [OPEN_MPI, MPICH], size };
  return size !== undefined && size > 1 ? { abis: [MPICH, OPEN_MPI], size } : undefined;
}

/** The library beside a launcher on the PATH comes first, since a module or a conda environment brings both. */
function* candidates(abis: readonly Abi[]): Iterable<string> {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => folder.startsWith("/"));
  for (const files of abis.map((abi) => FILES.get(abi) ?? [])) {
    for (const folder of folders) yield* files.map((file) => join(folder, "../lib", file));
    yield* files;
  }
}

/** MPI and UCX, which it may load, expect a process that has only just begun. They read these settings as they load. */
function keepHooksOut(): void {
  const { env } = process;
  // It would take over the signal by which WebAssembly throws.
  env.UCX_ERROR_SIGNALS ??= "";
  // It would rewrite libc's `munmap` and its kin while V8's threads run them, and then test that by adding a page to the heap
  // and taking one off. Where V8's code lies just above the heap, the first fails and the second unmaps live data.
  env.UCX_MEM_EVENTS ??= "no";
  // Open MPI would rewrite them too. Without that, it refuses to start if it is told to leave memory pinned.
  if (env.OMPI_MCA_memory !== undefined) return;
  env.OMPI_MCA_memory = "^patcher";
  env.OMPI_MCA_mpi_leave_pinned = "0";
  env.OMPI_MCA_mpi_leave_pinned_pipeline = "0";
}

export function findMpi(abis: readonly Abi[] = [OPEN_MPI, MPICH]): SharedLibrary | undefined {
  keepHooksOut();
  const requirement = { description: "MPICH or Open MPI", isUsable: (library: SharedLibrary) => !!abiOf(library) };
  return configuredLibrary(() => findConfiguredLibrary("LANEWISE_MPI", candidates(abis), requirement));
}

/** MPICH's MPI_MAX_LIBRARY_VERSION_STRING, which is the larger. */
const VERSION_BYTES = 8192;

export function reportMpi(): LibraryReport | null {
  const library = findMpi();
  if (!library) return null;
  const text = new Uint8Array(VERSION_BYTES);
  // One of the few calls that MPI allows before it has been started.
  library.declare("MPI_Get_library_version", "int (char *, _Out_ int *)")(text, [0]);
  const number = /\d+\.\d[\w.]*/.exec(textIn(text))?.[0] ?? "unknown";
  return { path: library.pathOf("MPI_Get_library_version"), version: `${abiOf(library)?.name} ${number}` };
}

export function requireMpi({ abis }: Launcher): SharedLibrary {
  const library = findMpi(abis);
  if (library) return library;
  throw new DeviceError(
    `distributed.init: a launcher started this process, but ${abis[0].name}'s library was not found. Install it, as with ` +
      `\`sudo apt install ${abis[0] === MPICH ? "mpich" : "openmpi-bin"}\`, or set LANEWISE_MPI to its path.`,
  );
}
