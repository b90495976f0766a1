// Each dtype here is NumPy 2's for the same call, or a union where a value or the device decides.
import * as lw from "lanewise";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? [] : [never];
/** Compiles only if the types are the same, so that neither `any` nor `never` passes. */
declare function is<Expected>(): <Actual>(value: Actual, ...proof: Same<Actual, Expected>) => void;
declare function has<Expected>(): <Actual>(array: { readonly dtype: Actual }, ...proof: Same<Actual, Expected>) => void;

const of = <D extends lw.DType>(dtype: D) => lw.zeros([2, 2], { dtype });
const [bool, i8, u8, i32, i64, u64] = [of("bool"), of("int8"), of("uint8"), of("int32"), of("int64"), of("uint64")];
const [f16, f32, f64, c64, c128] = [of("float16"), of("float32"), of("float64"), of("complex64"), of("complex128")];

has<"int16">()(i8.add(u8));
has<"float32">()(lw.multiply(i8, f32));
has<"float64">()(f32.subtract(f64));
has<lw.DefaultFloat>()(i32.add(f32));
has<lw.DefaultFloat>()(i64.add(u64));
has<"complex128">()(c64.add(f64));
has<"float32">()(lw.divide(1, f32));
has<"float16">()(f16.multiply(0.5));
has<"complex64">()(f32.add({ re: 1, im: 2 }));
has<"float32">()(f32.mul([[1], [2]]));
has<"float64">()(f32.add(new Float64Array(2)));
has<"int64">()(bool.add(1));
has<lw.DefaultFloat>()(i32.divide(i32));
has<"float32">()(lw.sqrt(u8));
has<"float32">()(c64.abs());
has<"complex128">()(lw.complex(f64, f32));
has<"bool">()(lw.less(f32, i8));
has<"int16">()(lw.where(bool, i8, u8));
has<"uint64">()(u8.sum());
has<"int64">()(bool.cumulativeSum(0));
has<"float32">()(c64.std());
has<"float32">()(f32.median(0));
has<"int64">()(f32.argsort());
has<"uint8">()(u8.get(0).reshape([2, 1]).T.sort());
has<"int16">()(lw.concat([i8, u8]));
has<"int8">()(f32.astype("int8"));
has<"int8">()(lw.ones([2], { like: i8 }));
has<"int8">()(lw.zerosLike(i8));
has<"uint16">()(new lw.CpuArray(new Uint16Array(2)));
has<"uint8">()(lw.array(u8.toNdarray()));
has<"float64">()(lw.linalg.solve(f32, f64));
has<"float32">()(lw.linalg.svd(c64).S);
has<"complex64">()(lw.fft.rfft(f32));
has<"float64">()(lw.fft.irfft(c128));
has<"float32">()(lw.random.generator(1).normal([2], { dtype: "float32" }));
has<"float32">()(lw.load("x.npy", { dtype: "float32" }));

is<number>()(f32.item(0, 0));
is<number>()(i64.sum().item());
is<bigint>()(i64.item(0, 0, { bigint: true }));
is<boolean>()(bool.item(0, 0));
is<lw.Complex>()(c64.item(0, 0));
is<boolean>()(bool.any());
is<lw.Nested<boolean>>()(bool.toArray());
is<Uint8Array<ArrayBuffer>>()(bool.toTypedArray());
is<Int8Array<ArrayBuffer>>()(i8.toTypedArray());
is<BigInt64Array<ArrayBuffer>>()(i64.toTypedArray());
is<BigUint64Array<ArrayBuffer>>()(u64.toTypedArray());
is<Float32Array<ArrayBuffer>>()(f16.toTypedArray());
is<Float64Array<ArrayBuffer>>()(c128.toTypedArray());
is<Promise<Int32Array<ArrayBuffer>>>()(i32.read());
is<Float32Array<ArrayBuffer> | Float64Array<ArrayBuffer>>()(lw.array([1]).toTypedArray());

// @ts-expect-error: the check itself can fail.
has<"int8">()(i8.add(u8));
// @ts-expect-error: there is no such dtype.
f32.astype("double");
// @ts-expect-error: an operand is missing.
lw.hypot(f32);
// @ts-expect-error: text is no operand.
f32.add("1");
// @ts-expect-error: floats have no bits to shift.
f32.bitwiseLeftShift(1);
// @ts-expect-error: floats have no bits to flip.
lw.bitwiseInvert(f32);
// @ts-expect-error: floats have no bits to combine.
lw.bitwiseAnd(i32, f32);

// A dtype that is only known to be among some passes if any of them would.
i32.add(Math.random()).bitwiseAnd(255);
lw.bitwiseOr(lw.load("x.npy"), [1, 2]);
export const lowBits = <D extends "int32" | "uint8">(x: lw.NDArray<D>) => x.bitwiseAnd(15);
export const doubled = <D extends lw.DType>(x: lw.NDArray<D>) => lw.add(x, x.abs());
export const opposites = <D extends lw.DType>(x: lw.NDArray<D>) => [x.negative(), lw.negative(x)];

// An unknown option is refused beside a known one too.
// @ts-expect-error
lw.array([1], { dtype: "int8", devise: "cpu" });
// @ts-expect-error
new lw.CpuArray([1], { dtype: "int8", devise: "cpu" });
// @ts-expect-error
lw.zeros([1], { dtype: "int8", shape: [1] });
// @ts-expect-error
lw.linspace(0, 1, 5, { dtype: "float32", endPoint: false });
// @ts-expect-error
f32.sum({ axis: 0, keepdims: true });
// @ts-expect-error
lw.median(f32, { axis: 0, keepdims: true });
// @ts-expect-error
f32.sort({ axis: 0, reverse: true });
// @ts-expect-error
lw.linalg.qr(f32, { mode: "r", pivoting: true });
// @ts-expect-error
lw.linalg.lu(f32, { pIndices: true, check: true });
// @ts-expect-error
lw.fft.fft(f32, { n: 2, norm: "unit" });
// @ts-expect-error
lw.random.generator(1).normal([2], { dtype: "float32", sigma: 2 });
// @ts-expect-error
lw.loadCsv("x.csv", { dtype: "float32", delimiter: ";" });
