import type { Cell, Term } from "@lanewise/compiler";
import { KernelTemplate, ScanSource, writeElement } from "@lanewise/core";
import { BLOCK, type Context, eachLine, type Variant } from "./scan-tasks.ts";
import { countTo } from "./sort/network.ts";

/** A run of elements that is being compacted. */
interface Stream {
  readonly scan: ScanSource<Context>;
  /** Whether the element is chosen, and its value. */
  element(position: Term): Term[];
  /** Where the input and the output have got to. */
  readonly position: Cell;
  readonly next: Cell;
  readonly end: Term;
}

const lanesIn = (bits: number, width: number): number[] => countTo(width).filter((lane) => (bits >> lane) & 1);

/** Moves each vector's chosen lanes to its front, and writes all of it, for as long as that stays below `limit`. */
function packVectors({ scan, element, position, next, end }: Stream, width: number, limit: Term): void {
  const { builder } = end;
  const sets = countTo(2 ** width).map((bits) => lanesIn(bits, width));
  const orders = builder.table(
    "uint8",
    sets.flatMap((chosen) => countTo(width).map((lane) => chosen[lane] ?? 0)),
  );
  const counts = builder.table(
    "uint8",
    sets.map((chosen) => chosen.length),
  );
  builder.while(
    () => position.get().add(width).le(end).and(next.get().add(width).le(limit)),
    () => {
      const [from, to] = [position.get(), next.get()];
      builder.lanes(width, (lane) => {
        const [isChosen, value] = element(from.add(lane));
        const bit = isChosen.select(builder.constant("int32", 1).shl(lane.to("int32")), 0);
        const bits = scan.combineLanes([bit], width)[0].firstLane().to("index");
        scan.store(to.add(lane), [value.exchange(builder.load(orders, bits.mul(width).add(lane)))]);
        next.set(to.add(builder.load(counts, bits).to("index")));
      });
      position.set(from.add(width));
    },
  );
}

/**
 * Counts a block's chosen elements in vectors. Then it writes every element up to the last of them, and moves on in the
 * output only after a chosen one, so that there is no branch to mispredict.
 */
function packBlocks({ scan, element, position, next, end }: Stream, width: number): void {
  const { builder } = end;
  builder.for(position.get(), end, BLOCK, (first) => {
    const last = first.add(BLOCK).min(end);
    const tail = last.sub(last.sub(first).rem(width));
    const stop = builder.variable(next.get());
    builder.lanes(width, (lane) => {
      const count = builder.variable(builder.constant("uint8", 0));
      builder.for(first, tail, width, (at) => count.set(count.get().add(element(at.add(lane))[0].to("uint8"))));
      stop.set(stop.get().add(scan.combineLanes([count.get()], width)[0].firstLane().to("index")));
    });
    builder.for(tail, last, 1, (at) => stop.set(stop.get().add(element(at)[0].to("index"))));
    position.set(first);
    builder.while(
      () => next.get().lt(stop.get()),
      () => {
        const [isChosen, value] = element(position.get());
        scan.store(next.get(), [value]);
        next.set(next.get().add(isChosen.to("index")));
        position.set(position.get().add(1));
      },
    );
  });
}

/** `packedLanes` is 0 for a mask so sparse that most blocks have nothing to write. */
export const compact = new KernelTemplate<Variant & { readonly packedLanes: number }, Context>(
  "compact",
  (source, variant) => {
    const { program, width, packedLanes } = variant;
    const { builder } = source;
    const scan = new ScanSource(source, variant);
    eachLine(source, scan, (start, line, part) => {
      const countBefore = (which: Term): Term => scan.stateBefore(line, which).get()[0].to("index");
      const next = builder.variable(countBefore(part));
      // The next part's output is another thread's.
      const limit = builder.variable(source.index("outputSize", ({ outputs }) => outputs[0].size));
      builder.if(part.add(1).lt(source.index("parts", ({ parts }) => parts)), () =>
        limit.set(countBefore(part.add(1))),
      );
      scan.along.walk(start, ...scan.rangeOf(part), ({ offsets, begin, end }) => {
        const element = (at: Term): Term[] =>
          writeElement(source, program, scan.along.advance(offsets, scan.along.inner, at));
        const stream = { scan, element, position: builder.variable(begin), next, end };
        if (packedLanes > 0) packVectors(stream, packedLanes, limit.get());
        packBlocks(stream, width);
      });
    });
  },
);
