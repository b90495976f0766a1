import { setTimeout } from "node:timers/promises";
import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { FULL, kindOf, onEachDevice } from "./harness/devices.ts";
import { costOf, expectError } from "./harness/expectations.ts";

const table = (rows, columns, seed = 0) =>
  Array.from({ length: rows }, (_, i) =>
    Array.from({ length: columns }, (_, j) => (((i * 31 + j * 17 + seed + i * j) % 23) - 11) / 4),
  );
const total = (values) => values.reduce((sum, value) => sum + value, 0);
const mean = (values) => total(values) / values.length;
const variance = (values, centre = mean(values)) => mean(values.map((value) => (value - centre) ** 2));

function expectClose(actual, expected) {
  const [found, wanted] = [actual.toTypedArray(), expected.flat(2)];
  expect(found.length).toBe(wanted.length);
  expect(
    wanted.findIndex((value, at) => !(Math.abs(Number(found[at]) - value) <= 3e-6 * Math.max(Math.abs(value), 1))),
  ).toBe(-1);
}

onEachDevice(({ device }) => {
  const isHost = ["cpu", "reference"].includes(kindOf(device));
  const array = (data, dtype = "float32") => lw.array(data, { dtype, device });

  describe.each(isHost || FULL ? [1, 3, 4, 16] : [3])("a reduction of %i elements each", (length) => {
    const rows = table(1031, length);

    test.each([
      ["sum", total],
      ["mean", mean],
      ["var", (row) => variance(row)],
      ["max", (row) => Math.max(...row)],
      ["argmin", (row) => row.indexOf(Math.min(...row))],
    ])("%s is right along either axis", (name, model) => {
      const x = array(rows);
      expectClose(x[name](1), rows.map(model));
      expectClose(x.T.copy().eval()[name](0, { keepDims: true }), rows.map(model));
      expectClose(
        x.flip(1)[name](-1).get("::-2"),
        rows
          .map((row) => model(row.toReversed()))
          .toReversed()
          .filter((_, at) => at % 2 === 0),
      );
    });

    test("takes a mask", () => {
      const x = array(rows);
      expectClose(
        x.sum(1, { where: x.greater(0) }),
        rows.map((row) => total(row.filter((value) => value > 0))),
      );
    });

    test("fuses into a second reduction", () => {
      const centres = table(5, length, 7);
      const [x, c] = [array(rows), array(centres)];
      const distances = rows.map((row) =>
        centres.map((centre) => total(row.map((value, at) => (value - centre[at]) ** 2))),
      );
      const nearest = () => x.get(":", null).subtract(c).square().sum(2).argmin(1);
      expectClose(
        nearest(),
        distances.map((row) => row.indexOf(Math.min(...row))),
      );
      if (length <= 4 || isHost) expect(costOf(() => nearest().eval()).launches).toBe(1);
    });

    test("is read as it was before a write that uses it", () => {
      const x = array(rows);
      x.subtractAssign(x.sum(1, { keepDims: true }));
      expectClose(
        x,
        rows.map((row) => row.map((value) => value - total(row))),
      );
    });
  });

  test("a short reduction reaches positions past 2^31", () => {
    const sums = (length) =>
      lw
        .arange(3 * length, { device })
        .reshape([3, -1])
        .get(":", ":2000")
        .sum(0);
    for (const length of [2 ** 12, 2 ** 31]) expect(sums(length).item(1)).toBe(3 * length + 3);
  });

  describe.runIf(isHost || FULL).each([
    [2601, 101],
    [64, 4096],
  ])("over %i rows of %i", (count, length) => {
    const rows = table(count, length);
    const keep = { axis: 1, keepDims: true };
    const softmaxOf = (row) => {
      const [weights, peak] = [[], Math.max(...row)];
      for (const value of row) weights.push(Math.exp(value - peak));
      const sum = total(weights);
      return weights.map((weight) => (1000 * weight) / sum);
    };
    const launchesOf = (work) => (isHost ? costOf(work).launches : 1);

    test("softmax is one kernel, whose reductions can be read afterwards", () => {
      const x = array(rows);
      let [peak, result] = [];
      const launches = launchesOf(() => {
        peak = x.max(keep);
        const weights = x.subtract(peak).exp();
        result = weights.multiply(1000).divide(weights.sum(keep)).eval();
        peak.eval();
      });
      expect(launches).toBe(1);
      if (!isHost) return expectClose(x.softmax(1).multiply(1000), rows.map(softmaxOf));
      expectClose(result, rows.map(softmaxOf));
      expectClose(
        peak,
        rows.map((row) => Math.max(...row)),
      );
    });

    test("standardising is one kernel, in place too", () => {
      const x = array(rows);
      const expected = rows.map((row) => {
        const [centre, spread] = [mean(row), Math.sqrt(variance(row) + 0.5)];
        return row.map((value) => (value - centre) / spread);
      });
      const standardised = () => x.subtract(x.mean(1).get(":", null)).divide(x.var(keep).add(0.5).sqrt());
      expectClose(standardised(), expected);
      expect(launchesOf(() => x.assign(standardised()))).toBe(1);
      expectClose(x, expected);
    });

    test.each(["float32", "float64"].slice(0, isHost ? 2 : 1))("fusing changes no bits of %s", (dtype) => {
      const x = array(rows, dtype).divide(3).eval();
      const results = [(value) => value, (value) => value.eval()].map((step) => {
        const weights = x.subtract(step(x.mean(keep))).exp();
        return weights
          .divide(step(weights.sum(keep)))
          .divide(step(x.std(keep)))
          .toTypedArray();
      });
      expect(results[0].findIndex((value, at) => value !== results[1][at])).toBe(-1);
    });

    test("a reduction keeps the value that it had when its input is written to", () => {
      const x = array(rows);
      const centred = x.subtract(x.mean(keep));
      x.set(":", 0, 100);
      expectClose(
        centred,
        rows.map((row, _, __, centre = mean(row)) => row.map((value) => value - centre)),
      );
    });

    test("other uses of a row's reduction are right", () => {
      const x = array(rows);
      const centred = () => x.subtract(x.mean(keep));
      const expected = rows.map((row, _, __, centre = mean(row)) => row.map((value) => value - centre));
      expectClose(
        centred().get("::7", "1:"),
        expected.filter((_, at) => at % 7 === 0).map((row) => row.slice(1)),
      );
      expectClose(
        centred().max(0),
        expected[0].map((_, column) => Math.max(...expected.map((row) => row[column]))),
      );
      expectClose(
        centred().square().mean(1),
        rows.map((row) => variance(row)),
      );
      expectClose(
        x.logSumExp(1),
        rows.map((row) => Math.log(total(row.map(Math.exp)))),
      );
      expectClose(
        x.argmax(keep).equal(lw.arange(length, { device })).sum(1),
        rows.map(() => 1),
      );
      const columns = x.T.copy().eval().T;
      expectClose(columns.subtract(columns.mean(keep)), expected);
    });

    test("a reduction is added to a product", () => {
      const x = array(rows);
      const product = () => x.get(":", ":2").matmul(lw.ones([2, length], { like: x }));
      const plus = (model) => rows.map((row) => Array(length).fill(row[0] + row[1] + model(row)));
      expectClose(product().add(x.sum(keep)), plus(total));
      expectClose(
        x.subtract(x.min(keep)).max(keep).add(product()),
        plus((row) => Math.max(...row) - Math.min(...row)),
      );
    });

    test("a failure in what uses a reduction does not spoil it", () => {
      const x = array(rows);
      const failing = (value, peak) => {
        if (value === peak) throw new Error("at the peak");
        return value;
      };
      const peak = x.max(keep);
      const marked = lw.broadcast(failing, x, peak);
      const least = marked.min(keep);
      const result = marked.subtract(least).eval();
      for (const each of [result, least]) expectError(() => each.toTypedArray(), lw.KernelError, "at the peak");
      expectClose(
        peak,
        rows.map((row) => Math.max(...row)),
      );
    });

    test("is explained for every target, and stays as it was", () => {
      const x = array(rows);
      const centred = x.subtract(x.mean(keep));
      for (const target of ["ir", "spirv", "msl"]) expect(lw.explain(centred, { target })).not.toContain("No kernel");
      expectClose(
        centred,
        rows.map((row, _, __, centre = mean(row)) => row.map((value) => value - centre)),
      );
    });

    test("a failure in its input reaches every result", () => {
      const x = array(rows).get(array([...rows.keys()].with(5, count), "int32"));
      const peak = x.max(keep);
      const shifted = x.subtract(peak).eval();
      for (const each of [shifted, peak]) expectError(() => each.toTypedArray(), lw.IndexError, "out of range");
    });
  });

  test.runIf(isHost)("the length of a pause does not change the bits of a later sum", async () => {
    const x = lw.random.generator(1).normal([12, 32, 1024], { dtype: "float32", device }).eval();
    const sumAfter = async (pause) => {
      const centre = x.mean({ axis: -1, keepDims: true });
      await pause;
      return x.subtract(centre).sum(0).toTypedArray();
    };
    const [prompt, late] = [await sumAfter(undefined), await sumAfter(setTimeout(300))];
    expect(late.findIndex((value, at) => value !== prompt[at])).toBe(-1);
  });

  test.runIf(isHost)("a waiting reduction is computed as soon as the program yields", async () => {
    const x = lw.ones([512, 1024], { dtype: "float32", device }).eval();
    const totals = x.sum(1);
    await undefined;
    const { launches } = lw.stats();
    expect(totals.item(7)).toBe(1024);
    expect(lw.stats().launches).toBe(launches);
  });

  test.runIf(isHost)("waiting reductions keep no more than one dropped input alive", () => {
    const before = lw.stats().liveBytes;
    const peaks = Array.from({ length: 20 }, (_, at) => {
      const x = lw.full([512, 1024], at, { dtype: "float32", device }).eval();
      const peak = x.max(1);
      x.dispose();
      return peak;
    });
    expect(lw.stats().liveBytes - before).toBeLessThan(2 ** 21);
    expect(peaks.map((peak) => peak.item(3))).toEqual([...peaks.keys()]);
  });
});
