// Kernels in which each thread holds one small matrix in registers. A call into a library costs more than such a matrix.
import { type Builder, isComplex, realOf, type Term } from "@lanewise/compiler";
import type { Device } from "../device/device.ts";
import type { Routine } from "../device/solver.ts";
import { bytesOf, type DType } from "../dtypes.ts";
import type { Buffer } from "../memory/buffer.ts";
import type { KernelSource, ThreadKernel } from "../schedules/threads.ts";

/** Fewer matrices than this would not repay compiling a kernel. */
const LEAST_BATCHES = 256;
const longestSide = (dtype: DType): number => (isComplex(dtype) ? 4 : 8);

interface Call {
  readonly dtype: DType;
  readonly batches: number;
  readonly m?: number;
  readonly n: number;
  readonly columns?: number;
  readonly upper?: boolean;
}

/** What a kernel is written with. An operand is an array of one element type, for all entries. */
interface Thread {
  readonly builder: Builder;
  readonly index: Term;
  /** A length that the kernel takes as an argument. */
  length(name: "m" | "n" | "columns"): Term;
  load(operand: string, at: Term): Term;
  store(operand: string, at: Term, value: Term): void;
}

type Writer = (thread: Thread, call: Call) => void;

const upTo = (count: number): number[] => Array.from({ length: count }, (_, at) => at);
const conjugate = (x: Term): Term => (isComplex(x.type) ? x.real().withImaginary(x.imaginary().neg()) : x);
const realPart = (x: Term): Term => (isComplex(x.type) ? x.real() : x);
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
      upTo(k).reduce((sum, at) => sum.sub(factor[row][at].mul(conjugate(factor[k][at]))), load("a", place(row, k)));
    const square = realPart(rest(k));
    info = noteFailure(info, square.gt(0).not(), k);
    const root = square.sqrt().to(dtype);
    for (let row = k; row < n; row++) {
      factor[row][k] = row === k ? root : rest(row).div(root);
      store("a", place(row, k), factor[row][k]);
    }
  }
  store("info", index, info);
};

/** Replays the exchanges of `getrf` on the row numbers, and notes in `places` where each row has ended up. */
const replay: Writer = ({ builder, index, length, load, store }) => {
  const [m, n] = [length("m"), length("n")];
  const first = index.mul(m);
  builder.for(0, m, 1, (row) => store("order", first.add(row), row.to("int32")));
  builder.for(0, n, 1, (k) => {
    // No library promises which pivot it picks among NaNs.
    const pivot = load("pivots", index.mul(n).add(k)).to("index").min(m).max(1);
    const places = [first.add(k), first.add(pivot).sub(1)];
    const [own, other] = places.map((place) => load("order", place));
    store("order", places[0], other);
    store("order", places[1], own);
  });
  builder.for(0, m, 1, (row) => store("places", first.add(load("order", first.add(row)).to("index")), row.to("int32")));
};

const WRITERS: Partial<Record<Routine, Writer>> = { getrf, getrs, potrf };

/** One for each routine, dtype, side and triangle. */
const kernels = new Map<string, ThreadKernel<Call>>();

function launch({ runtime, schedules }: Device, name: string, writer: Writer, side: number, call: Call): void {
  const { dtype, upper, batches } = call;
  const key = `${name} ${dtype} ${side} ${upper}`;
  const kernel = kernels.get(key) ?? {
    cost: 8 * (side + 1) ** 3,
    widestBytes: bytesOf(realOf(dtype)),
    write(source: KernelSource<Call>, { group, groupSize, local }) {
      const { builder } = source;
      const memoryOf = (operand: string) =>
        source.buffer(operand, operand === "a" || operand === "b" ? dtype : "int32", ({ inputs }) =>
          Reflect.get(inputs, operand),
        );
      const thread: Thread = {
        builder,
        index: group[0].mul(groupSize[0]).add(local[0]),
        length: (length) => source.index(length, ({ inputs }) => inputs[length] as number),
        load: (operand, at) => builder.load(memoryOf(operand), at),
        store: (operand, at, value) => builder.store(memoryOf(operand), at, value),
      };
      writer(thread, { dtype, upper, n: side, batches: 0 });
    },
  };
  kernels.set(key, kernel);
  runtime.userKernelName = name;
  schedules.threads(runtime, { kernel, inputs: call, grid: { size: [batches, 1, 1] } });
}

/** Runs a routine on buffers as a generated kernel, if the batch is one of many small square matrices. */
export function launchSmall(device: Device, name: Routine, call: Call): boolean {
  const { dtype, batches, n, m = n, columns = 1 } = call;
  const writer = WRITERS[name];
  if (!writer || batches < LEAST_BATCHES || m !== n || n > longestSide(dtype) || columns > 64) return false;
  launch(device, name, writer, n, call);
  return true;
}

/** For `n` pivots among `m` rows. `order` is scratch of the size of `places`. */
export function launchReplay(
  device: Device,
  call: Pick<Call, "batches" | "m" | "n"> & Record<"pivots" | "order" | "places", Buffer>,
): void {
  launch(device, "pivots", replay, 0, { ...call, dtype: "int32" });
}
