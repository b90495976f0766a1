export const FLOATS = ["float32", "float64"] as const;
export const SIGNED = ["int8", "int16", "int32", "int64"] as const;
export const UNSIGNED = ["uint8", "uint16", "uint32", "uint64"] as const;
export const INTEGERS = [...SIGNED, ...UNSIGNED] as const;
export const NON_FLOATS = ["bool", ...INTEGERS] as const;
export const DTYPES = [...NON_FLOATS, ...FLOATS] as const;

export type DType = (typeof DTYPES)[number];
export type FloatType = (typeof FLOATS)[number];

/** The model holds booleans as booleans, integers of every width as bigints, and floats as numbers. */
export type Value = boolean | bigint | number;

export const isFloat = (dtype: DType): dtype is FloatType => dtype.startsWith("float");
export const isUnsigned = (dtype: DType) => dtype.startsWith("uint");
export const bitsOf = (dtype: DType) => (dtype === "bool" ? 8 : Number(dtype.replace(/\D+/, "")));
export const epsilonOf = (dtype: DType) => (dtype === "float32" ? 2 ** -23 : 2 ** -52);

export function rangeOf(dtype: DType): [least: bigint, greatest: bigint] {
  const count = 1n << BigInt(bitsOf(dtype));
  return isUnsigned(dtype) ? [0n, count - 1n] : [-count / 2n, count / 2n - 1n];
}

/** Keeps a sticky bit, because rounding to a double first would round twice. */
function integerToFloat32(value: bigint): number {
  if (value < 0n) return -integerToFloat32(-value);
  if (value < 2n ** 53n) return Math.fround(Number(value));
  return Math.fround(Number((value >> 11n) | (value & 2047n ? 1n : 0n)) * 2048);
}

/** The conversion to a dtype: floats round, integers wrap, fractions truncate, and NaN is the integer 0. */
export function castTo(dtype: DType): (value: Value) => Value {
  if (dtype === "bool") return (value) => Number(value) !== 0;
  if (dtype === "float64") return Number;
  if (dtype === "float32")
    return (value) => (typeof value === "bigint" ? integerToFloat32(value) : Math.fround(+value));
  const [wrap, bits] = [isUnsigned(dtype) ? BigInt.asUintN : BigInt.asIntN, bitsOf(dtype)];
  return (value) => wrap(bits, BigInt(typeof value === "number" ? Math.trunc(value) || 0 : value));
}

/** `numpy.result_type` for each pair, with rows and columns in the order of DTYPES. */
const PROMOTIONS = `
bool    int8    int16   int32   int64   uint8   uint16  uint32  uint64  float32 float64
int8    int8    int16   int32   int64   int16   int32   int64   float64 float32 float64
int16   int16   int16   int32   int64   int16   int32   int64   float64 float32 float64
int32   int32   int32   int32   int64   int32   int32   int64   float64 float64 float64
int64   int64   int64   int64   int64   int64   int64   int64   float64 float64 float64
uint8   int16   int16   int32   int64   uint8   uint16  uint32  uint64  float32 float64
uint16  int32   int32   int32   int64   uint16  uint16  uint32  uint64  float32 float64
uint32  int64   int64   int64   int64   uint32  uint32  uint32  uint64  float64 float64
uint64  float64 float64 float64 float64 uint64  uint64  uint64  uint64  float64 float64
float32 float32 float32 float64 float64 float32 float32 float64 float64 float32 float64
float64 float64 float64 float64 float64 float64 float64 float64 float64 float64 float64`
  .trim()
  .split("\n")
  .map((row) => row.split(/ +/) as DType[]);

export const promote = (a: DType, b: DType): DType => PROMOTIONS[DTYPES.indexOf(a)][DTYPES.indexOf(b)];

/** What stands for a dtype on a device whose widest float is `float`. */
export const narrowTo = <D extends DType>(float: FloatType, dtype: D) => (dtype === "float64" ? float : dtype);

/** The dtype in which a function such as `sqrt` or `sin` computes. */
export function floatingOf(dtype: DType): FloatType {
  if (isFloat(dtype)) return dtype;
  return bitsOf(dtype) <= 16 ? "float32" : "float64";
}

/** The dtype of a true division, and so of a mean. */
export const quotientOf = (dtype: DType): FloatType => (isFloat(dtype) ? dtype : "float64");

const TYPED_ARRAYS = {
  bool: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
};

export function toTypedArray(values: readonly Value[], dtype: DType) {
  if (dtype === "int64" || dtype === "uint64") return new TYPED_ARRAYS[dtype](values.map(BigInt));
  return new TYPED_ARRAYS[dtype](values.map(Number));
}

/** In float32. */
export const isSubnormal = (value: unknown): boolean =>
  typeof value === "number" && value !== 0 && Math.abs(value) < 2 ** -126;
