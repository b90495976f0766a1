import fc from "fast-check";
import { expect, test } from "vitest";
import { applyAxisMap, axisMapOf } from "../src/layout/axis-map.ts";
import { compacted, gapsAround, mayOverlap, pickAxes, reshapeLayout, rowMajor } from "../src/layout/layout.ts";
import { sizeOf } from "../src/layout/shape.ts";

const BASE = [4, 6, 6];
const RUNS = { seed: 1, numRuns: 2000 };

/** Every position of a layout, in row-major order, by brute force. */
const positions = ({ shape, strides, offset }) =>
  shape.reduce(
    (found, length, axis) => found.flatMap((at) => Array.from({ length }, (_, step) => at + step * strides[axis])),
    [offset],
  );

const range = fc.record({
  start: fc.nat(5),
  step: fc.constantFrom(1, 1, 1, 2, 3, -1, -2),
  most: fc.integer({ min: 1, max: 9 }),
});

/** Sliced, reversed and transposed views of `BASE`. */
const views = fc
  .tuple(fc.tuple(range, range, range), fc.shuffledSubarray([0, 1, 2], { minLength: 3 }))
  .map(([ranges, order]) => {
    const units = rowMajor(BASE).strides;
    const starts = ranges.map(({ start }, axis) => start % BASE[axis]);
    const shape = ranges.map(({ step, most }, axis) =>
      Math.min(most, Math.ceil((step > 0 ? BASE[axis] - starts[axis] : starts[axis] + 1) / Math.abs(step))),
    );
    const strides = ranges.map(({ step }, axis) => step * units[axis]);
    return pickAxes(
      { shape, strides, offset: starts.reduce((sum, start, axis) => sum + start * units[axis], 0) },
      order,
    );
  });

test("layouts that share an element are never told apart", () => {
  const property = fc.property(views, views, (a, b) => {
    const shared = positions(a).some((at) => positions(b).includes(at));
    return !shared || mayOverlap(a, b);
  });
  fc.assert(property, RUNS);
});

test("different columns, and blocks side by side, are told apart", () => {
  const column = (offset) => ({ shape: [5], strides: [7], offset });
  const block = (offset) => ({ shape: [5, 3], strides: [7, 1], offset });
  expect([mayOverlap(column(2), column(3)), mayOverlap(block(0), block(3)), mayOverlap(block(0), block(2))]).toEqual([
    false,
    false,
    true,
  ]);
});

test("a view and the gaps around it cover the storage exactly once", () => {
  const property = fc.property(views, (view) => {
    const covered = [view, ...gapsAround(view, sizeOf(BASE))].flatMap(positions).sort((a, b) => a - b);
    expect(covered).toEqual(positions(rowMajor(BASE)));
  });
  fc.assert(property, RUNS);
});

test("a compacted layout has no gaps, and keeps the elements' order in memory", () => {
  const property = fc.property(views, (view) => {
    const sorted = positions(view).sort((a, b) => a - b);
    expect(positions(compacted(view))).toEqual(positions(view).map((at) => sorted.indexOf(at)));
  });
  fc.assert(property, RUNS);
});

test("a reshaped view has the same elements in the same order", () => {
  let reshaped = 0;
  const property = fc.property(views, fc.array(fc.constantFrom(1, 2, 3, 4, 6), { maxLength: 3 }), (view, lead) => {
    fc.pre(sizeOf(view.shape) % sizeOf(lead) === 0);
    const layout = reshapeLayout(view, [...lead, sizeOf(view.shape) / sizeOf(lead)]);
    if (!layout) return;
    reshaped++;
    expect(positions(layout)).toEqual(positions(view));
  });
  fc.assert(property, RUNS);
  expect(reshaped).toBeGreaterThan(200);
});

test("an axis map takes the same view of another layout", () => {
  const other = { shape: [4, 1, 6], strides: [-1, 99, 8], offset: 3 };
  const broadcast = positions({ ...other, shape: BASE, strides: [-1, 0, 8] });
  const property = fc.property(views, (view) => {
    expect(positions(applyAxisMap(axisMapOf(view, BASE), other))).toEqual(positions(view).map((at) => broadcast[at]));
  });
  fc.assert(property, RUNS);
});

test("a view whose axis runs across two of the source's has no axis map", () => {
  expect(axisMapOf(rowMajor([24, 6]), BASE)).toBeUndefined();
});
