import type { Term } from "@lanewise/compiler";
import {
  cellsOf,
  KernelTemplate,
  refreshed,
  resultDTypes,
  type ScanContext,
  ScanSource,
  type ScanVariant,
  writeElement,
} from "@lanewise/core";
import { BLOCK } from "./scan-tasks.ts";
import { transposed } from "./squares.ts";
import { STREAMING } from "./streaming.ts";
import { vectorLoop, vectorsFor } from "./vectors.ts";

/** A bundle reads too many runs at once for the processor to follow. */
const NEXT_BLOCK = { hints: () => ({ ahead: 8 * BLOCK }) };

export interface LanesContext extends ScanContext {
  /** A stretch is one part of one line. This is a multiple of the width. */
  readonly stretchesPerTask: number;
}

/**
 * Scans lines that lie along memory, a stretch to a lane. A block of each is computed into a tile, goes through the
 * registers in transposed squares, and is written out. Each stretch sees the same steps as it would on its own.
 */
export const inLanes = new KernelTemplate<
  ScanVariant & { readonly width: number; readonly streams: boolean },
  LanesContext
>("scanLanes", (source, variant) => {
  const { program, scanner, width, outputDType } = variant;
  const { builder } = source;
  const scan = new ScanSource(source, variant);
  const inputs = resultDTypes(program).map((dtype) => builder.scratch("private", dtype, width * BLOCK));
  const results = builder.scratch("private", outputDType, width * BLOCK);
  const starts = scanner.state.map((dtype) => builder.scratch("private", dtype, width));
  const parts = source.index("parts", (context) => context.parts);
  const count = source.index("stretchesPerTask", ({ stretchesPerTask }) => stretchesPerTask);
  const first = builder.position("group").mul(count);
  const end = first.add(count).min(scan.lines.size().mul(parts));
  const longest = scan.partLength.min(scan.along.size());
  const lanes = Array.from({ length: width }, (_, lane) => lane);

  builder.for(first, end, width, (bundle) => {
    const eachStretch = (visit: (row: Term, line: Term, part: Term) => void): void =>
      builder.for(0, end.sub(bundle).min(width), 1, (row) =>
        visit(row, bundle.add(row).div(parts), bundle.add(row).rem(parts)),
      );
    /** Visits the elements that the stretches have in the block at `top`, with their places in a tile. */
    const eachElement = (
      top: Term,
      masksTail: boolean | undefined,
      visit: (offsets: Term[], cell: Term, isWhole: boolean) => void,
    ): void =>
      eachStretch((row, line, part) => {
        const [begin, stop] = scan.rangeOf(part);
        const start = scan.along.advance(scan.lines.locate(scan.offsets, line), 0, begin.add(top));
        const length = stop.sub(begin).sub(top).min(BLOCK).max(0);
        vectorLoop(builder, { width, masksTail }, [builder.index(0), length], (at, isWhole) =>
          visit(scan.along.advance(start, 0, at), row.mul(BLOCK).add(at), isWhole),
        );
      });

    eachStretch((row, line, part) => {
      for (const [piece, term] of scan.stateBefore(line, part).get().entries()) builder.store(starts[piece], row, term);
    });
    builder.for(0, longest, BLOCK, (top) => {
      eachElement(top, vectorsFor(program, width).masksTail, (offsets, cell) => {
        for (const [at, term] of writeElement(source, program, offsets, NEXT_BLOCK).entries())
          builder.store(inputs[at], cell, term);
      });
      // What lies past a stretch's end is scanned too, and never written.
      builder.lanes(width, (lane) => {
        const state = cellsOf(
          builder,
          starts.map((tile) => builder.load(tile, lane)),
        );
        builder.for(0, longest.sub(top).min(BLOCK), width, (left) => {
          const cell = (row: number): Term => left.add(row * BLOCK).add(lane);
          const columns = inputs.map((tile) => transposed(lanes.map((row) => builder.load(tile, cell(row)))));
          const written = lanes.map((column) => {
            const element = columns.map((each) => each[column]);
            state.set(scanner.fold(state.get(), [element]));
            return scan.written(element, state.get())[0];
          });
          for (const [row, term] of transposed(written).entries()) builder.store(results, cell(row), term);
        });
        for (const [piece, term] of refreshed(scanner, state.get()).entries()) builder.store(starts[piece], lane, term);
      });
      eachElement(top, false, (offsets, cell, isWhole) =>
        scan.store(
          offsets[offsets.length - 1],
          [builder.load(results, cell)],
          variant.streams && isWhole ? STREAMING : {},
        ),
      );
    });
  });
});
