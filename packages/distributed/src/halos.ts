import { ShapeError } from "@lanewise/core";
import {
  along,
  broadcastTo,
  checkChoice,
  checkOptions,
  checkWhole,
  join,
  operandOf,
  type Value,
  valueFor,
} from "@lanewise/core/values";
import { fetchRows, type Run } from "./movement.ts";
import { startsOf } from "./rows.ts";
import type { Sharding } from "./sharding.ts";

const MODES = ["constant", "edge", "wrap"] as const;
type Mode = (typeof MODES)[number];

/** What lies beyond the first row and the last, as in `pad`. */
export interface HaloOptions {
  /** A constant, as by default; the end row again; or the rows at the other end. */
  readonly mode?: Mode;
  /** The constant. 0 by default. */
  readonly constantValues?: number | bigint | boolean;
}

/** The rows that stand at `count` places from `first` on, some of which lie outside. Those that are a constant are left out. */
function runsAt(first: number, count: number, rows: number, mode: Mode): Run[] {
  const runs: { first: number; count: number }[] = [];
  for (let place = first; place < first + count; place++) {
    const row =
      mode === "wrap"
        ? ((place % rows) + rows) % rows
        : mode === "edge"
          ? Math.min(Math.max(place, 0), rows - 1)
          : place;
    if (row < 0 || row >= rows) continue;
    const last = runs.at(-1);
    if (last && last.first + last.count === row) last.count++;
    else runs.push({ first: row, count: 1 });
  }
  return runs;
}

/** The `width` rows before this rank's, and those after, from whichever ranks have them. */
export function halosOf(
  operation: string,
  x: Value,
  sharding: Sharding,
  givenWidth: unknown,
  given: unknown,
): [Value, Value] {
  const { job, counts, rows, first } = sharding;
  const width = checkWhole(operation, "width", givenWidth, 0);
  const options = checkOptions(operation, given, ["mode", "constantValues"]);
  const mode = checkChoice(operation, "mode", options.mode ?? "constant", MODES);
  if (mode !== "constant" && options.constantValues !== undefined)
    throw new TypeError(`${operation}: constantValues goes only with the mode "constant".`);
  if (mode !== "constant" && rows === 0 && width > 0)
    throw new ShapeError(`${operation}: the mode "${mode}" needs a row to repeat.`);
  const constant = valueFor(
    operation,
    x.device,
    operandOf(operation, x.device, options.constantValues ?? false),
    x.dtype,
  );

  const starts = startsOf(counts);
  const sidesOf = (rank: number): Run[][] =>
    [starts[rank] - width, starts[rank + 1]].map((from) => runsAt(from, width, rows, mode));
  const fetched = fetchRows(job, operation, x, counts, (rank) => sidesOf(rank).flat());
  const before = sidesOf(job.rank)[0].reduce((sum, { count }) => sum + count, 0);

  const outside = (count: number): Value =>
    broadcastTo(constant, x.shape.with(0, mode === "constant" ? Math.max(count, 0) : 0));
  const sides = [
    [outside(width - first), along(fetched, 0, 0, before)],
    [along(fetched, 0, before, fetched.shape[0] - before), outside(starts[job.rank + 1] + width - rows)],
  ];
  return sides.map((parts) => join(operation, parts, 0, x.dtype)) as [Value, Value];
}
