// Kernels in which each thread holds one small matrix in registers. A call into a library costs more than such a matrix.
import { isComplex, type Term } from "@lanewise/compiler";
import type { Device } from "../device/device.ts";
import type { Routine } from "../device/solver.ts";
import type { DType } from "../dtypes.ts";
import { type Call, launchForEach, type Writer } from "./matrix-threads.ts";

/** Fewer matrices than this would not repay compiling a kernel. */
const LEAST_BATCHES = 256;
const longestSide = (dtype: DType): number => (isComplex(dtype) ? 4 : 8);

const upTo = (count: number): number[] => Array.from({ length: count }, (_, at) => at);
/** As LAPACK ranks pivots. */
const magnitude = (x: Term): Term => (isComplex(x.type) ? x.real().abs().add(x.imaginary().abs()) : x.abs());

/** Exchanges element `k` with the later one that `pivot` names, by selects, since registers have no addresses. */
function exchange(column: Term[], k: number, pivot: Term): void {
  const own = column[k];
  for (let row = k + 1; row < column.length; row++) {
    const isPivot = pivot.eq(row + 1);
    [column[k], column[row]] = [isPivot.select(column[row], column[k]), isPivot.select(own, column[row])];
  }
}

const noteFailure = (info: Term, fails: Term, k: number): Term => fails.and(info.eq(0)).select(info.like(k + 1), info);

const getrf: Writer = ({ builder, index, load, store }, { n }) => {
  const place = (row: number, column: number): Term => index.mul(n * n).add(column * n + row);
  const columns = upTo(n).map((column) => upTo(n).map((row) => load("a", place(row, column))));
  let info = builder.constant("int32", 0);
  for (const [k, own] of columns.entries()) {
    let [pivot, greatest] = [builder.constant("int32", k + 1), magnitude(own[k])];
    for (let row = k + 1; row < n; row++) {
      const size = magnitude(own[row]);
      const isGreater = size.gt(greatest);
      [pivot, greatest] = [isGreater.select(pivot.like(row + 1), pivot), isGreater.select(size, greatest)];
    }
    store("pivots", index.mul(n).add(k), pivot);
    for (const column of columns) exchange(column, k, pivot);
    const isZero = greatest.eq(0);
    info = noteFailure(info, isZero, k);
    const divisor = isZero.select(greatest.like(1).to(own[k].type), own[k]);
    for (let row = k + 1; row < n; row++) {
      own[row] = own[row].div(divisor);
      for (const column of columns.slice(k + 1)) column[row] = column[row].sub(own[row].mul(column[k]));
    }
  }
  for (const column of upTo(n)) for (const row of upTo(n)) store("a", place(row, column), columns[column][row]);
  store("info", index, info);
};

const getrs: Writer = ({ builder, index, length, load, store }, { n }) => {
  const factors = upTo(n * n).map((at) => load("a", index.mul(n * n).add(at)));
  const pivots = upTo(n).map((k) => load("pivots", index.mul(n).add(k)));
  const columns = length("columns");
  builder.for(0, columns, 1, (column) => {
    const first = index.mul(columns).add(column).mul(n);
    const x = upTo(n).map((row) => load("b", first.add(row)));
    const eliminate = (row: number, k: number): void => {
      x[row] = x[row].sub(factors[k * n + row].mul(x[k]));
    };
    for (const k of upTo(n)) exchange(x, k, pivots[k]);
    for (const row of upTo(n)) for (const k of upTo(row)) eliminate(row, k);
    for (const k of upTo(n).reverse()) {
      x[k] = x[k].div(factors[k * n + k]);
      for (const row of upTo(k)) eliminate(row, k);
      store("b", first.add(k), x[k]);
    }
  });
};

const potrf: Writer = ({ builder, index, load, store }, { dtype, n, upper }) => {
  // The transpose of U is the lower factor of the transpose of A.
  const place = (row: number, column: number): Term =>
    index.mul(n * n).add(upper ? row * n + column : column * n + row);
  const factor: Term[][] = upTo(n).map(() => []);
  let info = builder.constant("int32", 0);
  for (const k of upTo(n)) {
    const rest = (row: number): Term =>
      upTo(k).reduce((sum, at) => sum.sub(factor[row][at].mul(factor[k][at].conjugate())), load("a", place(row, k)));
    const square = rest(k).real();
    info = noteFailure(info, square.gt(0).not(), k);
    const root = square.sqrt().to(dtype);
    for (let row = k; row < n; row++) {
      factor[row][k] = row === k ? root : rest(row).div(root);
      store("a", place(row, k), factor[row][k]);
    }
  }
  store("info", index, info);
};

const WRITERS: Partial<Record<Routine, Writer>> = { getrf, getrs, potrf };

/** Runs a routine on buffers as a generated kernel, if the batch is one of many small square matrices. */
export function launchSmall(device: Device, name: Routine, call: Call): boolean {
  const { dtype, batches, n, m = n, columns = 1 } = call;
  const writer = WRITERS[name];
  if (!writer || batches < LEAST_BATCHES || m !== n || n > longestSide(dtype) || columns > 64) return false;
  launchForEach(device, name, writer, n, call);
  return true;
}
