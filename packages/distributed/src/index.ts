/** Jobs of several processes, on MPI and NCCL. */
export * as distributed from "./api.ts";
export { reportMpi } from "./launcher.ts";
