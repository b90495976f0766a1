import * as lw from "lanewise";
import { describe, expect, test, vi } from "vitest";
import { mostThreadsOn, onEachDevice } from "./harness/devices.ts";

type Longs = lw.KernelArray<"int64">;
type Numbers = lw.KernelArray;

const range = (length: number) => Array.from({ length }, (_, i) => i);

const vadd = lw.kernel((t, a: Longs, b: Longs, c: Longs) => {
  const i = t.global.x;
  c[i] = a[i] + b[i];
});

const copy = lw.kernel((t, from: Numbers, to: Numbers) => {
  to[t.global.x] = from[t.global.x];
});

function printedBy(launch: () => void): string[] {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  try {
    launch();
    return log.mock.calls.map((parts) => parts.at(-1));
  } finally {
    log.mockRestore();
  }
}

onEachDevice(({ device, sample, round }) => {
  const options = { device, dtype: "int64" } as const;
  const zeros = (...shape: number[]) => lw.zeros(shape, options);
  const counting = (...shape: number[]) =>
    lw
      .arange(
        shape.reduce((a, b) => a * b),
        options,
      )
      .reshape(shape);

  describe("launches", () => {
    test("two groups of two threads add four int64", () => {
      const c = zeros(4);
      vadd.launch({ groups: 2, threads: 2 }, lw.full([4], 1, options), lw.full([4], 2, options), c);
      expect(c.toArray()).toEqual([3, 3, 3, 3]);
    });

    test("int64 keeps all its bits", () => {
      const [a, c] = [lw.array([2n ** 61n + 1n, -(2n ** 61n) - 1n], options), zeros(2)];
      vadd.launch({ size: 2 }, a, a, c);
      expect(c.toArray({ bigint: true })).toEqual([2n ** 62n + 2n, -(2n ** 62n) - 2n]);
    });

    const visit = lw.kernel((t, out: Longs) => {
      const { x, y, z } = t.global;
      out.set(z, y, x, out.get(z, y, x) + 1 + x + out.shape[2] * (y + out.shape[1] * z));
    });

    test.each([[[1]], [[1031]], [[70_001]], [[33, 7]], [[1, 300]], [[5, 3, 7]], [[1, 1, 70_001]], [[2, 70_001]]])(
      "a size of %j runs each index once",
      (size) => {
        const [x, y = 1, z = 1] = size;
        const out = zeros(z, y, x);
        visit.launch({ size }, out);
        expect(Array.from(out.toTypedArray(), Number).findIndex((value, i) => value !== i + 1)).toBe(-1);
      },
    );

    const locate = lw.kernel((t, out: Longs) => {
      let at = 0;
      for (const { x, y, z } of [t.local, t.group, t.groupSize, t.groupCount]) {
        for (const value of [x, y, z]) {
          out.set(t.global.z, t.global.y, t.global.x, at, value);
          at++;
        }
      }
    });

    test.each([
      { groups: [3, 1, 1], threads: [37, 1, 1] },
      { groups: [2, 3, 1], threads: [5, 7, 1] },
      { groups: [2, 3, 2], threads: [3, 2, 5] },
      { groups: [1, 1, 2], threads: [1, 1, 100] },
      { groups: [2, 1, 1], threads: [mostThreadsOn(device), 1, 1] },
    ])("every thread of $groups groups of $threads knows its place", ({ groups, threads }) => {
      const [width, height, depth] = groups.map((count, axis) => count * threads[axis]);
      const placeOf = (global: number[]) => [
        ...global.map((at, axis) => at % threads[axis]),
        ...global.map((at, axis) => Math.floor(at / threads[axis])),
        ...threads,
        ...groups,
      ];
      const out = zeros(depth, height, width, 12);
      locate.launch({ groups, threads }, out);
      expect(out.toArray()).toEqual(
        range(depth).map((z) => range(height).map((y) => range(width).map((x) => placeOf([x, y, z])))),
      );
    });

    test("there can be more groups along y than CUDA's grid has", () => {
      const out = zeros(1, 70_001, 1);
      visit.launch({ groups: [1, 70_001], threads: 1 }, out);
      expect(out.sum().item()).toBe((70_001 * 70_002) / 2);
    });

    test.each([{ size: 0 }, { size: [3, 0] }, { groups: 0, threads: 4 }])("%j runs nothing", (grid) => {
      const out = zeros(3);
      copy.launch(grid, counting(3), out);
      expect(out.toArray()).toEqual([0, 0, 0]);
    });

    test("a kernel is compiled once, whatever the sizes and numbers, and however often it is made", () => {
      const scaled = (length: number) => {
        const x = lw.array(new Float32Array(length).fill(2), { device });
        const scale = lw.kernel((t, x: Numbers, by: number) => {
          x[t.global.x] *= by;
        });
        scale.launch({ size: length }, x, length + 0.5);
        return x.toTypedArray().at(-1);
      };
      scaled(3);
      const loaded = () => lw.stats().kernelsCompiled + lw.stats().diskCacheHits;
      const before = loaded();
      expect([1, 2, 100, 50_000].map(scaled)).toEqual([3, 5, 201, 100_001]);
      expect(loaded()).toBe(before);
    });
  });

  describe("arguments", () => {
    const VIEWS: Record<string, (a: lw.NDArray<"int64">) => lw.NDArray<"int64">> = {
      "a row": (a) => a.get(1),
      "a column": (a) => a.get(":", 2),
      "a transpose": (a) => a.transpose(),
      "a reversed slice": (a) => a.get("::-1", "1::2"),
      "three permuted axes": (a) => a.reshape([2, 2, 5]).permuteDims([2, 0, 1]),
      "a 0-d view": (a) => a.get(2, "3:4").reshape([]),
    };

    test.each(Object.entries(VIEWS))("brackets count through %s in row-major order", (_, viewOf) => {
      const view = viewOf(counting(4, 5));
      const places = Array.from(view.toTypedArray(), Number);
      const read = zeros(view.size);
      copy.launch({ size: view.size }, view, read);
      expect(read.toArray()).toEqual(places);

      const base = lw.full([4, 5], -1, options);
      copy.launch({ size: view.size }, counting(view.size), viewOf(base));
      expect(base.reshape([20]).toArray()).toEqual(range(20).map((place) => places.indexOf(place)));
    });

    test("get, set and shape follow a view's axes", () => {
      const base = zeros(3, 4);
      lw.kernel((t, from: Longs, to: Longs) => {
        const { x, y } = t.global;
        to.set(y, x, from.get(y, x) + 100 * to.shape[0] + 1000 * to.length);
      }).launch({ size: [3, 2] }, counting(2, 3).flip(1), base.get(":", "1:3").transpose());
      expect(base.toArray()).toEqual([
        [0, 6202, 6205, 0],
        [0, 6201, 6204, 0],
        [0, 6200, 6203, 0],
      ]);
    });

    test("a broadcast view can be read, and not written", () => {
      const [wide, out] = [counting(2).broadcastTo([3, 2]), zeros(6)];
      copy.launch({ size: 6 }, wide, out);
      expect(out.toArray()).toEqual([0, 1, 0, 1, 0, 1]);
      expect(() => copy.launch({ size: 6 }, out, wide)).toThrow(/launch: .*broadcast/);
    });

    test("0-d and empty arrays have their lengths", () => {
      const out = zeros();
      lw.kernel((_, scalar: Longs, empty: Longs, out: Longs) => {
        let total = scalar.get() + 10 * scalar.length + 100 * empty.shape[1];
        for (const element of empty) total += 1000 + element;
        out.set(total);
      }).launch({ size: 1 }, lw.full([], 7, options), zeros(0, 3).flip(1), out);
      expect(out.item()).toBe(317);
    });

    test("a write through one argument shows through another that is the same array", () => {
      const a = counting(100);
      lw.kernel((t, one: Longs, other: Longs) => {
        const i = t.global.x;
        const before = other[i];
        one[i] = before + 1;
        other[i] = other[i] * 1000 + before;
      }).launch({ size: 100 }, a, a);
      expect(a.toArray()).toEqual(range(100).map((i) => (i + 1) * 1000 + i));
    });

    test("interleaved views of one array are both written", () => {
      const a = counting(6);
      const pending = a.add(0);
      lw.kernel((t, even: Longs, odd: Longs) => {
        const i = t.global.x;
        [even[i], odd[i]] = [odd[i], even[i]];
      }).launch({ size: 3 }, a.get("::2"), a.get("1::2"));
      expect([a.toArray(), pending.toArray()]).toEqual([[1, 0, 3, 2, 5, 4], range(6)]);
    });

    test("expressions and copies keep the values from before a kernel's writes", () => {
      const a = counting(4).eval();
      const [doubled, mapped, twin, view] = [a.multiply(2), a.map((v) => v + 1), a.copy(), a.get("2:")];
      vadd.launch({ size: 4 }, doubled, a, a);
      expect([a, doubled, mapped, twin, view].map((each) => each.toArray())).toEqual([
        [0, 3, 6, 9],
        [0, 2, 4, 6],
        [1, 2, 3, 4],
        [0, 1, 2, 3],
        [6, 9],
      ]);
    });

    test("a write to an expression leaves its operands and its dependants alone", () => {
      const a = counting(3).eval();
      const twin = a.copy();
      const next = twin.add(1);
      copy.launch({ size: 2 }, [7, 8], twin);
      expect([a, twin, next].map((each) => each.toArray())).toEqual([
        [0, 1, 2],
        [7, 8, 2],
        [1, 2, 3],
      ]);
    });

    test("records, typed arrays, numbers, booleans and helpers are passed", () => {
      const out = lw.zeros([2], { device });
      type Job = { from: Numbers; to: Numbers; step: { by: number; isOn: boolean } };
      lw.kernel((t, { from, to, step }: Job, twice: (v: number) => number) => {
        if (step.isOn) to[t.global.x] = twice(from[t.global.x]) + step.by;
      }).launch({ size: 2 }, { from: Int8Array.of(100, -3), to: out, step: { by: 0.5, isOn: true } }, (v) => 2 * v);
      expect(out.toArray()).toEqual([200.5, -5.5]);
    });

    const TYPED = { int8: Int8Array, uint8: Uint8Array, int16: Int16Array, uint32: Uint32Array, float32: Float32Array };
    test.each(sample(Object.keys(TYPED) as (keyof typeof TYPED)[], 2))(
      "a store to %s converts as JavaScript's",
      (dtype) => {
        const values = [0.1, -1.9, 300.7, -40_000, 2 ** 32 + 5, Number.NaN, Number.POSITIVE_INFINITY];
        const out = lw.zeros([values.length], { device, dtype });
        copy.launch({ size: out.size }, values, out);
        expect(out.toTypedArray()).toEqual(TYPED[dtype].from(values.map(round)));
      },
    );
  });

  describe("t.print", () => {
    test("prints text and every kind of number, in the order of the threads", () => {
      const say = lw.kernel((t, x: Numbers, big: bigint) => {
        const i = t.global.x;
        if (i !== 1) t.print(`x[${i}] = ${x[i]}`, "100%d", i > 1, big);
        t.print(i / 4);
      });
      const x = lw.array([1.5, 0, Number.NaN], { device, dtype: "float32" });
      expect(printedBy(() => say.launch({ groups: 3, threads: 1 }, x, 2n ** 64n - 1n))).toEqual([
        "x[0] = 1.5 100%d false 18446744073709551615",
        "0",
        "0.25",
        "x[2] = NaN 100%d true 18446744073709551615",
        "0.5",
      ]);
    });

    test("says when it has left lines out", () => {
      const say = lw.kernel((t, x: Longs) => t.print(x[0]));
      const lines = printedBy(() => say.launch({ size: 50_000 }, lw.full([1], 7, options)));
      expect(lines.pop()).toMatch(/more lines/);
      expect(lines.length).toBeGreaterThan(40_000);
      expect(new Set(lines)).toEqual(new Set(["7"]));
    });
  });
});
