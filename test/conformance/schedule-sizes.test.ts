// Sizes at which the CPU changes to another schedule.
import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { FULL, kindOf, onEachDevice } from "./harness/devices.ts";

const numbers = (size) => Float32Array.from({ length: size }, (_, at) => (at * 7 + (at >> 5)) % 11);

function expectSame(actual, expected) {
  const found = actual.toTypedArray();
  expect(found.length).toBe(expected.length);
  expect(expected.findIndex((value, at) => Number(found[at]) !== value)).toBe(-1);
}

onEachDevice(({ device }) => {
  const array = (data, shape, dtype = "float32") => lw.array(data, { shape, device }).astype(dtype).eval();

  describe.runIf(kindOf(device) === "cpu" || FULL)("at sizes with a schedule of their own", () => {
    test("rows that are summed four at a time are each summed once", () => {
      const [rows, length] = [3001, 1443];
      const data = numbers(rows * length);
      const row = (at) => data.subarray(at * length, (at + 1) * length);
      const x = array(data, [rows, length]);
      expectSame(
        x.sum(1),
        Array.from({ length: rows }, (_, at) => row(at).reduce((sum, value) => sum + value)),
      );
      expectSame(
        x.reshape([rows, 3, -1]).flip(1).argmax(2).flip(1).get(":", 0),
        Array.from({ length: rows }, (_, at) => row(at).indexOf(Math.max(...row(at).subarray(0, length / 3)))),
      );
    });

    test.each([2, 7, 15])("a long array of %i columns is transposed in strips", (columns) => {
      const data = numbers(1301 * columns);
      const expected = Array.from(data, (_, at) => data[(at % 1301) * columns + Math.floor(at / 1301)]);
      expectSame(array(data, [1301, columns]).T.copy(), expected);
    });

    test("a gather of columns is right up to the last row", () => {
      const [rows, length] = [37, 301];
      const data = numbers(rows * length);
      const columns = Array.from({ length: 203 }, (_, at) => (at * 89) % length);
      const expected = Array.from({ length: rows }, (_, at) => columns.map((column) => data[at * length + column]));
      expectSame(array(data, [rows, length]).get(":", columns), expected.flat());
    });

    test.each([
      [9, 16],
      [13, 17],
      [11, 129],
      [1, 9 * 16768 + 1],
      [3, 3 * 16768 - 1],
      [1031, 4104],
    ])("running sums of %i lines of %i", (lines, length) => {
      const values = numbers(lines * length);
      const sums = values.slice();
      for (let at = 0; at < sums.length; at++) if (at % length > 0) sums[at] += sums[at - 1];
      const x = array(values, [lines, length]);
      expectSame(lw.cumulativeSum(x, { axis: 1 }), sums);
      expectSame(lw.cumulativeSum(x, { axis: 1, includeInitial: true }).get(":", "1:"), sums);
    });

    test.each(["uint8", "float16", "float32", "int64"])("masks of every density pick from %s", (dtype) => {
      const values = numbers(3 * 16768 + 5);
      const x = array(values, [-1], dtype);
      for (const share of [1, 3, 5, 500, 1008, 1009]) {
        const isChosen = (_, at) => (at * 631) % 1009 < share;
        expectSame(x.get(array(values.map(isChosen), [-1], "bool")), values.filter(isChosen));
      }
    });

    test.each(["uint8", "float16", "float32", "int64"])("a transposed copy of %s has odd sides", (dtype) => {
      const [rows, columns] = [131, 263];
      const values = numbers(rows * columns);
      expectSame(
        array(values, [rows, columns], dtype).T.copy(),
        values.map((_, at) => values[(at % rows) * columns + Math.floor(at / rows)]),
      );
    });

    test.each([
      [40, 41],
      [5000, 19],
      [301, 703],
    ])("a write to most of %i by %i keeps the edges, and what earlier values read", (rows, columns) => {
      const values = numbers(rows * columns);
      const x = array(values, [rows, columns]);
      const before = x.add(1);
      x.set("1:-1", "1:-1", x.get(":-2", "1:-1").add(x.get("1:-1", "2:")));
      const isInside = (at) => at >= columns && at < (rows - 1) * columns && (at + 1) % columns > 1;
      expectSame(
        x,
        values.map((value, at) => (isInside(at) ? values[at - columns] + values[at + 1] : value)),
      );
      expectSame(
        before,
        values.map((value) => value + 1),
      );
    });

    test("a long sum takes each element once, and argmax finds the first of equals", () => {
      const values = numbers(300007);
      for (const at of [9001, 16400, 33000, 60000]) values[at] = 20;
      const x = array(values, [-1]);
      expect(x.sum().item()).toBe(values.reduce((sum, value) => sum + value));
      expect(x.argmax().item()).toBe(9001);
    });
  });

  test("one expression is repeated at other offsets and strides", () => {
    const values = numbers(400);
    const x = array(values, [-1]);
    for (const step of [1, 2, 1]) {
      for (const start of [0, 16, 1, 17, 4, 0]) {
        const part = x.get(lw.slice(start, start + 100 * step, step));
        const expected = Array.from({ length: 100 }, (_, at) => values[start + at * step]);
        expectSame(
          part.multiply(2),
          expected.map((value) => 2 * value),
        );
        expect(part.sum().item()).toBe(expected.reduce((sum, value) => sum + value));
      }
    }
  });
});
