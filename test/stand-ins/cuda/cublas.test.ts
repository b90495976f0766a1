import koffi from "koffi";
import { expect, test } from "vitest";
import { bindCublas, type Cublas, check, obtain } from "./harness/bindings.ts";
import type { Session } from "./harness/session.ts";
import { useStandIn } from "./harness/suite.ts";

const { clean, faulty } = useStandIn((folder) => bindCublas(`${folder}/libcublas.so.13`));
const [N, T, C] = [0, 1, 2];
const [LOWER, UPPER] = [0, 1];
const [TF32_MATH, WIDE_SUMS] = [3, 16];
const [ONE, ZERO] = [Float32Array.of(1), Float32Array.of(0)];

type Scenario = (session: Session, cublas: Cublas, handle: bigint) => unknown;

const withHandle = (scenario: Scenario) => (session: Session, cublas: Cublas) => {
  const handle = obtain(cublas.cublasCreate_v2);
  check(cublas.cublasSetStream_v2(handle, session.stream));
  scenario(session, cublas, handle);
  session.wait();
  cublas.cublasDestroy_v2(handle);
};

const floats = (session: Session, address: bigint, count: number) =>
  Array.from(new Float32Array(session.download(address, 4 * count)));

/** [[1, 2, 3], [4, 5, 6]] times [[7, 8], [9, 10], [11, 12]] is [[58, 64], [139, 154]]. */
function gemm(session: Session, cublas: Cublas, handle: bigint, changes: Record<string, unknown> = {}) {
  const a = session.upload(Float32Array.of(1, 4, 2, 5, 3, 6));
  const b = session.upload(Float32Array.of(7, 9, 11, 8, 10, 12));
  const c = session.allocate(16);
  const values = { transa: N, transb: N, m: 2, n: 2, k: 3, alpha: ONE, a, lda: 2, b, ldb: 3, beta: ZERO, c, ldc: 2 };
  return { c, status: cublas.cublasSgemm_v2(handle, ...Object.values({ ...values, ...changes })) };
}

test("gemm is column-major, and does not read C when beta is zero", () =>
  clean(
    withHandle((session, cublas, handle) => {
      expect(floats(session, gemm(session, cublas, handle).c, 4)).toEqual([58, 139, 64, 154]);
    }),
  ));

test("gemm transposes, scales and follows leading dimensions", () =>
  clean(
    withHandle((session, cublas, handle) => {
      const a = session.upload(Float32Array.of(1, 2, 3, Number.NaN, 4, 5, 6));
      const b = session.upload(Float32Array.of(7, 8, 9, 10, 11, 12));
      const c = session.upload(Float32Array.of(1, 1, 99, 1, 1));
      const scalars = { alpha: Float32Array.of(2), beta: Float32Array.of(-1) };
      gemm(session, cublas, handle, { transa: T, transb: T, a, lda: 4, b, ldb: 2, c, ldc: 3, ...scalars });
      expect(floats(session, c, 5)).toEqual([115, 277, 99, 127, 307]);
    }),
  ));

test("gemv follows increments, and leaves y alone when the matrix is empty", () =>
  clean(
    withHandle((session, cublas, handle) => {
      const a = session.upload(Float64Array.of(1, 4, 2, 5, 3, 6));
      const [x, y] = [session.upload(Float64Array.of(10, 0, 1)), session.allocate(24)];
      const [one, zero] = [Float64Array.of(1), Float64Array.of(0)];
      check(cublas.cublasDgemv_v2(handle, T, 2, 3, one, a, 2, x, -2, zero, y, 1));
      check(cublas.cublasDgemv_v2(handle, N, 3, 0, one, a, 3, x, 1, zero, y, 1));
      expect([...new Float64Array(session.download(y, 24))]).toEqual([41, 52, 63]);
    }),
  ));

/** Two dot products that share their second operand. */
function batched(session: Session, cublas: Cublas, handle: bigint, strideC: number): bigint {
  const [a, b] = [session.upload(Float32Array.of(1, 2, 3, 4)), session.upload(Float32Array.of(10, 1))];
  const c = session.allocate(8);
  cublas.cublasSgemmStridedBatched(handle, N, N, 1, 1, 2, ONE, a, 1, 2, b, 2, 0, ZERO, c, 1, strideC, 2);
  return c;
}

test("a batch may share an input", () =>
  clean(
    withHandle((session, cublas, handle) => {
      expect(floats(session, batched(session, cublas, handle, 1), 2)).toEqual([12, 34]);
    }),
  ));

test("a batch may not share its output", () =>
  faulty(
    /overlap each other/,
    withHandle((...setting) => batched(...setting, 0)),
  ));

test.each<[RegExp, (session: Session) => Record<string, unknown>]>([
  [/leading dimension of A is 2, but must be at least 3/, () => ({ transa: T })],
  [/leading dimension of B is 0, but must be at least 1/, () => ({ k: 0, ldb: 0 })],
  [/size is negative/, () => ({ n: -1 })],
  [/C .* out of bounds/, () => ({ ldc: 3 })],
  [/A is misaligned/, (session) => ({ a: session.allocate(64) + 2n })],
  [/C overlaps B/, (session) => ({ b: session.allocate(64), c: session.allocations[0] + 20n })],
])("gemm refuses: %s", (message, changes) =>
  faulty(
    message,
    withHandle((session, cublas, handle) => {
      const INVALID_VALUE = 7;
      expect(gemm(session, cublas, handle, changes(session)).status).toBe(INVALID_VALUE);
    }),
  ),
);

test("a conjugated operand is transposed too", () =>
  clean(
    withHandle((session, cublas, handle) => {
      const [a, c] = [session.upload(Float32Array.of(1, 2, 3, 4)), session.allocate(8)];
      const [i, zero] = [Float32Array.of(0, 1), new Float32Array(2)];
      check(cublas.cublasCgemm_v2(handle, C, N, 1, 1, 2, i, a, 2, a, 2, zero, c, 1));
      expect(floats(session, c, 2)).toEqual([0, 30]);
    }),
  ));

test("syrk fills one triangle", () =>
  clean(
    withHandle((session, cublas, handle) => {
      const [a, c] = [session.upload(Float32Array.of(1, 4, 2, 5, 3, 6)), session.allocate(16)];
      check(cublas.cublasSsyrk_v2(handle, UPPER, N, 2, 3, ONE, a, 2, ZERO, c, 2));
      expect(floats(session, c, 4)).toEqual([14, Number.NaN, 32, 77]);
    }),
  ));

test("herk refuses a plain transpose", () =>
  faulty(
    /herk takes N or C/,
    withHandle((session, cublas, handle) =>
      cublas.cublasCherk_v2(handle, UPPER, T, 1, 1, ONE, session.allocate(8), 1, ZERO, session.allocate(8), 1),
    ),
  ));

test("the math mode at the call decides whether factors are cut to TF32", () =>
  clean(
    withHandle((session, cublas, handle) => {
      const sizes = { m: 1, n: 1, k: 1, a: session.upload(Float32Array.of(1 + 2 ** -12)), b: session.upload(ONE) };
      const results = [TF32_MATH, 0].map((mode) => {
        check(cublas.cublasSetMathMode(handle, mode));
        return gemm(session, cublas, handle, sizes).c;
      });
      expect(results.flatMap((c) => floats(session, c, 1))).toEqual([1, 1 + 2 ** -12]);
    }),
  ));

/** 2048 + 1 + 1, which would stay 2048 if the sum were kept in float16. */
function halfSum(session: Session, cublas: Cublas, handle: bigint, mode: number, compute = 68): bigint {
  const [one, float16] = [0x3c00, 2];
  const [a, b] = [0x6800, one].map((first) => session.upload(Uint16Array.of(first, one, one)));
  const c = session.allocate(2);
  check(cublas.cublasSetMathMode(handle, mode));
  cublas.cublasGemmEx(handle, N, N, 1, 1, 3, ONE, a, float16, 1, b, float16, 3, ZERO, c, float16, 1, compute, -1);
  return c;
}

test("a 16-bit product sums in float32", () =>
  clean(
    withHandle((session, cublas, handle) => {
      expect(new Uint16Array(session.download(halfSum(session, cublas, handle, WIDE_SUMS), 2))[0]).toBe(0x6801);
    }),
  ));

test.each([
  [/partial sums be rounded to 16 bits/, 0, 68],
  [/compute type is not float32/, WIDE_SUMS, 64],
])("a 16-bit product refuses: %s", (message, mode, compute) =>
  faulty(
    message,
    withHandle((...setting) => halfSum(...setting, mode, compute)),
  ),
);

const pointersTo = (session: Session, first: bigint, ...offsets: number[]) =>
  session.upload(BigUint64Array.from(offsets, (offset) => first + BigInt(offset)));

/** Factors [[1, 2], [4, 4]] and the singular [[1, 2], [2, 4]], where `second` is the byte offset of the latter. */
function factorBoth(session: Session, cublas: Cublas, handle: bigint, second = 32) {
  const a = pointersTo(session, session.upload(Float64Array.of(1, 4, 2, 4, 1, 2, 2, 4)), 0, second);
  const [pivots, info] = [session.allocate(16), session.allocate(8)];
  cublas.cublasDgetrfBatched(handle, 2, a, 2, pivots, info, 2);
  return { a, pivots, info };
}

test("batched LU reports each entry, and its factors solve a system", () =>
  clean(
    withHandle((session, cublas, handle) => {
      const { a, pivots, info } = factorBoth(session, cublas, handle);
      const [b, accepted] = [session.upload(Float64Array.of(13, 32)), Int32Array.of(-1)];
      const sides = pointersTo(session, b, 0);
      check(cublas.cublasDgetrsBatched(handle, N, 2, 1, a, 2, pivots, sides, 2, koffi.address(accepted), 1));
      expect([session.integers(info, 2), session.integers(pivots, 4)]).toEqual([
        [0, 2],
        [2, 2, 2, 2],
      ]);
      expect([session.doubles(b, 2), accepted[0]]).toEqual([[3, 5], 0]);
    }),
  ));

test.each<[RegExp, Scenario]>([
  [/A\[1\] overlaps a result/, (...setting) => factorBoth(...setting, 24)],
  [/A .* out of bounds/, (...setting) => factorBoth(...setting, 40)],
  [
    /would let a solver round to TF32/,
    (session, cublas, handle) => {
      check(cublas.cublasSetMathMode(handle, TF32_MATH));
      factorBoth(session, cublas, handle);
    },
  ],
  [
    /info must be in host memory/,
    (session, cublas, handle) => {
      const { a, pivots, info } = factorBoth(session, cublas, handle);
      cublas.cublasDgetrsBatched(handle, N, 2, 1, a, 2, pivots, a, 2, info, 1);
    },
  ],
  [
    /A .* is in no allocation/,
    (session, cublas, handle) => {
      const onHost = koffi.address(BigUint64Array.of(session.allocate(32)));
      cublas.cublasDgetrfBatched(handle, 2, onHost, 2, session.allocate(8), session.allocate(4), 1);
    },
  ],
  [
    /too many columns/,
    (session, cublas, handle) => {
      const [a, b] = [session.allocate(8), session.allocate(8)];
      cublas.cublasDtrsmBatched(handle, 0, LOWER, N, 0, 1, 524_281, Float64Array.of(1), a, 1, b, 1, 1);
    },
  ],
])("batched solvers refuse: %s", (message, scenario) => faulty(message, withHandle(scenario)));

test("a product on the default stream", () =>
  faulty(/default stream/, (session, cublas) => gemm(session, cublas, obtain(cublas.cublasCreate_v2))));

test("destroying the handle before its work has run", () =>
  faulty(
    /queued work still uses cuBLAS handle/,
    withHandle((session, cublas, handle) => {
      gemm(session, cublas, handle);
      cublas.cublasDestroy_v2(handle);
    }),
  ));

test("destroying the stream before the handle", () =>
  faulty(
    /cuBLAS handle \w+ is still set to this stream/,
    withHandle((session) => session.driver.cuStreamDestroy_v2(session.stream)),
  ));
