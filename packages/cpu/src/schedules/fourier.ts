import {
  bytesOf,
  type FourierContext,
  type FourierLimits,
  type FourierPass,
  type FourierVariant,
  fourierGroups,
  fourierVariant,
  fourierWork,
  innerExtent,
  innerStrides,
  isDenseSide,
  KernelTemplate,
  LineTransform,
  locateLines,
  type Precision,
  type Runtime,
} from "@lanewise/core";
import { type Arrangement, arrangementOf, Bundles } from "./fourier-bundles.ts";
import { type TeamVariant, teamFor } from "./fourier-team.ts";
import { type CpuGeometry, widthFor } from "./vectors.ts";

// Each lane has a line of its own, so a slot is a vector and butterflies shuffle nothing. A tile is a few such bundles.
// Lines that are too few or too long for that go one by one, and their lanes take neighbouring butterflies instead.

const SCRATCH_BYTES = 2 ** 19;
const MOST_POINTS = 2 ** 15;
const MOST_COLUMN_POINTS = 2 ** 12;
/** What stays in the first-level and in the second-level cache, beside the tables. */
const NEAR_BYTES = 2 ** 14;
const TILE_BYTES = 2 ** 18;
/** Lines that lie side by side are read so many vectors at a time, since each row is another page. */
const BUNDLES_ACROSS = 4;
/** Room for the numbers that lines have beyond a power of two. */
const SPARE_NUMBERS = 256;

interface Variant extends FourierVariant, TeamVariant {
  readonly reads: Arrangement;
  readonly writes: Arrangement;
}

const pointsIn = (bytes: number, precision: Precision): number => bytes / (2 * bytesOf(precision));

export function fourierLimits(geometry: CpuGeometry, precision: Precision): FourierLimits {
  const lanes = widthFor(geometry, bytesOf(precision));
  return {
    points: MOST_POINTS,
    bundledPoints: Math.min(pointsIn(SCRATCH_BYTES, precision) / lanes, MOST_POINTS),
    columnPoints: Math.min(pointsIn(TILE_BYTES, precision) / lanes, MOST_COLUMN_POINTS),
    cachePoints: pointsIn(NEAR_BYTES, precision) / lanes,
    lonePoints: 2048,
    lanes,
  };
}

const capacityOf = (precision: Precision): number => SCRATCH_BYTES / bytesOf(precision) + SPARE_NUMBERS;

const template = new KernelTemplate<Variant, FourierContext>("fourier", (source, variant) => {
  const { builder } = source;
  const { precision, width } = variant;
  const { lines, input, output, number, scale } = locateLines(source, variant);
  const slots = source.index("slots", ({ pass }) => pass.plan.slots);
  const bundles = new Bundles(builder.scratch("private", precision, capacityOf(precision)), width, lines, slots);
  bundles.load(input, variant.reads);
  builder.for(0, lines, width, (first) =>
    new LineTransform(source, variant, teamFor(variant, bundles, first)).write(number),
  );
  bundles.store(output, variant.writes, scale);
});

export function fourier(geometry: CpuGeometry, runtime: Runtime, pass: FourierPass): void {
  const { precision, slots } = pass.plan;
  const lanes = widthFor(geometry, bytesOf(precision));
  const [lines, strides] = [innerExtent(pass.lines), innerStrides(pass.lines)];
  const fitting = capacityOf(precision) / slots;
  const width = 2 * lines > lanes && fitting >= lanes ? lanes : 1;
  const takesRuns = width < lanes;
  const reads = arrangementOf(pass.input, strides[0], width, takesRuns && pass.spacing === 1);
  const writes = arrangementOf(pass.output, strides[1], width, takesRuns && pass.plan.realStep !== "mirror");

  const bundleBytes = (slots - 2) * width * bytesOf(precision);
  const across =
    isDenseSide(pass.input) && isDenseSide(pass.output) ? 1 : Math.min(BUNDLES_ACROSS, TILE_BYTES / bundleBytes);
  const bundles = Math.min(Math.max(across, NEAR_BYTES / bundleBytes), fitting / width);
  const tile = width * Math.max(Math.floor(bundles), 1);
  const variant = Object.assign(fourierVariant(pass), { width, takesRuns, reads, writes });
  template.launch(runtime, variant, { pass, tile }, fourierGroups(pass, tile), fourierWork(pass));
}
