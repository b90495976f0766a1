// A gather along the rows of a matrix jumps about in each, so the processor cannot fetch them ahead by itself.
import type { Term } from "@lanewise/compiler";
import {
  type Buffer,
  bytesOf,
  ceilDivide,
  type Fusion,
  innerExtent,
  innerStrides,
  type Loops,
  type MemoryStep,
  memoryOf,
  type Nest,
  type Program,
  type Source,
} from "@lanewise/core";

const CACHE_LINE = 64;
/** Two rows stay in the second-level cache. */
const LONGEST_ROW_BYTES = 2 ** 17;

/** The load that gathers from one row after another, if one fetch for each vector covers a row. */
export function rowGatherOf({ steps, gathers }: Program, nest: Nest, width: number): MemoryStep | undefined {
  if (!gathers || nest.extents.length === 1 || width === 1) return undefined;
  return steps.find((step): step is MemoryStep => {
    if (step.kind !== "load" || step.displacement === undefined || innerStrides(nest)[step.access] !== 0) return false;
    const rowBytes = nest.strides[nest.extents.length - 2][step.access] * bytesOf(step.dtype);
    return rowBytes > CACHE_LINE && rowBytes <= Math.min(LONGEST_ROW_BYTES, (innerExtent(nest) / width) * CACHE_LINE);
  });
}

/** Fetches the part of the next row that lies as far along it as `position` does in the output's. */
export function fetchNextRow<Context extends { readonly fusion: Fusion }>(
  source: Source<Context>,
  loops: Loops<Context>,
  step: MemoryStep,
  row: Term,
  position: Term,
): void {
  const pitch = loops.stride(loops.inner - 1, step.access);
  const last = source.index(
    "lastGathered",
    ({ fusion }) => (fusion.accesses[step.access].buffer as Buffer).bytes / bytesOf(step.dtype) - 1,
  );
  const place = row.add(pitch).add(position.mul(ceilDivide(pitch, loops.extent(loops.inner))));
  // The load itself is unused, and so dropped.
  source.builder.load(memoryOf(source, step), place.min(last), { ahead: CACHE_LINE });
}
