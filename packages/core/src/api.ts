// What users import, apart from the backends' array classes.
import { installMethods } from "./array/methods.ts";

installMethods();

export * from "./array/compiled.ts";
export * from "./array/constructors.ts";
export * from "./array/elementwise-functions.ts";
export * from "./array/fft.ts";
export * from "./array/files.ts";
export type { Dimensions, KernelArray, KernelOptions, Launch, Thread } from "./array/function-types.ts";
export * from "./array/functions.ts";
export type { Binary, Unary } from "./array/lift.ts";
export * from "./array/linalg.ts";
export * from "./array/manipulation.ts";
export { NDArray } from "./array/ndarray.ts";
export type * from "./array/option-types.ts";
export * from "./array/random.ts";
export * from "./array/scans.ts";
export * from "./array/scripts.ts";
export * from "./array/sorting.ts";
export type {
  ArrayData,
  ArrayOptions,
  CreationOptions,
  Index,
  Nested,
  Operand,
  ProductOptions,
  ReductionOptions,
  SpreadOptions,
  TotalOptions,
} from "./array/static-types.ts";
export * from "./array/statistics.ts";
export { type DeviceInfo as Device, synchronize } from "./device/device.ts";
export { type DeviceLike, devices, setDefaultDevice } from "./device/registry.ts";
export { type Stats, stats } from "./device/stats.ts";
export type { ProfileEvent } from "./device/timeline.ts";
export type { Complex, DefaultComplex, DefaultFloat, DType } from "./dtypes.ts";
export {
  CompileError,
  DeviceError,
  DTypeError,
  IndexError,
  KernelError,
  LanewiseError,
  LinAlgError,
  OutOfMemoryError,
  ShapeError,
} from "./errors.ts";
export { type Profile, type ProfileRow, profile } from "./inspection/profile.ts";
export type { Slice } from "./ops/slice.ts";
