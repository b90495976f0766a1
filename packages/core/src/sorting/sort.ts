import { IndexError, show } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { checkAxis } from "../layout/shape.ts";
import { checkWhole, checkWholes, optionsOrFirst } from "../ops/arguments.ts";
import { moveaxis, ravel } from "../ops/axis-views.ts";
import { copy } from "../ops/cast.ts";
import { filled } from "../ops/creation.ts";
import { asValue } from "../ops/operand.ts";
import { checkFlag, checkOptions, isPlainObject } from "../ops/options.ts";
import { extended } from "../records.ts";
import { arrange, front, lengthOf, orderOf, pick, sortRows } from "./rows.ts";

/** As in a reduction, the axis may come on its own, before the other options. */
export function axisAndOptions<Key extends string>(
  name: string,
  [first, second]: readonly unknown[],
  others: readonly Key[],
): Partial<Record<Key | "axis", unknown>> {
  if (second === undefined) return optionsOrFirst(name, first, ["axis", ...others]);
  if (isPlainObject(first)) throw new TypeError(`${name}: the options must be the last argument.`);
  return extended(checkOptions(name, second, others), { axis: first });
}

/** The array with an axis moved last, and the way back for a result. The axis is the last by default, and null flattens. */
function rowsAlong(operation: string, given: unknown, givenAxis: unknown = -1): [Value, (result: Value) => Value] {
  const array = asValue(operation, given);
  const x = givenAxis === null ? ravel(array) : array;
  const axis = checkAxis(operation, givenAxis ?? -1, x.shape.length);
  if (axis === x.shape.length - 1) return [x, (result) => result];
  return [moveaxis(x, axis, -1), (result) => copy(moveaxis(result, -1, axis))];
}

const sorting =
  (name: string, givesPositions: boolean) =>
  (x: unknown, ...rest: unknown[]): Value => {
    const options = axisAndOptions(name, rest, ["descending", "stable"]);
    const descending = checkFlag(name, "descending", options.descending);
    const stable = checkFlag(name, "stable", options.stable, true);
    const [rows, restore] = rowsAlong(name, x, options.axis);
    return restore(sortRows(rows, { givesPositions, descending, stable }));
  };

export const sort = sorting("sort", false);
export const argsort = sorting("argsort", true);

export const risingDistinct = (ranks: Iterable<number>): number[] => [...new Set(ranks)].sort((a, b) => a - b);

const partitioning =
  (name: string, givesPositions: boolean) =>
  (x: unknown, kth: unknown, ...rest: unknown[]): Value => {
    const [rows, restore] = rowsAlong(name, x, axisAndOptions(name, rest, []).axis);
    const length = lengthOf(rows);
    const ranks = checkWholes(name, "kth", kth).map((rank) => {
      if (rows.size === 0 || (rank >= -length && rank < length)) return rank < 0 ? rank + length : rank;
      throw new IndexError(
        `${name}: kth is ${rank}, but the axis has length ${length}. Use ${-length} to ${length - 1}.`,
      );
    });
    return restore(sortRows(rows, { givesPositions, ranks: ranks.length > 0 ? risingDistinct(ranks) : undefined }));
  };

export const partition = partitioning("partition", false);
export const argpartition = partitioning("argpartition", true);

function bestPositions(rows: Value, count: number, descending: boolean): Value {
  if (count === 0) return filled(rows.device, "int64", rows.shape.with(-1, 0), 0n);
  const ranks = 2 * count < lengthOf(rows) ? [count - 1] : undefined;
  const [positions, isSorted] = arrange(rows, { givesPositions: true, descending, ranks, needed: count });
  const chosen = isSorted ? copy(front(positions, count)) : sortRows(front(positions, count));
  positions.storage.replace(undefined);
  return isSorted ? chosen : pick(chosen, orderOf(pick(rows, chosen), descending));
}

export function topK(x: unknown, k: unknown, ...rest: unknown[]): { values: Value; indices: Value } {
  const options = axisAndOptions("topK", rest, ["largest"]);
  const largest = checkFlag("topK", "largest", options.largest, true);
  const [rows, restore] = rowsAlong("topK", x, options.axis);
  const count = checkWhole("topK", "k", k, 0);
  if (count > lengthOf(rows))
    throw new RangeError(`topK: k is ${show(count)}, but the axis has only ${lengthOf(rows)} elements.`);
  const indices = bestPositions(rows, count, largest);
  // Stored now, so that the few results do not keep whole rows alive.
  indices.storage.buffer();
  const values = pick(rows, indices);
  values.storage.buffer();
  return { values: restore(values), indices: restore(indices) };
}
