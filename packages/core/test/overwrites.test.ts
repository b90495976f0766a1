import fc from "fast-check";
import * as lw from "lanewise";
import { expect, test } from "vitest";

// Large enough that a write moves reads out of its way, instead of copying the whole buffer.
const SIDE = 96;

const range = fc
  .record({ start: fc.nat(SIDE - 1), most: fc.constantFrom(1, 3, 40, SIDE), step: fc.constantFrom(1, 1, 2, 5, -1) })
  .map(({ start, most, step }) => {
    const taken = Array.from({ length: most }, (_, at) => start + at * step).filter((at) => at >= 0 && at < SIDE);
    const stop = taken.at(-1) + Math.sign(step);
    return { taken, slice: lw.slice(start, stop < 0 ? null : stop, step) };
  });
const whole = fc.constantFrom(0, 1).map((edge) => ({
  taken: Array.from({ length: SIDE - 2 * edge }, (_, at) => at + edge),
  slice: lw.slice(edge, SIDE - edge),
}));
const region = fc.oneof({ arbitrary: fc.tuple(range, range), weight: 8 }, fc.tuple(whole, whole));
const action = fc.tuple(fc.constantFrom("read", "read", "set", "add", "finish"), region);

test("pending expressions keep their values through any series of partial writes", () => {
  const property = fc.property(fc.array(action, { minLength: 400, maxLength: 700 }), (actions) => {
    const model = Int32Array.from({ length: SIDE * SIDE }, (_, at) => at);
    const x = lw.array(model, { shape: [SIDE, SIDE], device: "cpu" });
    const pending = [];
    const finish = ([lazy, expected]) => expect(lazy.toTypedArray().join()).toBe(expected.join());
    for (const [turn, [kind, [rows, columns]]] of actions.entries()) {
      const places = rows.taken.flatMap((row) => columns.taken.map((column) => row * SIDE + column));
      const view = x.get(rows.slice, columns.slice);
      if (kind === "read") pending.push([view.add(1), places.map((at) => model[at] + 1)]);
      if (kind === "finish" && pending.length > 0) finish(pending.pop());
      if (kind === "set") view.assign(-turn);
      if (kind === "add") view.addAssign(turn);
      for (const at of kind === "set" || kind === "add" ? places : [])
        model[at] = kind === "set" ? -turn : model[at] + turn;
    }
    for (const each of [...pending, [x, model]]) finish(each);
  });
  fc.assert(property, { seed: 1, numRuns: 8, endOnFailure: true });
});

test("reads that outlive hundreds of writes elsewhere keep their values", () => {
  const x = lw.zeros([1000, 8], { device: "cpu" }).eval();
  const before = Array.from({ length: 1000 }, (_, row) => x.get(row).add(row));
  for (let row = 0; row < 1000; row++) x.set(row, -1);
  expect(before.map((row) => row.max().item())).toEqual(before.map((_, row) => row));
  expect(x.max().item()).toBe(-1);
});

test("an operand is still protected if its buffer's list of reads is pruned while the call gathers the other", () => {
  const x = lw.arange(5000, { device: "cpu" }).eval();
  const sums = Array.from({ length: 1000 }, (_, at) =>
    x.get(lw.slice(at, at + 1)).add(x.get(lw.slice(3000 + at, 3001 + at))),
  );
  x.get(":1000").assign(0);
  expect(sums.map((sum) => sum.item())).toEqual(sums.map((_, at) => 3000 + 2 * at));
});

test("filling a table row by row from its own rows moves no more than rows", () => {
  const table = lw.zeros([2000, 500], { device: "cpu" }).eval();
  const start = lw.stats();
  for (let row = 1; row < 2000; row++) table.set(row, table.get(row - 1).add(1));
  expect(lw.stats().launches - start.launches).toBeLessThan(2 * 2000);
  expect(table.get(":", 499).toArray()).toEqual(Array.from({ length: 2000 }, (_, row) => row));
});
