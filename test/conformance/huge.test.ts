// Every expected value is arithmetic on the index. Element i of the pattern is i mod 251, so no wrapped index goes unseen.
import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { FULL, onEachDevice } from "./harness/devices.ts";
import { skipUnlessFeasible } from "./harness/workloads.ts";

const PERIOD = 251;

/** The sum of the pattern's first `count` elements. */
function totalOf(count: number): number {
  const rest = count % PERIOD;
  return ((count - rest) * (PERIOD - 1)) / 2 + (rest * (rest - 1)) / 2;
}

onEachDevice(({ device }) => {
  describe.runIf(FULL).each([
    ["2^31", 2 ** 31 + 10],
    ["2^32", 2 ** 32 + 10],
  ])("past %s elements", (_, length) => {
    const places = [0, 2 ** 31 - 1, 2 ** 31, 2 ** 31 + 1, length - 11, length - 10, length - 9, length - 1];
    const at = (x: lw.NDArray) => places.map((place) => x.item(place));

    /** Runs a test on the pattern, with room for `copies` of it in all. */
    function withPattern(name: string, copies: number, check: (x: lw.NDArray, keep: <T>(y: T) => T) => void) {
      test(name, { timeout: 900_000 }, (context) => {
        skipUnlessFeasible(context, device, { bytes: (copies + 0.5) * length });
        const kept: lw.NDArray[] = [];
        const keep = (y) => kept[kept.push(y.eval()) - 1];
        try {
          check(keep(lw.arange(length, { device }).remainder(PERIOD).astype("uint8")), keep);
        } finally {
          for (const y of kept) y.dispose();
        }
      });
    }

    withPattern("elementwise work is right, in place, reversed and transposed too", 3, (x, keep) => {
      const reversed = keep(x.get("::-1").add(1));
      expect(at(reversed)).toEqual(places.map((place) => ((length - 1 - place) % PERIOD) + 1));
      reversed.dispose();
      const columns = keep(x.reshape([2, -1]).T.copy());
      expect(columns.get(-1).toArray()).toEqual([(length / 2 - 1) % PERIOD, (length - 1) % PERIOD]);
      columns.dispose();
      x.addAssign(2);
      expect(at(x)).toEqual(places.map((place) => (place % PERIOD) + 2));
    });

    withPattern("functions and kernels reach every element", 2, (x) => {
      lw.kernel((t, a) => {
        a[t.global.x] += t.global.x % 3;
      }).launch({ size: length }, x);
      expect(at(x)).toEqual(places.map((place) => (place % PERIOD) + (place % 3)));
      const greatest = x.map((v) => v * 2).max();
      expect(greatest.item()).toBe(2 * (PERIOD + 1));
    });

    withPattern("reductions are right, over all and along each axis", 2, (x, keep) => {
      expect(x.sum().item()).toBe(totalOf(length));
      expect(x.mean().item()).toBeCloseTo(totalOf(length) / length, 4);
      expect(x.var().item()).toBeCloseTo((PERIOD ** 2 - 1) / 12, 2);
      expect(lw.countNonzero(x).item()).toBe(length - Math.ceil(length / PERIOD));
      const half = totalOf(length / 2);
      expect(x.reshape([2, -1]).sum(1).toArray()).toEqual([half, totalOf(length) - half]);
      const [even, odd] = x.reshape([-1, 2]).sum(0).toArray();
      expect([even + odd, odd]).toEqual([totalOf(length), x.get("1::2").sum().item()]);
      const peaks = keep(x.reshape([-1, 2]).max(1));
      expect(peaks.item(-1)).toBe(Math.max((length - 2) % PERIOD, (length - 1) % PERIOD));
      peaks.dispose();
      x.set(-2, 255);
      expect(x.argmax().item()).toBe(length - 2);
    });

    withPattern("scans are right, over all and along each axis", 3, (x, keep) => {
      const whole = keep(x.cumulativeSum({ dtype: "uint8" }));
      expect(at(whole)).toEqual(places.map((place) => totalOf(place + 1) % 256));
      whole.dispose();
      const half = totalOf(length / 2);
      const along = keep(x.reshape([2, -1]).cumulativeSum({ axis: 1, dtype: "uint8" }));
      expect(along.get(":", -1).toArray()).toEqual([half % 256, (totalOf(length) - half) % 256]);
      along.dispose();
      const across = keep(x.reshape([2, -1]).cumulativeSum({ axis: 0, dtype: "uint8" }));
      expect(across.item(1, -1)).toBe((((length / 2 - 1) % PERIOD) + ((length - 1) % PERIOD)) % 256);
    });

    withPattern("indices, slices and masks reach their elements", 3, (x) => {
      const indices = lw.array(places, { dtype: "int64", device });
      const values = places.map((place) => place % PERIOD);
      expect([x.get(places).toArray(), x.get(indices).toArray()]).toEqual([values, values]);
      expect(x.get(`1::${2 ** 30 + 1}`).toArray()).toEqual(
        Array.from({ length: Math.ceil((length - 1) / (2 ** 30 + 1)) }, (_, k) => (1 + k * (2 ** 30 + 1)) % PERIOD),
      );
      expect(() => x.get(indices.add(1)).toArray()).toThrow(lw.IndexError);
      x.set(indices, 254);
      x.addAt([length - 1], 1);
      const marked = [...new Set(places)].sort((a, b) => a - b);
      expect(lw.nonzero(x.greater(253))[0].toArray()).toEqual(marked);
      expect(x.get(x.greater(253)).toArray()).toEqual(marked.map((place) => (place === length - 1 ? 255 : 254)));
    });
  });
});
