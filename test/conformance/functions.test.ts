import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { onEachDevice } from "./harness/devices.ts";
import { type Agreement, costOf, expectArray, expectError, expectModel } from "./harness/expectations.ts";
import { combinations, noise } from "./harness/inputs.ts";
import { ROUNDED_MATH, upToRounding } from "./harness/random-functions.ts";
import { Model } from "./model/array.ts";
import { type DType, isFloat } from "./model/dtypes.ts";
import { range } from "./model/shapes.ts";

/** From text, for code that TypeScript or the linter would not let through. */
const written = (text: string): ((...args: unknown[]) => number) => new Function(`return ${text}`)();

onEachDevice(({ device, upload, sample, float, hasFloat64, operandsOf, upToFlushing }) => {
  const vector = (values: number[], dtype: DType = float) => lw.array(values, { dtype, device });

  describe("the result's dtype is the returned value's", () => {
    test.each(
      sample<[string, DType, DType]>(
        [
          ["(v) => v", "uint8", "uint8"],
          ["(v) => (v > 2 ? v : 0)", "uint8", "uint8"],
          ["(v) => (v > 2 ? v : -1)", "uint8", "int64"],
          ["(v) => v * 100", "int8", "int64"],
          ["(v) => v / 2", "int32", float],
          ["(v) => v << 30", "uint8", "int32"],
          ["(v) => -v >>> 0", "int32", "uint32"],
          ["(v) => ((v > 2 || v - 1) && v) === 0", "int32", "bool"],
          ["(v) => v > 2", "float32", "bool"],
          ["(v) => (v > 2) + (v > 1)", "float32", "int64"],
          ["(v) => Math.floor(v)", "int16", "int16"],
          ["(v) => Math.sqrt(v * v) * 0.5 + 1", "float32", "float32"],
          ["(v) => Math.fround(v)", float, "float32"],
          ["(v) => { let s = 0; for (let i = 0; i < 3; i++) s += v / 2; return s; }", "float32", "float32"],
          [
            "(v) => { let a = 0, b = 0; for (let i = 0; i < 3; i++) { a = b; b += 0.5; } return a + v; }",
            "int8",
            float,
          ],
          ["(v) => { let r; if (v > 2) r = v; else r = 0; return r; }", "int64", "int64"],
          ["(v) => { var r; if (v > 2) r = v; return r; }", "int32", float],
          ["(v) => { if (v > 2) return v; }", "int32", float],
          ["(v, w) => { if (w === undefined) w = 2; return v * w; }", "int32", "int64"],
          ["(v, w) => v * (w !== null && w !== void 0 ? w : 2)", "int32", "int64"],
          ["(v) => { let a = [v, 1]; a[v & 1] += 2; { let a = 1; a++; } return a[0]; }", "int32", "int64"],
          ["(v) => { let n = 0; switch (v) { case ++n: case (n += 2): n *= 10; } return n; }", "int32", "int64"],
        ],
        4,
      ),
    )("%s of %s is %s", (text, from, to) => {
      const values = [1, 2, 3, 100];
      expectModel(
        vector(values, from).map(written(text)),
        Model.of(
          to,
          values.map((v) => Number(written(text)(v))),
        ),
      );
    });

    test("float32 is rounded at each step, also beside a number passed in", () => {
      const model = noise("float32", [100]);
      const { fround } = Math;
      const expected = model.values.map((v) => fround(fround(Number(v) * fround(0.1)) + fround(0.7)));
      expectModel(
        upload(model).map((v, k) => v * 0.1 + k, 0.7),
        Model.of("float32", expected),
      );
    });

    test("64-bit integers are exact and wrap, and a remainder by zero is 0", () => {
      const x = lw.array([2n ** 62n + 1n, -7n], { device });
      const results = x.map((v) => [v + 2, v * 2, v >> 1, v % 0, BigInt(v) / 2n]);
      expect(results.map((each) => [...each.toTypedArray()])).toEqual([
        [2n ** 62n + 3n, -5n],
        [2n - 2n ** 63n, -14n],
        [2n ** 61n, -4n],
        [0n, 0n],
        [2n ** 61n, -3n],
      ]);
    });

    test("a hash of masked bigints is JavaScript's", () => {
      const hash = (v: number) => {
        const mixed = (BigInt(v) * 6364136223846793005n + 1442695040888963407n) & ((1n << 64n) - 1n);
        return mixed ^ (mixed >> 33n);
      };
      const values = range(40).map((i) => i - 20);
      expectModel(vector(values, "int32").map(hash), Model.of("uint64", values.map(hash)));
    });
  });

  describe("Math is JavaScript's", () => {
    const awkward = [0.49999999999999994, 2 ** 23 + 1, -0.5, 0.5, 2 ** 52 + 1, 2 ** 31, 2 ** 32 + 5, -27, 1000];
    const operands = Model.of(float, [...operandsOf(float).values, ...awkward, ...noise(float, [20]).values]);
    const check = (text: string, inputs: Model[], agreement?: Agreement) => {
      const code = written(text);
      const expected = inputs[0].values.map((_, i) => code(...inputs.map(({ values }) => values[i])));
      const found = lw.broadcast(code, ...inputs.map(upload));
      const dtype = isFloat(found.dtype) ? float : "int64";
      expectModel(found.astype(dtype), Model.of(dtype, expected), text, upToFlushing(agreement));
    };

    test.each(sample("abs ceil clz32 floor fround round sign sqrt trunc".split(" "), 2))("%s, exactly", (name) =>
      check(`(v) => Math.${name}(v)`, [operands]),
    );

    test.each(sample(ROUNDED_MATH, 2))("%s", (name) =>
      check(`(v) => Math.${name}(v)`, [operands], upToRounding(float)),
    );

    test.each(sample(["Math.min(a, b)", "Math.max(a, b)", "Math.imul(a, b)", "a % b", "a >>> b"], 1))(
      "%s, exactly",
      (call) => check(`(a, b) => ${call}`, combinations(operands, operands)),
    );

    test.each(
      sample(
        ["Math.atan2(a, b)", "Math.hypot(a, b, a)", "Math.pow(a, b)", "a ** 0.5", "a ** 3", "a ** -1", "a ** 0"],
        1,
      ),
    )("%s", (call) => check(`(a, b) => ${call}`, combinations(operands, operands), upToRounding(float)));

    test("the cube root of a cube is exact", () => {
      const greatest = hasFloat64 ? 1000 : 256;
      const roots = range(2 * greatest + 1).map((i) => i - greatest);
      expectArray(
        vector(roots).map((v) => Math.cbrt(v * v * v)),
        float,
        roots,
      );
    });
  });

  describe("cost", () => {
    const x = () => vector(range(1000)).eval();

    test("map fuses with the operations around it", () => {
      const y = x()
        .add(1)
        .map((v) => (v % 2 ? v : -v))
        .multiply(2);
      expect(costOf(() => y.eval()).launches).toBe(1);
      expectArray(
        y,
        float,
        range(1000).map((i) => 2 * (i % 2 ? -(i + 1) : i + 1)),
      );
    });

    test("a new number, or the same arrow function made again, compiles nothing", () => {
      const input = x();
      const run = (slope: number) => input.map((v, k) => v * k + 17, slope).eval();
      const kernelsFor = (work: () => unknown) => {
        const { kernelsCompiled, diskCacheHits } = costOf(work);
        return kernelsCompiled + diskCacheHits;
      };
      expect(kernelsFor(() => run(0.5))).toBe(1);
      expect(kernelsFor(() => expect([1.5, -2.25].map((slope) => run(slope).toTypedArray()[4])).toEqual([23, 8]))).toBe(
        0,
      );
    });

    test("one kernel computes all of a tuple or a record", () => {
      const [e, w] = [vector([4, 9]).eval(), vector([[1], [2]] as never).eval()];
      const cost = costOf(() => {
        const { slope, rest } = lw.broadcast(
          ({ e, w, dx }) => ({ slope: (e - w) / dx, rest: [e + w, e > 5] as const }),
          { e, w, dx: 2 },
        );
        expectArray(slope, float, [
          [1.5, 4],
          [1, 3.5],
        ]);
        expectArray(rest[0], float, [
          [5, 10],
          [6, 11],
        ]);
        expectArray(rest[1], "bool", [
          [false, true],
          [false, true],
        ]);
      });
      expect(cost.launches).toBe(1);
    });
  });

  test("a loop runs only on real elements, however the array ends and whatever it is fused into", () => {
    // It would never end on a zero.
    const collatz = (start: number) => {
      let steps = 0;
      for (let n = start; n !== 1; n = n % 2 ? 3 * n + 1 : n / 2) steps++;
      return steps;
    };
    for (const length of sample([1, 5, 37, 1003], 1)) {
      const values = range(length).map((i) => i + 1);
      expectArray(vector(values).map(collatz), "int64", values.map(collatz));
      expect(vector(values).map(collatz).sum().item()).toBe(values.map(collatz).reduce((a, b) => a + b));
    }
  });

  test("a helper may be handed another", () => {
    const twice = (f: (v: number) => number, v: number) => f(f(v));
    const y = vector([1, 2]).map(
      (v, outer, inner) => outer(inner, v) + outer((w) => w + v, 0),
      twice,
      (v: number) => v * 3,
    );
    expectArray(y, float, [11, 22]);
  });

  describe("what cannot be compiled is a CompileError", () => {
    test("a captured variable is named and underlined, with the fix", () => {
      const code = written("(v) => {\n  return v * slope;\n}");
      const frame = "line 2 |   return v * slope;\n       |              ^^^^^";
      expectError(
        () => vector([1]).map(code),
        lw.CompileError,
        /^map: "slope"/,
        "x.map((v, slope) => …, slope)",
        frame,
      );
    });

    test.each([
      ["((v) => v).bind(null)", "arrow function"],
      ["(v) => Math.random() * v", "Pass random numbers in"],
      ["function f(v) { return v < 1 ? 0 : f(v - 1); }", "write a loop"],
      ["(v) => { try { return v; } catch { return 0; } }", "Test for the condition"],
      ["(v) => [v, 1].map((w) => w)", "write a loop"],
      ["(v) => new Array(v)[0]", "must be a constant"],
      ["(v) => 'text'", "gives a string"],
      ["(v) => {}", "gives undefined"],
      ["async (v) => v", "async"],
      ["(v) => (v > 0 ? [v] : v)", "on one path"],
      ["(v) => { const a = { x: v }, b = v > 0 ? a : { x: 0 }; a.x++; return b.x; }", "Make new records"],
      ["(v) => { let r; if (v > 0) r = 1; return r ?? 5; }", "undefined on some paths"],
      ["(v) => (v > 0 ? 1 : undefined) === undefined", "undefined on some paths"],
      ["(v) => (v > 0 && v) === 0", "boolean on some paths"],
      ["(v) => [1, 2][v > 0]", "Number(…)"],
      ["(v) => isNaN(v)", "Number.isNaN"],
      ["(v) => { const w = 1; return (() => { const y = w; var w = v; return y + 1; })(); }", "is undefined"],
      ["(v) => BigInt(v) % 2n ** 64n", "Use a mask"],
      ["(v) => { let a = 0; switch (v) { case 0: let a = 1; case 1: a = 2; } return a; }", "before the switch"],
    ])("%s", (text, advice) => expectError(() => vector([1]).map(written(text)), lw.CompileError, advice));
  });

  describe("a failure on the device is a KernelError", () => {
    test("a throw gives its message and its line, and the device stays usable", () => {
      const root = (v: number) => {
        if (v < 0) throw new RangeError(`${v} has no root`);
        return Math.sqrt(v);
      };
      const failed = vector([4, -2.5, 9]).map(root).add(1);
      expectError(() => failed.toArray(), lw.KernelError, "-2.5 has no root", /line 2 \|.*throw new RangeError/);
      expectArray(vector([4, 9]).map(root), float, [2, 3]);
    });

    test("a throw keeps the loop that it guards from running", () => {
      const y = vector([3, Infinity]).map((n) => {
        if (n > 100) throw new Error("too many rounds");
        let total = 0;
        for (let i = 0; i < n; i++) total += Math.sqrt(i);
        return total;
      });
      expectError(() => y.toArray(), lw.KernelError, "too many rounds");
    });

    test("an index outside a local array", () => {
      expectError(
        () =>
          vector([0, 2])
            .map((v) => [5, 6][v])
            .toArray(),
        lw.KernelError,
        "index 2",
        "length 2",
      );
    });
  });
});
