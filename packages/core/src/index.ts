// What backends build on. `api.ts` has what users import.
export { type BackendArrayClass, backendArrayClass } from "./array/backend-class.ts";
export { cachedCode, diskCache } from "./cache/code.ts";
export { PRECOMPILE_SETTING } from "./cache/precompile.ts";
export { ArgumentSlots, type Encoding, encodingsOf } from "./device/argument-slots.ts";
export type * from "./device/blas.ts";
export type { DeviceOffer } from "./device/device.ts";
export type { Capabilities, Driver } from "./device/driver.ts";
export * from "./device/fourier.ts";
export { DeviceLoss, LostDeviceError } from "./device/loss.ts";
export { type Backend, defaultDevice, devicesOfKind, registerBackend } from "./device/registry.ts";
export type { Runtime } from "./device/runtime.ts";
export { configuredLibrary, countSetting, orFallback, orGeneratedProducts } from "./device/settings.ts";
export type { CallOf, HostSolver, Routine, Solver, SolverArguments, SolverCall } from "./device/solver.ts";
export { arrival, type Marker, type Stage, Staging } from "./device/staging.ts";
export { type Target, targetNamed } from "./device/targets.ts";
export type * from "./device/transport.ts";
export { bytesOf, type DType } from "./dtypes.ts";
export { CompileError, DeviceError, LanewiseError, OutOfMemoryError, ShapeError, UnrepeatableError } from "./errors.ts";
export { divisorOf, firstOffsets, memoryOf, writeElement, writeSteps } from "./kernels/element.ts";
export type { Fusion } from "./kernels/fusion.ts";
export { ceilDivide, Loops, type Run } from "./kernels/loops.ts";
export * from "./kernels/nest.ts";
export { type MapLaunch, Plans, planned } from "./kernels/plans.ts";
export { costOf, type MemoryStep, type Program, type Step, widestBytesOf } from "./kernels/program.ts";
export { addTerms, identityOf, type Reducer, type State } from "./kernels/reducers.ts";
export { refreshed } from "./kernels/scanners.ts";
export { KernelTemplate, type Source } from "./kernels/template.ts";
export { sizeOf } from "./layout/shape.ts";
export { columnMajorCall, type MatrixCall, type VectorCall } from "./linalg/column-major.ts";
export { BoundedCache } from "./memory/bounded-cache.ts";
export type { Buffer } from "./memory/buffer.ts";
export { extended } from "./records.ts";
export type { Pair } from "./schedules/butterflies.ts";
export { writeConvolution } from "./schedules/convolution.ts";
export * from "./schedules/fourier.ts";
export type { FourierLimits, FourierPass, PassSide, Precision } from "./schedules/fourier-pass.ts";
export { LineTransform } from "./schedules/fourier-stages.ts";
export { gpuSchedules } from "./schedules/gpu/index.ts";
export { isThin } from "./schedules/gpu/thin-product.ts";
export { mirror } from "./schedules/mirror.ts";
export * from "./schedules/product.ts";
export {
  type Accumulator,
  accumulator,
  batchFor,
  combineLanes,
  dominantStrides,
  type ReductionContext,
  ReductionSource,
  type ReductionVariant,
} from "./schedules/reduction.ts";
export * from "./schedules/scan.ts";
export type { ConvolutionJob, ProductJob, ReductionPass, RowSchedule, Schedules } from "./schedules/schedules.ts";
export * from "./schedules/sort-keys.ts";
export * from "./schedules/sorting.ts";
export * from "./schedules/tally.ts";
export { launchThreads } from "./schedules/threads.ts";
export { findTransposition } from "./schedules/transposition.ts";
