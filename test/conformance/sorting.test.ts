import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { FULL, onEachDevice } from "./harness/devices.ts";
import { costOf, expectArray, expectError } from "./harness/expectations.ts";

const { NaN: NAN, POSITIVE_INFINITY: INF } = Number;

/** Scrambled whole numbers from −range / 2 up. */
const scrambled = (count: number, range: number): number[] =>
  Array.from(
    { length: count },
    (_, at) => ((Math.imul(at + 1, Math.imul(at + 7, 0x9e3779b1)) >>> 7) % range) - (range >> 1),
  );

const withSpecials = (values: number[]): number[] =>
  values.map((value, at) => (at % 11 === 3 ? [NAN, -0, INF, 0, -INF][(value >>> 0) % 5] : value));

/** JavaScript's sort is stable. */
function stableOrder(row: readonly number[], sign = 1): number[] {
  const compare = (a: number, b: number) =>
    Number(Number.isNaN(a)) - Number(Number.isNaN(b)) || sign * (Number(a > b) - Number(a < b));
  return [...row.keys()].sort((i, j) => compare(row[i], row[j]));
}

const rowsOf = (values: readonly number[], length: number): number[][] =>
  Array.from({ length: values.length / length }, (_, row) => values.slice(row * length, (row + 1) * length));

const numbersOf = (x: lw.NDArray): number[] => Array.from(x.toTypedArray() as Iterable<number>, Number);

function expectNumbers(x: lw.NDArray, expected: readonly number[], about: string): void {
  const found = numbersOf(x);
  expect(found.length, about).toBe(expected.length);
  const at = found.findIndex((value, at) => !Object.is(value, expected[at]));
  expect(found[at], `${about}, at ${at}`).toBe(expected[at]);
}

onEachDevice(({ device, float, hasFloat64, isSampled, sample }) => {
  const on = <D extends lw.DType>(values: readonly unknown[], dtype: D, shape?: number[]) =>
    lw.array(values as number[], { dtype, device, shape });
  const isQuick = device === "cpu" || FULL;

  function expectSorts(values: number[], dtype: lw.DType, length: number, descending: boolean): void {
    const x = on(values, dtype, [-1, length]);
    const rows = rowsOf(numbersOf(x), length);
    const orders = rows.map((row) => stableOrder(row, descending ? -1 : 1));
    const about = `${x.shape} of ${dtype}`;
    expectNumbers(lw.argsort(x, { descending }), orders.flat(), about);
    const sorted = orders.flatMap((order, row) => order.map((at) => rows[row][at]));
    expectNumbers(lw.sort(x, { descending }), sorted, about);
  }

  describe("sort and argsort", () => {
    test("put NaN last in either direction, and keep ties in order", () => {
      const x = on([3, NAN, -INF, 1, INF, 1], "float32");
      expectArray(lw.sort(x), "float32", [-INF, 1, 1, 3, INF, NAN]);
      expectArray(lw.argsort(x), "int64", [2, 3, 5, 0, 4, 1]);
      expectArray(lw.argsort(x.negative(), { descending: true }), "int64", [2, 3, 5, 0, 4, 1]);
      expectArray(lw.sort(on([0, -0, 1, 0, -1, -0], "float32")), "float32", [-1, 0, -0, 0, -0, 1]);
    });

    // Around the sizes of vectors, blocks, tiles and runs.
    const shapes = [
      [1, 1],
      [37, 3],
      [9, 64],
      [11, 256],
      [3, 65],
      [5, 300],
      [1, 2817],
      [2, 5700],
    ];
    if (isQuick)
      shapes.push([5000, 2], [3, 1025], [1, 4096], [1, 8192], [3, 8193], [1, 16384], [2, 41_000], [1, 140_001]);
    test.each([...new Set(["float32", float] as const)])("are right at every kind of size in %s", (dtype) => {
      for (const [at, [rows, length]] of shapes.entries())
        expectSorts(withSpecials(scrambled(rows * length, at % 3 ? 50 : 1e6)), dtype, length, at % 2 === 1);
    });

    const others = ["bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "float16", "bfloat16"] as const;
    test.each(sample(others, 2))("order %s, whose ends tie with any padding", (dtype) => {
      const length = isQuick ? 20_001 : 700;
      const wrapped = numbersOf(on(scrambled(length, 600), "int32").astype(dtype));
      const values =
        dtype === "int32" ? wrapped.map((v) => (v > 200 ? 2 ** 31 - 1 : v < -200 ? -(2 ** 31) : v)) : wrapped;
      for (const descending of [false, true]) expectSorts(values, dtype, length, descending);
    });

    test("tell apart 64-bit integers that floats would not", () => {
      const [big, top] = [2n ** 63n - 1n, 2n ** 64n - 1n];
      expectArray(lw.argsort(on([big, big - 1n, -big - 1n, 0n, big], "int64")), "int64", [2, 3, 1, 0, 4]);
      const sorted = lw.sort(on([top, 0n, big + 1n, top - 1n, big], "uint64"), { descending: true });
      expect(sorted.toArray({ bigint: true })).toEqual([top, top - 1n, big + 1n, big, 0n]);
    });

    test.each(hasFloat64 ? (["complex64", "complex128"] as const) : (["complex64"] as const))(
      "order %s by parts, with NaNs as NumPy has them",
      (dtype) => {
        const parts = [NAN, NAN, NAN, 1, 2, NAN, 1, NAN, INF, 0, 1, 2, 1, -2, NAN, -1, -0, 5, 0, 4];
        const z = rowsOf(parts, 2).map(([re, im]) => ({ re, im }));
        const order = [9, 8, 6, 5, 4, 3, 2, 7, 1, 0];
        expectArray(lw.argsort(on(z, dtype)), "int64", order);
        expectArray(
          lw.sort(on(z, dtype)),
          dtype,
          order.map((at) => z[at]),
        );
      },
    );

    test("go along any axis of any view, and leave it unchanged", () => {
      const x = on([5, 1, 4, 2, 6, 0], "float32", [2, 3]);
      expectNumbers(lw.sort(x, 0), [2, 1, 0, 5, 6, 4], "axis 0");
      expectNumbers(lw.sort(x, 0, { descending: true }), [5, 6, 4, 2, 1, 0], "axis 0, descending");
      expectNumbers(lw.argsort(x.T.get("::-1")), [1, 0, 0, 1, 1, 0], "a reversed transpose");
      expectArray(lw.sort(x.get(1)), "float32", [0, 2, 6]);
      expectArray(lw.sort(x, { axis: null }), "float32", [0, 1, 2, 4, 5, 6]);
      expectNumbers(x, [5, 1, 4, 2, 6, 0], "the input");
      expect(lw.argsort(x.get(":", "0:0")).shape).toEqual([2, 0]);
    });

    test("compile nothing for a new length or direction", () => {
      const sortOf = (length: number) => () =>
        lw.sort(on(scrambled(length, 99), "float32"), { descending: length > 100 });
      sortOf(100)();
      expect(costOf(sortOf(117)).kernelsCompiled).toBe(0);
    });

    test("carry the failure of their input", () => {
      const failed = lw.sort(on([1, 2], "float32").get(on([0, 7], "int32")));
      expectError(() => failed.toArray(), lw.IndexError, "7");
    });
  });

  describe("selection", () => {
    const length = isQuick ? 30_011 : 3001;
    const patterns = {
      scrambled: withSpecials(scrambled(2 * length, 1e6)),
      "few values": scrambled(2 * length, 3),
      rising: [...new Array(2 * length).keys()],
    };

    test.each(sample(Object.entries(patterns), 1))("partitions and takes the best of %s rows", (about, values) => {
      const x = on(values, "float32", [2, length]);
      const rows = rowsOf(values, length);
      const sortedIn = (row: number[]) => stableOrder(row).map((at) => row[at] + 0);
      for (const ranks of isSampled ? [[700]] : [[0], [length - 1], [700, 701, 2900]]) {
        const positions = rowsOf(numbersOf(lw.argpartition(x, ranks)), length);
        const picked = positions.map((order, row) => order.map((at) => rows[row][at]));
        for (const [row, found] of [...rowsOf(numbersOf(lw.partition(x, ranks)), length), ...picked].entries()) {
          // Sorting between the ranks must finish the sort.
          const cuts = [0, ...ranks.flatMap((rank) => [rank, rank + 1]), length];
          const finished = cuts.slice(1).flatMap((end, at) => sortedIn(found.slice(cuts[at], end)));
          expect(finished.join(), `${about} at ${ranks}`).toBe(sortedIn(rows[row % 2]).join());
        }
      }
      for (const [k, largest] of [[1, true] as const, [40, false] as const, [2900, true] as const]) {
        const best = rows.map((row) => stableOrder(row, largest ? -1 : 1).slice(0, k));
        const found = lw.topK(x, k, { largest });
        expectNumbers(found.indices, best.flat(), about);
        expectNumbers(
          found.values,
          best.flatMap((order, row) => order.map((at) => rows[row][at])),
          about,
        );
      }
    });

    test.runIf(isQuick)("finds the median of rows whose sample misleads, as about one in a hundred does", () => {
      const values = scrambled(400 * 2049, 1e6);
      const medians = rowsOf(values, 2049).map((row) => Float32Array.from(row).sort()[1024]);
      expectNumbers(lw.median(on(values, "float32", [400, 2049]), 1), medians, "medians");
    });

    test("gives medians and quantiles, with NaN spreading or skipped", () => {
      const x = on([7, 1, 3, 5, 4, NAN, 2, 8, NAN, NAN, NAN, NAN], "float32", [3, 4]);
      expectArray(lw.median(x, 1), "float32", [4, NAN, NAN]);
      expectArray(lw.nanMedian(x, { axis: 1 }), "float32", [4, 4, NAN]);
      expectArray(lw.nanMedian(x, 0, { keepDims: true }), "float32", [[5.5, 1, 2.5, 6.5]]);
      expectArray(lw.percentile(x.get(0), [0, 25, 100]), "float32", [1, 2.5, 7]);
      expectArray(lw.median(x.get("0:0")), "float32", NAN);
    });

    test("neither overflows nor makes NaN of an infinity", () => {
      const huge = 2 ** 127;
      expectArray(lw.median(on([huge, huge], "float32")), "float32", huge);
      expectArray(lw.quantile(on([-huge, huge], "float32"), [0.5]), "float32", [0]);
      expectArray(lw.quantile(on([1, 2, INF], "float32"), [0.5, 0.75, 1]), "float32", [2, INF, INF]);
    });
  });

  describe("searching and distinct values", () => {
    test("finds both sides of ties, zeros and NaN", () => {
      const [sorted, queries] = [on([-1, -0, 0, 2, NAN], "float32"), on([0, -0, NAN, INF, -5], "float32")];
      expectArray(lw.searchsorted(sorted, queries), "int64", [1, 1, 4, 4, 0]);
      expectArray(lw.searchsorted(sorted, queries, { side: "right" }), "int64", [3, 3, 5, 4, 0]);
      expectArray(lw.searchsorted(sorted.get("0:0"), 3), "int64", 0);
    });

    test.skipIf(isSampled)("compares integers exactly, whatever their dtypes", () => {
      expectArray(lw.searchsorted(on([1, 100], "int8"), [1000, -1000]), "int64", [2, 0]);
      const candidates = on([-1n, 2n ** 60n + 1n, ...scrambled(40, 9).map(BigInt)], "int64");
      const x = on([2n ** 64n - 1n, 2n ** 60n, 2n ** 60n + 1n], "uint64");
      expectArray(lw.isin(x, candidates), "bool", [false, false, true]);
    });

    test.each(sample([1, 1e6], 1))("finds integers among candidates that lie %d apart", (spacing) => {
      const [values, candidates] = [scrambled(300, 250), scrambled(60, 100)].map((all) => all.map((v) => v * spacing));
      const expected = values.map((value) => candidates.includes(value));
      expectArray(lw.isin(on(values, "int32"), on(candidates, "int64")), "bool", expected);
    });

    test("keeps NaNs apart in the standard's functions, and together in unique", () => {
      const x = on([2, NAN, 0, 2, NAN, -0], "float32", [2, 3]);
      const { values, indices, inverseIndices, counts } = lw.uniqueAll(x);
      expectArray(values, "float32", [0, 2, NAN, NAN]);
      expectArray(indices, "int64", [2, 0, 1, 4]);
      expectArray(inverseIndices, "int64", rowsOf([1, 2, 0, 1, 3, 0], 3));
      expectArray(counts, "int64", [2, 2, 1, 1]);
      expectArray(lw.unique(x), "float32", [0, 2, NAN]);
    });
  });

  test("misuse of sorting names its cause", () => {
    const x = on([3, 1, 2], "float32");
    expectError(() => lw.sort(x, { axsi: 0 } as never), TypeError, "sort", "axsi");
    expectError(() => lw.argsort(x, 1), lw.ShapeError, "argsort", "axis 1");
    expectError(() => lw.topK(x, 4), RangeError, "topK", "only 3");
    expectError(() => lw.partition(x, 3), lw.IndexError, "partition", "length 3");
    expectError(() => lw.quantile(x, 50), RangeError, "quantile", "0 to 1");
    expectError(() => lw.quantile(x, 0.5, { method: "cubic" as never }), TypeError, "cubic", "hazen");
    expectError(() => lw.searchsorted(x.reshape([1, 3]), 1), lw.ShapeError, "searchsorted");
    expectError(() => lw.searchsorted(x, 1, { sorter: [0, 1] }), lw.ShapeError, "sorter");
    expectError(() => lw.digitize(1, x), RangeError, "rise or fall");
  });
});
