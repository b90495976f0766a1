import * as lw from "lanewise";
import { expect, test } from "vitest";
import { onEachDevice } from "./harness/devices.ts";

const NAN = Number.NaN;

onEachDevice(({ device }) => {
  const floats = (data) => lw.array(data, { dtype: "float32", device });

  test("where leaves elements out of each reduction, and out of its count", () => {
    const x = floats([
      [1, 2, NAN, 6],
      [5, 5, 5, 5],
    ]);
    const where = lw.array(
      [
        [true, true, false, true],
        [false, false, false, false],
      ],
      { device },
    );
    const of = (name, options = {}) => x[name](1, { where, ...options }).toArray();
    expect(of("sum")).toEqual([9, 0]);
    expect(of("mean")).toEqual([3, NAN]);
    expect(of("var", { correction: 1 })).toEqual([7, NAN]);
    expect(of("max")).toEqual([6, -Infinity]);
    expect(of("argmax")).toEqual([3, -1]);
    expect(x.sum({ where: [true, false, false, true] }).item()).toBe(17);
    expect(() => x.sum({ where: x })).toThrow(lw.DTypeError);
    expect(() => x.sum({ where: [true, false] })).toThrow(lw.ShapeError);
  });

  test("a long mean that skips NaN stays accurate in float32", () => {
    const x = floats(Float32Array.from({ length: 150_000 }, (_, at) => (at % 3 === 0 ? NAN : 10_000 + (at % 3) / 4)));
    expect(lw.nanMean(x).item()).toBe(10_000.375);
    expect(lw.nanVar(x).item()).toBeCloseTo(1 / 64, 7);
  });

  test("a run that is all NaN gives NaN, or an error where the answer is a position", () => {
    const x = floats([
      [NAN, NAN],
      [NAN, -Infinity],
    ]);
    expect(lw.nanMax(x, 1).toArray()).toEqual([NAN, -Infinity]);
    expect(lw.nanArgmax(x.get(1)).item()).toBe(1);
    expect(() => lw.nanArgmax(x, 1)).toThrow(/nanArgmax: .*all NaN/);
  });

  test("softmax and logSumExp neither overflow nor lose an infinity", () => {
    expect(lw.softmax(floats([1000, 1000, -Infinity])).toArray()).toEqual([0.5, 0.5, 0]);
    const x = floats([
      [1000, -1000],
      [-Infinity, -Infinity],
      [Infinity, 0],
    ]);
    expect(lw.logSumExp(x, 1).toArray()).toEqual([1000, -Infinity, Infinity]);
    expect(lw.logSumExp(floats([])).item()).toBe(-Infinity);
  });

  test("a rounded mean does not count as spread", () => {
    const [level, stepped] = [floats([1.7e9, 1.7e9, 1.7e9]), floats([1e7, 1e7 + 1, 1e7 + 1])];
    expect(lw.cov(level).item()).toBe(0);
    expect(lw.cov(stepped).item()).toBeCloseTo(1 / 3, 6);
    expect(lw.cov(floats([1e7, 1e7 + 1]), { fWeights: [1, 2] }).item()).toBeCloseTo(1 / 3, 6);
    expect(lw.corrcoef(stepped, floats([0, 1, 1])).item(0, 1)).toBeCloseTo(1, 6);
  });

  test.each(["int32", "int64"] as const)("timestamps in %s keep their differences", (dtype) => {
    const at = (seconds) => lw.array(seconds, { dtype, device }).add(1_700_000_000);
    const [times, heights] = [at([0, 10, 20]), floats([0, 1, 0])];
    expect(lw.cov(times).item()).toBe(100);
    expect(lw.skewness(at([0, 0, 10])).item()).toBeCloseTo(Math.SQRT1_2, 5);
    expect(lw.gradient(times).toArray()).toEqual([10, 10, 10]);
    expect(lw.gradient(floats([0, 20, 40]), times).toArray()).toEqual([2, 2, 2]);
    expect(lw.trapezoid(heights, times).item()).toBe(10);
    expect(lw.interp(at([-5, 5]), times, floats([0, 5, 0]), { left: 7 }).toArray()).toEqual([7, 2.5]);
  });

  test("a covariance survives a mean that dwarfs the spread", () => {
    const x = floats([
      [10_000, 3],
      [10_000.25, 2],
      [10_000.5, 1],
    ]);
    expect(lw.cov(x, { rowVar: false }).toArray()).toEqual([
      [0.0625, -0.25],
      [-0.25, 1],
    ]);
    expect(() => lw.cov(x, floats([1, 2, 3]))).toThrow(/observations.*rowVar/);
  });
});
