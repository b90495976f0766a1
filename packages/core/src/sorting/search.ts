import { isComplex, isInteger, isSigned } from "@lanewise/compiler";
import { type DType, isInexact } from "../dtypes.ts";
import { DTypeError, ShapeError, show } from "../errors.ts";
import { Value } from "../graph/value.ts";
import { itemOf } from "../io/to-host.ts";
import { sameNumbers } from "../layout/shape.ts";
import { checkChoice, requireRank } from "../ops/arguments.ts";
import { along, lyingAlong, ravel } from "../ops/axis-views.ts";
import { cast } from "../ops/cast.ts";
import { filled } from "../ops/creation.ts";
import { equal, isnan, lessEqual, logicalNot, logicalOr, minimum, subtract } from "../ops/elementwise.ts";
import { Positions } from "../ops/index-plan.ts";
import { get, set } from "../ops/indexing.ts";
import { commonDType, deviceOf, operandOf, valueFor } from "../ops/operand.ts";
import { checkFlag, checkOptions } from "../ops/options.ts";
import { REDUCTIONS } from "../ops/reductions.ts";
import { takeAt } from "../ops/take.ts";
import { flip } from "../ops/views.ts";
import { counterFor } from "../scans/launch.ts";
import { launched, sortRows } from "./rows.ts";

/** Up to this many, comparing with each candidate beats a search. */
const FEW_CANDIDATES = 32;
const TABLE_BYTES_PER_ELEMENT = 8;

/** Two arguments as arrays, and the dtype to compare them in. A plain integer need not fit the array beside it. */
function comparands(operation: string, args: readonly unknown[]): [Value, Value, DType] {
  const device = deviceOf(operation, args);
  const operands = args.map((given) => operandOf(operation, device, given));
  const common = commonDType(device, operands);
  const isWidened = isInteger(common) && common !== "uint64" && operands.some((each) => !(each instanceof Value));
  const dtype = isWidened ? "int64" : common;
  const [a, b] = operands.map((operand) => valueFor(operation, device, operand, dtype));
  return [a, b, dtype];
}

/** Where each query belongs in a sorted vector of its own dtype. */
function search(sorted: Value, queries: Value, goesAfterEqual: boolean): Value {
  const { device, dtype, size: length } = sorted;
  return launched([sorted, queries], "int64", queries.shape, (spans, output) => {
    const job = { dtype, sorted: spans[0], length, queries: spans[1], goesAfterEqual, output };
    device.schedules.sorting.search(device.runtime, job);
  });
}

function inOrderOf(x: Value, given: unknown): Value {
  const device = deviceOf("searchsorted", [x, given]);
  const sorter = valueFor("searchsorted", device, operandOf("searchsorted", device, given), "int64");
  if (!isInteger(sorter.dtype))
    throw new DTypeError(`searchsorted: sorter must be of integers, as argsort() gives, not of ${sorter.dtype}.`);
  if (sameNumbers(sorter.shape, x.shape)) return get(x, [sorter]);
  throw new ShapeError(
    `searchsorted: sorter has the shape ${show(sorter.shape)}, unlike the array's ${show(x.shape)}.`,
  );
}

export function searchsorted(givenSorted: unknown, givenQueries: unknown, given?: unknown): Value {
  const { side, sorter } = checkOptions("searchsorted", given, ["side", "sorter"]);
  const goesAfterEqual = checkChoice("searchsorted", "side", side, ["left", "right"]) === "right";
  const [x, queries, dtype] = comparands("searchsorted", [givenSorted, givenQueries]);
  requireRank("searchsorted", x, 1, 1);
  return search(cast(sorter == null ? x : inOrderOf(x, sorter), dtype), cast(queries, dtype), goesAfterEqual);
}

function neverFalls(x: Value): boolean {
  if (x.size < 2) return true;
  const [earlier, later] = [0, 1].map((first) => along(x, 0, first, x.size - 1));
  return itemOf("digitize", REDUCTIONS.all(logicalOr.of(lessEqual.of(earlier, later), isnan.of(later)))) as boolean;
}

export function digitize(givenX: unknown, givenBins: unknown, given?: unknown): Value {
  const right = checkFlag("digitize", "right", checkOptions("digitize", given, ["right"]).right);
  const [x, bins, dtype] = comparands("digitize", [givenX, givenBins]);
  if (isComplex(dtype)) throw new DTypeError("digitize: complex numbers have no bins. Take abs() or real() first.");
  requireRank("digitize", bins, 1, 1);
  const among = (edges: Value): Value => search(cast(edges, dtype), cast(x, dtype), !right);
  if (neverFalls(bins)) return among(bins);
  if (neverFalls(flip(bins))) return subtract.of(bins.size, among(flip(bins)));
  throw new RangeError("digitize: the bins must rise or fall throughout. Use sort() on them first.");
}

/** Looks integers up in a table of the candidates' range, unless that would be too large. */
function isInTable(x: Value, candidates: Value): Value | undefined {
  const ends = [REDUCTIONS.min(candidates), REDUCTIONS.max(candidates)];
  const [least, greatest] = ends.map((end) => BigInt(itemOf("isin", end, true)));
  const range = Number(greatest - least) + 1;
  if (range > TABLE_BYTES_PER_ELEMENT * (x.size + candidates.size)) return undefined;
  // What lies below the range wraps round to above it, where one more entry says no.
  const entryOf = (integers: Value): Value =>
    cast(minimum.of(subtract.of(cast(integers, "uint64"), BigInt.asUintN(64, least)), range), counterFor(range + 1));
  const table = filled(x.device, "bool", [range + 1], false);
  set(table, [new Positions(entryOf(candidates))], true);
  return takeAt(table, entryOf(x));
}

function isAmong(x: Value, candidates: Value, common: DType): Value {
  if (candidates.size <= FEW_CANDIDATES)
    return REDUCTIONS.any(equal.of(lyingAlong(candidates, 0, x.shape.length + 1), x), 0);
  const lookedUp = !isInexact(common) && x.size > 0 && isInTable(x, candidates);
  if (lookedUp) return lookedUp;
  // No dtype holds both uint64 and a signed integer, but wrapping loses nothing, and the last comparison is exact.
  const wraps = isInexact(common) && [x, candidates].every(({ dtype }) => isSigned(dtype) || dtype === "uint64");
  const dtype = wraps ? "uint64" : common;
  const sorted = sortRows(cast(candidates, dtype));
  const nearest = takeAt(sorted, minimum.of(search(sorted, cast(x, dtype), false), sorted.size - 1));
  return equal.of(wraps ? cast(nearest, candidates.dtype) : nearest, cast(x, wraps ? x.dtype : dtype));
}

export function isin(givenX: unknown, givenCandidates: unknown, given?: unknown): Value {
  const invert = checkFlag("isin", "invert", checkOptions("isin", given, ["invert"]).invert);
  const [x, candidates, dtype] = comparands("isin", [givenX, givenCandidates]);
  const isFound = isAmong(x, ravel(candidates), dtype);
  return invert ? logicalNot.of(isFound) : isFound;
}
