import { bytesOf, type CallOf, ShapeError } from "@lanewise/core";
import { CUBLAS } from "../cublas-library.ts";
import { CUSOLVER, HERMITIAN } from "../cusolver-library.ts";
import { identityOf, LETTERS, type RoutineType, scalarOf } from "../routines.ts";
import { entriesOf, fillOf, INT_BYTES, inPieces, PIECE, type Tools } from "./stacks.ts";

/** gesvdjBatched takes no larger matrices, and syevjBatched is slow on them. */
const LARGEST_JACOBI_SIDE = 32;
/** With vectors, syevd needs 2n² + 6n + 1 elements of workspace or more, and counts them in an int. */
const LARGEST_EIGEN_SIDE = 32_766;
const SVD_JOBS = { none: "N", some: "S", all: "A" };

const suitsJacobi = (batches: number, side: number): boolean => batches > 1 && side <= LARGEST_JACOBI_SIDE;
const realBytesOf = (dtype: RoutineType): number => bytesOf(dtype) / (dtype.startsWith("complex") ? 2 : 1);
const modeOf = (vectors: boolean): number =>
  vectors ? CUSOLVER.CUSOLVER_EIG_MODE_VECTOR : CUSOLVER.CUSOLVER_EIG_MODE_NOVECTOR;

export function syevd({ cusolver }: Tools, call: CallOf<"syevd", number>): void {
  const { dtype, batches, n } = call;
  if (call.vectors && n > LARGEST_EIGEN_SIDE) {
    throw new ShapeError(
      `eigh: cuSOLVER finds the eigenvectors of at most ${LARGEST_EIGEN_SIDE} rows, not ${n}. eigvalsh() takes more.`,
    );
  }
  const [a, values] = [entriesOf(call.a, n * n * bytesOf(dtype)), entriesOf(call.values, n * realBytesOf(dtype))];
  const info = entriesOf(call.info, INT_BYTES);
  const args = (at: number): number[] => [modeOf(call.vectors), fillOf(call.upper), n, a(at), n, values(at)];
  if (suitsJacobi(batches, n)) {
    const routine = `cusolverDn${HERMITIAN[dtype]}evjBatched` as const;
    cusolver.withJacobi("Syevj", (settings) => {
      const work = cusolver.workspace(call, routine, args(0), [settings, Math.min(batches, PIECE)]);
      inPieces(batches, PIECE, (at, count) => cusolver.run(routine, [...args(at), ...work, info(at), settings, count]));
    });
  } else {
    const routine = `cusolverDn${HERMITIAN[dtype]}evd` as const;
    const work = cusolver.workspace(call, routine, args(0));
    inPieces(batches, 1, (at) => cusolver.run(routine, [...args(at), ...work, info(at)]));
  }
}

const columnsOfU = ({ vectors, m, n }: CallOf<"gesvd", number>): number => ({ none: 0, some: n, all: m })[vectors];

export function gesvd(tools: Tools, call: CallOf<"gesvd", number>): void {
  const { dtype, batches, m, n, vectors } = call;
  const failures = suitsJacobi(batches, m) ? tryJacobi(tools, call) : undefined;
  if (failures?.every((failure) => failure === 0)) return;

  const routine = `cusolverDn${LETTERS[dtype]}gesvd` as const;
  const job = SVD_JOBS[vectors].charCodeAt(0);
  const [a, values] = [entriesOf(call.a, m * n * bytesOf(dtype)), entriesOf(call.values, n * realBytesOf(dtype))];
  const u = entriesOf(call.u, m * columnsOfU(call) * bytesOf(dtype));
  const vh = entriesOf(call.vh, vectors === "none" ? 0 : n * n * bytesOf(dtype));
  const info = entriesOf(call.info, INT_BYTES);
  const work = [...tools.cusolver.workspace(call, routine, [m, n]), call.workspace(n * realBytesOf(dtype))];
  inPieces(batches, 1, (at) => {
    if (failures?.[at] === 0) return;
    tools.cusolver.run(routine, [job, job, m, n, a(at), m, values(at), u(at), m, vh(at), n, ...work, info(at)]);
  });
}

/**
 * Decomposes a whole stack at once, and waits for each entry's info. Jacobi's method can fail to converge on an
 * ill-conditioned matrix, so it works on a copy, and `a` is still there for gesvd.
 */
function tryJacobi({ cublas, cusolver, queue }: Tools, call: CallOf<"gesvd", number>): Int32Array {
  const { dtype, batches, m, n, vectors } = call;
  const routine = `cusolverDn${LETTERS[dtype]}gesvdjBatched` as const;
  const bytes = bytesOf(dtype);
  // It gives V for Vᴴ, and always the whole of U. It needs room for both even if they are not wanted.
  const [a, u, v] = [m * n, m * m, n * n].map((size) => call.workspace(Math.min(batches, PIECE) * size * bytes));
  const [values, info] = [entriesOf(call.values, n * realBytesOf(dtype)), entriesOf(call.info, INT_BYTES)];
  const args = (at: number): number[] => [modeOf(vectors !== "none"), m, n, a, m, values(at), u, m, v, n];

  // Neither library copies or transposes a stack of matrices, but a product with the identity does both exactly.
  const identity = call.workspace(m * m * bytes);
  queue.upload(identity, identityOf(dtype, m));
  const move = (from: number, operation: number, side: number, to: number, columns: number, count: number): void => {
    const factors = [scalarOf(dtype, 1), from, side, side * side, identity, m, 0];
    const result = [scalarOf(dtype, 0), to, side, side * columns, count];
    const sizes = [operation, CUBLAS.CUBLAS_OP_N, side, columns, columns];
    cublas.run(`cublas${LETTERS[dtype]}gemmStridedBatched`, [...sizes, ...factors, ...result]);
  };

  cusolver.withJacobi("Gesvdj", (settings) => {
    const work = cusolver.workspace(call, routine, args(0), [settings, Math.min(batches, PIECE)]);
    inPieces(batches, PIECE, (at, count) => {
      queue.copy(a, call.a + at * m * n * bytes, count * m * n * bytes);
      cusolver.run(routine, [...args(at), ...work, info(at), settings, count]);
      if (vectors === "none") return;
      move(u, CUBLAS.CUBLAS_OP_N, m, call.u + at * m * columnsOfU(call) * bytes, columnsOfU(call), count);
      move(v, CUBLAS.CUBLAS_OP_C, n, call.vh + at * n * n * bytes, n, count);
    });
  });
  const failures = new Int32Array(batches);
  queue.download(call.info, 0, new Uint8Array(failures.buffer));
  return failures;
}
