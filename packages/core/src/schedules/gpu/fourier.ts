import type { Input, Term } from "@lanewise/compiler";
import type { Runtime } from "../../device/runtime.ts";
import { bytesOf } from "../../dtypes.ts";
import { innerExtent, innerStrides } from "../../kernels/nest.ts";
import { KernelTemplate } from "../../kernels/template.ts";
import { extended } from "../../records.ts";
import {
  type FourierContext,
  type FourierVariant,
  fourierGroups,
  fourierVariant,
  fourierWork,
  locateLines,
  type ScratchLine,
  type Team,
  type TileSide,
} from "../fourier.ts";
import type { FourierLimits, FourierPass, Precision } from "../fourier-pass.ts";
import { LineTransform } from "../fourier-stages.ts";
import { type GpuGeometry, groupSizeOf, indexBitsFor, lengthIn } from "./geometry.ts";

/** Small enough for several groups to share a core. */
const TILE_BYTES = 2 ** 14;
/** After so many slots one is skipped, so that strides of powers of two spread over the banks. */
const BANKS = 32;

interface Variant extends FourierVariant {
  readonly capacity: number;
  readonly groupSize: number;
  readonly indexBits: 32 | 64;
}

function capacityOf({ sharedBytes }: GpuGeometry, precision: Precision): number {
  return Math.min(TILE_BYTES, sharedBytes / 2) / bytesOf(precision) + BANKS;
}

export function fourierLimits(geometry: GpuGeometry, precision: Precision): FourierLimits {
  const points = (capacityOf(geometry, precision) - BANKS) / 2;
  const lanes = 32 / bytesOf(precision);
  return { points, bundledPoints: points, columnPoints: points / 4, cachePoints: points, lonePoints: points, lanes };
}

/** A group has a tile of lines in shared memory, and its threads share the butterflies of each stage. */
const template = new KernelTemplate<Variant, FourierContext>("fourier", (source, variant) => {
  const { builder } = source;
  const { precision, capacity, groupSize } = variant;
  source.groupSize = groupSize;
  source.indexBits = variant.indexBits;
  const { lines, input, output, number, scale } = locateLines(source, variant);
  const shared = builder.scratch("shared", precision, capacity + capacity / BANKS);
  const thread = builder.position("thread");

  function lineAt(first: Term): ScratchLine {
    const place = (slot: Term): Term => {
      const dense = slot.mul(lines).add(first);
      return dense.add(dense.div(BANKS));
    };
    return {
      first,
      lane: builder.index(0),
      get: (slot) => builder.load(shared, place(slot)),
      set: (slot, value) => builder.store(shared, place(slot), value),
    };
  }

  /** Neighbouring threads take neighbouring values of the last counter. */
  function share(extents: readonly Input[], body: (counters: Term[]) => void): void {
    const lengths = extents.map((extent) => builder.index(extent));
    const total = lengths.reduce((product, length) => product.mul(length));
    builder.for(thread, total, groupSize, (flat) => {
      const counters = [flat];
      for (const length of lengths.slice(1).reverse()) {
        const outer = counters[0].div(length);
        counters.splice(0, 1, outer, counters[0].sub(outer.mul(length)));
      }
      body(counters);
    });
  }

  /** A run is as many of a line's numbers as lie closer together than the lines do. */
  function move(side: TileSide, access: number, visit: (line: ScratchLine, slot: Term, at: Term) => void): void {
    const run = source.index(`run${access}`, ({ pass }) => runOf(pass, access));
    share([side.count.div(run), lines, run], ([outer, line, inner]) => {
      const position = outer.mul(run).add(inner);
      visit(lineAt(line), side.slotOf(position), side.at(position).add(line.mul(side.lineStride)));
    });
  }

  const team: Team = {
    sweep(outer, inner, body) {
      if (outer === 1) share([inner, lines], ([at, line]) => body(lineAt(line), at, builder.index(0)));
      else share([outer, inner, lines], ([block, at, line]) => body(lineAt(line), at, block));
    },
    settle: () => builder.barrier(),
    locals: (length) => builder.scratch("private", precision, length),
  };
  // Filling the rest with zeros ends in a barrier, which serves these stores too.
  move(input, 0, (line, slot, at) => line.set(slot, builder.load(input.memory, at)));
  new LineTransform(source, variant, team).write(number);
  move(output, 1, (line, slot, at) => builder.store(output.memory, at, line.get(slot).mul(scale)));
});

function runOf(pass: FourierPass, access: number): number {
  const { step, gap, count } = access === 0 ? pass.input : pass.output;
  if (Math.abs(step) <= Math.abs(innerStrides(pass.lines)[access])) return count;
  return gap === 1 && count % 2 === 0 ? 2 : 1;
}

export function fourier(geometry: GpuGeometry, runtime: Runtime, pass: FourierPass): void {
  const { plan, input, output, lines } = pass;
  const capacity = capacityOf(geometry, plan.precision);
  const most = Math.max(Math.floor(capacity / plan.slots), 1);
  const tile = Math.min(2 ** Math.floor(Math.log2(most)), innerExtent(lines));
  const groups = fourierGroups(pass, tile);
  const indexBits = indexBitsFor(groups, ...[input, output].map(({ buffer }) => lengthIn(buffer, plan.precision)));
  const variant = extended(fourierVariant(pass), { capacity, groupSize: groupSizeOf(geometry), indexBits });
  template.launch(runtime, variant, { pass, tile }, groups, fourierWork(pass));
}
