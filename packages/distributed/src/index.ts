/** Jobs of several processes, on MPI and NCCL. */
export * as distributed from "./api.ts";
