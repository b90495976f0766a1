/** The stand-in's entry points, bound apart from the product so that neither can hide the other's mistakes. */
import koffi from "koffi";

// Handles and device addresses travel as uint64_t, and results come back through typed arrays.
const DRIVER = {
  cuInit: "uint",
  cuGetErrorName: "int, _Out_ const char **",
  cuDeviceGetCount: "void *",
  cuDeviceGetName: "void *, int, int",
  cuDeviceGetAttribute: "void *, int, int",
  cuDevicePrimaryCtxRetain: "void *, int",
  cuDevicePrimaryCtxRelease_v2: "int",
  cuCtxSetCurrent: "uint64_t",
  cuStreamCreate: "void *, uint",
  cuStreamSynchronize: "uint64_t",
  cuStreamQuery: "uint64_t",
  cuStreamWaitEvent: "uint64_t, uint64_t, uint",
  cuStreamDestroy_v2: "uint64_t",
  cuEventCreate: "void *, uint",
  cuEventRecord: "uint64_t, uint64_t",
  cuEventSynchronize: "uint64_t",
  cuEventDestroy_v2: "uint64_t",
  cuMemAlloc_v2: "void *, size_t",
  cuMemFree_v2: "uint64_t",
  cuMemHostAlloc: "void *, size_t, uint",
  cuMemFreeHost: "void *",
  cuMemcpyHtoDAsync_v2: "uint64_t, void *, size_t, uint64_t",
  cuMemcpyDtoHAsync_v2: "void *, uint64_t, size_t, uint64_t",
  cuMemcpyDtoDAsync_v2: "uint64_t, uint64_t, size_t, uint64_t",
  cuMemcpyPeerAsync: "uint64_t, uint64_t, uint64_t, uint64_t, size_t, uint64_t",
  cuModuleLoadDataEx: "void *, const char *, uint, void *, void *",
  cuModuleGetFunction: "void *, uint64_t, const char *",
  cuModuleUnload: "uint64_t",
  cuLaunchKernel: "uint64_t, uint, uint, uint, uint, uint, uint, uint, uint64_t, void *, void *",
};

const MATRIX = "uint64_t, int";
const GEMM_START = "uint64_t, int, int, int, int, int, void *";
const CUBLAS = {
  cublasCreate_v2: "void *",
  cublasDestroy_v2: "uint64_t",
  cublasSetStream_v2: "uint64_t, uint64_t",
  cublasSgemm_v2: `${GEMM_START}, ${MATRIX}, ${MATRIX}, void *, ${MATRIX}`,
  cublasDgemv_v2: `uint64_t, int, int, int, void *, ${MATRIX}, ${MATRIX}, void *, ${MATRIX}`,
  cublasSgemmStridedBatched: `${GEMM_START}, ${MATRIX}, int64_t, ${MATRIX}, int64_t, void *, ${MATRIX}, int64_t, int`,
  cublasSetMathMode: "uint64_t, int",
  cublasCgemm_v2: `${GEMM_START}, ${MATRIX}, ${MATRIX}, void *, ${MATRIX}`,
  cublasGemmEx: `${GEMM_START}, ${MATRIX}, int, ${MATRIX}, int, void *, ${MATRIX}, int, int, int`,
  cublasSsyrk_v2: `uint64_t, int, int, int, int, void *, ${MATRIX}, void *, ${MATRIX}`,
  cublasCherk_v2: `uint64_t, int, int, int, int, void *, ${MATRIX}, void *, ${MATRIX}`,
  cublasDtrsmBatched: `uint64_t, int, int, int, int, int, int, void *, ${MATRIX}, ${MATRIX}, int`,
  cublasDgetrfBatched: `uint64_t, int, ${MATRIX}, uint64_t, uint64_t, int`,
  cublasDgetrsBatched: `uint64_t, int, int, int, ${MATRIX}, uint64_t, ${MATRIX}, uint64_t, int`,
};

const WORK_AND_INFO = "uint64_t, int, uint64_t";
const CUSOLVER = {
  cusolverDnCreate: "void *",
  cusolverDnDestroy: "uint64_t",
  cusolverDnSetStream: "uint64_t, uint64_t",
  cusolverDnCreateGesvdjInfo: "void *",
  cusolverDnDestroyGesvdjInfo: "uint64_t",
  cusolverDnDpotrf_bufferSize: `uint64_t, int, int, ${MATRIX}, void *`,
  cusolverDnDpotrf: `uint64_t, int, int, ${MATRIX}, ${WORK_AND_INFO}`,
  cusolverDnDgetrf: `uint64_t, int, int, ${MATRIX}, uint64_t, uint64_t, uint64_t`,
  cusolverDnDorgqr: `uint64_t, int, int, int, ${MATRIX}, uint64_t, ${WORK_AND_INFO}`,
  cusolverDnDsyevd: `uint64_t, int, int, int, ${MATRIX}, uint64_t, ${WORK_AND_INFO}`,
  cusolverDnDgesvd: `uint64_t, char, char, int, int, ${MATRIX}, uint64_t, ${MATRIX}, ${MATRIX}, ${WORK_AND_INFO}, uint64_t`,
  cusolverDnDgesvdjBatched: `uint64_t, int, int, int, ${MATRIX}, uint64_t, ${MATRIX}, ${MATRIX}, ${WORK_AND_INFO}, uint64_t, int`,
};

const LAYOUT = "void *, int64_t, int64_t";
const CUFFT = {
  cufftCreate: "void *",
  cufftDestroy: "int",
  cufftSetStream: "int, uint64_t",
  cufftSetAutoAllocation: "int, int",
  cufftSetWorkArea: "int, uint64_t",
  cufftMakePlanMany64: `int, int, void *, ${LAYOUT}, ${LAYOUT}, int, int64_t, void *`,
  cufftExecZ2Z: "int, uint64_t, uint64_t, int",
  cufftExecD2Z: "int, uint64_t, uint64_t",
  cufftExecZ2D: "int, uint64_t, uint64_t",
};

koffi.struct("StandInUniqueId", { bytes: koffi.array("uint8_t", 128) });
const QUEUE = "uint64_t, uint64_t";
const NCCL = {
  ncclGetUniqueId: "void *",
  ncclCommInitRank: "void *, int, StandInUniqueId, int",
  ncclCommDestroy: "uint64_t",
  ncclAllReduce: `uint64_t, uint64_t, size_t, int, int, ${QUEUE}`,
  ncclBroadcast: `uint64_t, uint64_t, size_t, int, int, ${QUEUE}`,
  ncclAllGather: `uint64_t, uint64_t, size_t, int, ${QUEUE}`,
  ncclSend: `uint64_t, size_t, int, int, ${QUEUE}`,
  ncclRecv: `uint64_t, size_t, int, int, ${QUEUE}`,
  ncclGroupStart: "",
  ncclGroupEnd: "",
};

export type EntryPoint = ((...values: unknown[]) => number) & { async(...values: unknown[]): void };
export type Driver = Record<keyof typeof DRIVER, EntryPoint>;
export type Cublas = Record<keyof typeof CUBLAS, EntryPoint>;
export type Cusolver = Record<keyof typeof CUSOLVER, EntryPoint>;
export type Cufft = Record<keyof typeof CUFFT, EntryPoint>;
export type Nccl = Record<keyof typeof NCCL, EntryPoint>;

function bind<Name extends string>(path: string, signatures: Record<Name, string>): Record<Name, EntryPoint> {
  const library = koffi.load(path);
  const entries = Object.entries(signatures).map(([name, types]) => [name, library.func(`int ${name}(${types})`)]);
  return Object.fromEntries(entries);
}

export const bindDriver = (path: string): Driver => bind(path, DRIVER);
export const bindCublas = (path: string): Cublas => bind(path, CUBLAS);
export const bindCusolver = (path: string): Cusolver => bind(path, CUSOLVER);
export const bindCufft = (path: string): Cufft => bind(path, CUFFT);
export const bindNccl = (path: string): Nccl => bind(path, NCCL);

export function check(result: number): void {
  if (result !== 0) throw new Error(`the call returned ${result}`);
}

/** The handle or address that a call returns through its first argument. */
export function obtain(entryPoint: EntryPoint, ...values: unknown[]): bigint {
  const result = new BigUint64Array(1);
  check(entryPoint(result, ...values));
  return result[0];
}
