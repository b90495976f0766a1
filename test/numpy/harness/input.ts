import * as lw from "lanewise";

export const SIGNED = ["int8", "int16", "int32", "int64"] as const;
export const UNSIGNED = ["uint8", "uint16", "uint32", "uint64"] as const;
export const INTEGERS = [...SIGNED, ...UNSIGNED] as const;
export const WIDE_FLOATS = ["float32", "float64"] as const;
export const FLOATS = ["float16", ...WIDE_FLOATS] as const;
export const COMPLEX = ["complex64", "complex128"] as const;
export const INEXACT = [...FLOATS, ...COMPLEX] as const;
export const REAL = [...INTEGERS, ...FLOATS] as const;
export const NUMERIC = [...REAL, ...COMPLEX] as const;
export const ORDERED = ["bool", ...REAL] as const;
export const ALL = ["bool", ...NUMERIC] as const;

/** The dtypes that NumPy has too. */
export type DType = (typeof ALL)[number];
export type Element = number | bigint | boolean | lw.Complex;

export const VIEWS = ["contiguous", "transposed", "sliced", "reversed", "broadcast"] as const;
export type View = (typeof VIEWS)[number];

/** What carries the elements. Each side rounds float16 from float32 for itself. */
const CARRIERS = {
  bool: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  float16: Float32Array,
  float32: Float32Array,
  float64: Float64Array,
  complex64: Float32Array,
  complex128: Float64Array,
};

export const isAmong = (dtypes: readonly string[], dtype: string) => dtypes.includes(dtype);
export const sizeOf = (shape: readonly number[]) => shape.reduce((size, length) => size * length, 1);

/** Lays row-major elements out as `dtype`. */
function pack(dtype: DType, size: number, element: (at: number) => Element): Buffer {
  const isComplex = isAmong(COMPLEX, dtype);
  const convert = dtype.endsWith("int64") ? BigInt : Number;
  const carrier = new CARRIERS[dtype](isComplex ? 2 * size : size);
  for (let at = 0; at < size; at++) {
    const value = element(at);
    if (typeof value === "object") (carrier as Float64Array).set([value.re, value.im], 2 * at);
    else carrier[isComplex ? 2 * at : at] = convert(value);
  }
  return Buffer.from(carrier.buffer);
}

/** An array argument. Lanewise and NumPy each make the same view of the same elements from it. */
export class Input {
  readonly ndim: number;
  readonly size: number;
  /** The shape of the elements that are stored: a broadcast view repeats one along its first axis. */
  readonly stored: readonly number[];
  readonly bytes: Buffer;

  constructor(
    readonly dtype: DType,
    readonly shape: readonly number[],
    readonly view: View,
    element: (at: number) => Element,
  ) {
    this.ndim = shape.length;
    this.size = sizeOf(shape);
    if (this.ndim === 0) this.view = "contiguous";
    this.stored = this.view === "broadcast" ? [1, ...shape.slice(1)] : shape;
    this.bytes = pack(dtype, sizeOf(this.stored), element);
  }

  /** The array on the default device. `server.py` has the same steps. */
  upload(): lw.NDArray {
    const { dtype, shape } = this;
    const carried = lw.fromBuffer(this.bytes, dtype === "float16" ? "float32" : dtype, { shape: this.stored });
    const x = carried.astype(dtype, { copy: false }).eval();
    switch (this.view) {
      case "contiguous":
        return x;
      case "transposed": {
        // Not `T`, which would make a vector a row for `mul`.
        const axes = shape.map((_, axis) => -1 - axis);
        return x.permuteDims(axes).copy().eval().permuteDims(axes);
      }
      case "reversed":
        return x.flip().copy().eval().flip();
      case "broadcast":
        return x.broadcastTo(shape);
      case "sliced": {
        const wide = lw.ones([...shape.slice(0, -1), 2 * shape[shape.length - 1] + 1], { dtype });
        return wide.eval().get("...", "1::2").assign(x);
      }
    }
  }
}
