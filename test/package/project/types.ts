import * as lw from "lanewise";

const x = lw.array([1, 2, 3, 4], { shape: [2, 2], dtype: "float32" });

export const product: lw.NDArray<"float32"> = x.transpose().mul(x).multiply(0.5);
export const elements: Float32Array = product.toTypedArray();

// @ts-expect-error: the dtype is tracked through operations.
export const mistaken: lw.NDArray<"int32"> = x.add(x);

// @ts-expect-error: there is no such dtype.
lw.zeros([2], { dtype: "float33" });

// A whole literal keeps an integer dtype, and a number that may be a fraction does not.
const counts = lw.array(new Int32Array(2));
export const next: lw.NDArray<"int32"> = counts.add(1);
// @ts-expect-error: the value decides.
export const scaled: lw.NDArray<"int32"> = counts.multiply(Math.random());

export const steps: lw.NDArray<"int64" | lw.DefaultFloat> = lw.arange(0, 1, 0.1);
export const bytes: lw.NDArray<"uint8"> = lw.arange(5, { dtype: "uint8" });
export const stacked: lw.NDArray<"float32"> = lw.array([x, x]);
export const total: lw.NDArray<"int64"> = lw.sum(counts, 0);
export const spread: lw.NDArray<"float32"> = x.std({ axis: 0, correction: 1 });

// @ts-expect-error: there is no such option.
x.sum({ axsi: 0 });
export const means: lw.NDArray<"float32"> = x.mean(0).add(x.var([0], { keepDims: true }));
export const wide: lw.NDArray<"float64"> = x.sum(0, { dtype: "float64" });
export const largest: number = lw.where(x.greater(0), x, 0).max().item();
export const anyArray: lw.NDArray = new lw.CpuArray([[1, 2]]).mul(x);

/** Compiles only if the two types are the same, so that `any` does not pass. */
declare function exactly<Expected>(): <Actual>(
  value: Actual,
  ...proof: (<T>() => T extends Actual ? 1 : 2) extends <T>() => T extends Expected ? 1 : 2 ? [] : [never]
) => Actual;
const isNumber = exactly<number>();
const isBoolean = exactly<boolean>();

x.map((v) => (isNumber(v) > 0 ? v : 0.01 * v));
x.map((v, slope) => (v > 0 ? v : isNumber(slope) * v), 0.01);
x.map(
  (v, twice) => isNumber(twice(v)),
  (v: number) => 2 * v,
);
export const signs: lw.NDArray<"bool"> = x.greater(0).map((v) => !isBoolean(v));
lw.broadcast((a, b, s) => Math.hypot(isNumber(a), isNumber(b)) * isNumber(s), x, counts, 2.5);
export const pair: [lw.NDArray, lw.NDArray<"bool">] = lw.broadcast(
  ({ e, w, dx }) => [(isNumber(e) - w) / isNumber(dx), e > w],
  { e: x, w: x, dx: 0.1 },
);
export const record: { low: lw.NDArray; isOdd: lw.NDArray<"bool"> } = x.map((v) => ({
  low: v - 1,
  isOdd: v % 2 === 1,
}));
export const peaks: lw.NDArray = x.reduce((a, b) => Math.max(isNumber(a), isNumber(b)), -Infinity, { axis: 1 });
export const seen: lw.NDArray<"bool"> = x.scan((found, v) => isBoolean(found) || isNumber(v) > 2, false, { axis: 1 });
// @ts-expect-error: the function takes an argument that is not passed.
x.map((v: number, slope: number) => v * slope);
// @ts-expect-error: text is no element.
x.map((v) => `${v}`);

type Longs = lw.KernelArray<"int64">;
const vadd = lw.kernel((t, a: Longs, b: Longs, c: Longs) => {
  const i = isNumber(t.global.x);
  c[i] = isNumber(a[i]) + b[i];
});
const longs = lw.zeros([4], { dtype: "int64" });
vadd.launch({ groups: 2, threads: 2 }, longs, longs, longs);
vadd.launch({ size: [longs.size, 1] }, longs, total, longs);
// @ts-expect-error: an array is missing.
vadd.launch({ size: 4 }, longs, longs);
// @ts-expect-error: a number is no array.
vadd.launch({ size: 4 }, longs, 1, longs);
// @ts-expect-error: the dtype is not the parameter's.
vadd.launch({ size: 4 }, longs, x, longs);
// @ts-expect-error: groups need a number of threads.
vadd.launch({ groups: 4 }, longs, longs, longs);

const count = lw.kernel(
  (t, { values, limit }: { values: lw.KernelArray; limit: number }, out: lw.KernelArray<"int32">) => {
    const flags = t.shared("bool", 64);
    flags[t.local.x] = values.get(t.group.x, t.local.x) > limit;
    t.barrier();
    if (isBoolean(t.subgroupAny(isBoolean(flags[0])))) t.print("old", isNumber(t.atomicAdd(out, 0, 1)));
  },
);
count.launch({ groups: 2, threads: 64 }, { values: x, limit: 0.5 }, counts);
count.launch(
  { threads: 64 },
  { values: x.map((v) => v + 1), limit: 0.5 },
  counts.map((v) => v | 0),
);
count.launch({ threads: 64 }, { values: anyArray, limit: 0.5 }, anyArray);

// An option that decides a result's type may be unknown until the program runs.
export const factored = (pIndices: boolean): lw.NDArray<"int64" | "float32"> => lw.linalg.lu(x, { pIndices }).P;
export const triangular = (mode: "reduced" | "r") => lw.linalg.qr(x, mode);
