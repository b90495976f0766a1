import { LanewiseError } from "@lanewise/core";
import { atMost } from "@lanewise/core/values";
import { builtin } from "@lanewise/native";
import { SOLO } from "./job.ts";
import { findLauncher } from "./launcher.ts";
import { MpiJob } from "./mpi-job.ts";
import { World } from "./world.ts";

let world: World | undefined;

/**
 * The world of a program that `mpiexec` or `srun` started. It gives this rank its GPU and its share of the cores, so call
 * it before making arrays. Without a launcher it is a world of one, and needs no MPI.
 */
export function init(...none: []): World {
  atMost("distributed.init", 0, none);
  if (world) return world;
  const launcher = findLauncher();
  if (launcher && !builtin("worker_threads").isMainThread)
    throw new LanewiseError("distributed.init: a process is one rank, so only its main thread can join the job.");
  world = new World(launcher ? new MpiJob(launcher) : SOLO);
  return world;
}
