import { expect, test } from "vitest";
import { bindCublas, bindCusolver, type Cusolver, check, obtain } from "./harness/bindings.ts";
import type { Session } from "./harness/session.ts";
import { useStandIn } from "./harness/suite.ts";

const { clean, faulty } = useStandIn((folder) => {
  // First, or the loader could take the cuBLAS of an enclosing run.
  bindCublas(`${folder}/libcublas.so.13`);
  return bindCusolver(`${folder}/libcusolver.so.12`);
});
const [LOWER, FULL] = [0, 2];
const [ALL, NONE] = ["A", "N"].map((job) => job.charCodeAt(0));
/** Elements of workspace, enough for any routine here. */
const AMPLE = 4096;

type Setting = [session: Session, cusolver: Cusolver, handle: bigint];
type Changes = Record<string, unknown>;

const withHandle = (scenario: (...setting: Setting) => unknown) => (session: Session, cusolver: Cusolver) => {
  const handle = obtain(cusolver.cusolverDnCreate);
  check(cusolver.cusolverDnSetStream(handle, session.stream));
  scenario(session, cusolver, handle);
  session.wait();
  cusolver.cusolverDnDestroy(handle);
};

const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 13));

/** [[4, 2], [2, 10]] is the square of [[2, 0], [1, 3]]. */
function potrf([session, cusolver, handle]: Setting, changes: Changes = {}) {
  const a = session.upload(Float64Array.of(4, 2, -99, 10));
  const size = new Int32Array(1);
  check(cusolver.cusolverDnDpotrf_bufferSize(handle, LOWER, 2, a, 2, size));
  const [lwork] = size;
  const work = session.upload(new Float64Array(lwork));
  const values = { uplo: LOWER, n: 2, a, lda: 2, work, lwork, info: session.allocate(4), ...changes };
  cusolver.cusolverDnDpotrf(handle, ...Object.values(values));
  return values;
}

function syevd([session, cusolver, handle]: Setting, matrix: number[], vectors: number) {
  const [a, w] = [session.upload(Float64Array.from(matrix)), session.allocate(16)];
  cusolver.cusolverDnDsyevd(
    handle,
    vectors,
    LOWER,
    2,
    a,
    2,
    w,
    session.allocate(8 * AMPLE),
    AMPLE,
    session.allocate(4),
  );
  return { a, w };
}

/** Of [[0, 2], [3, 0], [4, 0]]. */
function gesvd([session, cusolver, handle]: Setting, changes: Changes = {}) {
  const a = session.upload(Float64Array.of(0, 3, 4, 2, 0, 0));
  const [s, u, vt, work, info] = [16, 72, 32, 8 * AMPLE, 4].map((bytes) => session.allocate(bytes));
  const sizes = { jobu: ALL, jobvt: ALL, m: 3, n: 2 };
  const values = { ...sizes, a, lda: 3, s, u, ldu: 3, vt, ldvt: 2, work, lwork: AMPLE, rwork: 0, info, ...changes };
  cusolver.cusolverDnDgesvd(handle, ...Object.values(values));
  return values;
}

/** Of the columns [3, 4] and [0, 0], with no vectors. */
function gesvdjBatched([session, cusolver, handle]: Setting, changes: Changes = {}) {
  const parameters = obtain(cusolver.cusolverDnCreateGesvdjInfo);
  const a = session.upload(Float64Array.of(3, 4, 0, 0));
  const [s, u, v, work, info] = [16, 64, 16, 8 * AMPLE, 8].map((bytes) => session.allocate(bytes));
  const values = { jobz: 0, m: 2, n: 1, a, lda: 2, s, u, ldu: 2, v, ldv: 1, work, lwork: AMPLE, info, ...changes };
  cusolver.cusolverDnDgesvdjBatched(handle, ...Object.values(values), parameters, 2);
  cusolver.cusolverDnDestroyGesvdjInfo(parameters);
  return values;
}

test("potrf reads one triangle, and spoils the other and its workspace", () =>
  clean(
    withHandle((...setting) => {
      const [session] = setting;
      const { a, work, info } = potrf(setting);
      expect(session.doubles(a, 4)).toEqual([2, 1, Number.NaN, 3]);
      expect([session.doubles(work, 1), session.integers(info, 1)]).toEqual([[Number.NaN], [0]]);
    }),
  ));

test("potrf names the first minor that is not positive", () =>
  clean(
    withHandle((...setting) => {
      const [session] = setting;
      const { info } = potrf(setting, { a: session.upload(Float64Array.of(1, 2, 2, 1)) });
      expect(session.integers(info, 1)).toEqual([2]);
    }),
  ));

test("syevd gives rising values, and spoils A unless it is asked for vectors", () =>
  clean(
    withHandle((...setting) => {
      const [session] = setting;
      const [without, withVectors] = [0, 1].map((vectors) => syevd(setting, [2, 1, Number.NaN, 2], vectors));
      expect(session.doubles(without.w, 2)).toEqual(near(1, 3));
      expect(session.doubles(without.a, 4)).toEqual(Array(4).fill(Number.NaN));
      const [a, b, c, d] = session.doubles(withVectors.a, 4);
      expect([a * b, c * d]).toEqual(near(-0.5, 0.5));
    }),
  ));

test("gesvd gives falling values and the whole of U, and spoils A", () =>
  clean(
    withHandle((...setting) => {
      const [session] = setting;
      const { a, s, u, vt } = gesvd(setting);
      expect(session.doubles(s, 2)).toEqual(near(5, 2));
      expect(session.doubles(u, 9).map(Math.abs)).toEqual(near(0, 0.6, 0.8, 1, 0, 0, 0, 0.8, 0.6));
      expect(session.doubles(u, 2)[1] * session.doubles(vt, 1)[0]).toBeCloseTo(0.6, 13);
      expect(session.doubles(a, 6)).toEqual(Array(6).fill(Number.NaN));
    }),
  ));

test("gesvdjBatched gives up on a singular entry alone", () =>
  clean(
    withHandle((...setting) => {
      const [session] = setting;
      const { s, info } = gesvdjBatched(setting);
      expect([...session.doubles(s, 2), ...session.integers(info, 2)]).toEqual([5, Number.NaN, 0, 2]);
    }),
  ));

test.each<[RegExp, (setting: Setting, session: Session) => unknown]>([
  [/lwork is 8, but must be at least/, (setting) => potrf(setting, { lwork: 8 })],
  [/the workspace .* out of bounds/, (setting, session) => potrf(setting, { work: session.allocate(128) })],
  [/the workspace is misaligned/, (setting, session) => potrf(setting, { work: session.allocate(8 * AMPLE) + 4n })],
  [
    /the workspace overlaps A/,
    (setting, session) => potrf(setting, { a: session.allocate(8 * AMPLE), work: session.allocations[0] + 24n }),
  ],
  [/leading dimension of A is 1/, (setting) => potrf(setting, { lda: 1 })],
  [/neither lower nor upper/, (setting) => potrf(setting, { uplo: FULL })],
  [/info .* is in no allocation/, (setting) => potrf(setting, { info: 4096 })],
  [/gesvd needs m >= n/, (setting) => gesvd(setting, { m: 2, n: 3 })],
  [/U .* out of bounds/, (setting, session) => gesvd(setting, { u: session.allocate(48) })],
  [/leading dimension of U is 1/, (setting) => gesvd(setting, { jobu: NONE, ldu: 1 })],
  [/at most 32 rows/, (setting) => gesvdjBatched(setting, { m: 33 })],
  [/V .* is in no allocation/, (setting) => gesvdjBatched(setting, { v: 0 })],
  [/A is not finite/, (setting) => syevd(setting, [2, Number.POSITIVE_INFINITY, 0, 2], 0)],
  [
    /getrf: the workspace .* out of bounds/,
    ([session, cusolver, handle]) =>
      cusolver.cusolverDnDgetrf(handle, 1, 1, session.allocate(8), 1, ...[8, 4, 4].map((n) => session.allocate(n))),
  ],
  [/m >= n >= k/, ([, cusolver, handle]) => cusolver.cusolverDnDorgqr(handle, 2, 3, 2, 0, 2, 0, 0, 0, 0)],
  [
    /queued work still uses cuSOLVER handle/,
    (setting) => {
      const [, cusolver, handle] = setting;
      potrf(setting);
      cusolver.cusolverDnDestroy(handle);
    },
  ],
  [/queued work still uses \d+ bytes/, (setting, { driver }) => driver.cuMemFree_v2(potrf(setting).work)],
  [/cuSOLVER handle \w+ is still set to this stream/, (_, { driver, stream }) => driver.cuStreamDestroy_v2(stream)],
  [/1 leaked: cuSOLVER handle/, ([, cusolver]) => obtain(cusolver.cusolverDnCreate)],
  [/1 leaked: gesvdjInfo/, ([, cusolver]) => obtain(cusolver.cusolverDnCreateGesvdjInfo)],
  [/default stream/, ([session, cusolver]) => potrf([session, cusolver, obtain(cusolver.cusolverDnCreate)])],
])("a violation: %s", (message, plant) =>
  faulty(
    message,
    withHandle((...setting) => plant(setting, setting[0])),
  ),
);
