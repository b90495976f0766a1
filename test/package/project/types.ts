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
