import { isInexact } from "../dtypes.ts";
import { nodeOf, readOf } from "../graph/build.ts";
import type { Value } from "../graph/value.ts";
import { scatter } from "../graph/write.ts";
import { checkAxis, type Shape, sizeOf } from "../layout/shape.ts";
import { along, at, moveaxis, ravel } from "../ops/axis-views.ts";
import { castNode, copy } from "../ops/cast.ts";
import { filled } from "../ops/creation.ts";
import { isnan, logicalAnd, logicalNot, notEqual, subtract } from "../ops/elementwise.ts";
import { join } from "../ops/join.ts";
import { asValue } from "../ops/operand.ts";
import { checkFlag, checkOptions } from "../ops/options.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import { takeAt } from "../ops/take.ts";
import { withShape } from "../ops/views.ts";
import { compact, flatNonzero, positionsIn } from "../scans/compaction.ts";
import { cumulativeSum } from "../scans/cumulative.ts";
import { orderOf, sortRows } from "./rows.ts";

type Extra = "indices" | "inverseIndices" | "counts";
type Distinct = { values: Value } & Partial<Record<Extra, Value>>;

/** For each entry along the first axis, whether it differs from the one before. */
function startsOfRuns(sorted: Value, equalNan: boolean): Value {
  const { device, shape } = sorted;
  if (shape[0] < 2) return filled(device, "bool", [shape[0]], true);
  const [earlier, later] = [0, 1].map((first) => along(sorted, 0, first, shape[0] - 1));
  let differs = notEqual.of(earlier, later);
  if (equalNan && isInexact(sorted.dtype))
    differs = logicalAnd.of(differs, logicalNot.of(logicalAnd.of(isnan.of(earlier), isnan.of(later))));
  const first = filled(device, "bool", [1], true);
  return join("unique", [first, shape.length > 1 ? REDUCTIONS.any(differs, 1) : differs], 0, "bool");
}

/** The values, each put at its place. The places are a permutation, so they need no check and never clash. */
function placed(values: Value, places: Value): Value {
  const { device, dtype, shape } = values;
  const target = filled(device, dtype, shape, 0n);
  const selection = { axes: [0], indexShape: shape, position: 0 };
  const node = castNode(device, nodeOf(values), dtype);
  scatter(target, { selection, indices: [readOf(places)], mayRepeat: false }, node);
  return target;
}

/** The lexicographic order of a matrix's rows: stable sorts, from the last column to the first. */
function orderOfRows(matrix: Value): Value {
  let order = positionsIn(matrix.device, [matrix.shape[0]]);
  for (let column = matrix.shape[1] - 1; column >= 0; column--)
    order = takeAt(order, orderOf(takeAt(at(matrix, 1, column), order)));
  return order;
}

/** The distinct elements of a vector, or rows of a matrix. */
function distinct(x: Value, extras: readonly Extra[], equalNan: boolean, inverseShape: Shape): Distinct {
  const isVector = x.shape.length === 1;
  const needsOrder = !isVector || extras.some((extra) => extra !== "counts");
  const order = needsOrder ? (isVector ? orderOf(x) : orderOfRows(x)) : undefined;
  const sorted = order ? takeAt(x, order) : sortRows(x, { stable: true });
  sorted.storage.buffer();
  const isStart = startsOfRuns(sorted, equalNan);
  if (isVector && extras.length === 0) return { values: compact(isStart, sorted) };
  const starts = flatNonzero(isStart);
  const make: Record<Extra, () => Value> = {
    indices: () => takeAt(order as Value, starts),
    inverseIndices: () => withShape(placed(subtract.of(cumulativeSum(isStart), 1), order as Value), inverseShape),
    counts() {
      const bounds = join("unique", [starts, filled(x.device, "int64", [1], BigInt(x.shape[0]))], 0, "int64");
      return subtract.of(along(bounds, 0, 1, starts.size), starts);
    },
  };
  return { values: takeAt(sorted, starts), ...Object.fromEntries(extras.map((extra) => [extra, make[extra]()])) };
}

const uniqueWith =
  (name: string, ...extras: Extra[]) =>
  (given: unknown, options?: unknown): Distinct => {
    if (options !== undefined) throw new TypeError(`${name}: it takes no options. Use unique(), which has some.`);
    const x = asValue(name, given);
    return distinct(ravel(x), extras, false, x.shape);
  };

export const uniqueAll = uniqueWith("uniqueAll", "indices", "inverseIndices", "counts");
export const uniqueCounts = uniqueWith("uniqueCounts", "counts");
export const uniqueInverse = uniqueWith("uniqueInverse", "inverseIndices");
export const uniqueValues = (x: unknown, options?: unknown): Value => uniqueWith("uniqueValues")(x, options).values;

const EXTRAS = { returnIndex: "indices", returnInverse: "inverseIndices", returnCounts: "counts" } as const;
const FLAGS = Object.keys(EXTRAS) as (keyof typeof EXTRAS)[];

function distinctSlices(x: Value, axis: number, extras: readonly Extra[], equalNan: boolean): Distinct {
  const slices = moveaxis(x, axis, 0);
  const [count, ...sliceShape] = slices.shape;
  const found = distinct(withShape(slices, [count, sizeOf(sliceShape)]), extras, equalNan, [count]);
  const values = withShape(found.values, [found.values.shape[0], ...sliceShape]);
  return { ...found, values: axis === 0 ? values : copy(moveaxis(values, 0, axis)) };
}

export function unique(givenX: unknown, given?: unknown): Value | Distinct {
  const options = checkOptions("unique", given, [...FLAGS, "axis", "equalNan"]);
  const extras = FLAGS.filter((flag) => checkFlag("unique", flag, options[flag])).map((flag) => EXTRAS[flag]);
  const equalNan = checkFlag("unique", "equalNan", options.equalNan, true);
  const x = asValue("unique", givenX);
  const found =
    options.axis == null
      ? distinct(ravel(x), extras, equalNan, x.shape)
      : distinctSlices(x, checkAxis("unique", options.axis, x.shape.length), extras, equalNan);
  return extras.length === 0 ? found.values : found;
}
