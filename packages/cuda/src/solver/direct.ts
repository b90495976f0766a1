import { bytesOf, type CallOf } from "@lanewise/core";
import { CUBLAS } from "../cublas-library.ts";
import { UNITARY } from "../cusolver-library.ts";
import { LETTERS, scalarOf } from "../routines.ts";
import { entriesOf, fillOf, INT_BYTES, inPieces, PIECE, pointersTo, suitsBatching, type Tools } from "./stacks.ts";

/** Before CUDA 12.1, a batched solve fails on more right-hand sides than this. */
const MOST_BATCHED_COLUMNS = 524_280;

const suitsBatchedSolve = (batches: number, n: number, columns: number): boolean =>
  suitsBatching(batches, n) && columns <= MOST_BATCHED_COLUMNS;

export function potrf({ cusolver, queue }: Tools, call: CallOf<"potrf", number>): void {
  const { dtype, batches, n } = call;
  const routine = `cusolverDn${LETTERS[dtype]}potrf` as const;
  const fill = fillOf(call.upper);
  const [a, info] = [entriesOf(call.a, n * n * bytesOf(dtype)), entriesOf(call.info, INT_BYTES)];
  if (suitsBatching(batches, n)) {
    const pointers = pointersTo(queue, call, a);
    inPieces(batches, PIECE, (at, count) =>
      cusolver.run(`${routine}Batched`, [fill, n, pointers(at), n, info(at), count]),
    );
  } else {
    const work = cusolver.workspace(call, routine, [fill, n, call.a, n]);
    inPieces(batches, 1, (at) => cusolver.run(routine, [fill, n, a(at), n, ...work, info(at)]));
  }
}

export function getrf({ cublas, cusolver, queue }: Tools, call: CallOf<"getrf", number>): void {
  const { dtype, batches, m, n } = call;
  const [a, info] = [entriesOf(call.a, m * n * bytesOf(dtype)), entriesOf(call.info, INT_BYTES)];
  const pivots = entriesOf(call.pivots, Math.min(m, n) * INT_BYTES);
  if (m === n && suitsBatching(batches, n)) {
    const pointers = pointersTo(queue, call, a);
    inPieces(batches, PIECE, (at, count) =>
      cublas.run(`cublas${LETTERS[dtype]}getrfBatched`, [n, pointers(at), n, pivots(at), info(at), count]),
    );
  } else {
    const routine = `cusolverDn${LETTERS[dtype]}getrf` as const;
    const [work] = cusolver.workspace(call, routine, [m, n, call.a, m]);
    inPieces(batches, 1, (at) => cusolver.run(routine, [m, n, a(at), m, work, pivots(at), info(at)]));
  }
}

export function getrs({ cublas, cusolver, queue }: Tools, call: CallOf<"getrs", number>): void {
  const { dtype, batches, n, columns } = call;
  const isBatched = suitsBatchedSolve(batches, n, columns);
  const stacks = [entriesOf(call.a, n * n * bytesOf(dtype)), entriesOf(call.b, n * columns * bytesOf(dtype))];
  const [a, b] = isBatched ? stacks.map((stack) => pointersTo(queue, call, stack)) : stacks;
  const pivots = entriesOf(call.pivots, n * INT_BYTES);
  const args = (at: number): number[] => [CUBLAS.CUBLAS_OP_N, n, columns, a(at), n, pivots(at), b(at), n];
  if (isBatched) {
    inPieces(batches, PIECE, (at, count) =>
      cublas.run(`cublas${LETTERS[dtype]}getrsBatched`, [...args(at), [0], count]),
    );
  } else {
    const info = call.workspace(INT_BYTES);
    inPieces(batches, 1, (at) => cusolver.run(`cusolverDn${LETTERS[dtype]}getrs`, [...args(at), info]));
  }
}

export function trsm({ cublas, queue }: Tools, call: CallOf<"trsm", number>): void {
  const { dtype, batches, n, columns } = call;
  const isBatched = suitsBatchedSolve(batches, n, columns);
  const stacks = [entriesOf(call.a, n * n * bytesOf(dtype)), entriesOf(call.b, n * columns * bytesOf(dtype))];
  const [a, b] = isBatched ? stacks.map((stack) => pointersTo(queue, call, stack)) : stacks;
  const form = [
    CUBLAS.CUBLAS_SIDE_LEFT,
    fillOf(call.upper),
    call.transposed ? CUBLAS.CUBLAS_OP_T : CUBLAS.CUBLAS_OP_N,
    call.unitDiagonal ? CUBLAS.CUBLAS_DIAG_UNIT : CUBLAS.CUBLAS_DIAG_NON_UNIT,
  ];
  const args = (at: number): unknown[] => [...form, n, columns, scalarOf(dtype, 1), a(at), n, b(at), n];
  if (isBatched) {
    inPieces(batches, PIECE, (at, count) => cublas.run(`cublas${LETTERS[dtype]}trsmBatched`, [...args(at), count]));
  } else {
    inPieces(batches, 1, (at) => cublas.run(`cublas${LETTERS[dtype]}trsm_v2`, args(at)));
  }
}

export function geqrf({ cublas, cusolver, queue }: Tools, call: CallOf<"geqrf", number>): void {
  const { dtype, batches, m, n } = call;
  const [a, tau] = [entriesOf(call.a, m * n * bytesOf(dtype)), entriesOf(call.tau, Math.min(m, n) * bytesOf(dtype))];
  if (suitsBatching(batches, Math.max(m, n))) {
    const [matrices, factors] = [pointersTo(queue, call, a), pointersTo(queue, call, tau)];
    inPieces(batches, PIECE, (at, count) =>
      cublas.run(`cublas${LETTERS[dtype]}geqrfBatched`, [m, n, matrices(at), m, factors(at), [0], count]),
    );
  } else {
    const routine = `cusolverDn${LETTERS[dtype]}geqrf` as const;
    const [work, info] = [cusolver.workspace(call, routine, [m, n, call.a, m]), call.workspace(INT_BYTES)];
    inPieces(batches, 1, (at) => cusolver.run(routine, [m, n, a(at), m, tau(at), ...work, info]));
  }
}

/** Neither library has a batched one. */
export function orgqr({ cusolver }: Tools, call: CallOf<"orgqr", number>): void {
  const { dtype, batches, m, n, k } = call;
  const routine = `cusolverDn${UNITARY[dtype]}gqr` as const;
  const [a, tau] = [entriesOf(call.a, m * n * bytesOf(dtype)), entriesOf(call.tau, k * bytesOf(dtype))];
  const args = (at: number): number[] => [m, n, k, a(at), m, tau(at)];
  const [work, info] = [cusolver.workspace(call, routine, args(0)), call.workspace(INT_BYTES)];
  inPieces(batches, 1, (at) => cusolver.run(routine, [...args(at), ...work, info]));
}
