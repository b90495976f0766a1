import type { SharedLibrary } from "@lanewise/native";

/** The prototypes, given the C type of a handle. A test checks them, and the constants, against both MPIs' headers. */
export const prototypesFor = (handle: string) => ({
  MPI_Init_thread: "int (void *, void *, int, _Out_ int *)",
  MPI_Finalize: "int ()",
  MPI_Abort: `int (${handle}, int)`,
  MPI_Comm_rank: `int (${handle}, _Out_ int *)`,
  MPI_Comm_size: `int (${handle}, _Out_ int *)`,
  MPI_Comm_split_type: `int (${handle}, int, int, ${handle}, _Out_ ${handle} *)`,

  MPI_Bcast: `int (uintptr_t, int, ${handle}, int, ${handle})`,
  MPI_Allgather: `int (void *, int, ${handle}, void *, int, ${handle}, ${handle})`,
  MPI_Allgatherv: `int (intptr_t, int, ${handle}, uintptr_t, int *, int *, ${handle}, ${handle})`,
  MPI_Allreduce: `int (intptr_t, uintptr_t, int, ${handle}, ${handle}, ${handle})`,
  MPI_Iallreduce: `int (intptr_t, uintptr_t, int, ${handle}, ${handle}, ${handle}, _Out_ ${handle} *)`,
  MPI_Reduce_scatter_block: `int (uintptr_t, uintptr_t, int, ${handle}, ${handle}, ${handle})`,

  MPI_Isend: `int (uintptr_t, int, ${handle}, int, int, ${handle}, _Out_ ${handle} *)`,
  MPI_Irecv: `int (uintptr_t, int, ${handle}, int, int, ${handle}, _Out_ ${handle} *)`,
  MPI_Test: `int (_Inout_ ${handle} *, _Out_ int *, uintptr_t)`,
  MPI_Wait: `int (_Inout_ ${handle} *, uintptr_t)`,
});

/** What MPI's standard leaves to each implementation. A name in place of a number is that of an object in the library. */
export interface Abi {
  readonly name: string;
  readonly handle: string;
  readonly constants: Readonly<Record<Constant, number | string>>;
}

export type Constant = keyof typeof MPICH_CONSTANTS;

const MPICH_CONSTANTS = {
  MPI_COMM_WORLD: 0x44000000,
  MPI_INFO_NULL: 0x1c000000,
  MPI_BYTE: 0x4c00010d,
  MPI_INT32_T: 0x4c000439,
  MPI_INT64_T: 0x4c00083a,
  MPI_FLOAT: 0x4c00040a,
  MPI_DOUBLE: 0x4c00080b,
  MPI_MAX: 0x58000001,
  MPI_SUM: 0x58000003,
  MPI_IN_PLACE: -1,
  MPI_STATUS_IGNORE: 1,
  MPI_ANY_SOURCE: -2,
  MPI_COMM_TYPE_SHARED: 1,
  MPI_THREAD_FUNNELED: 1,
};

/** Intel MPI, MVAPICH and Cray's have it too. */
export const MPICH: Abi = { name: "MPICH", handle: "int", constants: MPICH_CONSTANTS };

export const OPEN_MPI: Abi = {
  name: "Open MPI",
  handle: "uintptr_t",
  constants: {
    MPI_COMM_WORLD: "ompi_mpi_comm_world",
    MPI_INFO_NULL: "ompi_mpi_info_null",
    MPI_BYTE: "ompi_mpi_byte",
    MPI_INT32_T: "ompi_mpi_int32_t",
    MPI_INT64_T: "ompi_mpi_int64_t",
    MPI_FLOAT: "ompi_mpi_float",
    MPI_DOUBLE: "ompi_mpi_double",
    MPI_MAX: "ompi_mpi_op_max",
    MPI_SUM: "ompi_mpi_op_sum",
    MPI_IN_PLACE: 1,
    MPI_STATUS_IGNORE: 0,
    MPI_ANY_SOURCE: -1,
    MPI_COMM_TYPE_SHARED: 0,
    MPI_THREAD_FUNNELED: 1,
  },
};

export function abiOf(library: SharedLibrary): Abi | undefined {
  if (library.has("ompi_mpi_comm_world")) return OPEN_MPI;
  // MPICH's header defines MPI_DUP_FN as this, so every library of its ABI has it.
  return library.has("MPIR_Dup_fn") ? MPICH : undefined;
}
