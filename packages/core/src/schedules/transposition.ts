import { innerExtent, innerStrides, moveLoop, type Nest } from "../kernels/nest.ts";
import type { Program } from "../kernels/program.ts";

/** Below this on either side, a tile would be mostly empty. */
const SHORTEST_SIDE = 16;
/** Shorter strides share cache lines, and need no help. */
const LONG_STRIDE = 16;

/** Loops whose last two are to be tiled, and the loads that are contiguous along the first of those two. */
export interface Transposition {
  readonly nest: Nest;
  readonly staged: readonly number[];
}

/** Finds up to `most` loads that the innermost loop would cross in long strides, though another loop walks them in order. */
export function findTransposition(program: Program, nest: Nest, most: number): Transposition | undefined {
  const { extents, strides } = nest;
  if (extents.length === 1 || innerExtent(nest) < SHORTEST_SIDE) return undefined;
  const crossed = program.direct
    .filter(({ kind, access }) => kind === "load" && Math.abs(innerStrides(nest)[access]) >= LONG_STRIDE)
    .map(({ access }) => access);
  for (let loop = extents.length - 2; loop >= 0; loop--) {
    const staged = crossed.filter((access) => strides[loop][access] !== 0 && Math.abs(strides[loop][access]) <= 2);
    if (staged.length > 0 && extents[loop] >= SHORTEST_SIDE && most > 0) {
      return { nest: moveLoop(nest, loop, extents.length - 2), staged: staged.slice(0, most) };
    }
  }
  return undefined;
}
