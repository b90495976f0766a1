import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { onEachDevice } from "./harness/devices.ts";
import { expectError } from "./harness/expectations.ts";
import { randomSource } from "./harness/inputs.ts";

const { linalg } = lw;

const adjoint = (x: lw.NDArray) => lw.conj(x).matrixTranspose();
const scaled = (x: lw.NDArray, values: lw.NDArray) => x.multiply(values.expandDims(-2));
const hilbert = (n: number) =>
  Array.from({ length: n }, (_, i) => Array.from({ length: n }, (_, j) => 1 / (i + j + 1)));

/** The functions of one square matrix. */
const UNARY = "cholesky cond det eig eigh eigvals eigvalsh expm inv lu matrixRank pinv qr slogdet svd svdvals".split(
  " ",
);
const BINARY = ["solve", "solveTriangular", "lstsq"];

function resultsOf(name: string, ...args: unknown[]): lw.NDArray[] {
  const result = linalg[name](...args);
  return result instanceof lw.NDArray ? [result] : Object.values(result);
}

onEachDevice(({ device, float }) => {
  const complex = float === "float64" ? "complex128" : "complex64";
  const { eps } = lw.finfo(float);
  const array = (data: lw.ArrayData, dtype: lw.DType = float) => lw.array(data, { device, dtype });

  function noise(shape: number[], dtype: lw.DType = float, seed = 1): lw.NDArray {
    const source = randomSource(seed);
    const count = shape.reduce((a, b) => a * b, dtype === complex ? 2 : 1);
    const Floats = float === "float64" ? Float64Array : Float32Array;
    const parts = Floats.from({ length: count }, () => source.integer(-1000, 1000) / 1000);
    return lw.fromBuffer(parts, dtype, { device }).reshape(shape);
  }

  /** Every element is within so many roundings of the greatest expected one, or of 1. */
  function expectNear(actual: lw.NDArray, expected: lw.ArrayData, ulps: number): void {
    const wanted = lw
      .array(expected, { device: "cpu", dtype: actual.dtype })
      .broadcastTo(actual.shape)
      .toTypedArray() as Float64Array;
    const found = actual.toTypedArray() as Float64Array;
    const scale = wanted.reduce((most, each) => Math.max(most, Math.abs(each)), 1);
    const error = found.reduce((most, each, at) => Math.max(most, Math.abs(each - wanted[at])), 0);
    expect(error).toBeLessThanOrEqual(ulps * eps * scale);
  }

  function expectSmallResiduals(a: lw.NDArray): void {
    const [m, n] = a.shape.slice(-2);
    const ulps = 8 * Math.max(m, n);
    const { Q, R } = linalg.qr(a, "complete");
    expectNear(Q.matmul(R), a, ulps);
    expectNear(adjoint(Q).matmul(Q), lw.eye(m, { device }), ulps);
    const { P, L, U } = linalg.lu(a);
    expectNear(P.matmul(L.matmul(U)), a, ulps);
    const parts = linalg.svd(a, { fullMatrices: false });
    // LAPACK's iteration drops elements of up to about 50 roundings.
    expectNear(scaled(parts.U, parts.S).matmul(parts.Vh), a, ulps + 50);
    const gram = a.matmul(adjoint(a)).add(lw.eye(m, { like: a }));
    const factor = linalg.cholesky(gram);
    expectNear(factor.matmul(adjoint(factor)), gram, ulps);
    const { eigenvalues, eigenvectors } = linalg.eigh(gram);
    expectNear(scaled(eigenvectors, eigenvalues).matmul(adjoint(eigenvectors)), gram, ulps);
    expectNear(gram.matmul(linalg.solve(gram, a)), a, 4 * ulps);
    expectNear(factor.matmul(linalg.solveTriangular(factor, a, { lower: true })), a, ulps);
  }

  describe("residuals are small", () => {
    test("for a stack of tall complex matrices", () => expectSmallResiduals(noise([2, 7, 4], complex)));
    test("for a wide view", () => expectSmallResiduals(noise([12, 9]).T.get("::-2")));
    test("for an ill-conditioned matrix", () => expectSmallResiduals(array(hilbert(12))));
    test("for many small matrices", () => expectSmallResiduals(noise([257, 3, 3])));
    test.runIf(device === "cpu")("for the largest matrices that a thread holds", () => {
      expectSmallResiduals(noise([300, 8, 8]));
      expectSmallResiduals(noise([300, 4, 4], complex));
    });
    test.runIf(device === "cpu")("on the library's threads, and in a batch on ours", () => {
      expectSmallResiduals(noise([500, 330]));
      expectSmallResiduals(noise([37, 40, 40], complex));
    });
    test("for a nearly singular system", () => {
      const a = array(hilbert(float === "float64" ? 11 : 6));
      const b = a.sum(1);
      expectNear(a.matmul(linalg.solve(a, b)), b, 32);
      expectNear(a.matmul(linalg.lstsq(a, b, { rcond: 0 }).x), b, 32);
    });
  });

  describe("known answers", () => {
    const a = [
      [1, 2],
      [3, 4],
    ];

    test("of a small matrix", () => {
      expectNear(
        linalg.inv(array(a)),
        [
          [-2, 1],
          [1.5, -0.5],
        ],
        8,
      );
      expectNear(linalg.det(array(a)), -2, 4);
      expectNear(linalg.cond(array(a), 1), 21, 16);
      expectNear(
        linalg.matrixPower(array(a), -2),
        [
          [5.5, -2.5],
          [-3.75, 1.75],
        ],
        16,
      );
      expect(linalg.lu(array(a), { pIndices: true }).P.toArray()).toEqual([1, 0]);
    });

    test("of 1×1 matrices", () => {
      const x = array([[4]]);
      const answers = {
        cholesky: 2,
        cond: 1,
        det: 4,
        eigvals: 4,
        eigvalsh: 4,
        expm: Math.exp(4),
        inv: 0.25,
        pinv: 0.25,
        svdvals: 4,
      };
      for (const [name, answer] of Object.entries(answers)) expectNear(linalg[name](x), answer, 2);
      for (const name of BINARY) expectNear(resultsOf(name, x, [2])[0], 0.5, 2);
    });

    test("a rotation has conjugate eigenpairs", () => {
      const rotation = array([
        [0, -1, 0],
        [1, 0, 0],
        [0, 0, 2],
      ]);
      const { eigenvalues, eigenvectors } = linalg.eig(rotation);
      expectNear(eigenvalues, [{ re: 0, im: 1 }, { re: 0, im: -1 }, 2], 4);
      expectNear(rotation.matmul(eigenvectors), scaled(eigenvectors, eigenvalues), 4);
      expectNear(linalg.vectorNorm(eigenvectors, { axis: 0 }), 1, 4);
    });

    test("a deficient matrix has the shortest solution", () => {
      const ones = lw.ones([3, 2], { device });
      const { x, residuals, rank, s } = linalg.lstsq(ones, [1, 2, 3]);
      expectNear(x, [1, 1], 8);
      expectNear(s, [Math.sqrt(6), 0], 8);
      expect([rank.item(), residuals.shape, linalg.matrixRank(ones).item()]).toEqual([1, [0], 1]);
      expectNear(linalg.pinv(ones), 1 / 6, 8);
    });

    test("least squares takes stacks, which broadcast", () => {
      const { x, residuals, rank } = linalg.lstsq(
        array([
          [1, 0],
          [1, 1],
          [1, 2],
        ]),
        array([
          [[1], [3], [5]],
          [[0], [3], [0]],
        ]),
      );
      expectNear(
        x,
        [
          [[1], [2]],
          [[1], [0]],
        ],
        16,
      );
      expectNear(residuals, [[0], [6]], 16);
      expect(rank.toArray()).toEqual([2, 2]);
    });

    test("a tolerance may differ between matrices", () => {
      const x = array([
        [1, 0],
        [0, 0.25],
      ]);
      expect(linalg.matrixRank(x, { rtol: [0.1, 0.5] }).toArray()).toEqual([2, 1]);
      expect(linalg.matrixRank(x, { tol: 0.5 }).item()).toBe(1);
      expectNear(
        linalg.pinv(x, { rtol: [0.1, 0.5] }),
        [
          [
            [1, 0],
            [0, 4],
          ],
          [
            [1, 0],
            [0, 0],
          ],
        ],
        4,
      );
    });

    test("a determinant survives factors whose partial products overflow", () => {
      const big = lw.finfo(float).max ** 0.75;
      const x = lw.diag(array([big, -big, 1 / big, 1 / big]));
      expectNear(linalg.det(x), -1, 4 * Math.log(big));
      expect(linalg.slogdet(x).sign.item()).toBe(-1);
    });

    test("expm scales each matrix of a stack on its own", () => {
      const angles = [0, 0.001, 3, 100];
      const generators = array(
        angles.map((t) => [
          [0, -t],
          [t, 0],
        ]),
      );
      expectNear(
        linalg.expm(generators),
        angles.map((t) => [
          [Math.cos(t), -Math.sin(t)],
          [Math.sin(t), Math.cos(t)],
        ]),
        200,
      );
    });

    test("expm keeps the slow rate of a stiff triangular matrix", () => {
      const [fast, left] = [1e20, 1 / Math.E];
      const chain = array([
        [-fast, 0, 0],
        [fast, -1, 0],
        [0, 1, 0],
      ]);
      const decayed = array([
        [0, 0, 0],
        [left, left, 0],
        [1 - left, 1 - left, 1],
      ]);
      const [zeros, ones] = [lw.zeros([3, 3], { like: chain }), lw.ones([3, 3], { like: chain })];
      const identity = lw.eye(3, { like: chain });
      const stack = lw.stack([chain, chain.transpose(), zeros, ones.multiply(-8)]);
      const expected = lw.stack([decayed, decayed.transpose(), identity, identity.add(Math.expm1(-24) / 3)]);
      expectNear(linalg.expm(chain), decayed, 64);
      expectNear(linalg.expm(stack), expected, 64);
      expectNear(linalg.expm(stack.astype(complex)), expected, 64);
    });

    test("expm keeps the diagonal of a matrix with a huge corner", () => {
      const result = linalg.expm(
        array([
          [1, 1e8],
          [0, -1],
        ]),
      );
      expectNear(
        result.divide([
          [1, 1e8],
          [1, 1],
        ]),
        [
          [Math.E, Math.sinh(1)],
          [0, 1 / Math.E],
        ],
        8,
      );
      expectNear(
        linalg.expm(
          array([
            [-1e30, 0],
            [0, -1e30],
          ]),
        ),
        0,
        0,
      );
    });
  });

  test("empty matrices and empty stacks have results of the right shapes", () => {
    const zeros = (...shape: number[]) => lw.zeros(shape, { device });
    const shapes = (name: string, ...args: unknown[]) => resultsOf(name, ...args).map((x) => x.eval().shape);
    for (const name of UNARY) for (const shape of shapes(name, zeros(0, 2, 2))) expect(shape[0], name).toBe(0);
    for (const name of ["cholesky", "expm", "inv", "pinv"]) expect(shapes(name, zeros(2, 0, 0))).toEqual([[2, 0, 0]]);
    for (const name of ["eig", "eigh"]) expect(shapes(name, zeros(0, 0))).toEqual([[0], [0, 0]]);
    for (const name of BINARY) {
      expect(shapes(name, zeros(0, 0), zeros(0, 3))[0]).toEqual([0, 3]);
      expect(shapes(name, lw.eye(2, { device }), zeros(2, 0))[0]).toEqual([2, 0]);
      expect(shapes(name, lw.eye(2, { device }), zeros(0, 2, 1))[0]).toEqual([0, 2, 1]);
    }
    expect(linalg.det(zeros(2, 0, 0)).toArray()).toEqual([1, 1]);
    expect(linalg.matrixRank(zeros(3, 0)).item()).toBe(0);
    expect(linalg.lstsq(zeros(0, 2), zeros(0)).x.toArray()).toEqual([0, 0]);
    const tall = zeros(2, 0);
    for (const square of [linalg.svd(tall).U, linalg.qr(tall, "complete").Q, linalg.lu(tall).P])
      expect(square.toArray()).toEqual([
        [1, 0],
        [0, 1],
      ]);
  });

  test("integers and 16-bit floats are widened", () => {
    const data = [
      [2, 0],
      [0, 4],
    ];
    expect(linalg.inv(array(data, "int8")).dtype).toBe(float);
    expect(linalg.inv(array(data, "bfloat16")).toTypedArray()).toEqual(Float32Array.of(0.5, 0, 0, 0.25));
    expect(linalg.matrixPower(array(data, "int32"), 3).toTypedArray()).toEqual(Int32Array.of(8, 0, 0, 64));
    const length = linalg.vectorNorm(array([300, 400], "float16"));
    expect([length.dtype, length.item()]).toEqual(["float16", 500]);
  });

  describe("a LinAlgError", () => {
    const stackWith = (count: number, bad: number[][]) =>
      array(
        Array.from({ length: 2 * count }, (_, at) =>
          at === count + 2
            ? bad
            : [
                [2, 1],
                [1, 2],
              ],
        ),
      ).reshape([2, count, 2, 2]);

    test.each([3, 200])("names the first bad matrix among 2×%i", (count) => {
      const singular = stackWith(count, [
        [1, 0],
        [2, 0],
      ]);
      for (const name of ["solve", "solveTriangular"])
        expectError(() => linalg[name](singular, [1, 1]), lw.LinAlgError, `${name}: `, "[1, 2]", "singular");
      expectError(() => linalg.inv(singular), lw.LinAlgError, "inv: ", "[1, 2]");
      expectError(() => linalg.matrixPower(singular, -1), lw.LinAlgError, "matrixPower: ", "[1, 2]");
      expectError(
        () =>
          linalg.cholesky(
            stackWith(count, [
              [1, 2],
              [2, 1],
            ]),
          ),
        lw.LinAlgError,
        "[1, 2]",
        "not positive definite",
      );
      expect(linalg.det(singular).item(1, 2)).toBe(0);
      const { sign, logabsdet } = linalg.slogdet(singular);
      expect([sign.item(1, 2), logabsdet.item(1, 2), linalg.cond(singular, 1).item(1, 2)]).toEqual([
        0,
        -Infinity,
        Infinity,
      ]);
    });

    test.each([Number.NaN, Infinity])("is what the iterative routines make of %d", (value) => {
      const x = stackWith(3, [
        [1, 0],
        [value, 1],
      ]);
      for (const name of ["eig", "eigh", "eigvals", "eigvalsh", "matrixRank", "pinv", "svd", "svdvals"])
        expectError(() => linalg[name](x), lw.LinAlgError, `${name}: `, "[1, 2]", "NaN or an infinity");
      expectError(() => linalg.lstsq(x, [1, 1]), lw.LinAlgError, "[1, 2]");
      expectError(() => linalg.lstsq(x.get(0, 0), [1, value]), lw.LinAlgError, "right-hand side");
      expectError(() => linalg.cholesky(x), lw.LinAlgError, "[1, 2]");
    });
  });

  test("the other routines pass NaN on, to its own matrix alone", () => {
    const x = array([
      [
        [2, 1],
        [1, 2],
      ],
      [
        [Number.NaN, 1],
        [1, 2],
      ],
    ]);
    for (const name of ["cond", "det", "expm", "inv", "lu", "qr"]) {
      const result = resultsOf(name, x).at(-1) as lw.NDArray;
      expect(
        [0, 1].map((entry) => result.get(entry).toTypedArray().some(Number.isNaN)),
        name,
      ).toEqual([false, true]);
    }
  });

  test("the triangle that is not asked for is never read", () => {
    const x = array([
      [4, Number.NaN],
      [0, 9],
    ]);
    expectNear(
      linalg.cholesky(x),
      [
        [2, 0],
        [0, 3],
      ],
      2,
    );
    expectNear(linalg.eigvalsh(x.T, { upper: true }), [4, 9], 2);
    expectNear(linalg.solveTriangular(x, [4, 9], { lower: true }), 1, 2);
  });

  test("inputs are never changed, and results share no memory with them", () => {
    const data = [
      [4, 1],
      [1, 3],
    ];
    for (const transposes of [false, true]) {
      const [a, b] = [array(data), array(data)].map((x) => (transposes ? x.T : x));
      for (const name of [...UNARY, ...BINARY, "matrixPower"]) {
        const others = BINARY.includes(name) ? [b] : name === "matrixPower" ? [1] : [];
        for (const result of resultsOf(name, a, ...others)) result.assign(0);
        expect([a.toArray(), b.toArray()], name).toEqual([data, data]);
      }
    }
  });

  test("a failed value spoils what is factored from it", () => {
    const failed = () =>
      array([
        [1, 2],
        [3, 4],
      ]).get(array([0, 2], "int32"));
    for (const name of ["det", "inv", "lu", "qr", "svd"])
      expectError(() => resultsOf(name, failed())[0].toArray(), lw.IndexError);
  });

  test("plain data beside an integer matrix need not fit its dtype", () => {
    expect(
      linalg
        .solve(
          array(
            [
              [2, 0],
              [0, 4],
            ],
            "int8",
          ),
          [1, 300],
        )
        .toArray(),
    ).toEqual([0.5, 75]);
  });

  test.each([1, 256])("cholesky refuses infinities in a batch of %i", (count) => {
    for (const corner of [Infinity, 0])
      expectError(
        () =>
          linalg.cholesky(
            array([
              [Infinity, corner],
              [corner, Infinity],
            ]).broadcastTo([count, 2, 2]),
          ),
        lw.LinAlgError,
        "cholesky: ",
      );
  });

  test("a tolerance of NaN is refused", () => {
    const x = lw.eye(2, { device });
    expectError(() => linalg.pinv(x, { rtol: Number.NaN }), RangeError, "pinv: rtol");
    expectError(() => linalg.lstsq(x, x, { rcond: Number.NaN }), RangeError, "lstsq: rcond");
  });

  test("wrong arguments are refused", () => {
    const [wide, square] = [lw.ones([2, 3], { device }), lw.eye(2, { device })];
    expectError(() => linalg.inv(wide), lw.ShapeError, "inv: ", "[2, 3]");
    expectError(() => linalg.qr(wide.get(0)), lw.ShapeError, "qr: ");
    expectError(() => linalg.solve(square, [1, 2, 3]), lw.ShapeError, "solve: ", "[3]");
    expectError(
      () => linalg.solve(square.broadcastTo([2, 2, 2]), square.broadcastTo([3, 2, 2])),
      lw.ShapeError,
      "broadcast",
    );
    expectError(() => linalg.cross(square, square), lw.ShapeError, "length 3");
    expectError(() => linalg.matrixNorm(square, { ord: 3 }), RangeError, "matrixNorm: ", '"nuc"');
    expectError(() => linalg.matrixPower(square, 0.5), TypeError, "whole number");
    expectError(() => resultsOf("svd", square, { full: true }), TypeError, "fullMatrices");
  });

  test("a profile says where a routine ran", () => {
    const names = (work: () => unknown) =>
      lw.profile(work).rows.flatMap(({ kind, name }) => (kind === "library" ? [name] : []));
    const x = array([
      [2, 1],
      [1, 2],
    ]);
    const hasOwn = device === "cpu" || (device.startsWith("cuda") && process.env.LANEWISE_CUSOLVER !== "none");
    const onHost = " in the host's LAPACK";
    expect(names(() => linalg.eigvals(x))).toEqual([`geev ${float}${device === "cpu" ? "" : onHost}`]);
    expect(names(() => linalg.cholesky(x))).toEqual([`potrf ${float}${hasOwn ? "" : onHost}`]);
  });
});
