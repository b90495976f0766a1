import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { onEachDevice } from "./harness/devices.ts";
import { costOf, expectArray, expectError, expectModel, upToSignOfZero, within } from "./harness/expectations.ts";
import { noise, wholeNumbers } from "./harness/inputs.ts";
import { type Layout, laidOut, MATRIX_LAYOUTS, place, VECTOR_LAYOUTS } from "./harness/layouts.ts";
import { Model } from "./model/array.ts";
import { type DType, epsilonOf, isFloat } from "./model/dtypes.ts";
import { apply } from "./model/elementwise.ts";
import { matmul } from "./model/products.ts";
import type { Shape } from "./model/shapes.ts";

const SIZES: [rows: number, depth: number, columns: number][] = [
  [1, 1, 1],
  [2, 3, 4],
  [1, 70, 33],
  [33, 70, 1],
  [33, 1, 35],
  [64, 64, 64],
  [67, 129, 45],
  [130, 515, 70],
  [100_000, 3, 3],
  [3, 100_000, 3],
  [3, 3, 20_001],
  [0, 3, 4],
  [3, 4, 0],
];

const BATCHES: [Shape, Shape][] = [
  [
    [5, 3, 4],
    [5, 4, 2],
  ],
  [
    [3, 33, 35],
    [3, 35, 37],
  ],
  [
    [3, 33, 35],
    [35, 37],
  ],
  [
    [33, 35],
    [3, 35, 37],
  ],
  [
    [2, 1, 17, 19],
    [3, 19, 18],
  ],
  [
    [70_001, 2, 2],
    [70_001, 2, 2],
  ],
  [[4, 3, 5], [5]],
  [[5], [2, 3, 5, 4]],
  [
    [0, 3, 4],
    [4, 2],
  ],
];

const expectProduct = (found: lw.NDArray, expected: Model) => expectModel(found, expected, "", upToSignOfZero);

onEachDevice((target) => {
  const { device, upload, pairs, sample, float, floats, dtypes } = target;

  function expectMatmul(dtype: DType, [left, right]: Shape[], layouts: Layout[] = ["contiguous", "contiguous"]): void {
    const [a, b] = [wholeNumbers(dtype, left, 1), wholeNumbers(dtype, right, 2)];
    expectProduct(laidOut(target, a, layouts[0]).matmul(laidOut(target, b, layouts[1])), matmul(a, b));
  }

  describe("mul", () => {
    const matrix = () => lw.array([1, 2, 3, 4, 5, 6], { shape: [2, 3], dtype: "float32", device });

    test.each([10, 100, 1000, 100_000])("gives Aᵀ·A for %i rows of float32, every time", (rows) => {
      const model = wholeNumbers("float32", [rows, 2]);
      const [a, expected] = [upload(model), matmul(model.transpose(), model)];
      for (let round = 0; round < 5; round++) expectProduct(a.transpose().mul(a), expected);
    });

    test("multiplies matrices and vectors, keeping float32 against plain lists", () => {
      expectArray(matrix().mul([[1], [10], [100]]), "float32", [[321], [654]]);
      expectArray(matrix().mul([1, 10, 100]), "float32", [321, 654]);
      expectArray(lw.mul([1, 10], matrix()), "float32", [41, 52, 63]);
    });

    test("scales by a number or a 0-d array, on either side", () => {
      const [v, two] = [matrix().get(0), lw.array(2, { dtype: "float32", device })];
      for (const scaled of [v.mul(2), lw.mul(2, v), v.mul(two), two.mul(v)]) expectArray(scaled, "float32", [2, 4, 6]);
    });

    test("gives the inner product of a transposed vector and a vector", () => {
      expectArray(matrix().get(0).transpose().mul(matrix().get(1)), "float32", 32);
    });

    test("refuses two plain vectors, or batches, and names the alternatives", () => {
      const [v, batch] = [matrix().get(0), lw.ones([2, 3, 3], { device })];
      for (const misuse of [() => v.mul(v), () => batch.mul(batch), () => matrix().mul(batch)]) {
        expectError(misuse, lw.ShapeError, "multiply", "matmul");
      }
    });

    test.each(floats)("does not copy a transposed or windowed matrix of %s", (dtype) => {
      const a = laidOut(target, wholeNumbers(dtype, [129, 67]), "windowed");
      const b = upload(wholeNumbers(dtype, [129, 45]));
      expect(costOf(() => a.transpose().mul(b).eval()).launches).toBe(1);
    });
  });

  describe("matmul", () => {
    test.each(pairs(SIZES, ["float32", "int32", float] as const, 2))("takes the sizes %j in %s", ([m, k, n], dtype) => {
      expectMatmul(dtype, [
        [m, k],
        [k, n],
      ]);
    });

    test.each(sample(dtypes, 5))("is exact for %s, wrapping where it must", (dtype) => {
      const draw = isFloat(dtype) ? wholeNumbers : noise;
      for (const depth of [2, 35]) {
        const [a, b] = [draw(dtype, [33, depth], 1), draw(dtype, [depth, 37], 2)];
        expectProduct(lw.matmul(upload(a), upload(b)), matmul(a, b));
      }
    });

    test.each([
      [2, 3, "float32"],
      [9, 16, "int32"],
    ] as const)("gives a %i×%i result from very long factors of %s", (m, n, dtype) => {
      const [a, b] = [wholeNumbers(dtype, [2 ** 17 + 37, m], 1), wholeNumbers(dtype, [2 ** 17 + 37, n], 2)];
      const [left, right] = [a.values, b.values];
      const expected = Model.from(dtype, [m, n], (flat) => {
        let sum = 0;
        for (let k = 0; k < a.shape[0]; k++)
          sum += Number(left[k * m + Math.floor(flat / n)]) * Number(right[k * n + (flat % n)]);
        return sum;
      });
      expectProduct(upload(a).T.matmul(upload(b)), expected);
    });

    test("of booleans is true however many terms are", () => {
      const ones = lw.ones([2, 256], { dtype: "bool", device });
      expectModel(ones.matmul(ones.T).astype("uint8"), Model.of("uint8", [1, 1, 1, 1], [2, 2]));
    });

    test("promotes its operands first", () => {
      const [a, b] = [noise("int8", [9, 35]), wholeNumbers("float32", [35, 11])];
      expectProduct(upload(a).matmul(upload(b)), matmul(a, b));
      expectProduct(upload(a).matmul(upload(a.astype("uint8")).T), matmul(a, a.astype("uint8").transpose()));
    });

    describe.each(["float32", "int32"] as const)("of %s", (dtype) => {
      test.each(pairs(MATRIX_LAYOUTS, MATRIX_LAYOUTS.toReversed()))("takes a %s and a %s matrix", (...layouts) => {
        expectMatmul(
          dtype,
          [
            [67, 129],
            [129, 45],
          ],
          layouts,
        );
      });
    });

    test.each(pairs(MATRIX_LAYOUTS, VECTOR_LAYOUTS))(
      "takes a %s matrix and a %s vector, either way round",
      (matrix, vector) => {
        expectMatmul(float, [[131, 257], [257]], [matrix, vector]);
        expectMatmul(float, [[131], [131, 257]], [vector, matrix]);
      },
    );

    test.each(sample(VECTOR_LAYOUTS, 2))("of two %s vectors is their inner product", (layout) => {
      for (const length of [1, 67, 70_001]) expectMatmul("float32", [[length], [length]], [layout, layout]);
    });

    test.each(pairs(BATCHES, ["float32", "int32"] as const))("broadcasts the batches %j of %s", (shapes, dtype) => {
      expectMatmul(dtype, shapes);
    });

    test.each(["transposed", "windowed", "reversed", "column-major"] as const)(
      "takes batches that are %s",
      (layout) => {
        expectMatmul(float, BATCHES[1], [layout, layout]);
      },
    );

    test("takes a matrix that repeats one row", () => {
      const [row, b] = [wholeNumbers("float32", [65]), wholeNumbers("float32", [65, 40], 2)];
      expectProduct(upload(row).broadcastTo([50, 65]).matmul(upload(b)), matmul(row.broadcastTo([50, 65]), b));
    });

    test.each(["float32", "int32"] as const)(
      "over no terms is zeros of %s, even in memory that was used before",
      (dtype) => {
        upload(noise(dtype, [40, 50])).dispose();
        expectMatmul(dtype, [
          [40, 0],
          [0, 50],
        ]);
      },
    );

    test("takes pending operands, and its result feeds further work and writes", () => {
      const [a, b] = [wholeNumbers("float32", [40, 50]), wholeNumbers("float32", [50, 45], 2)];
      const { base, view, modelBase, modelView } = place(target, wholeNumbers("float32", [40, 45], 3), "windowed");
      view.addAssign(upload(a).abs().matmul(upload(b).square()).negative());
      modelView.assign(apply("subtract", modelView, matmul(apply("abs", a), apply("square", b))));
      expectProduct(base, modelBase);
    });

    test.each(pairs(floats, [3, 130]))("uses every bit of %s, at order %i", (dtype, n) => {
      const [a, b] = [noise(dtype, [n, n], 1), noise(dtype, [n, n], 2)];
      // Rounding errors in n terms below 1 add up like a random walk. TF32 would be a hundred times further out.
      expectModel(upload(a).matmul(upload(b)), matmul(a, b), "", within(n * epsilonOf(dtype), 1));
    });

    test.each([2, 67])("spreads NaN and infinity through zeros to their own rows only, at order %i", (n) => {
      const a = Model.from("float32", [n, n], (flat) => (flat === n - 1 ? NaN : flat === n ? Infinity : 1));
      const b = Model.from("float32", [n, n], (flat) => flat % 2);
      expectProduct(upload(a).matmul(upload(b)), matmul(a, b));
    });
  });

  test("a standardised table gives its correlation matrix", () => {
    const rows = [
      [1, 10, 3],
      [2, 30, 2],
      [3, 20, 2],
      [4, 60, 1],
    ];
    const x = lw.array(rows, { device });
    const z = x.subtract(x.mean(0)).divide(x.std(0));
    const fromNumpy = [
      1.0, 0.8366600265340756, -0.9486832980505139, 0.8366600265340755, 1.0, -0.9449111825230679, -0.9486832980505138,
      -0.944911182523068, 1.0,
    ];
    expectModel(
      z.transpose().mul(z).divide(rows.length),
      Model.of(float, fromNumpy, [3, 3]),
      "",
      within(4.5 * epsilonOf(float)),
    );
  });
});
