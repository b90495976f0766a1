import * as lw from "lanewise";
import { describe, test } from "vitest";
import { onEachDevice } from "./harness/devices.ts";
import { expectModel } from "./harness/expectations.ts";
import { noise } from "./harness/inputs.ts";
import { type Layout, laidOut, MATRIX_LAYOUTS, VECTOR_LAYOUTS } from "./harness/layouts.ts";
import type { DType } from "./model/dtypes.ts";
import { apply, where } from "./model/elementwise.ts";
import { range, type Shape } from "./model/shapes.ts";

/** Around the widths of vectors, unrolled loops, thread groups and tasks. */
const LENGTHS = [...range(71), 255, 256, 257, 1023, 1024, 1025, 70_001];

/** Around the sides of tiles. */
const MATRICES = [
  [2, 3],
  [1, 70],
  [70, 1],
  [31, 33],
  [32, 32],
  [33, 65],
  [64, 128],
  [257, 130],
  [3, 1025],
  [1025, 3],
  [0, 40],
];

const BROADCASTS: [Shape, Shape][] = [
  [[67, 33], [33]],
  [
    [67, 33],
    [67, 1],
  ],
  [
    [67, 1],
    [1, 33],
  ],
  [[20_001, 3], [3]],
  [
    [3, 20_001],
    [3, 1],
  ],
  [[1025], []],
  [[], []],
  [
    [4, 1, 5, 1],
    [3, 1, 17],
  ],
  [
    [2, 1, 2, 1, 2, 1, 2, 1, 3],
    [3, 1, 2, 1, 2, 1, 2, 1],
  ],
  [
    [0, 3],
    [1, 3],
  ],
  [[2, 1], [0]],
];

const PERMUTATIONS: [Shape, Shape][] = [
  [
    [3, 33, 65],
    [0, 2, 1],
  ],
  [
    [33, 3, 65],
    [2, 1, 0],
  ],
  [
    [33, 34, 5],
    [1, 0, 2],
  ],
  [
    [2, 35, 3, 37],
    [3, 0, 2, 1],
  ],
  [
    [2, 3, 2, 3, 2, 3, 2, 3],
    [7, 5, 3, 1, 6, 4, 2, 0],
  ],
  [range(12).map(() => 2), range(12).reverse()],
];

onEachDevice((target) => {
  const { upload, pairs, float, hasFloat64 } = target;

  function expectDifference(dtype: DType, [left, right]: Shape[], [leftLayout, rightLayout]: Layout[]): void {
    const [a, b] = [noise(dtype, left, 1), noise(dtype, right, 2)];
    const found = laidOut(target, a, leftLayout).subtract(laidOut(target, b, rightLayout));
    expectModel(found, apply("subtract", a, b), `shapes [${left}] and [${right}]`);
  }

  describe("vectors", () => {
    const oneOfEachWidth = ["float32", "uint8", hasFloat64 ? "float64" : "int64", "int16"] as const;

    test.each(pairs(VECTOR_LAYOUTS, oneOfEachWidth, 2))("that are %s, of %s, work at every length", (layout, dtype) => {
      for (const length of LENGTHS) expectDifference(dtype, [[length], [length]], [layout, "contiguous"]);
    });

    test.each(VECTOR_LAYOUTS)("that are both %s work when split into many tasks", (layout) => {
      expectDifference("float32", [[400_003], [400_003]], [layout, layout]);
    });

    test.each(VECTOR_LAYOUTS)("that are %s mix elements of different widths in one kernel", (layout) => {
      for (const length of [1, 15, 16, 17, 67, 1025]) {
        const models = [noise("bool", [length]), noise("int16", [length]), noise(float, [length])];
        const [condition, a, b] = models.map((model) => laidOut(target, model, layout));
        const expected = apply("less", where(models[0], models[1], models[2]), models[1]);
        expectModel(lw.where(condition, a, b).less(a), expected, `length ${length}`);
      }
    });
  });

  describe("matrices", () => {
    test.each(pairs(MATRIX_LAYOUTS, MATRIX_LAYOUTS.toReversed()))(
      "that are %s and %s combine in every shape",
      (...layouts) => {
        for (const shape of MATRICES) expectDifference("float32", [shape, shape], layouts);
      },
    );

    test.each(["bool", "int16", "float32", "int64"] as const)("of %s are transposed in tiles", (dtype) => {
      for (const shape of [...MATRICES.slice(3, 8), [515, 601]]) {
        const model = noise(dtype, shape);
        expectModel(upload(model).T.copy(), model.transpose(), `shape [${shape}]`);
      }
    });

    test("that are transposed combine with broadcast rows and columns", () => {
      const [x, row, column] = [noise(float, [70, 45]), noise(float, [70], 2), noise(float, [45, 1], 3)];
      const expected = apply("multiply", apply("subtract", x.transpose(), row), column);
      expectModel(upload(x).T.subtract(upload(row)).multiply(upload(column)), expected);
    });
  });

  test.each(pairs(BROADCASTS, ["contiguous", "reversed", "strided"] as const))(
    "the shapes %j broadcast when %s",
    (shapes, layout) => expectDifference("float32", shapes, [layout, layout]),
  );

  test.each(PERMUTATIONS)("the shape %j, permuted by %j, combines with a row-major array", (shape, axes) => {
    const a = noise("int32", shape);
    const b = noise("int32", a.transpose(axes).shape, 2);
    expectModel(upload(a).transpose(axes).subtract(upload(b)), apply("subtract", a.transpose(axes), b));
  });
});
