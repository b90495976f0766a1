import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { FULL, onEachDevice } from "./harness/devices.ts";
import { costOf, expectArray, expectError } from "./harness/expectations.ts";
import { skipUnlessFeasible } from "./harness/workloads.ts";

const MEBIBYTE = 2 ** 20;
const GIBIBYTE = 2 ** 30;

/** The most memory that the devices gain at any round of a loop that never yields. */
function growthOver(rounds: number, round: () => unknown): number {
  const held = () => lw.stats().liveBytes + lw.stats().pooledBytes;
  const before = held();
  let most = before;
  for (let i = 0; i < rounds; i++) {
    round();
    most = Math.max(most, held());
  }
  lw.synchronize();
  return most - before;
}

onEachDevice(({ device, isSampled, float }) => {
  const mebibytes = (count: number) => lw.array(new Float32Array((count * MEBIBYTE) / 4), { device });

  describe("dispose", () => {
    test("makes any later use an error", () => {
      const [x, other] = [lw.array([1, 2], { device }), lw.array([3, 4], { device })];
      x.dispose();
      const uses = [
        () => x.toArray(),
        () => x.add(1),
        () => other.add(x),
        () => x.get("1:"),
        () => x.assign(1),
        () => x.sum(),
      ];
      for (const use of uses) expectError(use, lw.LanewiseError, "dispose");
    });

    test("leaves views and results valid, however often it is called", () => {
      const x = lw.array([1, 2, 3], { device });
      const [view, result] = [x.get("1:"), x.add(1)];
      x.dispose();
      x.dispose();
      lw.array([7, 7, 7], { device });
      expectArray(result, float, [2, 3, 4]);
      view.addAssign(10);
      expectArray(view, float, [12, 13]);
    });

    test("of a view leaves its base valid", () => {
      const x = lw.array([1, 2], { device });
      x.get("1:").dispose();
      expectArray(x, float, [1, 2]);
    });

    test("is what `using` calls", () => {
      const x = lw.array([1], { device });
      x[Symbol.dispose]();
      expectError(() => x.item(), lw.LanewiseError, "dispose");
    });

    test("releases the memory at once, when the last view goes", () => {
      const x = mebibytes(8);
      const view = x.get("1:");
      x.dispose();
      expect(costOf(() => view.dispose()).liveBytes).toBeLessThanOrEqual(-8 * MEBIBYTE);
    });

    test("does not disturb work that is already queued", () => {
      const x = mebibytes(4);
      const result = x.add(1).eval();
      x.dispose();
      const successor = lw.full(result.shape, 7, { device }).eval();
      expect([result.max().item(), successor.max().item()]).toEqual([1, 7]);
    });
  });

  test("stats() has every counter, and counts live memory in its peak", () => {
    const x = mebibytes(8);
    const stats = lw.stats();
    const counters = ["launches", "kernelsCompiled", "diskCacheHits", "liveBytes", "pooledBytes", "peakBytes"];
    expect(stats).toEqual(Object.fromEntries(counters.map((name) => [name, expect.any(Number)])));
    expect(stats.liveBytes).toBeGreaterThanOrEqual(x.size * 4);
    expect(stats.peakBytes).toBeGreaterThanOrEqual(stats.liveBytes);
  });

  describe("in a loop that never yields, memory levels off", () => {
    test("when uploads are dropped", () => {
      const data = new Float32Array(4 * MEBIBYTE);
      expect(growthOver(128, () => lw.array(data, { device }))).toBeLessThan(GIBIBYTE);
    });

    test.skipIf(isSampled)("when a running sum takes in new arrays", () => {
      const data = new Float32Array(4 * MEBIBYTE).fill(1);
      let total: lw.NDArray = mebibytes(16);
      const growth = growthOver(100, () => {
        total = total.add(lw.array(data, { device }));
      });
      expect(growth).toBeLessThan(GIBIBYTE);
      expect(total.item(-1)).toBe(100);
    });

    test.skipIf(isSampled).each([
      ["a sum", (x) => x.sum()],
      ["an element", (x) => x.get(3)],
      ["a copy of a slice", (x) => x.get(":3").copy()],
    ])("when %s of each round's array is kept", (_, take) => {
      const x = mebibytes(4);
      const history = [];
      const growth = growthOver(150, () => {
        history.push(take(x));
        x.addAssign(1);
      });
      expect(growth).toBeLessThan(400 * MEBIBYTE);
      expect(history.map((kept) => kept.max().item() / history[1].max().item())).toEqual(
        history.map((_, round) => round),
      );
    });

    test.runIf(FULL)("when 1,000 results of 256 MB are dropped", { timeout: 300_000 }, (context) => {
      skipUnlessFeasible(context, device, { bytes: 4 * GIBIBYTE });
      const x = mebibytes(256);
      expect(growthOver(1000, () => x.add(1).eval())).toBeLessThan(3 * GIBIBYTE);
    });
  });
});
