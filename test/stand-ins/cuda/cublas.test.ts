import { expect, test } from "vitest";
import { type Cublas, check, obtain } from "./harness/bindings.ts";
import type { Session } from "./harness/session.ts";
import { useStandIn } from "./harness/suite.ts";

const { clean, faulty } = useStandIn();
const [N, T] = [0, 1];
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
