import type { Term } from "@lanewise/compiler";
import { type Accumulator, bytesOf, combineLanes, type Reducer, type State } from "@lanewise/core";
import { type CpuGeometry, firstLanes, widthFor } from "./vectors.ts";

/** The most elements that one lane takes in, which bounds its rounding. */
export const LANE_LENGTH = 4096;

export function foldWidth(geometry: CpuGeometry, { state }: Reducer, widestBytes: number): number {
  return widthFor(
    geometry,
    state.reduce((bytes, dtype) => Math.max(bytes, bytesOf(dtype)), widestBytes),
  );
}

/** A reduction whose lanes share one output. They take `batch` vectors at a time. */
export interface LaneFold {
  readonly reducer: Reducer;
  readonly lane: Term;
  readonly width: number;
  readonly batch: number;
  /** How many stretches of the range a batch takes its vectors from. It divides `batch`. */
  readonly streams?: number;
}

export interface Line {
  readonly state: Accumulator;
  elementAt(position: Term): Term[];
}

/** Takes in the elements at a range of positions, for some lines side by side. */
export function foldAlong(
  { reducer, lane, width, batch, streams = 1 }: LaneFold,
  [begin, end]: readonly [Term, Term],
  lines: readonly Line[],
): void {
  const { builder } = lane;
  const [batchesEnd, vectorsEnd] = [batch * width, width].map((unit) => end.sub(end.sub(begin).rem(unit)));
  const stretch = batchesEnd.sub(begin).div(streams);
  const fold = (first: Term, count: number): void => {
    const place = (at: number): Term => first.add(stretch.mul(at % streams)).add(Math.floor(at / streams) * width);
    for (const { state, elementAt } of lines)
      state.set(
        reducer.fold(
          state.get(),
          Array.from({ length: count }, (_, at) => elementAt(place(at).add(lane))),
        ),
      );
  };
  builder.for(begin, begin.add(stretch), (batch / streams) * width, (first) => fold(first, batch));
  builder.for(batchesEnd, vectorsEnd, width, (first) => fold(first, 1));
  if (width > 1) firstLanes(lane, end.sub(vectorsEnd), () => fold(vectorsEnd, 1));
}

/** The state of all the lanes together. */
export const acrossLanes = (reducer: Reducer, state: Accumulator, width: number): State =>
  combineLanes(reducer, state.get(), 1, width).map((term) => term.firstLane());
