import * as lw from "lanewise";
import { expect, expectTypeOf, test } from "vitest";
import { callFunction } from "./harness/calls.ts";
import { onEachDevice } from "./harness/devices.ts";
import { costOf, expectArray, expectError } from "./harness/expectations.ts";

onEachDevice(({ device, float, hasFloat64 }) => {
  const ints = (data: lw.ArrayData) => lw.array(data, { dtype: "int32", device });
  const grid = (...shape: number[]) =>
    lw
      .arange(
        shape.reduce((a, b) => a * b),
        { dtype: "int32", device },
      )
      .reshape(shape);

  test("joining takes views, pending values, empty arrays and plain data", () => {
    const x = grid(2, 2).eval();
    expectArray(lw.concat([x.T, x.multiply(10), lw.zeros([2, 0], { like: x }), [[7], [8]]], 1), "int32", [
      [0, 2, 0, 10, 7],
      [1, 3, 20, 30, 8],
    ]);
    expectArray(lw.vstack([x.T, x.T]).reshape([-1]), "int32", [0, 2, 1, 3, 0, 2, 1, 3]);
    expectArray(lw.stack([x.get(0, 1), x.get(1, 1), 0.5]), float, [1, 3, 0.5]);
    expectArray(lw.append(x, 9), "int32", [0, 1, 2, 3, 9]);
  });

  test("a list of arrays serves as data", () => {
    const x = grid(3);
    expectArray(lw.asarray([x, x.add(1)]), "int32", [
      [0, 1, 2],
      [1, 2, 3],
    ]);
    expectArray(lw.roll([x.max(), x.min(), 5], 1), "int32", [5, 2, 0]);
  });

  test("pending pieces are computed straight into place", () => {
    const x = grid(100).eval();
    expect(costOf(() => lw.concat([x.add(1), x.multiply(2)]).eval()).launches).toBe(2);
  });

  test("copies do not follow later writes, and views do", () => {
    const x = grid(4);
    const copies = [
      lw.concat([x]),
      lw.roll(x, 0),
      lw.tile(x, 1),
      lw.flatten(x),
      lw.meshgrid(x)[0],
      lw.asarray(x, { copy: true }),
    ];
    const views = [lw.ravel(x), lw.asarray(x), lw.split(x, 1)[0], lw.atleast1d(x), lw.broadcastArrays(x, 1)[0]];
    x.set(0, 9);
    expect([...copies, ...views].map((each) => each.item(0))).toEqual([0, 0, 0, 0, 0, 0, 9, 9, 9, 9, 9]);
  });

  test("a piece that has failed spoils the whole", () => {
    const x = grid(3);
    expectError(() => lw.concat([x, x.get(ints([7]))]).toArray(), lw.IndexError, "7");
    expectError(() => lw.roll(x.get(ints([0, 7])), 1).toArray(), lw.IndexError, "7");
  });

  test("roll wraps any shift, along many axes", () => {
    expectArray(lw.roll(grid(5), -(2 ** 40) - 1), "int32", [2, 3, 4, 0, 1]);
    const reversed = Array.from({ length: 32 }, (_, at) => 31 - at);
    expectArray(lw.roll(grid(2, 2, 2, 2, 2), 1, [0, 1, 2, 3, 4]).reshape([-1]), "int32", reversed);
    expect(lw.roll(grid(0, 3), 2, [0, 1]).shape).toEqual([0, 3]);
  });

  test("tile works up to the limit of rank", () => {
    const ones = new Array(31).fill(1);
    expect(
      lw
        .tile(grid(...ones, 2), 2)
        .reshape([-1])
        .toArray(),
    ).toEqual([0, 1, 0, 1]);
  });

  test("triangles drop NaN, and take any diagonal", () => {
    const x = lw.full([2, 2], Number.NaN, { dtype: "bfloat16", device });
    expectArray(lw.tril(x), "bfloat16", [
      [Number.NaN, 0],
      [Number.NaN, Number.NaN],
    ]);
    expectArray(lw.triu(x, 2 ** 40), "bfloat16", [
      [0, 0],
      [0, 0],
    ]);
  });

  test("differences of 64-bit integers are exact", () => {
    expectArray(lw.diff(lw.array([2n ** 60n, 2n ** 60n + 1n, 2n ** 60n + 4n], { device })), "int64", [1, 3]);
    expectArray(lw.diff(ints([1, 4, 9]), { n: 2, prepend: 0 }), "int32", [2, 2]);
    expect(lw.diff(grid(3), 1e9).shape).toEqual([0]);
  });

  test("flat positions go past 32 bits, and are checked wherever they are", () => {
    const shape = [2 ** 20, 2 ** 20];
    const pair = lw.unravelIndex(lw.array([2n ** 39n + 5n], { device }), shape);
    expect(pair.map((each) => each.toArray())).toEqual([[2 ** 19], [5]]);
    expectArray(lw.ravelMultiIndex(pair, shape), "int64", [2 ** 39 + 5]);
    expect(lw.unravelIndex(grid(3, 4).argmax(), [3, 4]).map(Number)).toEqual([2, 3]);
    expectError(() => lw.unravelIndex(ints([1, -1]), [3, 4])[0].toArray(), lw.IndexError, "unravelIndex", "-1", "12");
    expectError(() => lw.ravelMultiIndex([ints([0]), [4]], [3, 4]), lw.IndexError, "ravelMultiIndex", "4");
  });

  test("geomspace meets its ends exactly", () => {
    const x = lw.geomspace(-3, -7000, 5, { device });
    expect([x.item(0), x.item(4)]).toEqual([-3, -7000]);
    expect(x.item(2)).toBeCloseTo(-Math.sqrt(21000), 3);
  });

  test("vecdot conjugates its first operand", () => {
    const z = lw.array(
      [
        { re: 1, im: 2 },
        { re: 0, im: 3 },
      ],
      { dtype: "complex64", device },
    );
    expectArray(lw.vecdot(z, z), "complex64", { re: 14, im: 0 });
  });

  test("a new length compiles nothing", () => {
    const run = (n: number) =>
      [lw.concat([grid(n).eval(), grid(n).eval()]), lw.roll(grid(n).eval(), 4), lw.tril(grid(n, n))].map((each) =>
        each.eval(),
      );
    run(40);
    expect(costOf(() => run(48)).kernelsCompiled).toBe(0);
  });

  test("inspection knows the device's dtypes", () => {
    const info = lw.arrayNamespaceInfo();
    expect([lw.arrayApiVersion, info.capabilities()["max dimensions"]]).toEqual(["2025.12", 32]);
    expect(info.defaultDtypes({ device })["real floating"]).toBe(float);
    expect(info.dtypes({ device, kind: "complex floating" })).toEqual(
      hasFloat64 ? ["complex64", "complex128"] : ["complex64"],
    );
    expect(lw.resultType(grid(1), "float32")).toBe(float);
  });

  test("misuse names its cause", () => {
    const x = grid(2, 3);
    expectError(() => lw.concat(x, x), TypeError, "concat([a, b])");
    expectError(() => lw.concat([]), lw.ShapeError, "concat", "empty");
    expectError(() => lw.concat([x, x.T]), lw.ShapeError, "concat", "[3, 2]", "[2, 3]");
    expectError(() => lw.concat([x.sum()]), lw.ShapeError, "stack()");
    expectError(() => callFunction("stack", [x], { axsi: 0 }), TypeError, "axsi");
    expectError(() => lw.split(x, 2, 1), lw.ShapeError, "arraySplit");
    expectError(() => lw.roll(x, 0.5), TypeError, "roll", "whole");
    expectError(() => lw.tile(x, -1), RangeError, "tile");
    expectError(() => lw.asarray(x, { dtype: "int8", copy: false }), TypeError, "asarray", "copy");
    expectError(() => lw.tensordot(x, x, 1), lw.ShapeError, "tensordot", "[2, 3]");
    expectError(() => lw.vecdot(x, [1]), lw.ShapeError, "vecdot", "3 and 1");
    expectError(() => lw.geomspace(-1, 1, 3), RangeError, "geomspace", "sign");
    expectError(() => lw.finfo(x), lw.DTypeError, "iinfo");
  });
});

test("bfloat16 has its limits, and 64-bit limits are bigints", () => {
  expect(lw.finfo("bfloat16")).toMatchObject({
    bits: 16,
    eps: 2 ** -7,
    max: 255 * 2 ** 120,
    smallestNormal: 2 ** -126,
  });
  expect(lw.iinfo("uint64").max).toBe(18446744073709551615n);
});

test("several dtypes promote to the narrowest that holds them all", () => {
  const dtypes = ["int8", "uint16", "float32"] as const;
  expect(lw.resultType(...dtypes)).toBe("float32");
  expect(lw.concat(dtypes.map((dtype) => lw.zeros(1, { dtype, device: "cpu" }))).dtype).toBe("float32");
});

test("dtypes flow through lists of arrays", () => {
  const [bytes, floats] = [
    lw.zeros(2, { dtype: "int8", device: "cpu" }),
    lw.zeros(2, { dtype: "float32", device: "cpu" }),
  ];
  const joined = [
    lw.concat([bytes, floats], 0),
    lw.meshgrid(bytes, floats, { indexing: "ij" })[1],
    lw.vstack([bytes], { dtype: "float32" }),
  ] as const;
  expectTypeOf(joined).toEqualTypeOf<readonly [lw.NDArray<"float32">, lw.NDArray<"float32">, lw.NDArray<"float32">]>();
  expectTypeOf(lw.stack(lw.split(bytes, 2), { axis: 1 }).dtype).toEqualTypeOf<"int8">();
  expectTypeOf(lw.einsum("i,i", bytes, floats).dtype).toEqualTypeOf<"float32">();
  expectTypeOf(lw.gradient(floats, 0.5, { axis: 0 }).dtype).toEqualTypeOf<"float32">();
  expectTypeOf(lw.trapezoid(floats, { dx: 2 }).dtype).toEqualTypeOf<"float32">();
  expect(joined.map((each) => each.dtype)).toEqual(["float32", "float32", "float32"]);
});
