import { array, type NDArray, profile, zeros } from "../index.ts";
import { type Check, expectElements, expectError, listOf, smallNumbers, total } from "./check.ts";

/** The same matrix on the device and on the host. */
function matrix<D extends "float32" | "float64" | "int32">(dtype: D, rows: number, columns: number, seed = 0) {
  const values = smallNumbers(rows * columns, seed);
  const at = (row: number, column: number): number => values[row * columns + column];
  return { x: array(values, { dtype, shape: [rows, columns] }), values, at };
}

const table = (rows: number, columns: number, element: (row: number, column: number) => number): number[] =>
  listOf(rows * columns, (at) => element(Math.floor(at / columns), at % columns));

type Elements = (row: number, column: number) => number;

const productOf = (m: number, k: number, n: number, a: Elements, b: Elements): number[] =>
  table(m, n, (row, column) => {
    let sum = 0;
    for (let inner = 0; inner < k; inner++) sum += a(row, inner) * b(inner, column);
    return sum;
  });

function routeOf(product: () => Pick<NDArray, "eval">): string {
  const { events } = profile(() => product().eval());
  return events.some(({ kind }) => kind === "library") ? "vendor's library" : "generated code";
}

/** A missing wait for a vendor's library shows at some sizes and not at others, and not every time. */
const gramCheck = (dtype: "float32" | "float64", rows: number): Check => ({
  name: `${dtype} Aᵀ·A with ${rows} rows`,
  needsFloat64: dtype === "float64",
  run() {
    // Wide enough to be worth a vendor's library.
    const columns = rows < 100 ? 170 : 70;
    for (const seed of [1, 2, 3]) {
      const { x, at } = matrix(dtype, rows, columns, seed);
      const expected = productOf(columns, rows, columns, (row, inner) => at(inner, row), at);
      expectElements("Aᵀ·A", x.transpose().mul(x), expected);
    }
    const { x } = matrix(dtype, rows, columns);
    return routeOf(() => x.transpose().mul(x));
  },
});

export const arrayChecks: Check[] = [
  {
    name: "broadcasting and strided views",
    run() {
      const { x, at } = matrix("float32", 37, 90);
      const expected = table(37, 45, (row, column) => at(36 - row, 2 * column) - at(row, 1));
      expectElements("x[::-1, ::2] - x[:, 1:2]", x.get("::-1", "::2").subtract(x.get(":", "1:2")), expected);
    },
  },
  {
    name: "transposition",
    run() {
      const { x, at } = matrix("float32", 131, 197);
      expectElements(
        "xᵀ",
        x.T.copy(),
        table(197, 131, (row, column) => at(column, row)),
      );
    },
  },
  {
    name: "sums of all, of rows and of columns",
    run() {
      const { x, values, at } = matrix("float32", 701, 203);
      expectElements("sum()", x.sum(), [total(values)]);
      expectElements(
        "sum(0)",
        x.sum(0),
        listOf(203, (column) => total(listOf(701, (row) => at(row, column)))),
      );
      expectElements(
        "sum(1)",
        x.sum(1),
        listOf(701, (row) => total(listOf(203, (column) => at(row, column)))),
      );
    },
  },
  {
    name: "an accurate variance",
    run() {
      const values = smallNumbers(100_003).map((value) => 1000 + value / 8);
      const mean = total(values) / values.length;
      const variance = total(values.map((value) => (value - mean) ** 2)) / values.length;
      expectElements("var()", array(new Float32Array(values)).var(), [variance], 1e-4);
    },
  },
  {
    name: "argmax",
    run() {
      const { x, at } = matrix("int32", 9, 1003);
      const rows = listOf(9, (row) => listOf(1003, (column) => at(row, column)));
      expectElements(
        "argmax(1)",
        x.argmax(1),
        rows.map((row) => row.indexOf(Math.max(...row))),
      );
    },
  },
  {
    name: "a scan",
    run() {
      const { x, at } = matrix("int32", 5, 70);
      const expected = table(5, 70, (row, end) => total(listOf(end + 1, (column) => at(row, column))));
      expectElements(
        "running sums",
        x.scan((sum, value) => sum + value, 0, { axis: 1 }),
        expected,
      );
    },
  },
  {
    name: "reading by an index array",
    run() {
      const { x, at } = matrix("float32", 17, 33);
      const rows = smallNumbers(50);
      const expected = table(50, 33, (row, column) => at((rows[row] + 17) % 17, column));
      expectElements("x[rows]", x.get(array(new Int32Array(rows))), expected);
      const outside = array(new Int32Array(50).fill(17));
      expectError("An index out of range", "IndexError", () => x.get(outside).toArray());
    },
  },
  {
    name: "writing by an index array",
    run() {
      const places = smallNumbers(1003).map((value) => value + 8);
      const x = zeros([17], { dtype: "int32" });
      x.set(array(new Int32Array(places)), array(new Int32Array(places.keys())));
      expectElements(
        "x",
        x,
        listOf(17, (place) => places.lastIndexOf(place)),
      );
    },
  },
  {
    name: "generated products",
    run() {
      // Vendors have no integer products. The second is long enough to be computed in parts.
      for (const [m, k, n] of [
        [67, 45, 71],
        [19, 4500, 21],
      ]) {
        const [a, b] = [matrix("int32", m, k, 1), matrix("int32", k, n, 2)];
        expectElements(`[${m}, ${k}] by [${k}, ${n}]`, a.x.mul(b.x), productOf(m, k, n, a.at, b.at));
      }
    },
  },
  {
    name: "a matrix by a vector",
    run() {
      const [a, v] = [matrix("float32", 129, 257, 1), matrix("float32", 257, 1, 2)];
      expectElements("A·v", a.x.mul(v.x.reshape([257])), productOf(129, 257, 1, a.at, v.at));
    },
  },
  ...[10, 100, 1000].map((rows) => gramCheck("float32", rows)),
  gramCheck("float64", 100),
];
