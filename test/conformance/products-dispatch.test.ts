import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { FULL, floatOf, kindOf, onEachDevice } from "./harness/devices.ts";
import { expectError } from "./harness/expectations.ts";

// Elements are small whole numbers, so every product is exact in any order, and plain loops give the expected values.

const entries = (rows, columns, element) =>
  Array.from({ length: rows }, (_, i) => Array.from({ length: columns }, (_, j) => element(i, j)));
const small = (i, j, seed) => ((i * 7 + j * 13 + seed * 5 + ((i * j) % 11)) % 5) - 2;
const matrix = (rows, columns, seed) => entries(rows, columns, (i, j) => small(i, j, seed));
const flipped = (x) => entries(x[0].length, x.length, (i, j) => x[j][i]);
const times = (a, b) => entries(a.length, b[0].length, (i, j) => a[i].reduce((sum, x, k) => sum + x * b[k][j], 0));
const combined = (a, b, combine) => entries(a.length, a[0].length, (i, j) => combine(a[i][j], b[i][j]) + 0);
const valuesIn = (x) => x.add(0).toArray();

onEachDevice(({ device }) => {
  const kind = kindOf(device);
  const array = (data, dtype = "float32") => lw.array(data, { dtype, device });
  /** The first goes to generated code on the CPU, and the second to BLAS, on several threads. */
  const sizes =
    kind === "cpu" || FULL
      ? [
          [20, 9, 18],
          [130, 90, 112],
        ]
      : [[20, 9, 18]];

  /** Dropped temporaries count too, since nothing collects them at these sizes. */
  function extraBytes(work) {
    const before = lw.stats().liveBytes;
    const held = work();
    lw.synchronize();
    return [lw.stats().liveBytes - before, held];
  }

  describe.each(sizes)("a product of %i×%i×%i", (m, k, n) => {
    const [a, b, c] = [matrix(m, k, 1), matrix(k, n, 2), matrix(m, n, 3)];
    const p = times(a, b);

    test.each([
      ["c.assign(p)", (c, p) => c.assign(p), (_, p) => p],
      ["c.assign(2p)", (c, p) => c.assign(p.multiply(2)), (_, p) => 2 * p],
      ["c.assign(-2p)", (c, p) => c.assign(p.multiply(-2)), (_, p) => -2 * p],
      ["c.addAssign(p)", (c, p) => c.addAssign(p), (c, p) => c + p],
      ["c.subtractAssign(3p)", (c, p) => c.subtractAssign(lw.multiply(3, p)), (c, p) => c - 3 * p],
      ["c.assign(c/2 + p)", (c, p) => c.assign(c.multiply(0.5).add(p)), (c, p) => c / 2 + p],
      ["c.assign(p - c)", (c, p) => c.assign(p.subtract(c)), (c, p) => p - c],
      ["c.multiplyAssign(p)", (c, p) => c.multiplyAssign(p), (c, p) => c * p],
    ])("is right in %s, for each kind of target", (_, write, combine) => {
      const wide = lw.full([m + 2, 2 * n + 1], 7, { dtype: "float32", device }).eval();
      const targets = {
        whole: lw.empty([m, n], { dtype: "float32", device }),
        transposed: lw.empty([n, m], { dtype: "float32", device }).T,
        block: wide.get("1:-1", `1:${n + 1}`),
        strided: lw.empty([m, 2 * n], { dtype: "float32", device }).get(":", "::2"),
      };
      for (const [name, target] of Object.entries(targets)) {
        target.assign(array(c));
        write(target, array(a).mul(array(b)));
        expect(valuesIn(target), name).toEqual(combined(c, p, combine));
      }
      const outside = [wide.get(0), wide.get(-1), wide.get(":", 0), wide.get(":", `${n + 1}:`)];
      expect(outside.map((part) => part.equal(7).all())).toEqual([true, true, true, true]);
    });

    test("takes no memory beside its result", () => {
      const [x, y, z] = [a, b, c].map((data) => array(data));
      const [result] = extraBytes(() => z.copy().eval());
      expect(extraBytes(() => z.assign(x.mul(y)))[0]).toBeLessThanOrEqual(0);
      expect(extraBytes(() => z.addAssign(x.mul(y).multiply(2)))[0]).toBeLessThanOrEqual(0);
      expect(extraBytes(() => z.add(x.mul(y).multiply(2)).eval())[0]).toBeLessThanOrEqual(Math.max(result, 4 * m * n));
      const { launches } = lw.stats();
      z.subtractAssign(x.mul(y));
      expect(lw.stats().launches - launches).toBe(1);
      expect(valuesIn(z)).toEqual(combined(p, p, (value) => 2 * value));
    });

    test("is right when the target overlaps a factor", () => {
      const square = matrix(n, n, 4);
      const z = array(c);
      z.assign(z.mul(array(square)));
      expect(valuesIn(z)).toEqual(combined(times(c, square), c, (value) => value));
      const s = array(square);
      s.addAssign(s.mul(s.T));
      expect(valuesIn(s)).toEqual(combined(square, times(square, flipped(square)), (x, y) => x + y));
      const both = array([...square, ...square]);
      both.get(`3:${n + 3}`).assign(both.get(`:${n}`).mul(both.get(`${n}:`)));
      expect(valuesIn(both.get(`3:${n + 3}`))).toEqual(combined(times(square, square), square, (value) => value));
    });

    test("keeps its own value, and its operands' as of the call, when it is folded into another", () => {
      const [x, y, z] = [a, b, c].map((data) => array(data));
      const product = x.mul(y);
      const sum = z.add(product.multiply(2));
      for (const operand of [x, y, z]) operand.assign(0);
      expect(valuesIn(sum.eval())).toEqual(combined(c, p, (c, p) => c + 2 * p));
      expect(valuesIn(product)).toEqual(combined(p, p, (value) => value));
    });

    test("takes a broadcast addend, and further elementwise work", () => {
      const product = () => array(a).mul(array(b));
      expect(valuesIn(product().add(array(c[0])).eval())).toEqual(entries(m, n, (i, j) => p[i][j] + c[0][j]));
      expect(valuesIn(product().add(1).abs())).toEqual(combined(p, p, (value) => Math.abs(value + 1)));
      expect(valuesIn(product().add(product()).eval())).toEqual(combined(p, p, (x, y) => x + y));
    });

    test("times zero keeps its NaNs, and times −1 turns the sign of its zeros", () => {
      const product = (value) =>
        lw.full([m, k], value, { dtype: "float32", device }).mul(lw.ones([k, n], { dtype: "float32", device }));
      expect(product(Number.NaN).multiply(0).eval().isnan().all()).toBe(true);
      expect(product(0).multiply(-1).eval().signbit().all()).toBe(true);
    });

    test("of a matrix and its transpose is whole and symmetric", () => {
      const x = array(b);
      const expected = times(flipped(b), b);
      expect(valuesIn(x.T.mul(x))).toEqual(combined(expected, expected, (value) => value));
      const y = array(flipped(b));
      const target = lw.zeros([n + 1, n + 3], { dtype: "float32", device }).eval();
      target.get("1:", "3:").assign(y.mul(y.T).multiply(2));
      expect(valuesIn(target.get("1:", "3:"))).toEqual(combined(expected, expected, (value) => 2 * value));
    });

    test.each(floatOf(device) === "float64" ? ["complex64", "complex128"] : ["complex64"])(
      "of %s takes conjugates",
      (dtype) => {
        const [ai, bi] = [matrix(m, k, 5), matrix(k, n, 6)];
        const complex = (re, im) => entries(re.length, re[0].length, (i, j) => ({ re: re[i][j], im: im[i][j] }));
        const forms = {
          plain: [1, (re, im) => array(complex(re, im), dtype)],
          conjugated: [-1, (re, im) => array(complex(re, im), dtype).conj()],
          adjoint: [-1, (re, im) => array(complex(flipped(re), flipped(im)), dtype).conj().T],
          "transposed, then conjugated": [-1, (re, im) => array(complex(flipped(re), flipped(im)), dtype).T.conj()],
        };
        const [ii, ri, ir] = [times(ai, bi), times(a, bi), times(ai, b)];
        for (const [left, right] of [
          ["plain", "adjoint"],
          ["adjoint", "conjugated"],
          ["transposed, then conjugated", "plain"],
        ]) {
          const [[s, makeA], [t, makeB]] = [forms[left], forms[right]];
          const result = makeA(a, ai).mul(makeB(b, bi)).eval();
          expect(valuesIn(result.real()), `${left} by ${right}`).toEqual(combined(p, ii, (x, y) => x - s * t * y));
          expect(valuesIn(result.imag()), `${left} by ${right}`).toEqual(combined(ri, ir, (x, y) => t * x + s * y));
        }
        const [x, y] = [forms.adjoint[1](a, ai), forms.plain[1](b, bi)];
        const { launches } = lw.stats();
        x.mul(y).eval();
        expect(lw.stats().launches - launches).toBe(1);
      },
    );

    test.each(["float16", "bfloat16"])("of %s is rounded once", (dtype) => {
      const [x, y] = [a, b].map((data) => data.map((row) => row.map((value) => value + 9)));
      const result = array(x, dtype).mul(array(y, dtype));
      expect(result.dtype).toBe(dtype);
      expect(result.toArray()).toEqual(array(times(x, y)).astype(dtype).toArray());
    });

    test("with a vector is right on either side, and into a strided target", () => {
      const column = b.map((row) => [row[0]]);
      for (const x of [array(a), array(flipped(a)).T]) {
        const target = lw.zeros([m, 3], { dtype: "float32", device }).eval();
        target.get(":", 1).assign(x.mul(array(b).get(":", 0)));
        expect(valuesIn(target)).toEqual(times(a, column).map(([value]) => [0, value + 0, 0]));
      }
      for (const y of [array(b), array(flipped(b)).T])
        expect(valuesIn(array(a[0]).matmul(y))).toEqual(p[0].map((value) => value + 0));
    });

    test("broadcasts batch axes that no one stride describes", () => {
      const [lefts, rights] = [[1, 2].map((seed) => matrix(m, k, seed)), [3, 4, 5].map((seed) => matrix(k, n, seed))];
      const expected = lefts.map((x) => rights.map((y) => combined(times(x, y), p, (value) => value)));
      expect(valuesIn(array(lefts).get(":", null).matmul(array(rights)))).toEqual(expected);
    });
  });

  test.each([
    [3, 3, 3],
    [4, 4, 4],
    [5, 7, 6],
    [16, 300, 11],
    [9, 2, 1],
  ])("a stack of %i×%i×%i products is right", (m, k, n) => {
    const count = kind === "cpu" ? Math.ceil(2e5 / (m * k * n)) : 3;
    const [lefts, rights] = [
      [m, k],
      [k, n],
    ].map(([rows, columns], side) => Array.from({ length: count }, (_, at) => matrix(rows, columns, at + side)));
    const expected = lefts.map((x, at) => times(x, rights[at]).map((row) => row.map((value) => value + 0)));
    expect(valuesIn(array(lefts).matmul(array(rights)))).toEqual(expected);
    expect(valuesIn(array(lefts).matmul(array(rights.map(flipped)).matrixTranspose()))).toEqual(expected);
  });

  test("TF32 is an option, which must be a boolean", () => {
    const x = array(matrix(20, 20, 1));
    expect(valuesIn(x.mul(x, { tf32: true }))).toEqual(valuesIn(lw.matmul(x, x)));
    expectError(() => x.matmul(x, { tf32: 1 }), TypeError, "matmul", "tf32");
    expectError(() => x.mul(x, { fast: true }), TypeError, "mul", "fast");
  });

  test("explain names the routine", () => {
    const filled = (shape, dtype = "float32") => lw.ones(shape, { dtype, device }).eval();
    const [x, v] = [filled([256, 256]), filled([256])];
    expect(lw.explain(v.matmul(v))).toMatch(/^\/\/ dot in generated code/);
    expect(lw.explain(x.mul(v))).toMatch(/^\/\/ (gemv in |gemm in MPS)/);
    expect(lw.explain(x.mul(x))).toMatch(/^\/\/ gemm in .*float32, 256×256 by 256×256/);
    expect(lw.explain(filled([5, 40, 40]).matmul(filled([5, 40, 40])))).toMatch(/^\/\/ batched gemm in /);
    expect(lw.explain(filled([40, 40], "int32").mul(filled([40, 40], "int32")))).toMatch(
      /^\/\/ gemm in generated code/,
    );
    expect(lw.explain(x.add(x.mul(x).multiply(2)))).toMatch(/gemm in .*times 2, added to the result/);
    expect(lw.explain(filled([64, 64], "float16").mul(filled([64, 64], "float16")))).toMatch(/^\/\/ gemm in /);
    const hasBlas = kind === "cpu" && lw.explain(x.mul(x)).includes("BLAS");
    if (hasBlas) expect(lw.explain(x.T.mul(x))).toMatch(/^\/\/ syrk in \w*BLAS/);
  });
});
