// The collective calls that only move elements.
import { bytesOf, type Message, ShapeError, sizeOf } from "@lanewise/core";
import { along, asValue, filled, rangeOf, type Value, withShape } from "@lanewise/core/values";
import type { Terms } from "./agreement.ts";
import type { Job } from "./job.ts";
import { blankLabel, type Label, readLabel, writeLabel } from "./labels.ts";
import type { Route } from "./routes.ts";
import { startsOf } from "./rows.ts";

/** Some neighbouring rows of an array that is spread over the ranks. */
export interface Run {
  readonly first: number;
  readonly count: number;
}

export const termsOf = ({ dtype, shape }: Pick<Value, "dtype" | "shape">, route: Route, settings?: string): Terms => ({
  dtype,
  shape,
  route: route.name,
  settings,
});

const rowTermsOf = ({ dtype, shape }: Value): Terms => ({ dtype, shape: ["any", ...shape.slice(1)] });

function labelFrom(job: Job, operation: string, x: Value | undefined, root: number): Label {
  const numbers = x && job.rank === root ? writeLabel(x, false) : blankLabel();
  job.share(numbers, root);
  return readLabel(operation, numbers);
}

/** A copy of the root's array. `prepare` gives the root, and on that rank the array. */
export function broadcast(job: Job, prepare: () => { root: number; x: Value | undefined }): Value {
  const { root, x } = job.agree("broadcast", () => {
    const prepared = prepare();
    return { ...prepared, terms: { settings: `the root ${prepared.root}` } };
  });
  const label = labelFrom(job, "broadcast", x, root);
  const { route, room } = job.agree("broadcast", () => {
    const route = job.routeOf(x?.device ?? label.device());
    const room = x && job.rank === root ? route.snapshot(x) : route.incoming("broadcast", label.dtype, label.shape);
    route.finishWork();
    return { route, room, terms: termsOf(label, route) };
  });
  if (room.size > 0) route.transport.broadcast(rangeOf(room), root);
  return route.arrived(room);
}

/** Each rank's rows, checked against the others', and how many each has. An empty list takes the others' dtype and shape. */
export function compareRows(job: Job, operation: string, given: () => unknown, takesItem = false): [Value, number[]] {
  let { x, isBare } = job.agree(operation, () => {
    const data = given();
    const value = asValue(operation, data);
    if (value.shape.length === 0 && !takesItem)
      throw new ShapeError(`${operation}: a 0-d array has no rows. Give it an axis, as with reshape([1]).`);
    const x = value.shape.length === 0 ? withShape(value, [1]) : value;
    return { x, isBare: Array.isArray(data) && data.length === 0, terms: {} };
  });
  const all = job.numbersOfAll([x.shape[0], Number(isBare)]);
  const model = all.findIndex(([, bare]) => !bare);
  const label = model >= 0 && all.some(([, bare]) => bare) ? labelFrom(job, operation, x, model) : undefined;
  job.agree(operation, () => {
    if (label && isBare) x = filled(label.device(), label.dtype, label.shape.with(0, 0), 0);
    return { terms: rowTermsOf(x) };
  });
  return [x, all.map(([count]) => Math.round(count))];
}

const rowBytesOf = ({ shape, dtype }: Value): number => sizeOf(shape.slice(1)) * bytesOf(dtype);

/** Room for all ranks' rows, with this one's in place, and the call that fills in the others'. */
export function prepareJoin(job: Job, x: Value, counts: readonly number[]): { terms: Terms; run(): Value } {
  const route = job.routeOf(x.device);
  const starts = startsOf(counts);
  const whole = route.around(x, starts[job.size], [[starts[job.rank], x]]);
  route.finishWork();
  return {
    terms: termsOf(whole, route, `shards of ${counts.join(", ")} rows`),
    run() {
      const bytesOfRanks = counts.map((count) => count * rowBytesOf(x));
      if (whole.size > 0) route.transport.allGather(rangeOf(whole).memory, bytesOfRanks);
      return route.arrived(whole);
    },
  };
}

/** Every rank's rows, in the order of the ranks. */
export const joinRows = (job: Job, operation: string, own: () => Value, counts: readonly number[]): Value =>
  job.agree(operation, () => prepareJoin(job, own(), counts)).run();

/**
 * Room for this rank's share of a vector from every rank, one to a row, and the call that swaps the shares. `shares` has
 * their lengths.
 */
export function prepareSwap(job: Job, x: Value, shares: readonly number[]): { terms: Terms; run(): Value } {
  const { rank, size } = job;
  const route = job.routeOf(x.device);
  const starts = startsOf(shares);
  const source = route.outgoing(x);
  const own = withShape(along(x, 0, starts[rank], shares[rank]), [1, shares[rank]]);
  const stack = route.around(own, size, [[rank, own]]);
  route.finishWork();
  const withOthers = (partFor: (peer: number) => Value): Message<unknown>[] =>
    shares.flatMap((_, peer) => (peer === rank || partFor(peer).size === 0 ? [] : { ...rangeOf(partFor(peer)), peer }));
  return {
    terms: termsOf(x, route),
    run() {
      route.transport.exchange(
        withOthers((peer) => along(source, 0, starts[peer], shares[peer])),
        withOthers((peer) => along(stack, 0, peer, 1)),
      );
      if (source.storage !== x.storage) source.storage.replace(undefined);
      return route.arrived(stack);
    },
  };
}

function overlap(run: Run, first: number, count: number): Run | undefined {
  const [start, end] = [Math.max(run.first, first), Math.min(run.first + run.count, first + count)];
  return end > start ? { first: start, count: end - start } : undefined;
}

/** The rows of this rank's runs, joined, from an array whose rows are spread as `counts` says. */
export function fetchRows(
  job: Job,
  operation: string,
  x: Value,
  counts: readonly number[],
  runsOf: (rank: number) => readonly Run[],
): Value {
  const { rank } = job;
  const { route, sends, receives, fetched } = job.agree(operation, () => {
    const route = job.routeOf(x.device);
    const starts = startsOf(counts);
    const heldBy = (peer: number, run: Run): Run | undefined => overlap(run, starts[peer], counts[peer]);
    const ownRows = ({ first, count }: Run): Value => along(x, 0, first - starts[rank], count);
    // Views of a pending array would each compute a part of it, and its later use all of it again.
    x.storage.buffer();
    const sends = counts.flatMap((_, peer) =>
      (peer === rank ? [] : runsOf(peer)).flatMap((run) => {
        const part = heldBy(rank, run);
        return part ? { peer, rows: route.outgoing(ownRows(part)) } : [];
      }),
    );
    const pieces = runsOf(rank).flatMap((run) =>
      counts.flatMap((_, peer) => {
        const part = heldBy(peer, run);
        return part ? { peer, ...part } : [];
      }),
    );
    const places = startsOf(pieces.map(({ count }) => count));
    const own = pieces.flatMap((piece, at) => (piece.peer === rank ? [[places[at], ownRows(piece)] as const] : []));
    const fetched = route.around(x, places[pieces.length], own);
    const receives = pieces.map(({ peer, count }, at) => ({ peer, rows: along(fetched, 0, places[at], count) }));
    route.finishWork();
    const whole = { dtype: x.dtype, shape: x.shape.with(0, starts[job.size]) };
    return { route, sends, receives, fetched, terms: termsOf(whole, route, `shards of ${counts.join(", ")} rows`) };
  });
  const messages = (parts: readonly { peer: number; rows: Value }[]): Message<unknown>[] =>
    parts.flatMap(({ peer, rows }) => (peer === rank || rows.size === 0 ? [] : { ...rangeOf(rows), peer }));
  route.transport.exchange(messages(sends), messages(receives));
  return route.arrived(fetched);
}

/** This rank's rows once the ranks have `wanted` of them each, in place of `counts`. */
export function moveRows(
  job: Job,
  operation: string,
  x: Value,
  counts: readonly number[],
  wanted: readonly number[],
): Value {
  const starts = startsOf(wanted);
  return fetchRows(job, operation, x, counts, (rank) => [{ first: starts[rank], count: wanted[rank] }]);
}
