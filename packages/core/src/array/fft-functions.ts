import type { DefaultFloat, DType } from "../dtypes.ts";
import * as frequencies from "../fft/frequencies.ts";
import * as transforms from "../fft/transforms.ts";
import { face } from "./face.ts";
import type { NDArray } from "./ndarray.ts";
import type * as T from "./static-types.ts";

/** Which direction is divided by the length: the inverse (`"backward"`), the forward one, or both by its square root. */
export type Norm = "backward" | "ortho" | "forward";

/** The options of a transform along one axis. */
export interface AxisOptions {
  /** The length of the signal. The input is cut, or filled up with zeros, to match. */
  readonly n?: number | null;
  /** The last by default. */
  readonly axis?: number;
  readonly norm?: Norm | null;
}

/** The options of a transform along several axes. */
export interface AxesOptions {
  /** The length of the signal along each of the axes, or −1 to take all of the input. */
  readonly s?: readonly number[] | null;
  /** By default all, or as many of the last as `s` has lengths. */
  readonly axes?: T.Axes | null;
  readonly norm?: Norm | null;
}

/** The options of `fftfreq` and `rfftfreq`. */
export interface FrequencyOptions extends T.CreationOptions {
  /** The spacing of the samples. 1 by default. */
  readonly d?: number;
}

type Results<D extends DType> = { complex: T.ComplexOf<D>; real: T.RealOf<T.ComplexOf<D>> };

type Transform<Options, Result extends keyof Results<DType>> = <X extends T.Operand>(
  x: X,
  options?: Options,
) => NDArray<Results<T.DTypeOf<X>>[Result]>;

type AlongAxis<Result extends keyof Results<DType>> = Transform<AxisOptions | number, Result>;
type AlongAxes<Result extends keyof Results<DType>> = Transform<AxesOptions | readonly number[], Result>;

interface Frequencies {
  (n: number, d?: number): NDArray<DefaultFloat>;
  <const O extends FrequencyOptions>(
    n: number,
    options: T.Exactly<O, FrequencyOptions>,
  ): NDArray<T.Chosen<O, DefaultFloat>>;
}

type Shift = <X extends T.Operand>(
  x: X,
  axes?: T.Axes | null | { readonly axes?: T.Axes | null },
) => NDArray<T.DTypeOf<X>>;

/** The discrete Fourier transform along one axis, of any length. */
export const fft = face<AlongAxis<"complex">>("fft", transforms.fft);
/** The inverse of `fft`. */
export const ifft = face<AlongAxis<"complex">>("ifft", transforms.ifft);
/** The transform of `n` real numbers: the `floor(n / 2) + 1` bins of the frequencies from zero up. */
export const rfft = face<AlongAxis<"complex">>("rfft", transforms.rfft);
/** The inverse of `rfft`. From `m` bins it gives `2 * (m - 1)` real numbers, so an odd length needs `n`. */
export const irfft = face<AlongAxis<"real">>("irfft", transforms.irfft);
/** The real spectrum of a signal with Hermitian symmetry, from its first half. An odd length needs `n`. */
export const hfft = face<AlongAxis<"real">>("hfft", transforms.hfft);
/** The inverse of `hfft`. */
export const ihfft = face<AlongAxis<"complex">>("ihfft", transforms.ihfft);

/** The discrete Fourier transform along several axes, by default all. */
export const fftn = face<AlongAxes<"complex">>("fftn", transforms.fftn);
/** The inverse of `fftn`. */
export const ifftn = face<AlongAxes<"complex">>("ifftn", transforms.ifftn);
/** `fftn` of real numbers, with the last of the axes halved as in `rfft`. */
export const rfftn = face<AlongAxes<"complex">>("rfftn", transforms.rfftn);
/** The inverse of `rfftn`. An odd length along the last of the axes needs `s`. */
export const irfftn = face<AlongAxes<"real">>("irfftn", transforms.irfftn);

/** `fftn`, by default along the last two axes. */
export const fft2 = face<AlongAxes<"complex">>("fft2", transforms.fft2);
/** The inverse of `fft2`. */
export const ifft2 = face<AlongAxes<"complex">>("ifft2", transforms.ifft2);
/** `rfftn`, by default along the last two axes. */
export const rfft2 = face<AlongAxes<"complex">>("rfft2", transforms.rfft2);
/** The inverse of `rfft2`. */
export const irfft2 = face<AlongAxes<"real">>("irfft2", transforms.irfft2);

/** The frequency of each bin of `fft`, for `n` samples that are `d` apart: zero, the positive ones, then the negative. */
export const fftfreq = face<Frequencies>("fftfreq", frequencies.fftfreq);
/** The frequency of each bin of `rfft`, for `n` samples that are `d` apart. */
export const rfftfreq = face<Frequencies>("rfftfreq", frequencies.rfftfreq);
/** Moves the bin of frequency zero to the middle, along these axes or all. */
export const fftshift = face<Shift>("fftshift", frequencies.fftshift);
/** The inverse of `fftshift`, from which it differs for odd lengths. */
export const ifftshift = face<Shift>("ifftshift", frequencies.ifftshift);
