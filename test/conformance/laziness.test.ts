import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { onEachDevice } from "./harness/devices.ts";
import { costOf, download, expectArray, expectModel } from "./harness/expectations.ts";
import { noise, wholeNumbers } from "./harness/inputs.ts";
import { Model } from "./model/array.ts";
import { apply } from "./model/elementwise.ts";
import { matmul } from "./model/products.ts";
import { reduce } from "./model/reductions.ts";
import { range } from "./model/shapes.ts";

onEachDevice((target) => {
  const { device, upload, isSampled, float, floats } = target;

  describe("an expression holds its operands' values as of the call", () => {
    test.each(["x", "y"])("when %s is read first", (first) => {
      const x = lw.arange(4, { device });
      const y = x.multiply(3);
      x.set("1:3", -1);
      if (first === "x") x.toArray();
      expectArray(y, "int64", [0, 3, 6, 9]);
      expectArray(x, "int64", [0, -1, -1, 3]);
    });

    test.each<[string, (x: lw.NDArray) => unknown]>([
      ["assign", (x) => x.assign(7)],
      ["addAssign", (x) => x.addAssign(7)],
      ["a write to one element", (x) => x.set(1, 1, 70)],
      ["a write through a view", (x) => x.T.get("::-2").assign(7)],
      ["a write through a list", (x) => x.set([0, 1], 7)],
      ["dispose", (x) => x.dispose()],
    ])("across %s", (_, change) => {
      for (const rows of [3, 70_001]) {
        const model = wholeNumbers("float32", [rows, 4]);
        const x = upload(model);
        const pending = [x.abs(), x.get(1).copy(), x.T.square(), x.max(0), x.get([1, 0]), x.abs().T.mul(x.abs())];
        change(x);
        const absolute = apply("abs", model);
        const expected = [
          absolute,
          model.get(1),
          apply("square", model.transpose()),
          reduce("max", model, { axis: [0] }),
          model.get([1, 0]),
          matmul(absolute.transpose(), absolute),
        ];
        for (const [i, value] of pending.entries()) expectModel(value, expected[i], `value ${i} of ${rows} rows`);
      }
    });

    test("across a write to an index array, a list or a typed array", () => {
      const x = lw.array([10, 20], { device });
      const [index, list, typed] = [lw.array([1], { dtype: "int32", device }), [1], Float32Array.of(1)];
      const pending = [x.get(index), x.get(list), x.add(list), x.add(typed)];
      index.assign(0);
      list[0] = 0;
      typed[0] = 0;
      expect(pending.map((value) => value.toArray())).toEqual([[20], [20], [11, 21], [11, 21]]);
    });

    test("for each of many readers of one array that keeps changing", () => {
      const x = lw.zeros([2], { dtype: "int32", device }).eval();
      const snapshots = range(600).map((i) => {
        x.set(i % 2, i);
        return x.add(1);
      });
      const expected = range(600).map((i) => (i % 2 ? [i, i + 1] : [i + 1, Math.max(i, 1)]));
      expect(snapshots.map((snapshot) => snapshot.toArray())).toEqual(expected);
    });

    test("while a table is filled row by row from its own rows", () => {
      const table = lw.zeros([300, 5], { dtype: "int32", device });
      for (let row = 1; row < 300; row++) table.set(row, table.get(row - 1).add([0, 1, 2, 3, 4]));
      expectModel(
        table,
        Model.from("int32", [300, 5], (flat) => Math.floor(flat / 5) * (flat % 5)),
      );
    });
  });

  describe("fusion", () => {
    type Formula = (a: lw.NDArray, b: lw.NDArray, step: (x: lw.NDArray) => lw.NDArray) => lw.NDArray;

    const FORMULAS: [string, Formula][] = [
      ["a·b + a", (a, b, step) => step(a.multiply(b)).add(a)],
      ["(a + b) − b", (a, b, step) => step(a.add(b)).subtract(b)],
      ["a / 3 · 3", (a, _, step) => step(a.divide(3)).multiply(3)],
      ["exp(a·b) + sin(b)", (a, b, step) => step(step(a.multiply(b)).exp()).add(step(b.sin()))],
    ];

    test.each(target.pairs(FORMULAS, floats).map(([formula, dtype]) => [formula[0], dtype, formula[1]] as const))(
      "does not change the bits of %s in %s",
      (_, dtype, formula) => {
        const [a, b] = [upload(noise(dtype, [1025], 1)), upload(noise(dtype, [1025], 2))];
        const stepwise = formula(a, b, (x) => upload(download(x)));
        expectModel(
          formula(a, b, (x) => x),
          download(stepwise),
        );
      },
    );

    test("makes an expression one launch and one allocation", () => {
      const [x, row] = [upload(noise("float32", [512, 512])), upload(noise("float32", [512]))];
      const expression = () => x.subtract(row).square().multiply(-0.5).exp().add(x.abs().sqrt());
      expect(costOf(expression).launches).toBe(0);
      const { launches, liveBytes, pooledBytes } = costOf(() => expression().eval());
      expect(launches).toBe(1);
      expect(Math.max(liveBytes, liveBytes + pooledBytes)).toBeLessThan(2 * x.size * 4);
    });

    test("folds elementwise work into a reduction", () => {
      const x = upload(noise("float32", [67, 67]));
      expect(costOf(() => x.square().add(1).sum(1).eval()).launches).toBe(costOf(() => x.sum(1).eval()).launches);
    });

    test("does not compute a value again once it has been evaluated", () => {
      const y = upload(noise("float32", [67])).square();
      expect(y.eval()).toBe(y);
      expect(costOf(() => [y.eval(), y.toArray(), y.item(3)]).launches).toBe(0);
    });

    test("takes more operands than a kernel has arguments", () => {
      const total = range(700)
        .map((i) => lw.array([i, 1], { device }))
        .reduce((sum, term) => sum.add(term));
      expectArray(total, float, [244_650, 700]);
    });

    test("does not expand a value that is used twice at each of many steps", () => {
      let x: lw.NDArray = lw.array([2 ** -100, -3 * 2 ** -100], { device });
      for (let step = 0; step < 200; step++) x = x.add(x);
      expectArray(x, float, [2 ** 100, -3 * 2 ** 100]);
    });
  });

  describe("a chain of 200,000 operations", () => {
    function chain(length: number): lw.NDArray {
      let x: lw.NDArray = lw.array([0, 0.5], { device });
      for (let step = 0; step < length; step++) x = x.add(1);
      return x;
    }

    test("gives the right value, from a few kernels", () => {
      const cost = costOf(() => expectArray(chain(200_000), float, [200_000, 200_000.5]));
      expect(cost.kernelsCompiled).toBeLessThanOrEqual(4);
    });

    test.skipIf(isSampled)("can be dropped unread", () => {
      chain(200_000);
      expectArray(chain(1), float, [1, 1.5]);
    });
  });

  describe("nothing is compiled", () => {
    /** A kernel that comes from the disk cache was still compiled once. */
    function expectNoNewKernels(warmUp: number[], values: number[], work: (value: number) => lw.NDArray): void {
      for (const value of warmUp) work(value).eval();
      const { kernelsCompiled, diskCacheHits, launches } = costOf(() => {
        for (const value of values) work(value).eval();
      });
      expect(kernelsCompiled + diskCacheHits).toBe(0);
      expect(launches).toBeGreaterThanOrEqual(values.length);
    }

    const ones = (...shape: number[]) => upload(Model.from("float32", shape, () => 1));

    test("for a new scalar", () => {
      const x = ones(67);
      expectNoNewKernels([7], range(4096), (k) => x.clip(0, k / 4096));
    });

    test("for a new length", () => {
      const lengths = range(100).map((i) => 1000 + 7 * i);
      expectNoNewKernels([1000, 1001], lengths, (n) => ones(n).multiply(3).sqrt());
      expectNoNewKernels([1000, 1001, 1700], lengths, (n) => ones(5, n).max(1));
    });

    test("for a new row, or a new list of indices", () => {
      const x = ones(100, 67);
      expectNoNewKernels(range(4), range(100), (row) => x.get(row).negative());
      expectNoNewKernels([7], range(100), (row) => x.get([row, 99 - row]));
    });
  });
});
