/**
 * What every routine of a `Solver` is given. The routines are LAPACK's, and mean what they mean there.
 *
 * - Each operand starts at the beginning of its memory, and holds `batches` entries with no gaps. A matrix is
 *   column-major, and its leading dimension is its number of rows. No two operands share memory.
 * - No length is zero, and the elements of one entry number less than 2^31.
 * - Operands are of `dtype`, unless they are said to be real (float32 beside complex64, and so on) or int32.
 * - `info` has an int32 for each entry, and every one must be written. It stays on the device, so a routine need not wait.
 * - `syevd`, `gesvd`, `geev` and `gelsd` get only finite numbers. The others may get any, and must return.
 */
export interface SolverCall<Memory> {
  readonly dtype: "float32" | "float64" | "complex64" | "complex128";
  readonly batches: number;
  /** Uninitialised memory from the device's pool, for the work that this call queues. It may be asked for many times. */
  workspace(bytes: number): Memory;
}

/** The arguments of each routine, beside those of `SolverCall`. */
export interface SolverArguments<Memory> {
  /**
   * Cholesky: a triangle of `a` (n×n) becomes L of A = L·Lᴴ, or U of A = Uᴴ·U if `upper`. The other triangle is not
   * read, and may be overwritten. `info` is the order of the first leading minor that is not positive, or 0.
   */
  potrf: { n: number; upper: boolean; a: Memory; info: Memory };
  /**
   * LU with row exchanges: `a` (m×n) becomes L and U. `pivots` has min(m, n) int32s, which count from 1. `info` is
   * the position of the first pivot that is zero, from 1, or 0. The factorization is completed either way.
   */
  getrf: { m: number; n: number; a: Memory; pivots: Memory; info: Memory };
  /** `b` (n×columns) becomes X of A·X = B. `a` (n×n) and `pivots` are from `getrf`, and stay. A may be singular. */
  getrs: { n: number; columns: number; a: Memory; pivots: Memory; b: Memory };
  /**
   * `b` (n×columns) becomes X of A·X = B, or of Aᵀ·X = B if `transposed`, which never conjugates. A is a triangle of
   * `a` (n×n), which stays. With `unitDiagonal` its diagonal counts as ones.
   */
  trsm: {
    n: number;
    columns: number;
    upper: boolean;
    transposed: boolean;
    unitDiagonal: boolean;
    a: Memory;
    b: Memory;
  };
  /** QR: `a` (m×n) becomes R and the reflectors, whose min(m, n) factors go to `tau`. */
  geqrf: { m: number; n: number; a: Memory; tau: Memory };
  /**
   * Also `ungqr`. `a` (m×n) holds k reflectors in its first columns, and becomes the first n columns of Q. `tau` has k
   * elements, and m ≥ n ≥ k.
   */
  orgqr: { m: number; n: number; k: number; a: Memory; tau: Memory };
  /**
   * Also `heevd`. The n real eigenvalues of the Hermitian matrix in a triangle of `a` (n×n) go to `values`, rising.
   * With `vectors`, `a` becomes the eigenvectors, and otherwise anything. `info` is not 0 if it did not converge.
   */
  syevd: { n: number; upper: boolean; vectors: boolean; a: Memory; values: Memory; info: Memory };
  /**
   * Or `gesdd`. Always m ≥ n, as cuSOLVER needs. The n real singular values of `a` (m×n) go to `values`, falling, and
   * `a` becomes anything. `u` is m×m for `"all"` vectors and m×n for `"some"`, and `vh` is n×n, Vᴴ and not V. For
   * `"none"` each has room for one element. `info` is not 0 if it did not converge.
   */
  gesvd: {
    m: number;
    n: number;
    vectors: "none" | "some" | "all";
    a: Memory;
    values: Memory;
    u: Memory;
    vh: Memory;
    info: Memory;
  };
  /**
   * The eigenvalues of `a` (n×n), which becomes anything, and with `vectors` the right eigenvectors in `v` (n×n; else
   * it has room for one element). An entry of `values` is n complex numbers, or for a real dtype n real parts and then
   * n imaginary parts. There, a conjugate pair shares two columns of `v`. `info` is not 0 if it did not converge.
   */
  geev: { n: number; vectors: boolean; a: Memory; values: Memory; v: Memory; info: Memory };
  /**
   * Least squares. The first m rows of `b` (max(m, n)×columns) are B, and the first n become the shortest X that
   * minimises |A·X − B|. `a` (m×n) becomes anything. Of the min(m, n) real singular `values`, those up to `cutoff` times
   * the greatest count as zero, where 0 < cutoff < 1. `rank` is an int32. `info` is not 0 if it did not converge.
   * cuSOLVER has no such routine: a solver without it has its `gesvd` used instead.
   */
  gelsd: {
    m: number;
    n: number;
    columns: number;
    cutoff: number;
    a: Memory;
    b: Memory;
    values: Memory;
    rank: Memory;
    info: Memory;
  };
}

export type Routine = keyof SolverArguments<unknown>;

export type CallOf<Name extends Routine, Memory> = SolverCall<Memory> & Readonly<SolverArguments<Memory>[Name]>;

/**
 * A vendor's factorizations. Each is queued in order with the device's other work. One that is left out runs in the
 * host's LAPACK. One that throws `OutOfMemoryError` must have changed no operand, since it is called once more.
 */
export type Solver<Memory> = { readonly [Name in Routine]?: Method<CallOf<Name, Memory>> };

/** As with the driver's other methods, one for a backend's own memory may stand for one for any. */
type Method<Call> = { run(call: Call): void }["run"];

/** The host's LAPACK, on the host's bytes. Each routine has finished when it returns. */
export type HostSolver = Required<Solver<Uint8Array>>;
