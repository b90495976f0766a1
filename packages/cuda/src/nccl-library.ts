import type { Library } from "./libraries.ts";

/** The values that we use from `nccl.h`, under their names there. */
export const NCCL = {
  NCCL_UNIQUE_ID_BYTES: 128,
  ncclSum: 0,
  ncclUint8: 1,
  ncclInt32: 2,
  ncclInt64: 4,
  ncclFloat32: 7,
  ncclFloat64: 8,
} as const;

const UNIQUE_ID = `struct[${NCCL.NCCL_UNIQUE_ID_BYTES}]`;
/** A count and a type. */
const ELEMENTS = "size_t, int";
/** A communicator and a stream. */
const QUEUE = "void *, void *";

const prototypes = {
  ncclGetVersion: "int (_Out_ int *)",
  ncclGetUniqueId: "int (void *)",
  ncclCommInitRank: `int (_Out_ void **, int, ${UNIQUE_ID}, int)`,
  ncclCommDestroy: "int (void *)",
  ncclCommAbort: "int (void *)",
  ncclAllReduce: `int (uint64_t, uint64_t, ${ELEMENTS}, int, ${QUEUE})`,
  ncclReduceScatter: `int (uint64_t, uint64_t, ${ELEMENTS}, int, ${QUEUE})`,
  ncclBroadcast: `int (uint64_t, uint64_t, ${ELEMENTS}, int, ${QUEUE})`,
  ncclAllGather: `int (uint64_t, uint64_t, ${ELEMENTS}, ${QUEUE})`,
  ncclSend: `int (uint64_t, ${ELEMENTS}, int, ${QUEUE})`,
  ncclRecv: `int (uint64_t, ${ELEMENTS}, int, ${QUEUE})`,
  ncclGroupStart: "int ()",
  ncclGroupEnd: "int ()",
};

export type NcclFunction = keyof typeof prototypes;

export const NCCL_LIBRARY: Library<NcclFunction> = {
  title: "NCCL",
  setting: "LANEWISE_NCCL",
  stem: "nccl",
  needs: [],
  prototypes,
  property: "ncclGetVersion",
  versionOf(code) {
    // The minor number has had two digits since 2.9.
    const major = code < 10_000 ? 1000 : 10_000;
    return [Math.floor(code / major), Math.floor((code % major) / 100), code % 100];
  },
  statuses: {
    ncclUnhandledCudaError: 1,
    ncclSystemError: 2,
    ncclInternalError: 3,
    ncclInvalidArgument: 4,
    ncclInvalidUsage: 5,
    ncclRemoteError: 6,
  },
};
