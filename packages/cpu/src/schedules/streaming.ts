import { bytesOf, type Fusion, innerExtent, isAligned, type MemoryStep, type Nest, type Program } from "@lanewise/core";

/** An output this large would only push its inputs out of the cache. */
const STREAMING_BYTES = 16 * 2 ** 20;

export const isWorthStreaming = (bytes: number): boolean => bytes >= STREAMING_BYTES;

export const STREAMING = { aligned: true, streaming: true };

export const streamingHints = (streams: boolean) => (step: MemoryStep) =>
  streams && step.kind === "store" ? STREAMING : {};

export function streamsOutput(program: Program, fusion: Fusion, nest: Nest, size: number, width: number): boolean {
  if (size * program.widestBytes < STREAMING_BYTES || program.scatters || width === 1) return false;
  const target = program.target as number;
  const { buffer, offset, dtype } = fusion.accesses[target];
  const isInPlace = fusion.accesses.some((access, at) => at !== target && access.buffer === buffer);
  const isLarge = dtype !== undefined && size * bytesOf(dtype) >= STREAMING_BYTES;
  const rowsAreWhole = nest.extents.length === 1 || innerExtent(nest) % width === 0;
  return isLarge && !isInPlace && rowsAreWhole && isAligned(nest, target, offset, width);
}

export const A_PAGE_AHEAD = { ahead: 4096 };

/** For a kernel that reads one long run. The processor's own prefetching falls behind there, and stops at each page. */
export const READING_AHEAD = { hints: () => A_PAGE_AHEAD, rowHints: A_PAGE_AHEAD };
