import * as lw from "lanewise";
import { expect, test } from "vitest";

test("the library's reductions, scans and shape operations are methods too", () => {
  const x = lw.array(
    [
      [3, 1, 2],
      [6, 5, Number.NaN],
    ],
    { device: "cpu" },
  );
  expect(x.median(0).toArray()).toEqual([4.5, 3, Number.NaN]);
  expect(x.nanMean({ axis: 1, keepDims: true }).toArray()).toEqual([[2], [5.5]]);
  expect(x.get(0).cumulativeSum().toArray()).toEqual([3, 4, 6]);
  expect(x.get(0).sort().toArray()).toEqual([1, 2, 3]);
  expect(x.swapaxes(0, 1).ravel().take([0, 1]).toArray()).toEqual([3, 6]);
});
