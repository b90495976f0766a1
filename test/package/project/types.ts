import * as lw from "lanewise";

const x = lw.array([1, 2, 3, 4], { shape: [2, 2], dtype: "float32" });

export const product: lw.NDArray<"float32"> = x.transpose().mul(x).multiply(0.5);
export const elements: Float32Array = product.toTypedArray();

// @ts-expect-error: the dtype is tracked through operations.
export const mistaken: lw.NDArray<"int32"> = x.add(x);

// @ts-expect-error: there is no such dtype.
lw.zeros([2], { dtype: "float33" });
