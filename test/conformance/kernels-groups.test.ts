import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { hasWideAtomicsOn, mostThreadsOn, onEachDevice } from "./harness/devices.ts";
import { expectError } from "./harness/expectations.ts";

type Numbers = lw.KernelArray;

const range = (length: number) => Array.from({ length }, (_, i) => i);
const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);

/** Uneven small numbers of both signs. */
const scattered = (i: number) => ((i * 37 + 11) % 101) - 50;

const INTEGERS = ["int32", "uint32", "int64", "uint64"] as const;

onEachDevice(({ device, float, floats }) => {
  const zeros = (...shape: number[]) => lw.zeros(shape, { device });

  describe("shared memory and barriers", () => {
    test.each([1, 7, 100])("a group of %i reverses its elements through shared memory", (threads) => {
      const x = lw.arange(3 * threads, { device, dtype: "int16" });
      lw.kernel((t, x: Numbers) => {
        const tile = t.shared("int16", t.groupSize.x);
        tile[t.local.x] = x[t.global.x];
        t.barrier();
        x[t.global.x] = tile[t.groupSize.x - 1 - t.local.x];
      }).launch({ groups: 3, threads }, x);
      expect(x.toArray()).toEqual(
        range(3).flatMap((group) => range(threads).map((i) => (group + 1) * threads - 1 - i)),
      );
    });

    test("each group's shared arrays are separate, and start as zeros", () => {
      const out = zeros(300);
      lw.kernel((t, out: Numbers) => {
        const [one, other, flags] = [t.shared("float32", 11), t.shared("float32", 11), t.shared("bool", 3)];
        for (let i = t.local.x; i < 11; i += 3) one[i] += 1;
        other[t.local.x] += 100;
        if (t.local.x === 1) flags[1] = !flags[1];
        t.barrier();
        let total = 0;
        for (let i = 0; i < 11; i++) total += one[i] + other[i];
        for (const flag of flags) if (flag) total += 1000;
        out[t.global.x] = total;
      }).launch({ groups: 100, threads: 3 }, out);
      expect(new Set(out.toTypedArray())).toEqual(new Set([1311]));
    });

    test("a barrier orders writes to a kernel's own arrays", () => {
      const [x, out] = [zeros(70), zeros(70)];
      lw.kernel((t, x: Numbers, out: Numbers) => {
        x[t.local.x] = t.local.x;
        t.barrier();
        out[t.local.x] = x[69 - t.local.x];
      }).launch({ threads: 70 }, x, out);
      expect(out.toArray()).toEqual(range(70).reverse());
    });

    test("locals, local arrays and records live across barriers in a loop", () => {
      const [threads, rounds] = [37, 5];
      const out = zeros(2, threads, 5);
      lw.kernel((t, out: Numbers, rounds: number) => {
        const ring = t.shared("int32", t.groupSize.x);
        const own = t.local.x;
        const seen = new Int32Array(20);
        const state = { held: own, half: own / 2 };
        const isOdd = own % 2 === 1;
        let weighted = 0;
        for (let round = 0; round < rounds + t.group.x; round++) {
          ring[own] = state.held;
          t.barrier();
          state.held = ring[(own + 1) % t.groupSize.x];
          seen[(own + round) % 20] = state.held;
          if (isOdd) weighted += round * state.held;
          t.barrier();
        }
        let at = 0;
        for (const value of [state.held, state.half, weighted, seen[(own + 2) % 20], seen[(own + 19) % 20]])
          out.set(t.group.x, own, at++, value);
      }).launch({ groups: 2, threads }, out, rounds);

      const resultOf = (own: number, count: number) => {
        const held = range(count).map((round) => (own + round + 1) % threads);
        return [held.at(-1), own / 2, (own % 2) * sum(held.map((value, round) => round * value)), held[2], 0];
      };
      expect(out.toArray()).toEqual(
        range(2).map((group) => range(threads).map((own) => resultOf(own, rounds + group))),
      );
    });

    test("barriers can be in helpers, and among branches and jumps that the whole group takes", () => {
      const out = zeros(5, 6);
      lw.kernel((t, out: Numbers, limit: number) => {
        const ring = t.shared("float32", 6);
        const passed = (value: number, by: number) => {
          ring[t.local.x] = value;
          t.barrier();
          const received = ring[(t.local.x + by) % 6];
          t.barrier();
          return received;
        };
        if (t.group.x === 4) return;
        let [value, round] = [t.local.x, 0];
        while (true) {
          if (++round > limit) break;
          if (round === t.group.x) continue;
          if (t.group.x % 2 === 0) value = passed(value, 1) + 10;
          else for (let k = 0; k < round; k++) value = passed(value, 2) + 100;
        }
        out[t.global.x] = value;
      }).launch({ groups: 5, threads: 6 }, out, 3);
      const turned = (by: number, added: number) => range(6).map((own) => ((own + by) % 6) + added);
      expect(out.toArray()).toEqual([
        turned(3, 30),
        turned(10, 500),
        turned(2, 20),
        turned(6, 300),
        [0, 0, 0, 0, 0, 0],
      ]);
    });

    test("a loop with a barrier can end on what the group has in shared memory", () => {
      const out = zeros(9);
      lw.kernel((t, out: Numbers) => {
        const total = t.shared("int32", 1);
        let rounds = 0;
        while (total[0] < 100) {
          t.barrier();
          t.atomicAdd(total, 0, t.local.x);
          rounds++;
          t.barrier();
        }
        out[t.local.x] = rounds;
      }).launch({ threads: 9 }, out);
      expect(out.toArray()).toEqual(range(9).map(() => 3));
    });

    test("a thread may return after the last barrier", () => {
      const out = zeros(3);
      lw.kernel((t, out: Numbers) => {
        const tile = t.shared("uint8", 8);
        tile[t.local.y * 4 + t.local.x] = 1 + t.local.y;
        t.barrier();
        if (t.local.y > 0 || t.local.x >= out.length) return;
        out[t.local.x] = tile[t.local.x + 4];
      }).launch({ threads: [4, 2] }, out);
      expect(out.toArray()).toEqual([2, 2, 2]);
    });

    test("all the shared memory there is leaves room for subgroup operations", () => {
      const threads = mostThreadsOn(device) - 23;
      const out = zeros(threads);
      lw.kernel((t, out: Numbers) => {
        const tile = t.shared("int64", 4096);
        const i = t.local.x;
        tile[4095 - i] = 2 * t.shuffle(i + 0.5, 0) + t.shuffle(i, 0) + t.shuffle(Math.fround(i), 0);
        t.barrier();
        out[i] = tile[4095 - i];
      }).launch({ threads }, out);
      expect(out.toArray()).toEqual(range(threads).map((i) => 4 * (i - (i % 32)) + 1));
    });
  });

  describe("atomics", () => {
    type Update = (t: lw.Thread, cells: Numbers, value: number) => void;
    const arithmetic: Update = (t, cells, value) => {
      t.atomicAdd(cells, 0, value);
      t.atomicSub(cells, 1, value);
      t.atomicMin(cells, 2, value);
      t.atomicMax(cells, 3, value);
      // Each value is handed on exactly once, or stays in the cell.
      t.atomicAdd(cells, 5, t.atomicExchange(cells, 4, value));
    };
    const bitwise: Update = (t, cells, value) => {
      t.atomicAnd(cells, 0, value);
      t.atomicOr(cells, 1, value);
      t.atomicXor(cells, 2, value);
      if (t.atomicCompareExchange(cells, 3, 5, 9) === 5) t.atomicAdd(cells, 4, 1);
      t.atomicCompareExchange(cells, 5, 1, value);
    };

    type Space = "global" | "shared";
    function updated(update: Update, dtype: lw.DType, space: Space, start: lw.NDArray, values: lw.NDArray) {
      const cells = start.astype(dtype).copy();
      // The dtype of a shared array is written in the source.
      const sharedOf = new Function("t", `return t.shared("${dtype}", 6)`) as (t: lw.Thread) => Numbers;
      const onShared = lw.kernel((t, cells: Numbers, values: Numbers, update: Update, make: typeof sharedOf) => {
        const own = make(t);
        const i = t.local.x;
        if (i < 6) own[i] = cells[i];
        t.barrier();
        update(t, own, values[i]);
        t.barrier();
        if (i < 6) cells[i] = own[i];
      });
      const onGlobal = lw.kernel((t, cells: Numbers, values: Numbers, update: Update) =>
        update(t, cells, values[t.global.x]),
      );
      if (space === "shared") onShared.launch({ threads: values.size }, cells, values, update, sharedOf);
      else onGlobal.launch({ size: values.size }, cells, values, update);
      return cells;
    }

    const integers = hasWideAtomicsOn(device) ? INTEGERS : INTEGERS.slice(0, 2);
    const SPACES = ["global", "shared"] as const;
    const everywhere = <D>(dtypes: readonly D[]) =>
      dtypes.flatMap((dtype) => SPACES.map((space) => [dtype, space] as const));

    test.each(everywhere([...integers, ...floats]))("arithmetic on %s in %s memory loses no update", (dtype, space) => {
      const valueAt = (i: number) => scattered(i) / (dtype.startsWith("f") ? 4 : 1) + (dtype.startsWith("u") ? 60 : 0);
      const values = range(space === "global" ? 20_001 : 77).map(valueAt);
      const start = lw.array([1, 2e6, 55, 3, 7, 0], { device });
      const cells = updated(arithmetic, dtype, space, start, lw.array(values, { device, dtype }));
      const [added, subtracted, least, most, last, handed] = cells.toArray() as number[];
      const total = sum(values);
      expect([added, subtracted, least, most, last + handed]).toEqual([
        1 + total,
        2e6 - total,
        Math.min(...values),
        Math.max(...values),
        7 + total,
      ]);
      expect(values).toContain(last);
    });

    test.each(everywhere(integers))("bit operations on %s in %s memory use every bit", (dtype, space) => {
      const bits = dtype.endsWith("64") ? 64 : 32;
      const wrap = (value: bigint) => (dtype.startsWith("u") ? BigInt.asUintN : BigInt.asIntN)(bits, value);
      const values = range(45).map((i) => wrap((1n << BigInt(bits - 1)) | (BigInt(i * i) << BigInt(bits - 20)) | 2n));
      const start = lw.array([wrap(-1n), 1n, 4n, 5n, 0n, 2n], { device, dtype });
      const cells = updated(bitwise, dtype, space, start, lw.array(values, { device, dtype }));
      expect(Array.from(cells.toTypedArray() as Iterable<number>, BigInt)).toEqual([
        values.reduce((a, b) => a & b),
        values.reduce((a, b) => a | b, 1n),
        values.reduce((a, b) => a ^ b, 4n),
        9n,
        1n,
        2n,
      ]);
    });

    test.each(integers.filter((dtype) => dtype.startsWith("u")))(
      "the least and greatest of %s are unsigned",
      (dtype) => {
        const high = dtype === "uint32" ? 2n ** 31n : 2n ** 63n;
        const values = lw.array([high, 3n], { device, dtype });
        const cells = updated(arithmetic, dtype, "global", lw.full([6], 5, { device }), values);
        expect(Array.from(cells.get("2:4").toTypedArray() as Iterable<number>, BigInt)).toEqual([3n, high]);
      },
    );

    test.each(everywhere(INTEGERS.slice(2)))("updates of %s in %s memory carry between the halves", (dtype, space) => {
      const wrap = (value: bigint) => (dtype === "uint64" ? BigInt.asUintN : BigInt.asIntN)(64, value);
      const update: Update = (t, cells, value) => {
        t.atomicAdd(cells, 0, value);
        t.atomicSub(cells, 1, value);
        t.atomicAnd(cells, 2, value);
        t.atomicOr(cells, 3, value);
        t.atomicXor(cells, 4, value);
        t.atomicAdd(cells, 5, 1);
      };
      const values = range(77).map((i) => wrap((BigInt(scattered(i)) << 36n) | (0xffff_fff0n - BigInt(i * i))));
      const start = [0xffff_ffffn, 0n, wrap(-1n), 1n, 4n, wrap(-70n)];
      const cells = updated(
        update,
        dtype,
        space,
        lw.array(start, { device, dtype }),
        lw.array(values, { device, dtype }),
      );
      const steps: ((a: bigint, b: bigint) => bigint)[] = [
        (a, b) => a + b,
        (a, b) => a - b,
        (a, b) => a & b,
        (a, b) => a | b,
        (a, b) => a ^ b,
        (a) => a + 1n,
      ];
      expect([...cells.toTypedArray()]).toEqual(steps.map((step, at) => wrap(values.reduce(step, start[at]))));
    });

    for (const dtype of INTEGERS.filter((each) => !integers.includes(each))) {
      test(`any other atomic on ${dtype} is a CompileError that names the way out`, () => {
        const updates: Update[] = [
          (t, cells, value) => t.atomicMin(cells, 0, value),
          (t, cells, value) => t.atomicMax(cells, 0, value),
          (t, cells, value) => t.atomicExchange(cells, 0, value),
          (t, cells, value) => t.atomicCompareExchange(cells, 0, 1, value),
          (t, cells, value) => cells.set(1, t.atomicAdd(cells, 0, value)),
        ];
        const ones = lw.ones([6], { device, dtype });
        for (const update of updates)
          for (const space of SPACES)
            expectError(() => updated(update, dtype, space, ones, ones), lw.CompileError, dtype, "32-bit");
      });
    }

    test.each(floats)("the least and greatest of %s are NaN if a value is, as in Math.min", (dtype) => {
      const values = lw.array([1, Number.NaN, 9, 0], { device, dtype });
      const cells = updated(arithmetic, dtype, "global", lw.full([6], 5, { device }), values);
      expect(cells.get("2:4").toArray()).toEqual([Number.NaN, Number.NaN]);
    });

    test("the old values give each thread a place of its own, through a view too", () => {
      const [counters, out] = [lw.zeros([2, 2], { device, dtype: "int32" }), zeros(5000)];
      lw.kernel((t, counters: Numbers, out: Numbers) => {
        if (t.global.x % 2 === 1) out[t.atomicAdd(counters, 1, 1)] = t.global.x;
      }).launch({ size: 10_000 }, counters.transpose(), out);
      expect(counters.reshape([4]).toArray()).toEqual([0, 0, 5000, 0]);
      expect([...out.toTypedArray().sort()]).toEqual(range(5000).map((i) => 2 * i + 1));
    });

    test("a loop of compare-and-exchange makes any update atomic", () => {
      const cell = lw.ones([1], { device, dtype: "int32" });
      lw.kernel((t, cell: Numbers) => {
        let [expected, found] = [0, 1];
        do {
          expected = found;
          found = t.atomicCompareExchange(cell, 0, expected, (expected * 3) % 1009);
        } while (found !== expected);
      }).launch({ size: 200 }, cell);
      expect(cell.item(0)).toBe(Number(3n ** 200n % 1009n));
    });
  });

  describe("subgroups", () => {
    const exchange = lw.kernel((t, x: Numbers, out: Numbers) => {
      const i = (t.group.x * t.groupSize.y + t.local.y) * t.groupSize.x + t.local.x;
      const v = x[i];
      const shuffled = [t.shuffle(v, t.lane * 3 - 2), t.shuffleUp(v, 3), t.shuffleDown(v, 2), t.shuffleXor(v, 5)];
      const reduced = [t.subgroupSum(v), t.subgroupMin(v), t.subgroupMax(v)];
      const votes = [Number(t.subgroupAny(v > 47)), Number(t.subgroupAll(v > -48))];
      let at = 0;
      for (const result of [t.lane, t.subgroupSize, ...shuffled, ...reduced, ...votes]) out.set(i, at++, result);
    });

    const GROUPS = [[64], [45], [5, 9], [8, 4], [3]];
    const DTYPES = ["float32", "int64", "int8", float, "int32"] as const;

    test.each(GROUPS.map((threads, at) => [threads, DTYPES[at]] as const))(
      "in groups of %j, %s is shuffled and reduced",
      (threads, dtype) => {
        const count = threads.reduce((a, b) => a * b);
        const values = range(2 * count).map(scattered);
        const out = zeros(values.length, 11);
        exchange.launch({ groups: 2, threads }, lw.array(values, { device, dtype }), out);

        const resultsOf = (own: number, i: number) => {
          const lane = (i % count) % 32;
          const peers = values.slice(i - lane, Math.min(i - lane + 32, i - (i % count) + count));
          return [
            ...[lane, 32],
            ...[lane * 3 - 2, lane - 3, lane + 2, lane ^ 5].map((other) => peers[other] ?? own),
            ...[sum(peers), Math.min(...peers), Math.max(...peers)],
            ...[peers.some((v) => v > 47), peers.every((v) => v > -48)].map(Number),
          ];
        };
        expect(out.toArray()).toEqual(values.map(resultsOf));
      },
    );

    test.each([64, 50])("in a group of %i, a float sum rounds as a tree does", (threads) => {
      const values = range(threads).map((i) => Math.fround(Math.sin(i) * 1.7 ** (i % 11)));
      const x = lw.array(values, { device, dtype: "float32" });
      lw.kernel((t, x: Numbers) => x.set(t.local.x, t.subgroupSum(x[t.local.x]))).launch({ threads }, x);
      const tree = (lanes: number[], half = 16): number =>
        half < 1
          ? lanes[0]
          : tree(
              range(half).map((i) => Math.fround((lanes[i] ?? 0) + (lanes[i + half] ?? 0))),
              half / 2,
            );
      expect(x.toArray()).toEqual(range(threads).map((i) => tree(values.slice(i - (i % 32)))));
    });

    test.each([32, 40])("in a group of %i, constants and booleans are counted, in a loop too", (threads) => {
      const out = zeros(threads);
      lw.kernel((t, out: Numbers, rounds: number) => {
        for (let round = 0; round < rounds; round++)
          out[t.local.x] += 1000 * t.subgroupSum(1) + t.subgroupSum(Number(t.lane <= round));
      }).launch({ threads }, out, 3);
      expect(out.toArray()).toEqual(range(threads).map((i) => 3000 * (i < 32 ? 32 : 8) + 6));
    });
  });
});
