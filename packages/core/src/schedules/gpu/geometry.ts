import { bytesOf, type DType } from "../../dtypes.ts";
import type { Access, Fusion } from "../../kernels/fusion.ts";
import type { Program } from "../../kernels/program.ts";
import { spanOf } from "../../layout/layout.ts";
import { sizeOf } from "../../layout/shape.ts";
import type { Buffer } from "../../memory/buffer.ts";

/** What the GPU schedules need to know of a device. Both sizes are powers of two. */
export interface GpuGeometry {
  readonly subgroupSize: number;
  readonly maxGroupSize: number;
  readonly sharedBytes: number;
  /** How many groups it takes to keep every part of the device busy. */
  readonly busyGroups: number;
}

export const groupSizeOf = ({ maxGroupSize }: GpuGeometry): number => Math.min(256, maxGroupSize);

/** The elements in one access of up to 16 bytes. */
export const vectorWidthFor = ({ widestBytes }: Program): number => Math.min(4, 16 / widestBytes);

// Half of the range is left for the rounding up to whole groups and parts.
const NARROW_LIMIT = 2 ** 30;

export const indexBitsFor = (...sizes: number[]): 32 | 64 => (Math.max(...sizes) <= NARROW_LIMIT ? 32 : 64);

export const lengthIn = ({ bytes }: Buffer, dtype: DType): number => bytes / bytesOf(dtype);

const reachOf = (access: Access, { unrolledReach }: Fusion): number =>
  access.buffer ? lengthIn(access.buffer, access.dtype as DType) : spanOf(access)[1] + unrolledReach;

/** 32-bit index arithmetic takes half the instructions, and division a fifth. */
export function indexBitsOf(fusion: Fusion): 32 | 64 {
  let reach = sizeOf(fusion.shape);
  for (const access of fusion.accesses) reach = Math.max(reach, reachOf(access, fusion));
  return indexBitsFor(reach);
}
