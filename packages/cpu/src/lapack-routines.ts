import { isComplex, realOf } from "@lanewise/compiler";
import { bytesOf, type CallOf, type Routine } from "@lanewise/core";
import type { ForeignArgument } from "./foreign-calls.ts";

/** An operand with this many bytes for each entry of the batch. */
export interface Stepping<Memory> {
  readonly memory: Memory;
  readonly bytes: number;
  /** The bytes to leave out at the start. */
  readonly skip?: number;
}

/** LAPACK's three work arrays: of the call's dtype, of its real part, and of integers. */
export const WORK_ARRAYS = ["work", "rwork", "iwork"] as const;
export type WorkArray = (typeof WORK_ARRAYS)[number];

export type Argument<Memory> =
  | ForeignArgument
  | Stepping<Memory>
  /** Memory that each thread has to itself. A `status` is an `info` that only a wrong argument would set. */
  | { readonly array: WorkArray | "status" }
  | { readonly lengthOf: WorkArray };

/** One entry's call of a Fortran routine. */
export interface Invocation<Memory> {
  /** Without the letter of the dtype. */
  readonly name: string;
  readonly args: readonly Argument<Memory>[];
  /** Roughly how many multiplications it takes. */
  readonly work: number;
  /** How much of it the library's threads can share at a time. All, if left out. */
  readonly sharedWork?: number;
  /** The lengths that the work arrays need at least. The routine is asked whether it would like more. */
  readonly least?: Partial<Record<WorkArray, number>>;
}

const [WORK, RWORK, IWORK] = WORK_ARRAYS.map((array) => ({ array }));
const [LWORK, LRWORK, LIWORK] = WORK_ARRAYS.map((lengthOf) => ({ lengthOf }));
const STATUS = { array: "status" } as const;

/** The size of the subproblems at which gelsd stops dividing, from `ilaenv`. */
const LEAF = 25;

/** Reflections are applied a few at a time, and threads wait for each other in between. */
const PANEL = 16;

type Dtype = CallOf<Routine, unknown>["dtype"];

const stepping = <Memory>(memory: Memory, dtype: Parameters<typeof bytesOf>[0], count: number): Stepping<Memory> => ({
  memory,
  bytes: count * bytesOf(dtype),
});
const integers = <Memory>(memory: Memory, count = 1) => stepping(memory, "int32", count);
const reals = <Memory>(memory: Memory, dtype: Dtype, count: number) => stepping(memory, realOf(dtype) as Dtype, count);
const ifComplex = <Item>(dtype: Dtype, ...items: Item[]): Item[] => (isComplex(dtype) ? items : []);
const triangle = (upper: boolean): string => (upper ? "U" : "L");
const wanted = (vectors: boolean): string => (vectors ? "V" : "N");
const one = (dtype: Dtype) => (realOf(dtype) === "float32" ? Float32Array.of(1, 0) : Float64Array.of(1, 0));

/** How each routine of the contract is put to LAPACK. */
export const INVOCATIONS: { readonly [Name in Routine]: <Memory>(call: CallOf<Name, Memory>) => Invocation<Memory> } = {
  potrf: ({ dtype, n, upper, a, info }) => ({
    name: "potrf",
    args: [triangle(upper), n, stepping(a, dtype, n * n), n, integers(info)],
    work: n ** 3 / 6,
  }),
  getrf: ({ dtype, m, n, a, pivots, info }) => ({
    name: "getrf",
    args: [m, n, stepping(a, dtype, m * n), m, integers(pivots, Math.min(m, n)), integers(info)],
    work: (m * n * Math.min(m, n)) / 3,
  }),
  getrs: ({ dtype, n, columns, a, pivots, b }) => ({
    name: "getrs",
    args: [
      "N",
      n,
      columns,
      stepping(a, dtype, n * n),
      n,
      integers(pivots, n),
      stepping(b, dtype, n * columns),
      n,
      STATUS,
    ],
    work: n * n * columns,
  }),
  trsm({ dtype, n, columns, upper, transposed, unitDiagonal, a, b }) {
    const form = [triangle(upper), transposed ? "T" : "N", unitDiagonal ? "U" : "N"];
    const operands = [stepping(a, dtype, n * n), n, stepping(b, dtype, n * columns)];
    const work = (n * n * columns) / 2;
    return columns === 1
      ? { name: "trsv", args: [...form, n, ...operands, 1], work }
      : { name: "trsm", args: ["L", ...form, n, columns, one(dtype), ...operands, n], work };
  },
  geqrf: ({ dtype, m, n, a, tau }) => ({
    name: "geqrf",
    args: [m, n, stepping(a, dtype, m * n), m, stepping(tau, dtype, Math.min(m, n)), WORK, LWORK, STATUS],
    work: m * n * Math.min(m, n),
    sharedWork: PANEL * m * n,
    least: { work: n },
  }),
  orgqr: ({ dtype, m, n, k, a, tau }) => ({
    name: isComplex(dtype) ? "ungqr" : "orgqr",
    args: [m, n, k, stepping(a, dtype, m * n), m, stepping(tau, dtype, k), WORK, LWORK, STATUS],
    work: m * n * k,
    sharedWork: PANEL * m * n,
    least: { work: n },
  }),
  syevd({ dtype, n, upper, vectors, a, values, info }) {
    const operands = [stepping(a, dtype, n * n), n, reals(values, dtype, n)];
    const arrays = [WORK, LWORK, ...ifComplex<Argument<never>>(dtype, RWORK, LRWORK), IWORK, LIWORK];
    return {
      name: isComplex(dtype) ? "heevd" : "syevd",
      args: [wanted(vectors), triangle(upper), n, ...operands, ...arrays, integers(info)],
      work: 2 * n ** 3,
      sharedWork: PANEL * n * n,
      least: { [isComplex(dtype) ? "rwork" : "work"]: vectors ? 2 * n * n + 6 * n + 1 : 2 * n + 1 },
    };
  },
  gesvd({ dtype, m, n, vectors, a, values, u, vh, info }) {
    const [job, uSize, vSize] = ({ none: ["N", 0, 0], some: ["S", m * n, n * n], all: ["A", m * m, n * n] } as const)[
      vectors
    ];
    const results = [reals(values, dtype, n), stepping(u, dtype, uSize), m, stepping(vh, dtype, vSize), n];
    const rwork = vectors === "none" ? 7 * n : Math.max(5 * n * n + 7 * n, 2 * m * n + 2 * n * n + n);
    return {
      name: "gesdd",
      args: [
        job,
        m,
        n,
        stepping(a, dtype, m * n),
        m,
        ...results,
        WORK,
        LWORK,
        ...ifComplex(dtype, RWORK),
        IWORK,
        integers(info),
      ],
      work: 4 * m * n * n,
      sharedWork: PANEL * m * n,
      least: { iwork: 8 * n, ...(isComplex(dtype) ? { rwork } : { work: 4 * vSize + 7 * n }) },
    };
  },
  geev({ dtype, n, vectors, a, values, v, info }) {
    const parts = reals(values, dtype, 2 * n);
    const eigenvalues = isComplex(dtype) ? [parts] : [parts, { ...parts, skip: parts.bytes / 2 }];
    const right = stepping(v, dtype, vectors ? n * n : 0);
    return {
      name: "geev",
      // The left eigenvectors are not asked for, so their address is never used.
      args: [
        "N",
        wanted(vectors),
        n,
        stepping(a, dtype, n * n),
        n,
        ...eigenvalues,
        right,
        1,
        right,
        n,
        WORK,
        LWORK,
        ...ifComplex(dtype, RWORK),
        integers(info),
      ],
      work: 10 * n ** 3,
      sharedWork: PANEL * n * n,
      least: { work: 4 * n, rwork: 2 * n },
    };
  },
  gelsd({ dtype, m, n, columns, cutoff, a, b, values, rank, info }) {
    const [k, rows] = [Math.min(m, n), Math.max(m, n)];
    const operands = [stepping(a, dtype, m * n), m, stepping(b, dtype, rows * columns), rows, reals(values, dtype, k)];
    // Before LAPACK 3.2.2, which Accelerate predates, the query leaves out the lengths of rwork and iwork.
    const levels = Math.ceil(Math.log2(k)) + 1;
    const rwork =
      k * (10 + 2 * LEAF + 8 * levels) + 3 * LEAF * columns + (LEAF + 1) ** 2 + n * (1 + columns) + 2 * columns;
    return {
      name: "gelsd",
      args: [
        m,
        n,
        columns,
        ...operands,
        one(dtype).fill(cutoff),
        integers(rank),
        WORK,
        LWORK,
        ...ifComplex(dtype, RWORK),
        IWORK,
        integers(info),
      ],
      work: m * n * (2 * k + columns),
      sharedWork: PANEL * m * Math.max(n, columns),
      least: { iwork: k * (3 * levels + 11), rwork: isComplex(dtype) ? rwork : 0 },
    };
  },
};
